"""A column of a log, as its title and its first cells show it; and the one test that is made of it.

The test asks whether fair dice could have given the column. It keeps a stake or a smaller die from
being pooled with rolls, and tells a list of values from rolls that happen to differ.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from simcasino._errors import first_few
from simcasino._read.cells.table import Row
from simcasino._read.logs.meanings import CellKind, CellReader, clean, is_number, quoted, whole
from simcasino._read.logs.titles import role_of, value_named, words_in

# The test's levels. Ruling a column out as rolls takes the verdict's own rate. Doubting a pool of
# columns takes less, since that costs only an option.
_TO_RULE_OUT, TO_DOUBT = 0.001, 0.02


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
        """Return whether it counts up for longer than rolls would, or climbs past the dice."""
        if self.counts_up() and self._chance_of_order() < _TO_RULE_OUT:
            return True
        rising = sorted(set(self.numbers))
        beyond = [n for n in rising if n > 1 and not self.reader.may_be_a_roll(str(n))]
        return len(beyond) > 1 and self.numbers in (rising, rising[::-1])

    def lists_values(self) -> bool:
        """Return whether it lists faces or totals as a table does: once, or once for each set."""
        listed = len(self.distinct)
        if listed < 2 or self.cells != self.distinct * (len(self.cells) // listed):
            return False
        if self.reader.kind_listed(self.distinct):
            return True
        are_values = self.has_only("faces") or self.has_only("totals")  # but some are missing
        return are_values and not self.counts_up() and self._chance_of_order() < _TO_RULE_OUT

    def chance_if_fair(self) -> float:
        """Return a bound on the chance that fair rolls would be as confined as these.

        A stake keeps to few values: n rolls keep to some k of v values with a chance p^n for each
        of the C(v, k) sets. A smaller die keeps to a range: if its ends span a chance r, n rolls
        lie as close together with a chance of at most n r^(n-1) - (n-1) r^n.
        """
        reader, kind = self.reader, self.reader.kinds[0]
        ways: Mapping[Any, float] = reader.dice[0].ways if kind == "faces" else reader.totals
        chances = np.array(list(ways.values()), float) / sum(ways.values())
        seen = {reader.meaning(cell, kind) for cell in self.distinct}
        places, n = [place for place, value in enumerate(ways) if value in seen], len(self.cells)
        if not places:
            return 1.0
        log_few = math.log(math.comb(len(ways), len(places))) + n * math.log(chances[places].sum())
        r = float(chances[places[0] : places[-1] + 1].sum())
        close = n * r ** (n - 1) - (n - 1) * r**n
        return min(math.exp(min(log_few, 0)), close)

    def _chance_of_order(self) -> float:
        """Return a bound on the chance that rolls would count up, rise or differ, as it does."""
        values, listed = max(len(self.reader.faces), len(self.reader.totals)), len(self.distinct)
        if self.counts_up():
            return math.pow(max(len(die.ways) for die in self.reader.dice), -listed)
        if listed < len(self.cells):
            return 1.0
        orders = math.comb if self.numbers == sorted(self.numbers) else math.perm
        return float(orders(values, listed) / values**listed)


def titled(columns: Sequence[LogColumn], *roles: str) -> list[LogColumn]:
    """Return the columns whose titles give them one of these roles."""
    return [each for each in columns if each.role in roles]


def in_order_of_dice(columns: Sequence[LogColumn]) -> Sequence[LogColumn]:
    """Return a column for each die: by name or by number, if the titles give every one."""
    by_name, by_number = [each.die for each in columns], [each.title_number for each in columns]
    for places, first in ((by_name, 0), (by_number, 1)):
        if set(places) == set(range(first, first + len(columns))):
            return [columns[places.index(first + die)] for die in range(len(columns))]
    return columns


def titled_by_values(columns: Sequence[LogColumn]) -> Sequence[LogColumn]:
    """Return the columns whose titles name every face or every total, or none if they do not."""
    reader = columns[0].reader
    headed = [each for each in columns if reader.is_value(value_named(each.title))]
    return headed if reader.kind_listed([value_named(each.title) for each in headed]) else []


def never_repeat(dice: Sequence[LogColumn]) -> bool:
    """Return whether no roll of these columns comes twice, in more rows than would be luck."""
    rolls = list(zip(*(column.every for column in dice), strict=True))
    ways = math.prod(len(die.ways) for die in dice[0].reader.dice)
    luck = math.prod(1 - before / ways for before in range(len(rolls)))
    return len(set(rolls)) == len(rolls) and luck < _TO_RULE_OUT


def have_one_sum(columns: Sequence[LogColumn]) -> bool:
    """Return whether the rows add up alike, as tallies do, where that is not likely to be luck.

    Two sums of k dice with v faces are equal about 1 time in v √k.
    """
    rows = list(zip(*(column.every for column in columns), strict=True))
    sums = {sum(whole(cell) or 0 for cell in row) for row in rows}
    luck = math.pow(len(columns[0].reader.faces) * math.sqrt(len(columns)), 1 - len(rows))
    return len(sums) == 1 and 0 not in sums and bool(luck < TO_DOUBT or titled_by_values(columns))


def named(columns: Sequence[LogColumn]) -> str:
    """Return such as 'columns "d1", "d2"', or 'column 3'."""
    names = [each.name if each.name.isdecimal() else quoted(each.name) for each in columns]
    return f"{'column' if len(names) == 1 else 'columns'} {first_few(names)}"
