"""Reading recorded rolls by elimination, from the cells that `_read/cells` gives.

1. A cell is a value (a number, a face or a whole roll), a word, or empty.       meanings
2. Only the titles in one short list mean anything.                              titles
3. A column is in play unless its title or its cells rule it out.                table
4. A plan is a layout that gives a part to every column in play.                 plans, layouts
   It adds columns up unasked only if their titles or a test say they are alike. pooling
5. Its test is to read the rows. One that cannot be a roll is left out and
   counted, and any other that does not fit puts the plan out.                   rows, rolls, counts
6. One survivor is used. Else the log is refused, with options that were tried.  choosing, read
"""
