"""Which tests a log of rolls allows, and the counts that each is made on."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from simcasino._errors import InputError
from simcasino._exact.ways import combinations, total_ways
from simcasino._model.arrays import Array, Floats, Ints
from simcasino._model.dice import Die, Face, face_codes
from simcasino._model.log import RollLog
from simcasino._stats import pearson

Kind = Literal["die", "totals", "combinations", "between dice", "round to round"]

_FIT_CELLS = 1000  # more values than this are tested in runs of neighbours
_CROSS_CELLS = 8  # and so are more than this, on each side of a table of two
_ALL_PAIRS = 12  # with more dice, each is paired only with the next
_SORTED_ROLLS = 12  # this many in order, and none out of it, is no accident


@dataclass(frozen=True, eq=False)
class Tallied:
    """How often each value came, and its chance. `rows` has each round's index into `values`."""

    name: str
    values: Sequence[Face]
    chances: Floats
    counts: Ints
    rows: Array | None = None
    least: float = 0  # the chance below which neighbours are tested together

    @property
    def size(self) -> int:
        return int(self.counts.sum())

    def cells(self) -> tuple[Ints, Floats]:
        """The counts and chances that the test of fit is made on."""
        cell = _runs(self.chances, max(self.least, (len(self.values) > _FIT_CELLS) / _FIT_CELLS))
        starts = np.flatnonzero(np.diff(cell, prepend=-1))
        return np.add.reduceat(self.counts, starts), np.add.reduceat(self.chances, starts)

    def coarse(self) -> Array:
        """`rows`, in few enough classes to cross with others."""
        assert self.rows is not None
        cell = _runs(self.chances, (len(self.values) > _CROSS_CELLS) / _CROSS_CELLS)
        return cell.astype(np.uint8).take(self.rows)


@dataclass(frozen=True)
class Planned:
    """`run` takes the level, which is known only once all the tests are planned."""

    kind: Kind
    name: str
    run: Callable[[float], pearson.Pearson]


@dataclass(frozen=True)
class Evidence:
    """`dice` has one entry for all of them where they are pooled, and none for a log of totals."""

    dice: tuple[Tallied, ...] = ()
    totals: Tallied | None = None
    hands: Tallied | None = None  # the faces in any order
    untested: tuple[str, ...] = ()

    def plan(self) -> Iterator[Planned]:
        fits: list[tuple[Kind, Tallied | None]] = [("die", die) for die in self.dice]
        for kind, each in (*fits, ("totals", self.totals), ("combinations", self.hands)):
            if each:
                yield Planned(kind, each.name, partial(pearson.fit, *each.cells()))
        rolled = {d.name: d.coarse() for d in self.dice if d.rows is not None and len(d.values) > 1}
        few = len(rolled) <= _ALL_PAIRS
        for a, b in itertools.combinations(rolled, 2) if few else itertools.pairwise(rolled):
            test = partial(pearson.independence, rolled[a], rolled[b])
            yield Planned("between dice", f"{a} and {b}", test)
        series = list(rolled.items())
        if (whole := self.totals or self.hands) and whole.rows is not None:
            series.append((whole.name, whole.coarse()))
        for name, values in series:
            if len(values) > 2:
                yield Planned("round to round", name, partial(pearson.sequence, values))


def _runs(chances: Floats, least: float) -> Ints:
    """Numbers runs of neighbours that each have a chance of at least `least`."""
    cell = np.empty(len(chances), np.int64)
    number, gathered = 0, 0.0
    for i, chance in enumerate(chances.tolist()):
        cell[i], gathered = number, gathered + chance
        if gathered >= least * (1 - 1e-9):
            number, gathered = number + 1, 0.0
    return np.minimum(cell, max(number - 1, 0))  # what is left over joins the last run


def _tallied(
    name: str, ways: Mapping[Face, int], seen: Array | Mapping[Face, int], merge: bool = False
) -> Tallied:
    """`seen` is each round's index, or else the count of each value."""
    rolls = sum(ways.values())
    chances = np.array([count / rolls for count in ways.values()])
    if isinstance(seen, Mapping):
        counts, rows = np.array([seen.get(value, 0) for value in ways], np.int64), None
    else:
        counts, rows = np.bincount(seen.ravel(), minlength=len(ways)), seen
    least = min(5 / counts.sum(), 1 / 40) if merge else 0
    in_order = rows if rows is not None and rows.ndim == 1 else None
    return Tallied(name, list(ways), chances, counts, in_order, least)


