"""Sessions in play, one to a lane, dealt by the dealer or by its table."""

import copy
from abc import ABC, abstractmethod
from typing import Self

import numpy as np

from simcasino._model.arrays import Array, Floats, Ints, Mask
from simcasino._model.strategy import Session
from simcasino._session.dealer import Dealer
from simcasino._session.lanes import (
    CUT,
    HANDLE,
    PHASE,
    PLAYING,
    REFUSED,
    RESERVE,
    ROUNDS,
    WORTH,
    Books,
)
from simcasino._session.lookup import COUNT_BITS, COUNTS, GAIN, OFFSET, TOP, Lookup
from simcasino._session.spots import Event

NO_STOP, GOAL, STOP_LOSS, CUT_SHORT = range(4)
NEVER = 2**62


class Kernel(ABC):
    """Money is in `unit`s. Every array named in `_ARRAYS` has the lanes on its last axis."""

    _ARRAYS: tuple[str, ...] = ("ids", "peak", "drawdown", "high", "low", "stop", "counts")

    def __init__(self, session: Session, lanes: int, unit: int) -> None:
        self.unit = unit
        self._goal = session.win_goal is not None
        self._stop_loss = session.stop_loss is not None
        self.ids = np.arange(lanes)
        self.peak = np.full(lanes, session.funds // unit)
        self.drawdown = np.zeros(lanes, np.int64)
        self.high = self.peak + (-(-session.win_goal // unit) if session.win_goal else NEVER)
        self.low = self.peak - (-(-session.stop_loss // unit) if session.stop_loss else NEVER)
        self.stop = np.full(lanes, NO_STOP)
        books = Books.blank(lanes)
        self.counts, self.expected = books.counts, books.expected

    @property
    @abstractmethod
    def worth(self) -> Ints: ...

    @abstractmethod
    def phase(self) -> Ints: ...

    @abstractmethod
    def reserve(self) -> Ints:
        """In chips."""

    @abstractmethod
    def _leave(self, lanes: Ints) -> Mask:
        """Ends the betting in these lanes, and says which were still betting."""

    @abstractmethod
    def _round(self, outcomes: Array) -> None: ...

    def bankroll(self) -> Ints:
        return self.worth * self.unit - self.reserve()

    def leave(self, lanes: Ints, why: int) -> None:
        self.stop[lanes[self._leave(lanes)]] = why
        self.high[lanes], self.low[lanes] = NEVER, -NEVER

    def check_stops(self) -> None:
        if self._goal and (hit := self.worth >= self.high).any():
            self.leave(np.flatnonzero(hit), GOAL)
        if self._stop_loss and (hit := self.worth <= self.low).any():
            self.leave(np.flatnonzero(hit), STOP_LOSS)

    def play(self, block: Array) -> None:
        """`block` has the outcomes, with shape (rounds, lanes), for up to 512 rounds."""
        worth, fall = self.worth, np.empty_like(self.peak)
        for outcomes in block:
            self._round(outcomes)
            np.maximum(self.peak, worth, out=self.peak)
            np.maximum(self.drawdown, np.subtract(self.peak, worth, out=fall), out=self.drawdown)
            self.check_stops()

    def take(self, lanes: Ints) -> Self:
        part = copy.copy(self)
        for name in self._ARRAYS:
            setattr(part, name, getattr(self, name).take(lanes, axis=-1))
        return part

    def put(self, lanes: Ints, part: Self) -> None:
        for name in self._ARRAYS:
            getattr(self, name)[..., lanes] = getattr(part, name)


class DealerKernel(Kernel):
    _ARRAYS = (*Kernel._ARRAYS, "expected", "cells")

    def __init__(self, dealer: Dealer, lanes: int) -> None:
        super().__init__(dealer.setup.session, lanes, 1)
        self.dealer = dealer
        self.cells = dealer.seat(lanes)

    @property
    def worth(self) -> Ints:
        worth: Ints = self.cells[WORTH]
        return worth

    def phase(self) -> Ints:
        return np.array(self.cells[PHASE])

    def reserve(self) -> Ints:
        return np.array(self.cells[RESERVE])

    def _leave(self, lanes: Ints) -> Mask:
        return self.dealer.leave(self.cells, lanes)

    def bet(self, journal: list[Event] | None = None) -> None:
        self.dealer.bet(self.cells, Books(self.counts, self.expected), journal)

    def settle(self, outcomes: Array, journal: list[Event] | None = None) -> None:
        self.dealer.settle(self.cells, outcomes, Books(self.counts, self.expected), journal)

    def _round(self, outcomes: Array) -> None:
        self.bet()
        self.settle(outcomes.astype(np.int64))


def counts_of(packed: Ints, books: Floats) -> Ints:
    """The counts of Books, from sums of a table's COUNTS and of its books."""
    counts = Books.blank(len(packed)).counts
    for row, shift in ((ROUNDS, 0), (REFUSED, COUNT_BITS), (CUT, 2 * COUNT_BITS)):
        counts[row] = packed >> shift & (1 << COUNT_BITS) - 1
    counts[HANDLE] = books[:, 0]
    return counts


class LookupKernel(Kernel):
    _ARRAYS = (*Kernel._ARRAYS, "expected", "bounds", "_worth")

    def __init__(self, table: Lookup, session: Session, lanes: int) -> None:
        super().__init__(session, lanes, table.unit)
        self.table = table
        self._worth = self.peak.copy()
        self.bounds = table.bounds[0, :, None].repeat(lanes, axis=1)  # OFFSET and TOP: the state

    @property
    def worth(self) -> Ints:
        return self._worth

    def states(self) -> Ints:
        states: Ints = self.table.state_at.take(self.bounds[TOP])
        return states

    def phase(self) -> Ints:
        return self.table.phase.take(self.states())

    def reserve(self) -> Ints:
        return self.table.reserve.take(self.states())

    def _leave(self, lanes: Ints) -> Mask:
        states = self.table.state_at.take(self.bounds[TOP, lanes])
        self.bounds[:, lanes] = self.table.bounds[self.table.leave[states]].T
        playing: Mask = self.table.phase[states] == PLAYING
        return playing

    def play(self, block: Array) -> None:
        lanes = len(self.ids)
        # Whole rows of the table are fetched at once: that costs little more than one number.
        self._moves = np.empty((lanes, 4), np.int64)
        self._moves[:, :2] = self.bounds.T
        self.bounds = self._moves.T[:2]
        self._columns = tuple(self._moves.T)
        self._packed, self._index, self._code = np.zeros((3, lanes), np.int64)
        self._books, self._entry = np.zeros((2, lanes, 4))
        super().play(block)
        self.counts += counts_of(self._packed, self._books)
        self.expected += self._books.T[1:]

    def _round(self, outcomes: Array) -> None:
        table, columns, index, code = self.table, self._columns, self._index, self._code
        np.add(columns[OFFSET], self._worth, out=index)
        np.minimum(index, columns[TOP], out=index)
        table.betting.take(index, out=code, mode="wrap")
        code += outcomes
        table.moves.take(code, axis=0, out=self._moves, mode="wrap")
        self._worth += columns[GAIN]
        self._packed += columns[COUNTS]
        self._books += table.books.take(code, axis=0, out=self._entry, mode="wrap")
