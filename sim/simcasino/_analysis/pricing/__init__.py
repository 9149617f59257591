"""Proposes simple pays for an edge."""
