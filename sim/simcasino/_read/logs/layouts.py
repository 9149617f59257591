"""The plans for a log: each layout that gives a part to every column in play.

No plan picks among columns that could all be rolls. That is for the user, who names them.
"""

import math
from collections.abc import Iterator, Sequence

from simcasino._read.logs.meanings import KINDS, CellKind, is_a_fraction, is_number
from simcasino._read.logs.plans import POOLED, LogOptions, ReadingPlan
from simcasino._read.logs.pooling import (
    are_like_rolls,
    is_total_of,
    pools_unasked,
    rows_with_one_sum,
)
from simcasino._read.logs.table import CHANCE, LogColumn, LogTable, values_in_titles
from simcasino._read.logs.titles import value_named

Pick = Sequence[LogColumn]


def plans_for(table: LogTable, options: LogOptions) -> list[ReadingPlan]:
    """Return the plans that may be taken. One that pools unasked must pass for like rolls."""
    plans = every_plan(table, options)
    return [p for p in plans if not pools_unasked(p, table, options) or are_like_rolls(p, table)]


def every_plan(table: LogTable, options: LogOptions) -> list[ReadingPlan]:
    """Return the layouts that the options allow, with the likeliest first."""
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
    counts = {each for plan in tables for each in plan.amounts}
    logs = [plan for plan in logs if counts <= set(plan.used)]
    evidence = max(map(_evidence_for_counts, tables), default=0)
    if evidence > -math.log(CHANCE):
        return tables
    plans = tables + logs if evidence > 0 else logs + tables
    return sorted(plans, key=lambda plan: plan.is_pooled)


def _evidence_for_counts(plan: ReadingPlan) -> float:
    """Return the log of how much likelier a die is to give these numbers as counts than as rolls.

    Beside 1 to 20, twenty numbers may be a d20's counts or twenty numbered rolls. Counts keep near
    their mean, with a multinomial chance, and rolls do not. It is 0 where there is no such doubt.
    """
    die, *other_dice = plan.amounts[0].reader.dice
    if other_dice or len(plan.values) != 1 or len(plan.amounts) != 1:
        return 0
    faces, counts = plan.values[0].numbers, plan.amounts[0].numbers
    could_be_both = len(faces) == len(counts) and set(counts) <= set(faces) == set(die.ways)
    if not could_be_both or min(counts) < 0:
        return 0
    log_chance = {face: math.log(ways / die.total_ways) for face, ways in die.ways.items()}
    as_counts = math.lgamma(sum(counts) + 1)
    for face, count in zip(faces, counts, strict=True):
        as_counts += count * log_chance[face] - math.lgamma(count + 1)
    return as_counts - sum(log_chance[roll] for roll in counts)


def _in_play(table: LogTable) -> tuple[Pick, Pick]:
    """Return the columns that could be part of a table of counts, and those that could be rolls.

    Where known titles give all that a layout needs, no column under another title is in play.
    """
    if headed := values_in_titles(table.columns):
        return headed, headed
    columns = _without_a_side_table(table)
    worked_out = _worked_out_from_counts(columns)
    columns = [each for each in columns if each not in worked_out]
    if amounts := _titled_amounts(columns):
        return _what_is_counted(columns) + amounts, []
    if any(_are_percentages_of(columns[-1], each) for each in worked_out):
        return columns, []
    dice = _titled(columns, "die", "face")
    if len(dice) == len(table.reader.dice) > 1:
        return [], dice + _titled(columns, "total")
    return columns, _could_be_rolls(columns, table)


def _titled(columns: Pick, *roles: str) -> list[LogColumn]:
    """Return the columns whose titles give them one of these roles."""
    return [each for each in columns if each.role in roles]


def _without_a_side_table(table: LogTable) -> Pick:
    """Return the columns in play, less any counts that an empty column parts from titled dice."""
    columns = table.in_play()
    gap = next((c.number for c in table.columns[1:] if not (c.title or c.cells)), 0)
    left = [each for each in columns if each.number < gap]
    right = [each for each in columns if each.number > gap]
    has_every_die = len(_titled(left, "die")) == len(table.reader.dice) > 1
    is_a_summary = _titled_amounts(right) and any(each.lists_values() for each in right)
    return left if has_every_die and is_a_summary else columns


