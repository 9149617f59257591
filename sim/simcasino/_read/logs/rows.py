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
from simcasino._read.logs.meanings import clean, is_date, is_error, is_number, quoted, whole
from simcasino._read.logs.plans import LogOptions, ReadingPlan
from simcasino._read.logs.table import COMMENT, HEADING, SECTION, SUMMARY_ROW, LogTable, first_cell
from simcasino._read.logs.titles import OF_ROLLS, SUMMARY, names_a_section, role_of

INCOMPLETE = "an incomplete last roll"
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
        self._words, self._notes = set[str](), list[str]()
        self._unlisted, self._skipped = 0, Counter[str]()
        self.left_out, self.first = 0, list[str]()
        self.in_order = True  # whether the parts are in the order of the rolls
        # The first rows are under the last title, or under a lone word such as "Ann".
        above = {line: row for line, row in table.asides.items() if line < table.header_line}
        titles = list(above.values())
        if len(table.header) == 1 and table.columns[0].role == "unknown":
            titles.append(table.header)
        self.group = text_of(titles[-1]) if titles and not table.label else "(unnamed)"
        for line, row in above.items():
            self._leave_out(line, row, table.why_no_data(row) or HEADING)

    def notes(self) -> Iterator[str]:
        """Yield what is to be said of the rows so far."""
        source = self._table.cells.place()
        yield from dict.fromkeys(self._notes)
        if self._unlisted:
            yield f"{source}: {self._unlisted:,} more with no roll were skipped."
        for text, rows in self._skipped.items():
            yield f"{source}: skipped {rows:,} of the rows for holding {quoted(text)}, as asked."

    def _leave_out(self, line: int, row: Row, why: str) -> None:
        self.left_out += 1
        is_prose = text_of(row).strip("#") and not any(map(self._reader.is_value, row))
        if why == COMMENT and is_prose:  # and not "####", which a narrow column shows for a number
            return
        if why == INCOMPLETE or len(self._notes) < _LISTED_ROWS:
            place = self._table.cells.place(line)
            self._notes.append(f"{place}: skipped {quoted(text_of(row))} as {why}.")
        else:
            self._unlisted += 1

    def without_skipped(self, block: CellBlock) -> CellBlock:
        """Return the rows that have no text of `skip` in a chosen column, or in a label before."""
        for text in self._options.skip:
            labels = [each.number for each in self._leading if not self._reader.is_value(text)]
            spelt = [c for c in block.cells.unique() if clean(c).removesuffix(".0") == clean(text)]
            is_chosen = np.isin(block.positions, [*labels, *self._used])
            rows = block.any_in_row(block.cells.is_in(spelt).to_numpy() & is_chosen)
            self._skipped[text] += int(rows.sum())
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
            elif all(role_of(cell) in (*OF_ROLLS, "count") for cell in row if cell) and row[1:]:
                cause = "this header differs from the first. Keep one table to a file or a sheet."
                raise InputError(cause, self._table.cells.place(line))
            elif strays[index]:
                label, place = first_cell(row)[1], self._table.cells.place(line)
                raise MarkedRow(f"{quoted(label)} seems to label something else", place, label)
            elif misfits[index] and not self._plan.amounts:
                break
            if why == HEADING:  # with no roll between them, two make one: "Monday, Shooter 1"
                headings[index] = ", ".join(filter(None, [headings.get(index - 1), text_of(row)]))
        return kept, headings

    def _odd_labels(self, block: CellBlock) -> tuple[Mask, Mask]:
        """Return the rows that begin as comments or summaries do, and those with a stray label.

        That is a name among the numbers of the rounds; another die's, as d6 is beside d20; or a
        name that comes once, below a summary.
        """
        remarks, strays = np.zeros((2, len(block)), bool)
        own_die = f"^(?:{len(self._reader.dice)})?[dD]{len(self._reader.faces)}$"
        for column in self._leading:
            cells = block.column(column.number)
            remarks |= cells.str.contains(f"^#( |$)|{SUMMARY}").to_numpy()
            if column.counts_up() or column.numbers_rounds():
                strays |= cells.str.contains(f"^#|{_A_NAME}").to_numpy()
            elif any(re.match(own_die, cell) for cell in column.distinct):
                is_a_die = cells.str.contains(r"^\d*[dD]\d+")
                strays |= (is_a_die & ~cells.str.contains(own_die)).to_numpy()
            elif remarks.any() and not column.number:
                is_below = cells.str.contains(SUMMARY).cum_sum() > 0
                strays |= (is_below & cells.is_unique() & cells.str.contains(_A_NAME)).to_numpy()
        return remarks, strays

    def _why_no_roll(self, row: Row) -> str | None:
        """Return why the row is no roll by this plan, or None if it is, though with a mistake."""
        table, plan = self._table, self._plan
        if table.cells.in_memory and not plan.amounts:
            return None
        number, first = first_cell(row)
        why = table.why_no_data(row)
        last_role = role_of(first.rpartition(" ")[-1])  # of the first cell's last word
        chosen = [row[each] for each in self._used if each < len(row) and row[each]]
        if clean(text_of(row)).removeprefix("# ") == clean(text_of(table.header)):
            return "the header again"
        if number in self._used and first.startswith("#") and not is_error(first):
            return COMMENT
        # Beside a table are such rows as "Expected", "Percent", "Class total" and "n,600".
        asides = ("other", "share") if plan.headed else ("count", "result")
        is_aside = role_of(first) in asides or last_role == "total"
        if plan.amounts and is_aside and table.sample != [row]:
            return SUMMARY_ROW
        if why == SUMMARY_ROW and table.columns[0].role == "label" and " " in first:
            return None if last_role == "unknown" else why  # "Sum Yi" is a name
        if why == HEADING and len(chosen) == len(self._used) and not names_a_section(first):
            return None if self._may_stand_for_a_roll(row) else why
        is_too_short = chosen == [first] and self._used[1:] and not plan.is_pooled
        if not why and self._reader.is_word(first) and (is_too_short or not chosen):
            return HEADING
        return why or (None if chosen else "no roll")

    def _may_stand_for_a_roll(self, row: Row) -> bool:
        """Return whether words that fill the place of a roll could be more than a heading.

        A spreadsheet makes a date of 3-4. Several cells may head another table. And a word that
        comes again may be such as "crit".
        """
        first, *rest = filter(None, row)
        if is_date(first):
            return self._plan.kind == "rolls"
        is_again = first in self._words
        self._words.add(first)
        return is_again or bool(rest and not self._table.cells.by_spaces)

    def _bad_cell(self, cell: str, die: int, place: Place) -> InputError:
        """Return the error. Its row may be skipped unless that loses a roll, as "7 out" would."""
        reader, cause = self._reader, self._reader.why_not(cell, self._plan.kind, die)
        has_a_roll = is_number(cell) or reader.mentions_a_roll(cell)
        is_a_marker = whole(cell) == 0 or is_error(cell) or (" " in cell and reader.is_word(cell))
        if cell and (is_a_marker or not has_a_roll) and not self._plan.is_pooled:
            return MarkedRow(cause, place, cell)
        return InputError(cause, place)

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
