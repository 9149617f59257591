# Format 1, with every key of a game and of a bet.
format: 1
name: Stored
description: A game saved in format 1.
extends: base.yaml
remove: [gone]
dice:
  - {name: red, sides: 2, count: 2}
  - {faces: [0, 10], weights: [3, 1]}
rounds_per_hour: 60
chip: 0.5
limits: {min: 1, max: 100}
define: {bonus: d3 == 10}
x-note: ignored
table:
  state: {hot: false}
  rules:
    - when: bonus
      set: {hot: false}
      next_shooter: true
    - set: {hot: true}
bets:
  first_{n}:
    description: Wins half the time.
    for: {n: 1..4}
    where: n < 4
    except: [first_3]
    win: d1 == n and not bonus
    lose: d1 != n and not bonus
    push: bonus
    pays: {1: 4 to 5, else: 9 for 5}
    multiple: 5
    stays_up: true
    claim: {edge: 7.5%, p_win: 3/8}
  again:
    allowed: not hot
    locked: mark != 0
    several: true
    state: {mark: 0}
    rules:
      - {when: mark == 0, set: {mark: d1}}
      - {when: bonus, push: true}
      - {when: d1 == mark, by: d2, pays: {1: "1:2", 2: "1:4"}}
      - {lose: 1/2}
  again_odds:
    rides_on: again
    allowed: mark != 0
    working: hot
    max_odds: 2
    limits: {max: none}
    win: d1 == mark
    pays: evens
  bought:
    win: bonus
    pays: 3 to 1
    commission: {rate: 5%, of: stake, paid: up_front, round: up, to: 1, min: 1}
player: {bets: {kept: 2}}
strategies:
  bold: {bets: {kept: 50%}}
