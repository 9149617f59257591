format: 1
name: Inside numbers with a press
description: Place 5, 6, 8 and 9, and press each by one unit on its first two hits.
game: craps
bets:
  place_{n}:
    for: {n: [5, 6, 8, 9]}
    stake: {5: 10, 6: 12, 8: 12, 9: 10}
    when: not come_out
    system: {ladder: [1x, 1.5x, 2x]}
session: {bankroll: 500}
