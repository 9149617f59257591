"""The findings of `audit`."""

from dataclasses import dataclass

from simcasino._model.dice import Face
from simcasino._results.common import Findings
from simcasino._results.named import Named
from simcasino._stats.intervals import Estimate
from simcasino._stats.verdict import Verdict


@dataclass(frozen=True)
class AuditTest:
    """`kind` is "die", "totals", "combinations", "between dice" or "round to round".

    With `bound`, no random table came as far out, so the true p-value may be far below this one.
    """

    kind: str
    name: str
    chi_square: float
    df: int
    p_value: float
    method: str
    passed: bool
    bound: bool


@dataclass(frozen=True)
class Seen:
    """One face or total. The exact value of `share` is its chance on the game's dice."""

    value: Face
    count: int
    share: Estimate


@dataclass(frozen=True)
class Fit:
    """One die, all of them pooled, or the total, against its exact distribution.

    `resolution` is the least rise in the likeliest value's chance that would very likely be found.
    """

    name: str
    rolls: int
    chi_square: float
    df: int
    p_value: float
    resolution: float | None
    values: tuple[Seen, ...]


@dataclass(frozen=True)
class AuditBet:
    """`edge` is that of dice weighted as recorded. Its exact value is the game's own edge."""

    name: str
    edge: Estimate


@dataclass(frozen=True, kw_only=True, repr=False)
class AuditFindings(Findings):
    """`untested` says what this file cannot show."""

    file: str
    rolls: int
    verdict: Verdict
    dice: Named[Fit]
    totals: Fit | None
    tests: tuple[AuditTest, ...]
    bets: Named[AuditBet]
    untested: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return self.verdict.passed
