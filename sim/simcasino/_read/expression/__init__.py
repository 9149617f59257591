"""Reading expressions, and the names and families that they use."""
