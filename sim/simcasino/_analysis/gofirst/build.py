"""Chooses a construction, and checks its result exactly."""

import math
from collections.abc import Callable

import numpy as np

from simcasino import _limits
from simcasino._analysis.gofirst.blocks import d6_blocks, d60_blocks, join_blocks
from simcasino._analysis.gofirst.gaps import MOST_COPIES, add_player, fewest_faces, gap_weights
from simcasino._analysis.gofirst.words import order_errors, word_dice
from simcasino._errors import InputError
from simcasino._exact.orders import analyse_orders
from simcasino._model.arrays import Ints
from simcasino._model.dice import Die

MOST_PLAYERS = 6
_REACH = {
    2: "every even number",
    3: "every multiple of 6",
    4: "every multiple of 6 from 12",
    5: "every multiple of 60 from 120",
    6: "every multiple of 360 from 720",
}


def build_dice(
    players: int,
    sides: int | None,
    seed: int,
    progress: Callable[[str, int, int], None] | None,
) -> tuple[Die, ...]:
    """Permutation-fair dice: with `sides` faces each, or else with few faces in all.

    The seed chooses among equal-sided sets. `progress` is given a stage, stages done and stages.
    """
    _check(players, sides)
    report = progress or (lambda stage, done, total: None)
    report("constructing", 0, 2)
    if sides is None and players > 2:
        word = fewest_faces(players)
    else:
        # The shortest word for two players has a die of one face; two coins serve better.
        word = _equal_or_refuse(players, sides or 2, seed)
    report("verifying", 1, 2)
    dice = word_dice(word, players)
    if not analyse_orders(dice, lowest_first=True).fairness.permutation:
        raise InputError("not found: the set that was constructed failed the exact count")
    report("verifying", 2, 2)
    return dice


def _check(players: int, sides: int | None) -> None:
    if players < 2:
        raise InputError(f"go-first dice need at least 2 players, not {players}")
    if sides is not None and sides < 1:
        raise InputError(f"a die needs at least 1 side, not {sides}")
    if sides is not None:
        _check_divisibility(players, sides)
    if players > MOST_PLAYERS:
        raise InputError(f"not found: sets are built for 2 to {MOST_PLAYERS} players")
    if sides is not None and players * sides > _limits.FACES:
        raise InputError(
            f"not found: {players} d{sides} have {players * sides:,} faces, "
            f"and the limit is {_limits.FACES:,}"
        )


def _check_divisibility(players: int, sides: int) -> None:
    """Any k dice of a fair set are fair, so k! divides sides^k."""
    for size in range(2, min(players, _limits.ORDER_DICE) + 1):
        rolls, orders = sides**size, math.factorial(size)
        if rolls % orders:
            subset = f"any {size} dice of a fair set are fair too, and " if size < players else ""
            raise InputError(
                f"impossible, because {subset}the {rolls:,} rolls of {size} d{sides} cannot be "
                f"shared equally among {orders:,} orders"
            )


def _equal_or_refuse(players: int, sides: int, seed: int) -> Ints:
    word = _equal(players, sides, seed)
    if word is not None:
        return word
    if (players, sides) == (4, 6) and order_errors(d6_blocks(4), 4).any(axis=1).all():
        raise InputError(
            "impossible, because a complete search of the sets of 4 d6 that are fair for every "
            "three dice finds none that is fair for all four. Try 12 sides."
        )
    raise InputError(
        f"not found: no method here makes {players} d{sides}, though such a set may exist. "
        f"For {players} players the sides can be {_REACH[players]}."
    )


def _equal(players: int, sides: int, seed: int) -> Ints | None:
    word = None
    if players == 2 and sides % 2 == 0:
        word = np.tile([0, 1, 1, 0], sides // 2)
    elif players in (3, 4) and sides % 6 == 0:
        word = join_blocks(d6_blocks(players), players, sides // 6, seed)
    elif players == 5 and sides % 60 == 0:
        word = join_blocks(d60_blocks(), players, sides // 60, seed)
    elif players == 6:
        word = _equal_by_gaps(players, sides, seed)
    return word


def _equal_by_gaps(players: int, sides: int, seed: int) -> Ints | None:
    for copies in range(2, MOST_COPIES + 1):
        weights = None if sides % copies else gap_weights(players - 1, copies, sides)
        if weights is not None:
            word = _equal(players - 1, sides // copies, seed)
            if word is not None:
                return add_player(word, weights)
    return None
