"""The plans for a log: each layout that gives a part to every column in play.

No plan picks among columns that could all be rolls. That is for the user, who names them.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from simcasino._read.logs.meanings import KINDS, CellKind, is_a_fraction, is_number, whole
from simcasino._read.logs.plans import POOLED, LogOptions, ReadingPlan
from simcasino._read.logs.table import COLUMN, LogColumn, LogTable, is_no_accident
from simcasino._read.logs.titles import names_a_section, value_named, words_in

Pick = Sequence[LogColumn]

_LEVEL = 0.02  # of the test before a pooling. It is high, since a refusal costs only an option.


def plans_for(table: LogTable, options: LogOptions) -> list[ReadingPlan]:
    """Return the plans that may be taken. One that pools unasked must pass for like rolls."""
    plans = every_plan(table, options)
    return [p for p in plans if not pools_unasked(p, table, options) or _are_like_rolls(p, table)]


def every_plan(table: LogTable, options: LogOptions) -> list[ReadingPlan]:
    """Return the layouts that the options allow, with the likeliest first."""
    pick: Pick = [table.column_named(name, "columns") for name in options.columns]
    if table.cells.in_memory and not (table.header or pick):  # so it has nothing but rolls
        pick = table.columns[: table.width or 1]
        if not options.layout:
            return list(_one_to_a_row(pick, options))
    listed, rolled = ([pick], [pick]) if pick else map(_with_and_without_index, _in_play(table))
    tables = [plan for each in listed for plan in _tables(each, table, options)]
    plans = [plan for each in rolled for plan in _rolls(each, table, options)]
    if options.layout:
        layouts = ("counts", "tallies") if options.layout == "counts" else (options.layout,)
        return [plan for plan in (*plans, *tables) if plan.layout in layouts]
    # A column that could be counts must not be passed over because its numbers are no rolls.
    counts = {each for plan in tables for each in plan.amounts}
    plans = [plan for plan in plans if counts <= set(plan.used)]
    return sorted((*plans, *tables), key=lambda plan: plan.is_pooled)


def _in_play(table: LogTable) -> tuple[Pick, Pick]:
    """Return the columns that could be part of a table of counts, and those that could be rolls.

    Where known titles give all that a layout needs, no column under another title is in play.
    Beside any title of rolls, an unknown one is in play only if every cell of it could be a roll.
    """
    columns = table.in_play()
    if headed := _values_in_titles(table.columns):
        return headed, headed
    rest = [each for each in columns if not _has_shares(each)]
    if [each.lists_values() for each in rest[-2:]] == [True, False] and rest[-1].distinct[1:]:
        columns = rest  # values and their counts, from which any shares were worked out
    dice = [each for each in columns if each.role in ("die", "face")]
    totals = [each for each in columns if each.role == "total"]
    if amounts := _titled_amounts(columns):
        keys = [c for c in columns if c.has_a_roll and c.role not in ("count", "share")]
        lists = [each for each in keys if each.lists_values() and each.cells == each.distinct]
        best = dice or totals or lists or keys
        return [each for each in keys if each in best or each.role == "result"] + amounts, []
    if len(dice) == len(table.reader.dice) > 1:
        return [], dice + totals
    rolled = [c for c in columns if c in dice or (c.has_a_roll and not c.numbers_rounds())]
    if any(each.role != "unknown" for each in rolled):
        faces = sum(each.has_only("faces") for each in rolled)
        kinds = KINDS if faces >= len(table.reader.dice) else table.reader.kinds
        rolled = [c for c in rolled if c.role != "unknown" or any(map(c.has_only, kinds))]
    return columns, rolled


def _with_and_without_index(pick: Pick) -> list[Pick]:
    """Return the columns, and if the first may only number the rows, the rest of them as well."""
    if len(pick) > 1 and pick[0].counts_up() and not _values_in_titles(pick):
        return [pick, pick[1:]]
    return [pick] if pick else []


def _titled_amounts(columns: Pick) -> list[LogColumn]:
    """Return the columns titled as counts, or else as shares, beside which "n" is their size."""
    shares = [each for each in columns if each.role == "share" and each.has_a_number]
    counts = [each for each in columns if each.role == "count" and each.has_a_number]
    return [each for each in counts if not shares or len(each.distinct) > 1] or shares


def _values_in_titles(columns: Pick) -> Pick:
    """Return the columns whose titles name every face or every total, or none if they do not."""
    reader = columns[0].reader
    headed = [each for each in columns if reader.may_be_a_roll(value_named(each.title))]
    return headed if reader.kind_listed([value_named(each.title) for each in headed]) else []


def _has_shares(column: LogColumn) -> bool:
    """Return whether it has shares. Under "count", 1.530 may have a point for its thousands."""
    fractions = filter(is_a_fraction, column.distinct)
    return column.role == "share" or any(c[0] in "0." or column.role != "count" for c in fractions)


def _best_kinds(columns: Pick, kinds: Sequence[CellKind] = ()) -> list[CellKind]:
    """Return those of the kinds, by default the kinds of a whole roll, that most cells are of."""
    reader, cells = columns[0].reader, {cell for each in columns for cell in each.distinct}
    fits = {kind: sum(reader.fits(cell, kind) for cell in cells) for kind in kinds or reader.kinds}
    return [kind for kind in fits if fits[kind] == max(fits.values())]


def in_order_of_dice(columns: Pick) -> Pick:
    """Return a column for each die: by name or by number, if the titles give every one."""
    for places, first in (([c.die for c in columns], 0), ([c.title_number for c in columns], 1)):
        if set(places) == set(range(first, first + len(columns))):
            return [columns[places.index(first + die)] for die in range(len(columns))]
    return columns


def _rolls(pick: Pick, table: LogTable, options: LogOptions) -> Iterator[ReadingPlan]:
    """Yield the layouts with a roll in each row, and then those with a roll in each cell."""
    if _titled_amounts(pick) and not options.layout:
        return
    if pick[0].number < table.width:  # a cell past the width is the fault of its row
        yield from _one_to_a_row([each for each in pick if each.number < table.width], options)
    if len(pick) < 2:
        return
    if not (table.header or options.columns):  # nothing says that what follows a roll is not one
        pick = table.columns[pick[0].number :]
    has_gaps = any("" in row[pick[0].number :] for row in table.sample)
    has_names = bool(table.header) and not is_number(pick[0].title)
    layout = "runs" if has_gaps or has_names or options.columns else "across"
    # Totals that are faces in every column but one are more likely dice, with a mistake.
    may_be_totals = options.layout or sum(not each.has_only("faces") for each in pick) > 1
    for kind in _best_kinds(pick):
        if kind != "totals" or may_be_totals:
            yield ReadingPlan(options.layout if options.layout in POOLED else layout, kind, pick)


def _one_to_a_row(pick: Pick, options: LogOptions) -> Iterator[ReadingPlan]:
    """Yield the layouts dice, rolls and totals. A total with no title is first or last."""
    dice, titled = len(pick[0].reader.dice), [each for each in pick if each.role == "total"]
    if len(pick) == 1 and (titled or options.layout == "totals"):
        yield ReadingPlan("totals", "totals", pick)
    elif len(pick) == 1 < dice and not (
        pick[0].role in ("die", "face") and pick[0].has_only("faces")
    ):
        yield from (ReadingPlan(kind, kind, pick) for kind in _best_kinds(pick))
    ends = [c for c in (pick[-1], pick[0]) if dice > 1 and c.role != "die" and c.has_only("totals")]
    totals: Sequence[LogColumn | None] = titled[:1] or [None, *ends]
    for total in totals:
        rest = [each for each in pick if each is not total]
        if len(rest) == dice:
            in_order = rest if options.columns else in_order_of_dice(rest)
            yield ReadingPlan("dice", "faces", in_order, total=total)
        elif len(rest) == 1 and total and "rolls" in _best_kinds(rest):
            yield ReadingPlan("rolls", "rolls", rest, total=total)


def _tables(pick: Pick, table: LogTable, options: LogOptions) -> Iterator[ReadingPlan]:
    """Yield the layouts counts, shares and tallies, with the values along the top or down."""
    reader = table.reader
    if plan := _values_along_the_top(pick, table, options):
        yield plan
        return
    keys: list[Pick] = [[each] for each in pick if each.lists_values()]
    if titled := _titled_amounts(pick):
        keys = [in_order_of_dice([each for each in pick if each not in titled])]
    elif not keys and (options.layout or pick[0].role == "face"):
        keys = [pick[:1]] if options.layout or pick[0].cells == pick[0].distinct else []
    for key in keys:
        amounts = [each for each in pick if each not in key]
        if not amounts or len(key) not in (1, len(reader.dice)):
            continue
        kind = "totals" if key[0].role == "total" else reader.kind_listed(key[0].distinct)
        kind = "faces" if len(key) == len(reader.dice) or key[0].role == "face" else kind
        are_shares = options.layout == "shares" or all(map(_has_shares, amounts))
        for each in [kind] if kind else _best_kinds(key, KINDS):
            yield ReadingPlan("shares" if are_shares else "counts", each, key, amounts)


def _values_along_the_top(pick: Pick, table: LogTable, options: LogOptions) -> ReadingPlan | None:
    """Return the plan for tallies, or for a grid of two dice, if there is a column for each value.

    Under other titles they are the faces in order, if the rows add up alike or hold no rolls.
    """
    reader, first = table.reader, table.columns[0]
    amounts = _values_in_titles(pick)
    headed = [value_named(each.title) for each in amounts]
    if not amounts:
        amounts, headed = pick, list(map(str, reader.dice[0].ways))
        may_be_rolls = any(each.has_a_roll for each in pick) and _rows_with_one_sum(pick) < 2
        if len(pick) != len(headed) or (may_be_rolls and options.layout != "tallies"):
            return None
    kind = reader.kind_listed(headed) or "faces"
    if (
        len(reader.dice) == 2
        and kind == "faces"
        and first in table.in_play()
        and first.lists_values()
    ):
        return ReadingPlan("counts", kind, [first], amounts, headed)
    if first.role == "face" and first.lists_values():  # so the titles number sets, and not faces
        return None
    layout = "tallies" if options.layout == "tallies" or len(table.sample) > 1 else "counts"
    if options.layout == "shares" or any(is_a_fraction(each.every[0]) for each in amounts):
        layout = "shares"
    return ReadingPlan(layout, kind, [], amounts, headed)


def pools_unasked(plan: ReadingPlan, table: LogTable, options: LogOptions) -> bool:
    """Return whether the plan adds up columns that neither the user nor the titles call alike."""
    pool = plan.values if plan.is_pooled else plan.amounts
    is_asked = options.columns or options.layout or table.by == COLUMN
    is_one_line = plan.is_pooled and len(table.sample) == 1 and not table.header
    if is_asked or is_one_line or plan.headed or len(pool) < 2:
        return False
    if all(each.role in ("die", "count") for each in pool):  # d1 and d2 are alike; d4 and d6 not
        return any((each.title_number or 0) > len(pool) for each in pool)
    stems = {tuple(words_in(each.title)[:-1]) for each in pool}
    is_a_series = all(each.title_number and names_a_section(each.title) for each in pool)
    return not (is_a_series and len(stems) == 1)


def _are_like_rolls(plan: ReadingPlan, table: LogTable) -> bool:
    """Return whether a pool is of rolls under titles of one sort, and each could be fair dice."""
    pool = plan.values
    if not plan.is_pooled or len({each.role for each in pool}) > 1 or pool[0].role == "die":
        return False
    if any(each.lists_values() or value_named(each.title) != each.title for each in pool):
        return False
    if not all(c in pool or c.counts_up() or c.numbers_rounds() for c in table.in_play()):
        return False  # beside numbers that are no rolls, these may be rolls only by chance
    rows = _rows_with_one_sum(pool)  # as tallies have
    if rows > 1 and (_values_in_titles(pool) or is_no_accident(rows - 1, pool[0].reader)):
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


def _rows_with_one_sum(columns: Pick) -> int:
    """Return how many rows there are if they all add up to the same, and else 0."""
    rows = zip(*(column.every for column in columns), strict=True)
    sums = [sum(whole(cell) or 0 for cell in row) for row in rows]
    return len(sums) if len(set(sums)) == 1 else 0
