"""The distribution of a session's result, by pushing probability through its chain.

Nothing is sampled. Probabilities are floats, and at most ESCAPE of the probability is lost to
bankrolls higher than those explored.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simcasino import _limits
from simcasino._errors import InputError
from simcasino._exact.graph import (
    OUTSIDE,
    DealerSteps,
    Graph,
    LookupSteps,
    TooLargeError,
    explore,
    too_many_states,
)
from simcasino._exact.ways import column_chances
from simcasino._model.arrays import Array, Floats, Ints, Mask
from simcasino._model.strategy import Session
from simcasino._session.lanes import DONE, LEAVING, NO_STAKE, PLAYING, RUINED, Setup
from simcasino._session.lookup import GAIN, Lookup
from simcasino._session.stops import LANE_GAUGES, Gauge, Reason, stops_of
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
    stopped: dict[Reason, float]  # the chance that each stop on the net ends the betting
    no_stake: float
    handle: float
    theoretical: float
    rounds: float
    lengths: Floats | None = None  # the chance of each length; None for an unlimited session
    rounds_square: float = 0.0  # for an unlimited session: the mean squared length,
    longest_wait: float = 0.0  # and the greatest expected length from any state

    @property
    def goal(self) -> float:
        return self.stopped.get(Reason.GOAL, 0.0)

    @property
    def stop_loss(self) -> float:
        return self.stopped.get(Reason.STOP_LOSS, 0.0)

    def mean(self, values: Ints | Floats) -> float:
        return math.fsum((values * self.chance).tolist())

    def sd(self, values: Ints | Floats) -> float:
        return math.sqrt(self.mean((values - self.mean(values)) ** 2))


def solve_session(setup: Setup, lookup: Lookup | None) -> ExactSession:
    """Raises TooLargeError if the session is past the budget."""
    session, chances = setup.session, column_chances(setup.machine)
    budget = _limits.EXACT_SESSION_STATES // (1 if lookup else _DEALER_SHARE)
    if session.unlimited:
        budget //= _DIRECT_SHARE
    else:  # a node has about four distinct successors
        budget = min(budget, _limits.EXACT_SESSION_STEPS // (4 * session.rounds))
    rise = _likely_rise(lookup, session, chances, budget) if lookup else 8 * session.funds
    while True:
        ceiling = session.funds + rise
        try:
            steps = LookupSteps(lookup, session.funds, ceiling) if lookup else DealerSteps(setup)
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


def _likely_rise(lookup: Lookup, session: Session, chances: Floats, budget: int) -> int:
    """A first guess at how far the bankroll can rise: 7.5 SDs of play with a deep rack."""
    codes = lookup.deep_codes[:, None] + np.arange(lookup.width)
    following, gains = lookup.following[codes], lookup.moves[codes, GAIN]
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
    highest_net = stops_of(session).room(Gauge.NET).ceiling
    levels = min(levels, highest_net // lookup.unit + 4 * best + 1)
    if rounds >= 100 and np.count_nonzero(seen) * levels > 2 * budget and best < 200:
        raise too_many_states()  # plain without a search
    return levels * lookup.unit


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


@dataclass
class _Flow:
    """Probability on its way through the graph."""

    mass: Floats  # (nodes,): where it is now
    visits: Floats  # (nodes,): how often it has gone on from each
    seated: list[float]  # for each round so far, the chance that it was played

    def push(self, graph: Graph, chances: Floats, active: Mask, last_round: float) -> None:
        """Round by round over the active nodes; what leaves them is worked out once, at the end."""
        nodes = np.flatnonzero(active)
        moves = _transitions(graph, chances, nodes)[:, nodes]
        inner = moves[nodes].tocsr()
        idle = np.flatnonzero(~graph.rolls[nodes])
        here, total = self.mass[nodes], np.zeros(len(nodes))
        for _ in range(_limits.EXACT_SESSION_STEPS // (inner.nnz + 10_000) + 1):
            playing = here.sum()
            if playing < ESCAPE / 1e4 or len(self.seated) == last_round:
                break
            self.seated.append(playing - here[idle].sum())
            total += here
            here = inner @ here
        else:
            raise TooLargeError("the session is too long for its number of states")
        self.mass += moves @ total
        self.mass[nodes] = here
        self.visits[nodes] += total


def _pushed(graph: Graph, session: Session, chances: Floats) -> tuple[ExactSession, float]:
    """The session's rounds, then the play-out. Returns the chance that escaped as well."""
    stops, size = stops_of(session), len(graph.phase)
    playing, leaving = graph.phase == PLAYING, graph.phase == LEAVING
    may_leave_early = graph.stop.any() or any(stops.on(gauge) for gauge in LANE_GAUGES)
    flow = _Flow(np.zeros(size), np.zeros(size), [])
    flow.mass[0] = 1
    last_round = stops.room(Gauge.ROUNDS).ceiling
    flow.push(graph, chances, playing | leaving if may_leave_early else playing, last_round)
    arrivals = flow.visits + flow.mass  # a stop met on the last round counts
    flow.mass = np.bincount(graph.leave, flow.mass, size).astype(float)
    flow.push(graph, chances, leaving, math.inf)
    result = _summary(graph, session, flow.mass, flow.visits, arrivals)
    lengths = np.maximum(-np.diff([1.0, *flow.seated, 0.0]), 0)
    return replace(result, lengths=lengths), float(flow.mass[-1])


def _to_the_end(graph: Graph, session: Session, chances: Floats) -> tuple[ExactSession, float]:
    """Expected visits to each node, from one sparse linear system."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    nodes = np.flatnonzero((graph.phase != OUTSIDE) & (graph.phase < DONE))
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
    result = _summary(graph, session, mass, visits, arrivals=visits)
    return replace(result, rounds_square=square, longest_wait=float(waits.max())), float(mass[-1])


def _summary(
    graph: Graph, session: Session, mass: Floats, visits: Floats, arrivals: Floats
) -> ExactSession:
    """By node: `mass` is the chance of ending there, and `visits` the mean times it is played."""
    reasons = [stop.reason for stop in stops_of(session).on(Gauge.NET)]
    ends = np.flatnonzero((graph.phase >= DONE) & (mass > 0))
    return ExactSession(
        bankroll=graph.worth[ends] - graph.reserve[ends],
        drop=session.funds - graph.reserve[ends],
        chance=mass[ends],
        ruin=min(float(mass[graph.phase == RUINED].sum()), 1.0),
        stopped={each: min(float(arrivals[graph.stop == each].sum()), 1.0) for each in reasons},
        no_stake=min(float(mass[graph.phase == NO_STAKE].sum()), 1.0),
        handle=float((visits * graph.handle).sum()),
        theoretical=float((visits * graph.theoretical).sum()),
        rounds=float(visits[graph.rolls].sum()),
    )
