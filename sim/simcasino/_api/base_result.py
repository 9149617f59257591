"""What every result can do: be printed, drawn and saved, and be turned into JSON or frames."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

from simcasino._analysis.analysis_output import AnalysisOutput, SessionRows
from simcasino._api.arguments import wrong_type
from simcasino._errors import Argument, InputError, suggest
from simcasino._files import write_text
from simcasino._report.document import ALL, JSON, Document, Paragraph
from simcasino._report.formats import data, targets
from simcasino._report.wording.notices import merged
from simcasino._results.findings import Findings
from simcasino._results.on_demand import held_fields
from simcasino._results.sheet import Sheet

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

    from simcasino._report.charts.canvas import Chart

_NOTEBOOK_CHARTS = 3
_IN_PYTHON = {ALL: "frames()", JSON: "to_json()"}


class View(Protocol):
    """A module of `_report` that presents one kind of findings."""

    def document(self, found: Any, full: bool) -> Document:
        """Return the report, with every row if it is to be `full`."""

    def payload(self, found: Any) -> data.Record:
        """Return what the JSON holds."""

    def tables(self, found: Any) -> dict[str, list[Any]]:
        """Return the rows of each table, with the main table first."""


@dataclass(frozen=True, kw_only=True, repr=False)
class BaseResult(Findings):
    """The methods that all results share.

    `_view` presents this kind of result. `_sheet` and `_rows` work out the math sheet and the rows
    of single sessions, if those are asked for.
    """

    _view: ClassVar[View]
    _sheet: Callable[[], Sheet] | None = field(default=None, compare=False)
    _rows: SessionRows | None = field(default=None, compare=False)

    @classmethod
    def _of(cls, found: AnalysisOutput[Findings]) -> Self:
        """Return the public result for what an analysis has found."""
        return cls(**held_fields(found.findings), _sheet=found.sheet, _rows=found.rows)

    def to_json(self) -> str:
        """Return the object that the command prints with --json."""
        return data.to_json(self._view.payload(self))

    def _json_pieces(self) -> Iterator[str]:
        """Return the same text in pieces, so that a long ledger is never held whole."""
        return data.json_pieces(self._view.payload(self))

    def frames(self) -> "dict[str, pl.DataFrame]":
        """Return every table of the result, by name."""
        return {name: data.to_frame(rows) for name, rows in self._view.tables(self).items() if rows}

    def to_polars(self, table: str | None = None) -> "pl.DataFrame":
        """Return one table: the main one, unless another is named."""
        tables = {name: rows for name, rows in self._view.tables(self).items() if rows}
        if table is not None and table not in tables:
            raise InputError(f'this result has no table "{table}".{suggest(table, tables)}')
        return data.to_frame(tables[table] if table else next(iter(tables.values()), []))

    def plot(self, name: str | None = None) -> "Figure":
        """Return the main chart as a matplotlib Figure, or the one with this name."""
        from simcasino._report.charts.canvas import figure_of

        if not isinstance(name, str | None):
            raise wrong_type(name, "name", "the name of a chart")
        passed_over = []
        for chart in self._charts():
            if name in (None, chart.name):
                if not chart.draw:
                    raise InputError(chart.caption)
                return figure_of(chart)
            passed_over.append(chart.name)
        if name is None:
            raise InputError("this result has nothing to draw")
        raise InputError(f'this result has no chart "{name}".{suggest(name, passed_over)}')

    def _charts(self) -> "Iterator[Chart]":
        """Yield every chart. Those of the math sheet come last, since they take more work."""
        from simcasino._report.charts.selection import charts_of, charts_of_sheet

        yield from charts_of(self)
        if self._sheet:
            yield from charts_of_sheet(self._sheet())

    def write_html(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained page, as --html does."""
        self._write_page(path, Argument.as_given)

    def _write_page(self, path: str | os.PathLike[str], spell: Callable[[Argument], str]) -> None:
        """Write the page, in which any argument that is mentioned is as `spell` gives it."""
        targets.check_page(Path(path), self._game.sources)
        write_text(Path(path), self._page(spell))

    def _page(self, spell: Callable[[Argument], str]) -> str:
        """Return the HTML of that page."""
        from simcasino._report.page import page

        sheet = self._sheet() if self._sheet else None
        return page(self, partial(self._view.document, self), sheet, spell)

    def write_tables(
        self, folder: str | os.PathLike[str], *, format: str = "csv", per_session: bool = False
    ) -> list[Path]:
        """Write every table as "csv" or "parquet", and a manifest, as --out does.

        `per_session` adds one row a session, for which the sessions are played again. An earlier
        export in `folder` is replaced. Returns the files written.
        """
        from simcasino._report.formats.export import Chunks, export

        targets.check_format(format)
        tables: dict[str, Chunks] = {name: [frame] for name, frame in self.frames().items()}
        if per_session:
            if (source := self._session_source()) is None:
                raise InputError("this result has no sessions to list", Argument("per_session"))
            tables[targets.SESSIONS] = source()
        sources = self._game.sources
        return export(Path(folder), tables, format, self._view.payload(self), sources)

    def _session_source(self) -> "Callable[[], Iterable[pl.DataFrame]] | None":
        """Return the function that lists this result's sessions, or None if it has none."""
        return None

    def _row_frames(self) -> "Iterator[pl.DataFrame]":
        """Yield the rows of single sessions, a frame for each chunk that is played again."""
        import polars as pl

        for columns in self._rows() if self._rows else ():
            texts = {key: each.tolist() for key, each in columns.items() if each.dtype == object}
            yield pl.DataFrame(columns | texts, nan_to_null=True)

    def _repr_html_(self) -> str:
        """Return the report and its first few charts, for a notebook."""
        from simcasino._report.charts.selection import charts_of
        from simcasino._report.formats.markup import fragment

        main = (chart for chart in charts_of(self) if not chart.is_detail)
        return fragment(self._with_warnings(), list(islice(main, _NOTEBOOK_CHARTS)))

    def _with_warnings(self) -> Document:
        """Return the report with its warnings at the top, since Python prints them nowhere else."""
        document = self._view.document(self, full=False)
        warnings = (Paragraph("Warning: " + each, "bad") for each in merged(self.warnings))
        document = replace(document, blocks=(*warnings, *document.blocks))
        return document.spelt(lambda hint: _IN_PYTHON.get(hint, hint.as_given()))

    def __repr__(self) -> str:
        """Return the report as a terminal of 80 columns shows it."""
        from rich.console import Console

        from simcasino._report.formats.terminal import show

        text = io.StringIO()
        console = Console(file=text, width=80, color_system=None, force_jupyter=False)
        show(self._with_warnings(), console)
        return text.getvalue().rstrip()
