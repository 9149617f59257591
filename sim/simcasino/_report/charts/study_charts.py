"""Charts of sessions: the bankroll fan, final bankrolls, own figures, survival and one path.

Strategies that are compared have the same axes: each chart is told of them all.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from simcasino._model.terms import has_a_stop
from simcasino._report.charts import canvas
from simcasino._report.charts.canvas import Chart
from simcasino._report.histogram.chart import histogram
from simcasino._report.study.names import LONGEST_NAME, titles_of
from simcasino._report.study.rows import rows_of
from simcasino._results.figures import OF_A_STUDY
from simcasino._results.replay import ReplayFindings
from simcasino._results.study import StrategyFindings
from simcasino._stats.intervals import UNKNOWN, Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

_MAIN_CHANCES = ("cut_short", "goal_kept", "short", "ruin", "ahead")
_NAMES_TAKEN = ("bankroll", "final_bankroll", "survival", "trace", "report")  # by other charts
_LONG_SESSION = 1000  # rounds


def _series(start: float, values: Sequence[Estimate]) -> list[float]:
    """Return `start` and then each estimate, with a gap where there is none."""
    return [start, *(math.nan if each.estimate is None else each.estimate for each in values)]


def _exact_series(values: Sequence[Estimate]) -> list[float]:
    """Return 1 and then each exact share. One that is only bounded is too small to see."""
    known = (each.exact_at_most if each.exact is None else each.exact for each in values)
    return [1, *(math.nan if each is None else each for each in known)]


def _rounds(found: StrategyFindings) -> list[int]:
    return [0, *(moment.round for moment in found.timeline)]


def needs_a_log_axis(strategies: Sequence[StrategyFindings]) -> bool:
    """Return whether some sessions have no limit on rounds, and a few of them run very long."""
    last = max(_rounds(each)[-1] for each in strategies)
    return last > _LONG_SESSION and any(each.terms.cap for each in strategies)


def _rounds_axis(axes: "Axes", strategies: Sequence[StrategyFindings]) -> None:
    """Lay out the horizontal axis for the longest of these strategies' sessions."""
    last = max(_rounds(each)[-1] for each in strategies)
    if needs_a_log_axis(strategies):
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    else:
        axes.locator_params(axis="x", integer=True, nbins=6, steps=[1, 2, 5, 10])
    axes.xaxis.set_major_formatter(canvas.amount_tick)
    axes.set(xlabel="Round", xlim=(0, max(last, 1)))


def _bankroll_range(strategies: Sequence[StrategyFindings]) -> tuple[float, float]:
    """Return the ends of an axis that holds every strategy's fan and sample sessions."""
    shown = [float(each.terms.bankroll) for each in strategies]
    for each in strategies:
        shown += (end.estimate or 0 for moment in each.timeline for end in (moment.p5, moment.p95))
        shown += (bankroll for path in each.paths for bankroll in path.bankrolls)
    margin = (max(shown) - min(shown)) * 0.05 or 1
    return max(min(shown) - margin, 0), max(shown) + margin


def fan(found: StrategyFindings, all_of: Sequence[StrategyFindings]) -> Chart:
    """Return the chart of the bankroll's percentiles, round by round."""
    start, rounds = float(found.terms.bankroll), _rounds(found)
    p5, p25, p50, p75, p95 = (
        _series(start, [getattr(moment, key) for moment in found.timeline])
        for key in ("p5", "p25", "p50", "p75", "p95")
    )

    def draw(axes: "Axes") -> None:
        outer = axes.fill_between(rounds, p5, p95, color=canvas.PALE)
        inner = axes.fill_between(rounds, p25, p75, color=canvas.MIDDLE)
        axes.axhline(start, color=canvas.GREY, linestyle=":", linewidth=1)
        paths = [
            axes.plot(rounds, [start, *each.bankrolls], color=canvas.ORANGE, lw=0.7, alpha=0.8)[0]
            for each in found.paths
        ]
        [median] = axes.plot(rounds, p50, color=canvas.BLUE, linewidth=2)
        _rounds_axis(axes, all_of)
        axes.yaxis.set_major_formatter(canvas.amount_tick)
        axes.set(ylabel="Bankroll", ylim=_bankroll_range(all_of))
        entries = [(median, "Median"), (inner, "25% to 75%"), (outer, "5% to 95%")]
        canvas.legend(axes, entries + [(path, "Sample sessions") for path in paths[:1]], 2)

    caption = "Percentiles of the bankroll; the dotted line is the buy-in. A session that has "
    caption += "ended counts at its final bankroll. The thin lines are the first few sessions."
    return Chart("bankroll", "Bankroll fan", caption, draw)


