# Two coins: each player goes first half of the time.
# Faces by Michael Shackleford, "Go First Dice", Wizard of Odds newsletter.
format: 1
name: Two go-first d2
order: lowest_first
dice:
  - name: A
    faces: [1, 4]
  - name: B
    faces: [2, 3]
