"""How a player bets, and when the session ends. Amounts are in chips."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from simcasino._errors import Place
from simcasino._model.expr import FALSE, TRUE, Expr
from simcasino._model.rules import Rule, Variable, remark, rule_expressions


@dataclass(frozen=True)
class Ladder:
    """A list of stakes, with the rung to go to from each after a win and after a loss."""

    stakes: tuple[int, ...]
    after_win: tuple[int, ...]
    after_loss: tuple[int, ...]


@dataclass(frozen=True)
class DAlembert:
    unit: int


@dataclass(frozen=True)
class OscarsGrind:
    unit: int


@dataclass(frozen=True)
class Labouchere:
    line: tuple[int, ...]


@dataclass(frozen=True)
class Share:
    """A share of the bankroll, rounded down to a legal stake, and at least the minimum."""

    share: Fraction


@dataclass(frozen=True)
class Maximum:
    """As much as the table allows."""


Staking = Expr | Ladder | DAlembert | OscarsGrind | Labouchere | Share | Maximum


@dataclass(frozen=True)
class Wager:
    """Keeps one bet up at the stake that `staking` gives, whenever `when` holds."""

    bet: str
    staking: Staking
    when: Expr = TRUE
    take_down: Expr = FALSE
    per_shooter: int | None = None
    bet_rest: bool = False  # whether a short rack bets what is left
    wording: str = remark("")
    place: Place | None = remark(None)
    stake_place: Place | None = remark(None)  # of the stake, unless a mapping picks it in play
    times: Fraction | None = remark(None)  # the 2 of a stake of "2x"


@dataclass(frozen=True)
class Terms:
    """The terms of a session that a file or the command line has stated."""

    bankroll: int | None = None
    rounds: int | Literal["unlimited"] | None = None
    win_goal: int | None = None
    stop_loss: int | None = None
    shooters: int | None = None
    rebuys: int | None = None
    play_out: bool | None = None


@dataclass(frozen=True)
class Session:
    """`rounds` is the limit, or the cap at which an `unlimited` session is cut short."""

    bankroll: int
    rounds: int
    unlimited: bool = False
    win_goal: int | None = None
    stop_loss: int | None = None
    shooters: int | None = None
    rebuys: int = 0
    play_out: bool = True

    @property
    def funds(self) -> int:
        """All that the player brings: the first buy-in and every re-buy."""
        return self.bankroll * (1 + self.rebuys)


@dataclass(frozen=True)
class Inheritance:
    """What a game extends, as its file names it, and where."""

    base: str
    place: Place


@dataclass(frozen=True)
class Strategy:
    name: str = field(compare=False, repr=False)
    wagers: tuple[Wager, ...]
    counters: tuple[Variable, ...] = ()
    after_roll: tuple[Rule, ...] = ()
    terms: Terms = remark(Terms())
    description: str = remark("")
    source: str = remark("")  # its file, if it has one of its own
    label: str = remark("")  # what errors call it: its key in the game, or its file's stem
    inherited: Inheritance | None = remark(None)  # if it was written for a game that this extends

    def expressions(self) -> Iterator[Expr]:
        for wager in self.wagers:
            yield from (wager.when, wager.take_down)
            if isinstance(wager.staking, Expr):
                yield wager.staking
        yield from rule_expressions(self.after_roll)

    @property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(expr.names for expr in self.expressions()))
