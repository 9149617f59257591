"""A session as a Markov chain: every pair of state and worth that it can reach."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from simcasino import _limits
from simcasino._model.arrays import Array, Floats, Ints, Mask, RowIndex
from simcasino._model.strategy import Session
from simcasino._session.dealer import Dealer
from simcasino._session.lanes import (
    HANDLE,
    PHASE,
    PLAYING,
    RESERVE,
    ROUNDS,
    THEORETICAL,
    WORTH,
    Books,
    Setup,
)
from simcasino._session.lookup import COUNTS, GAIN, OFFSET, TOP, Lookup

_LAYERS = 4000


class TooLargeError(Exception):
    """The chain is past the budget. The message says how."""


def too_many_states() -> TooLargeError:
    return TooLargeError(f"the session has more than {_limits.EXACT_SESSION_STATES:,} states")


@dataclass(frozen=True)
class Graph:
    """Node 0 is a new session. The last node takes all that rises past the worth explored."""

    worth: Ints
    phase: Ints
    reserve: Ints
    next: Array  # (nodes, outcomes)
    rolls: Mask  # whether a round is played from here; if not, the session has ended
    booked: Floats  # (nodes, 2): the mean handle and theoretical win of that round
    leave: Ints  # the same node, with no more betting


class Steps(Protocol):
    """Nodes are rows of whole numbers, of a form that each kind of stepper keeps to itself."""

    start: Ints

    def number(self, nodes: Ints) -> tuple[Array, Ints]:
        """As RowIndex.add."""

    def describe(self, nodes: Ints) -> tuple[Ints, Ints, Ints]:
        """Worth, phase and reserve."""

    def leave(self, nodes: Ints) -> Ints: ...

    def step(self, nodes: Ints) -> tuple[Ints, Mask, Array]:
        """Each node's successors on every outcome, whether it rolls, and what it books."""


class DealerSteps:
    def __init__(self, setup: Setup) -> None:
        self._dealer = Dealer(setup, line_rows=16)
        self._width = setup.machine.width
        self.start = self._dealer.seat(1).T
        self.number = RowIndex(self.start.shape[1]).add

    def describe(self, nodes: Ints) -> tuple[Ints, Ints, Ints]:
        return nodes[:, WORTH], nodes[:, PHASE], nodes[:, RESERVE]

    def leave(self, nodes: Ints) -> Ints:
        cells = nodes.T.copy()
        self._dealer.leave(cells, np.arange(len(nodes)))
        return cells.T

    def step(self, nodes: Ints) -> tuple[Ints, Mask, Array]:
        cells = nodes.T.copy()
        self._dealer.bet(cells, Books.blank(len(nodes)))
        cells = cells.repeat(self._width, axis=1)
        books = Books.blank(cells.shape[1])
        self._dealer.settle(cells, np.arange(cells.shape[1]) % self._width, books)
        self._dealer.tidy(cells)
        booked = np.column_stack((books.counts[HANDLE], books.expected[THEORETICAL]))
        return cells.T, books.counts[ROUNDS, :: self._width] > 0, booked


class LookupSteps:
    """A node is one number, `level * states + state`, so a flat array can index them."""

    def __init__(self, table: Lookup, funds: int, ceiling: int) -> None:
        self._table = table
        self._states = len(table.phase)
        if self._states * (ceiling // table.unit + 1) > 100 * _limits.EXACT_SESSION_STATES:
            raise too_many_states()
        self._numbers = np.zeros(self._states * (ceiling // table.unit + 1), np.int32)  # plus 1
        self._count = 0
        self.start = np.array([funds // table.unit * self._states])

    def number(self, nodes: Ints) -> tuple[Array, Ints]:
        fresh = nodes[self._numbers.take(nodes) == 0]
        marks = -1 - np.arange(len(fresh), dtype=np.int32)
        self._numbers[fresh] = marks  # of equal nodes, one keeps its mark
        fresh = fresh[self._numbers.take(fresh) == marks]
        self._numbers[fresh] = np.arange(self._count + 1, self._count + 1 + len(fresh))
        self._count += len(fresh)
        return self._numbers.take(nodes) - 1, fresh

    def describe(self, nodes: Ints) -> tuple[Ints, Ints, Ints]:
        level = nodes // self._states
        state, table = nodes - level * self._states, self._table
        return level * table.unit, table.phase.take(state), table.reserve.take(state)

    def leave(self, nodes: Ints) -> Ints:
        state = nodes % self._states
        return nodes - state + self._table.leave.take(state)

    def step(self, nodes: Ints) -> tuple[Ints, Mask, Array]:
        table = self._table
        level, state = np.divmod(nodes, self._states)
        bounds = table.bounds.take(state, axis=0)
        first = table.betting.take(np.minimum(bounds[:, OFFSET] + level, bounds[:, TOP]))
        codes = (first[:, None] + np.arange(table.width)).ravel()
        levels = level.repeat(table.width) + table.moves[codes, GAIN]
        following = levels * self._states + table.following.take(codes)
        return following, table.moves[first, COUNTS] & 1 == 1, table.books[codes, :2]


def stopping(worth: Ints, phase: Ints, session: Session) -> tuple[Mask, Mask]:
    """Where the win goal and the stop-loss end the betting."""
    net, playing = worth - session.funds, phase == PLAYING
    goal = playing & (net >= (session.win_goal or 2**62))
    return goal, playing & (-net >= (session.stop_loss or 2**62))


def explore(steps: Steps, session: Session, chances: Floats, ceiling: int, budget: int) -> Graph:
    """Breadth first, up to a worth of `ceiling` chips and `budget` nodes."""
    layers = []
    _, nodes = steps.number(steps.start)
    count = 0
    for depth in range(_LAYERS):
        count += len(nodes)
        if count > budget or count * len(chances) > 25 * _limits.EXACT_SESSION_STATES:
            raise too_many_states()
        worth, phase, reserve = steps.describe(nodes)
        left = steps.leave(nodes)
        # A node first met after the last round is never bet from.
        stops = np.logical_or(*stopping(worth, phase, session))
        stops |= depth >= session.rounds and not session.unlimited
        acting = nodes.copy()
        acting[stops] = left[stops]
        following, rolls, booked = steps.step(acting)
        found = following if session.unlimited else np.concatenate((following, left))
        inside = steps.describe(found)[0] <= ceiling
        numbers = np.full(len(found), -1, np.int32)
        numbers[inside], nodes = steps.number(found[inside])
        moves, leave = numbers[: len(following)], numbers[len(following) :]
        means = chances @ booked.reshape(len(worth), -1, 2)
        layers.append((worth, phase, reserve, moves.reshape(len(worth), -1), rolls, means, leave))
        if not len(nodes):
            break
    else:
        raise TooLargeError(f"the session's states lie more than {_LAYERS:,} rounds deep")
    outside: tuple[Any, ...] = (ceiling, -1, 0, np.full((1, len(chances)), -1), False, [[0, 0]], -1)
    parts = [
        np.concatenate((*part, np.atleast_1d(last)))
        for part, last in zip(zip(*layers, strict=True), outside, strict=True)
    ]
    parts[3] %= count + 1
    parts[6] %= count + 1
    return Graph(*parts)
