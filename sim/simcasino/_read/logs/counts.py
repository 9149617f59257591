"""Tables that say how often each face or total came."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from simcasino import _limits
from simcasino._errors import InputError, Place
from simcasino._model.dice import Face
from simcasino._model.log import Counts, RollLog
from simcasino._read.logs.cells import Reader, clean, quoted, whole
from simcasino._read.logs.columns import counts_rounds, share
from simcasino._read.logs.sheet import Sheet, split, trimmed


@dataclass(frozen=True)
class _Entry:
    key: str
    counts: Sequence[str]
    key_row: int
    count_rows: Sequence[int]


def read_counts(sheet: Sheet, reader: Reader) -> RollLog | None:
    """None if the sheet is a log of rolls."""
    return _across(sheet, reader) or _down(sheet, reader)


def _lists(cells: Sequence[str], reader: Reader) -> Literal["faces", "totals"] | None:
    """What the cells name, if they name every face or every total once."""
    faces = {face for die in reader.dice for face in die.ways}
    listed = {(reader.face(cell), reader.twin(cell)) for cell in cells}
    if len(cells) == len(listed) > 1 and {face for face, _ in listed} == faces:
        return "faces"
    numbers = {whole(cell) for cell in cells}
    return "totals" if len(cells) == len(numbers) > 2 and numbers == reader.totals else None


def _across(sheet: Sheet, reader: Reader) -> RollLog | None:
    count = len(reader.dice)
    if len(sheet.body) not in (2, count + 1):
        return None
    top, *below = _rows(sheet)
    skip = int(bool(top) and reader.face(top[0]) is None and whole(top[0]) is None)
    kind = _lists(top[skip:], reader)
    if kind is None or any(share(row[skip:] or [""], whole) < 0.5 for row in below):
        return None
    if len(top) - skip <= count + 2 and all(share(row, reader.face) >= 0.5 for row in below):
        return None  # a short log whose first roll happens to show every face
    for row, cells in enumerate(below, 1):
        if len(cells) != len(top):
            cause = f"there are {len(cells) - skip} counts for {len(top) - skip} {kind}"
            raise InputError(cause, sheet.place(row))
    rows = range(1, len(below) + 1)
    entries = [_Entry(top[c], [row[c] for row in below], 0, rows) for c in range(skip, len(top))]
    return _tally(sheet, reader, entries, kind == "totals", ())


def _down(sheet: Sheet, reader: Reader) -> RollLog | None:
    titles, count = sheet.titles(), len(reader.dice)
    cells = list(zip(*sheet.sample, strict=True))
    roles = [reader.role(title) for title in titles]
    filled = [c for c in range(len(cells)) if any(map(clean, cells[c]))]
    if len(filled) < 2:
        return None
    key, *others = filled
    counted = [c for c in filled if roles[c] == "count"]
    if clean(titles[last := filled[-1]]) == "n" and not counts_rounds(cells[last]):
        counted = counted or [last]
    if counted == [key] and len(others) == 1 and not counts_rounds(cells[key]):
        key, others = others[0], [key]
    numeric = [c for c in others if roles[c] != "other" and share(cells[c], whole) >= 0.5]
    notes: tuple[str, ...] = ()
    if counted and key not in counted:
        if roles.count("die") == count > 1:
            if len(cells[0]) > 1 and counts_rounds(cells[counted[0]]):
                return None
            cause = "counts of whole rolls cannot be read. Give one round a line, or face,count."
            raise InputError(cause, sheet.place(0))
        columns = counted
    elif roles[key] == "face" and "face" not in roles[key + 1 :] and numeric:
        columns = [c for c in numeric if roles[c] != "total"]
        if not columns or (count == 1 and len(set(cells[key])) < len(cells[key])):
            return None
    elif roles[key] == "total" and len(numeric) == 1 and _lists(cells[key], reader):
        columns = numeric
    elif _unlabelled(sheet, reader, key, numeric):
        columns = numeric
        notes = (f"{sheet.source}: read as a table of counts, since it lists each value once.",)
    else:
        return None
    if len(columns) not in (1, count):
        cause = f"there are {len(columns)} columns of counts. Give one, or one for each die."
        raise InputError(cause, sheet.place(0))
    columns = list(reader.in_order(columns, titles))
    entries = []
    for row, found in enumerate(_rows(sheet)):
        if len(found) > len(titles):
            cause = f"this row has {len(found)} cells, and the table has {len(titles)} columns"
            raise InputError(f"{cause}. Write counts without commas.", sheet.place(row))
        found += [""] * len(titles)
        entries.append(_Entry(found[key], [found[c] for c in columns], row, [row] * len(columns)))
    keys = [entry.key for entry in entries]
    totals = roles[key] == "total" or (
        roles[key] != "face" and share(keys, reader.total) > share(keys, reader.face)
    )
    notes += sheet.ignoring([c for c in filled if c != key and c not in columns])
    return _tally(sheet, reader, entries, totals, notes)


def _unlabelled(sheet: Sheet, reader: Reader, key: int, numeric: list[int]) -> bool:
    """Whether a table with no telling header lists each value once, with counts beside it."""
    if len(numeric) not in (1, len(reader.dice)) or len(sheet.body) > len(sheet.sample):
        return False
    roles = [reader.role(title) for title in sheet.titles()]
    if roles[key] in ("round", "other") or {"die", "face", "total"} & {roles[c] for c in numeric}:
        return False
    keys = [row[key] for row in sheet.sample]
    if not _lists(keys, reader):
        return False
    beside = [row[c] for row in sheet.sample for c in numeric]
    fits = [share(beside, reader.face)]
    if len(numeric) == 1:
        fits += [share(beside, reader.total), share(beside, reader.roll)]
    if max(fits) < 0.8:
        return True
    if len(numeric) == 1 and counts_rounds(keys) and roles[key] != "die":
        cause = "this could be a table of counts, or rolls with round numbers. Add a header line"
        raise InputError(f'{cause}, such as "face,count" or "round,roll".', sheet.place(0))
    return False


def _rows(sheet: Sheet) -> list[list[str]]:
    if len(sheet.body) > _limits.COUNT_ROWS:
        cause = f"a table of counts has at most {_limits.COUNT_ROWS:,} rows"
        raise InputError(cause, Place(sheet.source))
    return [trimmed(row) for row in split(sheet.body["text"], sheet.separator).to_list()]


def _tally(
    sheet: Sheet, reader: Reader, entries: list[_Entry], totals: bool, notes: tuple[str, ...]
) -> RollLog:
    width, count = len(entries[0].counts), len(reader.dice)
    if totals and width > 1:
        raise InputError("totals take one count each", sheet.place(0))
    if not totals and width < count and not reader.alike:
        cause = "these dice differ, so their faces cannot be pooled. Give counts for each die."
        raise InputError(cause, sheet.place(0))
    tallies: list[dict[Face, int]] = [{} for _ in range(width)]
    counted = set()  # 0 and 00 may each have a count, though the game reads them as one face
    for entry in entries:
        place = sheet.place(entry.key_row)
        key = reader.total(entry.key) if totals else reader.face(entry.key)
        for die, (cell, row) in enumerate(zip(entry.counts, entry.count_rows, strict=True)):
            lacks = not totals and width > 1 and key not in reader.dice[die].ways
            if lacks and key is not None and clean(cell) in ("", "0", "-"):
                continue
            times = whole(cell)
            if times is None or not 0 <= times <= _limits.NUMBER:
                cause = f"{quoted(cell)} is not a count. Write a whole number, or 0 for none."
                raise InputError(cause, sheet.place(row))
            if key is None and entry is entries[-1] and reader.role(entry.key) == "total":
                if times != (summed := sum(tallies[die].values())):
                    raise InputError(f"the counts add up to {summed:,}, not {times:,}", place)
            elif key is None or lacks:
                cause = reader.no_total(entry.key) if totals else reader.no_face(entry.key, die)
                raise InputError(cause, place)
            elif (die, key, reader.twin(entry.key)) in counted:
                raise InputError(f"{quoted(entry.key)} is counted twice. Remove one.", place)
            else:
                counted.add((die, key, reader.twin(entry.key)))
                tallies[die][key] = tallies[die].get(key, 0) + times
    sizes = [sum(tally.values()) for tally in tallies]
    if not all(sizes) or max(sizes) > _limits.NUMBER:
        cause = f"the counts must add up to between 1 and {_limits.NUMBER:,}"
        raise InputError(cause, Place(sheet.source))
    wanted = [reader.totals] if totals else [set(die.ways) for die in reader.dice[:width]]
    missing = {key for keys, own in zip(wanted, tallies, strict=True) for key in keys - set(own)}
    if missing:
        listed = ", ".join(map(str, sorted(missing, key=lambda key: (len(str(key)), str(key)))[:8]))
        more = ", ..." if len(missing) > 8 else ""
        notes += (f"{sheet.source}: there is no count for {listed}{more}, so 0 was assumed.",)
    if len(set(sizes)) > 1:
        notes += (f"{sheet.source}: the dice were not all rolled the same number of times.",)
    pooled = not totals and width < count
    counts = Counts("totals" if totals else "pooled" if pooled else "dice", tuple(tallies))
    rolls = -(-sizes[0] // count) if pooled else max(sizes)
    return RollLog(rolls, counts=counts, notes=sheet.notes + notes)
