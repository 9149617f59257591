"""Sorting a log's rows: one that cannot be a roll is left out and counted, and the rest are kept.

The readers of rolls and of counts build on this. To them, a kept row that does not fit is an error.
"""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import polars as pl

from simcasino._errors import InputError, Place
from simcasino._model.arrays import Mask
from simcasino._read.cells.table import CellBlock, Row
from simcasino._read.logs.meanings import (
    clean,
    is_date,
    is_error,
    is_number,
    quoted,
    whole,
)
from simcasino._read.logs.plans import LogOptions, ReadingPlan
from simcasino._read.logs.table import SECTION, LogTable, first_cell
from simcasino._read.logs.titles import REMARK, SUMMARY, names_a_section, role_of

# Why a row is left out, in the words of its note. A remark is only counted.
_A_REMARK, _A_HEADING, INCOMPLETE = "a remark", "a heading", "an incomplete last roll"
_LISTED_ROWS, FIRST_ROLLS = 5, 5  # that a report shows
_A_NAME = r"^\D*\pL\D*$"  # a cell with letters and no digit


class MarkedRow(InputError):
    """A row does not fit, and would be left out if `skip` were given its `marker`."""

    def __init__(self, cause: str, place: Place | None = None, marker: str = "") -> None:
        super().__init__(cause, place)
        self.marker = marker


def text_of(row: Row) -> str:
    """Return the row's cells, with a space between each two."""
    return " ".join(filter(clean, row))


