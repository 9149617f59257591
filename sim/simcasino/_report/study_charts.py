"""Charts of sessions: the bankroll fan, final bankrolls and survival."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from simcasino._model.arrays import Floats
from simcasino._report import canvas, words
from simcasino._report.canvas import Chart
from simcasino._results.replay import ReplayFindings
from simcasino._results.study import FinalBankroll, StrategyFindings
from simcasino._stats.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BINS = 45
_TAIL = 0.002  # the share that may lie off each end of a histogram


@dataclass(frozen=True)
class Binned:
    """Shares of all sessions. `edges` has one entry more than the others."""

    edges: Floats
    simulated: Floats
    exact: Floats


def _series(start: float, values: Sequence[Estimate]) -> list[float]:
    return [start, *(math.nan if each.estimate is None else each.estimate for each in values)]


def _exact_series(values: Sequence[Estimate]) -> list[float]:
    """A share that is only bounded is too small to see."""
    known = (each.exact_at_most if each.exact is None else each.exact for each in values)
    return [1, *(math.nan if each is None else each for each in known)]


def _simulated(found: StrategyFindings) -> bool:
    return found.ruin.estimate is not None


def _rounds(found: StrategyFindings) -> list[int]:
    return [0, *(moment.round for moment in found.timeline)]


def _rounds_axis(axes: "Axes", strategies: Sequence[StrategyFindings]) -> None:
    last = max(_rounds(each)[-1] for each in strategies)
    if last > 1000 and any(each.terms.cap for each in strategies):  # a few sessions run very long
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    else:
        axes.locator_params(axis="x", integer=True, nbins=6, steps=[1, 2, 5, 10])
    axes.xaxis.set_major_formatter(canvas.amount_tick)
    axes.set(xlabel="Round", xlim=(0, max(last, 1)))


def fan(found: StrategyFindings, whose: str = "") -> Chart:
    start, rounds = float(found.terms.bankroll), _rounds(found)
    p5, p25, p50, p75, p95 = (
        _series(start, [getattr(moment, key) for moment in found.timeline])
        for key in ("p5", "p25", "p50", "p75", "p95")
    )

    def draw(axes: "Axes") -> None:
        outer = axes.fill_between(rounds, p5, p95, color=canvas.PALE)
        inner = axes.fill_between(rounds, p25, p75, color=canvas.MIDDLE)
        axes.axhline(start, color=canvas.GREY, linestyle=":", linewidth=1)
        [median] = axes.plot(rounds, p50, color=canvas.BLUE, linewidth=2)
        _rounds_axis(axes, [found])
        axes.yaxis.set_major_formatter(canvas.amount_tick)
        axes.set(ylabel="Bankroll", ylim=(max(axes.get_ylim()[0], 0), None))
        entries = [(median, "Median"), (inner, "25% to 75%"), (outer, "5% to 95%")]
        canvas.legend(axes, entries)

    caption = "Percentiles of the bankroll; the dotted line is the buy-in. A session that has "
    caption += "ended counts at its final bankroll."
    return Chart(f"bankroll{whose}", f"Bankroll fan{whose}", caption, draw)


def binned(distribution: Sequence[FinalBankroll]) -> Binned:
    """A bin spans a whole number of the steps between bankrolls, or the bars would alternate."""
    values = np.array([each.bankroll for each in distribution])
    counts = np.array([each.sessions for each in distribution], float)
    shares, exact = (
        counts / max(counts.sum(), 1),
        np.array([each.exact or 0.0 for each in distribution]),
    )
    weight = (shares + exact) / (shares + exact).sum()
    first, last = np.searchsorted(np.cumsum(weight), [_TAIL, 1 - _TAIL])
    low, high = values[first], values[last]
    # The step is that between the likelier bankrolls, leaving the spikes at each end aside.
    inner = weight[first + 1 : last]
    heaviest = np.argsort(-inner)
    likely = heaviest[: np.searchsorted(np.cumsum(inner[heaviest]), 0.8 * inner.sum()) + 1]
    usual = np.sort(values[first + 1 : last][likely])
    step = float(np.quantile(np.diff(usual), 0.5, method="lower")) if len(usual) > 1 else 1.0
    rough = (high - low) / _BINS
    width = step * max(1, math.ceil(rough / step)) if len(usual) > 8 else rough or step
    edges = low - min(step, width) / 2 + width * np.arange(int((high - low) / width + 0.5) + 2)
    sums = (np.histogram(values, edges, weights=each)[0] for each in (shares, exact))
    return Binned(edges, *sums)


def finals(found: StrategyFindings, whose: str = "") -> Chart:
    bins = binned(found.distribution)
    middles, width = (bins.edges[1:] + bins.edges[:-1]) / 2, bins.edges[1] - bins.edges[0]
    shares = bins.simulated if _simulated(found) else bins.exact
    heights = np.maximum(bins.simulated, bins.exact)
    # Ruin and the goal gather sessions into spikes, which would flatten all the rest.
    ranked = np.sort(heights[heights > 0])
    top = (
        1.5 * ranked[-3] if len(ranked) > 12 and ranked[-1] > 4 * ranked[-3] else ranked[-1] * 1.08
    )

    def draw(axes: "Axes") -> None:
        bars = axes.bar(middles, shares, width * 0.9, color=canvas.MIDDLE)
        entries: list[tuple[object, str]] = [(bars, "Simulated" if _simulated(found) else "Exact")]
        if _simulated(found) and not found.inexact:
            [curve] = axes.plot(middles, bins.exact, ".-", color=canvas.ORANGE, linewidth=1.2, ms=4)
            entries.append((curve, "Exact"))
        for i in np.flatnonzero(heights > top).tolist():
            side = "left" if i < len(heights) / 2 else "right"
            at = middles[i] + (width if side == "left" else -width)
            axes.text(at, top, f"↑ {words.percent(shares[i], 1)}", ha=side, va="top")
        axes.locator_params(axis="x", nbins=6, steps=[1, 2, 5, 10])
        axes.xaxis.set_major_formatter(canvas.amount_tick)
        axes.yaxis.set_major_formatter(canvas.percent_tick)
        axes.set(xlabel="Final bankroll", ylabel="Share of sessions", ylim=(0, top))
        canvas.legend(axes, entries)

    caption = f"Each bar is {width:,.6g} wide."
    if (beyond := 1 - shares.sum()) > 1e-9 + (found.exact_error or 0):
        caption += f" {words.percent(beyond)} of sessions ended off the ends of the chart."
    if found.inexact:
        caption += f" There is no exact curve: {found.inexact}."
    return Chart(f"final_bankroll{whose}", f"Final bankrolls{whose}", caption, draw)


def survival(strategies: Sequence[StrategyFindings]) -> Chart:
    played = _simulated(strategies[0])
    if not any(each.timeline for each in strategies):
        return Chart("survival", "Survival", "The exact course would have taken too long.", None)

    def curve(values: Sequence[Estimate]) -> list[float]:
        return _series(1, values) if played else _exact_series(values)

    def draw(axes: "Axes") -> None:
        entries = []
        for i, each in enumerate(strategies):
            colour, rounds = canvas.SERIES[i % len(canvas.SERIES)], _rounds(each)
            alive = [moment.survival for moment in each.timeline]
            if played:
                low, high = ([1, *(getattr(v, end) for v in alive)] for end in ("low", "high"))
                axes.fill_between(rounds, low, high, color=colour, alpha=0.18, linewidth=0)
            [line] = axes.plot(rounds, curve(alive), color=colour, linewidth=1.8)
            if played and not each.inexact:
                axes.plot(rounds, _exact_series(alive), "o", color=colour, ms=3.5, mfc="white")
            entries.append((line, canvas.short(each.name, 24)))
        if len(strategies) == 1:
            entries = [(line, "Not ruined")]
            seated = [moment.seated for moment in strategies[0].timeline]
            terms = strategies[0].terms
            if terms.win_goal or terms.stop_loss or terms.shooters:
                shown = len(rounds) - (rounds[-1] == terms.rounds)  # at the end, everyone leaves
                still = curve(seated)[:shown]
                [line] = axes.plot(rounds[:shown], still, linestyle="dashed", c=canvas.GREY)
                entries.append((line, "Still playing"))
        _rounds_axis(axes, strategies)
        axes.yaxis.set_major_formatter(canvas.percent_tick)
        bottom = max(min(axes.get_ylim()[0], 0.99), 0)
        axes.set(ylabel="Share of sessions", ylim=(bottom, 1 + (1 - bottom) * 0.03))
        canvas.legend(axes, entries, 2)

    caption = "The exact share of sessions not yet ruined."
    if played:
        caption = "The share of sessions not yet ruined, with its 95% interval shaded."
        caption += " Dots are exact values." * any(not each.inexact for each in strategies)
    return Chart("survival", "Survival", caption, draw)


def path(found: ReplayFindings) -> Chart:
    bankrolls = [float(found.terms.bankroll), *(float(each.bankroll) for each in found.ledger)]

    def draw(axes: "Axes") -> None:
        axes.axhline(bankrolls[0], color=canvas.GREY, linestyle=":", linewidth=1)
        axes.plot(bankrolls, color=canvas.BLUE, drawstyle="steps-post")
        axes.locator_params(axis="x", integer=True, nbins=6, steps=[1, 2, 5, 10])
        axes.xaxis.set_major_formatter(canvas.amount_tick)
        axes.yaxis.set_major_formatter(canvas.amount_tick)
        axes.set(xlabel="Round", ylabel="Bankroll")

    caption = "The bankroll after each round; the dotted line is the buy-in."
    return Chart("bankroll", "Bankroll", caption, draw)
