# Format 1, with every key of a strategy.
format: 1
name: Stored
description: A strategy saved in format 1.
game: craps
bets:
  pass: {stake: 10, system: {ladder: [1x, 2x], climb: loss, top: restart}}
  pass_odds: {stake: 1x, if_short: bet_rest}
  place_{n}:
    for: {n: 6..9}
    where: n != 7
    except: [place_9]
    by: n
    stake: {6: 6, 8: 12}
    when: not come_out
    take_down: hits > 0
    per_shooter: 1
counters: {hits: 0}
after_roll:
  - {when: "won(place_6, place_8)", set: {hits: 1}}
session: {bankroll: 100, hours: 1, shooters: 9, win_goal: 500, stop_loss: 500, rebuys: 1, play_out: false}
