# Each of the 6 turn orders comes up in 36 of the 216 rolls.
# Faces by Michael Shackleford, "Go First Dice", Wizard of Odds newsletter.
format: 1
name: Three go-first d6
order: lowest_first
dice:
  - name: A
    faces: [3, 4, 9, 10, 13, 18]
  - name: B
    faces: [2, 5, 7, 12, 15, 16]
  - name: C
    faces: [1, 6, 8, 11, 14, 17]
