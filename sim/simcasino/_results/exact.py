"""The findings of `exact`. Edges are before any rounding to chips."""

from dataclasses import dataclass, field
from fractions import Fraction

from simcasino._model.chances import Combination, Layout, Situation
from simcasino._model.dice import Face
from simcasino._model.game import Bet, Game, PayForm, Result
from simcasino._model.orders import OrderAnalysis
from simcasino._results.findings import Findings
from simcasino._results.named import Named
from simcasino._results.on_demand import on_demand

VERY_RARE = 100_000_000  # a win that comes less than once in so many decisions is flagged


@on_demand("event")
@dataclass(frozen=True)
class ExactPrize:
    """`net` is the player's gain for each unit put up. `pays` and `break_even` are odds to 1.

    `pays` is what is really paid at the bet's stake, with any `award` or cap. `meter` is the odds
    at which this prize alone leaves the bet no edge, and `meter_award` is that as a sum won.

    If the player can tell before betting whether this prize can come, `given` says when it can.
    `true_odds`, `break_even` and the meter are then for a bet that is made at those times.
    The meter is an average over them, and `break_even` over those that offer the same wins.
    """

    result: Result
    when: str
    pays: Fraction | None
    net: Fraction
    probability: Fraction
    ways: int | None
    break_even: Fraction | None
    event: str  # the file's name for what brings it, or else its condition in words
    pays_as_written: str | None
    one_in: Fraction
    true_odds: Fraction  # against it, to 1
    contribution: Fraction  # to the return to player: its probability times 1 + net
    _index: int = field(repr=False, compare=False)  # among the bet's prizes
    award: Fraction | None = None
    meter: Fraction | None = None
    meter_award: Fraction | None = None
    given: str | None = None
    very_rare: bool = False  # whether it is a win that is rarer than 1 in 100 million
    _form: PayForm = field(default=PayForm(), repr=False, compare=False)  # of `pays_as_written`
    _capped: bool = field(default=False, repr=False, compare=False)  # at the bet's stake


@dataclass(frozen=True)
class SituationOdds:
    """A win's odds to 1 for a bet that is made `when` a condition holds, or with none, always."""

    when: str | None
    pays: Fraction
    pays_as_written: str | None
    true_odds: Fraction
    break_even: Fraction
    _form: PayForm = field(repr=False, compare=False)  # of `pays_as_written`


@dataclass(frozen=True)
class Example:
    """A shortest run of rolls from a fresh table to one result. Money is in the game's units.

    The bet is made before the roll numbered `made_before`, counting from 1. For a bet that rides on
    another, the `beneath` fields say the same of that one. `net` is on this bet alone.
    """

    result: Result
    rolls: tuple[tuple[Face, ...], ...]
    made_before: int
    stake: Fraction
    net: Fraction
    beneath_made_before: int | None
    beneath_stake: Fraction | None
    story: str
    _lines: tuple[str, ...] = field(repr=False, compare=False)  # the story, a roll to a line
    _prize: int = field(repr=False, compare=False)
    _last_roll: str = field(repr=False, compare=False)  # as the story tells it


