"""Tables that say how often each face, total or whole roll came, as counts or as shares.

Whichever way a table runs, it is taken apart into series, each of which counts a value once: a
column, a row of tallies or a whole grid. A value that comes again starts another set. A group's
series are added up, except that there may be one for each die.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from simcasino import _limits
from simcasino._errors import Argument, InputError, Message, Place, first_few
from simcasino._model.log import Counts, Part
from simcasino._read.cells.table import CellBlock, Row
from simcasino._read.logs.layouts import in_order_of_dice
from simcasino._read.logs.meanings import clean, is_number, quoted, whole
from simcasino._read.logs.rows import FIRST_ROLLS, MarkedRow, RowSorter
from simcasino._read.logs.table import COLUMN, named
from simcasino._read.logs.titles import role_of

_SHARE = re.compile(r"([0-9]*\.?[0-9]+(?:e[-+]?[0-9]{1,2})?)\.? ?(%?)")
_COUNT = r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)"
_ROLLS = r"(?:rolls|throws|trials|rounds)"
_STATED = re.compile(
    rf"\b(?:n|{_ROLLS})\b\W{{1,3}}{_COUNT}(?![.0-9])|(?<![.0-9]){_COUNT}[ ,]{_ROLLS}"
)
_MOST_BLUR = 0.6  # of a count's SD; rounding this coarse adds an eighth to a chi-square


class _Entry(NamedTuple):
    value: Any  # a face, a total, or the index of each die's face
    twin: str  # its spelling, where two such as 0 and 00 are one face
    amount: str
    place: Place


class _Series(NamedTuple):
    group: str
    position: int  # among the columns of counts, or the rows of tallies
    repeat: int  # how many sets came before it there


class CountsReader(RowSorter):
    """Reads a table by one plan."""

    def parts(self, blocks: Iterable[CellBlock]) -> Iterator[Part]:
        """Yield the counts of each group."""
        for group, own in self.tallies(blocks).items():
            yield self._part(own, group)

    def tallies(self, blocks: Iterable[CellBlock]) -> dict[str, list[Counter[Any]]]:
        """Return, for each group, how often each value came: for each die, or else just once."""
        dice = len(self._reader.dice) if self._is_by_die() else 1
        tallies = defaultdict[str, list[Counter[Any]]](lambda: [Counter() for _ in range(dice)])
        for series, entries in self._series(blocks).items():
            are_shares = self._plan.layout == "shares"
            counts = self._from_shares(entries) if are_shares else map(_count_in, entries)
            for entry, count in zip(entries, counts, strict=True):
                tallies[series.group][series.position % dice][entry.value] += count
        return tallies

    def _is_by_die(self) -> bool:
        """Return whether the table has a column, or a named row, for each of several dice."""
        plan, dice = self._plan, [die.name for die in self._reader.dice]
        if plan.kind != "faces" or plan.is_of_whole_rolls or self._table.by == COLUMN:
            return False
        labels = self._table.columns[0].every
        are_named = labels == dice or list(map(role_of, labels)) == ["die"] * len(dice)
        return are_named if plan.headed else len(plan.amounts) == len(dice)

    def _series(self, blocks: Iterable[CellBlock]) -> dict[_Series, list[_Entry]]:
        """Return the entries of each series."""
        plan, table = self._plan, self._table
        may_have_sets = table.asides or any(c.cells and c not in plan.used for c in table.columns)
        found, times_seen = defaultdict[_Series, list[_Entry]](list), Counter[object]()
        for group, position, entry in self._entries(blocks):
            key = group, position, entry.value, entry.twin
            if times_seen[key] and not may_have_sets:
                remedy = "Remove one, or add a column that names each set."
                raise InputError(f"this value is counted twice. {remedy}", entry.place)
            # Among several columns, a blank is a count of none, or a face that a die lacks.
            if len(plan.amounts) == 1 or clean(entry.amount) not in ("", "-"):
                found[_Series(group, position, times_seen[key])].append(entry)
            times_seen[key] += 1
        return found

    def _entries(self, blocks: Iterable[CellBlock]) -> Iterator[tuple[str, int, _Entry]]:
        """Yield each cell that says how often, after its group and the position of its series."""
        plan, amounts = self._plan, self._plan.amounts
        if self._is_by_die() and plan.values:
            amounts = in_order_of_dice(amounts)
        for row_number, (group, row, place) in enumerate(self._rows(blocks)):
            for index, column in enumerate(amounts):
                cells = [row[each.number] for each in plan.values]
                if plan.headed:  # a whole grid is one series, and so is each row of tallies
                    cells.append(plan.headed[index])
                    position, name = (0 if plan.values else row_number), row[0]
                else:
                    position, name = index, column.name
                amount, twin = row[column.number], self._reader.twin(cells[0])
                if len(self.first) < FIRST_ROLLS and (plan.headed or index == 0):
                    self.first.append(f"{'-'.join(cells)}: {amount}")
                entry = _Entry(self._value_of(cells, place), twin, amount, place)
                yield (name if self._table.by == COLUMN else group), position, entry

    def _value_of(self, cells: Row, place: Place) -> Any:
        """Return what one cell means, or for a cell for each die, the index of each face."""
        meanings: list[Any] = [self._reader.index(cell, die) for die, cell in enumerate(cells)]
        if len(cells) == 1:
            meanings = [self._reader.meaning(cells[0], self._plan.kind)]
        if None in meanings:
            die = meanings.index(None)
            raise self._bad_cell(cells[die], die, place)
        return meanings[0] if len(cells) == 1 else tuple(meanings)

    def _rows(self, blocks: Iterable[CellBlock]) -> Iterator[tuple[str, Row, Place]]:
        """Yield each row of counts, padded, with its group. Rows of totals are checked."""
        table, count = self._table, 0
        counted: list[Row] = []
        since_totals: list[Row] = []
        for block in filter(len, map(self.without_skipped, blocks)):
            if (count := count + len(block)) > _limits.COUNT_ROWS:
                cause = f"a table of counts has a limit of {_limits.COUNT_ROWS:,} rows"
                raise InputError(cause, table.cells.place())
            kept, headings = self._sorted(block, np.ones(len(block), bool))
            for index, group in enumerate(self._groups(block, kept, headings)):
                row = block.row(index) + [""] * len(table.columns)
                place = table.cells.place(block.lines[index])
                if not kept[index]:
                    if re.search(r"(?i)^\W*(total|sum)", "".join(row)):
                        self._check_sums(row, since_totals, place)
                        since_totals = []
                elif any(map(is_number, row[table.width :])):
                    raise InputError("this row is too long. Write counts without commas.", place)
                elif self._sums_up(row, since_totals):
                    self._leave_out(block.lines[index], row, "the sum of the rows above")
                    since_totals = []
                else:
                    counted.append(row)
                    since_totals.append(row)
                    yield group, row, place
        if self._plan.layout == "tallies" and len(counted) > 1 and not self._options.layout:
            self._check_last_tallies(counted)

    def _check_sums(self, totals: Row, above: list[Row], place: Place) -> None:
        for column in self._plan.amounts if above and self._plan.layout == "counts" else ():
            summed = sum(whole(row[column.number]) or 0 for row in above)
            if (stated := whole(totals[column.number])) not in (None, summed, sum(column.numbers)):
                raise InputError(f"the counts add up to {summed:,}, not {stated:,}", place)

    def _counts_in(self, row: Row) -> list[int]:
        return [whole(row[column.number]) or 0 for column in self._plan.amounts]

    def _sums_up(self, row: Row, above: list[Row]) -> bool:
        """Return whether a row that names no value and no trial is the sum of those above."""
        labels = [row[each.number] for each in self._plan.values or self._leading]
        if len(above) < 2 or any(map(self._reader.is_value, labels)):
            return False
        remainder = np.array(self._counts_in(row), object)
        for each in above:
            remainder -= self._counts_in(each)
            if remainder.min() < 0:  # as it soon is for an ordinary row
                return False
        return any(self._counts_in(row)) and not remainder.any()

    def _check_last_tallies(self, rows: list[Row]) -> None:
        """Refuse a named last row that looks like expected counts, where the first does not."""
        first, last, name = self._counts_in(rows[0]), self._counts_in(rows[-1]), rows[-1][0]
        if is_symmetric(last) and not is_symmetric(first) and self._reader.is_word(name):
            cause = f"{quoted(name)} seems to be worked out, and not counted"
            raise MarkedRow(cause, self._table.cells.place(), name)

    def _from_shares(self, entries: list[_Entry]) -> list[int]:
        """Return the counts that the shares stand for, if they have the digits to say."""
        shares, size, place = list(map(_share_in, entries)), self._throws(), self._table.place
        total = float(sum(shares))
        last_digit = 10.0 ** min(int(each.as_tuple().exponent) for each in shares)
        rounding = last_digit / 2  # the most by which a share is out
        if not any(abs(total - one) <= min(len(shares) * rounding, one / 20) for one in (1, 100)):
            raise InputError(f"these shares add up to {total:g}, and not to 1 or 100%", place)
        blur = rounding * size / total  # the most by which a count is out
        if blur > max(_MOST_BLUR * math.sqrt(size / len(shares)), 0.5):
            cause = f"these shares have too few digits for {size:,} rolls: their rounding alone"
            raise InputError(f"{cause} could fail fair dice. Give the counts.", place)
        if blur > 0.5:
            self._note(f"the shares give each count only to within {math.ceil(blur)}")
        return _apportioned(shares, size)

    def _throws(self) -> int:
        """Return what shares are of, from `count` or a line such as "600 rolls" or "n = 600"."""
        plan, table = self._plan, self._table
        remarks = [",".join(row) for row in (*table.above.values(), *table.asides)]
        remarks += (f"{c.title},{c.cells[0]}" for c in table.columns if len(c.distinct) == 1)
        stated = {whole(m[1] or m[2]) for text in remarks for m in _STATED.finditer(clean(text))}
        if not (rolls := self._options.count or (len(stated) == 1 and stated.pop())):
            cause = "these are shares, and a test needs the number of rolls. Give "
            hint = Message(Argument("count", value=600), ', or a line such as "600 rolls".')
            raise InputError(Message(cause, hint), table.place)
        are_pooled = plan.kind == "faces" and not (self._is_by_die() or plan.is_of_whole_rolls)
        return rolls * len(self._reader.dice) if are_pooled else rolls

    def _part(self, tallies: list[Counter[Any]], group: str) -> Part:
        """Return the counts of a group: a tally for each die, or else just one."""
        dice, sizes = self._reader.dice, [tally.total() for tally in tallies]
        if not 0 < min(sizes) <= max(sizes) <= _limits.NUMBER:
            cause = f"the counts must add up to between 1 and {_limits.NUMBER:,}"
            raise InputError(cause, self._table.cells.place())
        if self._plan.is_of_whole_rolls:
            seen = +tallies[0]  # without the counts of 0
            faces = np.array(list(seen), np.int32).T
            return Part(sizes[0], faces=faces, times=np.array(list(seen.values())), group=group)
        are_untitled = any(each.role == "unknown" for each in self._plan.amounts)
        if len(tallies) > 1 and are_untitled and not (self._plan.headed or self._options.columns):
            self._note(f"took {named(self._plan.amounts)} for the counts of each die in turn")
        if min(sizes) < max(sizes):
            self._note("the dice were not all rolled the same number of times")
        checked = tuple(map(self._checked, tallies, range(len(dice))))
        if self._plan.kind == "totals":
            return Part(sizes[0], counts=Counts("totals", checked), group=group)
        if len(tallies) == len(dice):
            return Part(max(sizes), counts=Counts("dice", checked), group=group)
        return Part(-(-sizes[0] // len(dice)), counts=Counts("pooled", checked), group=group)

    def _checked(self, tally: Counter[Any], die: int) -> dict[Any, int]:
        """Return the tally. Refuse faces that the die lacks, and note values with no count."""
        reader, place = self._reader, self._table.place
        values: Any = reader.totals if self._plan.kind == "totals" else reader.dice[die].ways
        are_pooled = self._plan.kind == "faces" and not self._is_by_die()
        if are_pooled and any(each.ways != values for each in reader.dice):
            cause = "these dice differ, so their faces cannot be pooled. Give counts for each die."
            raise InputError(cause, place)
        for face in tally.keys() - values:
            if tally.pop(face):
                raise InputError(reader.why_not(str(face), "faces", die), place)
        if missing := [str(value) for value in values if value not in tally]:
            self._note(f"there is no count for {first_few(missing)}, so 0 was assumed")
        return dict(tally)

    def _note(self, text: str) -> None:
        self._notes.append(f"{self._table.cells.source}: {text}.")


def is_symmetric(counts: list[int]) -> bool:
    """Return whether the counts read the same both ways, as those that are expected do."""
    return counts == counts[::-1]


def _apportioned(shares: list[Decimal], size: int) -> list[int]:
    """Return counts that add up to `size`, by the method of largest remainders."""
    total = sum(shares)
    exact = [each * size / total for each in shares]
    counts = list(map(math.floor, exact))
    by_remainder = sorted(range(len(counts)), key=lambda i: counts[i] - exact[i])
    for i in by_remainder[: size - sum(counts)]:
        counts[i] += 1
    return counts


def _count_in(entry: _Entry) -> int:
    count = whole(entry.amount)
    if count is None or count < 0:
        cause = f"{quoted(entry.amount)} is not a count. Write a whole number, or 0 for none."
        raise InputError(cause, entry.place)
    return count


def _share_in(entry: _Entry) -> Decimal:
    """Return the share with the digits that it is written with, so that 17.0% is 0.170."""
    found = is_number(entry.amount) and _SHARE.fullmatch(clean(entry.amount).replace(",", "."))
    if not found:
        raise InputError(f"{quoted(entry.amount)} is not a share, such as 0.17 or 17%", entry.place)
    return Decimal(found[1]).scaleb(-2 if found[2] else 0)
