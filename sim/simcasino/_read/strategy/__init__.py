"""Reading strategies and the terms of a session."""
