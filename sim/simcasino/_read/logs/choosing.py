"""Choosing the one plan that fits a log, or refusing with options that have been tried.

A plan fits if the blocks in hand can be read by it with no error. An offer is tried in the same
way, by choosing again as if the user had given it.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from simcasino._errors import Argument, InputError, Message, Place, first_few
from simcasino._read.logs.columns import LogColumn, named, titled
from simcasino._read.logs.counts import CountsReader
from simcasino._read.logs.layouts import Pick, plans_for
from simcasino._read.logs.meanings import KINDS, clean, is_date, quoted
from simcasino._read.logs.plans import LogOptions, ReadingPlan
from simcasino._read.logs.pooling import is_in_doubt
from simcasino._read.logs.rolls import RollsReader
from simcasino._read.logs.rows import MarkedRow, text_of
from simcasino._read.logs.table import LogTable

# How much a refusal shows, and how much it tries.
_SHOWN_ROWS, _SHOWN_CHARACTERS = 3, 70
_MOST_OFFERS, _MOST_TRIED, _MOST_SKIPPED = 4, 12, 4


def reader_for(table: LogTable, plan: ReadingPlan, way: LogOptions) -> RollsReader | CountsReader:
    """Return a new reader of the table by this plan."""
    return (CountsReader if plan.amounts else RollsReader)(table, plan, way)


def choose_for_each(sheets: list[LogTable], options: LogOptions) -> list[ReadingPlan]:
    """Return a plan for each sheet, if they are laid out alike.

    A sheet of counts may be the sum of others, so those are added up only on request.
    """
    offers: list[str | Argument] = []
    added_up: list[str | Argument] = []
    if options.columns or len({tuple(map(clean, each.header)) for each in sheets}) == 1:
        plans = [_choose(sheet, options) for sheet in sheets]
        if len({(plan.layout, plan.kind) for plan in plans}) == 1:
            is_asked = options.columns or options.layout or options.by
            if is_asked or len(plans) == 1 or not plans[0].amounts:
                return plans
            added_up = ["\n  ", Argument("layout", value=plans[0].layout), " for all, added up"]
    for sheet in sheets:
        if len(plans := _fitting(sheet, options)) == 1:
            name = Argument("sheet", value=sheet.cells.sheet)
            offers += ("\n  ", name, f" for {plans[0].description()}")
    names = first_few([each.cells.sheet for each in sheets])
    cause = Message(f"its sheets may not hold the same thing: {names}. Give ", Argument("sheet"))
    remedy = Message(", or one of:", *offers, *added_up) if offers else "."
    raise InputError(cause + remedy, Place(sheets[0].cells.source))


def _choose(table: LogTable, options: LogOptions) -> ReadingPlan:
    """Return the one plan for the log. A lone plan is tested only as it is read."""
    plans = plans_for(table, options)
    if len(plans) == 1 and not is_in_doubt(plans[0], table, options):
        return plans[0]
    fitting = _fitting(table, options)
    if len(fitting) == 1:
        return fitting[0]
    error = InputError("this log can be read in more than one way", table.place)
    raise refusal(error if fitting else _why_none_fits(table, plans, options), table, options)


def _why_none_fits(table: LogTable, plans: list[ReadingPlan], options: LogOptions) -> InputError:
    """Return a doubt of a pooling that would fit, or else the fault of the plan nearest to it."""
    for plan in plans:
        if not _fault_of(table, plan, options):
            pool = named(plan.amounts or plan.values)
            return InputError(f"{pool} may not hold the same thing", table.place)

    def has_mostly_rolls(plan: ReadingPlan) -> bool:
        fits = [table.reader.fits(cell, plan.kind) for each in plan.values for cell in each.cells]
        return fits.count(True) >= fits.count(False)

    nearest = max(plans, key=has_mostly_rolls, default=None)
    return (nearest and _fault_of(table, nearest, options)) or no_rolls(table, options)


def _fitting(table: LogTable, options: LogOptions) -> list[ReadingPlan]:
    """Return the plans that fit and are in no doubt; or the first, if several columns are named."""
    plans = (plan for plan in plans_for(table, options) if not is_in_doubt(plan, table, options))
    fitting = (plan for plan in plans if not _fault_of(table, plan, options))
    return list(islice(fitting, 1 if options.layout or len(options.columns) > 1 else None))


def _fault_of(table: LogTable, plan: ReadingPlan, options: LogOptions) -> InputError | None:
    """Return the first error, if any, in reading the first block and the latest by this plan."""
    try:
        parts = reader_for(table, plan, options).parts([table.first_block, *table.latest_blocks])
        return None if list(parts) else no_rolls(table, options)
    except InputError as error:
        return error


def no_rolls(table: LogTable, options: LogOptions) -> InputError:
    """Return the error for a log that has no rolls, or none in a layout that may be taken."""
    if usable := [column for column in table.columns if column.has_a_roll]:
        dice = len(table.reader.dice)
        game = f"the game has {dice} {'die' if dice == 1 else 'dice'}"
        why = f'the layout "{options.layout}" does not fit' if options.layout else "no layout fits"
        return InputError(f"{game}, and {why} {named(usable)}", table.place)
    for line, row in table.asides.items() if not table.sample else ():
        if date := next(filter(is_date, row), None):
            return InputError(table.reader.why_not(date, "rolls"), table.cells.place(line))
    first, *_ = *table.asides.values(), *table.sample, table.header
    cause = f"found no rolls of this game's dice: the first row is {quoted(text_of(first))}"
    return InputError(cause if first else "there are no rolls here", table.place)


def refusal(error: InputError, table: LogTable, options: LogOptions) -> InputError:
    """Return the error, with the log's first rows and the options by which it can be read.

    First are offered the plans for all the columns, then for some, and last those in doubt.
    """
    plans = plans_for(table, options)
    doubted = [plan for plan in plans if is_in_doubt(plan, table, options)]
    offers = [_offer(table, plan, options) for plan in plans if plan not in doubted]
    if not (options.columns or any(offers)):
        ways = (replace(options, columns=tuple(c.name for c in pick)) for pick in _picks(table))
        others = (plan for way in islice(ways, _MOST_TRIED) for plan in plans_for(table, way)[:1])
        offers += islice(filter(None, (_offer(table, p, options) for p in others)), _MOST_OFFERS)
        offers += (_offer(table, plan, options) for plan in doubted)

    lines: list[str] = [error.cause if error.cause.endswith((".", "?")) else error.cause + "."]
    if table.sample:
        rows = list(filter(None, [table.header, *table.sample]))[:_SHOWN_ROWS]
        lines += ("It begins:", *(f"  {', '.join(row)[:_SHOWN_CHARACTERS]}" for row in rows))
    if distinct := dict.fromkeys(filter(None, offers)):
        lines += ("Give:" if len(distinct) == 1 else "Give one of:", *distinct)
    later_lines = [Message("\n", line) for line in lines[1:]]
    return InputError(Message(lines[0], *later_lines), error.place)


def _picks(table: LogTable) -> Iterator[Pick]:
    """Yield choices of columns: values and their counts, a die in each, each alone, and all."""
    columns, dice = table.in_play() or table.columns, len(table.reader.dice)
    lists = [each for each in columns if each.lists_values() or each.role == "face"]
    amounts = [each for each in columns if each not in lists]
    # The last column may add up the others.
    likeliest_first = dict.fromkeys([*amounts[:1], *amounts[-1:], *amounts])
    yield from ([values, each] for values in lists for each in likeliest_first)
    if len(table.sample) < 2 and not table.header:  # on one line, columns mean nothing
        return
    rolled = [c for c in columns if c.has_a_roll and not (c.numbers_rounds() or c.lists_values())]
    if not (rolled or lists):
        yield columns[:1]
    if dice > 1:
        yield from (rolled[first : first + dice] for first in range(len(rolled) - dice + 1))
        rolled = [each for each in rolled if each.role != "die" and not each.has_only("faces")]

    def doubt_of(column: LogColumn) -> tuple[bool, float]:
        is_the_games_die = clean(column.title) == f"d{len(table.reader.faces)}"
        return not is_the_games_die, -column.chance_if_fair()

    yield from ([each] for each in sorted(rolled, key=doubt_of)[: _MOST_OFFERS - 1])
    runs = [each for each in rolled if any(map(each.has_only, KINDS)) and not each.counts_up()]
    yield from (titled(runs, role) for role in dict.fromkeys(each.role for each in runs))


def _offer(table: LogTable, plan: ReadingPlan, options: LogOptions) -> str | None:
    """Return a line with the fewest options that give this plan, if any do, and what they read."""
    plain = options
    while isinstance(fault := _fault_of(table, plan, plain), MarkedRow):
        if len(plain.skip) >= _MOST_SKIPPED:
            break
        plain = replace(plain, skip=(*plain.skip, fault.marker))
    by_columns = replace(plain, columns=tuple(each.name for each in plan.used), layout=None)
    by_layout, by_both = (replace(each, layout=plan.layout) for each in (plain, by_columns))
    ways = (plain, by_columns, by_layout, by_both)
    way = next((way for way in ways if way != options and _fitting(table, way) == [plan]), None)
    if way is None:
        return None
    given = [
        Argument("columns", value=",".join(way.columns)),
        Argument("layout", value=way.layout),
        Argument("skip", value=way.skip[0] if len(way.skip) == 1 else way.skip),
    ]
    spelt = [part for each in given if each.value for part in (" ", each)]
    offer = Message(" ", *spelt, f" for {plan.description()}")
    in_all = len(table.first_block)
    if lost := in_all - len(reader_for(table, plan, way).without_skipped(table.first_block)):
        return offer + f"\n    That leaves out {lost:,} of the first {in_all:,} rows."
    return offer
