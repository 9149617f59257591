"""Frozen dice, bets, games, strategies and money, and their identity. No I/O."""
