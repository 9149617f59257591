"""Playing a few long sessions along time instead of side by side.

While the rack is deep and no stop is near, what a stretch of rolls does depends only on the state
that it starts in, and most strategies forget their past within a few rolls. So each session's
rolls are cut into stretches, and all are played at once from a guessed state. A stretch is
accepted if the guess was right and no limit was touched. Any other is played in the plain way,
so the result is the same, chip for chip.
"""

import numpy as np

from simcasino._model.arrays import Array
from simcasino._play.kernels import LookupKernel, counts_of
from simcasino._play.strides import PACKED, strides_of

STRETCH = 512
_WARM_UP = 96


def leap(seats: LookupKernel, block: Array) -> None:
    """Like `seats.play(block)`, for a whole number of stretches."""
    table, lanes = seats.table, len(seats.ids)
    strides = strides_of(table)
    cut = block.reshape(-1, STRETCH, lanes)
    count = len(cut)
    turned = strides.number(block).reshape(count, -1, lanes).transpose(1, 0, 2)
    runs = np.ascontiguousarray(turned).reshape(-1, count * lanes)
    starts = np.tile(seats.states(), count)
    starts[lanes:] = strides.walk(starts[lanes:], runs[-_WARM_UP // strides.length :, :-lanes])
    played = strides.play(starts, runs)

    # From here on, arrays end with the shape (stretches, lanes).
    starts = starts.reshape(count, lanes)
    ends, gain, highest, lowest, fall, margin = played.moves.T[:PACKED].reshape(-1, count, lanes)
    counts = counts_of(played.moves[:, PACKED], played.books).reshape(-1, count, lanes)
    expected = played.books.T[1:].reshape(-1, count, lanes)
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
        falls = np.maximum(fall, peaks[:-1] - before - lowest)
        np.maximum(seats.drawdown, (falls * taken).max(axis=0), out=seats.drawdown)
        seats.peak[:] = peaks[-1]
        seats.worth[:] += (gain * taken).sum(axis=0)
        seats.counts += (counts * taken).sum(axis=1)
        seats.expected += np.cumsum(expected * taken, axis=1)[:, -1]  # in one order everywhere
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
