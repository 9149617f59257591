"""A set of go-first dice, in the forms in which sets are published.

Text is cut into cells as a log is, and read by elimination. It may be a word, a row for each die or
a column for each die. Each is a strict test, and if two of them fit, the text is refused.

>>> for text in ("ABBA", "Red: [01, 04]\\nBlue: [02, 03]", "1 4 / 2 3", "A,B,\\n1,2,\\n4,3,"):
...     print(read_set(text, "file").dice)
{'A': [1, 4], 'B': [2, 3]}
{'Red': [1, 4], 'Blue': [2, 3]}
{'A': [1, 4], 'B': [2, 3]}
{'A': [1, 4], 'B': [2, 3]}
"""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, takewhile, zip_longest
from numbers import Integral
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

from simcasino import _limits
from simcasino._errors import Argument, InputError, Message, Place
from simcasino._model.names import distinct_names
from simcasino._model.notice import Notice
from simcasino._read.text import read_text

if TYPE_CHECKING:  # cells need polars, which a game or a list of faces does not
    from simcasino._read.cells.table import CellTable

_FORMS = 'Give each die a line, such as "A: 1, 4", or write the set as one word, such as ABBA.'
_GAME = re.compile(
    r"(?m)^(extends|order|bets)\s*:|^dice\s*:\s*(\d*d\d|[-\[]\s*\{?\s*[a-z])|^dice *: *[a-z]"
    r'|"(extends|order)"\s*:\s*"|"bets"\s*:\s*\{'
)
_NUMBER = re.compile(r"[-+]?\d[\d.eE+]*")
_NAME = re.compile(r"(?i)[^:=]*\w[^:=]*[:=]|\W*(?:(?:die|dice|player) ?#?\w+|#\d+)")
_ORNAMENTS = " *\"'`-{}[]()|,:="
# The first titles that say that a column names the dice, and that it numbers the faces.
_OF_DICE = ("die", "dice", "player", "name")
_OF_FACES = ("face", "side", "number", "value", "roll", "index", "no", "#", "")
_SUMMARY = re.compile(r"(?i)totals?|sums?|means?|averages?")


@dataclass(frozen=True)
class DiceSet:
    """`form` says how it was read, and `notes` what was passed over."""

    dice: dict[str, list[int]]
    form: str
    notes: tuple[str, ...] = ()


class _SetLine:
    """A row of cells, and the same as a `name` followed by `words`, which in a die are numbers."""

    def __init__(self, cells: list[str], number: int, table: "CellTable") -> None:
        self.cells, self.number, self.place = cells, number, table.place(number)
        self.corner, self.by_spaces = cells[0].lower().removesuffix("s"), table.by_spaces
        self.text = (" " if table.by_spaces else ",").join(cells)
        named = _NAME.match(self.text)
        words = re.findall(r"[^\s,;|\[\](){}*\"'`]+", self.text[named.end() if named else 0 :])
        leading = [] if named else list(takewhile(lambda w: not _NUMBER.fullmatch(w), words))
        self.name = (named[0] if named else " ".join(leading)).strip(_ORNAMENTS)
        self.words = words[len(leading) :]
        # "A: 1, x" and "A, 1, x, 5" are dice with a mistake in them. "Table 4" is a title.
        are_numbers = [bool(_NUMBER.fullmatch(word)) for word in self.words[:2]]
        is_marked = not self.name or bool(re.search("[:=]", self.text))
        is_a_list = are_numbers == [True, True] or len(list(filter(_NUMBER.fullmatch, cells))) > 1
        is_a_header = self.corner in (*_OF_DICE, *_OF_FACES) and _counts_up(cells[1:])
        self.has_faces = are_numbers[:1] == [True] and (is_marked or is_a_list) and not is_a_header

    def faces(self, words: list[str]) -> list[int]:
        """Return these words of the line as numbers."""
        for word in words:
            if not re.fullmatch(r"[-+]?\d{1,15}(?:\.0*)?", word):
                raise InputError(f'"{word[:40]}" is not a whole number. {_FORMS}', self.place)
        return [int(word.partition(".")[0]) for word in words]


