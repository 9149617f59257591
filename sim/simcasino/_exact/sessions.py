"""The distribution of a session's result, by pushing probability through its chain.

Nothing is sampled. Probabilities are floats, and at most ESCAPE of the probability is lost to
bankrolls higher than those explored.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from simcasino import _limits
from simcasino._errors import InputError
from simcasino._exact.graph import (
    DealerSteps,
    Graph,
    LookupSteps,
    TooLargeError,
    explore,
    stopping,
    too_many_states,
)
from simcasino._exact.ways import column_chances
from simcasino._model.arrays import Array, Floats, Ints
from simcasino._model.strategy import Session
from simcasino._session.lanes import DONE, LEAVING, NO_STAKE, PLAYING, RUINED, Setup
from simcasino._session.lookup import GAIN, Lookup
from simcasino._session.systems import LineFullError

ESCAPE = 1e-12
_DEALER_SHARE = 4  # an untabulated state costs this many tabulated ones
_DIRECT_SHARE = 3  # and so does one in the linear system of an unlimited session


@dataclass(frozen=True)
class ExactSession:
    """`bankroll`, `drop` and `chance` list the ways that the session can end, in chips."""

    bankroll: Ints
    drop: Ints
    chance: Floats
    ruin: float
    goal: float
    stop_loss: float
    no_stake: float
    handle: float
    theoretical: float
    rounds: float
    lengths: Floats | None  # the chance of each length; None for an unlimited session
    rounds_square: float  # for an unlimited session: the mean squared length,
    longest_wait: float  # and the greatest expected length from any state

    def mean(self, values: Ints | Floats) -> float:
        return math.fsum((values * self.chance).tolist())

    def sd(self, values: Ints | Floats) -> float:
        return math.sqrt(self.mean((values - self.mean(values)) ** 2))


def solve_session(setup: Setup, table: Lookup | None) -> ExactSession:
    """Raises TooLargeError if the session is past the budget."""
    session, chances = setup.session, column_chances(setup.machine)
    budget = _limits.EXACT_SESSION_STATES // (1 if table else _DEALER_SHARE)
    if session.unlimited:
        budget //= _DIRECT_SHARE
    else:  # a node has about four distinct successors
        budget = min(budget, _limits.EXACT_SESSION_STEPS // (4 * session.rounds))
    rise = _likely_rise(table, session, chances, budget) if table else 8 * session.funds
    while True:
        ceiling = session.funds + rise
        try:
            steps = LookupSteps(table, session.funds, ceiling) if table else DealerSteps(setup)
            graph = explore(steps, session, chances, ceiling, budget)
        except TooLargeError:
            if budget < _limits.EXACT_SESSION_STATES // (_DEALER_SHARE * _DIRECT_SHARE):
                raise TooLargeError("the session is too long for its number of states") from None
            raise
        except (LineFullError, InputError):
            raise too_many_states() from None
        result, escaped = (_to_the_end if session.unlimited else _pushed)(graph, session, chances)
        if escaped <= ESCAPE:
            return result
        if ceiling > _limits.MONEY:
            raise too_many_states()
        rise *= 2 if escaped < 1e-4 else 4


def _likely_rise(table: Lookup, session: Session, chances: Floats, budget: int) -> int:
    """A first guess at how far the bankroll can rise: 7.5 SDs of play with a deep rack."""
    codes = table.deep[:, None] + np.arange(table.width)
    following, gains = table.following[codes], table.moves[codes, GAIN]
    share: Array = np.zeros(len(codes))
    share[0] = 1
    seen, square = share > 0, 0.0
    for _ in range(min(24, session.rounds)):
        flow = share[:, None] * chances
        square = max(square, float((flow * gains.astype(float) ** 2).sum()))
        share = np.bincount(following.ravel(), flow.ravel(), len(share))
        seen |= share > 0
    rounds = min(session.rounds, 2000) if session.unlimited else session.rounds
    best = int(gains[seen].max(initial=0))
    levels = min(int(7.5 * math.sqrt(square * rounds)) + 2 * best, best * (rounds + 8)) + 1
    if session.win_goal:
        levels = min(levels, session.win_goal // table.unit + 4 * best + 1)
    if rounds >= 100 and np.count_nonzero(seen) * levels > 2 * budget and best < 200:
        raise too_many_states()  # plain without a search
    return levels * table.unit


def _transitions(graph: Graph, chances: Floats, sources: Ints) -> Any:
    """The sparse matrix, (nodes, nodes), that moves probability on from `sources`."""
    from scipy.sparse import csc_array

    size, width = graph.next.shape
    ends = np.zeros(size + 1, np.int32)
    ends[sources + 1] = width
    rows = graph.next[sources].ravel().astype(np.int32)
    columns = np.cumsum(ends, dtype=np.int32)
    matrix = csc_array((np.tile(chances, len(sources)), rows, columns), shape=(size, size))
    matrix.sum_duplicates()
    return matrix


def _pushed(graph: Graph, session: Session, chances: Floats) -> tuple[ExactSession, float]:
    """Round by round, over the nodes in play; what leaves them is worked out once, at the end."""
    ended = (graph.phase >= DONE) | (graph.phase < 0)
    goal, stop_loss = stopping(graph.worth, graph.phase, session)
    may_leave = (goal | stop_loss).any() or session.shooters
    seated: list[float] = []
    visits = np.zeros(len(ended))
    mass: Array = np.zeros(len(ended))
    mass[0] = 1
    stages = (
        ~ended & ((graph.phase == PLAYING) | bool(may_leave)),
        ~ended & (graph.phase == LEAVING),
    )
    for closing, active in enumerate(stages):
        nodes = np.flatnonzero(active)
        moves = _transitions(graph, chances, nodes)[:, nodes]
        inner = moves[nodes].tocsr()
        idle = np.flatnonzero(~graph.rolls[nodes])
        here, total = mass[nodes], np.zeros(len(nodes))
        for _ in range(_limits.EXACT_SESSION_STEPS // (inner.nnz + 10_000) + 1):
            playing = here.sum()
            if playing < ESCAPE / 1e4 or (not closing and len(seated) == session.rounds):
                break
            seated.append(playing - here[idle].sum())
            total += here
            here = inner @ here
        else:
            raise TooLargeError("the session is too long for its number of states")
        mass += moves @ total
        mass[nodes] = here
        visits[nodes] += total
        if not closing:
            stops = [float((visits + mass)[where].sum()) for where in (goal, stop_loss)]
            mass = np.bincount(graph.leave, mass, len(mass))
    lengths = np.maximum(-np.diff([1.0, *seated, 0.0]), 0)
    return _summary(graph, session, mass, visits, stops, lengths, 0.0, 0.0), float(mass[-1])


def _to_the_end(graph: Graph, session: Session, chances: Floats) -> tuple[ExactSession, float]:
    """Expected visits to each node, from one sparse linear system."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    nodes = np.flatnonzero((graph.phase >= 0) & (graph.phase < DONE))
    moves = _transitions(graph, chances, nodes)[:, nodes]
    endless = TooLargeError("the session may never end")
    try:
        solver: Any = splu((eye_array(len(nodes), format="csc") - moves[nodes]).tocsc())
    except RuntimeError:
        raise endless from None
    visits = np.zeros(len(graph.phase))
    visits[nodes] = solver.solve((nodes == 0).astype(float))
    mass = moves @ visits[nodes]
    mass[nodes] = 0
    rolls = graph.rolls[nodes].astype(float)
    waits = solver.solve(rolls, trans="T")
    if not abs(mass.sum() - 1) < 1e-8 or not 0 <= waits.min() + 1e-6 <= waits.max() + 1e-6 < 1e12:
        raise endless
    square = float(visits[nodes] @ (rolls * (2 * waits - 1)))
    stops = [float(visits[where].sum()) for where in stopping(graph.worth, graph.phase, session)]
    result = _summary(graph, session, mass, visits, stops, None, square, float(waits.max()))
    return result, float(mass[-1])


def _summary(
    graph: Graph,
    session: Session,
    mass: Floats,
    visits: Floats,
    stops: list[float],
    lengths: Floats | None,
    rounds_square: float,
    longest_wait: float,
) -> ExactSession:
    ends = np.flatnonzero((graph.phase >= DONE) & (mass > 0))
    return ExactSession(
        bankroll=graph.worth[ends] - graph.reserve[ends],
        drop=session.funds - graph.reserve[ends],
        chance=mass[ends],
        ruin=min(float(mass[graph.phase == RUINED].sum()), 1.0),
        goal=min(stops[0], 1.0),
        stop_loss=min(stops[1], 1.0),
        no_stake=min(float(mass[graph.phase == NO_STAKE].sum()), 1.0),
        handle=float((visits * graph.booked[:, 0]).sum()),
        theoretical=float((visits * graph.booked[:, 1]).sum()),
        rounds=float(visits[graph.rolls].sum()),
        lengths=lengths,
        rounds_square=rounds_square,
        longest_wait=longest_wait,
    )
