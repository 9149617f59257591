"""Frozen dice, bets, games and strategies, and their compiled form. No I/O."""
