"""What each bet is expected to cost from each position, for the dealer's books."""

import numpy as np

from simcasino._compile.machine import STANDS, Machine
from simcasino._exact.bets import BetOdds
from simcasino._exact.ways import column_chances
from simcasino._model.arrays import Floats
from simcasino._session.lanes import Theory


def theory_of(machine: Machine, odds: dict[str, BetOdds], played: Machine) -> dict[str, Theory]:
    """The theory of `machine`, laid out for `played`, which may be a faulty copy of it."""
    theory = {}
    for name, own in machine.bets.items():
        edge, other = odds[name].edge, played.bets[name]
        alike = np.array_equal(machine.table.states, played.table.states)
        if alike and own.size == other.size and np.array_equal(own.states, other.states):
            loss, spread = _by_position(machine, name)
            theory[name] = Theory(None if odds[name].situations else float(edge), loss, spread)
        else:
            each = np.full(len(other.prize), float(own.bet.outlay))
            theory[name] = Theory(float(edge), each * float(edge), each * odds[name].sd)
    return theory


def _by_position(machine: Machine, name: str) -> tuple[Floats, Floats]:
    """Solves loss = (loss on this roll) + (chance of standing) * (loss from there)."""
    from scipy.sparse import csc_array, eye_array
    from scipy.sparse.linalg import spsolve

    own, chances = machine.bets[name], column_chances(machine)
    losses = [-float(own.bet.net(prize) * own.bet.outlay) for prize in own.bet.prizes]
    lost = np.array([*losses, 0.0])[own.prize]
    now = (lost * chances).sum(axis=1)
    source, column = np.nonzero((own.prize == STANDS) & own.reached[:, None])
    target = own.next_position(machine.table)[source, column]
    stands = csc_array((chances[column], (source, target)), shape=(len(now), len(now)))
    loss = np.atleast_1d(spsolve(eye_array(len(now), format="csc") - stands, now))
    lost[source, column] = loss[target]
    spread = np.sqrt(((lost - loss[:, None]) ** 2 * chances).sum(axis=1))
    # Dropping the last bits keeps tallies equal from one build of scipy to another.
    return np.rint(loss * 2**36) / 2**36, np.rint(spread * 2**20) / 2**20
