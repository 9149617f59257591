extends: pair.yaml
bets:
  pair: {pays: 2 to 1}
