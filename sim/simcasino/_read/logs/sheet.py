"""A file as rows of cells: its separator, the lines above the data, and the header."""

import contextlib
import difflib
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from simcasino import _limits
from simcasino._errors import InputError, Place
from simcasino._read.logs.cells import Reader, clean, quoted, whole
from simcasino._read.text import read_text

if TYPE_CHECKING:
    import polars as pl

SAMPLE = 300  # rows from which the file's shape is worked out
_BLANK = r"^[\s,;|\"\x1a\u200b\ufeff]*$|^[\s|:+]*[-=]{3}[-=\s|:+]*$|^```\w*\s*$"
_COMMENT = r'^\s*"?#'
_SPREADSHEET_ERROR = r'^\s*"?#(?:N/A|[A-Z/0]+[!?])'
_REMARK = r"\s+#(?:\s.*|[^,;\t\"]*)$"
_QUOTED = r'"(?:[^"]|"")*"'
_BRACKETED = r"\([^()]*\)|\[[^\[\]]*\]"
_DATE = re.compile(r"jan|feb|mar|apr|may|jun|[0-9]+[-/.][0-9]+[-/.][0-9]{2}")
_OPENS = re.compile(r'(?:^|[,;\t])"(?:[^"]|"")+$')
_CLOSES = re.compile(r'(?:[^"]|"")*"(?:[,;\t]|$)')
_MISSPELT = re.compile(
    r"n/?a|nan|null|none|#\S+[!?a]|[?x*.-]+|one|two|three|four|five|six|seven|eight|nine|ten"
    r"|[^a-z]*[0-9][^a-z]*[a-z]?[^a-z]*"
)


@dataclass(frozen=True, eq=False)
class Sheet:
    source: str
    separator: str  # a space stands for any run of white space
    body: "pl.DataFrame"  # `line` and `text` of every row of data
    header: list[str]  # empty if there is none
    sample: list[list[str]]  # the first rows, padded to one width
    notes: tuple[str, ...]

    def place(self, row: int) -> Place:
        return Place(self.source, self.body["line"][row])

    def titles(self) -> list[str]:
        return self.header + [""] * (len(self.sample[0]) - len(self.header))

    def label(self, column: int) -> str:
        title = self.titles()[column]
        return quoted(title) if clean(title) else str(column + 1)

    def ignoring(self, columns: list[int]) -> tuple[str, ...]:
        filled = [self.label(c) for c in columns if any(clean(row[c]) for row in self.sample)]
        noun = "column" if len(filled) == 1 else "columns"
        return (f"{self.source}: ignored {noun} {', '.join(filled)}.",) if filled else ()


def split(texts: "pl.Series", separator: str) -> "pl.Series":
    """Each line as a list of cells, which keep their quotes and padding."""
    quotes = texts.str.contains('"', literal=True).any()
    if separator == " ":
        if quotes or texts.str.contains(r"^ | $|  |[\t(\[]").any():
            return texts.str.extract_all(rf"{_QUOTED}|{_BRACKETED}|\S+")
    elif quotes:
        mark = f"\\x{{{ord(separator):x}}}"
        inside = rf'(?:^|{mark}) *"(?:[^"{mark}]|"")*{mark}'
        if texts.str.contains(inside).any():
            cell = rf"( *{_QUOTED} *|[^{mark}]*){mark}"
            texts = (texts + separator).str.replace_all(cell, "${1}\0").str.strip_suffix("\0")
            separator = "\0"
    return texts.str.split(separator)


def trimmed(row: list[str]) -> list[str]:
    return row[: max((i + 1 for i, cell in enumerate(row) if clean(cell)), default=0)]


