"""The report of `audit`."""

from collections.abc import Iterator, Sequence
from typing import Any

from simcasino._model.money import rough_percent
from simcasino._report import words
from simcasino._report.data import Record, header, record, verdict_keys
from simcasino._report.document import Block, Document, Heading, Paragraph, Tabular, condensed
from simcasino._results.audit import AuditBet, AuditFindings, AuditTest, Fit

_LISTED = 12  # bets, or tests of one kind, in a condensed report
_VALUES_LISTED = 20
_LABELS = {
    "die": "Faces of {}",
    "totals": "Totals",
    "combinations": "Combinations",
    "between dice": "Between {}",
    "round to round": "Round to round, {}",
}


def _tests(tests: Sequence[AuditTest], full: bool) -> Iterator[Block]:
    shown = []
    for group in words.grouped(tests, lambda test: test.kind, False):
        few = full or len(group) <= _LISTED
        shown += group if few else sorted(group, key=lambda test: test.p_value)[:3]
    rows = [
        (
            _LABELS[test.kind].format(test.name),
            words.number(test.chi_square, 4 if test.chi_square < 1e4 else 0),
            words.count(test.df),
            words.p_value(test.p_value, test.bound, 3),
            test.method,
            "" if test.passed else "FAIL",
        )
        for test in shown
    ]
    yield Heading("Tests")
    yield Tabular(("Test", "Chi-square", "df", "p-value", "Method", ""), rows, (0, 4))
    if len(shown) < len(tests):
        yield condensed("Where a kind has many tests, the lowest p-values are shown.")


def _counts(fits: Sequence[Fit], what: str, full: bool) -> Iterator[Block]:
    if not fits:
        return
    yield Heading(f"{what}s")
    rows = [
        (
            fit.name if len(fits) > 1 and not i else "",
            str(seen.value),
            words.count(seen.count),
            words.number(fit.rolls * (seen.share.exact or 0), 1),
            *words.estimate_cells(seen.share, share=True),
        )
        for fit in (fits if full or sum(len(f.values) for f in fits) <= 2 * _VALUES_LISTED else ())
        for i, seen in enumerate(fit.values)
    ]
    titles = ("Die", what, "Count", "Expected", "Share", "95% interval", "Exact")
    yield Tabular(titles, rows) if rows else condensed("", "shows the count of each")


def _bets(bets: Sequence[AuditBet], full: bool) -> Iterator[Block]:
    def worst_case(bet: AuditBet) -> float:
        return float("inf") if bet.edge.high is None else bet.edge.high

    shown = bets if full or len(bets) <= _LISTED else sorted(bets, key=worst_case)[:_LISTED]
    rows = []
    for bet in shown:
        observed, interval, exact = words.estimate_cells(bet.edge, share=True)
        rows.append((bet.name, exact, observed or "none", interval))
    yield Heading("House edge, if the dice are weighted as recorded")
    yield Tabular(("Bet", "By design", "As recorded", "95% interval"), rows)
    if len(shown) < len(bets):
        text = f"These {len(shown)} of {len(bets):,} bets are the surest to suit the player."
        yield condensed(text)
    yield Paragraph(
        "Fair dice also stray by chance, and about 1 interval in 20 misses. These edges take the "
        "dice and the rounds to be independent.",
        "note",
    )


def _resolution(found: AuditFindings) -> Paragraph:
    fits = [fit for fit in found.dice or filter(None, [found.totals]) if fit.df]
    if not fits or any(fit.resolution is None for fit in fits):
        return Paragraph("Resolution: these are too few rolls to be sure of finding any bias.")
    fit = max(fits, key=lambda fit: fit.resolution or 0)
    chance = max(seen.share.exact or 0 for seen in fit.values)
    biased = min(chance + words.rounded_up(fit.resolution or 0), 1)
    places = max(1, len(rough_percent(fit.resolution or 0).partition(".")[2]) - 1)
    return Paragraph(
        f"Resolution: about 9 times in 10, this many rolls would find a "
        f"{'face' if found.dice else 'total'} that came "
        f"{words.percent(biased, places)} of the time instead of "
        f"{words.percent(chance, places)}. A smaller bias may well pass."
    )


def document(found: AuditFindings, full: bool) -> Document:
    blocks = [*_counts(found.dice, "Face", full)]
    blocks += _counts([found.totals], "Total", full) if found.totals else ()
    blocks += _tests(found.tests, full)
    blocks += (Paragraph(text, "note") for text in found.untested)
    blocks += _bets(found.bets, full) if found.bets else ()
    agreement = "The rolls are consistent with the game's dice."
    blocks += [Heading("Verdict"), *words.verdict_blocks(found.verdict, agreement)]
    blocks.append(_resolution(found))
    about = f"{found.file}; {words.plural(found.rolls, 'round')} of {words.dice(found._game.dice)}"
    return Document(f"{found.game}: audit", f"{about}; game {found.game_hash}", blocks)


def payload(found: AuditFindings) -> Record:
    return {**header("audit", found), **record(found), **verdict_keys(found.verdict)}


def tables(found: AuditFindings) -> dict[str, list[Any]]:
    return {
        "tests": list(found.tests),
        "faces": [{"die": fit.name, **record(seen)} for fit in found.dice for seen in fit.values],
        "totals": list(found.totals.values) if found.totals else [],
        "bets": list(found.bets),
    }
