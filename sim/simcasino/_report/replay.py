"""The report of `replay`: a ledger that a dealer could check."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from simcasino._model.dice import Face
from simcasino._model.money import show_amount
from simcasino._report.document import Block, Document, Heading, Paragraph, Tabular
from simcasino._report.formats.data import Record, as_numbers, header, record
from simcasino._report.formats.long_list import LongList, by_identity
from simcasino._report.wording import words
from simcasino._report.wording.log_reading import how_it_was_read
from simcasino._report.wording.terms import terms_text
from simcasino._results.replay import Entry, LedgerRound, ReplayFindings

_TITLES = ("Round", "", "Rack", "On table", "Bankroll")
_PHRASES = {
    "bet": "bet {stake} on {bet}",
    "raise": "raise {bet} to {stake}",
    "lower": "lower {bet} to {stake}",
    "down": "take down {stake} from {bet}",
    "refused": "refused: {stake} on {bet}",
    "cut": "cut: {stake} asked for on {bet}",
    "win": "{bet} {stake} wins {amount}",
    "lose": "{bet} {stake} loses {amount}",
    "push": "{bet} {stake} is returned",
    "move": "{name} {stake} moves to {state}",
    "rebuy": "re-buy for {stake}",
    "day": "day {state} begins",
}
_ENDINGS = {
    "rolls": "The rolls ran out",
    "limit": "The session reached its limit",
    "finished": "The strategy had no more bets to make",
    "no_stake": "The strategy's stake had fallen below the minimum",
    "goal": "The win goal was reached",
    "stop_loss": "The stop-loss was reached",
    "stop_when": "The condition for stopping was met",
    "ruin": "The player was ruined",
}


def phrase(entry: Entry) -> str:
    """Return one entry of the ledger in words, such as "bet 10 on pass"."""
    text = _PHRASES[entry.action].format(
        name=entry.bet,
        bet=f"{entry.bet} ({entry.state})" if entry.state else entry.bet,
        state=entry.state or "its start",
        stake=show_amount(entry.stake),
        amount=show_amount(abs(entry.amount)),
    )
    fee = abs(entry.amount) - entry.stake if entry.action in ("bet", "down") else Fraction(0)
    return f"{text} and {show_amount(fee)} commission" if fee else text


class _LedgerLines:
    """The lines of a ledger, made afresh each time that they are read, since they may be many."""

    def __init__(self, found: ReplayFindings) -> None:
        self._found = found
        self._phrase, self._amount = by_identity(phrase), by_identity(show_amount)
        self._roll = lru_cache(maxsize=4096)(self._roll_line)

    def _roll_line(self, roll: tuple[Face, ...], table: str) -> str:
        is_total = len(roll) < len(self._found._game.dice)  # from a log that has nothing else
        text = f"roll {roll[0] if is_total else self._found._roll_text.of(roll)}"
        return f"{text} with {table}" if table else text

    def __iter__(self) -> Iterator[Sequence[str]]:
        """Yield each round's bets, roll and decisions. Its last line has the amounts."""
        amount = self._amount
        for each in self._found.ledger:
            number, line = f"{each.round:,}", self._roll(each.roll, each.table)
            for entry in each.before:
                yield number, self._phrase(entry), "", "", ""
                number = ""
            for entry in each.after:
                yield number, line, "", "", ""
                number, line = "", f"  {self._phrase(entry)}"
            yield number, line, amount(each.rack), amount(each.standing), amount(each.bankroll)
        for entry in self._found.closing:
            yield "end", phrase(entry), "", "", ""