def read_sheet(path: Path, reader: Reader) -> Sheet:
    import polars as pl

    source = str(path)
    lines, comments, joins = _lines(path)
    stated = re.fullmatch(r'"?sep=(.)"?[,;\s]*', lines["text"][0], re.I) if len(lines) else None
    lines = lines[1:] if stated else lines
    if not len(lines):
        raise InputError("there are no rolls in this file", Place(source))
    head = lines["text"][:SAMPLE]
    separator = stated[1] if stated else _separator(head.to_list(), reader)
    rows = [trimmed(row) for row in split(head, separator).to_list()]
    if max(map(len, rows)) > _limits.LOG_COLUMNS:
        cause = f"this passes the limit of {_limits.LOG_COLUMNS:,} columns. Put one round a line."
        raise InputError(cause, Place(source))
    start = _first_data(rows, separator, reader)
    if start == len(rows):
        cause = f"found no rolls of this game's dice: the first line is {quoted(head[0])}"
        if _DATE.search(head[-1].casefold()):
            cause += f". Has a spreadsheet turned rolls such as 3-4 into dates: {quoted(head[-1])}?"
        raise InputError(cause, Place(source, lines["line"][0]))
    body = lines[start:]
    if body["text"].str.contains("#", literal=True).any():
        body = body.with_columns(pl.col("text").str.replace(_REMARK, ""))
    sample = [trimmed(row) for row in split(body["text"][:SAMPLE], separator).to_list()]
    width = Counter(map(len, sample)).most_common(1)[0][0]

    header = _header(head[start - 1], separator, width, reader) if start else []
    known = any(reader.role(title) != "unknown" for title in header)
    above = comments.filter(pl.col("line") < body["line"][0])["text"]
    if not known and len(above):  # such as "#,d1,d2", or numpy's "# d1 d2"
        for text in (above[-1].strip()[1:], above[-1]):
            titles = _header(text, separator, width, reader)
            if len(titles) == width and all(reader.role(title) != "unknown" for title in titles):
                header = titles
    notes = (*_skipped(source, lines[: start - known]), *joins)
    if known and (again := body["text"] == head[start - 1]).any():
        notes += (f"{source}:{body.filter(again)['line'][0]}: skipped repeats of the header.",)
        body = body.filter(~again)
        sample = [trimmed(row) for row in split(body["text"][:SAMPLE], separator).to_list()]
    if not sample:
        raise InputError("there are no rolls in this file", Place(source))
    width = len(header) or max(width, 1)
    sample = [(row + [""] * width)[:width] for row in sample]
    return Sheet(source, separator, body, header, sample, notes)


def _lines(path: Path) -> "tuple[pl.DataFrame, pl.DataFrame, tuple[str, ...]]":
    """The lines that are not empty: those of data, and the comments. Then any notes."""
    import polars as pl

    limit = _limits.LOG_BYTES
    with contextlib.suppress(OSError):  # which read_text reports
        if path.stat().st_size > limit:
            cause = f"this file is larger than the limit of {limit:,} bytes"
            raise InputError(cause, Place(str(path)))
    texts = pl.Series("text", [read_text(path, limit)]).str.split("\n").explode()
    texts, joined = _unbroken(texts)
    notes = tuple(
        f"{path}:{line}: a quoted cell runs over several lines, read as one row." for line in joined
    )
    text = pl.col("text")
    lines = texts.to_frame().with_row_index("line", 1).filter(~text.str.contains(_BLANK))
    if len(long := lines.filter(text.str.len_chars() > _limits.LOG_LINE)):
        cause = f"this passes the limit of {_limits.LOG_LINE:,} characters. Put one round a line."
        raise InputError(cause, Place(str(path), long["line"][0]))
    comment = lines["text"].str.contains(_COMMENT)
    if comment.any():
        comment &= ~lines["text"].str.contains(_SPREADSHEET_ERROR)
    return lines.filter(~comment), lines.filter(comment), notes


def _unbroken(texts: "pl.Series") -> "tuple[pl.Series, list[int]]":
    """Moves the rest of a cell that holds line breaks up to its first line, and lists those."""
    if not texts.str.contains('"', literal=True).any():
        return texts, []
    odd = (texts.str.count_matches('"', literal=True) % 2 == 1).arg_true().to_list()
    changes: dict[int, str] = {}
    firsts = []
    for first, last in pairwise(odd):
        if first not in changes and _OPENS.search(texts[first]) and _CLOSES.match(texts[last]):
            changes |= dict.fromkeys(range(first, last + 1), "")
            changes[first] = " ".join(texts[first : last + 1])
            firsts.append(first + 1)
    return texts.scatter(list(changes), list(changes.values())) if changes else texts, firsts


