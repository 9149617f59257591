format: 1
name: Iron Cross
description: The field, 5, 6 and 8 while a point is on, so that only a 7 loses them all.
game: craps
bets:
  pass: 10
  pass_odds: 2x
  place_{n}:
    for: {n: [5, 6, 8]}
    stake: {5: 20, 6: 24, 8: 24}
    take_down: come_out or point == n
  field:
    stake: 10
    when: not come_out
session: {bankroll: 500}
