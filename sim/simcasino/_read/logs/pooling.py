"""Whether columns may be added up unasked: by their titles, or by a test of what they hold."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from simcasino._read.logs.meanings import whole
from simcasino._read.logs.plans import LogOptions, ReadingPlan
from simcasino._read.logs.table import COLUMN, LogColumn, LogTable, is_no_accident, values_in_titles
from simcasino._read.logs.titles import names_a_section, value_named, words_in

_LEVEL = 0.02  # of the test before a pooling. It is high, since a refusal costs only an option.


def pools_unasked(plan: ReadingPlan, table: LogTable, options: LogOptions) -> bool:
    """Return whether the plan adds up columns that neither the user nor the titles call alike."""
    pool = plan.values if plan.is_pooled else plan.amounts
    is_asked = options.columns or options.layout or table.by == COLUMN
    is_one_line = plan.is_pooled and len(table.sample) == 1 and not table.header
    if is_asked or is_one_line or plan.headed or len(pool) < 2:
        return False
    if any(is_total_of(each, plan.amounts) for each in table.columns):  # the file adds them up
        return False
    if plan.kind == "faces" and len(plan.amounts) == len(table.reader.dice):
        # Counts for each die have one sum. So have expected counts, which do not vary, and copies.
        sums = {sum(each.numbers) for each in pool}
        varied = {tuple(each.numbers) for each in pool if len(each.distinct) > 1}
        if len(sums) == 1 and len(varied) == len(pool):
            return False
    if all(each.role in ("die", "count") for each in pool):  # d1 and d2 are alike; d4 and d6 not
        return any((each.title_number or 0) > len(pool) for each in pool)
    stems = {tuple(words_in(each.title)[:-1]) for each in pool}
    is_a_series = all(each.title_number and names_a_section(each.title) for each in pool)
    return not (is_a_series and len(stems) == 1)


def are_like_rolls(plan: ReadingPlan, table: LogTable) -> bool:
    """Return whether a pool is of rolls under titles of one sort, and each could be fair dice."""
    pool = plan.values
    if not plan.is_pooled or len({each.role for each in pool}) > 1 or pool[0].role == "die":
        return False
    if any(each.lists_values() or value_named(each.title) != each.title for each in pool):
        return False
    if not all(c in pool or c.counts_up() or c.numbers_rounds() for c in table.in_play()):
        return False  # beside numbers that are no rolls, these may be rolls only by chance
    rows = rows_with_one_sum(pool)  # as tallies have
    if rows > 1 and (values_in_titles(pool) or is_no_accident(rows - 1, pool[0].reader)):
        return False
    return plan.kind == "rolls" or min(map(chance_if_fair, pool)) > _LEVEL / len(pool)


def chance_if_fair(column: LogColumn) -> float:
    """Return a bound on the chance that fair faces, or totals, would be as confined as these.

    A stake keeps to few values: n rolls keep to some k of v values with a chance p^n for each of
    the C(v, k) sets. A smaller die keeps to a range: if its ends span a chance r, n rolls lie as
    close together with a chance of at most n r^(n-1) - (n-1) r^n.
    """
    reader, kind = column.reader, column.reader.kinds[0]
    ways: Mapping[Any, float] = reader.dice[0].ways if kind == "faces" else reader.totals
    chances = np.array(list(ways.values()), float) / sum(ways.values())
    seen = {reader.meaning(cell, kind) for cell in column.distinct}
    places, n = [place for place, value in enumerate(ways) if value in seen], len(column.cells)
    if not places:
        return 1.0
    r = chances[places[0] : places[-1] + 1].sum()
    log_few = math.log(math.comb(len(ways), len(places))) + n * math.log(chances[places].sum())
    return float(min(n * r ** (n - 1) - (n - 1) * r**n, math.exp(min(log_few, 0))))


def is_total_of(total: LogColumn, counts: Sequence[LogColumn]) -> bool:
    """Return whether a column that varies adds up several others, none of which could be a die."""
    if len(total.distinct) < 2 or len(counts) < 2 or any(c.has_only("faces") for c in counts):
        return False
    return _row_sums([total]) == _row_sums(counts)


def rows_with_one_sum(columns: Sequence[LogColumn]) -> int:
    """Return how many rows there are if they all add up to the same, and else 0."""
    sums = _row_sums(columns)
    return len(sums) if len(set(sums)) == 1 else 0


def _row_sums(columns: Sequence[LogColumn]) -> list[int]:
    rows = zip(*(column.every for column in columns), strict=True)
    return [sum(whole(cell) or 0 for cell in row) for row in rows]
