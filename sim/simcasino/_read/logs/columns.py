"""Which columns of a log are the dice. The header decides, or else the first rows do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from simcasino._errors import InputError
from simcasino._read.logs.cells import Reader, clean, whole
from simcasino._read.logs.sheet import Sheet

_SURE = 4  # rows that count up by one, beyond which chance is no likely cause


@dataclass(frozen=True)
class Columns:
    """`dice` has a column for each die, unless one column is `joined` or there are only totals."""

    dice: tuple[int, ...] = ()
    joined: int | None = None
    total: int | None = None
    notes: tuple[str, ...] = ()

    def used(self) -> list[int]:
        return [c for c in (*self.dice, self.joined, self.total) if c is not None]


def share(cells: Sequence[str], read: Callable[[str], object]) -> float:
    return sum(read(cell) is not None for cell in cells) / len(cells)


def counts_rounds(cells: Sequence[str]) -> bool:
    """Whether it goes up or down by one, with a gap or a fresh start now and then."""
    numbers = [whole(cell) for cell in cells]
    if len(numbers) == 1:
        return numbers[0] in (0, 1)
    moves = [b - a for a, b in pairwise(numbers) if a is not None and b is not None]
    needed = 0.7 * (len(cells) - 1)
    return moves.count(1) >= needed or (moves.count(-1) >= needed and numbers[-1] != numbers[0])


def find_columns(sheet: Sheet, reader: Reader) -> Columns:
    titles, count = sheet.titles(), len(reader.dice)
    cells = list(zip(*sheet.sample, strict=True))
    roles = [reader.role(title) for title in titles]
    named = [c for c, role in enumerate(roles) if role in ("die", "face")]
    total = next((c for c, role in enumerate(roles) if role == "total"), None)
    if len(named) == count:
        return Columns(reader.in_order(named, titles), total=total)
    if len(named) > count:
        raise _mismatch(sheet, reader, len(named))

    free = [c for c, role in enumerate(roles) if role in ("die", "face", "unknown")]
    if any(role != "unknown" for role in roles):  # an untitled column is then a row index
        free = [c for c in free if clean(titles[c]) or not counts_rounds(cells[c])]
    live = [c for c in free if c in named or _readable(cells[c], reader)]
    if total is not None and not live:
        return Columns(total=total)
    if len(live) < count and total is None:
        slips = [c for c in free if all(len(clean(cell)) == 1 for cell in cells[c])]
        live = sorted({*live, *slips})
    first = live[0] if live and live[0] not in named and "round" not in roles else None
    counters = [
        c
        for c in live
        if len(live) > 1 and c not in named and counts_rounds(cells[c])
        if c == first or len(cells[c]) >= _SURE
    ]
    rest = [c for c in live if c not in counters]
    joined = [
        c
        for c in rest
        if share(cells[c], reader.roll) >= 0.5 > share(cells[c], reader.face)
        and (len(rest) <= 2 or share(cells[c], whole) < 0.5)
    ]
    if len(joined) == 1 and len(rest) > 1 and len(_dice_like(rest, cells, reader)) < count:
        others = [c for c in rest if c not in joined and share(cells[c], reader.total) >= 0.5]
        if others or total is not None:
            return Columns(joined=joined[0], total=others[0] if total is None else total)
    if len(live) == count and not (joined and counters):
        return _just_enough(sheet, reader, live, counters, total)
    if len(rest) == 1 and count > 1:
        return _alone(sheet, reader, rest[0], total)
    if len(live) < count:
        if total is not None and not _dice_like(rest, cells, reader):
            return Columns(total=total)
        raise _mismatch(sheet, reader, len(rest))
    return _with_extras(sheet, reader, live, counters, total)


def _readable(cells: Sequence[str], reader: Reader) -> bool:
    def read(cell: str) -> object:
        fits = whole(cell) is not None or reader.face(cell) is not None or reader.roll(cell)
        return fits or None

    return share(cells, read) >= 1 / 3


def _dice_like(columns: list[int], cells: Sequence[Sequence[str]], reader: Reader) -> list[int]:
    return [c for c in columns if share(cells[c], reader.face) >= 0.5]


def _just_enough(
    sheet: Sheet, reader: Reader, live: list[int], counters: list[int], total: int | None
) -> Columns:
    """As many columns as dice. If one counts the rounds, they are not all dice."""
    cells = list(zip(*sheet.sample, strict=True))
    as_dice = Columns(reader.in_order(live, sheet.titles()), total=total)
    rows = len(sheet.sample)
    if not counters or len({cells[c] for c in live}) == 1:
        return as_dice
    counter = counters[0]
    rest = [c for c in live if c != counter]
    faces = all(share(cells[c], reader.face) == 1 for c in live)
    from_one = whole(cells[counter][0]) in (0, 1)
    if faces and (rows == 1 or (rows < _SURE and not from_one)):
        return as_dice
    if not faces and rows < _SURE and not from_one and share(cells[counter], reader.face) == 1:
        return as_dice
    totals = len(rest) == 1 and share(cells[rest[0]], reader.total) == 1
    if not faces:
        if len(rest) > 1:
            raise _mismatch(sheet, reader, len(rest), "besides the round number ")
        if rows >= _SURE or (totals and rows > 2) or share(cells[rest[0]], reader.face) == 0:
            return _alone(sheet, reader, rest[0], total)
        if not totals:
            return as_dice
    doubt = f"column {sheet.label(counter)} could be a die or the round number"
    if not faces or rows >= _SURE or (totals and rows > 2):
        raise _ambiguous(sheet, reader, doubt)
    note = f"{sheet.source}: {doubt}. It was read as a die; a header would settle it."
    return Columns(as_dice.dice, total=total, notes=(note,) if totals or rows > 2 else ())


def _alone(sheet: Sheet, reader: Reader, column: int, total: int | None) -> Columns:
    """One column for several dice: whole rolls, or totals."""
    cells = [row[column] for row in sheet.sample]
    rolls, totals = share(cells, reader.roll), share(cells, reader.total)
    if rolls > totals or (rolls and reader.role(sheet.titles()[column]) == "die"):
        return Columns(joined=column, total=total)
    if total is not None:
        return Columns(joined=column, total=total) if rolls else Columns(total=total)
    if rolls == totals == 1:
        doubt = f"{clean(cells[0])} could be a total or the faces of {len(reader.dice)} dice"
        raise InputError(f'{doubt}. Add a header line: "total" or "dice".', sheet.place(0))
    if not totals and (reader.parts(cells[0]) or not reader.numeric):
        return Columns(joined=column)
    title = clean(sheet.titles()[column])
    one_die = reader.role(title) == "face" or (reader.role(title) == "die" and title[-1].isdigit())
    if share(cells, reader.face) == 1 and (one_die or (len(cells) >= 30 and totals < 1)):
        raise _mismatch(sheet, reader, 1)
    return Columns(total=column)


def _with_extras(
    sheet: Sheet, reader: Reader, live: list[int], counters: list[int], total: int | None
) -> Columns:
    """More columns than dice. A reading that fits every row comes before one that fits most."""
    cells, count = list(zip(*sheet.sample, strict=True)), len(reader.dice)
    readings: dict[Columns, float] = {}
    for dropped in ([], *([c] for c in counters), counters):
        rest = [c for c in live if c not in dropped]
        sums = [None] if total is not None or not reader.numeric else [None, *rest[:1], *rest[-1:]]
        sums += [rest[i] for i in range(count, min(len(rest), count + 3)) if len(sums) > 1]
        for summed in sums:
            dice = [c for c in rest if c != summed]
            dice = _dice_like(dice, cells, reader) if len(dice) > count else dice
            if len(dice) != count or (len(cells[0]) >= _SURE and set(dice) & set(counters)):
                continue
            fit = min(share(cells[c], reader.face) for c in dice)
            if summed is not None:
                agree = sum(
                    sum(whole(row[c]) or 0 for c in dice) == whole(row[summed])
                    for row in sheet.sample
                ) / len(sheet.sample)
                if agree < 0.5 and (sheet.header or share(cells[summed], reader.total) < 1):
                    continue
                if agree < 0.5 and (summed != dice[-1] + 1 or _dice_like([summed], cells, reader)):
                    continue
                fit = min(fit, max(agree, 0.5)) if agree >= 0.5 else fit
            # A column that is merely unlike a die is explained less well than a total or a counter.
            unexplained = len(rest) - count - (summed is not None)
            ordered = reader.in_order(dice, sheet.titles())
            found = Columns(ordered, total=total if summed is None else summed)
            readings[found] = max(readings.get(found, -9e9), fit - unexplained)
    best = [found for found, score in readings.items() if score == max(readings.values())]
    if len({tuple(cells[c] for c in found.dice) for found in best}) == 1:
        return best[0]
    if best:
        doubt = "the first column could be the round number, or a die with the total beside it"
        raise _ambiguous(sheet, reader, doubt)
    raise _mismatch(sheet, reader, len(live) - len(counters))


def _example(reader: Reader) -> str:
    names = [die.name for die in reader.dice]
    return ",".join(names if len(names) <= 6 else [*names[:2], "...", names[-1]])


def _ambiguous(sheet: Sheet, reader: Reader, doubt: str) -> InputError:
    fix = f"Add a header line that names each column, from: round,{_example(reader)},total"
    return InputError(f"{doubt}. {fix}", sheet.place(0))


def _mismatch(sheet: Sheet, reader: Reader, found: int, aside: str = "") -> InputError:
    count = len(reader.dice)
    cause = (
        f"the game has {count} {'die' if count == 1 else 'dice'}, and {aside}this file has "
        f"{found} {'column' if found == 1 else 'columns'} that could hold a die. Put one round a "
        f"line, and name the dice in a header line: {_example(reader)}"
    )
    return InputError(cause, sheet.place(0))
