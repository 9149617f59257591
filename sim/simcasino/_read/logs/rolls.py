"""The rolls of a log, read by one plan, a block at a time.

Nearly every row fits, and those are read together. Only the few others are looked at one by one.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from simcasino._errors import InputError
from simcasino._model.arrays import Ints, Mask
from simcasino._model.log import Part
from simcasino._read.cells.table import CellBlock, Row
from simcasino._read.logs.meanings import EMPTY, decoded, is_number, quoted, whole
from simcasino._read.logs.rows import FIRST_ROLLS, INCOMPLETE, RowSorter
from simcasino._read.logs.table import COLUMN


class _WrittenRolls(NamedTuple):
    """The places in a block where a plan expects a roll."""

    cells: list[pl.Series]  # one series, or one for each die, with a cell for each roll
    rows: Ints  # (rolls,)
    columns: Ints  # (rolls,), or empty if each row is one roll

    def cells_of(self, roll: int) -> Row:
        return [each[roll] for each in self.cells]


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
        """Yield a block's rolls. `values` has a column for each, and `order` has those to keep."""
        written, kind = self._written_rolls(block), self._plan.kind
        by_die = [self._reader.values(cells, kind, die) for die, cells in enumerate(written.cells)]
        values = np.vstack(by_die)
        is_wrong = (np.abs(values) == EMPTY).any(axis=0) | self._are_inconsistent(block, values)
        misfit_rows = np.bincount(written.rows[is_wrong], minlength=len(block)) > 0
        kept_rows, headings = self._sorted(block, misfit_rows)
        order = np.flatnonzero(kept_rows[written.rows])

        if is_wrong[order].any():
            wrong = int(order[is_wrong[order].argmax()])
            cells, row = written.cells_of(wrong), written.rows[wrong]
            ends_the_log = is_last and wrong == len(written.rows) - 1
            if not (ends_the_log and self._is_incomplete(cells)):
                raise self._fault(block.row(row), values[:, wrong], cells, block.lines[row])
            self._leave_out(block.lines[row], cells, INCOMPLETE)
            order = order[:-1]

        if self._plan.layout == "runs":  # which are read down each column in turn
            order = order[np.argsort(written.columns[order], kind="stable")]
        for roll in order[: FIRST_ROLLS - len(self.first)].tolist():
            self.first.append("-".join(written.cells_of(roll)))
        is_parted = self._table.by or self._table.label
        groups = self._groups(block, kept_rows, headings) if is_parted else None
        for group, own in self._parted(written, order, groups):
            if kind == "totals":
                yield Part(len(own), totals=values[0].take(own), group=group)
            else:
                yield Part(len(own), faces=values.take(own, axis=1).astype(np.int32), group=group)

    def _parted(
        self, written: _WrittenRolls, order: Ints, groups_of_rows: pl.Series | None
    ) -> Iterator[tuple[str, Ints]]:
        """Yield the name of each group, with those of the rolls in `order` that are its own."""
        table = self._table
        if table.by == COLUMN and self._plan.layout == "runs":
            names, columns = {c.number: c.name for c in table.columns}, written.columns[order]
            for number in np.unique(columns).tolist():
                yield names.get(number, str(number + 1)), order[columns == number]
        elif groups_of_rows is not None:
            names_of_rolls = groups_of_rows.gather(written.rows[order])
            frame = pl.DataFrame({"name": names_of_rolls, "rolls": order})
            by_name = frame.group_by("name", maintain_order=True).agg("rolls")
            for name, own in zip(by_name["name"], by_name["rolls"], strict=True):
                yield name, own.to_numpy()
        elif len(order):
            yield "", order

    def _written_rolls(self, block: CellBlock) -> _WrittenRolls:
        """Return the chosen columns, or in a pooled layout every filled cell but the labels."""
        plan, rows = self._plan, np.arange(len(block))
        if not plan.is_pooled:
            cells = [block.column(each.number) for each in plan.values]
            return _WrittenRolls(cells, rows, rows[:0])
        rows = rows.repeat(block.widths)
        unused = [c.number for c in self._table.columns if c.cells and c not in plan.values]
        is_a_roll = ~np.isin(block.positions, unused) | (block.lines[rows] == self._last_line)
        is_a_roll &= (block.cells != "").to_numpy()
        cells = [block.cells.filter(is_a_roll)]
        return _WrittenRolls(cells, rows[is_a_roll], block.positions[is_a_roll])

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
            if self._options.columns:  # which say that cells further off are no rolls
                is_extra = block.positions == table.width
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
