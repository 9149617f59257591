"""Whether columns may be added up: on request, by their titles, or else only if a test allows."""

from simcasino._read.logs.columns import TO_DOUBT, have_one_sum, titled
from simcasino._read.logs.plans import LogOptions, ReadingPlan
from simcasino._read.logs.table import COLUMN, LogTable
from simcasino._read.logs.titles import names_a_section, value_named, words_in


def pools_unasked(plan: ReadingPlan, table: LogTable, options: LogOptions) -> bool:
    """Return whether the plan adds up columns that neither the user nor the titles call alike."""
    pool = plan.values if plan.is_pooled else plan.amounts
    is_asked = options.columns or options.layout or table.by == COLUMN
    is_one_line = plan.is_pooled and len(table.sample) == 1 and not table.header
    if is_asked or is_one_line or plan.headed or len(pool) < 2:
        return False
    if plan.kind == "faces" and len(plan.amounts) == len(table.reader.dice):
        # Counts for each die have one sum. So have expected counts, which do not vary, and copies.
        varied = {tuple(each.numbers) for each in pool if len(each.distinct) > 1}
        have_one_size = len(varied) == len(pool) and len(set(map(sum, varied))) == 1
        return not (have_one_size or titled(pool, "die") == pool)
    # "Set 1" and "Set 2" are alike, and so are d1 and d2; but not d4 and d6.
    stems = {tuple(words_in(each.title)[:-1]) for each in pool}
    are_numbered = [each.title_number for each in pool] == list(range(1, len(pool) + 1))
    is_known = pool[0].role == "die" or names_a_section(pool[0].title)
    return not (are_numbered and len(stems) == 1 and is_known)


def is_in_doubt(plan: ReadingPlan, table: LogTable, options: LogOptions) -> bool:
    """Return whether the plan pools, unasked, counts or what titles or cells tell apart."""
    if not pools_unasked(plan, table, options):
        return False
    pool = plan.values
    if not plan.is_pooled or len({each.role for each in pool}) > 1 or pool[0].role == "die":
        return True
    if have_one_sum(pool) or any(c.lists_values() or value_named(c.title) != c.title for c in pool):
        return True  # as in a table
    if not all(c in pool or c.counts_up() or c.numbers_rounds() for c in table.in_play()):
        return True  # beside numbers that are no rolls, these may be rolls only by chance
    least = min(each.chance_if_fair() for each in pool)
    return plan.kind != "rolls" and least < TO_DOUBT / len(pool)
