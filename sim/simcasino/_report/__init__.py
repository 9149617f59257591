"""Results as terminal text, JSON, data frames and HTML."""
