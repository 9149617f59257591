"""What a file of rolls holds."""

from dataclasses import dataclass
from typing import Literal

from simcasino._model.arrays import Array
from simcasino._model.dice import Face


@dataclass(frozen=True)
class Counts:
    """How often each face or total came: a tally for each die, or else just one."""

    of: Literal["dice", "pooled", "totals"]
    tallies: tuple[dict[Face, int], ...]


@dataclass(frozen=True, eq=False)
class RollLog:
    """Exactly one of `faces`, `totals` and `counts` is set."""

    rolls: int
    faces: Array | None = None  # (dice, rolls): indices into list(die.ways)
    totals: Array | None = None  # (rolls,)
    counts: Counts | None = None
    notes: tuple[str, ...] = ()  # what was skipped or assumed
