"""Tables that say how often each face, total or whole roll came, as counts or as shares.

Whichever way a table runs, it is taken apart into series: a column, a row of tallies or a whole
grid. A value that comes again starts another set, whose shares add up to 1 by themselves. A group's
series are added up, except that there may be one for each die.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np

from simcasino import _limits
from simcasino._errors import InputError, Place, first_few
from simcasino._model.log import Counts, Part
from simcasino._read.cells.table import CellBlock, Row
from simcasino._read.logs.columns import in_order_of_dice, named, titled
from simcasino._read.logs.meanings import clean, is_number, number, quoted, whole
from simcasino._read.logs.rows import FIRST_ROLLS, RowSorter
from simcasino._read.logs.shares import apportioned, stated_rolls
from simcasino._read.logs.sums import RunningSums
from simcasino._read.logs.table import COLUMN
from simcasino._read.logs.titles import role_of

_SeriesKey = tuple[str, int, int]  # its group, its column or row, and the sets before it there
_Series = dict[Any, Decimal]  # how often each face, total or whole roll came


class CountsReader(RowSorter):
    """Reads a table by one plan."""

    def parts(self, blocks: Iterable[CellBlock]) -> Iterator[Part]:
        """Yield the counts of each group."""
        dice = len(self._reader.dice) if self._is_by_die else 1
        tallies = defaultdict[str, list[Counter[Any]]](lambda: [Counter() for _ in range(dice)])
        for (group, position, _), series in self._series(blocks).items():
            counts = self._counts(list(series.values()))
            tallies[group][position % dice].update(dict(zip(series, counts, strict=True)))
        for group, own in tallies.items():
            yield self._part(own, group)

    @cached_property
    def _is_by_die(self) -> bool:
        """Return whether the table has a column, or a named row, for each of several dice."""
        plan, dice = self._plan, [die.name for die in self._reader.dice]
        if plan.kind != "faces" or plan.is_of_whole_rolls or self._table.by == COLUMN:
            return False
        labels = self._table.columns[0].every
        are_named = labels == dice or list(map(role_of, labels)) == ["die"] * len(dice)
        return are_named if plan.headed else len(plan.amounts) == len(dice)

    def _series(self, blocks: Iterable[CellBlock]) -> dict[_SeriesKey, _Series]:
        """Return each series of the table."""
        plan, table = self._plan, self._table
        amounts = plan.amounts if plan.headed else in_order_of_dice(plan.amounts)
        may_have_sets = any(c.cells and c not in plan.used for c in table.columns)
        may_have_sets |= max(table.asides, default=0) > table.first_line
        found = defaultdict[_SeriesKey, _Series](lambda: defaultdict(Decimal))
        times_seen = Counter[object]()
        for row_number, (group, row, place) in enumerate(self._rows(blocks)):
            for index, column in enumerate(amounts):
                cells, amount = [row[each.number] for each in plan.values], row[column.number]
                position, name = index, column.name
                if plan.headed:  # a whole grid is one series, and so is each row of tallies
                    cells.append(plan.headed[index])
                    position, name = (0 if plan.values else row_number), row[0]
                if len(self.first) < FIRST_ROLLS and (plan.headed or index == 0):
                    self.first.append(f"{'-'.join(cells)}: {amount}")
                value = self._value_of(cells, place)
                own_group = name if table.by == COLUMN else group
                entry = own_group, position, value, self._reader.twin(cells[0])
                if times_seen[entry] and not may_have_sets:
                    remedy = "Remove one, or add a column that names each set."
                    raise InputError(f"this value is counted twice. {remedy}", place)
                # Among several columns, a blank is a count of none, or a face that a die lacks.
                if len(amounts) == 1 or clean(amount) not in ("", "-"):
                    series = found[own_group, position, times_seen[entry]]
                    series[value] += self._amount_in(amount, place)
                times_seen[entry] += 1
        return found

    def _value_of(self, cells: Row, place: Place) -> Any:
        """Return what one cell means, or for a cell for each die, the index of each face."""
        meanings: list[Any] = [self._reader.index(cell, die) for die, cell in enumerate(cells)]
        if len(cells) == 1:
            meanings = [self._reader.meaning(cells[0], self._plan.kind)]
        if None in meanings:
            die = meanings.index(None)
            raise self._bad_cell(cells[die], die, place)
        return meanings[0] if len(cells) == 1 else tuple(meanings)

    def _amount_in(self, cell: str, place: Place) -> Decimal:
        amount, is_a_share = number(cell), self._plan.layout == "shares"
        if amount is not None and amount >= 0 and (is_a_share or whole(cell) is not None):
            return amount
        what = "share, such as 0.17 or 17%" if is_a_share else "count. Write a whole number, or 0."
        raise InputError(f"{quoted(cell)} is not a {what}", place)

    def _rows(self, blocks: Iterable[CellBlock]) -> Iterator[tuple[str, Row, Place]]:
        """Yield each row of counts, padded, with its group."""
        table, in_all = self._table, 0
        sums = RunningSums(table, self._plan, is_asked=bool(self._options.layout))
        for block in filter(len, map(self.without_skipped, blocks)):
            if (in_all := in_all + len(block)) > _limits.COUNT_ROWS:
                cause = f"a table of counts has a limit of {_limits.COUNT_ROWS:,} rows"
                raise InputError(cause, table.cells.place())
            kept, headings = self._sorted(block, np.ones(len(block), bool))
            for index, group in enumerate(self._groups(block, kept, headings)):
                row = block.row(index) + [""] * len(table.columns)
                place = table.cells.place(block.lines[index])
                if not kept[index]:
                    sums.check_total(row, place)
                elif any(map(is_number, row[table.width :])):
                    raise InputError("this row is too long. Write counts without commas.", place)
                elif sums.closes_with(row):
                    self._leave_out(block.lines[index], row, "the sum of the rows above")
                else:
                    sums.add(row, place)
                    yield group, row, place

    def _counts(self, amounts: list[Decimal]) -> list[int]:
        """Return how often each value of a series came."""
        plan = self._plan
        if plan.layout != "shares":
            return list(map(int, amounts))
        size = self._options.count or stated_rolls(self._table)
        if plan.kind == "faces" and not (self._is_by_die or plan.is_of_whole_rolls):
            size *= len(self._reader.dice)
        counts, blur = apportioned(amounts, size, self._table.place)
        if blur > 0.5:
            self._note(f"the shares give each count only to within {math.ceil(blur)}")
        return counts

    def _part(self, tallies: list[Counter[Any]], group: str) -> Part:
        """Return the counts of a group: a tally for each die, or else just one."""
        plan, dice, sizes = self._plan, self._reader.dice, [tally.total() for tally in tallies]
        if not 0 < min(sizes) <= max(sizes) <= _limits.NUMBER:
            cause = f"the counts must add up to between 1 and {_limits.NUMBER:,}"
            raise InputError(cause, self._table.cells.place())
        if plan.is_of_whole_rolls:
            seen = +tallies[0]  # without the counts of 0
            faces = np.array(list(seen), np.int32).T
            return Part(sizes[0], faces=faces, times=np.array(list(seen.values())), group=group)
        is_said = plan.headed or self._options.columns or not titled(plan.amounts, "unknown")
        if tallies[1:] and not is_said:
            self._note(f"took {named(plan.amounts)} for the counts of each die in turn")
        if min(sizes) < max(sizes):
            self._note("the dice were not all rolled the same number of times")
        checked = tuple(map(self._checked, tallies, range(len(dice))))
        if plan.kind == "totals":
            return Part(sizes[0], counts=Counts("totals", checked), group=group)
        if len(tallies) == len(dice):
            return Part(max(sizes), counts=Counts("dice", checked), group=group)
        if any(die.ways != dice[0].ways for die in dice):
            cause = "these dice differ, so their faces cannot be pooled. Give counts for each die."
            raise InputError(cause, self._table.place)
        return Part(-(-sizes[0] // len(dice)), counts=Counts("pooled", checked), group=group)

    def _checked(self, tally: Counter[Any], die: int) -> dict[Any, int]:
        """Return the tally. Refuse faces that the die lacks, and note values with no count."""
        reader = self._reader
        values: Any = reader.totals if self._plan.kind == "totals" else reader.dice[die].ways
        for face in tally.keys() - values:
            if tally.pop(face):
                raise InputError(reader.why_not(str(face), "faces", die), self._table.place)
        if missing := [str(value) for value in values if value not in tally]:
            self._note(f"there is no count for {first_few(missing)}, so 0 was assumed")
        return dict(tally)

    def _note(self, text: str) -> None:
        self._notes.append(f"{self._table.cells.source}: {text}.")
