"""The rolls that a set of rules can tell apart.

Rules see a roll only through its *readings* (`total`, `count:5`, ...). Rolls with equal
readings are one *outcome*, so ten dice with bets on the total have 51 outcomes, not 60 million.
`total`, `high` and `low` may be of some dice only, as in `total:1,2,3`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simcasino import _limits
from simcasino._errors import InputError
from simcasino._model.arrays import Array, Ints, group_rows
from simcasino._model.dice import Die, Face, face_codes

_MIXED = -(2**61)  # in place of the common face, once two dice differ


@dataclass(frozen=True, eq=False)
class Step:
    """One more die. Pair (earlier outcome i, face j) is row `i * faces + j` of `group`."""

    first: Ints  # the first pair of each new outcome
    group: Ints
    values: Ints  # (outcomes, readings)


def steps(dice: Sequence[Die], readings: tuple[str, ...]) -> Iterator[Step]:
    """Adds the dice one at a time, merging partial rolls that read the same."""
    values = np.zeros((1, len(readings)), np.int64)
    work = 0
    for position, die in enumerate(dice):
        faces = face_codes(die)
        work += len(values) * len(faces) * (4 + len(readings))
        _check_size(work > _limits.OUTCOME_STEPS)
        pairs = np.empty((len(readings), len(values), len(faces)), np.int64)
        for column, reading in enumerate(readings):
            pairs[column] = _add_die(reading, values[:, column, None], faces, position)
            if reading == "all_same" and position == len(dice) - 1:
                pairs[column] = pairs[column] != _MIXED
        rows = pairs.reshape(len(readings), len(values) * len(faces)).T
        first, group = group_rows(rows)
        _check_size(len(first) > _limits.OUTCOMES)
        values = rows[first]
        yield Step(first, group, values)


def _check_size(too_large: bool) -> None:
    if too_large:
        raise InputError(
            "the rules tell apart too many rolls to list (the limit is "
            f"{_limits.OUTCOMES:,}, and fewer with many dice). Rules on total, high, low and "
            "count() need far fewer than rules on d1, d2, ..."
        )


def _of_some(reading: str) -> tuple[str, list[int]]:
    """The kind of reading, and the positions of its dice if it is not of them all."""
    kind, _, dice = reading.partition(":")
    if kind == "count" or not dice:
        return reading, []
    return kind, [int(die) - 1 for die in dice.split(",")]


def _add_die(reading: str, so_far: Ints, faces: Ints, position: int) -> Array:
    reading, some = _of_some(reading)
    if some:
        return (
            _add_die(reading, so_far, faces, some.index(position)) if position in some else so_far
        )
    if reading == "total":
        return so_far + faces
    if reading.startswith("count:"):
        counted: Array = so_far + (faces == int(reading[6:]))
        return counted
    if reading.startswith("d"):
        return faces if int(reading[1:]) == position + 1 else so_far
    if position == 0:
        return faces
    if reading == "all_same":
        return np.where(so_far == faces, faces, _MIXED)
    return np.maximum(so_far, faces) if reading == "high" else np.minimum(so_far, faces)


def read(reading: str, rolls: Ints) -> Array:
    """One reading of whole rolls, given as face codes of shape (dice, rounds)."""
    reading, some = _of_some(reading)
    rolls = rolls[some] if some else rolls
    value: Array
    if reading.startswith("count:"):
        value = (rolls == int(reading[6:])).sum(axis=0)
    elif reading.startswith("d"):
        value = rolls[int(reading[1:]) - 1]
    elif reading == "all_same":
        value = (rolls == rolls[0]).all(axis=0)
    elif reading == "total":
        value = rolls.sum(axis=0)
    else:
        value = rolls.max(axis=0) if reading == "high" else rolls.min(axis=0)
    return np.asarray(value)


@dataclass(frozen=True, eq=False)
class Outcomes:
    dice: tuple[Die, ...]
    readings: tuple[str, ...]
    values: Ints  # (outcomes, readings)
    trail: tuple[Ints, ...]  # each step's `first`, from which an example roll is traced

    def __len__(self) -> int:
        return len(self.values)

    def column(self, reading: str) -> Array:
        values: Array = self.values[:, self.readings.index(reading)]
        return values.astype(bool) if reading == "all_same" else values

    def example(self, outcome: int) -> tuple[Face, ...]:
        faces = []
        for die, first in zip(self.dice[::-1], self.trail[::-1], strict=True):
            outcome, face = divmod(int(first[outcome]), len(die.ways))
            faces.append(list(die.ways)[face])
        return tuple(faces[::-1])

    def of_rolls(self, rolls: Ints) -> Ints:
        """The outcome of each roll, given as face codes of shape (dice, rounds)."""
        salt, keys, order = self._index
        columns = (read(reading, rolls) for reading in self.readings)
        return order.take(np.searchsorted(keys, _mix(columns, rolls.shape[1], salt)))

    @cached_property
    def _index(self) -> tuple[int, Array, Ints]:
        """Sorted hashes of the outcomes, under the first salt that keeps them all apart."""
        salt = 0x9E3779B97F4A7C15
        while len(np.unique(keys := _mix(self.values.T, len(self), salt))) < len(self):
            salt += 2
        order = np.argsort(keys)
        return salt, keys[order], order


def _mix(columns: Iterable[Array], length: int, salt: int) -> Array:
    key = np.zeros(length, np.uint64)
    for column in columns:
        key += column.astype(np.uint64)
        key *= np.uint64(salt)
        key ^= key >> np.uint64(29)
    return key


def list_outcomes(dice: tuple[Die, ...], readings: tuple[str, ...]) -> Outcomes:
    trail = []
    for step in steps(dice, readings):
        trail.append(step.first)
    return Outcomes(dice, readings, step.values, tuple(trail))
