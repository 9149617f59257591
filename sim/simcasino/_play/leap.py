"""Playing a few long sessions along time instead of side by side.

While the rack is deep and no stop is near, what a stretch of rolls does depends only on the state
that it starts in, and most strategies forget their past within a few rolls. So each session's
rolls are cut into stretches, and all are played at once from a guessed state. A stretch is
accepted if the guess was right and no limit was touched. Any other is played in the plain way,
so the result is the same, chip for chip.
"""

import numpy as np

from simcasino._model.arrays import Array
from simcasino._play.dice import SessionDice
from simcasino._play.kernels import LookupKernel
from simcasino._play.strides import PACKED, strides_of
from simcasino._session.lanes import ROUNDS
from simcasino._session.lookup import unpacked
from simcasino._session.measures import MEASURES, Stretches, by_name

STRETCH = 512
LEAP_LANES = 512
_LEAP_ROLLS = 1 << 22
_WARM_UP = 96


class LeapingKernel(LookupKernel):
    """Leaps when the lanes are few and have far to go."""

    def advance(self, dice: SessionDice, most: int, ahead: int) -> int:
        can_measure = all(measure.after_stretches for measure in MEASURES)
        if can_measure and len(self.ids) <= LEAP_LANES and most >= 4 * STRETCH:
            # Leaps grow with the session, so that little is wasted on one that ends early.
            so_far = int(self.counts[ROUNDS].max())
            longest = min(most, 2 * so_far, _LEAP_ROLLS // dice.breadth(self.ids))
            if (rounds := longest // STRETCH * STRETCH) >= 2 * STRETCH:
                leap(self, dice.take(rounds, self.ids, 0))
                return rounds
        return super().advance(dice, most, ahead)


def leap(kernel: LookupKernel, block: Array) -> None:
    """Like `kernel.play(block)`, for a whole number of stretches."""
    lookup, lanes = kernel.lookup, len(kernel.ids)
    strides = strides_of(lookup)
    cut = block.reshape(-1, STRETCH, lanes)
    count = len(cut)
    turned = strides.number(block).reshape(count, -1, lanes).transpose(1, 0, 2)
    runs = np.ascontiguousarray(turned).reshape(-1, count * lanes)
    starts = np.tile(kernel.states(), count)
    starts[lanes:] = strides.walk(starts[lanes:], runs[-_WARM_UP // strides.length :, :-lanes])
    played = strides.play(starts, runs)

    # From here on, arrays end with the shape (stretches, lanes).
    starts = starts.reshape(count, lanes)
    ends, gain, highest, lowest, fall, margin = played.moves.T[:PACKED].reshape(-1, count, lanes)
    books = unpacked(played.moves[:, PACKED], played.books)
    counts = books.counts.reshape(-1, count, lanes)
    expected = books.expected.reshape(-1, count, lanes)
    joins = starts == np.roll(ends, 1, axis=0)
    number = np.arange(count)[:, None]
    at = np.zeros(lanes, np.int64)  # each lane's next stretch
    while True:
        ahead = number >= at
        before = kernel.worth + np.cumsum(gain * ahead, axis=0) - gain
        high, low = before + highest, before + lowest
        safe = np.where(number == at, starts == kernel.states(), joins) & (before + margin >= 0)
        safe &= (high < kernel.ceiling) & (low > kernel.floor)
        taken = ahead & np.logical_and.accumulate(safe | ~ahead, axis=0)

        for measure in MEASURES:
            if measure.after_stretches:
                measure.after_stretches(by_name(kernel.measured), Stretches(taken, high, low, fall))
        kernel.worth[:] += (gain * taken).sum(axis=0)
        kernel.counts += (counts * taken).sum(axis=1)
        kernel.expected += np.cumsum(expected * taken, axis=1)[:, -1]  # in one order everywhere
        moved = np.flatnonzero(taken.any(axis=0))
        at += taken.sum(axis=0)
        kernel.entries[:, moved] = lookup.entries[ends[at[moved] - 1, moved]].T

        behind = np.flatnonzero(at < count)
        if not len(behind):
            return
        part = kernel.take(behind)
        part.play(np.ascontiguousarray(cut[at[behind], :, behind].T))
        kernel.put(behind, part)
        at[behind] += 1
