"""The plans for a log: each layout that gives a part to every column in play.

No plan picks among columns that could all be rolls. That is for the user, who names them.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from simcasino._read.logs.columns import (
    LogColumn,
    have_one_sum,
    in_order_of_dice,
    never_repeat,
    titled,
    titled_by_values,
)
from simcasino._read.logs.meanings import KINDS, CellKind, is_a_fraction, is_number, number
from simcasino._read.logs.plans import POOLED, LogOptions, ReadingPlan
from simcasino._read.logs.table import LogTable
from simcasino._read.logs.titles import value_named

Pick = Sequence[LogColumn]


def plans_for(table: LogTable, options: LogOptions) -> list[ReadingPlan]:
    """Return the layouts that the options allow, with those that pool columns last."""
    pick: Pick = [table.column_named(name, "columns") for name in options.columns]
    if table.cells.in_memory and not (table.header or pick):  # so it has nothing but rolls
        pick = table.columns[: table.width or 1]
        if not options.layout:
            return list(_one_to_a_row(pick, options))
    listed, rolled = ([pick], [pick]) if pick else map(_with_and_without_index, _in_play(table))
    tables = [plan for each in listed for plan in _tables(each, table, options)]
    logs = [plan for each in rolled for plan in _rolls(each, table, options)]
    if options.layout:
        layouts = ("counts", "tallies") if options.layout == "counts" else (options.layout,)
        return [plan for plan in logs + tables if plan.layout in layouts]
    # A column that could be counts must not be passed over because its numbers are no rolls.
    counts = {each for plan in tables for each in plan.amounts if not each.counts_up()}
    logs = [plan for plan in logs if counts <= set(plan.used) and not _titled_amounts(plan.used)]
    # A count's variance is near its mean, and a d20's is three times that. This only orders offers.
    vary_as_rolls = any(c.numbers and np.var(c.numbers) > 2 * np.mean(c.numbers) for c in counts)
    plans = logs + tables if vary_as_rolls else tables + logs
    return sorted(plans, key=lambda plan: plan.is_pooled)


def _in_play(table: LogTable) -> tuple[Pick, Pick]:
    """Return the columns that could be part of a table of counts, and those that could be rolls.

    Where known titles give all that a layout needs, no column under another title is in play.
    """
    if headed := titled_by_values(table.columns):
        return headed, headed
    columns, count = _without_worked_out(table.in_play()), len(table.reader.dice)
    dice = titled(columns, "die", "face")
    if amounts := _titled_amounts(columns):
        keys = [each for each in columns if each.has_a_roll and each.role not in ("count", "share")]
        lists = [each for each in keys if each.lists_values() and each.cells == each.distinct]
        best = dice or titled(keys, "total") or lists or keys
        return [each for each in keys if each in best or each.role == "result"] + amounts, []
    if len(dice) == count > 1:
        if titled(columns, "unknown") and never_repeat(dice):  # as in a table of whole rolls
            return dice + titled(columns, "unknown"), []
        return [], dice + titled(columns, "total")
    rolled = [c for c in columns if c in dice or (c.has_a_roll and not c.numbers_rounds())]
    if rolled != titled(rolled, "unknown"):  # beside a known title, an unknown one has only rolls
        has_each_die = sum(each.has_only("faces") for each in rolled) >= count
        kinds = KINDS if has_each_die else table.reader.kinds
        rolled = [c for c in rolled if c.role != "unknown" or any(map(c.has_only, kinds))]
    return columns, rolled


def _without_worked_out(columns: Pick) -> Pick:
    """Return the columns; but of values and their counts, none with shares or numbers below 0."""
    lists = [each for each in columns if each.lists_values()]
    rest = [c for c in columns if c in lists or not (_has_shares(c) or min([0, *c.numbers]) < 0)]
    counts = [c for c in rest if c.distinct[1:] and c not in lists and c.role != "die"]
    for shares in titled(columns, "share"):  # which may be all there is, beside other numbers
        counts = [each for each in counts if _rise_together(each, shares)]
    return rest if lists and counts and not titled(columns, "count") else columns


def _rise_together(counts: LogColumn, shares: LogColumn) -> bool:
    """Return whether each count has one share, and a greater count has no smaller one."""
    rows = zip(counts.every, shares.every, strict=True)
    pairs = [(number(count) or 0, number(share) or 0) for count, share in rows]
    in_order = [share for _, share in sorted(set(pairs))]
    return len(in_order) == len(dict(pairs)) and in_order == sorted(in_order)


def _with_and_without_index(pick: Pick) -> list[Pick]:
    """Return the columns, and if the first may only number the rows, the rest of them as well."""
    if pick and pick[0].counts_up() and not titled_by_values(pick):
        return [pick, pick[1:]] if pick[1:] else []
    return [pick] if pick else []


def _titled_amounts(columns: Pick) -> list[LogColumn]:
    """Return the columns titled as counts, or else as shares, beside which "n" is their size."""
    shares = [each for each in titled(columns, "share") if each.has_a_number]
    counts = [each for each in titled(columns, "count") if each.has_a_number]
    return [each for each in counts if not shares or len(each.distinct) > 1] or shares


def _has_shares(column: LogColumn) -> bool:
    """Return whether it has shares. Under "count", 1.530 may have a point for its thousands."""
    fractions = filter(is_a_fraction, column.distinct)
    return column.role == "share" or any(c[0] in "0." or column.role != "count" for c in fractions)


def _best_kinds(columns: Pick, kinds: Sequence[CellKind] = ()) -> list[CellKind]:
    """Return those of the kinds, by default the kinds of a whole roll, that most cells are of."""
    reader, cells = columns[0].reader, {cell for each in columns for cell in each.distinct}
    fits = {kind: sum(reader.fits(cell, kind) for cell in cells) for kind in kinds or reader.kinds}
    return [kind for kind in fits if fits[kind] == max(fits.values())]


def _rolls(pick: Pick, table: LogTable, options: LogOptions) -> Iterator[ReadingPlan]:
    """Yield the layouts with a roll in each row, and then those with a roll in each cell."""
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
    dice, titled_totals = len(pick[0].reader.dice), titled(pick, "total")
    is_one_die = pick[0].role in ("die", "face") and pick[0].has_only("faces")
    if len(pick) == 1 and (titled_totals or options.layout == "totals"):
        yield ReadingPlan("totals", "totals", pick)
    elif len(pick) == 1 < dice and not is_one_die:
        yield from (ReadingPlan(kind, kind, pick) for kind in _best_kinds(pick))
    ends = [c for c in (pick[-1], pick[0]) if dice > 1 and c.role != "die" and c.has_only("totals")]
    totals: Sequence[LogColumn | None] = titled_totals[:1] or [None, *ends]
    for total in totals:
        rest = [each for each in pick if each is not total]
        if len(rest) == dice:
            in_order = rest if options.columns else in_order_of_dice(rest)
            yield ReadingPlan("dice", "faces", in_order, total=total)
        elif len(rest) == 1 and total and "rolls" in _best_kinds(rest):
            yield ReadingPlan("rolls", "rolls", rest, total=total)


def _tables(pick: Pick, table: LogTable, options: LogOptions) -> Iterator[ReadingPlan]:
    """Yield the layouts counts, shares and tallies, with the values along the top or down."""
    if plan := _values_along_the_top(pick, table, options):
        yield plan
        return
    for values in _values_down_the_side(pick, options):
        amounts = [each for each in pick if each not in values]
        if amounts and len(values) in (1, len(table.reader.dice)):
            are_shares = options.layout == "shares" or all(map(_has_shares, amounts))
            for kind in _kinds_counted(values):
                yield ReadingPlan("shares" if are_shares else "counts", kind, values, amounts)


def _values_down_the_side(pick: Pick, options: LogOptions) -> list[Pick]:
    """Return each choice of the columns that say what is counted. The rest say how often."""
    if amounts := _titled_amounts(pick):
        return [in_order_of_dice([each for each in pick if each not in amounts])]
    dice = titled(pick, "die")
    if len(dice) == len(pick[0].reader.dice) > 1 and never_repeat(dice):
        return [in_order_of_dice(dice)]
    if lists := [each for each in pick if each.lists_values()]:
        return [[each] for each in lists]
    has_each_face_once = pick[0].role == "face" and pick[0].cells == pick[0].distinct
    return [pick[:1]] if options.layout or has_each_face_once else []


def _kinds_counted(values: Pick) -> list[CellKind]:
    """Return what a table's values may be: by their title, or else by their cells."""
    first = values[0]
    if len(values) == len(first.reader.dice) or first.role == "face":
        return ["faces"]
    kind = "totals" if first.role == "total" else first.reader.kind_listed(first.distinct)
    return [kind] if kind else _best_kinds(values, KINDS)


