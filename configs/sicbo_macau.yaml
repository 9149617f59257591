# Typical Macau pays (after Wizard of Odds; not an official rule book).
format: 1
name: Sic Bo, Macau
extends: sicbo.yaml
remove: ["three_{a}_{b}_{c}", "pair_{a}_with_{b}", "four_{faces}"]
bets:
  total_{n}:
    pays:
      4, 17: 50 to 1
      5, 16: 18 to 1
      6, 15: 14 to 1
      7, 14: 12 to 1
      8, 13: 8 to 1
      9, 10, 11, 12: 6 to 1
  triple_{n}: {pays: 150 to 1}
  any_triple: {pays: 24 to 1}
  double_{n}: {pays: 8 to 1}
  single_{n}: {pays: {1: 1 to 1, 2: 2 to 1, 3: 3 to 1}}
  two_{a}_{b}: {pays: 5 to 1}