def finals(found: StrategyFindings, all_of: Sequence[StrategyFindings]) -> Chart:
    """Return the histogram of the final bankrolls."""
    return histogram(
        "final_bankroll",
        "Final bankrolls",
        found.distribution,
        across="Final bankroll",
        beside=[each.distribution for each in all_of],
        inexact=found.inexact,
    )


def own_figures(found: StrategyFindings, all_of: Sequence[StrategyFindings]) -> Iterator[Chart]:
    """Yield a histogram for each number that the strategy reports, and one chart of its chances."""
    numbers = [figure for each in all_of for figure in each.report_details if figure.distribution]
    for figure in (each for each in found.report_details if each.distribution):
        yield histogram(
            f"report.{figure.name}" if figure.name in _NAMES_TAKEN else figure.name,
            figure.name,
            figure.distribution,
            across=figure.name,
            beside=[each.distribution for each in numbers if each.name == figure.name],
            inexact=figure.inexact,
        )
    if chances := _chances(found):
        yield _chance_bars("report", "Reported chances", chances, list(map(_chances, all_of)))


def main_chances(found: StrategyFindings, all_of: Sequence[StrategyFindings]) -> Chart:
    """Return bars of the chances that matter most to a player."""

    def chances(each: StrategyFindings) -> dict[str, Estimate]:
        rows = rows_of((OF_A_STUDY[name] for name in _MAIN_CHANCES), each)
        return {row.label: row.value for row in rows}

    return _chance_bars("main chances", "Main chances", chances(found), list(map(chances, all_of)))


def _chances(found: StrategyFindings) -> dict[str, Estimate]:
    """Return the chance of each condition that the strategy reports, by name."""
    figures = (each for each in found.report_details if each.is_condition)
    return {each.name: each.value for each in figures if each.value != UNKNOWN}


def _chance_bars(
    name: str, title: str, chances: dict[str, Estimate], all_of: Sequence[dict[str, Estimate]]
) -> Chart:
    """Return a bar for each chance, on an axis that suits `all_of` the strategies."""
    highest = max(max(v.high or 0, v.exact or 0) for each in all_of for v in each.values())
    most = min(1.1 * highest, 1) or 1

    def draw(axes: "Axes") -> None:
        for row, value in enumerate(chances.values()):
            shown = value.exact if value.estimate is None else value.estimate
            axes.barh(row, shown or 0, 0.6, color=canvas.MIDDLE)
            if value.low is not None and value.high is not None:
                axes.plot([value.low, value.high], [row, row], color=canvas.BLUE, linewidth=2)
            if value.estimate is not None and value.exact is not None:
                axes.plot(value.exact, row, "o", color=canvas.ORANGE, ms=4)
        axes.set_yticks(range(len(chances)), list(map(canvas.short, chances)))
        axes.xaxis.set_major_formatter(canvas.percent_tick)
        axes.set(xlabel="Share of sessions", xlim=(0, most), ylim=(len(chances) - 0.5, -0.5))

    caption = "The share of sessions in which each happens."
    if any(value.estimate is not None for value in chances.values()):
        caption += " A line is its 95% interval, and a dot its exact value."
    height = 1.1 + 0.3 * len(chances)
    return Chart(name, title, caption, draw, height)