def ledger_table(found: ReplayFindings, most: int | None = None) -> Tabular:
    """Return the ledger. If it has more than `most` rounds, it loses those in the middle."""
    rounds = found.ledger
    if most is None or len(rounds) <= most:
        return Tabular(_TITLES, _LedgerLines(found), left=(1,))
    start = _LedgerLines(replace(found, ledger=rounds[: most // 2], closing=()))
    gap = ("...", f"{len(rounds) - most:,} more rounds", "", "", "")
    end = _LedgerLines(replace(found, ledger=rounds[-most // 2 :]))
    return Tabular(_TITLES, [*start, gap, *end], left=(1,))


def result_blocks(found: ReplayFindings) -> list[Paragraph]:
    """Return sentences on how the session ended, and with what."""
    ending = f"{_ENDINGS[found.ending]} after {words.plural(found.rounds, 'round')}"
    if found.unused_rolls:
        ending += f", with {words.plural(found.unused_rolls, 'roll')} unused"
    bankroll = f"Final bankroll {show_amount(found.bankroll)}"
    if found.standing:
        bankroll += f", of which {show_amount(found.standing)} still stands"
    if found.rebate:
        bankroll += f", with a rebate of {show_amount(found.rebate)}"
    totals = (
        f"Net {show_amount(found.net)}, drop {show_amount(found.drop)}, handle "
        f"{show_amount(found.handle)}. Bets refused: {found.refused:,}; cut: {found.cut:,}."
    )
    return [Paragraph(f"{ending}."), Paragraph(f"{bankroll}."), Paragraph(totals)]


def _answer(found: ReplayFindings) -> Paragraph:
    """Return the opening: what was won or lost on these rolls."""
    outcome = "broken even"
    if found.net:
        outcome = f"{'won' if found.net > 0 else 'lost'} {show_amount(abs(found.net))}"
    text = (
        f"Over {words.plural(found.rounds, 'round')} of these rolls you would have {outcome}, "
        f"ending with {show_amount(found.bankroll)} from {show_amount(found.drop)}."
    )
    if found.standing:
        text += f" That counts {show_amount(found.standing)} which still stands, at face value."
    if found.ending != "rolls":
        text += f" {_ENDINGS[found.ending]}."
    if found.refused or found.cut:
        text += " Some bets were refused or cut, as the ledger shows."
    return Paragraph(text)


def document(found: ReplayFindings, full: bool) -> Document:
    """Return what is shown of a replay. It always has every round."""
    blocks: list[Block] = [how_it_was_read(found.reading)] if found.reading else []
    blocks += [ledger_table(found), Heading("Result"), *result_blocks(found)]
    about = f"{found.strategy}. {terms_text(found.terms)}"
    return Document(f"{found.game}: replay", about, blocks, [_answer(found)])


def _entries(entries: tuple[Entry, ...]) -> list[Record]:
    return [as_numbers(record(entry)) for entry in entries]


def _field(name: str, value: Any) -> Record:
    """Return one field of a round, as the JSON has it."""
    return {name: _entries(value)} if name in ("before", "after") else as_numbers({name: value})


def _round_record(each: LedgerRound) -> Record:
    fields: Record = {}
    for name, value in record(each).items():
        fields |= _field(name, value)
    return fields


def ledger_records(found: ReplayFindings) -> Record:
    """Return the JSON of a ledger that lies too deep in a payload to be a LongList."""
    return {"ledger": list(map(_round_record, found.ledger)), "closing": _entries(found.closing)}


def payload(found: ReplayFindings) -> Record:
    """Return the JSON."""
    return {
        **header("replay", found),
        **as_numbers(record(found)),
        "terms": as_numbers(record(found.terms)),
        "closing": _entries(found.closing),
        "ledger": LongList(found.ledger, _field),
    }


def tables(found: ReplayFindings) -> dict[str, list[Any]]:
    """Return the rows of each table that is exported."""
    entries = [(each.round, each.before + each.after) for each in found.ledger]
    return {
        "ledger": [as_numbers(record(each, without=("before", "after"))) for each in found.ledger],
        "entries": [
            {"round": number, **entry}
            for number, group in (*entries, (found.rounds, found.closing))
            for entry in _entries(group)
        ],
    }
