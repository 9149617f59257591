"""The top of a log: which rows are data, which is the header, and the columns that they make."""

import re
from collections import deque

import numpy as np

from simcasino import _limits
from simcasino._errors import Argument, InputError, suggest
from simcasino._read.cells.table import CellBlock, CellTable, Row
from simcasino._read.logs.columns import LogColumn
from simcasino._read.logs.meanings import CellReader, clean, is_date, is_error, whole
from simcasino._read.logs.titles import OF_ROLLS, SUMMARY, names_a_section, role_of, value_named

SECTION, COLUMN = "section", "column"  # the ways to part a log that are no column's title
# Why a row is no data, in the words of its note.
COMMENT, HEADING, SUMMARY_ROW = "a comment", "a heading", "a summary"


class LogTable:
    """A table whose header has been found.

    `sample` has the first rows that hold data, from which the `columns` are judged. `asides` has
    the rest of the first rows but the header, by their lines.
    """

    def __init__(self, cells: CellTable, reader: CellReader) -> None:
        self.cells, self.reader = cells, reader
        block = next(cells.blocks, None) or CellBlock.of_rows([])
        rows = [block.row(i, _limits.LOG_COLUMNS) for i in range(min(len(block), _limits.LOG_ROWS))]
        self.is_all_in_sample = len(rows) < _limits.LOG_ROWS
        self._begun_by_values = {n for n, cell in map(first_cell, rows) if reader.is_value(cell)}

        start = 0 if cells.titles is not None else self._rows_down_to_header(rows)
        self.header = rows[start - 1] if start else cells.titles or []
        if start:  # numpy puts "# " before a header
            self.header[0] = self.header[0].removeprefix("# ")
        self.header_line = int(block.lines[start - 1]) if start else 0
        data = [i for i in range(start, len(rows)) if not self.why_no_data(rows[i])]
        self.sample = [rows[i] for i in data]
        asides = sorted(set(range(len(rows))) - {*data, start - 1})
        self.asides = {int(block.lines[i]): rows[i] for i in asides}
        self.width = len(self.header or next(iter(self.sample), []))
        self.first_line = int(block.lines[data[0]]) if data else 0
        self.place = cells.place(self.first_line)
        self.first_block = block.filter(np.arange(len(block)) >= start)
        self.latest_blocks = deque[CellBlock](maxlen=2)  # on which offers are tried as well

        count = max(self.width, *map(len, self.sample), 1)
        self.columns = [LogColumn(n, self.header, self.sample, reader) for n in range(count)]
        self.label: LogColumn | None = None
        self.by = ""

    def part_by(self, by: str) -> None:
        """Set the `label` column that parts the rows, or else set `by` to SECTION or COLUMN."""
        if clean(by) in (SECTION, COLUMN) and clean(by) not in map(clean, self.header):
            self.by = clean(by)
        else:
            self.label = self.column_named(by, "by")

    def column_named(self, name: str, argument: str) -> LogColumn:
        """Return the column with this number from 1, or else with this title."""
        found = [each for each in self.columns if str(each.number + 1) == name]
        found += (each for each in self.columns if clean(each.title) == clean(name) != "")
        if not found:
            hint = suggest(name, [each.name for each in self.columns])
            raise InputError(f'there is no column "{name}".{hint}', Argument(argument))
        return found[0]

    def in_play(self) -> list[LogColumn]:
        """Return the columns that hold values, unless their titles say what else they are."""
        filled = [c for c in self.columns if (c.has_a_number or c.has_a_roll) and c != self.label]
        return [each for each in filled if each.role not in ("round", "label", "other")]

    def why_no_data(self, row: Row) -> str | None:
        """Return why the row cannot be rolls or counts; or None if it is, though with a mistake.

        Its first cell says. Where other rows begin with values, "# 1" is a comment and "Shooter 2"
        a heading. In a column of labels, both are labels.
        """
        reader, (number, first) = self.reader, first_cell(row)
        if self.cells.in_memory and not self.header:
            return None
        is_among_values = number in self._begun_by_values
        start_of_a_comment = r"#(?!\d)" if is_among_values else r"#(?: \D|$)"
        if re.match(start_of_a_comment, first) and not is_error(first):
            return COMMENT
        if re.match(SUMMARY, first):
            return SUMMARY_ROW
        if not reader.is_word(first):
            return None
        if is_among_values and (is_date(first) or names_a_section(first)):
            return HEADING
        may_be_a_roll = reader.mentions_a_roll if is_among_values else reader.is_value
        return None if any(map(may_be_a_roll, row)) else HEADING

    def _rows_down_to_header(self, rows: list[Row]) -> int:
        """Return how many rows there are down to the header, or 0 if there is none.

        It is the last row of titles above the data, with known titles if any row has. Those may be
        below such as "Weight,4", but not below a row that begins with a value.
        """
        data = [index for index, row in enumerate(rows) if not self.why_no_data(row)]
        known, others = 0, 0
        for index, row in enumerate(rows[: max(data, default=0)]):
            below = [rows[later] for later in data if later > index]
            if self._are_words_for(row, below[0]):
                if any(role_of(title) in (*OF_ROLLS, "count", "share") for title in row):
                    known = known if known and index > data[0] else index + 1
                elif index <= data[0]:
                    others = index + 1
            elif index <= data[0] and self._are_numbers_for(row, below):
                is_under_a_header = others and len(rows[others - 1]) >= len(row)
                others = others if is_under_a_header else index + 1
            if self.reader.is_value(first_cell(row)[1]):
                break
        return known or others

    def _are_words_for(self, titles: Row, first: Row) -> bool:
        """Return whether the row has words and no value, and could head this row of data."""
        has_a_word = any(self.reader.is_word(each) or value_named(each) != each for each in titles)
        if not has_a_word or any(map(self.reader.is_value, titles)):
            return False
        if self.cells.by_spaces:  # where a longer row of words is a sentence
            return len(titles) == len(first) and titles[0] != "#"
        return len(titles) > 1 or (len(first) == 1 and not titles[0].startswith("#"))

    def _are_numbers_for(self, titles: Row, below: list[Row]) -> bool:
        """Return whether the row is such as "face,1,2,3,4,5,6", "Roll,1,2" or pandas' ",0,1"."""
        reader, values = self.reader, list(filter(self.reader.is_value, titles))
        numbers = [number for number in map(whole, values) if number is not None]
        is_known = not titles[0] or role_of(titles[0]) != "unknown"
        has_a_corner = is_known and below[0][0] not in ("", titles[0])
        if reader.kind_listed(values):
            are_rolls = all(reader.fits(cell, "faces") for row in below for cell in row[1:])
            if has_a_corner or (numbers == sorted(numbers) and not are_rolls):
                return True
        counts_up = any(numbers == list(range(n, n + len(values))) for n in (0, 1))
        if not counts_up or numbers in ([], [1]) or len(titles) < len(below[0]):
            return False
        # With no index, pandas writes "0,1". That 0 is no roll, and it starts no column of rounds.
        firsts = [whole(row[0]) or 0 for row in below]
        heads_rolls = 0 not in (*firsts, *reader.faces) and firsts != sorted(firsts)
        is_from_pandas = titles[0] == "0" and heads_rolls
        return has_a_corner or is_from_pandas or len(values) > len(reader.dice) + 1


def first_cell(row: Row) -> tuple[int, str]:
    """Return the first cell that is not empty, after the number of its column."""
    return next(((number, cell) for number, cell in enumerate(row) if clean(cell)), (0, ""))
