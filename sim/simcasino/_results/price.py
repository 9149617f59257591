"""The findings of `price`."""

from dataclasses import dataclass
from fractions import Fraction

from simcasino._analysis.pricing.bet import BetPrice
from simcasino._analysis.pricing.target import Target
from simcasino._results.common import Findings


@dataclass(frozen=True, kw_only=True, repr=False)
class PriceFindings(Findings):
    """`stake` is the one that was asked for. `changes` are those in `written` besides the pays."""

    target: Target
    stake: Fraction | None
    bets: tuple[BetPrice, ...]
    written: str | None = None
    changes: tuple[str, ...] = ()