def _worked_out_from_counts(columns: Pick) -> Pick:
    """Return the columns of shares, differences or totals, if the rest are values and counts."""
    worked_out = [each for each in columns if _has_shares(each) or _has_differences(each)]
    rest = [each for each in columns if each not in worked_out]
    if len(rest) < 2:
        return []
    if rest[0].lists_values() and is_total_of(rest[-1], rest[1:-1]):
        return [*worked_out, rest[-1]]
    *_, values, counts = rest
    are_counts = len(counts.distinct) > 1 and not counts.lists_values()
    return worked_out if values.lists_values() and are_counts else []


def _are_percentages_of(counts: LogColumn, column: LogColumn) -> bool:
    """Return whether a column says that it has shares, and has one for each different count."""
    pairs = set(zip(counts.every, column.every, strict=True))
    is_marked = column.role == "share" or column.cells[0].endswith("%")
    return is_marked and len(pairs) == len(counts.distinct) == len(column.distinct)


def _what_is_counted(columns: Pick) -> list[LogColumn]:
    """Return the columns that say what titled counts are of: by their titles, or by their cells."""
    keys = [each for each in columns if each.has_a_roll and each.role not in ("count", "share")]
    lists = [each for each in keys if each.lists_values() and each.cells == each.distinct]
    best = _titled(columns, "die", "face") or _titled(columns, "total") or lists or keys
    return [each for each in keys if each in best or each.role == "result"]


def _could_be_rolls(columns: Pick, table: LogTable) -> Pick:
    """Return the columns with rolls. Beside a known title, an unknown one must have only rolls."""
    dice = _titled(columns, "die", "face")
    rolled = [c for c in columns if c in dice or (c.has_a_roll and not c.numbers_rounds())]
    if all(each.role == "unknown" for each in rolled):
        return rolled
    has_each_die = sum(each.has_only("faces") for each in rolled) >= len(table.reader.dice)
    kinds = KINDS if has_each_die else table.reader.kinds
    return [each for each in rolled if each.role != "unknown" or any(map(each.has_only, kinds))]


def _with_and_without_index(pick: Pick) -> list[Pick]:
    """Return the columns, and if the first may only number the rows, the rest of them as well."""
    if len(pick) > 1 and pick[0].counts_up() and not values_in_titles(pick):
        return [pick, pick[1:]]
    return [pick] if pick else []


def _titled_amounts(columns: Pick) -> list[LogColumn]:
    """Return the columns titled as counts, or else as shares, beside which "n" is their size."""
    shares = [each for each in columns if each.role == "share" and each.has_a_number]
    counts = [each for each in columns if each.role == "count" and each.has_a_number]
    return [each for each in counts if not shares or len(each.distinct) > 1] or shares


def _has_shares(column: LogColumn) -> bool:
    """Return whether it has shares. Under "count", 1.530 may have a point for its thousands."""
    fractions = filter(is_a_fraction, column.distinct)
    return column.role == "share" or any(c[0] in "0." or column.role != "count" for c in fractions)


def _has_differences(column: LogColumn) -> bool:
    """Return whether it has numbers below 0, under no known title, and is no list of values."""
    is_signed = min(column.numbers, default=0) < 0
    return is_signed and column.role == "unknown" and not column.lists_values()


def _best_kinds(columns: Pick, kinds: Sequence[CellKind] = ()) -> list[CellKind]:
    """Return those of the kinds, by default the kinds of a whole roll, that most cells are of."""
    reader, cells = columns[0].reader, {cell for each in columns for cell in each.distinct}
    fits = {kind: sum(reader.fits(cell, kind) for cell in cells) for kind in kinds or reader.kinds}
    return [kind for kind in fits if fits[kind] == max(fits.values())]


def in_order_of_dice(columns: Pick) -> Pick:
    """Return a column for each die: by name or by number, if the titles give every one."""
    by_name, by_number = [each.die for each in columns], [each.title_number for each in columns]
    for places, first in ((by_name, 0), (by_number, 1)):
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
    dice, titled = len(pick[0].reader.dice), _titled(pick, "total")
    is_one_die = pick[0].role in ("die", "face") and pick[0].has_only("faces")
    if len(pick) == 1 and (titled or options.layout == "totals"):
        yield ReadingPlan("totals", "totals", pick)
    elif len(pick) == 1 < dice and not is_one_die:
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
    amounts = values_in_titles(pick)
    headed = [value_named(each.title) for each in amounts]
    if not amounts:
        amounts, headed = pick, list(map(str, reader.dice[0].ways))
        may_be_rolls = any(each.has_a_roll for each in pick) and rows_with_one_sum(pick) < 2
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
