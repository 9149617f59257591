"""From the tables of a file to a log: a plan for each, what that leaves out, and the rolls."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from simcasino._errors import Argument, InputError, first_few
from simcasino._model.dice import Die
from simcasino._model.log import LeftOut, LogReading, Part, RollLog
from simcasino._model.notice import Notice
from simcasino._read.cells.table import CellBlock, CellTable
from simcasino._read.logs.choosing import choose_for_each, no_rolls, reader_for, refusal
from simcasino._read.logs.columns import LogColumn, named, titled
from simcasino._read.logs.layouts import plans_for
from simcasino._read.logs.meanings import CellReader, clean, is_date, quoted
from simcasino._read.logs.plans import LogOptions, ReadingPlan
from simcasino._read.logs.pooling import pools_unasked
from simcasino._read.logs.rows import text_of
from simcasino._read.logs.table import COLUMN, HEADING, SECTION, LogTable, first_cell
from simcasino._read.logs.titles import OF_ROLLS


def read_log(sources: Sequence[CellTable], dice: Sequence[Die], options: LogOptions) -> RollLog:
    """Return the log in a file's tables. A bad row raises its error when the parts reach it."""
    cells = CellReader(dice)
    tables = _tables_to_read([LogTable(source, cells) for source in sources], options.by)
    plans = choose_for_each(tables, options)
    reading = _reading_of(tables, plans[0], options)
    notes = _notes_on_bets(tables[0], plans[0])

    def parts() -> Iterator[Part]:
        rows, columns, first = 0, 0, list[str]()
        for table, plan in zip(tables, plans, strict=True):
            reader = reader_for(table, plan, options)
            if len(tables) > 1 and table.by:
                reader.group = f"Sheet {table.cells.sheet}"
            try:
                yield from reader.parts(_blocks_of(table))
            except InputError as error:
                raise refusal(error, table, options) from None
            if not reader.first:
                raise no_rolls(table, options)
            unused = [each for each in table.columns if _is_left_out(each, table, plan)]
            said = [*_column_notes(table, plan, unused), *reader.notes()]
            if pools_unasked(plan, table, options):
                cause = "fail as fair dice if pooled, but they may not all be rolls"
                doubt = InputError(f"{named(plan.values)} {cause}", table.place)
                log.refusal_of_a_fail = partial(refusal, doubt, table, options)
                if plan.layout == "runs":
                    pooled = f"pooled {named(plan.values)}, which a test could not tell apart"
                    said.append(f"{table.cells.place()}: {pooled}.")
            notes.extend(Notice(text, "log_reading") for text in said)
            rows, columns = rows + reader.left_out, max(columns, len(unused))
            first, log.in_order = first or reader.first, log.in_order and reader.in_order
        notes.extend(Notice(text, "log_reading") for each in sources for text in each.notes)
        notes.extend(cells.spelling_notes(sources[0].source))
        left_out = LeftOut(rows, columns, len(sources) - len(tables))
        log.reading = replace(reading, first=tuple(first), left_out=left_out)

    log = RollLog(reading, parts(), notes)
    return log


def _blocks_of(table: LogTable) -> Iterator[CellBlock]:
    """Yield every row below the header, and keep the latest for a refusal's offers."""
    yield table.first_block
    for block in table.cells.blocks:
        table.latest_blocks.append(block)
        yield block


def _tables_to_read(tables: list[LogTable], by: str | None) -> list[LogTable]:
    """Return the sheets that are shown and could hold rolls. Each other one gets a note."""
    shown = [table for table in tables if not table.cells.is_hidden] or tables
    wanted = [table for table in shown if _holds_data(table)] or shown[:1]
    for table in tables:
        if table not in wanted:
            why = "it has no rolls" if table in shown else "it is hidden"
            table.cells.notes.append(f"{table.cells.place()}: left out, since {why}.")
        elif not table.sample:
            raise no_rolls(table, LogOptions())
        elif table.cells.is_hidden:
            table.cells.notes.append(f"{table.cells.place()}: this sheet is hidden.")
        if table in wanted and by is not None:
            table.part_by(by)
    return wanted


