"""Choosing the one plan that fits a log, or refusing with options that have been tried.

A plan fits if the blocks in hand can be read by it with no error. An offer is tried in the same
way, by choosing again as if the user had given it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from simcasino._errors import Argument, InputError, Message, Place, first_few
from simcasino._read.logs.counts import CountsReader, is_symmetric
from simcasino._read.logs.layouts import Pick, every_plan, plans_for
from simcasino._read.logs.meanings import KINDS, clean, is_date, quoted
from simcasino._read.logs.plans import LogOptions, ReadingPlan
from simcasino._read.logs.pooling import chance_if_fair
from simcasino._read.logs.rolls import RollsReader
from simcasino._read.logs.rows import MarkedRow, text_of
from simcasino._read.logs.table import LogColumn, LogTable, named

# How much a refusal shows, and how much it tries.
_SHOWN_ROWS, _SHOWN_CHARACTERS = 3, 70
_MOST_OFFERS, _MOST_TRIED, _MOST_SKIPPED = 4, 12, 4


def reader_for(table: LogTable, plan: ReadingPlan, way: LogOptions) -> RollsReader | CountsReader:
    """Return a new reader of the table by this plan."""
    return (CountsReader if plan.amounts else RollsReader)(table, plan, way)


def choose_for_each(sheets: list[LogTable], options: LogOptions) -> list[ReadingPlan]:
    """Return a plan for each sheet, if they are laid out alike.

    Where a sheet of counts may be worked out from others, they are added up only on request.
    """
    offers: list[str | Argument] = []
    added_up: list[str | Argument] = []
    if options.columns or len({tuple(map(clean, each.header)) for each in sheets}) == 1:
        plans = [_choose(sheet, options) for sheet in sheets]
        if len({(plan.layout, plan.kind) for plan in plans}) == 1:
            is_asked = options.columns or options.layout or options.by
            if is_asked or len(plans) == 1 or not plans[0].amounts:
                return plans
            if _may_be_added(sheets, plans, options):
                return plans
            added_up += ("\n  ", Argument("layout", value=plans[0].layout), " for all, added up")
    for sheet in sheets:
        if len(plans := _fitting(sheet, options)) == 1:
            name = Argument("sheet", value=sheet.cells.sheet)
            offers += ("\n  ", name, f" for {plans[0].description()}")
    names = first_few([each.cells.sheet for each in sheets])
    cause = Message(f"its sheets may not hold the same thing: {names}. Give ", Argument("sheet"))
    remedy = Message(", or one of:", *offers, *added_up) if offers else "."
    raise InputError(cause + remedy, Place(sheets[0].cells.source))


def _is_worked_out(tally: Counter[object], others: list[Counter[object]]) -> bool:
    """Return whether a sheet's counts may be expected ones, a copy, or a sum of other sheets'."""
    is_a_sum = sum(other <= tally for other in others) > 1
    return is_a_sum or tally in others or is_symmetric(list(tally.values()))


def _may_be_added(sheets: list[LogTable], plans: list[ReadingPlan], options: LogOptions) -> bool:
    """Return whether every sheet of counts has been counted, so far as can be told."""
    tallies = []
    for sheet, plan in zip(sheets, plans, strict=True):
        groups = CountsReader(sheet, plan, options).tallies([sheet.first_block])
        tallies.append(sum(chain(*groups.values()), Counter[object]()))
    return not any(
        _is_worked_out(own, tallies[:i] + tallies[i + 1 :]) for i, own in enumerate(tallies)
    )


def _choose(table: LogTable, options: LogOptions) -> ReadingPlan:
    """Return the one plan for the log. A lone plan is tested only as it is read."""
    plans = plans_for(table, options)
    fitting = plans if len(every_plan(table, options)) == 1 else _fitting(table, options)
    if len(fitting) == 1:
        return fitting[0]
    error = InputError("this log can be read in more than one way", table.place)
    raise refusal(error if fitting else _why_none_fits(table, options), table, options)


def _why_none_fits(table: LogTable, options: LogOptions) -> InputError:
    """Return a doubt of a pooling that would fit, or else the fault of the plan nearest to it."""
    for plan in every_plan(table, options):
        if not _fault_of(table, plan, options):
            pool = named(plan.amounts or plan.values)
            return InputError(f"{pool} may not hold the same thing", table.place)

    def has_mostly_rolls(plan: ReadingPlan) -> bool:
        fits = [table.reader.fits(cell, plan.kind) for each in plan.values for cell in each.cells]
        return fits.count(True) > fits.count(False)

    nearest = max(plans_for(table, options), key=has_mostly_rolls, default=None)
    return (nearest and _fault_of(table, nearest, options)) or no_rolls(table, options)


def _fault_of(table: LogTable, plan: ReadingPlan, options: LogOptions) -> InputError | None:
    """Return the first error, if any, in reading the first block and the latest by this plan."""
    try:
        parts = reader_for(table, plan, options).parts([table.first_block, *table.latest_blocks])
        return None if list(parts) else no_rolls(table, options)
    except InputError as error:
        return error


def _fitting(table: LogTable, options: LogOptions) -> list[ReadingPlan]:
    """Return the plans that fit; or just the first, if several columns were named."""
    fitting = (plan for plan in plans_for(table, options) if not _fault_of(table, plan, options))
    return list(islice(fitting, 1 if options.layout or len(options.columns) > 1 else None))


def no_rolls(table: LogTable, options: LogOptions) -> InputError:
    """Return the error for a log that has no rolls, or none in a layout that may be taken."""
    if usable := [column for column in table.columns if column.has_a_roll]:
        dice = len(table.reader.dice)
        game = f"the game has {dice} {'die' if dice == 1 else 'dice'}"
        why = f'the layout "{options.layout}" does not fit' if options.layout else "no layout fits"
        return InputError(f"{game}, and {why} {named(usable)}", table.place)
    for line, row in table.above.items() if not table.sample else ():
        if date := next(filter(is_date, row), None):
            return InputError(table.reader.why_not(date, "rolls"), table.cells.place(line))
    first, *_ = *table.above.values(), *table.asides, *table.sample, table.header
    cause = f"found no rolls of this game's dice: the first row is {quoted(text_of(first))}"
    return InputError(cause if first else "there are no rolls here", table.place)


def refusal_of_a_fail(table: LogTable, plan: ReadingPlan, options: LogOptions) -> InputError:
    """Return the error to give in place of a FAIL, where a stray column may be the cause."""
    cause = f"{named(plan.values)} fail as fair dice if pooled, but they may not all be rolls"
    return refusal(InputError(cause, table.place), table, options)


def refusal(error: InputError, table: LogTable, options: LogOptions) -> InputError:
    """Return the error, with the log's first rows and the options by which it can be read.

    First are offered the plans for all the columns, then for some, and last a pooling in doubt.
    """
    plans = plans_for(table, options)
    offers = list(_offers(table, plans, options))
    if not (options.columns or _fitting(table, options)[1:]):
        ways = (replace(options, columns=tuple(c.name for c in pick)) for pick in _picks(table))
        others = (plan for way in islice(ways, _MOST_TRIED) for plan in _likeliest(table, way))
        offers += islice(_offers(table, others, options), _MOST_OFFERS)
        offers += _offers(table, every_plan(table, options), options)

    lines: list[str] = [error.cause if error.cause.endswith((".", "?")) else error.cause + "."]
    if table.sample:
        rows = list(filter(None, [table.header, *table.sample]))[:_SHOWN_ROWS]
        lines += ("It begins:", *(f"  {', '.join(row)[:_SHOWN_CHARACTERS]}" for row in rows))
    if distinct := {plan.description(): offer for plan, offer in offers}:
        lines += ("Give:" if len(distinct) == 1 else "Give one of:", *distinct.values())
    later_lines = [Message("\n", line) for line in lines[1:]]
    return InputError(Message(lines[0], *later_lines), error.place)


def _likeliest(table: LogTable, options: LogOptions) -> list[ReadingPlan]:
    """Return a plan that fits with no pooling, or else the first, which `skip` may make fit."""
    fitting = [plan for plan in _fitting(table, options) if not plan.is_pooled]
    return (fitting or plans_for(table, options))[:1]


def _picks(table: LogTable) -> Iterator[Pick]:
    """Yield the choices of columns to try as offers, with the likeliest first."""
    columns = table.in_play() or [each for each in table.columns if each.has_a_roll]
    lists = [each for each in columns if each.lists_values() or each.role == "face"]
    amounts = [each for each in columns if each not in lists]
    yield from ([values, each] for values in lists for each in amounts)
    if len(table.sample) < 2 and not table.header:  # on one line, columns mean nothing
        return
    rolled = [c for c in columns if c.has_a_roll and not (c.numbers_rounds() or c.lists_values())]
    if any(each.role == "face" and each.lists_values() for each in lists):  # the rest are counts
        rolled = [each for each in rolled if each.role == "result"]
    yield from _picks_of_rolls(rolled, table)
    if not (rolled or lists) and len(table.reader.dice) == 1 and columns:
        yield columns[:1]


def _picks_of_rolls(columns: list[LogColumn], table: LogTable) -> Iterator[Pick]:
    """Yield neighbours with a die in each; then each column alone; then those of one role."""
    dice = len(table.reader.dice)
    if dice > 1:
        for first in range(len(columns) - dice + 1):
            yield columns[first : first + dice]
        columns = [each for each in columns if each.role != "die" and not each.has_only("faces")]

    def doubt_of(column: LogColumn) -> tuple[bool, float]:
        is_the_games_die = column.title.lower() == f"d{len(table.reader.faces)}"
        return not is_the_games_die, -chance_if_fair(column)

    ranked = sorted(columns, key=doubt_of)
    yield from ([each] for each in ranked)
    all_rolls = [each for each in ranked if any(map(each.has_only, KINDS))]
    runs = [each for each in all_rolls if not re.match(r"[dD]\d", each.title)]
    for role in dict.fromkeys(each.role for each in runs):
        yield [each for each in columns if each in runs and each.role == role]


def _offers(
    table: LogTable, plans: Iterable[ReadingPlan], options: LogOptions
) -> Iterator[tuple[ReadingPlan, str]]:
    """Yield the plans that can be asked for and fit, each with the fewest options that will do."""
    for plan in plans:
        plain = options
        while isinstance(fault := _fault_of(table, plan, plain), MarkedRow):
            if len(plain.skip) >= _MOST_SKIPPED:
                break
            plain = replace(plain, skip=(*plain.skip, fault.marker))
        by_columns = replace(plain, columns=tuple(each.name for each in plan.used), layout=None)
        by_layout, by_both = (replace(each, layout=plan.layout) for each in (plain, by_columns))
        for way in () if fault else (plain, by_columns, by_layout, by_both):
            if way != options and _fitting(table, way) == [plan]:
                yield plan, _offer(table, plan, way)
                break


def _offer(table: LogTable, plan: ReadingPlan, way: LogOptions) -> str:
    """Return a line with the options as the user would give them, and what they would read."""
    given = [("columns", ",".join(way.columns)), ("layout", way.layout)]
    given += (("skip", text) for text in way.skip)
    spelt = [part for name, value in given if value for part in (" ", Argument(name, value=value))]
    offer = Message(" ", *spelt, f" for {plan.description()}")
    in_all = len(table.first_block)
    if lost := in_all - len(reader_for(table, plan, way).without_skipped(table.first_block)):
        return offer + f"\n    That leaves out {lost:,} of the first {in_all:,} rows."
    return offer
