"""Outcomes, and rules as grids of (state, outcome)."""
