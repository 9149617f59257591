"""The bankroll fan, final bankrolls and survival, with any strategies laid over each other.

A chart is a dict of options for ECharts. A point carries its own `tip`, the words that are shown
under the pointer, so the browser formats no figure.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from simcasino._model.arrays import Floats
from simcasino._model.money import show_amount
from simcasino._report.charts import canvas
from simcasino._report.charts.study_charts import needs_a_log_axis
from simcasino._report.histogram.chart import BarHeights, PointMasses, shared_edges
from simcasino._report.study.names import labels_of
from simcasino._report.wording import words
from simcasino._report.wording.marks import marked
from simcasino._results.replay import LedgerRound
from simcasino._results.study import Moment, StrategyFindings
from simcasino._stats.intervals import best_known

ChartOptions = dict[str, Any]

_FEW_BARS = 8
_MARGIN = 0.04  # of an axis, beyond the middles of its outer bars
_SHALLOWEST = 0.9  # the highest that survival's axis may start, lest a tiny risk look like a cliff
_RULE = "#e8ebef"

# A key that starts with a colon is JavaScript. No user's text may ever be put into one.
_TIP_AS_TEXT = """points => Object.assign(document.createElement("div"), {
    className: "tip",
    textContent: points.map(point => point.data.tip).filter(Boolean).join("\\n"),
})"""
_PERCENT_TICK = "share => `${+(100 * share).toPrecision(6)}%`"


@dataclass(frozen=True)
class LiveChart:
    """One chart, with the words above and below it."""

    title: str
    caption: str
    options: ChartOptions


def of_study(strategies: Sequence[StrategyFindings]) -> list[LiveChart]:
    """Return the charts that these findings can give. Exact values alone have no fan."""
    has_course = all(each.timeline for each in strategies)
    was_played = has_course and strategies[0].ruin.estimate is not None
    return [
        *([_fan(strategies)] if was_played else []),
        _finals(strategies),
        *([_survival(strategies)] if has_course else []),
    ]


def of_session(start: float, ledger: Sequence[LedgerRound]) -> ChartOptions:
    """Return the chart of one session's bankroll. Its second series marks the round in hand."""
    points = [_point(0, start)]
    for each in ledger:
        tip = f"After round {each.round:,}: {show_amount(each.bankroll)}"
        points.append(_point(each.round, float(each.bankroll), tip))
    line = _line("Bankroll", points, canvas.BLUE) | {"step": "end", "markLine": _level(start)}
    marker = {"type": "scatter", "data": [], "color": canvas.ORANGE, "symbolSize": 12, "z": 5}
    rounds = _axis("Round", max=max(len(ledger), 1), minInterval=1)
    return _options(rounds, _axis("", scale=True), [line, marker], legend=[])


def _fan(strategies: Sequence[StrategyFindings]) -> LiveChart:
    """Return the percentiles of the bankroll. Several strategies have lines, and no bands."""
    series = []
    for (name, colour), found in zip(_names_and_colours(strategies), strategies, strict=True):
        median = _course(found, "p50")
        for point, moment in zip(median[1:], found.timeline, strict=True):
            point["tip"] = _bands_tip(moment, name)
        series.append(_line(name or "Median", median, colour) | {"z": 5})
        if name:
            dashed = {"lineStyle": {"type": "dashed", "width": 1}}
            series += (_line(name, _course(found, end), colour) | dashed for end in ("p5", "p95"))
        else:
            series.append(_band("25% to 75%", found, ("p25", "p75"), colour, 0.26))
            series.append(_band("5% to 95%", found, ("p5", "p95"), colour, 0.14))
    series[0]["markLine"] = _level(float(strategies[0].terms.bankroll))
    caption = "Simulated. A session that has ended counts at its final bankroll"
    caption += ", before any rebate." if any(each.terms.rebate for each in strategies) else "."
    caption += _about_rebuys(strategies)
    if len(strategies) > 1:
        caption = f"Solid lines are medians, and dashed ones 5% and 95%. {caption}"
    options = _options(_rounds_axis(strategies), _axis("", scale=True), series)
    return LiveChart("Bankroll fan", caption, options)


