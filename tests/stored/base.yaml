bets:
  kept: {win: d2 == 1, pays: 1 to 2}
  gone: {win: d2 == 2, pays: 1 to 2}
