"""The findings of `exact`. Edges are before any rounding to chips."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from simcasino._exact.bets import BetOdds
from simcasino._exact.layout import Layout
from simcasino._exact.orders import OrderAnalysis
from simcasino._exact.ways import Combination
from simcasino._model.game import Bet, Game, Result
from simcasino._results.common import Findings


@dataclass(frozen=True)
class ExactPrize:
    """`net` is the player's gain for each unit put up. `pays` and `break_even` are odds to 1."""

    result: Result
    when: str
    pays: Fraction | None
    net: Fraction
    probability: Fraction
    ways: int | None
    break_even: Fraction | None


@dataclass(frozen=True)
class ExactBet:
    """Figures are per decision and per unit put up, unless named otherwise.

    `ways` counts winning rolls, for a bet that reads nothing but the roll. `break_even` is the
    fair pay if every win paid the same. `even_money` is p_win - p_lose, which is not the edge.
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
    _bet: Bet = field(repr=False, compare=False)


@dataclass(frozen=True)
class ClaimCheck:
    bet: str
    figure: str
    claimed: str
    exact: Fraction
    holds: bool

    def __str__(self) -> str:
        short = f" ({self.exact})" if self.exact.denominator < 10**9 else ""
        truth = f"{float(self.exact) * 100:.6g}%{short}"
        return f"{self.bet} claims {self.figure} {self.claimed}, and the exact value is {truth}"


@dataclass(frozen=True)
class Total:
    total: int
    ways: int
    probability: Fraction


@dataclass(frozen=True, kw_only=True, repr=False)
class ExactFindings(Findings):
    """`rolls` is the number of equally likely rolls. `go_first` is set for a go-first set."""

    rolls: int
    totals: tuple[Total, ...]
    bets: tuple[ExactBet, ...]
    claims: tuple[ClaimCheck, ...]
    combinations: tuple[Combination, ...] = ()
    layout: Layout | None = None
    go_first: OrderAnalysis | None = None

    @property
    def passed(self) -> bool:
        return all(claim.holds for claim in self.claims)


def exact_bet(odds: BetOdds, game: Game) -> ExactBet:
    bet, edge = odds.bet, odds.edge
    ways = odds.ways or (None,) * len(bet.prizes)
    prizes = [
        ExactPrize(
            prize.result,
            prize.label,
            pays=prize.amount if prize.result == "win" else None,
            net=bet.net(prize),
            probability=chance,
            ways=count,
            break_even=odds.break_even(prize),
        )
        for prize, chance, count in zip(bet.prizes, odds.chances, ways, strict=True)
        if chance
    ]
    win, lose, per_round = odds.chance("win"), odds.chance("lose"), edge / odds.rounds_per_decision
    return ExactBet(
        name=bet.name,
        edge=edge,
        edge_per_round=per_round,
        edge_per_hour=per_round * game.rounds_per_hour if game.rounds_per_hour else None,
        return_to_player=1 - edge,
        sd=odds.sd,
        rounds_per_decision=odds.rounds_per_decision,
        ways=odds.ways_to("win"),
        p_win=win,
        p_push=odds.chance("push"),
        p_lose=lose,
        break_even=odds.expected_loss / win if win else None,
        even_money=win - lose,
        prizes=tuple(sorted(prizes, key=lambda prize: -prize.net)),
        _bet=bet,
    )


def check_claims(solved: Iterable[BetOdds]) -> tuple[ClaimCheck, ...]:
    return tuple(
        ClaimCheck(odds.bet.name, claim.figure, claim.text, exact, holds)
        for odds in solved
        for claim in odds.bet.claims
        for exact in [odds.figure(claim)]
        for holds in [abs(exact - claim.value) <= claim.tolerance]
    )
