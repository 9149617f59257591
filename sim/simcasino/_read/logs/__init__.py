"""Reading recorded rolls by elimination, from the cells that `_read/cells` gives.

1. A cell is a value (a number, a face or a whole roll), a word, or empty.       meanings
2. Only the titles in one short list mean anything.                              titles
3. A row's first cell says whether it is data. The header is above the data.     table
4. A column is in play unless its title or its cells rule it out.                columns
5. A plan is a layout that gives a part to every column in play.                 plans, layouts
   It adds columns up unasked only if their titles or a test say they are alike. pooling
6. Its test is to read the rows. One that cannot be a roll is left out and       rows, rolls, counts
   counted, and any other that does not fit puts the plan out.                   shares, sums
7. One survivor is used. Else the log is refused, with options that were tried.  choosing, read
"""