def _course(found: StrategyFindings, percentile: str) -> list[ChartOptions]:
    """Return one percentile of the bankroll, from the buy-in on."""
    later = (_point(each.round, getattr(each, percentile).estimate) for each in found.timeline)
    return [_point(0, float(found.terms.bankroll)), *later]


def _band(
    name: str, found: StrategyFindings, ends: tuple[str, str], colour: str, opacity: float
) -> ChartOptions:
    """Return a band, as the area inside a line that goes out by one end and back by the other."""
    low, high = (_course(found, end) for end in ends)
    return _line(name, [*high, *reversed(low)], colour) | {
        "lineStyle": {"width": 0},
        "areaStyle": {"opacity": opacity},
        "itemStyle": {"opacity": 2 * opacity},
        "tooltip": {"show": False},
    }


def _bands_tip(moment: Moment, name: str) -> str:
    """Return the percentiles after a round, in one line if they are of a named strategy."""
    p5, p25, p50, p75, p95 = (
        _amount(each.estimate)
        for each in (moment.p5, moment.p25, moment.p50, moment.p75, moment.p95)
    )
    if name:
        return f"{name}, round {moment.round:,}: median {p50} ({p5} to {p95})"
    bands = f"Median: {p50}\n25% to 75%: {p25} to {p75}\n5% to 95%: {p5} to {p95}"
    return f"After round {moment.round:,}\n{bands}"


def _finals(strategies: Sequence[StrategyFindings]) -> LiveChart:
    """Return the final bankrolls, exactly where that is known. Several strategies have lines."""
    masses = [PointMasses.of(each.distribution) for each in strategies]
    edges = shared_edges(masses)
    spans = list(_spans(strategies, masses, edges))
    has_bars = len(strategies) == 1 or len(spans) <= _FEW_BARS
    # A few bars stand at their very values. Many must be evenly spaced, to be of one width.
    ends = spans if len(spans) <= _FEW_BARS else pairwise(edges.tolist())
    middles = [(low + high) / 2 for low, high in ends]

    series, beyond = [], 0.0
    for (name, colour), found, own in zip(
        _names_and_colours(strategies), strategies, masses, strict=True
    ):
        heights = BarHeights.of(own, edges)
        shares = (heights.simulated if found.inexact else heights.exact).tolist()
        about, points = "about " if found.inexact else "", []
        for middle, span, share in zip(middles, spans, shares, strict=True):
            sums = " to ".join(dict.fromkeys(map(_amount, span)))
            tip = f"{_with_name(name, sums)}: {about}{words.percent(share)}"
            points.append(_point(middle, share, tip))
        series.append(_bars(name, points, colour) if has_bars else _line(name, points, colour))
        beyond = max(beyond, 1 - sum(shares))

    caption = _how_known(strategies) + _about_rebuys(strategies)
    if beyond > words.NEGLIGIBLE:
        caption += f" Up to {words.percent(beyond)} of sessions lie off its ends."
    margin = (middles[-1] - middles[0]) * _MARGIN or 1
    across = _axis("Final bankroll", min=middles[0] - margin, max=middles[-1] + margin)
    across["axisLabel"] |= {"showMinLabel": False, "showMaxLabel": False}
    return LiveChart("Final bankrolls", caption, _options(across, _share_axis(), series))


def _spans(
    strategies: Sequence[StrategyFindings], masses: Sequence[PointMasses], edges: Floats
) -> Iterator[tuple[float, float]]:
    """Yield the least and greatest bankroll in each bar. Where those were cut, its edges serve."""
    values = np.concatenate([each.values for each in masses])
    were_cut = any(row._span for each in strategies for row in each.distribution)
    for low, high in pairwise(edges.tolist()):
        inside = values[(low <= values) & (values < high)].tolist()
        yield (max(low, 0), high) if were_cut or not inside else (min(inside), max(inside))


def _about_rebuys(strategies: Sequence[StrategyFindings]) -> str:
    if any(each.terms.rebuys for each in strategies):
        return " Money that was re-bought is counted in, so more than the buy-in may be a loss."
    return ""


def _amount(value: float | None) -> str:
    return words.amount(value).removesuffix(".00")