def _values_along_the_top(pick: Pick, table: LogTable, options: LogOptions) -> ReadingPlan | None:
    """Return the plan for tallies, or for a grid of two dice, if there is a column for each value.

    Under other titles they are the faces in order, if the rows add up alike or hold no rolls.
    """
    reader, first = table.reader, table.columns[0]
    amounts = titled_by_values(pick)
    headed = [value_named(each.title) for each in amounts]
    if not amounts:
        amounts, headed = pick, list(map(str, reader.dice[0].ways))
        may_be_rolls = any(each.has_a_roll for each in pick) and not have_one_sum(pick)
        if len(pick) != len(headed) or (may_be_rolls and options.layout != "tallies"):
            return None
    kind = reader.kind_listed(headed) or "faces"
    has_values_down_the_side = first in table.in_play() and first.lists_values()
    if len(reader.dice) == 2 and kind == "faces" and has_values_down_the_side:
        return ReadingPlan("counts", kind, [first], amounts, headed)
    if first.role == "face" and first.lists_values():  # so the titles number sets, and not faces
        return None
    layout = "tallies" if options.layout == "tallies" or len(table.sample) > 1 else "counts"
    if options.layout == "shares" or any(is_a_fraction(each.every[0]) for each in amounts):
        layout = "shares"
    return ReadingPlan(layout, kind, [], amounts, headed)
