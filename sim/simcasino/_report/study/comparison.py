"""Several strategies side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from simcasino._report.document import NARROW, Block, Heading, Paragraph, Tabular
from simcasino._report.study import notes
from simcasino._report.study.names import labels_of
from simcasino._report.study.rows import (
    FigureRow,
    figures_on,
    money_places,
    own_figures,
    says_something,
    table_of,
)
from simcasino._report.wording.marks import EXPLANATIONS, Mark, Marked, marked, marks_in
from simcasino._results.figures import Figure, Side
from simcasino._results.study import StrategyFindings, StudyFindings
from simcasino._stats.intervals import UNKNOWN

_TITLES = {
    Side.PLAYER: "Per session",
    Side.VISITS: "Visits",
    Side.COST: "Rates",
    Side.CASINO: "The casino's side",
}


@dataclass(frozen=True)
class _SideBySide:
    """A table with a column for each strategy, and the marks that its cells have."""

    table: Tabular
    marks: set[Mark]


def glance(found: StudyFindings) -> Iterator[Block]:
    """Yield a table for each side. They lose their intervals if only that makes them fit."""
    parts = [_side_by_side(side, found.strategies, intervals=True) for side in Side]
    narrower = [_side_by_side(side, found.strategies, intervals=False) for side in Side]
    if _widest(narrower) <= NARROW < _widest(parts):
        parts = narrower
    yield from (part.table for part in parts if part.table.rows)
    yield from _note_on_marks(parts)


def one_table(found: StudyFindings) -> Iterator[Block]:
    """Yield the player's sides as one table, for a page, in which a row heads each later side."""
    sides = (side for side in Side if side is not Side.CASINO)
    first, *others = parts = [_side_by_side(side, found.strategies, True) for side in sides]
    rows, leads = list(first.table.rows), []
    for table in (part.table for part in others if part.table.rows):
        leads.append(len(rows))
        rows += [(table.titles[0], *[""] * len(found.strategies)), *table.rows]
    yield Tabular(first.table.titles, rows, leads=leads)
    yield from _note_on_marks(parts)
    if any(Mark.UNSURE in part.marks for part in parts):
        yield EXPLANATIONS[Mark.UNSURE]


def _note_on_marks(parts: Sequence[_SideBySide]) -> Iterator[Block]:
    """Yield what the marks of simulated values mean, if the tables have any."""
    used = {mark for part in parts for mark in part.marks}
    if simulated := [mark for mark in (Mark.INTERVAL, Mark.NO_INTERVAL) if mark in used]:
        interval = ", and ± gives its 95% interval" if Mark.INTERVAL in used else ""
        text = f"A value with {' or '.join(simulated)} is simulated{interval}. Others are exact."
        yield Paragraph(text, "note")


def _widest(parts: Sequence[_SideBySide]) -> int:
    return max(part.table.width for part in parts)


def _compared(side: Side, strategies: Sequence[StrategyFindings]) -> list[Figure]:
    """Return the figures of one side that say something of any of the strategies."""
    figures = [figure for figure in figures_on(side) if not figure.is_detail]
    if side is Side.PLAYER:
        own = {figure.label: figure for each in strategies for figure in own_figures(each)}
        figures += own.values()
    return [figure for figure in figures if any(_has(each, figure) for each in strategies)]


def _has(found: StrategyFindings, figure: Figure) -> bool:
    """Return whether it has a cell. One's number is not another's condition of the same name."""
    if figure.is_own and figure.label not in (each.label for each in own_figures(found)):
        return False
    return says_something(figure, found)


def _side_by_side(
    side: Side, strategies: Sequence[StrategyFindings], intervals: bool
) -> _SideBySide:
    """Return one side's figures, with a row for each and a column for each strategy."""
    rows, marks = [], set()
    for figure in _compared(side, strategies):
        cells = [_cell(figure, each, intervals) for each in strategies]
        rows.append((figure.label, *(cell.text for cell in cells)))
        marks |= marks_in(cells)
    are_trips = side is Side.PLAYER and all(each.terms.is_trip for each in strategies)
    title = "Per trip" if are_trips else _TITLES[side]
    return _SideBySide(Tabular((title, *labels_of(strategies)), rows), marks)


def _cell(figure: Figure, found: StrategyFindings, intervals: bool) -> Marked:
    if not _has(found, figure):
        return Marked()
    cell = marked(figure.of(found), figure.is_share, intervals)
    return cell.with_mark(Mark.UNSURE) if figure.is_unsure(found) else cell


def notes_on(found: StrategyFindings) -> Iterator[Block]:
    """Yield what the tables do not say of one strategy."""
    shown = (figure for side in Side for figure in _compared(side, [found]))
    return notes.notes(found, starred=any(figure.is_unsure(found) for figure in shown))


def differences(found: StudyFindings, full: bool) -> Iterator[Block]:
    """Yield each strategy's difference from the first, or with `full` from every other."""
    strategies = found.strategies
    same_dice = ", on the same dice" if found.sessions else ""
    labels = dict(zip((each.name for each in strategies), labels_of(strategies), strict=True))
    unsure = {each.name for each in strategies if "net" in each.unsure}
    places = max(map(money_places, strategies))
    figures = [
        figure
        for figure in figures_on(Side.PLAYER)
        if not figure.is_detail and all(figure.bears_on([each.terms]) for each in strategies)
    ]
    for difference in found.differences if full else found.differences[: len(strategies) - 1]:
        pair = difference.strategy, difference.baseline
        yield Heading(f"{labels[pair[0]]} less {labels[pair[1]]}{same_dice}")
        rows = [
            FigureRow(figure.label, gap, figure.unit)
            for figure in figures
            if (gap := getattr(difference, figure.name, UNKNOWN)) != UNKNOWN
        ]
        yield from table_of("Difference", rows, places)
        if unsure.intersection(pair):
            text = "The interval on the net may be too narrow, as one above may be."
            yield Paragraph(text, "bad")
