# Place bets with three five-sided dice. One card from each of three 15-card decks
# (three each of 1 to 5) is the same game.
format: 1
name: Craps with three d5
dice: 3d5
rounds_per_hour: 100
chip: 1
limits: {min: 1, max: 10000}

bets:
  place_{n}:
    for: {n: [3..8, 10..15]}
    win: total == n
    lose: total == 9          # any other roll leaves the bet standing
    stays_up: true
    pays:
      3, 15: 18 to 1
      4, 14: 6 to 1
      5, 13: 3 to 1
      6, 12: 9 to 5
      7, 11: 6 to 5
      8, 10: 1 to 1
    multiple:                 # so that every win is paid in whole chips
      6, 7, 11, 12: 5
      else: 1

player:
  bets: {place_7: 10, place_8: 10, place_10: 10, place_11: 10}
  session: {bankroll: 400, hours: 4}
