"""What a page shows of a game, besides the findings."""

from dataclasses import dataclass

from simcasino._results.exact import ExactBet, Total
from simcasino._results.run import Trace


@dataclass(frozen=True)
class Sheet:
    """Text in place of `bets` or `totals` says why they are out of reach."""

    bets: tuple[ExactBet, ...] | str
    totals: tuple[Total, ...] | str
    trace: Trace | None = None
