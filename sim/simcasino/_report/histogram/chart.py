"""A distribution as a chart of equal bars, with the exact chances as a curve over them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from simcasino._model.arrays import Floats
from simcasino._report.charts import canvas
from simcasino._report.charts.canvas import Chart
from simcasino._report.histogram.frequencies import TAIL, Distribution, frequencies, spans_of
from simcasino._report.wording import words

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BARS = 45
_USUAL = 0.8  # the likeliest values that have this share between them show the usual step
_FEW_VALUES = 8  # which are too few to show it
_FEW_BARS = 12  # of which none is called a spike
_SPIKE = 4  # a bar that is this many times the third highest


@dataclass(frozen=True)
class PointMasses:
    """Distinct values in rising order, with the share of the sample and the chance of each."""

    values: Floats
    simulated: Floats
    exact: Floats

    @classmethod
    def of(cls, distribution: Distribution) -> "PointMasses":
        """Return a distribution as arrays. Values that a tally has cut are put on one grid."""
        rows = frequencies(distribution)
        values, counts, exact = np.array([(r.value, r.count, r.exact or 0) for r in rows], float).T
        masses = cls(values, counts / max(counts.sum(), 1), exact)
        spans = spans_of(rows)
        return _on_one_grid(masses, np.array(spans)) if spans else masses


@dataclass(frozen=True)
class BarHeights:
    """The simulated and the exact share of each bar."""

    simulated: Floats
    exact: Floats

    @classmethod
    def of(cls, masses: PointMasses, edges: Floats) -> "BarHeights":
        """Return the heights of the bars between these edges."""
        simulated, _ = np.histogram(masses.values, edges, weights=masses.simulated)
        exact, _ = np.histogram(masses.values, edges, weights=masses.exact)
        return cls(simulated, exact)

    @property
    def higher(self) -> Floats:
        return np.maximum(self.simulated, self.exact)


def _in_view(weights: Floats) -> slice:
    """Return the places of the values that a chart shows: all but the two tails."""
    first, last = np.searchsorted(np.cumsum(weights) / weights.sum(), [TAIL, 1 - TAIL])
    return slice(first, last + 1)


def _on_one_grid(masses: PointMasses, spans: Floats) -> PointMasses:
    """Return values that were cut to different numbers of digits, regrouped at equal steps.

    A tally cuts large values more coarsely than small ones, so the spans, of shape (values, 2), may
    run 98, 99, 100, 101-110, 111-120. Bars drawn through those would jump in height where the
    spans widen, or split a span in two. So the grid takes the step of the widest span in view, 10
    here, and has a point at that span's middle, 105.5. Each value goes to the point nearest to the
    middle of its own span: the first three to 95.5, and the others to 105.5 and 115.5.
    """
    lows, highs = spans.T
    view = _in_view(masses.simulated + masses.exact)
    widths, middles = highs - lows, (lows + highs) / 2
    widest = view.start + int(np.argmax(widths[view]))
    if not widths[widest]:  # only values in the tails were cut
        return masses

    step = 10.0 ** math.ceil(math.log10(widths[widest]))  # 101-110 is 9 wide, and its step is 10
    origin = middles[widest]
    steps_from_origin, point_of = np.unique(np.rint((middles - origin) / step), return_inverse=True)
    return PointMasses(
        origin + steps_from_origin * step,
        np.bincount(point_of, masses.simulated).astype(float),
        np.bincount(point_of, masses.exact).astype(float),
    )


def shared_edges(compared: Sequence[PointMasses]) -> Floats:
    """Return the edges of bars that suit all these distributions.

    A bar spans a whole number of the steps between values. Otherwise some bars would hold one
    value more than their neighbours, and a smooth distribution would look jagged.
    """
    values, place_of = np.unique(np.concatenate([c.values for c in compared]), return_inverse=True)
    weights = np.bincount(place_of, np.concatenate([c.simulated + c.exact for c in compared]))
    view = _in_view(weights.astype(float))
    values, weights = values[view], weights[view]
    low, high = values[0], values[-1]

    step = _usual_step(values, weights.astype(float))
    width = step * max(1, math.ceil((high - low) / _BARS / step))
    bars = int((high - low) / width + 0.5) + 1
    return np.array(low - step / 2 + width * np.arange(bars + 1), float)


def _usual_step(values: Floats, weights: Floats) -> float:
    """Return the median gap between the likelier values, or with few of those, the least gap."""
    inner_values, inner_weights = values[1:-1], weights[1:-1]  # ruin and the goal make spikes
    likeliest_first = np.argsort(-inner_weights)
    running = np.cumsum(inner_weights[likeliest_first])
    count = np.searchsorted(running, _USUAL * inner_weights.sum()) + 1
    usual = np.sort(inner_values[likeliest_first[:count]])
    if len(usual) > _FEW_VALUES:
        return float(np.quantile(np.diff(usual), 0.5, method="lower"))
    return float(np.diff(values).min()) if len(values) > 1 else 1.0


def _top_of_axis(heights: BarHeights) -> float:
    """Return a height that holds every bar, but for spikes which would flatten all the rest."""
    rising = np.sort(heights.higher[heights.higher > 0])
    if len(rising) > _FEW_BARS and rising[-1] > _SPIKE * rising[-3]:
        return float(1.5 * rising[-3])
    return float(rising.max(initial=0) * 1.08)


def histogram(
    name: str,
    title: str,
    distribution: Distribution,
    *,
    across: str,
    beside: Sequence[Distribution],
    inexact: str | None,
    counted: str = "sessions",
) -> Chart:
    """Return the chart of a distribution, on axes that suit all those that it stands `beside`.

    `across` labels the values, and `inexact` says why there is no exact curve, if there is none.
    """
    masses, compared = PointMasses.of(distribution), [PointMasses.of(each) for each in beside]
    edges = shared_edges(compared)
    middles, width = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
    top = max(_top_of_axis(BarHeights.of(each, edges)) for each in compared)
    heights, is_simulated = BarHeights.of(masses, edges), bool(masses.simulated.any())
    shares = heights.simulated if is_simulated else heights.exact

    def draw(axes: "Axes") -> None:
        bars = axes.bar(middles, shares, width * 0.9, color=canvas.MIDDLE)
        entries: list[tuple[object, str]] = [(bars, "Simulated" if is_simulated else "Exact")]
        if is_simulated and not inexact:
            [curve] = axes.plot(middles, heights.exact, ".-", color=canvas.ORANGE, lw=1.2, ms=4)
            entries.append((curve, "Exact"))
        for spike in np.flatnonzero(heights.higher > top).tolist():
            side = "left" if spike < len(shares) / 2 else "right"
            at = middles[spike] + (width if side == "left" else -width)
            axes.text(at, top, f"↑ {words.percent(shares[spike], 1)}", ha=side, va="top")
        axes.locator_params(axis="x", nbins=6, steps=[1, 2, 5, 10])
        axes.xaxis.set_major_formatter(canvas.amount_tick)
        axes.yaxis.set_major_formatter(canvas.percent_tick)
        axes.set(xlabel=canvas.short(across, 50), ylabel=f"Share of {counted}", ylim=(0, top))
        canvas.legend(axes, entries)

    caption = f"Each bar is {width:,.6g} wide."
    if (beyond := 1 - shares.sum()) > words.NEGLIGIBLE:
        caption += f" {words.percent(beyond)} of {counted} lie off the ends of the chart."
    if inexact:
        caption += f" There is no exact curve: {inexact}."
    return Chart(name, title, caption, draw)