def set_in_file(path: Path, layout: str | None = None) -> DiceSet | None:
    """Return the set in a text file or a workbook, or None if the file is a game."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        from simcasino._read.cells.sources import open_tables

        first, *others = sorted(open_tables(path, ()), key=lambda table: table.is_hidden)
        found = _set_in_table(first, layout)
        unread = [f'The sheet "{table.sheet}" was not read.' for table in others]
        return replace(found, notes=(*found.notes, *unread))
    text = read_text(path, _limits.FILE_BYTES)
    return None if _GAME.search(text) else read_set(text, str(path), layout)


def holds_a_set(path: Path) -> bool:
    """Return whether a file that could not be read as a game is a set. A faulty game is not."""
    with suppress(InputError, ValueError):
        return set_in_file(path) is not None
    return False


def read_set(text: str, source: str, layout: str | None = None) -> DiceSet:
    """Return the set in a text, which may be JSON or Python. `layout` is "rows" or "columns"."""
    from simcasino._read.cells.delimited import delimited_table

    with suppress(ValueError, RecursionError):
        as_json = re.sub(r"^\s*\w+\s*=", "", text).replace("(", "[").replace(")", "]")
        data = json.loads(text if text.lstrip().startswith("{") else as_json)
        if isinstance(data, list | dict):
            return set_of_values(data, Place(source))
    without_comments = re.sub(r"(?m)(^| )(#|//)( .*|$)|^#[^\d,;\t\n]+$", "", text)
    # "], [" and " / " part dice that share a line.
    parted = re.sub(r"(?<=[\])}]) *[,;] *(?=\S)| / ", "\n", without_comments)
    return _set_in_table(delimited_table(source, [parted.replace(": ", ":")]), layout)


def _set_in_table(table: "CellTable", layout: str | None) -> DiceSet:
    """Return the one set that the table can be read as."""
    lines, notes = _lines_without_summaries(table)
    found = _as_word(lines, table.place())
    if not found:
        titles = list(takewhile(lambda line: not line.has_faces, lines))
        if len(titles) == len(lines):
            raise InputError(f"there are no dice here. {_FORMS}", table.place())
        found = _as_rows_or_columns(titles, lines[len(titles) :], layout)
    return replace(found, notes=(*found.notes, *notes))


def _lines_without_summaries(table: "CellTable") -> tuple[list[_SetLine], list[str]]:
    """Return the lines, less empty columns and whatever is titled as "Total" is; and notes."""
    rows = {block.lines[i]: block.row(i) for block in table.blocks for i in range(len(block))}
    filled, summaries = set[int](), dict[int, str]()
    width = max(map(len, rows.values()), default=0)
    for row in rows.values():
        is_aligned = len(row) == width and not table.by_spaces
        for column, cell in enumerate(row if len(row) > 1 else []):
            if cell:
                filled.add(column)
            if _SUMMARY.fullmatch(cell) and any(row[:column]) and is_aligned:
                summaries[column] = cell
    kept = sorted(filled - summaries.keys())
    lines = [
        _SetLine([row[column] for column in kept if column < len(row)] or row, number, table)
        for number, row in rows.items()
        if re.search(r"[^\W_]", "".join(row))
    ]
    sums = [line for line in lines if _SUMMARY.fullmatch(line.name)]
    notes = _passed_over(sums)
    for title in summaries.values():
        notes.append(Notice(f'The column "{title}" is not faces, and was skipped.', "set_reading"))
    return [line for line in lines if line not in sums], notes


def _as_rows_or_columns(
    titles: list[_SetLine], body: list[_SetLine], layout: str | None
) -> DiceSet:
    """Return the set, or refuse it with the layouts that would read it, the fewest dice first."""
    layouts = [layout] if layout else _possible_layouts(titles, body)
    found, errors = {}, []
    for name in layouts:
        try:
            found[name] = (_as_rows if name == "rows" else _as_columns)(titles, body)
        except InputError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    if len(layouts) > 1 and "columns" in found:
        cause = "nothing says whether a die is a row or a column."
    else:
        only = found[layouts[0]]
        stray = _stray_edge(only.dice, layouts[0], rows_have_names=bool(body[0].name))
        if not stray:
            return only
        if layout:
            note = Notice(f"Every number was read as a face, though {stray}.", "set_reading")
            return replace(only, notes=(*only.notes, note))
        cause = f"{stray}. Remove whatever is not faces."
    cause += "\nIt begins:" + "".join(f"\n  {line.text[:70]}" for line in (titles + body)[:3])
    cause += "\nTo read every number as a face, give:"
    for name, each in sorted(found.items(), key=lambda item: len(item[1].dice)):
        offer = f" for {len(each.dice)} dice, with {each.form}"
        cause += Message("\n  ", Argument("layout", value=name), offer)
    raise InputError(cause, body[0].place)


def _possible_layouts(titles: list[_SetLine], body: list[_SetLine]) -> list[str]:
    """Return "rows", "columns" or both. Only a header can give more dice than each has faces."""
    width = max(len(line.cells) for line in body)
    header = titles[-1].cells if titles else []
    if all(line.name for line in body) or width < 2:
        return ["rows"]
    if len(header) < width or (len(header) > width and (body[0].by_spaces or body[0].name)):
        return ["rows", "columns"] if len(body) > width and not body[0].name else ["rows"]
    if titles[-1].corner in _OF_DICE or _counts_up(header[1:]):
        return ["rows"]
    # Words that only spaces part may be a sentence, and f1, f2, ... may be dice or faces.
    may_be_titles = body[0].by_spaces or header[-1][-1:].isdigit()
    is_unclear = may_be_titles and len(body) <= width
    return ["rows", "columns"] if is_unclear else ["columns"]


def _stray_edge(named: dict[str, list[int]], layout: str, rows_have_names: bool) -> str | None:
    """Return words for an outer row or column that can be explained as something else, if any.

    It may hold the sums or the means of the others, or number them. Or the faces may be 1, 2, 3 and
    so on only without it, as when "Source: 2010" is taken for a die.
    """
    names, dice = list(named), list(named.values())
    if _counts_up(sorted(chain(*dice))):
        return None
    for end, which, inner in ((-1, "last", slice(-1)), (0, "first", slice(1, None))):
        a_die, a_face = f'the die "{names[end]}"', f"each die's {which} number"
        other_dice, other_faces = dice[inner], [die[inner] for die in dice]
        if _sums_up(dice[end], list(zip(*other_dice, strict=False))):
            return f"{a_die} may hold totals or means"
        if _sums_up([die[end] for die in dice], other_faces):
            return f"{a_face} may be a total or a mean"
        for what, rest in ((a_die, other_dice), (a_face, other_faces)):
            if _could_be_a_set(rest) and _counts_up(sorted(chain(*rest))):
                return f"{what} may not belong to the set"
    if rows_have_names:
        return None
    if _counts_up(dice[0]) and _could_be_a_set(dice[1:]):
        return f'the die "{names[0]}" may only number the faces'
    firsts, rest = [die[0] for die in dice], [die[1:] for die in dice]
    if layout == "rows" and _counts_up(firsts) and _could_be_a_set(rest):
        return "each die's first number may only number the dice"
    return None


def _could_be_a_set(dice: list[list[int]]) -> bool:
    return len(dice) > 1 and min(map(len, dice)) > 1


def _sums_up(edge: list[int], beside: Sequence[Sequence[int]]) -> bool:
    """Return whether each number is the sum, or each the rounded mean, of the faces beside it."""
    if len(edge) != len(beside) or not all(beside) or all(len(set(faces)) == 1 for faces in beside):
        return False
    pairs = list(zip(edge, beside, strict=True))
    are_means = all(abs(number - sum(faces) / len(faces)) < 1 for number, faces in pairs)
    return are_means or all(number == sum(faces) for number, faces in pairs)


def _counts_up(cells: Sequence[object]) -> bool:
    """Return whether the cells are 1, 2, 3 and so on, or the same from 0."""
    written = list(map(str, cells))
    return any(written == [str(start + i) for i in range(len(cells))] for start in (0, 1))


def _as_rows(titles: list[_SetLine], body: list[_SetLine]) -> DiceSet:
    """Return a die for each line. Under a named die, a line with no name goes on with it."""
    lacks_a_name = not body[0].name and any(line.name for line in body)
    if lacks_a_name and titles and _NAME.fullmatch(titles[-1].text):  # it has a line of its own
        titles, body = titles[:-1], [titles[-1], *body]
    dice, notes = list[tuple[str, list[int]]](), _passed_over(titles)
    for line in body:
        faces = line.faces(line.words if line.words or _NAME.fullmatch(line.text) else [line.name])
        if line.name or not (dice and dice[0][0]):
            dice.append((line.name, faces))
            continue
        if dice[-1][1]:
            notes.append(f'Line {line.number} has no name, so it goes on with "{dice[-1][0]}".')
        dice[-1][1].extend(faces)
    is_numbered = titles and titles[-1].corner in (*_OF_DICE, "") and not dice[0][0]
    if is_numbered and _counts_up([faces[:1] and faces[0] for _, faces in dice]):
        dice = [(f"Die {faces[0]}", faces[1:]) for _, faces in dice]
    return _set(dice, "a row for each die", body[0].place, notes)


def _as_columns(titles: list[_SetLine], body: list[_SetLine]) -> DiceSet:
    """Return a die for each column, but for a first one that only numbers the faces."""
    if body[0].by_spaces and len({len(line.cells) for line in body}) > 1:
        cause = "spaces do not show which dice a short row belongs to. Use commas or tabs."
        raise InputError(cause, body[-1].place)
    rows = [[line.faces(cell.split()) for cell in line.cells] for line in body]
    columns = [list(chain(*column)) for column in zip_longest(*rows, fillvalue=())]
    header = titles[-1].cells if titles and len(titles[-1].cells) >= len(columns) else []
    names = [name.strip(_ORNAMENTS) for name in header] or [""] * len(columns)
    dice = list(zip(names, columns + [[]] * len(names), strict=False))
    if header and titles[-1].corner in _OF_FACES and _counts_up(columns[0]):
        dice = dice[1:]
    notes = _passed_over(titles[:-1] if header else titles)
    return _set(dice, "a column for each die", body[0].place, notes)


def _as_word(lines: Sequence[_SetLine], place: Place) -> DiceSet | None:
    """Return the set whose word has letter i for the die with number i, if the text ends in one."""
    pieces = [re.split("[:=]", line.text)[-1].strip(_ORNAMENTS).upper() for line in lines]
    pieces = list(takewhile(lambda piece: _is_word(piece, len(lines) == 1), reversed(pieces)))
    titles = lines[: len(lines) - len(pieces)]
    pieces = [re.sub(r"[\s,]", "", piece) for piece in reversed(pieces)]
    word = "".join(pieces)
    letters = sorted(set(word))
    is_a_word = len(letters) < len(word) and (word.isalpha() or word.isdigit())
    if not is_a_word or any(line.has_faces and len(line.words) > 1 for line in titles):
        return None
    if len(pieces) > 1 and all(Counter(piece) == Counter(pieces[0]) for piece in pieces):
        cause = "each line could be a set of its own. Give one set, and put its word on one line."
        raise InputError(cause, lines[len(titles) + 1].place)
    dice = [[i for i, held in enumerate(word, 1) if held == letter] for letter in letters]
    names = [letter if letter.isalpha() else f"Die {letter}" for letter in letters]
    form = "a word, whose letter i names the die that holds number i"
    return _set(list(zip(names, dice, strict=True)), form, place, _passed_over(titles))


def _is_word(piece: str, alone: bool) -> bool:
    """Return whether a line could be part of a word, and not prose or one die's faces."""
    joined = re.sub(r"[\s,]", "", piece)
    if not joined.isascii() or not (joined.isalpha() or joined.isdigit()):
        return False
    if joined.isdigit():
        return joined == piece or (alone and len(set(map(len, re.split(r"[\s,]+", piece)))) == 1)
    span = ord(max(joined)) - ord(min(joined))
    return span < _limits.ORDER_DICE or (alone and joined == piece)


