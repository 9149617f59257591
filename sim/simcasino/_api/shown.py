"""What every result can do."""

import io
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from simcasino._errors import InputError, suggest
from simcasino._report import data
from simcasino._report.document import Document

if TYPE_CHECKING:
    import polars as pl


class View(Protocol):
    """A module of `_report` that presents one kind of findings."""

    def document(self, found: Any, full: bool) -> Document: ...

    def payload(self, found: Any) -> data.Record: ...

    def tables(self, found: Any) -> dict[str, list[Any]]: ...


class Shown:
    _view: ClassVar[View]

    def to_json(self) -> str:
        """The object that the command prints with --json."""
        return data.to_json(self._view.payload(self))

    def frames(self) -> "dict[str, pl.DataFrame]":
        """Every table of the result, by name."""
        return {name: data.to_frame(rows) for name, rows in self._view.tables(self).items() if rows}

    def to_polars(self, table: str | None = None) -> "pl.DataFrame":
        """One table: the main one, unless another is named."""
        tables = {name: rows for name, rows in self._view.tables(self).items() if rows}
        if table is not None and table not in tables:
            raise InputError(f'this result has no table "{table}".{suggest(table, tables)}')
        return data.to_frame(tables[table] if table else next(iter(tables.values()), []))

    def __repr__(self) -> str:
        from rich.console import Console

        from simcasino._report.terminal import show

        text = io.StringIO()
        console = Console(file=text, width=80, color_system=None, force_jupyter=False)
        show(self._view.document(self, False), console)
        return text.getvalue().rstrip()
