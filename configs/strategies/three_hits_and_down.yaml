format: 1
name: Three hits and down
description: Place 7, 8, 10 and 11, take them down after three hits, and wait for the next 9.
game: craps3d5
bets:
  place_{n}:
    for: {n: [7, 8, 10, 11]}
    stake: 10
    take_down: hits == 3
counters: {hits: 0}
after_roll:
  - when: won(place_7, place_8, place_10, place_11)
    set: {hits: hits + 1}
  - when: total == 9
    set: {hits: 0}
session: {bankroll: 500}
