"""The dealer as two lookups, for a strategy with finitely many states.

The dealer is run breadth first from a new session. Betting depends on money only when the rack
is short, so each state has one entry for every worth that is short and one for all the rest.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simcasino import _limits
from simcasino._errors import InputError
from simcasino._model.arrays import Array, Floats, Ints, RowIndex
from simcasino._model.strategy import Labouchere, Share
from simcasino._session.dealer import Dealer
from simcasino._session.lanes import (
    CUT,
    HANDLE,
    PHASE,
    REFUSED,
    RESERVE,
    ROUNDS,
    STANDING,
    WORTH,
    Books,
    Setup,
)

_DEEP = _limits.MONEY // 2
_LARGEST_STEP = 2**40  # so that a block's handle is exact in a float
_LAYERS = 500

OFFSET, TOP, GAIN, COUNTS = range(4)
COUNT_BITS = 21  # COUNTS packs rounds, refusals and cuts, in that order from the low end


@dataclass(frozen=True, eq=False)
class Lookup:
    """Worth and gains are in `unit`s of chips. State 0 is a new session.

    A round is `code = betting[min(offset + worth, top)] + outcome`, then `moves[code]`.
    """

    unit: int
    width: int  # outcomes
    bounds: Ints  # (states, 2): OFFSET and TOP
    phase: Ints  # (states,)
    reserve: Ints  # (states,), in chips
    leave: Ints  # (states,): the same state, with no more betting
    betting: Ints
    following: Ints  # (codes,): the next state
    moves: Ints  # (codes, 4): its OFFSET and TOP, then GAIN and COUNTS
    books: Floats  # (codes, 4): handle, then the three expected figures

    @cached_property
    def state_at(self) -> Ints:
        """The state that each entry of `betting` belongs to."""
        return np.searchsorted(self.bounds[:, TOP], np.arange(len(self.betting)))

    @cached_property
    def deep(self) -> Ints:
        """Each state's first code when the rack is not short."""
        return self.betting[self.bounds[:, TOP]]


class _FinerUnitError(Exception):
    def __init__(self, unit: int) -> None:
        self.unit = unit


def tabulate(setup: Setup) -> Lookup | None:
    """None if the strategy reads the bankroll, or its states are past the budget."""
    strategy = setup.strategy
    if strategy.names & {"bankroll", "rack", "net"} or any(
        isinstance(wager.staking, Share | Labouchere) for wager in strategy.wagers
    ):
        return None
    dealer, unit = Dealer(setup), setup.session.bankroll
    while True:
        try:
            return _Search(dealer, unit).table()
        except _FinerUnitError as finer:
            unit = finer.unit
        except InputError:
            return None  # in a state that play may never reach; if it does, the dealer will say


def _with_worth(states: Ints, worth: Ints | int) -> Ints:
    cells = np.empty((1 + states.shape[1], len(states)), np.int64)
    cells[WORTH], cells[WORTH + 1 :] = worth, states.T
    return cells


class _Search:
    def __init__(self, dealer: Dealer, unit: int) -> None:
        self._dealer = dealer
        self._unit = unit
        self._width = dealer.setup.machine.width
        self._start = dealer.seat(1)[WORTH + 1 :].T
        self._states = RowIndex(self._start.shape[1])
        self._after_betting = RowIndex(self._start.shape[1] + 2)  # with refusals and cuts
        self._cells = 0
        self._parts: dict[str, list[Array]] = {}

    def _keep(self, **arrays: Array) -> None:
        for key, array in arrays.items():
            self._parts.setdefault(key, []).append(array)

    def _affords(self, cells: int) -> bool:
        self._cells += cells
        return self._cells <= _limits.TABLE_CELLS and len(self._states) <= _limits.TABLE_STATES

    def table(self) -> Lookup | None:
        _, frontier = self._states.add(self._start)
        for _ in range(_LAYERS):
            if not len(frontier):
                return self._assembled()
            leaving = _with_worth(frontier, 0)
            self._dealer.leave(leaving, np.arange(len(frontier)))
            leave, left = self._states.add(leaving[WORTH + 1 :].T)
            self._keep(leave=leave)
            placed = self._bet(frontier)
            reached = None if placed is None else self._roll(placed)
            if reached is None:
                break
            frontier = np.vstack((left, reached))
        return None

    def _bet(self, states: Ints) -> Ints | None:
        deep = _with_worth(states, _DEEP)
        before, committed = self._dealer.outlays(deep), deep[RESERVE] + deep[STANDING]
        need = np.maximum(committed, deep[RESERVE] + self._dealer.cheapest(deep))
        self._dealer.bet(deep, Books.blank(len(states)))
        raised = np.maximum(self._dealer.outlays(deep) - before, 0).sum(axis=0)
        need = np.maximum(need, committed + raised)
        lowest, highest = -(-committed // self._unit), -(-need // self._unit)
        levels = highest - lowest + 1
        if need.max() > _LARGEST_STEP or not self._affords(int(levels.sum())):
            return None
        first = np.cumsum(levels) - levels
        level = np.arange(levels.sum()) + (lowest - first).repeat(levels)
        cells = _with_worth(states.repeat(levels, axis=0), level * self._unit)
        books = Books.blank(len(level))
        self._dealer.bet(cells, books)
        keys = np.vstack((cells[WORTH + 1 :], books.counts[[REFUSED, CUT]]))
        numbers, placed = self._after_betting.add(keys.T)
        self._keep(betting=numbers * self._width, levels=levels, highest=highest)
        return placed

    def _roll(self, placed: Ints) -> Ints | None:
        if not self._affords(len(placed) * self._width):
            return None
        if not len(placed):
            return self._start[:0]
        keys = placed.repeat(self._width, axis=0)
        cells, books = _with_worth(keys[:, :-2], _DEEP), Books.blank(len(keys))
        self._dealer.settle(cells, np.arange(len(keys)) % self._width, books)
        gain = cells[WORTH] - _DEEP
        if (gain % self._unit).any():
            raise _FinerUnitError(math.gcd(self._unit, int(np.gcd.reduce(gain))))
        if gain.max() > _LARGEST_STEP:
            return None
        following, reached = self._states.add(cells[WORTH + 1 :].T)
        self._keep(
            following=following,
            gain=gain // self._unit,
            counts=books.counts[ROUNDS] | keys[:, -2] << COUNT_BITS | keys[:, -1] << 2 * COUNT_BITS,
            books=np.vstack((books.counts[HANDLE], books.expected)).T,
        )
        return reached

    def _assembled(self) -> Lookup:
        part = {key: np.concatenate(arrays) for key, arrays in self._parts.items()}
        top = np.cumsum(part["levels"]) - 1
        bounds = np.column_stack((top - part["highest"], top))
        states = _with_worth(self._states.rows(), 0)
        moves = np.column_stack((bounds[part["following"]], part["gain"], part["counts"]))
        return Lookup(
            self._unit,
            self._width,
            bounds,
            states[PHASE],
            states[RESERVE],
            part["leave"],
            part["betting"],
            part["following"],
            moves,
            np.ascontiguousarray(part["books"]),
        )
