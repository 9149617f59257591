format: 1
name: Three Point Molly
description: The pass line and up to two come bets, each with single odds.
game: craps
bets:
  pass: 10
  pass_odds: 1x
  come:
    stake: 10
    when: up(come) < 2
  come_odds: 1x
session: {bankroll: 500}
