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
from simcasino._read.logs.table import COLUMN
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
    amount: str
    place: Place


class CountsReader(RowSorter):
    """Reads a table by one plan."""

    def parts(self, blocks: Iterable[CellBlock]) -> Iterator[Part]:
        """Yield the counts of each group."""
        dice = len(self._reader.dice) if self._is_by_die() else 1
        tallies = defaultdict[str, list[Counter[Any]]](lambda: [Counter() for _ in range(dice)])
        for (group, position, _), entries in self._series(blocks).items():
            are_shares = self._plan.layout == "shares"
            counts = self._from_shares(entries) if are_shares else map(_count_in, entries)
            for entry, count in zip(entries, counts, strict=True):
                tallies[group][position % dice][entry.value] += count
        for group, own in tallies.items():
            yield self._part(own, group)

    def _is_by_die(self) -> bool:
        """Return whether the table has a column, or a named row, for each of several dice."""
        plan, dice = self._plan, [die.name for die in self._reader.dice]
        if plan.kind != "faces" or plan.is_of_whole_rolls or self._table.by == COLUMN:
            return False
        labels = self._table.columns[0].every
        are_named = labels == dice or list(map(role_of, labels)) == ["die"] * len(dice)
        return are_named if plan.headed else len(plan.amounts) == len(dice)

    def _series(self, blocks: Iterable[CellBlock]) -> dict[tuple[str, int, int], list[_Entry]]:
        """Return the entries by group, by place among the columns or rows, and by set."""
        plan, table = self._plan, self._table
        amounts = (
            in_order_of_dice(plan.amounts) if self._is_by_die() and plan.values else plan.amounts
        )
        may_have_sets = table.asides or any(c.cells and c not in plan.used for c in table.columns)
        found, times_seen = defaultdict[Any, list[_Entry]](list), Counter[object]()
        for row_number, (group, row, place) in enumerate(self._rows(blocks)):
            for position, column in enumerate(amounts):
                cells, name = [row[each.number] for each in plan.values], column.name
                if plan.headed:
                    cells.append(plan.headed[position])
                    position, name = 0 if plan.values else row_number, row[0]
                entry = _Entry(self._value_of(cells, place), row[column.number], place)
                if len(self.first) < FIRST_ROLLS and (plan.headed or not position):
                    self.first.append(f"{'-'.join(cells)}: {entry.amount}")
                key = group, position, entry.value, self._reader.twin(cells[0])
                if times_seen[key] and not may_have_sets:
                    remedy = "Remove one, or add a column that names each set."
                    raise InputError(f"this value is counted twice. {remedy}", place)
                # Among several columns, a blank is a count of none, or a face that a die lacks.
                if len(amounts) == 1 or clean(entry.amount) not in ("", "-"):
                    found[name if table.by == COLUMN else group, position, times_seen[key]] += [
                        entry
                    ]
                times_seen[key] += 1
        return found

    def _value_of(self, cells: Row, place: Place) -> Any:
        """Return what one cell means, or for a cell for each die, the index of each face."""
        values = tuple(map(self._reader.index, cells, range(len(cells))))
        meanings = values if cells[1:] else (self._reader.meaning(cells[0], self._plan.kind),)
        if None in meanings:
            raise self._bad_cell(cells[die := meanings.index(None)], die, place)
        return values if cells[1:] else meanings[0]

    def _rows(self, blocks: Iterable[CellBlock]) -> Iterator[tuple[str, Row, Place]]:
        """Yield each row of counts, padded, with its group. Rows of totals are checked."""
        table, count = self._table, 0
        for block in filter(len, map(self.without_skipped, blocks)):
            if (count := count + len(block)) > _limits.COUNT_ROWS:
                cause = f"a table of counts has a limit of {_limits.COUNT_ROWS:,} rows"
                raise InputError(cause, table.cells.place())
            kept, headings = self._sorted(block, np.ones(len(block), bool))
            above: list[Row] = []  # since the last row of totals
            for index, group in enumerate(self._groups(block, kept, headings)):
                row = block.row(index) + [""] * len(table.columns)
                place = table.cells.place(block.lines[index])
                if kept[index] and any(map(is_number, row[table.width :])):
                    raise InputError("this row is too long. Write counts without commas.", place)
                if kept[index]:
                    above.append(row)
                    yield group, row, place
                elif re.search(r"(?i)^\W*(total|sum)", "".join(row)) and count == len(block):
                    self._check_sums(row, above, place)
                    above = []
            if self._plan.layout == "tallies" and above and not self._options.layout:
                self._check_last_tallies(above)

    def _check_sums(self, totals: Row, above: list[Row], place: Place) -> None:
        for column in self._plan.amounts if above and self._plan.layout == "counts" else ():
            summed = sum(whole(row[column.number]) or 0 for row in above)
            if (stated := whole(totals[column.number])) not in (None, summed, sum(column.numbers)):
                raise InputError(f"the counts add up to {summed:,}, not {stated:,}", place)

    def _check_last_tallies(self, rows: list[Row]) -> None:
        """Refuse a named row that sums those above, or is as even as what is expected of one."""
        *above, last = ([whole(row[c.number]) or 0 for c in self._plan.amounts] for row in rows)
        is_expected = len(above) == 1 and last == last[::-1] and above[0] != above[0][::-1]
        is_their_sum = len(above) > 1 and last == np.sum(above, axis=0).tolist()
        if (is_expected or is_their_sum) and self._reader.is_word(name := rows[-1][0]):
            cause = f"{quoted(name)} seems to be worked out, and not counted"
            raise MarkedRow(cause, self._table.cells.place(), name)

    def _from_shares(self, entries: list[_Entry]) -> list[int]:
        """Return the counts that the shares stand for, by the method of largest remainders."""
        shares, size, place = list(map(_share_in, entries)), self._throws(), self._table.place
        total = float(sum(shares))
        step = 10.0 ** min(int(each.as_tuple().exponent) for each in shares)  # of the last digit
        if not any(abs(total - one) <= min(len(shares) * step / 2, one / 20) for one in (1, 100)):
            raise InputError(f"these shares add up to {total:g}, and not to 1 or 100%", place)
        blur = step * size / total / 2
        if blur > max(_MOST_BLUR * math.sqrt(size / len(shares)), 0.5):
            cause = (
                f"these shares have too few digits for {size:,} rolls: their rounding alone could"
            )
            raise InputError(f"{cause} fail fair dice. Give the counts.", place)
        if blur > 0.5:
            self._note(f"the shares give each count only to within {math.ceil(blur)}")
        whole_sum = sum(shares)
        exact = [each * size / whole_sum for each in shares]
        counts = list(map(math.floor, exact))
        for i in sorted(range(len(counts)), key=lambda i: counts[i] - exact[i])[
            : size - sum(counts)
        ]:
            counts[i] += 1
        return counts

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