def _survival(strategies: Sequence[StrategyFindings]) -> LiveChart:
    """Return the share of sessions not yet ruined, exactly where that is known."""
    series = []
    for (name, colour), found in zip(_names_and_colours(strategies), strategies, strict=True):
        points = [_point(0, 1)]
        for moment in found.timeline:
            when = _with_name(name, f"round {moment.round:,}")
            tip = f"{when}: {marked(moment.survival, share=True).text} not ruined"
            points.append(_point(moment.round, best_known(moment.survival), tip))
        series.append(_line(name, points, colour))
    caption = "The share not yet ruined. Some of those may be too short to make every bet."
    least = min(point["value"][1] or 0 for each in series for point in each["data"])
    shares = _share_axis() | {"min": min(math.floor(least * 10) / 10, _SHALLOWEST), "max": 1}
    return LiveChart("Survival", caption, _options(_rounds_axis(strategies), shares, series))


def _how_known(strategies: Sequence[StrategyFindings]) -> str:
    """Return a sentence on which of these strategies have exact values."""
    pairs = zip(labels_of(strategies), strategies, strict=True)
    simulated = [label for label, each in pairs if each.inexact]
    if len(simulated) in (0, len(strategies)):
        return "Simulated." if simulated else "Exact."
    return f"Simulated for {', '.join(simulated)}, and otherwise exact."


def _names_and_colours(strategies: Sequence[StrategyFindings]) -> Iterable[tuple[str, str]]:
    """Return each strategy's name and colour. A lone strategy needs no name."""
    names = labels_of(strategies) if len(strategies) > 1 else [""]
    return zip(names, canvas.SERIES, strict=False)


def _with_name(name: str, text: str) -> str:
    return f"{name}, {text}" if name else text.capitalize()


def _point(x: float, y: float | None, tip: str = "") -> ChartOptions:
    return {"value": [x, y], "tip": tip}


def _line(name: str, points: list[ChartOptions], colour: str) -> ChartOptions:
    return {"type": "line", "name": name, "data": points, "color": colour, "showSymbol": False}


def _bars(name: str, points: list[ChartOptions], colour: str) -> ChartOptions:
    sizes = {"barCategoryGap": "12%", "barMaxWidth": 24}
    return {"type": "bar", "name": name, "data": points, "color": colour, **sizes}


def _level(bankroll: float) -> ChartOptions:
    """Return a dotted line across a chart."""
    style = {"lineStyle": {"type": "dotted", "color": canvas.GREY}, "label": {"show": False}}
    return style | {"data": [{"yAxis": bankroll}], "symbol": "none", "silent": True}


def _axis(name: str, **settings: object) -> ChartOptions:
    return {
        "type": "value",
        "name": name,
        "nameLocation": "middle",
        "nameGap": 26,
        "axisLabel": {"hideOverlap": True},
        "splitLine": {"lineStyle": {"color": _RULE}},
        **settings,
    }


def _share_axis() -> ChartOptions:
    return _axis("", axisLabel={":formatter": _PERCENT_TICK})


def _rounds_axis(strategies: Sequence[StrategyFindings]) -> ChartOptions:
    """Return an axis for the longest of these strategies' sessions."""
    last = max(each.timeline[-1].round for each in strategies)
    if needs_a_log_axis(strategies):
        return _axis("Round", type="log", min=1, max=last)
    return _axis("Round", min=0, max=max(last, 1), minInterval=1)


def _options(
    across: ChartOptions,
    up: ChartOptions,
    series: list[ChartOptions],
    legend: list[str] | None = None,
) -> ChartOptions:
    """Return a whole chart. Its `legend` names every series that has a name, unless it is given."""
    if legend is None:
        legend = list(dict.fromkeys(each["name"] for each in series if each.get("name")))
    if across["type"] == "log":  # which has no round 0
        for each in series:
            each["data"] = [point for point in each["data"] if point["value"][0]]
    return {
        "animation": False,
        "textStyle": {"fontFamily": "Roboto, sans-serif"},
        "grid": {"left": 4, "right": 16, "top": 36 if legend else 20, "bottom": 4},
        "legend": {"show": bool(legend), "data": legend, "top": 0, "icon": "roundRect"},
        "tooltip": {"trigger": "axis", "confine": True, ":formatter": _TIP_AS_TEXT},
        "xAxis": across | {"axisLine": {"onZero": False}},
        "yAxis": up | {"axisLine": {"show": False}, "axisTick": {"show": False}},
        "series": series,
    }
