"""Rows of text cells, held a block at a time so that a file may be larger than memory.

>>> block = CellBlock.of_rows([["d1", "d2"], ["", ""], ["3", " 4", "late"]]).without_empty_rows()
>>> block.lines.tolist(), block.row(1), block.column(2).to_list()
([1, 3], ['3', '4', 'late'], ['', 'late'])
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from simcasino._errors import Place
from simcasino._model.arrays import Ints, Mask

Row = list[str]


@dataclass(frozen=True, eq=False)
class CellBlock:
    """Some rows, which may differ in length. `cells` has all their cells, end to end."""

    cells: pl.Series
    widths: Ints  # (rows,): how many cells each row has
    lines: Ints  # (rows,): where each row is in its source

    @classmethod
    def of_rows(
        cls,
        rows: Sequence[Any],
        lines: Sequence[int] = (),
        as_text: Callable[[Any], str] | None = None,
    ) -> "CellBlock":
        """Return a block of these rows, which are on lines 1, 2, ... unless `lines` says."""
        values = chain.from_iterable(rows)
        texts = list(map(as_text, values) if as_text else values)
        cells = pl.Series(texts, dtype=pl.String).str.strip_chars()
        widths = np.fromiter(map(len, rows), np.int64, len(rows))
        return cls(cells, widths, np.array(lines or range(1, len(rows) + 1), np.int64))

    @classmethod
    def of_frame(cls, frame: pl.DataFrame, first_line: int) -> "CellBlock":
        """Return a block of a frame's rows, in which a null is an empty cell."""
        height, width = frame.shape
        stripped = frame.with_columns(pl.col(pl.String).str.strip_chars())
        by_column = pl.concat(stripped.cast(pl.String).get_columns()).fill_null("")
        by_row = np.arange(height * width).reshape(width, height).T.ravel()
        return cls(by_column.gather(by_row), np.full(height, width), first_line + np.arange(height))

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def starts(self) -> Ints:
        """Return the place in `cells` at which each row starts."""
        return np.cumsum(self.widths) - self.widths

    @cached_property
    def positions(self) -> Ints:
        """Return the column of each of the `cells`, from 0."""
        return np.arange(len(self.cells)) - self.starts.repeat(self.widths)

    def row(self, index: int, most_cells: int | None = None) -> Row:
        """Return one row, or its first cells, without the empty cells at the end."""
        cells = self.cells.slice(int(self.starts[index]), int(self.widths[index]))
        row: Row = cells.slice(0, most_cells).to_list()
        while row and not row[-1]:
            row.pop()
        return row

    def column(self, number: int) -> pl.Series:
        """Return the cell of each row in this column, from 0. A row too short for it gives ""."""
        reaches = self.widths > number
        if reaches.all():
            return self.cells.gather(self.starts + number)
        places = pl.Series(self.starts + number).scatter(np.flatnonzero(~reaches), None)
        return self.cells.gather(places).fill_null("")

    def filter(self, kept: Mask) -> "CellBlock":
        """Return the rows that are `kept`."""
        if kept.all():
            return self
        cells = self.cells.filter(pl.Series(kept.repeat(self.widths)))
        return CellBlock(cells, self.widths[kept], self.lines[kept])

    def any_in_row(self, of_cells: Mask) -> Mask:
        """Return whether each row has a cell that is marked. There is a mark for each cell."""
        marked_before = np.concatenate([[0], np.cumsum(of_cells)])
        found: Mask = marked_before[self.starts + self.widths] > marked_before[self.starts]
        return found

    def without_empty_rows(self) -> "CellBlock":
        is_filled = self.cells != ""
        if is_filled.all():
            return self.filter(self.widths > 0)
        return self.filter(self.any_in_row(is_filled.to_numpy()))


@dataclass(frozen=True, eq=False)
class CellTable:
    """A file, a sheet or a frame. Its `blocks` can be gone through only once, and none is empty.

    `titles` are those that the source itself gives, as a frame does. They are None for text and
    workbooks, where a header is a row like any other. `notes` grow as the blocks are read.
    """

    source: str
    blocks: Iterator[CellBlock]
    titles: Row | None = None
    sheet: str = ""  # or the keys that lead to it in JSON
    row_word: str = ""  # what a line is called, where it is not a line of text
    is_hidden: bool = False
    by_spaces: bool = False  # whether spaces part the cells, so that a title may be in pieces
    in_memory: bool = False
    notes: list[str] = field(default_factory=list)

    def place(self, line: int = 0) -> Place:
        """Return the place of one of the blocks' lines, or with none, of the whole table."""
        if not self.row_word:
            return Place(self.source, int(line))
        parts = [self.source]
        if self.sheet:
            parts.append(f"sheet {self.sheet}")
        if line:
            parts.append(f"{self.row_word} {line:,}")
        return Place(", ".join(parts))