def _holds_data(table: LogTable) -> bool:
    """Return whether a sheet has rolls or tallies, or only dates, which may have been rolls."""
    if not table.sample:
        return any(is_date(first_cell(row)[1]) for row in table.asides.values())
    has_rolls = any(c.has_a_roll and not c.numbers_rounds() for c in table.columns)
    return has_rolls or bool(titled(table.columns, *OF_ROLLS) or plans_for(table, LogOptions()))


def _reading_of(tables: list[LogTable], plan: ReadingPlan, options: LogOptions) -> LogReading:
    """Return how the log is read, and refuse an option that has no meaning for it."""
    table = tables[0]
    groups = [each.name for each in table.columns if _may_name_groups(each, table, plan)]
    among = [row for line, row in table.asides.items() if line > table.first_line]
    if tables[1:] or any(table.why_no_data(row) == HEADING for row in among if row != table.header):
        groups.append(SECTION)
    elif table.by == SECTION and table.is_all_in_sample:
        raise InputError("this log has no headings among its rows", Argument("by"))
    is_by_die = plan.kind == "faces" and len(plan.amounts) == len(table.reader.dice)
    if plan.layout == "runs" or (plan.amounts[1:] and not (plan.headed or is_by_die)):
        groups.append(COLUMN)
    elif table.by == COLUMN and not plan.amounts[1:]:
        raise InputError("this log has no column for each set or night", Argument("by"))
    if options.count and plan.layout != "shares":
        raise InputError("this is for a table of shares, which this log is not", Argument("count"))
    description = plan.description()
    if len(tables) > 1:
        description += f", on the sheets {first_few([quoted(t.cells.sheet) for t in tables])}"
    names = () if plan.layout == "across" else tuple(column.name for column in plan.used)
    return LogReading(plan.layout, description, names, (), tuple(groups))


def _may_name_groups(column: LogColumn, table: LogTable, plan: ReadingPlan) -> bool:
    """Return whether an unused column has labels, by its title or its words, that part the rows."""
    has_labels = column.role == "label" or (column.role == "unknown" and not column.has_a_number)
    if column in plan.used or not has_labels:
        return False
    if len(column.distinct) <= 1:
        return column.role == "label" and not table.is_all_in_sample
    return len(column.distinct) < len(column.every) or bool(plan.headed)


def _notes_on_bets(table: LogTable, plan: ReadingPlan) -> list[str]:
    """Return a pointer to `verify` for a log with payouts. Refuse one with a row for each bet."""
    if not {"bet", "payout"} & set(map(clean, table.header)):
        return []
    pointer = "The command verify checks a log of bets: its payouts, and its dice once a round."
    rounds = [column.every for column in table.columns if column.role == "round"]
    rows = list(zip(*rounds, *(column.every for column in plan.values), strict=True))
    repeats = [before == after for before, after in pairwise(rows) if before[0] == after[0]]
    if rounds and repeats and all(repeats):
        raise InputError(f"rows of one round repeat its roll. {pointer}", table.place)
    return [Notice(pointer, "has_payouts")] if "payout" in map(clean, table.header) else []


def _is_left_out(column: LogColumn, table: LogTable, plan: ReadingPlan) -> bool:
    """Return whether the column is unused, and has cells or may have some below the sample."""
    may_fill_later = column.title and not (table.is_all_in_sample or plan.is_pooled)
    return column not in (*plan.used, table.label) and bool(column.cells or may_fill_later)


def _column_notes(table: LogTable, plan: ReadingPlan, unused: list[LogColumn]) -> Iterator[str]:
    """Yield a note on a header that could be rolls, and on the columns that are left out."""
    source = table.cells.place()
    # Unknown titles may be a misspelt roll, if the dice have words for faces.
    are_unknown = table.reader.words and all(each.role == "unknown" for each in plan.used)
    are_doubtful = are_unknown or all(each.name.isdecimal() for each in plan.used)
    if table.header_line and are_doubtful and not plan.headed:
        header = quoted(text_of(table.header))
        yield f"{table.cells.place(table.header_line)}: took {header} for titles, not rolls."
    if unused:
        yield f"{source}: ignored {named(unused)}."
    if any(c.numbers_rounds() and c.numbers[0] == c.numbers[1] + 1 for c in unused):
        yield f"{source}: the rounds count down, but are read from the top."
