"""Playing a few long sessions along time instead of side by side.

While the rack is deep and no stop is near, what a stretch of rolls does depends only on the state
that it starts in, and most strategies forget their past within a few rolls. So each session's
rolls are cut into stretches, and all are played at once from a guessed state. A stretch is
accepted if the guess was right and no limit was touched. Any other is played in the plain way,
so the result is the same, chip for chip.
"""

import numpy as np

from simcasino._model.arrays import Array, Ints
from simcasino._model.strategy import Session
from simcasino._play.seats import NEVER, TableSeats
from simcasino._table.tabulate import OFFSET, TOP, Table

STRETCH = 512
_WARM_UP = 96
_DEEP = 2**56


class _Stretches(TableSeats):
    """Lanes with a bottomless rack that note how low their worth goes."""

    def __init__(self, table: Table, states: Ints) -> None:
        super().__init__(table, Session(_DEEP * table.unit, STRETCH), len(states))
        self.bounds = table.bounds[states].T
        self.lowest = self.worth.copy()
        self.margin = np.full(len(states), NEVER)  # the least worth over what the bets needed

    def _round(self, outcomes: Array) -> None:
        spare = self.bounds[OFFSET] - self.bounds[TOP]
        spare += self.worth
        np.minimum(self.margin, spare, out=self.margin)
        super()._round(outcomes)
        np.minimum(self.lowest, self.worth, out=self.lowest)


def leap(seats: TableSeats, block: Array) -> None:
    """Like `seats.play(block)`, for a whole number of stretches."""
    table, lanes = seats.table, len(seats.ids)
    cut = block.reshape(-1, STRETCH, lanes)
    count = len(cut)
    rolls = np.ascontiguousarray(cut.transpose(1, 0, 2)).reshape(STRETCH, count * lanes)
    starts = np.tile(seats.states(), count)
    for outcomes in rolls[-_WARM_UP:, :-lanes]:
        starts[lanes:] = table.following.take(table.deep.take(starts[lanes:]) + outcomes)
    played = _Stretches(table, starts)
    played.play(rolls)

    # From here on, arrays have shape (stretches, lanes).
    starts, ends = starts.reshape(count, lanes), played.states().reshape(count, lanes)
    gain, highest, lowest, margin = (
        (worth - _DEEP).reshape(count, lanes)
        for worth in (played.worth, played.peak, played.lowest, played.margin)
    )
    joins = starts == np.roll(ends, 1, axis=0)
    number = np.arange(count)[:, None]
    at = np.zeros(lanes, np.int64)  # each lane's next stretch
    while True:
        ahead = number >= at
        before = seats.worth + np.cumsum(gain * ahead, axis=0) - gain
        safe = np.where(number == at, starts == seats.states(), joins) & (before + margin >= 0)
        safe &= (before + highest < seats.high) & (before + lowest > seats.low)
        taken = ahead & np.logical_and.accumulate(safe | ~ahead, axis=0)

        peaks = np.maximum.accumulate(np.vstack((seats.peak, (before + highest) * taken)), axis=0)
        falls = np.maximum(played.drawdown.reshape(count, lanes), peaks[:-1] - before - lowest)
        np.maximum(seats.drawdown, (falls * taken).max(axis=0), out=seats.drawdown)
        seats.peak[:] = peaks[-1]
        seats.worth[:] += (gain * taken).sum(axis=0)
        seats.counts += (played.counts.reshape(-1, count, lanes) * taken).sum(axis=1)
        seats.expected += np.cumsum(played.expected.reshape(-1, count, lanes) * taken, axis=1)[
            :, -1
        ]
        moved = np.flatnonzero(taken.any(axis=0))
        at += taken.sum(axis=0)
        seats.bounds[:, moved] = table.bounds[ends[at[moved] - 1, moved]].T

        behind = np.flatnonzero(at < count)
        if not len(behind):
            return
        part = seats.take(behind)
        part.play(np.ascontiguousarray(cut[at[behind], :, behind].T))
        seats.put(behind, part)
        at[behind] += 1
