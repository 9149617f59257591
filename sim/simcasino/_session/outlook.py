"""What a player with nothing on the table could still bet, now or by waiting. Ruin turns on it.

While the player waits, money and systems stand still, nothing is up, and nothing wins or loses.
The table moves on, and so may a counter. Whatever cannot be foreseen is taken to be possible.
"""

import itertools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from simcasino import _limits
from simcasino._compile.graphs import reaching
from simcasino._compile.machine import TableMachine
from simcasino._model.arrays import Ints, group_rows
from simcasino._model.expr import Expr, Fault, Names, Value, evaluate
from simcasino._model.strategy import Strategy
from simcasino._session.lanes import TABLE
from simcasino._session.spots import Spots, Turn

NO_BET = 4 * _limits.MONEY
NO_LEGAL_STAKE = NO_BET - 1  # the conditions can hold, but the stake is below the minimum

_SITUATIONS = 256
_WHILE_IDLE: dict[str, Any] = dict.fromkeys(("won", "lost", "pushed"), np.False_)
_WHILE_IDLE |= dict.fromkeys(("up", "stake"), np.int64(0))

Resets = Mapping[str, set[int] | None]


def _may_be(truth: bool, expr: Expr, names: Names, unknown: frozenset[str]) -> Value:
    """Where a condition could come out this way, for some values of the unknown names."""
    if expr.op == "not":
        return _may_be(not truth, expr.args[0], names, unknown)
    if expr.op in ("and", "or"):
        first, *rest = (_may_be(truth, arg, names, unknown) for arg in expr.args)
        for part in rest:
            first = first & part if truth == (expr.op == "and") else first | part
        return first
    value, unsure = _foreseen(expr, names, unknown)
    return unsure | np.equal(value, truth)


def _foreseen(expr: Expr, names: Names, unknown: frozenset[str]) -> tuple[Value, Value]:
    """The value, and where it is in doubt. A fault here may be in a case that never arises."""
    unsure: Value = np.bool_(bool(expr.names & unknown))
    while not unsure.all():
        try:
            return evaluate(expr, names, ~unsure), unsure
        except Fault as fault:
            unsure = unsure | fault.where
    return 0, unsure


def idle_resets(strategy: Strategy) -> Resets:
    """The values that waiting can give each counter that it moves; None if they are not fixed."""
    resets: dict[str, set[int] | None] = {}
    unknown = frozenset(name for name in strategy.names if _owner(name) not in _WHILE_IDLE)
    for rule in strategy.after_roll:
        if _may_be(True, rule.when, lambda name: _WHILE_IDLE[_owner(name)], unknown):
            for word, value in rule.sets:
                known = resets.get(key := f"counter:{word}", set())
                fixed = known is not None and value.op == "const"
                resets[key] = {*(known or ()), int(value.value)} if fixed else None
    return resets


def _owner(name: str) -> str:
    return name.partition(":")[0]


class Outlook:
    """One bet that rides on no other, in each *situation* that waiting might bring.

    A situation is a table state and a value for each counter. They lie along axis 0, and lanes
    along axis 1.
    """

    def __init__(self, spots: Spots, table: TableMachine, resets: Resets) -> None:
        self._spots = spots
        wager = spots.wager
        read = wager.when.names | wager.take_down.names
        read |= wager.staking.names if isinstance(wager.staking, Expr) else frozenset()
        # None stands for the value that the counter has now.
        choices = {k: [None, *sorted(v)] for k in sorted(read) if (v := resets.get(k)) is not None}
        columns = {k: table.column(k[6:]) for k in sorted(read) if _owner(k) == "table"}
        first, group = group_rows(np.column_stack([0 * table.next[:, 0], *columns.values()]))
        if len(first) * math.prod(map(len, choices.values())) > _SITUATIONS:
            choices, columns, first, group = {}, {}, first[:1], 0 * group
        moving = frozenset(name for name in read if name in resets or _owner(name) == "table")
        self._unknown = moving - choices.keys() - columns.keys()

        allowed = spots.own.allowed[:: spots.own.size]
        reach = np.array([reaching(allowed & (group == g), table.next) for g in range(len(first))])
        kinds, *values = zip(*itertools.product(range(len(first)), *choices.values()), strict=True)
        self._reach = None if reach.all() else reach[list(kinds)]  # (situations, table states)
        self._table = {key: column[first[list(kinds)], None] for key, column in columns.items()}
        self._counters = {
            key: (np.array([[v is None] for v in each]), np.array([[v or 0] for v in each]))
            for key, each in zip(choices, values, strict=True)
        }

    def never(self) -> bool:
        """Whether the conditions rule the bet out wherever the table allows it."""
        wager = self._spots.wager
        unknown = (wager.when.names | wager.take_down.names).difference(self._table)
        possible = _may_be(True, wager.when, self._table.get, unknown)
        possible = possible & _may_be(False, wager.take_down, self._table.get, unknown)
        return not np.any(possible if self._reach is None else possible & self._reach)

    def cheapest(self, turn: Turn, lanes: Ints) -> Value:
        """The least rack that covers this bet in these lanes, else NO_LEGAL_STAKE or NO_BET."""
        spots = self._spots
        wager, least = spots.wager, spots.bet.minimum

        def names(key: str) -> Value:
            if key in self._table or _owner(key) in _WHILE_IDLE:
                return self._table.get(key, _WHILE_IDLE.get(_owner(key)))
            now = turn.names(key).take(lanes)
            if key not in self._counters:
                return now
            stays, reset = self._counters[key]
            return np.where(stays, now, reset)

        if isinstance(wager.staking, Expr):
            asked, unsure = _foreseen(wager.staking, names, self._unknown)
            asked = np.where(unsure, least, asked)
        elif (asked := spots.asked(turn, 0, True)) is not None:
            asked = asked.take(lanes)
        stake = spots.legal(asked)
        possible = _may_be(True, wager.when, names, self._unknown)
        possible = possible & _may_be(False, wager.take_down, names, self._unknown)
        if self._reach is not None:
            possible = possible & self._reach.take(turn.cells[TABLE].take(lanes), axis=1)
        cost = spots.payer.outlay(np.atleast_1d(least if wager.bet_rest else np.maximum(stake, 0)))
        cost = np.where(np.greater_equal(stake, least), cost, NO_LEGAL_STAKE)
        return np.atleast_2d(np.where(possible, cost, NO_BET)).min(axis=0)
