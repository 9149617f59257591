format: 1
name: Don't pass with lay odds
description: Don't pass, laying six times the stake.
game: craps
bets:
  dont_pass: 10
  dont_pass_odds: 6x
session: {bankroll: 500}
