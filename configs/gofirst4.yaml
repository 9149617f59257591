# Each of the 24 turn orders comes up in 864 of the 20,736 rolls.
# Faces by Michael Shackleford, "Go First Dice", Wizard of Odds newsletter.
format: 1
name: Four go-first d12
order: lowest_first
dice:
  - name: A
    faces: [5, 6, 11, 12, 15, 20, 31, 32, 37, 38, 41, 46]
  - name: B
    faces: [4, 7, 9, 14, 17, 18, 30, 33, 35, 40, 43, 44]
  - name: C
    faces: [3, 8, 10, 13, 16, 19, 29, 34, 36, 39, 42, 45]
  - name: D
    faces: [1, 2, 21, 22, 23, 24, 25, 26, 27, 28, 47, 48]
