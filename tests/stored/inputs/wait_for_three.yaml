bets: {small: {stake: 10, when: run >= 3}}
counters: {run: 0}
after_roll:
  - set: {run: "min(run + 1, 3) if total > 10 else 0"}
session: {bankroll: 40, rounds: 60}
