"""The top of a log: its header, and what its first rows show of each column."""

import math
import re
from collections import deque
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from simcasino import _limits
from simcasino._errors import Argument, InputError, first_few, suggest
from simcasino._read.cells.table import CellBlock, CellTable, Row
from simcasino._read.logs.meanings import CellKind, CellReader, clean, is_number, quoted, whole
from simcasino._read.logs.titles import COMMENT, OF_ROLLS, SUMMARY, role_of, value_named, words_in

SECTION, COLUMN = "section", "column"  # the ways to part a log that are no column's title
CHANCE = 0.001  # What fair rolls would show less often is not rolls. It is the verdict's own rate.


class LogColumn:
    """`every` has a cell for each of the first rows, and `cells` are those that are not empty.

    `number` is from 0. `name` is for an option: the title if it will serve, or the number from 1.
    """

    def __init__(self, number: int, header: Row, rows: list[Row], reader: CellReader) -> None:
        self.number, self.reader = number, reader
        title, *self.every = (row[number] if number < len(row) else "" for row in [header, *rows])
        serves = list(map(clean, header)).count(clean(title)) == 1 and not is_number(title)
        self.title = title
        self.name = title if title and serves and "," not in title else str(number + 1)
        self.cells = list(filter(clean, self.every))
        self.distinct = list(dict.fromkeys(self.cells))
        self.numbers = [value for value in map(whole, self.cells) if value is not None]
        self.has_a_number = any(map(is_number, self.distinct))
        self.has_a_roll = any(map(reader.may_be_a_roll, self.distinct))
        dice, words = [words_in(die.name) for die in reader.dice], words_in(title)
        self.die = dice.index(words) if words in dice else None  # the one that the title names
        self.title_number = whole(words[-1]) if words else None  # as in "Die 2"
        self.role = role_of(title) if self.die is None else "die"
        if self.role == "count" and number < len(header) - 1 and self.counts_up():
            self.role = "round"  # as in "n,d1,d2"

    def has_only(self, kind: CellKind) -> bool:
        """Return whether every cell is of this kind."""
        return all(self.reader.fits(cell, kind) for cell in self.distinct)

    def counts_up(self) -> bool:
        """Return whether it counts by ones from 0 or 1, and perhaps starts again."""
        if self.role in ("die", "face", "total") or len(set(self.numbers)) < 2:
            return False
        start = self.numbers[0]
        return start in (0, 1) and all(b in (a + 1, start) for a, b in pairwise(self.numbers))

    def numbers_rounds(self) -> bool:
        """Return whether it counts up for too long to be chance, or climbs past the dice."""
        rising = sorted(set(self.numbers))
        if self.counts_up() and is_no_accident(len(rising), self.reader):
            return True
        beyond = (n for n in rising if n > 1 and not self.reader.may_be_a_roll(str(n)))
        return self.numbers in (rising, rising[::-1]) and len(list(beyond)) > 1

    def lists_values(self) -> bool:
        """Return whether it lists faces or totals as a table does: once, or once for each set."""
        listed = len(self.distinct)
        if listed < 2 or self.cells != self.distinct * (len(self.cells) // listed):
            return False
        if self.reader.kind_listed(self.distinct):
            return True
        if self.counts_up() or not (self.has_only("faces") or self.has_only("totals")):
            return False
        # It lacks some values. This is the chance that rolls would all differ, and be so ordered.
        values = max(len(self.reader.faces), len(self.reader.totals))
        ways = math.comb if self.numbers == sorted(self.numbers) else math.perm
        return listed == len(self.cells) and ways(values, listed) / values**listed < CHANCE


class LogTable:
    """A table whose header has been found.

    `above` has the titles before the data, by their lines. `sample` has the first rows that hold
    data, from which the `columns` are judged, and `asides` has the rest of the first rows.
    """

    def __init__(self, cells: CellTable, reader: CellReader) -> None:
        self.cells, self.reader = cells, reader
        block = next(cells.blocks, None) or CellBlock.of_rows([])
        rows = [block.row(i, _limits.LOG_COLUMNS) for i in range(min(len(block), _limits.LOG_ROWS))]
        self.is_all_in_sample = len(rows) < _limits.LOG_ROWS
        self._begun_by_values = {n for n, cell in map(first_cell, rows) if reader.is_value(cell)}

        found = self._find_header(rows) if cells.titles is None else None
        if found is None:
            self.header, self.header_line = cells.titles or [], 0
            start = next((i for i, row in enumerate(rows) if not self._is_a_title(row)), len(rows))
        else:
            self.header, self.header_line = self.titles_in(rows[found]), int(block.lines[found])
            start = found + 1
        self.above = {int(block.lines[i]): rows[i] for i in range(start) if i != found}
        self.sample = [row for row in rows[start:] if self._is_data(row)]
        self.asides = [row for row in rows[start:] if not self._is_data(row)]
        self.width = len(self.header or next(iter(self.sample), []))
        self.place = cells.place(block.lines[start] if start < len(block) else 0)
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

    def titles_in(self, row: Row) -> Row:
        """Return the row without the "# " that numpy puts before a header."""
        if row[0] == "#" and self.cells.by_spaces and 0 in self._begun_by_values:
            return row[1:] or row
        return [row[0].removeprefix("# "), *row[1:]]

    def is_a_comment(self, row: Row) -> bool:
        """Return whether it begins with "# ". If no row begins with a value, "# 3" is a label."""
        number, first = first_cell(row)
        is_a_label = re.fullmatch("# [0-9]+", first) and number not in self._begun_by_values
        return bool(re.match(COMMENT, first)) and not is_a_label

    def _is_data(self, row: Row) -> bool:
        """Return whether the row has a value, and does not begin as a remark does."""
        number, first = first_cell(row)
        is_out_of_place = number in self._begun_by_values and self.reader.is_word(first)
        is_a_remark = is_out_of_place or self.is_a_comment(row) or re.match(SUMMARY, first)
        return self.cells.in_memory or (any(map(self.reader.is_value, row)) and not is_a_remark)

    def _is_a_title(self, row: Row) -> bool:
        """Return whether the row begins with a word, and has nothing that could be a roll."""
        has_a_roll = self._is_data(row) or any(map(self.reader.may_be_a_roll, row))
        return self.reader.is_word(first_cell(row)[1]) and not has_a_roll

    def _find_header(self, rows: list[Row]) -> int | None:
        """Return the index of the row of titles nearest the data, with known titles if any has.

        Known titles may be below such as "Table,4", but not below a row that begins with a value.
        """
        data = [index for index, row in enumerate(rows) if self._is_data(row)]
        known, others = [], []
        for index, row in enumerate(rows[: max(data, default=0)]):
            titles, below = self.titles_in(row), [rows[later] for later in data if later > index]
            if self._are_words_for(titles, below[0]):
                if any(role_of(title) in (*OF_ROLLS, "count", "share") for title in titles):
                    known.append(index)
                elif index < data[0] and (titles == row or titles[1:]):  # and is no comment
                    others.append(index)
            elif index <= data[0] and not others and self._are_numbers_for(titles, below):
                others.append(index)
            if self.reader.is_value(first_cell(row)[1]):
                break
        return min(known or others, key=lambda index: abs(index - data[0]), default=None)

    def _are_words_for(self, titles: Row, first: Row) -> bool:
        """Return whether the row has words and no value, and could head this row of data."""
        has_a_word = any(self.reader.is_word(each) or value_named(each) != each for each in titles)
        if not has_a_word or any(map(self.reader.is_value, titles)):
            return False
        if self.cells.by_spaces:  # where a longer row of words is a sentence
            return len(titles) == len(first)
        return len(titles) > 1 or len(first) == 1

    def _are_numbers_for(self, titles: Row, below: list[Row]) -> bool:
        """Return whether the row is such as "face,1,2,3,4,5,6", "Roll,1,2" or pandas' ",0,1"."""
        reader, values = self.reader, list(filter(self.reader.is_value, titles))
        counted, size = [whole(cell) for cell in values], len(values)
        numbers = (cell for row in below for cell in row[1:] if is_number(cell))
        are_faces_below = all(reader.fits(each, "faces") for each in numbers)
        # A bare row with every face, in no order, may well be the first of many rows of rolls.
        listed = [number for number in counted if number is not None]
        is_in_order = listed in (sorted(listed), sorted(listed, reverse=True))
        may_be_rolls = titles == values and not is_in_order and len(below) > 1
        if reader.kind_listed(values) and not (are_faces_below or may_be_rolls):
            return True
        if values and counted == list(range(size)):
            # With no index, pandas writes "0,1". That 0 is no roll, and heads no index or marks.
            firsts = [whole(row[0]) or 0 for row in below]
            heads_rolls = 0 not in (*firsts, *reader.faces) and firsts != sorted(firsts)
            if not titles[0] or (titles == values and heads_rolls):
                return True
        is_titled = role_of(titles[0]) in (*OF_ROLLS, "round") and len(titles) == size + 1 > 2
        is_long = is_no_accident(size, reader) and size > len(reader.dice) + 1
        counts_up = counted in (list(range(size)), list(range(1, size + 1)))
        return counts_up and (is_titled or is_long) and len(titles) >= len(below[0])


def values_in_titles(columns: Sequence[LogColumn]) -> Sequence[LogColumn]:
    """Return the columns whose titles name every face or every total, or none if they do not."""
    reader = columns[0].reader
    headed = [each for each in columns if reader.may_be_a_roll(value_named(each.title))]
    return headed if reader.kind_listed([value_named(each.title) for each in headed]) else []


def first_cell(row: Row) -> tuple[int, str]:
    """Return the first cell that is not empty, after the number of its column."""
    return next(((number, cell) for number, cell in enumerate(row) if clean(cell)), (0, ""))


def is_no_accident(matches: int, reader: CellReader) -> bool:
    """Return whether fair rolls would seldom give the value foretold so many times running."""
    return matches * math.log(max(len(die.ways) for die in reader.dice)) > -math.log(CHANCE)


def named(columns: Sequence[LogColumn]) -> str:
    """Return such as 'columns "d1", "d2"', or 'column 3'."""
    names = [each.name if each.name.isdecimal() else quoted(each.name) for each in columns]
    return f"{'column' if len(names) == 1 else 'columns'} {first_few(names)}"
