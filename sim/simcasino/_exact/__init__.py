"""Exact results: ways, absorbing chains, session distributions, turn orders."""
