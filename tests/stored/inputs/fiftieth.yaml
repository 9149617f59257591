bets: {field: {stake: bankroll // 50}}
session: {bankroll: 1000, rounds: 10}
