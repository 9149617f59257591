name: Wheel
dice: [{faces: [red, black, green], weights: [18, 18, 1]}, d4]
chip: 0.25
limits: {min: 1, max: 200}
bets:
  red: {win: d1 == red, pays: 1 to 1}
  ladder: {win: d1 == black, by: d2, pays: {1: 1 to 3, 2: 2 to 3, 3: 1 to 1, 4: 7 to 4}}
  race: {win: d1 == green, lose: d1 == red and d2 == 1, pays: 4 to 1}
