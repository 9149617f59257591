"""How the state of many sessions is held: one column of an int64 matrix each, called a *lane*."""

from dataclasses import dataclass, field

import numpy as np

from simcasino._compile.machine import Machine
from simcasino._model.arrays import Floats, Ints
from simcasino._model.strategy import Session, Strategy

# Rows that every lane has. Worth is the bankroll plus the reserve kept back for re-buys, so only
# a decision changes it. All the rows after it are the lane's *state*.
WORTH, PHASE, RESERVE, STANDING, TABLE, SHOOTERS = range(6)
COMMON_ROWS = 6

# From DONE on, the session is over. NO_STAKE: it would go on, but its stake is below the minimum.
PLAYING, LEAVING, DONE, RUINED, NO_STAKE = range(5)


def rack(cells: Ints) -> Ints:
    chips: Ints = cells[WORTH] - cells[RESERVE] - cells[STANDING]
    return chips


@dataclass(frozen=True, eq=False)
class Theory:
    """What the exact engine says of a bet, so that play can be held against it."""

    edge: float | None  # None where it depends on the situation in which the bet is made
    expected_loss: Floats  # from each position on, per unit of stake
    spread: Floats  # at each position, the SD of one roll's result less what it was due to lose


@dataclass(frozen=True, eq=False)
class Setup:
    """One player at one table."""

    machine: Machine
    strategy: Strategy
    session: Session
    theory: dict[str, Theory] = field(default_factory=dict)


ROUNDS, HANDLE, REFUSED, CUT = range(4)
THEORETICAL, DUE, RISK = range(3)


@dataclass
class Books:
    """Running totals for each lane.

    THEORETICAL is handle times the edge of the situation in which each bet was made. DUE is the
    same, corrected for rounding to chips and for bets left undecided, so its mean is exactly the
    mean loss. RISK bounds the variance of the difference: each round adds the square of the sum of
    the bets' SDs, as if all moved together.
    """

    counts: Ints  # (4, lanes)
    expected: Floats  # (3, lanes)

    @classmethod
    def blank(cls, lanes: int) -> "Books":
        return cls(np.zeros((4, lanes), np.int64), np.zeros((3, lanes)))
