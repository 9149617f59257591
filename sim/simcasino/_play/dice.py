"""The dice of many sessions at once."""

from collections.abc import Sequence

import numpy as np

from simcasino._model.arrays import Array, Ints
from simcasino._play.rolls import Rolls

_DRAW = 1 << 15  # rolls drawn from one stream at once


class SessionDice:
    """Each stream deals to `group` neighbouring sessions in turn, finished or not.

    So a session's dice do not depend on the strategy, or on how the others fare.
    """

    def __init__(self, streams: Sequence[Rolls], group: int) -> None:
        self._streams = streams
        self._group = group
        self._ready: Array = np.zeros((0, 0), np.uint8)
        self._ids: Ints = np.zeros(0, np.int64)

    def breadth(self, ids: Ints) -> int:
        """The rolls drawn each round to serve these sessions."""
        return len(np.unique(ids // self._group)) * self._group

    def take(self, rounds: int, ids: Ints, ahead: int) -> Array:
        """Outcomes with shape (rounds, len(ids)). Up to `ahead` rounds may be drawn early."""
        if len(ids) < len(self._ids):
            self._ready = self._ready.take(np.searchsorted(self._ids, ids), axis=1)
        self._ids = ids
        if len(self._ready) < rounds:
            more = max(rounds - len(self._ready), min(ahead, _DRAW // self._group, 512))
            fresh = self._draw(more, ids)
            self._ready = np.vstack((self._ready, fresh)) if len(self._ready) else fresh
        block, self._ready = self._ready[:rounds], self._ready[rounds:]
        return block

    def _draw(self, rounds: int, ids: Ints) -> Array:
        groups, member = np.divmod(ids, self._group)
        live, slot = np.unique(groups, return_inverse=True)
        drawn = [self._streams[group].take(rounds * self._group) for group in live.tolist()]
        block = np.hstack([rolls.reshape(rounds, self._group) for rolls in drawn])
        if block.shape[1] == len(ids):
            return block
        return block.take(slot * self._group + member, axis=1)
