"""Rules compiled into grids: what follows each state on each outcome.

The exact engine and the dealer both read these grids, and nothing else of the rules.
*The table* is the casino's, whose state, such as the point, all bets share. A bet may also have
state of its own, such as a come bet's number.

A bet's *position* is `table_state * bet.size + bet_state`. State 0 is the starting state.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from simcasino import _limits
from simcasino._compile.outcomes import Outcomes
from simcasino._model.arrays import Array, Ints, Mask
from simcasino._model.cache import Cache, cache_field
from simcasino._model.game import NEW_SHOOTER, Bet, Game
from simcasino._model.rules import Rule, Variable

STANDS = -1  # in place of a prize: the roll does not decide the bet


def still_up(bet: Bet, prize: Array) -> Mask:
    """Return where the bet is up after the roll: it is undecided, or it has won and stays up."""
    up: Mask = prize == STANDS
    if bet.stays_up:
        up |= np.isin(prize, [i for i, each in enumerate(bet.prizes) if each.result == "win"])
    return up


def prizes_in(grid: Array) -> list[int]:
    """Return the prizes that come anywhere in part of a grid."""
    return [index for index in np.unique(grid).tolist() if index != STANDS]


@dataclass(frozen=True, eq=False)
class TableMachine:
    """The states that the table can be in, and how each roll moves it."""

    variables: tuple[Variable, ...]
    states: Ints  # (states, variables)
    next: Array  # (states, outcomes): the table's next state

    @property
    def size(self) -> int:
        return len(self.states)

    def column(self, name: str) -> Ints:
        """Return what one variable holds in each state."""
        return self.states[:, [variable.name for variable in self.variables].index(name)]

    @cached_property
    def new_shooter(self) -> Mask:
        """Return the states in which the shooter has yet to roll."""
        if all(variable.name != NEW_SHOOTER for variable in self.variables):
            return np.zeros(self.size, bool)
        return self.column(NEW_SHOOTER).astype(bool)


@dataclass(frozen=True, eq=False)
class BetMachine:
    """One bet's grids. One that rides on another has the states and moves of the other.

    `bet` has a prize for each value of any formula, which the game's own copy of it lacks.
    """

    bet: Bet
    states: Ints  # (states, variables)
    prize: Array  # (positions, outcomes): an index into bet.prizes, or STANDS
    next: Array  # (positions, outcomes): the bet's next state, 0 once it is decided
    reached: Mask  # (positions,): where the bet can stand
    allowed: Mask  # where it can be made
    locked: Mask  # where it cannot be taken down
    max_odds: Ints  # as a multiple of the bet that it rides on, in 1/`bet.odds_parts`
    idle_rules: tuple[Rule, ...]  # those in the file that never act

    @property
    def size(self) -> int:
        return len(self.states)

    @property
    def is_large(self) -> bool:
        return self.size > _limits.FEW_STATES

    def odds_limit(self, position: int) -> Fraction:
        """Return the greatest stake at a position, as a multiple of the bet beneath."""
        return Fraction(int(self.max_odds[position]), self.bet.odds_parts)

    @property
    def tightest_odds_limit(self) -> Fraction | None:
        """Return the greatest multiple that is taken wherever the bet is made, if it has any."""
        if not (self.bet.max_odds and self.allowed.any()):
            return None
        return Fraction(int(self.max_odds[self.allowed].min()), self.bet.odds_parts)

    def next_position(self, table: TableMachine) -> Ints:
        """Return where each roll moves the bet and the table, as (positions, outcomes)."""
        moved: Ints = table.next.repeat(self.size, axis=0).astype(np.int64) * self.size
        return moved + self.next


@dataclass(frozen=True, eq=False)
class Machine:
    """The grids of some bets. Outcomes that every rule treats alike share one column."""

    game: Game
    outcomes: Outcomes
    column_of: Ints  # (outcomes,)
    examples: Ints  # (columns,): one outcome of each
    table: TableMachine
    bets: dict[str, BetMachine]
    cache: Cache = cache_field()  # of what has been solved from these grids

    @property
    def width(self) -> int:
        return len(self.examples)
