dice: 2d6
bets:
  over: {win: total > 7, pays: 1}
  race: {win: total == 4, lose: total == 7, pays: 9 to 5}
