"""Counting rolls without listing them."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from simcasino import _limits
from simcasino._compile.machine import Machine
from simcasino._compile.outcomes import steps
from simcasino._errors import InputError
from simcasino._model.arrays import Array, Floats
from simcasino._model.chances import Combination
from simcasino._model.dice import Die, Face, roll_count

_POLYNOMIAL_STEPS = 30_000_000


def reading_ways(dice: Sequence[Die], readings: tuple[str, ...]) -> tuple[Array, list[int]]:
    """The outcomes' readings, in the order that `list_outcomes` gives, and their ways."""
    kind = np.int64 if roll_count(dice) < 2**63 else object
    ways = np.ones(1, kind)
    for die, step in zip(dice, steps(dice, readings), strict=True):
        pairs = np.multiply.outer(ways, np.array(list(die.ways.values()), kind)).ravel()
        ways = np.zeros(len(step.first), kind)
        np.add.at(ways, step.group, pairs)
    return step.values, ways.tolist()


@lru_cache(maxsize=4)
def column_ways(machine: Machine) -> list[int]:
    """The ways of each outcome column of the machine."""
    totals = [0] * machine.width
    _, ways = reading_ways(machine.game.dice, machine.outcomes.readings)
    for column, count in zip(machine.column_of.tolist(), ways, strict=True):
        totals[column] += count
    return totals


def column_chances(machine: Machine) -> Floats:
    rolls = roll_count(machine.game.dice)
    return np.array([ways / rolls for ways in column_ways(machine)])


def total_ways(dice: Sequence[Die]) -> dict[int, int]:
    """The ways of each total of numeric dice: the product of their polynomials."""
    terms = [{int(face): ways for face, ways in die.ways.items()} for die in dice]
    degree = sum(max(term) - min(term) for term in terms)
    if degree > _limits.TOTALS or degree * sum(map(len, terms)) > _POLYNOMIAL_STEPS:
        values, ways = reading_ways(dice, ("total",))  # faces far apart: a sparse product
        return dict(sorted(zip(values[:, 0].tolist(), ways, strict=True)))
    product = np.ones(1, np.int64 if roll_count(dice) < 2**63 else object)
    for term in terms:
        low = min(term)
        wider = np.zeros(len(product) + max(term) - low, product.dtype)
        for face, weight in term.items():
            wider[face - low : face - low + len(product)] += product * weight
        product = wider
    lowest = sum(min(term) for term in terms)
    return {lowest + power: ways for power, ways in enumerate(product.tolist()) if ways}


def combinations(dice: Sequence[Die]) -> tuple[Combination, ...]:
    """Multisets with multinomial weights for each kind of die, joined across the kinds."""
    kinds = Counter(tuple(die.ways.items()) for die in dice)
    size = math.prod(math.comb(len(kind) + count - 1, count) for kind, count in kinds.items())
    if size > _limits.COMBINATIONS:
        raise InputError(
            f"these dice have too many combinations to list: the limit is {_limits.COMBINATIONS:,}"
        )
    written = dict.fromkeys(face for die in dice for face in die.ways)
    numbers = sorted(face for face in written if isinstance(face, int))
    rank = {face: i for i, face in enumerate(dict.fromkeys([*numbers, *written]))}
    permutations: Counter[tuple[Face, ...]] = Counter()
    ways: Counter[tuple[Face, ...]] = Counter()
    choices = (itertools.combinations_with_replacement(kind, n) for kind, n in kinds.items())
    for hands in itertools.product(*choices):
        faces = tuple(sorted((face for hand in hands for face, _ in hand), key=rank.__getitem__))
        orders = math.prod(_multinomial(Counter(hand)) for hand in hands)
        permutations[faces] += orders
        ways[faces] += orders * math.prod(weight for hand in hands for _, weight in hand)
    listed = sorted(ways, key=lambda faces: [rank[face] for face in faces])
    return tuple(Combination(faces, permutations[faces], ways[faces]) for faces in listed)


def _multinomial(counts: Counter[tuple[Face, int]]) -> int:
    return math.factorial(counts.total()) // math.prod(map(math.factorial, counts.values()))
