"""The nodes of a lattice that some probability can reach without leaving a range of levels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from simcasino import _limits
from simcasino._exact.effort import Meter, TooLargeError
from simcasino._exact.long.lattice import Lattice, Mass
from simcasino._model.arrays import Floats, Ints, Mask
from simcasino._session.lanes import LEAVING, RUINED
from simcasino._session.stops import Gauge, stops_of

MOVE_STEPS = 90  # the work of listing one move


@dataclass(frozen=True)
class Window:
    """Each array has an entry for each node. Where no round is played, probability goes no further.

    So the chance of ending at such a node is the sum over all rounds of that of being there.
    """

    lattice: Lattice
    levels: Ints
    states: Ints
    placings: Ints
    step: Any  # sparse, (nodes, nodes): `step @ weights` plays a round
    leaks: Floats  # the weight of the moves that leave the window
    start: Floats  # the probability that it was made for,
    left_out: float  # less this much that lay outside it

    @property
    def rolls(self) -> Mask:
        return self.lattice.rolls[self.placings]

    @property
    def endings(self) -> Floats:
        """(2, nodes): 1 where a session ends, and 1 where it ends in ruin."""
        lattice, ends = self.lattice, ~self.rolls
        ruined = lattice.lookup.phase[lattice.ending(self.placings)] == RUINED
        return np.array([ends, ends & ruined], float)

    def mass(self, weights: Floats) -> Mass:
        held = weights != 0
        return Mass(self.levels[held] * self.lattice.states + self.states[held], weights[held])


def seated_states(lattice: Lattice) -> Ints:
    """Those that a player can be in before the last round."""
    if lattice.ends_in_the_open or stops_of(lattice.session).on(Gauge.NET):
        return np.union1d(lattice.playing, lattice.in_phase(LEAVING))
    return lattice.playing


def moves_a_level(lattice: Lattice, states: Ints) -> int:
    return len(lattice.deep_moves(states).gain) + len(states)


def check_size(numbers: float) -> None:
    if numbers > _limits.EXACT_NUMBERS:
        raise TooLargeError("the session spreads over too many bankrolls for its number of states")


def window_of(
    lattice: Lattice, mass: Mass, states: Ints, span: tuple[int, int], meter: Meter
) -> Window:
    """Lists every pair of `states` and the levels of `span`, and keeps those that are reached."""
    from scipy.sparse import csr_array

    low, high = span
    listed = (high - low + 1) * moves_a_level(lattice, states)
    check_size(8 * listed)
    meter.spend(MOVE_STEPS * listed)
    column = np.full(lattice.states, -1)
    column[states] = np.arange(len(states))

    def places(levels: Ints, of_states: Ints) -> tuple[Ints, Mask]:
        inside = (low <= levels) & (levels <= high) & (column[of_states] >= 0)
        return ((levels - low) * len(states) + column[of_states])[inside], inside

    all_levels = np.arange(low, high + 1).repeat(len(states))
    all_states = np.tile(states, high - low + 1)
    size = len(all_levels)
    # A pair that cannot be is never reached, so any placing serves for it.
    placings = lattice.placings(all_states, np.maximum(all_levels, lattice.least_level[all_states]))
    moves = lattice.moves_of(all_states, placings)
    targets, inside = places(all_levels[moves.source] + moves.gain, moves.following)
    leaks = np.bincount(moves.source[~inside], moves.weight[~inside], size).astype(float)
    firsts = np.append(0, np.cumsum(np.bincount(moves.source[inside], minlength=size)))
    onward = csr_array(
        (moves.weight[inside], targets.astype(np.int32), firsts.astype(np.int32)), (size, size)
    )
    del moves, targets

    seeds, held = places(*np.divmod(mass.nodes, lattice.states))
    start = np.zeros(size)
    start[seeds] = mass.weights[held]
    kept = _reached(onward, seeds)
    return Window(
        lattice,
        all_levels[kept],
        all_states[kept],
        placings[kept],
        step=onward[kept][:, kept].T.tocsr(),
        leaks=leaks[kept],
        start=start[kept],
        left_out=float(np.abs(mass.weights[~held]).sum()),
    )


def _reached(onward: Any, seeds: Ints) -> Ints:
    """Searches from one more node, which leads to all of the seeds."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order

    size = onward.shape[0]
    targets = np.concatenate((onward.indices, seeds.astype(np.int32)))
    firsts = np.append(onward.indptr, np.int32(len(targets)))
    links = csr_array((np.ones(len(targets)), targets, firsts), (size + 1, size + 1))
    found = breadth_first_order(links, size, return_predecessors=False)
    return np.sort(found[1:]).astype(np.int64)