def survival(strategies: Sequence[StrategyFindings]) -> Chart:
    """Return one chart of the share of each strategy's sessions that is not yet ruined."""
    if not any(each.timeline for each in strategies):
        return Chart("survival", "Survival", "The exact course would have taken too long.", None)

    def draw(axes: "Axes") -> None:
        colours = cycle(canvas.SERIES)
        lines = [_draw_survival(axes, each, next(colours)) for each in strategies]
        if len(strategies) > 1:
            labels = [canvas.short(title, LONGEST_NAME) for title in titles_of(strategies)]
        elif has_a_stop(strategies[0].terms):
            lines.append(_draw_still_playing(axes, strategies[0]))
            labels = ["Not ruined", "Still playing"]
        else:
            labels = ["Not ruined"]
        _rounds_axis(axes, strategies)
        axes.yaxis.set_major_formatter(canvas.percent_tick)
        bottom = max(min(axes.get_ylim()[0], 0.99), 0)
        axes.set(ylabel="Share of sessions", ylim=(bottom, 1 + (1 - bottom) * 0.03))
        canvas.legend(axes, list(zip(lines, labels, strict=True)), 2)

    caption = "The exact share of sessions not yet ruined."
    if _was_played(strategies[0]):
        caption = "The share of sessions not yet ruined, with its 95% interval shaded."
        if not all(each.inexact for each in strategies):
            caption += " Dots are exact values."
    caption += " A player who is not ruined may still be too short of money to make every bet."
    return Chart("survival", "Survival", caption, draw)


def _was_played(found: StrategyFindings) -> bool:
    return found.ruin.estimate is not None


def _share_by_round(found: StrategyFindings, shares: Sequence[Estimate]) -> list[float]:
    """Return a share that starts at 1: as simulated, or exactly if nothing was played."""
    return _series(1, shares) if _was_played(found) else _exact_series(shares)


def _draw_survival(axes: "Axes", found: StrategyFindings, colour: str) -> "Line2D":
    """Draw one strategy's survival, with its interval and exact values, and return the line."""
    rounds, alive = _rounds(found), [moment.survival for moment in found.timeline]
    if _was_played(found):
        low, high = np.array([(1, 1), *((each.low, each.high) for each in alive)], float).T
        axes.fill_between(rounds, low, high, color=colour, alpha=0.18, linewidth=0)
    [line] = axes.plot(rounds, _share_by_round(found, alive), color=colour, linewidth=1.8)
    if _was_played(found) and not found.inexact and not found.terms.is_trip:
        axes.plot(rounds, _exact_series(alive), "o", color=colour, ms=3.5, mfc="white")
    return line


def _draw_still_playing(axes: "Axes", found: StrategyFindings) -> "Line2D":
    """Draw the share of sessions that are still at the table, and return the line."""
    rounds = _rounds(found)
    seated = _share_by_round(found, [moment.seated for moment in found.timeline])
    if rounds[-1] == (found.terms.rounds or 0) * found.terms.days:  # at the end, everyone leaves
        rounds, seated = rounds[:-1], seated[:-1]
    [line] = axes.plot(rounds, seated, linestyle="dashed", color=canvas.GREY)
    return line


def path(found: ReplayFindings, name: str = "bankroll", title: str = "Bankroll") -> Chart:
    """Return the chart of one session's bankroll."""
    bankrolls = [float(found.terms.bankroll), *(float(each.bankroll) for each in found.ledger)]

    def draw(axes: "Axes") -> None:
        axes.axhline(bankrolls[0], color=canvas.GREY, linestyle=":", linewidth=1)
        axes.plot(bankrolls, color=canvas.BLUE, drawstyle="steps-post")
        axes.locator_params(axis="x", integer=True, nbins=6, steps=[1, 2, 5, 10])
        axes.xaxis.set_major_formatter(canvas.amount_tick)
        axes.yaxis.set_major_formatter(canvas.amount_tick)
        axes.set(xlabel="Round", ylabel="Bankroll")

    caption = "The bankroll after each round; the dotted line is the buy-in."
    return Chart(name, title, caption, draw)
