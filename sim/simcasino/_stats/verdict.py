"""Many tests, one verdict."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from simcasino._model.arrays import Floats
from simcasino._stats.intervals import beta_quantile

FALSE_ALARM = 0.001
POWER = 0.9  # an error counts as findable if this share of runs would find it


@dataclass(frozen=True)
class Check:
    """`finding` says in words what was compared, and how it came out."""

    finding: str
    p_value: float


@dataclass(frozen=True, eq=False)
class Verdict:
    """A sound game fails with probability at most `false_alarm`, over all the checks.

    It equals its word in the JSON, "pass" or "fail".
    """

    checks: int
    failures: tuple[Check, ...]
    false_alarm: float

    @property
    def passed(self) -> bool:
        return not self.failures

    def __str__(self) -> str:
        return "pass" if self.passed else "fail"

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Verdict) else str(self) == other

    def __hash__(self) -> int:
        return hash(str(self))


def judge(checks: Iterable[Check], certain: Iterable[Check] = ()) -> Verdict:
    """Bonferroni's rule, which holds however the checks depend on each other.

    `certain` are failures that owe nothing to chance, such as a wrong claim.
    """
    ranked = sorted(checks, key=lambda check: check.p_value)
    failed = (check for check in ranked if check.p_value * len(ranked) < FALSE_ALARM)
    return Verdict(len(ranked), (*certain, *failed), FALSE_ALARM)


def level(verdict: Verdict) -> float:
    """The p-value below which one check fails."""
    return verdict.false_alarm / max(verdict.checks, 1)


def _at_least(hits: int, trials: int, chance: float) -> float:
    from scipy.special import betainc, ndtr

    if hits <= 0 or hits > trials:
        return float(hits <= 0)
    variance = trials * chance * (1 - chance)
    if variance > 1e12:  # where betainc loses its way, the normal curve is good to 1e-5
        return float(ndtr((trials * chance - hits) / math.sqrt(variance)))
    return float(betainc(hits, trials - hits + 1, chance))


def binomial_p(hits: int, trials: int, chance: float) -> float:
    """The exact two-sided test: twice the smaller tail."""
    tails = (_at_least(hits, trials, chance), _at_least(trials - hits, trials, 1 - chance))
    return min(1.0, 2 * min(tails))


def count_check(what: str, hits: int, trials: int, chance: float) -> Check:
    finding = f"{what}: {hits:,} times in {trials:,}, where {trials * chance:,.1f} was expected"
    return Check(finding, binomial_p(hits, trials, chance))


def findable_shift(trials: int, chance: float, level: float) -> float | None:
    """The least rise in the rarer side's chance that the binomial test would very likely find."""
    chance = min(chance, 1 - chance)
    low, high = 0, trials + 1  # the least count that fails lies in (low, high]
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (
            (low, middle) if _at_least(middle, trials, chance) < level / 2 else (middle, high)
        )
    return beta_quantile(high, trials - high + 1, POWER) - chance if high <= trials else None


def findable_mean(error: float, level: float) -> float:
    """The same for a mean with this standard error."""
    from scipy.special import ndtri

    return float(ndtri(1 - level / 2) + ndtri(POWER)) * error


def waiting_p(gap: float, squares: float, longest: float) -> float:
    """Bernstein's bound for a sum of a chain's waiting times that is `gap` from its mean.

    `squares` is the sum of their mean squares, and `longest` the greatest mean wait from any
    state. By Kac's formula, E[T^k] <= k!/2 * E[T^2] * longest^(k-2).
    """
    spread = 2 * (squares + longest * gap)
    return min(1.0, 2 * math.exp(-(gap**2) / spread)) if spread else 1.0


def chernoff_p(values: Floats, chances: Floats, mean: float, trials: int) -> float:
    """A bound on the two-sided p-value of a sample mean, sound for any skew and sample size."""
    values, chances = values[chances > 0], chances[chances > 0]
    scale = max(float(np.abs(values).max()), abs(mean), 1.0)
    gaps = (values - mean) / scale
    bias = float((gaps * chances).sum())
    if abs(bias) < 1e-10:
        return 1.0
    gaps *= -math.copysign(1, bias)
    logs = np.log(chances / chances.sum())
    # The bound is the least of E[exp(tilt * gap)] ** trials, which is convex in the tilt.
    low, high = -30.0, 30.0
    for _ in range(40):
        middle = (low + high) / 2
        terms = logs + math.exp(middle) * gaps
        weights = np.exp(terms - terms.max())
        low, high = (middle, high) if (weights * gaps).sum() < 0 else (low, middle)
    return min(1.0, 2 * math.exp(trials * min(0.0, terms.max() + math.log(weights.sum()))))
