"""CSV, and other text whose cells are parted by semicolons, tabs, bars or spaces.

>>> table = delimited_table("log", ['who;roll\\n\\n"Lee; A";(3; 4)\\n'])
>>> [(int(block.lines[i]), block.row(i)) for block in table.blocks for i in range(len(block))]
[(1, ['who', 'roll']), (3, ['Lee; A', '3; 4'])]
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain

import numpy as np
import polars as pl

from simcasino._errors import InputError, Place
from simcasino._read.cells.table import CellBlock, CellTable, Row

_SEPARATORS = "\t;,|"  # a comma comes late, since it may be a decimal point
_TOP_CHARACTERS = 20_000  # from which the separator is chosen
_QUOTED = r'"[^"]*"'
_BRACKETED = re.compile(rf"({_QUOTED})|(?<![^\s,;|])[(\[]([^()\[\]\"\n]*)[)\]](?![^\s,;|])")
_R_INDEX = re.compile(r"^ *\[(\d+)\] +(?=\d)", re.MULTILINE)  # the label in "[19] 4 2 6"
_LABEL = re.compile(rf'^(?!# \D)([^\n":{_SEPARATORS}]+): +(?=\d[^a-z\n]*$)', re.MULTILINE)
_SPACED_ROLLS = re.compile(r"\d(,\d)+( +\d(,\d)+)*")  # as in "3,4 6,1"
# Excel's hint, Markdown's rules and fences, and the mark with which DOS ends a file.
_NO_CELLS = re.compile(r"^(?:sep=.|[ |:+]*[-=]{3}[-= |:+]*|```\w* *)$|\x1a", re.MULTILINE)
_REMARK = re.compile(r'(?<=\d)[ \t]+#(?: [^"\n]*|[^,;\t"\d\n/!?]*)$', re.MULTILINE)


def delimited_table(source: str, texts: Iterable[str], faces: Sequence[str] = ()) -> CellTable:
    """Return the table in `texts`, each of which ends with a whole line or a whole cell.

    `faces` are those of a game with one die. They may have spaces, or be run together: 52266135.
    """
    texts = map(_without_decoration, texts)
    first = next(texts, "")
    if _are_run_together(first[:_TOP_CHARACTERS], faces):
        face = f"[{re.escape(''.join(faces))}]"
        texts = map(partial(re.sub, f"(?<={face})(?={face})", " "), chain([first], texts))
        first = next(texts)
    separator = _separator(first[:_TOP_CHARACTERS], not any(" " in face for face in faces))
    notes: list[str] = []
    blocks = _blocks(source, chain([first], texts), separator, notes)
    return CellTable(source, blocks, by_spaces=separator == " ", notes=notes)


def _are_run_together(top: str, faces: Sequence[str]) -> bool:
    """Return whether the lines that start with a face or a digit hold only runs of faces."""
    lines = [line for line in top.split("\n") if line[:1].isdigit() or line[:1] in faces]
    runs = " ".join(lines).split()
    are_faces = all(len(face) == 1 for face in faces) and set("".join(runs)) <= set(faces)
    return are_faces and min(map(len, runs[:-1] or runs), default=0) > 1


def _without_decoration(text: str) -> str:
    """Return the text without rules and trailing remarks, and with (3, 4) quoted as one cell."""
    if any(mark in text for mark in ("sep=", "---", "===", "```", "\x1a")):
        text = _NO_CELLS.sub("", text)
    if " #" in text:
        text = _REMARK.sub("", text)
    if "(" in text or "[" in text:
        text = _R_INDEX.sub(r"#\1 ", text)
        text = _BRACKETED.sub(lambda found: found[1] or f'"{found[2]}"', text)
    return text


def _separator(top: str, spaces_part: bool) -> str:
    """Return the separator that is on every line in which one cuts off a number.

    Lines with no letters cannot be titles, so if any of those has a separator, they alone decide.
    """
    every_line = [line.strip(" ") for line in re.sub(_QUOTED, "0", top).split("\n")]
    filled = list(filter(None, every_line))
    filled = [line for line in filled if not line.startswith("# ")] or filled
    bare = [line for line in filled if re.fullmatch(r"[\W\d]*\d *[\s;,|][\W\d]*", line)]
    cut = [line for line in filled if re.search(r"^\d+[\t;,|]|[\t;,|] *\d", line)]
    lines = bare or cut or [line for line in filled if re.search(r"\b\d", line)] or filled
    text = "\n".join(lines)
    if " " in text and all(map(_SPACED_ROLLS.fullmatch, lines)):
        return " "
    for mark in _SEPARATORS:
        if all(mark in line for line in lines) and lines:
            return mark
    # In a single column, the spaces in "Shooter 2" part nothing.
    are_spaced = all(re.search(r"\s", line) for line in lines) or re.search(r"\d +[-+]?\d", text)
    if spaces_part and are_spaced and lines is not cut:
        return " "
    return next((mark for mark in _SEPARATORS if mark in text), ",")


def _blocks(
    source: str, texts: Iterable[str], separator: str, notes: list[str]
) -> Iterator[CellBlock]:
    first_line = 1
    for text in texts:
        if separator == " ":
            text = text.replace("\t", " ")
        if ": " in text:  # in "Ann: 7, 12" the label is a cell, and so is the 7
            text = _LABEL.sub(rf'"\1"{separator}', text)
        if _needs_its_quotes(text, separator):
            block = _read_as_csv(text, separator, Place(source, first_line), notes)
        else:
            block = _cut_at_separators(text.replace('"', ""), separator, first_line)
        if len(block := block.without_empty_rows()):
            yield block
        first_line += text.count("\n")


def _needs_its_quotes(text: str, separator: str) -> bool:
    """Return whether any quote does more than wrap a plain cell, as those in "Ann",3,4 do."""
    plain_cell = f'"[^"\n{separator}]*"'
    parts = f'(?:[^"]|{plain_cell}(?:[\n{separator}]|$))*' if separator in _SEPARATORS else '[^"]*'
    return '"' in text and not pl.Series([text]).str.contains(f"^{parts}$").item()


def _read_as_csv(text: str, separator: str, start: Place, notes: list[str]) -> CellBlock:
    """Return the rows that Python's CSV reader finds, each with the line on which it starts."""
    # Each line ends in a space, for a cell that runs on. The last is empty, unless a quote is open.
    lines = [f"{line.strip(' ')} " for line in f"{text}\n".split("\n")]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    row_lines = [start.line]
    with suppress(csv.Error):  # of a cell that is too long, and so leaves lines unread
        for row in reader:
            rows.append(row)
            row_lines.append(start.line + reader.line_num)
    if rows[-1:] != [[""]] or reader.line_num < len(lines):
        unclosed = row_lines[-1] if reader.line_num < len(lines) else row_lines[-2]
        raise InputError("a quotation mark here is never closed", Place(start.source, unclosed))
    long_rows = np.flatnonzero(np.diff(row_lines) > 1)
    if len(long_rows) and not notes:
        place = Place(start.source, row_lines[long_rows[0]])
        notes.append(f"{place}: a quoted cell runs over several lines, read as one row.")
    return CellBlock.of_rows(rows, row_lines[:-1])


def _cut_at_separators(text: str, separator: str, first_line: int) -> CellBlock:
    """Return what a CSV reader would for text with no quotes, several times as quickly."""
    lines = pl.Series([text.removesuffix("\n")]).str.split("\n").explode()
    if separator == " ":
        lines = lines.str.replace_all("  +", " ").str.strip_chars()
    rows = lines.str.split(separator)
    cells = rows.explode().fill_null("")
    if separator != " " and (" " in text or "\t" in text):
        cells = cells.str.strip_chars()
    widths = rows.list.len().to_numpy().astype(np.int64)
    return CellBlock(cells, widths, first_line + np.arange(len(rows)))
