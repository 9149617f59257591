"""Blocks as HTML. Jinja2 escapes every string; only a chart's SVG goes in as it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from simcasino._report.charts.canvas import Chart, svg_of
from simcasino._report.document import Bars, Block, Document, Tabular, visible

if TYPE_CHECKING:
    import jinja2

_LONG_TEXT = 22  # letters, past which one name would stretch a table


@dataclass(frozen=True)
class Gallery:
    """Charts, side by side where there is room."""

    charts: Sequence[Chart]


@dataclass(frozen=True)
class FactList:
    """Labels and their values."""

    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Listing:
    """Lines that keep their spacing."""

    text: str


@dataclass(frozen=True)
class Numbered:
    """Sentences whose order matters."""

    items: Sequence[str]


@dataclass(frozen=True)
class Card:
    """Parts that belong on one sheet of paper."""

    title: str
    parts: Sequence["Part"]


Part = Block | Gallery | FactList | Listing | Numbered | Card


@dataclass(frozen=True)
class PageSection:
    """A part of a page that its menu links to."""

    title: str
    parts: Sequence[Part]


def fragment(document: Document, charts: Sequence[Chart]) -> str:
    """Return HTML for a notebook. Its styles reach nothing outside it."""
    parts = [*document.blocks, *([Gallery(charts)] if charts else ())]
    return rendered("fragment.html", document=document, parts=parts)


def whole_page(document: Document, lead: Sequence[Part], sections: Sequence[PageSection]) -> str:
    """Return a page of the document's title and answer, then the `lead`, then the sections."""
    filled = [section for section in sections if section.parts]
    return rendered("page.html", document=document, lead=lead, sections=filled)


def rendered(template: str, **values: object) -> str:
    """Return what the template with this name makes of some values."""
    return visible(_templates().get_template(template).render(**values))


def _bar_widths(bars: Bars) -> list[str]:
    """Return each bar's width, as a percentage of the longest."""
    longest = max(bars.lengths, default=0) or 1
    return [f"{100 * length / longest:.1f}" for length in bars.lengths]


def _cell_classes(grid: Tabular) -> dict[int, str]:
    """Return each column's CSS classes. Numbers never wrap, and text does once it is long."""
    classes = dict.fromkeys(grid.columns(), "")
    for column in classes.keys() & grid.left:
        is_long = max(len(row[column]) for row in grid.rows) > _LONG_TEXT
        classes[column] = "text long" if is_long else "text"
    return classes


@cache
def _templates() -> "jinja2.Environment":
    """Return the templates, which are loaded on first use."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("simcasino._report.formats"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        kind=lambda part: type(part).__name__,
        bar_widths=_bar_widths,
        cell_classes=_cell_classes,
        svg=svg_of,
    )
    return environment
