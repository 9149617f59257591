dice: 2d4
chip: 1
bets:
  pair: {win: all_same, pays: 5 to 2}
player: {bets: {pair: 2}, session: {bankroll: 40, rounds: 4}}
