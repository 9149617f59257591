"""Exact facts about dice and bets, which the exact engine works out and results hold."""

from dataclasses import dataclass
from fractions import Fraction

from simcasino._model.dice import Face


@dataclass(frozen=True)
class Situation:
    """`when` is a condition on the table's state, such as `point in [6, 8]`."""

    when: str
    edge: Fraction


@dataclass(frozen=True)
class Combination:
    """Faces in any order. `ways` is `permutations` unless faces are weighted or repeated."""

    faces: tuple[Face, ...]
    permutations: int
    ways: int


@dataclass(frozen=True)
class LayoutOutcome:
    net: Fraction
    ways: int
    probability: Fraction


@dataclass(frozen=True)
class Layout:
    """The player's net result of one round, in the game's units, before rounding to chips."""

    stakes: dict[str, Fraction]
    mean: Fraction
    variance: Fraction
    sd: float
    edge: Fraction
    distribution: tuple[LayoutOutcome, ...]
