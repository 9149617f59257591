format: 1
name: Pass with 3-4-5x odds
description: The pass line, with the most odds that the table takes.
game: craps
bets:
  pass: 10
  pass_odds: max
session: {bankroll: 500}
