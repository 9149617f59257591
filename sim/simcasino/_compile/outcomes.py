"""The rolls that a set of rules can tell apart.

Rules see a roll only through its *readings* (`total`, `count:5`, ...). Rolls with equal
readings are one *outcome*, so ten dice with bets on the total have 51 outcomes, not 60 million.

The rolls are never listed. Dice are added one at a time, and after each, the partial rolls that
read the same are merged. With two dice and their total, 6 outcomes meet 6 faces, and those 36
pairs merge into 11:

>>> from simcasino._read.game.game import read_game
>>> dice = read_game("craps").dice
>>> [(len(step.group), len(step.first)) for step in steps(dice, ("total",))]
[(6, 6), (36, 11)]

A hard way must also know whether the dice match, which splits each of 4, 6, 8 and 10 in two:

>>> outcomes = list_outcomes(dice, ("all_same", "total"))
>>> len(outcomes)
15
>>> fours = outcomes.of_rolls(np.array([[2, 3], [2, 1]]))  # the rolls 2-2 and 3-1
>>> [outcomes.example(outcome) for outcome in fours]
[(2, 2), (1, 3)]

Outcomes are numbered in the order of their first rolls. Seeds and checkpoints depend on that.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simcasino import _limits
from simcasino._compile.readings import parse_reading
from simcasino._errors import InputError
from simcasino._model.arrays import Array, Ints, group_rows
from simcasino._model.dice import Die, Face, face_codes

_WORK_TO_GROUP = 4  # for one pair, where working out one reading of it is 1


@dataclass(frozen=True, eq=False)
class Step:
    """One more die. The *pair* of earlier outcome i and face j has the number `i * faces + j`."""

    first: Ints  # (outcomes,): the first pair of each new outcome
    group: Ints  # (pairs,): the new outcome of each pair
    values: Ints  # (outcomes, readings)


def steps(dice: Sequence[Die], readings: tuple[str, ...]) -> Iterator[Step]:
    """Adds the dice one at a time, merging partial rolls that read the same."""
    parsed = [parse_reading(name) for name in readings]
    values = np.zeros((1, len(readings)), np.int64)  # before any die, there is one outcome
    work = 0
    for number, die in enumerate(dice):
        faces = face_codes(die)
        pairs = len(values) * len(faces)
        work += pairs * (_WORK_TO_GROUP + len(readings))
        _check_size(work > _limits.OUTCOME_STEPS)

        is_last = number == len(dice) - 1
        by_reading = np.empty((len(readings), len(values), len(faces)), np.int64)
        for i, reading in enumerate(parsed):
            by_reading[i] = reading.with_die(values[:, i, None], number, faces, is_last)
        by_pair = by_reading.reshape(len(readings), pairs).T

        first, group = group_rows(by_pair)
        _check_size(len(first) > _limits.OUTCOMES)
        values = by_pair[first]
        yield Step(first, group, values)


def _check_size(too_large: bool) -> None:
    if too_large:
        raise InputError(
            "the rules tell apart too many rolls to list (the limit is "
            f"{_limits.OUTCOMES:,}, and fewer with many dice). Rules on total, high, low and "
            "count() need far fewer than rules on d1, d2, ..."
        )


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
        """The first roll that has this outcome, traced back from the last die."""
        faces = []
        for die, first in zip(self.dice[::-1], self.trail[::-1], strict=True):
            outcome, face = divmod(int(first[outcome]), len(die.ways))
            faces.append(list(die.ways)[face])
        return tuple(faces[::-1])

    def of_rolls(self, rolls: Ints) -> Ints:
        """The outcome of each roll, given as face codes of shape (dice, rounds)."""
        index = self._index
        columns = (parse_reading(name).of_rolls(rolls) for name in self.readings)
        hashes = _hashed(columns, rolls.shape[1], index.salt)
        return index.outcomes.take(np.searchsorted(index.hashes, hashes))

    @cached_property
    def _index(self) -> "_HashIndex":
        salt = 0x9E3779B97F4A7C15
        while len(np.unique(hashes := _hashed(self.values.T, len(self), salt))) < len(self):
            salt += 2  # two outcomes had one hash
        order = np.argsort(hashes)
        return _HashIndex(salt, hashes[order], order)


@dataclass(frozen=True, eq=False)
class _HashIndex:
    """Finds an outcome from its readings. Every roll has one, so a hash that is found is right."""

    salt: int  # under which no two outcomes share a hash
    hashes: Array  # sorted
    outcomes: Ints  # the outcome of each


def _hashed(columns: Iterable[Array], length: int, salt: int) -> Array:
    """One 64-bit number for each row of the columns."""
    hashes = np.zeros(length, np.uint64)
    for column in columns:
        hashes += column.astype(np.uint64)
        hashes *= np.uint64(salt)
        hashes ^= hashes >> np.uint64(29)
    return hashes


def list_outcomes(dice: tuple[Die, ...], readings: tuple[str, ...]) -> Outcomes:
    trail = []
    for step in steps(dice, readings):
        trail.append(step.first)
    return Outcomes(dice, readings, step.values, tuple(trail))