def _separator(texts: list[str], reader: Reader) -> str:
    """The first mark that most lines of data have, outside quotes, brackets and remarks."""
    bare = [re.sub(rf"{_QUOTED}|{_BRACKETED}|\s#.*", "0", text.strip()) for text in texts]
    data = [text for text in bare if not _wordy(text, reader)] or bare[len(bare) // 2 :]
    for mark in "\t;,|":
        if 2 * sum(mark in text for text in data) >= len(data):
            return mark
    spaced = any(" " in face for face in reader.words) and len(reader.dice) == 1
    return "," if spaced else " "


def _wordy(text: str, reader: Reader) -> bool:
    """Whether it has a word that is no face."""
    words = re.findall(r"[^\W\d_]{3,}|[^\W\d\0-\u2e7f]", clean(text))
    return clean(text) not in reader.words and any(word not in reader.words for word in words)


def _value(cell: str, reader: Reader) -> bool:
    """Whether it is data, or a slip for data, and so no title of a column."""
    text = clean(cell)
    if reader.face(cell) is not None or reader.roll(cell):
        return True
    if reader.role(cell) != "unknown" or re.fullmatch("[a-z]+[0-9]+", text):  # as R's V1
        return False
    near = len(reader.words) < 100 and difflib.get_close_matches(text[:40], reader.words, 1, 0.75)
    parts = any(reader.face(part) is not None for part in reader.parts(cell) or ())
    return bool(near or _MISSPELT.fullmatch(text[:40]) or (parts and not _wordy(cell, reader)))


def _lettered(row: list[str], reader: Reader) -> bool:
    """Whether it is a header of x, y, z, or of 0, 1, 2 as pandas writes."""
    cells = [clean(cell) for cell in row]
    numbers = cells[not cells[0] :]
    from_zero = numbers == [str(i) for i in range(max(len(numbers), 2))]
    return cells == ["x", "y", "z"][: max(len(row), 2)] or (from_zero and reader.face("0") is None)


def _first_data(rows: list[list[str]], separator: str, reader: Reader) -> int:
    """Titles and the header come first. A doubtful line is data, so that its fault is reported."""
    last = rows[-1]
    named = bool(last) and _wordy(last[0], reader) and not _value(last[0], reader)
    for i, row in enumerate(rows):
        values = [_value(cell, reader) for cell in row]
        if not any(values) or _lettered(row, reader):
            continue
        if values[0] or not _wordy(row[0], reader) or i == len(rows) - 1:
            if separator != " " or sum(_wordy(cell, reader) for cell in row) < 2 + len(last):
                return i
            continue
        # It begins with a word and has a number: "Table 4", or else the shooter's name and a roll.
        below = rows[i + 1 : i + 8]
        header = any(
            all(not _value(cell, reader) for cell in later)
            and any(reader.role(cell) != "unknown" for cell in later)
            and later not in rows[:i]
            for later in below
        )
        titled = reader.role(row[0]) != "unknown" or row[0].strip().endswith(":")
        titled |= [whole(later[0]) for later in below[:3] if later] == [1, 2, 3]
        other_shape = len(row) != len(last) and not named
        counts = reader.role(row[0]) in ("face", "total") and sum(values) > len(reader.dice)
        if counts or not (header or other_shape or (titled and not named)):
            return i
    return len(rows)


def _header(text: str, separator: str, width: int, reader: Reader) -> list[str]:
    """Empty if the line does not fit the columns, and so is a title."""
    import polars as pl

    cuts = [trimmed(split(pl.Series([text]), separator)[0].to_list())]
    if separator == " ":
        cuts += [re.findall(r"\S+(?: (?:[0-9]+|#)(?!\S))?", text), re.split(r"\s\s+", text.strip())]
    for cut in cuts:
        if len(cut) == width and all(reader.face(title) is None for title in cut):
            return cut
    roles = [reader.role(title) for title in cuts[0]]
    known = len(roles) - roles.count("unknown")
    if "count" in roles and known == len(roles) > 1:
        return cuts[0]  # wider rows then hold counts such as 53,222, and are reported
    fits = known == len(cuts[0]) if separator == " " else known > 1
    return cuts[0] if len(cuts[0]) > width and fits else []


def _skipped(source: str, lines: "pl.DataFrame") -> tuple[str, ...]:
    return tuple(
        f"{source}:{line}: skipped {quoted(text.rstrip(',;'))} as a title or header."
        for line, text in lines.iter_rows()
    )
