# A try that is not fair: the dice go first in 308, 336, 328 and 324 of the 1,296 rolls.
# Faces by Michael Shackleford, "Go First Dice", Wizard of Odds newsletter.
format: 1
name: Four go-first d6, a failed try
order: lowest_first
dice:
  - name: A
    faces: [4, 5, 10, 15, 18, 23]
  - name: B
    faces: [3, 6, 8, 17, 20, 21]
  - name: C
    faces: [2, 7, 9, 16, 19, 22]
  - name: D
    faces: [1, 11, 12, 13, 14, 24]
