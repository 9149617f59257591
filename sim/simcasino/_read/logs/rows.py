"""Every row of a log, read by one plan, a block at a time.

Nearly every row fits, and those are read together. The few others are looked at one by one: a row
that cannot be a roll is left out and counted, and anything else is an error with its line.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import numpy as np
import polars as pl

from simcasino._errors import InputError, Place
from simcasino._model.arrays import Ints, Mask
from simcasino._model.log import Part
from simcasino._read.cells.table import CellBlock, Row
from simcasino._read.logs.meanings import (
    EMPTY,
    clean,
    decoded,
    is_date,
    is_error,
    is_number,
    quoted,
    whole,
)
from simcasino._read.logs.plans import LogOptions, ReadingPlan
from simcasino._read.logs.table import COLUMN, SECTION, LogTable, first_cell
from simcasino._read.logs.titles import COMMENT, REMARK, SUMMARY, names_a_section, role_of

# Why a row is left out, in the words of its note. A remark is only counted.
_A_REMARK, _A_HEADING, _INCOMPLETE = "a remark", "a heading", "an incomplete last roll"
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
        if why == _INCOMPLETE or (why != _A_REMARK and len(self._notes) < _LISTED_ROWS):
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
        if is_hashed or re.match(COMMENT, first):
            return "a comment" if any(map(self._reader.is_value, chosen)) else _A_REMARK
        # Beside a table, a row may have expected counts or percentages, or be such as "n,600".
        asides = ("other", "share") if plan.headed else ("count", "result")
        is_aside = plan.amounts and role_of(first) in asides and table.sample != [row]
        is_a_name = (
            table.columns[0].role == "label" and " " in first and role_of(first) == "unknown"
        )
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


class RollsReader(RowSorter):
    """Reads one roll from each row, or in the layouts runs and across, from each cell."""

    _last_line = -1  # of the block before, which may go on in this one with no label

    def parts(self, blocks: Iterable[CellBlock]) -> Iterator[Part]:
        """Yield the rolls of each group, or of each run, in each block."""
        for block, following in pairwise(chain(blocks, [None])):
            if block is not None and len(block := self.without_skipped(block)):
                yield from self._parts_of(block, is_last=following is None)
                self.in_order &= self._plan.layout != "runs" or self._last_line < 0
                self._last_line = block.lines[-1]

    def _parts_of(self, block: CellBlock, is_last: bool) -> Iterator[Part]:
        """Yield a block's rolls. `values` has a column for each, and `order` those to keep."""
        plan, table = self._plan, self._table
        cells, rows, columns = self._cells_of_rolls(block)
        values = np.vstack([self._reader.values(c, plan.kind, die) for die, c in enumerate(cells)])
        is_wrong = (np.abs(values) == EMPTY).any(axis=0) | self._are_inconsistent(block, values)
        kept, headings = self._sorted(block, np.bincount(rows[is_wrong], minlength=len(block)) > 0)
        order = np.flatnonzero(kept[rows])
        if is_wrong[order].any():
            at = int(order[is_wrong[order].argmax()])
            written, line = [each[at] for each in cells], block.lines[rows[at]]
            if not (is_last and at == len(rows) - 1 and self._is_incomplete(written)):
                raise self._fault(block.row(rows[at]), values[:, at], written, line)
            self._leave_out(line, written, _INCOMPLETE)
            order = order[:-1]
        if plan.layout == "runs":
            order = order[np.argsort(columns[order], kind="stable")]
        for at in order[: FIRST_ROLLS - len(self.first)].tolist():
            self.first.append("-".join(each[at] for each in cells))

        parted = [("", order)] if len(order) else []
        if table.by == COLUMN and plan.layout == "runs":
            names = {each.number: each.name for each in table.columns}
            runs = np.unique(columns[order]).tolist()
            parted = [(names.get(n, str(n + 1)), order[columns[order] == n]) for n in runs]
        elif table.by or table.label:
            groups = self._groups(block, kept, headings).gather(rows[order])
            frame = pl.DataFrame({"name": groups, "at": order}).group_by(
                "name", maintain_order=True
            )
            parted = [(name, own.to_numpy()) for name, own in zip(*frame.agg("at"), strict=True)]
        for group, own in parted:
            if plan.kind == "totals":
                yield Part(len(own), totals=values[0].take(own), group=group)
            else:
                yield Part(len(own), faces=values.take(own, axis=1).astype(np.int32), group=group)

    def _cells_of_rolls(self, block: CellBlock) -> tuple[list[pl.Series], Ints, Ints]:
        """Return each roll's cell, or a cell for each of its dice; and its row and its column."""
        rows = np.arange(len(block))
        if not self._plan.is_pooled:
            return [block.column(each.number) for each in self._plan.values], rows, rows[:0]
        rows = rows.repeat(block.widths)
        unused = [c.number for c in self._table.columns if c.cells and c not in self._plan.values]
        is_a_roll = ~np.isin(block.positions, unused) | (block.lines[rows] == self._last_line)
        is_a_roll &= (block.cells != "").to_numpy()
        return [block.cells.filter(is_a_roll)], rows[is_a_roll], block.positions[is_a_roll]

    def _are_inconsistent(self, block: CellBlock, values: Ints) -> Mask:
        """Return which rolls have a wrong total, or a row with a number too many or too few."""
        plan, table = self._plan, self._table
        if plan.is_pooled:
            return np.zeros(values.shape[1], bool)
        first = zip(table.columns, table.sample[0][: table.width], strict=False)
        numbers = [each.number for each, cell in first if is_number(cell) and each != plan.total]
        found: Mask = block.widths <= max(numbers, default=-1)
        if block.widths.max() > table.width:
            is_extra = block.positions >= table.width
            is_extra[is_extra] = decoded(block.cells.filter(is_extra), is_number) == 1
            found |= block.any_in_row(is_extra)
        if plan.total:
            stated = decoded(block.column(plan.total.number), whole)
            found |= (stated != self._reader.sums(values)) & (stated != EMPTY)
        return found

    def _is_incomplete(self, written: Row) -> bool:
        """Return whether a roll in a file has faces for only some of the dice."""
        reader, kind = self._reader, self._plan.kind
        cuts = reader.cuts(written[0]) if kind == "rolls" else [written]
        begun = [list(filter(None, cut)) for cut in cuts if kind != "totals"]
        short = (cut for cut in begun if len(cut) < len(reader.dice))
        are_faces = any(all(reader.fits(cell, "faces") for cell in cut) for cut in short)
        return are_faces and not self._table.cells.in_memory

    def _fault(self, row: Row, values: Ints, written: Row, line: int) -> InputError:
        """Return what is wrong with a roll: one of its cells, its total, or its row's length."""
        place, total = self._table.cells.place(line), self._plan.total
        for die, (cell, value) in enumerate(zip(written, values, strict=False)):
            if abs(value) == EMPTY:
                return self._bad_cell(cell, die, place)
        if total and total.number < len(row) <= self._table.width and row[total.number]:
            if not self._reader.totals:
                return InputError(self._reader.why_not(row[total.number], "totals"), place)
            summed, stated = self._reader.sums(values[:, None])[0], quoted(row[total.number])
            return InputError(f"the dice add up to {summed}, but the total says {stated}", place)
        shape = f"this row has {len(row)} {'cell' if len(row) == 1 else 'cells'}"
        return InputError(f"{shape}, not {self._table.width}: {quoted(','.join(row))}", place)
