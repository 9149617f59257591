# Typical Atlantic City pays (after Wizard of Odds; not an official rule book).
format: 1
name: Sic Bo, Atlantic City
extends: sicbo_macau.yaml
remove: [odd, even]
bets:
  total_{n}:
    pays:
      4, 17: 60 to 1
      5, 16: 30 to 1
      6, 15: 17 to 1
      7, 14: 12 to 1
      8, 13: 8 to 1
      9, 10, 11, 12: 6 to 1
  triple_{n}: {pays: 180 to 1}
  any_triple: {pays: 30 to 1}
  double_{n}: {pays: 10 to 1}