@on_demand("greatest_win", "greatest_win_stake", "rules", "terms", "examples", "odds_by_situation")
@on_demand("return_at_least_stake", "greatest_stake", "return_at_greatest_stake")
@dataclass(frozen=True)
class ExactBet:
    """Figures are per decision and per unit put up, unless named otherwise.

    `ways` counts winning rolls, for a bet that reads nothing but the roll. `break_even` is the
    fair pay if every win paid the same. `even_money` is p_win - p_lose, which is not the edge.

    `edge` is for a bet made at every chance. Where it depends on the moment, `situations` has each
    edge that it can have, and `least_edge` is the first of them, the best for the player. Where
    the odds of a win depend on the moment, `odds_by_situation` has them.

    `edge_per_round` is for a round with the bet up. `cost_per_round` and `edge_per_hour` are for
    the table's rounds, and so count those spent waiting to bet. They are what a long session loses
    with one such bet at a time, and are None if the table may stop taking the bet for good.

    The returns at the least and the greatest stake are what is really paid, in whole chips.
    """

    name: str
    edge: Fraction
    edge_per_round: Fraction
    edge_per_hour: Fraction | None
    return_to_player: Fraction
    sd: float
    rounds_per_decision: Fraction
    ways: int | None
    p_win: Fraction
    p_push: Fraction
    p_lose: Fraction
    break_even: Fraction | None
    even_money: Fraction
    prizes: tuple[ExactPrize, ...]
    least_edge: Fraction
    situations: tuple[Situation, ...]
    stake: Fraction | None  # at which the figures are given, if an award or a cap makes it matter
    max_win: Fraction | None
    hit_frequency: Fraction  # p_win, by its name on a math sheet
    greatest_win: Fraction | None  # of one decision within the limits, or None with no maximum
    greatest_win_stake: Fraction | None
    least_stake: Fraction
    return_at_least_stake: Fraction
    greatest_stake: Fraction | None  # allowed wherever the bet is made, or None with no maximum
    return_at_greatest_stake: Fraction | None
    rules: tuple[str, ...]  # in words. The first that matches a roll acts.
    terms: tuple[str, ...]  # limits, commission, and when it is made, works and is locked
    examples: tuple[Example, ...]
    _bet: Bet = field(repr=False, compare=False)
    digits: int | None = None  # None if exact; else the edge and chances hold to so many places
    rounds_waiting: Fraction | None = None  # from a decision until the bet may be made again
    cost_per_round: Fraction | None = None
    decisions_per_hour: Fraction | None = None
    odds_by_situation: tuple[SituationOdds, ...] | None = ()  # None if too many to list
    _taken_down: float | None = field(default=None, repr=False, compare=False)  # an edge below 0
    _odds_limit: Fraction | None = field(default=None, repr=False, compare=False)  # the tightest


@dataclass(frozen=True)
class ClaimCheck:
    """A figure that the file claims for a bet, held against its exact value."""

    bet: str
    figure: str
    claimed: str
    exact: Fraction
    holds: bool
    within: str | None = None  # the tolerance that the file gives, if it gives one

    def __str__(self) -> str:
        short = (
            f" ({self.exact})"
            if self.exact.denominator < 10**9 and type(self.exact) is Fraction
            else ""
        )
        truth = f"{float(self.exact) * 100:.6g}%{short}"
        claimed = f"{self.claimed} within {self.within}" if self.within else self.claimed
        return f"{self.bet} claims {self.figure} {claimed}, and the exact value is {truth}"


@dataclass(frozen=True)
class Total:
    """One total of the main dice."""

    total: int
    ways: int
    probability: Fraction


@dataclass(frozen=True)
class PayTable:
    """One of the games that are set side by side."""

    name: str
    game_hash: str
    bets: Named[ExactBet]
    claims: tuple[ClaimCheck, ...]
    _game: Game = field(repr=False, compare=False)


@dataclass(frozen=True)
class PayRow:
    """What each pay table gives for one event, as written. None where it has no such prize."""

    bet: str
    event: str
    pays: tuple[str | None, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class ExactFindings(Findings):
    """`rolls` is the ways of all rolls of the main dice. `go_first` is set for a go-first set.

    Where other games are set beside this one, `pay_tables` has this one and then those.
    """

    rolls: int
    totals: tuple[Total, ...]
    bets: Named[ExactBet]
    claims: tuple[ClaimCheck, ...]
    combinations: tuple[Combination, ...] = ()
    layout: Layout | None = None
    go_first: OrderAnalysis | None = None
    pay_tables: Named[PayTable] = field(default_factory=Named)
    side_by_side: tuple[PayRow, ...] = ()
    _picked: bool = False  # whether `bets` has only those that were asked for

    @property
    def _shown(self) -> tuple[ExactBet, ...]:
        """Return the bets for a page, where a layout's stakes pick them, though `bets` has all."""
        layout = None if self._picked else self.layout
        return tuple(bet for bet in self.bets if not layout or bet.name in layout.stakes)

    @property
    def passed(self) -> bool:
        others = (claim for table in self.pay_tables for claim in table.claims)
        return all(claim.holds for claim in (*self.claims, *others))