class RowSorter:
    """Leaves out the rows that cannot be rolls by one plan, and parts the rest as `by` says.

    `group` names the rows in hand. `first` has the first rolls or counts, as they are written.
    """

    def __init__(self, table: LogTable, plan: ReadingPlan, options: LogOptions) -> None:
        self._table, self._reader, self._plan, self._options = table, table.reader, plan, options
        self._used = [column.number for column in plan.used]
        self._leading = table.columns[: min(self._used)]
        self._headings, self._notes = set[str](), list[str]()
        self._unlisted, self.skipped = 0, Counter[str]()
        self.left_out, self.first = 0, list[str]()
        self.in_order = True  # whether the parts are in the order of the rolls
        # The first rows are under the last title, or under a lone word such as "Ann".
        titles = list(table.above.values())
        if len(table.header) == 1 and table.columns[0].role == "unknown":
            titles.append(table.header)
        self.group = text_of(titles[-1]) if titles and not table.label else "(unnamed)"
        for line, row in table.above.items():
            self._leave_out(line, row, _A_REMARK if row[0].startswith("#") else "a title")

    def notes(self) -> Iterator[str]:
        """Yield what is to be said of the rows so far."""
        source = self._table.cells.place()
        yield from dict.fromkeys(self._notes)
        if self._unlisted:
            yield f"{source}: {self._unlisted:,} more with no roll were skipped."
        for text, rows in self.skipped.items():
            yield f"{source}: skipped {rows:,} of the rows for holding {quoted(text)}, as asked."

    def _leave_out(self, line: int, row: Row, why: str) -> None:
        self.left_out += 1
        if why == INCOMPLETE or (why != _A_REMARK and len(self._notes) < _LISTED_ROWS):
            place = self._table.cells.place(line)
            self._notes.append(f"{place}: skipped {quoted(text_of(row))} as {why}.")
        elif why != _A_REMARK:
            self._unlisted += 1

    def without_skipped(self, block: CellBlock) -> CellBlock:
        """Return the rows that have no text of `skip` in a chosen column, or in a label before."""
        for text in self._options.skip:
            labels = [each.number for each in self._leading if self._reader.is_word(text)]
            spelt = [c for c in block.cells.unique() if clean(c).removesuffix(".0") == clean(text)]
            is_chosen = np.isin(block.positions, [*labels, *self._used])
            rows = block.any_in_row(block.cells.is_in(spelt).to_numpy() & is_chosen)
            self.skipped[text] += int(rows.sum())
            self.left_out += int(rows.sum())
            block = block.filter(~rows)
        return block

    def _sorted(self, block: CellBlock, misfits: Mask) -> tuple[Mask, dict[int, str]]:
        """Return which rows are kept, and the headings by their rows.

        For rolls, a misfit that is kept is an error, so no row after it is looked at.
        """
        kept, headings = np.ones(len(block), bool), dict[int, str]()
        remarks, strays = self._odd_labels(block)
        for index in np.flatnonzero(misfits | remarks | strays).tolist():
            row, line = block.row(index), block.lines[index]
            if why := self._why_no_roll(row):
                kept[index] = False
                self._leave_out(line, row, why)
            elif strays[index]:
                label, place = first_cell(row)[1], self._table.cells.place(line)
                raise MarkedRow(f"{quoted(label)} seems to label something else", place, label)
            elif misfits[index] and not self._plan.amounts:
                break
            if why == _A_HEADING:  # with no roll between them, two make one: "Monday, Shooter 1"
                headings[index] = ", ".join(filter(None, [headings.get(index - 1), text_of(row)]))
        return kept, headings

    def _odd_labels(self, block: CellBlock) -> tuple[Mask, Mask]:
        """Return the rows that begin as comments or summaries do, and those with a stray label.

        That is a name among the numbers of the rounds; another die's, as d6 is beside d20; or a
        name that comes once, below a summary.
        """
        remarks, strays = np.zeros((2, len(block)), bool)
        own_die = f"d{len(self._reader.faces)}"
        for column in self._leading:
            cells = block.column(column.number)
            remarks |= cells.str.contains(REMARK).to_numpy()
            if column.counts_up() or column.numbers_rounds():
                strays |= cells.str.contains(_A_NAME).to_numpy()
            elif own_die in map(clean, column.distinct):
                dice = cells.str.to_lowercase()
                strays |= (dice.str.contains(r"^d\d+$") & (dice != own_die)).to_numpy()
            elif remarks.any() and not column.number:
                is_below = cells.str.contains(SUMMARY).cum_sum() > 0
                strays |= (is_below & cells.is_unique() & cells.str.contains(_A_NAME)).to_numpy()
        return remarks, strays

    def _why_no_roll(self, row: Row) -> str | None:
        """Return why the row is no roll, or None if it is one, with or without a mistake."""
        plan, table = self._plan, self._table
        if table.cells.in_memory and not plan.amounts:
            return None
        chosen = [cell for number, cell in enumerate(row) if number in self._used and clean(cell)]
        position, first = first_cell(row)
        if list(map(clean, table.titles_in(row or [""]))) == list(map(clean, table.header)):
            return "the header again"
        is_hashed = position in self._used and first.startswith("#") and not is_error(first)
        if is_hashed or table.is_a_comment(row):
            return "a comment" if any(map(self._reader.is_value, chosen)) else _A_REMARK
        # Beside a table, a row may have expected counts or percentages, or be such as "n,600".
        asides = ("other", "share") if plan.headed else ("count", "result")
        is_aside = plan.amounts and role_of(first) in asides and table.sample != [row]
        is_among_labels = table.columns[0].role == "label"
        is_a_name = is_among_labels and " " in first and role_of(first) == "unknown"
        if is_aside or (re.match(SUMMARY, first) and not is_a_name):  # as "Sum Yi" is
            return "a summary"
        if not self._reader.is_word(first):
            return None if chosen else "no roll"
        is_a_heading = self._is_a_heading(chosen) if position in self._used else not chosen
        return _A_HEADING if is_a_heading else None

    def _is_a_heading(self, chosen: Row) -> bool:
        """Return whether a row's chosen cells, the first of which is a word, cannot be a roll."""
        first, reader, fills_the_row = chosen[0], self._reader, len(chosen) == len(self._used)
        if is_date(first):  # of a day's rolls, unless a spreadsheet has made it out of 3-4
            return self._plan.kind != "rolls"
        are_words = all(map(reader.is_word, chosen))
        if are_words and fills_the_row and chosen[1:] and not self._table.cells.by_spaces:
            return False  # it is another header, or such as "NA,NA"
        if names_a_section(first) or not (chosen[1:] or fills_the_row or self._plan.is_pooled):
            return True
        # A word that comes again in the place of a roll may stand for one, as "crit" does.
        is_again = first in self._headings and fills_the_row
        self._headings.add(first)
        return are_words and not (is_again or any(map(reader.mentions_a_roll, chosen)))

    def _bad_cell(self, cell: str, die: int, place: Place) -> InputError:
        """Return the error. Its row may be skipped unless that loses a roll, as "7 out" would."""
        reader, cause = self._reader, self._reader.why_not(cell, self._plan.kind, die)
        has_a_roll = whole(cell) != 0 and (is_number(cell) or reader.mentions_a_roll(cell))
        is_a_heading = reader.is_word(cell) and self._table.asides.count([cell]) == 1
        if not cell or self._plan.is_pooled or (has_a_roll and not is_a_heading):
            return InputError(cause, place)
        return MarkedRow(cause, place, cell)

    def _groups(self, block: CellBlock, kept: Mask, headings: dict[int, str]) -> pl.Series:
        """Return each row's group. A label that is left empty stands for the one above."""
        if self._table.label:
            labels = block.column(self._table.label.number).scatter(np.flatnonzero(~kept), None)
        elif self._table.by == SECTION:
            labels = pl.Series(list(map(headings.get, range(len(block)))), dtype=pl.String)
        else:
            return pl.repeat("", len(block), eager=True)
        labels = labels.replace("", None).fill_null(strategy="forward").fill_null(self.group)
        self.group = labels[-1]
        return labels
