"""Exact sessions of any length, for a strategy that has a lookup. `walk` has the method."""
