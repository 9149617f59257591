# Sic Bo with typical Singapore pays (after Wizard of Odds; not an official rule book).
format: 1
name: Sic Bo
dice: 3d6
rounds_per_hour: 60
chip: 1                       # winnings round down to this
limits: {min: 1, max: 10000}

bets:
  small:                      # with no "lose", every roll that does not win loses
    win: 4 <= total <= 10 and not all_same
    pays: 1 to 1
    claim: {edge: 2.78%}      # optional: a figure for simcasino to check
  big:
    win: 11 <= total <= 17 and not all_same
    pays: 1 to 1
  odd:
    win: total % 2 == 1 and not all_same
    pays: 1 to 1
  even:
    win: total % 2 == 0 and not all_same
    pays: 1 to 1

  total_{n}:                  # a family: one bet for each n
    for: {n: 4..17}
    win: total == n
    pays:
      4, 17: 62 to 1
      5, 16: 31 to 1
      6, 15: 18 to 1
      7, 14: 12 to 1
      8, 13: 8 to 1
      9, 12: 7 to 1
      10, 11: 6 to 1

  triple_{n}:
    for: {n: 1..6}
    win: count(n) == 3
    pays: 180 to 1
  any_triple:
    win: all_same
    pays: 31 to 1
  double_{n}:
    for: {n: 1..6}
    win: count(n) >= 2
    pays: 11 to 1
  single_{n}:                 # tiered pays: "by" picks the entry
    for: {n: 1..6}
    win: count(n) >= 1
    by: count(n)
    pays: {1: 1 to 1, 2: 2 to 1, 3: 12 to 1}

  two_{a}_{b}:
    for: {a: 1..6, b: 1..6}
    where: a < b
    win: count(a) >= 1 and count(b) >= 1
    pays: 6 to 1
  three_{a}_{b}_{c}:
    for: {a: 1..6, b: 1..6, c: 1..6}
    where: a < b < c
    win: count(a) == count(b) == count(c) == 1
    pays: 30 to 1
  pair_{a}_with_{b}:
    for: {a: 1..6, b: 1..6}
    where: a != b
    win: count(a) == 2 and count(b) == 1
    pays: 50 to 1
  four_{faces}:               # three different faces, all among the four
    for: {faces: [[1, 2, 3, 4], [2, 3, 4, 5], [2, 3, 5, 6], [3, 4, 5, 6]]}
    win: distinct == 3 and count(faces) == 3
    pays: 7 to 1

player:                       # whose bankroll "simcasino run" follows
  bets: {small: 10, total_9: 5}
  session: {bankroll: 300, hours: 4}