def _totals(dice: Sequence[Die], seen: Array | Mapping[Face, int]) -> Tallied:
    ways = total_ways(dice)
    index = seen if isinstance(seen, Mapping) else np.searchsorted(list(ways), seen)
    return _tallied("the total", dict(ways.items()), index, merge=True)


def _pooled_name(dice: Sequence[Die]) -> str:
    return f"all {len(dice)} dice" if len(dice) > 1 else dice[0].name


def gather(dice: Sequence[Die], log: RollLog) -> Evidence:
    if log.faces is not None:
        return _from_faces(dice, log.faces)
    no_faces = "The file has only totals, so the dice cannot be tested one by one."
    if log.totals is not None:
        return Evidence(totals=_totals(dice, log.totals), untested=(no_faces,))
    assert log.counts is not None
    no_order = "A table of counts cannot show dependence between dice or from round to round."
    tallies = log.counts.tallies
    if log.counts.of == "totals":
        return Evidence(totals=_totals(dice, tallies[0]), untested=(no_faces, no_order))
    names = [_pooled_name(dice)] if log.counts.of == "pooled" else [die.name for die in dice]
    each = zip(names, dice, tallies, strict=False)
    return Evidence(tuple(_tallied(n, die.ways, t) for n, die, t in each), untested=(no_order,))


def _from_faces(dice: Sequence[Die], faces: Array) -> Evidence:
    totals, untested = None, []
    if len(dice) > 1 and all(die.numeric for die in dice):
        summed = sum(face_codes(die).take(row) for die, row in zip(dice, faces, strict=True))
        try:
            totals = _totals(dice, np.asarray(summed))
        except InputError:
            untested.append("These dice have too many totals to test.")
    if _is_sorted(dice, faces):
        untested.append(
            "Every roll is written in order of size, so the dice cannot be told apart. Their "
            "faces are pooled."
        )
        pooled = _tallied(_pooled_name(dice), dice[0].ways, faces)
        return Evidence((pooled,), totals, _hands(dice, faces), tuple(untested))
    if len(dice) > _ALL_PAIRS:
        untested.append("With so many dice, each is tested for independence only with the next.")
    each = tuple(_tallied(die.name, die.ways, row) for die, row in zip(dice, faces, strict=True))
    return Evidence(each, totals, None, tuple(untested))


def _is_sorted(dice: Sequence[Die], faces: Array) -> bool:
    """Result boards show like dice from low to high, which would look like loaded dice."""
    if any(list(die.ways.items()) != list(dice[0].ways.items()) for die in dice):
        return False
    rank = np.argsort(np.argsort(face_codes(dice[0]))) if dice[0].numeric else None
    for part in (faces[:, :1000], faces):  # the first rolls nearly always settle it
        moves = np.diff(part if rank is None else rank.take(part), axis=0)
        if (moves > 0).any() and (moves < 0).any():
            return False
    return int(np.count_nonzero(moves.any(axis=0))) >= _SORTED_ROLLS


def _hands(dice: Sequence[Die], faces: Array) -> Tallied | None:
    """Unless there are too many combinations to list."""
    sides = {face: i for i, face in enumerate(dice[0].ways)}
    with suppress(InputError, ValueError):  # the second, if a key would pass 64 bits
        listed, shape = combinations(dice), (len(sides),) * len(dice)
        hands = np.array([sorted(sides[face] for face in each.faces) for each in listed])
        keys = np.ravel_multi_index(tuple(hands.T), shape)
        order = np.argsort(keys)
        rolled = np.ravel_multi_index(tuple(np.sort(faces, axis=0)), shape)
        ways: dict[Face, int] = {"-".join(map(str, each.faces)): each.ways for each in listed}
        return _tallied("the combination", ways, order[np.searchsorted(keys[order], rolled)], True)
    return None
