"""The dealer, and its tabulation into lookups."""
