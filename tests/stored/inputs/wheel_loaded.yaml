extends: wheel.yaml
dice: [{faces: [red, black, green], weights: [20, 18, 1]}, d4]