def set_of_values(given: Any, place: Place) -> DiceSet:
    """Return the set in lists of faces, named or not, or in what `gofirst build` prints."""
    given = _listed(given.get("dice", given) if isinstance(given, Mapping) else given)
    if not isinstance(given, Mapping | list):
        raise InputError("give a path, or a list of faces for each die", place)
    dice: list[tuple[str, list[int]]] = []
    for name, die in given.items() if isinstance(given, Mapping) else (("", d) for d in given):
        if isinstance(die, Mapping) and not name:
            name, die = die.get("name", ""), die.get("faces")
        faces = _listed(die)
        whole = isinstance(faces, list) and all(isinstance(face, Integral) for face in faces)
        if not whole or not faces or any(isinstance(face, bool) for face in faces):
            raise InputError(f"die {len(dice) + 1} is not a list of whole numbers", place)
        dice.append((str(name), list(map(int, faces))))
    return _set(dice, "a list for each die", place)


def _listed(given: Any) -> Any:
    """Return an array, a tuple or a range as a list, and anything else as it is."""
    if hasattr(given, "tolist"):
        return given.tolist()
    return list(given) if isinstance(given, tuple | range) else given


def _passed_over(lines: Sequence[_SetLine]) -> list[str]:
    text = 'Line {} is not a die, and was skipped: "{}"'
    return [Notice(text.format(each.number, each.text[:60]), "set_reading") for each in lines]


def _set(
    dice: Sequence[tuple[str, list[int]]], form: str, place: Place, notes: Sequence[str] = ()
) -> DiceSet:
    """Return the set, with letters for unnamed dice, unless it could not decide who goes first."""
    most = _limits.ORDER_DICE
    if not 2 <= len(dice) <= most:
        cause = f"a go-first set has 2 to {most} dice, but read as {form} this has {len(dice):,}."
        raise InputError(f"{cause} {_FORMS}", place)
    names = [name or letter for (name, _), letter in zip(dice, ascii_uppercase, strict=False)]
    sizes = [len(faces) for _, faces in dice]
    if 0 in sizes:
        raise InputError(f'the die "{names[sizes.index(0)]}" has no faces', place)
    if max(sizes) == 1:
        raise InputError(f"no die here has more than one face. {_FORMS}", place)
    if sum(sizes) > _limits.FACES:
        raise InputError(f"this passes the limit of {_limits.FACES:,} faces", place)
    by_name = dict(zip(distinct_names(names), (faces for _, faces in dice), strict=True))
    return DiceSet(by_name, form, tuple(notes))
