"""What each command finds, as frozen data."""
