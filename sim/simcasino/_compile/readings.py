"""What rules can read of a roll.

An expression names a reading in text, such as `total`, `count:5`, `d2` or `high:1,2`. Here that
text is parsed once. A reading is then worked out for whole rolls, or built up a die at a time.

>>> parse_reading("high:1,3")
Reading(kind='high', dice=(0, 2), face=0)
>>> parse_reading("count:5").of_rolls(np.array([[5, 1], [5, 2], [3, 5]]))  # 5-5-3 and 1-2-5
array([2, 1])
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from simcasino._model.arrays import Array, Ints

_MIXED = -(2**61)  # in place of the common face, once two dice differ


@dataclass(frozen=True)
class Reading:
    kind: str  # "total", "high", "low", "count", "all_same", or "die" for one die's face
    dice: tuple[int, ...] = ()  # those that are read, counted from 0; none means all
    face: int = 0  # the code of the face that "count" counts

    def of_rolls(self, rolls: Ints) -> Array:
        """The reading of whole rolls, given as face codes of shape (dice, rounds)."""
        if self.kind == "die":
            return np.asarray(rolls[self.dice[0]])
        faces = rolls[list(self.dice)] if self.dice else rolls
        if self.kind == "total":
            return np.asarray(faces.sum(axis=0))
        if self.kind == "count":
            return np.asarray((faces == self.face).sum(axis=0))
        if self.kind == "all_same":
            return np.asarray((faces == faces[0]).all(axis=0))
        return np.asarray(faces.max(axis=0) if self.kind == "high" else faces.min(axis=0))

    def with_die(self, so_far: Ints, die: int, faces: Ints, is_last: bool) -> Array:
        """The reading after one more die. `so_far` is a column, and `faces` a row."""
        if self.dice and die not in self.dice:
            return so_far
        if self.kind == "total":
            return so_far + faces
        if self.kind == "count":
            return np.asarray(so_far + (faces == self.face))
        is_first = die == (self.dice[0] if self.dice else 0)
        if self.kind == "all_same":
            # Until the last die, this must remember which face the dice have in common.
            common = faces if is_first else np.where(so_far == faces, faces, _MIXED)
            return np.asarray(common != _MIXED) if is_last else common
        if is_first:
            return faces
        return np.maximum(so_far, faces) if self.kind == "high" else np.minimum(so_far, faces)


@cache
def parse_reading(name: str) -> Reading:
    kind, _, detail = name.partition(":")
    if kind == "count":
        return Reading(kind, face=int(detail))
    if kind in ("total", "high", "low", "all_same"):
        return Reading(kind, dice=tuple(int(die) - 1 for die in detail.split(",") if die))
    return Reading("die", dice=(int(name.removeprefix("d")) - 1,))
