bets:
  pass: 10
  pass_odds: {stake: 2x, when: bankroll >= 200}
session: {bankroll: 200, rounds: 30}
