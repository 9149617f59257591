"""Estimates and checks from the tally of one strategy's sessions. Money is in chips."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from simcasino._exact.sessions import ESCAPE, ExactSession
from simcasino._model.arrays import Floats, Ints
from simcasino._model.strategy import Session
from simcasino._play.figures import BUY_INS, FINE, binned
from simcasino._play.tally import Histogram, Tally
from simcasino._stats.intervals import Estimate, Z, around, percentile, proportion, sample_sd
from simcasino._stats.verdict import Check, chernoff_p, count_check, findable_mean, waiting_p


def _sd(tally: Tally, key: str) -> float:
    return sample_sd(tally.sums[key], tally.sums[f"{key}^2"], tally.size)


def _sample_mean(tally: Tally, key: str, exact: float | None = None, sd: float = 0) -> Estimate:
    """`sd`, the exact one, is a floor: a sample that missed a rare large result has too little."""
    return around(tally.sums[key] / tally.size, max(sd, _sd(tally, key)), tally.size, exact)


def mean_difference(pair: Tally, key: str, first: "Sessions", second: "Sessions") -> Estimate:
    """Spread that one sample missed, and the other did not, belongs to the difference."""
    missed = abs(second.missed_variance(key) - first.missed_variance(key))
    return _sample_mean(pair, key, sd=math.sqrt(_sd(pair, key) ** 2 + missed))


@dataclass(frozen=True)
class Sessions:
    tally: Tally
    session: Session
    exact: ExactSession | None

    def _exact_values(self, key: str) -> tuple[Floats, Floats] | None:
        """The exact distribution of a figure, as values and chances."""
        exact = self.exact
        if exact and key == "rounds" and exact.lengths is not None:
            return np.arange(len(exact.lengths), dtype=float), exact.lengths
        if exact and key in ("net", "bankroll", "drop"):
            values = {"net": exact.bankroll - exact.drop, "bankroll": exact.bankroll}
            return values.get(key, exact.drop).astype(float), exact.chance
        return None

    def _exact_moments(self, key: str) -> tuple[float | None, float]:
        """The exact mean, and the least that the SD can be taken to be."""
        exact = self.exact
        if known := self._exact_values(key):
            values, chances = known
            centre = float(values[0]) + math.fsum(((values - values[0]) * chances).tolist())
            sd = math.sqrt(math.fsum(((values - centre) ** 2 * chances).tolist()))
            return centre, sd if values.min() < values.max() else 0
        if exact and key == "rounds":
            return exact.rounds, math.sqrt(max(exact.rounds_square - exact.rounds**2, 0))
        if exact and key == "handle" and exact.rounds:
            return exact.handle, self._handle_sd(exact)
        if exact and key == "handle":
            return 0.0, 0
        return None, self._implied_sd() if key in ("net", "bankroll") else 0

    def _implied_sd(self) -> float:
        """With no exact values, handle times edge is a second estimate of the mean net.

        Where the sample's own interval misses it by no more than the stakes explain, the sample
        lacks some rare large result, and this SD makes the interval reach past it.
        """
        size = self.tally.size
        gap, (seen, foretold) = abs(self.tally.sums["luck"]) / size / FINE, self._luck_errors()
        if self.exact or not Z * seen < gap < 5 * foretold:
            return 0
        return max(foretold, 1.25 * gap / Z) * math.sqrt(size)

    @property
    def widened(self) -> bool:
        """Whether rare results that the sample lacks more than triple the interval on the net."""
        return self._implied_sd() > 3 * _sd(self.tally, "net")

    def _handle_sd(self, exact: ExactSession) -> float:
        """Handle goes with length and with heavy losses, so add what the sample missed."""
        seen = _sd(self.tally, "handle")
        bankrolls, drops, _ = self.outcomes()
        net = exact.bankroll - exact.drop
        worse = net < (bankrolls - drops).min()
        losses = exact.mean(worse * (net - exact.mean(net)) ** 2) if seen else 0
        length = self.missed_variance("rounds") * (exact.handle / exact.rounds) ** 2
        return math.sqrt(seen**2 + max(losses, length))

    def missed_variance(self, key: str) -> float:
        """The exact variance less the sample's, or else what handle times edge implies."""
        centre, sd = self._exact_moments(key)
        missed = sd**2 - _sd(self.tally, key) ** 2
        return max(missed, 0) if centre is None else missed

    def mean(self, key: str) -> Estimate:
        found = _sample_mean(self.tally, key, *self._exact_moments(key))
        signed = key in ("net", "theoretical") or found.low is None
        return found if signed else replace(found, low=max(found.low or 0, 0.0))

    def _chance(self, key: str) -> float | None:
        exact = self.exact
        if exact and key == "ahead":
            return min(exact.mean((exact.bankroll > exact.drop) * 1), 1.0)
        return getattr(exact, key) if exact and key in ("ruin", "goal", "stop_loss") else None

    def share(self, key: str) -> Estimate:
        return proportion(self.tally.sums[key], self.tally.size, self._chance(key))

    def hold(self) -> Estimate:
        """A ratio of sums, by the delta method."""
        sums, size = self.tally.sums, self.tally.size
        hold = Fraction(-sums["net"], sums["drop"])
        squares = sums["net^2"] + 2 * hold * sums["net*drop"] + hold**2 * sums["drop^2"]
        sd, exact = max(sample_sd(0, squares, size), self._implied_sd()), None
        if self.exact:
            win = self.exact.drop - self.exact.bankroll
            exact = self.exact.mean(win) / self.exact.mean(self.exact.drop)
            sd = max(sd, self.exact.sd(win - exact * self.exact.drop))
        return around(float(hold), sd * size / sums["drop"], size, exact)

    def outcomes(self) -> tuple[Ints, Ints, Ints]:
        """Each binned final bankroll and drop that came, and the number of such sessions."""
        seen = self.tally.histograms["outcome"]
        bankrolls, buy_ins = np.divmod(seen.values, BUY_INS)
        return bankrolls, buy_ins * self.session.bankroll, seen.counts

    def finals(self) -> Histogram:
        bankrolls, _, counts = self.outcomes()
        return Histogram.merging(bankrolls, counts)

    def exact_finals(self) -> tuple[Ints, Floats] | None:
        """In the same bins as `finals`."""
        if not self.exact:
            return None
        bins = binned(self.exact.bankroll, self.session.bankroll)
        values, group = np.unique(bins, return_inverse=True)
        return values, np.bincount(group, self.exact.chance).astype(float)

    def _exact_percentile(self, share: float) -> tuple[int, float] | None:
        """The bankroll, and the chance of ending with no more than it."""
        if not (known := self.exact_finals()):
            return None
        below = np.cumsum(known[1])
        at = min(int(np.searchsorted(below, share - ESCAPE)), len(below) - 1)
        return int(known[0][at]), float(below[at])

    def final_percentile(self, share: float) -> Estimate:
        finals, known = self.finals(), self._exact_percentile(share)
        return percentile(finals.values, finals.counts, share, float(known[0]) if known else None)

    def _luck_errors(self) -> tuple[float, float]:
        """The standard error of the mean luck: as seen, and as the stakes foretell."""
        sums, size = self.tally.sums, self.tally.size
        seen = _sd(self.tally, "luck") / math.sqrt(size)
        return seen / FINE, math.sqrt(sums["risk^2"]) / size / FINE

    def resolution(self, level: float) -> float | None:
        return findable_mean(max(self._luck_errors()), level) if self.tally.size > 1 else None

    def checks(self, owner: str, chip: Fraction) -> Iterator[Check]:
        sums, size = self.tally.sums, self.tally.size
        if size > 1:
            yield self._loss_check(owner, chip)
        if not self.exact or sums["cut_short"]:
            return

        def counted(what: str, hits: int, chance: float) -> Check:
            return count_check(f"{owner} {what}", hits, size, min(max(chance, ESCAPE), 1 - ESCAPE))

        events = {"ruin": "was ruined", "ahead": "left ahead"}
        events |= {"goal": "reached the goal"} if self.session.win_goal else {}
        for key, words in events.items():
            yield counted(words, sums[key], self._chance(key) or 0.0)
        finals = self.finals()
        for known in sorted(filter(None, set(map(self._exact_percentile, (0.1, 0.5, 0.9))))):
            hits = int(finals.counts[finals.values <= known[0]].sum())
            yield counted(f"ended with at most {float(known[0] * chip):,g}", hits, known[1])
        for key in ("net", "rounds", *(["drop"] if self.session.rebuys else [])):
            found, unit = self.mean(key), 1 if key == "rounds" else chip
            values = self._exact_values(key)
            p = (
                chernoff_p(*values, sums[key] / size, size)
                if values
                else self._length_p(self.exact)
            )
            seen, exact = (float((part or 0) * unit) for part in (found.estimate, found.exact))
            yield Check(f"{owner} had a mean {key} of {seen:,.2f}, not {exact:,.2f}", p)

    def _loss_check(self, owner: str, chip: Fraction) -> Check:
        """Fails only if both measures of the noise say so: each covers for the other's skew."""
        from scipy.special import ndtr, stdtr

        size = self.tally.size
        luck = self.tally.sums["luck"] / size / FINE
        seen, foretold = (abs(luck) / max(error, 1e-5) for error in self._luck_errors())
        finding = (
            f"{owner} lost {abs(luck) * float(chip):,.2f} {'less' if luck > 0 else 'more'} a "
            "session than handle times edge"
        )
        return Check(finding, 2 * max(float(stdtr(size - 1, -seen)), float(ndtr(-foretold))))

    def _length_p(self, exact: ExactSession) -> float:
        gap = abs(self.tally.sums["rounds"] - self.tally.size * exact.rounds)
        return waiting_p(gap, self.tally.size * exact.rounds_square, exact.longest_wait)
