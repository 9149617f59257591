"""What one cell of a log can mean: a number, a face, a total or a whole roll.

>>> from simcasino._model.dice import fair_die
>>> reader = CellReader([fair_die("d1", range(1, 7)), fair_die("d2", range(1, 7))])
>>> reader.face("3.0"), reader.total("13"), reader.roll("34."), reader.roll("(6, 1)")
(3, None, (2, 3), (5, 0))
"""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache, partial
from typing import Literal

import numpy as np
import polars as pl

from simcasino import _limits
from simcasino._errors import InputError
from simcasino._model.arrays import Array, Ints
from simcasino._model.dice import Die, Face, face_codes, main_dice
from simcasino._read.cells.workbook import UNSAVED_FORMULA
from simcasino._read.faces import Twins, number_of

CellKind = Literal["faces", "totals", "rolls"]
KINDS: tuple[CellKind, ...] = ("faces", "totals", "rolls")

BAD, EMPTY = -(2**62), 2**62  # what `decoded` gives for a cell that does not fit, or has nothing

_REMEMBERED = 1 << 17  # distinct cells
_EXAMPLE_DICE = 12
_QUOTED_LENGTH = 40
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([, '’_])[0-9]{3}(?:\1[0-9]{3}){0,4}(?:\.0+)?")
_NUMBER = re.compile(r"([-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e[-+]?0?[0-9]{1,2})?) ?(%?)")
_JOINS = (r"[\s,;/|+&]+", r"[\s,;/|+&–—-]+")  # a dash may be a minus sign, so it is tried last
_DATE = re.compile(r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{2,4}\b.*|[0-9]+-[a-z]{3}|[a-z]{3}-[0-9]+")
_MISTYPED_NUMBER = re.compile(r"[^a-z]*[0-9][\W0-9]*[a-z]?")  # as in 3x, 3-x or 3..4
_ERROR = re.compile(r"#?n/a|nan?|#[a-z/0_]+[!?]|err:[0-9]+")


@lru_cache(_REMEMBERED)
def clean(cell: str) -> str:
    """Return the cell without quotes, invisible marks, case, or East Asian wide digits."""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-")
    return text.strip(" \t\"'“”‘’\u200b\u200e\u200f\ufeff").removeprefix('="').casefold()


def number(cell: str) -> Decimal | None:
    """Return the number in a cell with the digits that it is written with, so 17.0% is 0.170."""
    text = clean(cell)
    if _GROUPED.fullmatch(text):
        text = re.sub("[, '’_]", "", text)
    found = len(text) < _QUOTED_LENGTH and _NUMBER.fullmatch(text)
    return Decimal(found[1].replace(",", ".")).scaleb(-2 if found[2] else 0) if found else None


def whole(cell: str) -> int | None:
    """Return the whole number in a cell such as 7, 7.0, 1,500 or 1.5e3, if it has one."""
    value = None if "%" in cell else number(cell)
    return int(value) if value is not None and abs(value) < 10**18 and not value % 1 else None


def is_number(cell: str) -> bool:
    return number(cell) is not None


def is_a_fraction(cell: str) -> bool:
    return is_number(cell) and whole(cell) is None


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(clean(cell)))


def is_error(cell: str) -> bool:
    """Return whether the cell is an error such as #N/A or NaN, or an unsaved formula."""
    return bool(_ERROR.fullmatch(clean(cell)))


def quoted(cell: str) -> str:
    return f'"{cell[:_QUOTED_LENGTH]}..."' if len(cell) > _QUOTED_LENGTH else f'"{cell}"'


def decoded(cells: pl.Series, read: Callable[[str], int | None]) -> Ints:
    """Return what `read` makes of each cell, or BAD or EMPTY. Each distinct cell is read once."""
    cells = cells.cast(pl.String)
    distinct = cells.unique()
    codes = cells.cast(pl.Enum(distinct)).to_physical().to_numpy()
    values = []
    for cell in distinct:
        value = read(cell)
        if value is None:
            value = BAD if clean(cell) else EMPTY
        values.append(value)
    return np.array(values, np.int64).take(codes)


class CellReader:
    """Reads cells for one set of dice. A cell that does not fit gives None."""

    def __init__(self, dice: Sequence[Die]) -> None:
        self.dice = dice
        self.kinds: Sequence[CellKind] = ("faces",) if len(dice) == 1 else ("totals", "rolls")
        self.faces = {face for die in dice for face in die.ways}
        self.words: dict[str, Face] = {clean(f): f for f in self.faces if isinstance(f, str)}
        self.words |= {clean(word): face for die in dice for face, word in die.labels.items()}
        self._indices = [{face: i for i, face in enumerate(die.ways)} for die in dice]
        self._twins = Twins.of(dice)
        self._spellings: dict[tuple[int, Face], set[str]] = {}  # by die and face
        self.roll = lru_cache(_REMEMBERED)(self._roll)

    def values(self, cells: pl.Series, kind: CellKind, die: int = 0) -> Ints:
        """Return the cells' totals, or indices into `die.ways`, with BAD and EMPTY among them.

        The shape is (dice, cells) for whole rolls, and else (1, cells).
        """
        if kind == "totals":
            return decoded(cells, self.total)[None]
        if kind == "faces":
            return decoded(cells, partial(self._noted_index, die=die))[None]
        readers = (partial(self._part_of_roll, die=die) for die in range(len(self.dice)))
        return np.array([decoded(cells, read) for read in readers])

    def meaning(self, cell: str, kind: CellKind) -> Face | tuple[int, ...] | None:
        """Return the cell's face, its total, or the index of each face of its roll."""
        if kind == "faces":
            return self.face(cell)
        return self.total(cell) if kind == "totals" else self.roll(cell)

    def fits(self, cell: str, kind: CellKind) -> bool:
        return self.meaning(cell, kind) is not None

    def kind_listed(self, cells: Sequence[str]) -> CellKind | None:
        """Return "faces" if the cells name every face once, "totals" if every total, or None."""
        spelt = {(self.face(cell), self.twin(cell)) for cell in cells}
        if len(cells) == len(spelt) > 1 and {face for face, _ in spelt} == self.faces:
            return "faces"
        are_totals = len(cells) > 2 and sorted(whole(c) or 0 for c in cells) == list(self.totals)
        return "totals" if are_totals else None

    def may_be_a_roll(self, cell: str) -> bool:
        """Return whether the cell is a face, a total or a roll, or an error that may be one."""
        return is_error(cell) or any(self.fits(cell, kind) for kind in KINDS)

    def is_value(self, cell: str) -> bool:
        """Return whether the cell is a number, a face, a whole roll, or an error in its place."""
        return is_number(cell) or self.may_be_a_roll(cell)

    def is_word(self, cell: str) -> bool:
        """Return whether the cell could be a title or a label: no value, even as 3x or "7 out"."""
        text = clean(cell)
        is_nearly_one = _MISTYPED_NUMBER.fullmatch(text) or self.may_be_a_roll(text.split(" ")[0])
        return is_date(cell) or (bool(text) and not (is_nearly_one or self.is_value(cell)))

    def mentions_a_roll(self, cell: str) -> bool:
        """Return whether some word or number in the cell could be a roll, as in "Hard 8"."""
        return any(map(self.may_be_a_roll, re.findall(r"[^\W\d_]+|[0-9]+", clean(cell))))

    def face(self, cell: str) -> Face | None:
        """Return the face, of any of the dice, that the cell names."""
        if cell in self.faces:
            return cell
        found = self.words.get(clean(cell), whole(cell))
        return found if found in self.faces else None

    def index(self, cell: str, die: int) -> int | None:
        """Return the place of the cell's face among this die's `ways`."""
        face = self.face(cell)
        return None if face is None else self._indices[die].get(face)

    def total(self, cell: str) -> int | None:
        value = whole(cell)
        return value if value is not None and value in self.totals else None

    def sums(self, faces: Ints) -> Ints:
        """Return the total of each roll, from indices into `die.ways` of shape (dice, rolls)."""
        sums = np.zeros(faces.shape[1], np.int64)
        for die, indices in zip(self.dice, faces, strict=True):
            if not die.aside:
                sums += face_codes(die).take(indices, mode="clip")
        return sums

    def cuts(self, cell: str) -> list[list[str]]:
        """Return the ways to cut a cell such as 3-4, 34 or (3, 4) into faces."""
        text = re.sub(r"\.0?$", "", clean(cell).strip("()[] "))
        cuts = [re.split(join, text) for join in _JOINS]
        return [*cuts, list(text)] if text.isalnum() else cuts

    def pieces(self, cell: str) -> list[str]:
        """Return the cell cut into one piece for each of several dice, or [] if it cannot be."""
        return next((cut for cut in self.cuts(cell) if len(cut) == len(self.dice) > 1), [])

    def _roll(self, cell: str) -> tuple[int, ...] | None:
        indices = [self.index(piece, die) for die, piece in enumerate(self.pieces(cell))]
        found = tuple(index for index in indices if index is not None)
        return found if len(found) == len(self.dice) else None

    def _part_of_roll(self, cell: str, die: int) -> int | None:
        roll = self.roll(cell)
        return roll[die] if roll else None

    def _noted_index(self, cell: str, die: int) -> int | None:
        """Return `index`, and keep the cell's spelling for `spelling_notes`."""
        face, text = self.face(cell), clean(cell)
        if face is not None and text.isdecimal() and not self.twin(cell):
            self._spellings.setdefault((die, face), set()).add(text)
        return self.index(cell, die)

    def spelling_notes(self, source: str) -> list[str]:
        """Return notes on 0 and 00: if both came where they are one face, or only 0 where two."""
        notes, seen = [], {face for _, face in self._spellings}
        mixed = {face: spelt for (_, face), spelt in self._spellings.items() if len(spelt) > 1}
        for face in list(mixed)[:3]:
            both = " and ".join(map(quoted, sorted(mixed[face])))
            notes.append(f"{source}: {both} are read as the same face, {face}.")
        for number in self._twins.spellings if self._twins.apart else ():
            if [face for face in seen if number_of(face) == number] == [number]:
                notes.append(
                    f"Of the faces {self._twins.listed(number)}, these rolls have only {number}. "
                    "If they were ever held as numbers, in a spreadsheet or a frame, the others "
                    "were lost."
                )
        return notes

    def twin(self, cell: str) -> str:
        """Return the cell's spelling if the game reads it and another as one face, and else ""."""
        return clean(cell) if self._twins.has(clean(cell)) and not self._twins.apart else ""

    @cached_property
    def totals(self) -> dict[int, float]:
        """Return the chance of each total that the dice can make: none, if they have words."""
        dice = main_dice(self.dice)
        if not all(die.numeric for die in dice):
            return {}
        totals: Array = np.zeros(1, np.int64)
        chances: Array = np.ones(1)
        for die in dice:
            if len(totals) * len(die.ways) > _limits.OUTCOME_STEPS // 5:
                raise InputError("these dice make too many totals to list. Record each die's face.")
            shares = [ways / die.total_ways for ways in die.ways.values()]
            totals, at = np.unique(np.add.outer(totals, face_codes(die)), return_inverse=True)
            chances = np.bincount(at.ravel(), np.outer(chances, shares).ravel())
        return dict(zip(totals.tolist(), chances.tolist(), strict=True))

    def why_not(self, cell: str, kind: CellKind, die: int = 0) -> str:
        """Return the cause, for an error, of a cell's not being of this kind."""
        if cell == UNSAVED_FORMULA:
            return "a formula here was saved with no value. Open the workbook and save it again."
        if is_error(cell) and cell.startswith("#"):
            return f"this cell holds the error {cell}, where a roll should be"
        if is_date(cell):
            return (
                f"{quoted(cell)} is a date. A spreadsheet has turned rolls such as 3-4 into "
                "dates: format the column as text, and enter them again."
            )
        if kind == "faces" and not clean(cell):
            return f"there is no face for {self.dice[die].name}. Fill it in, or remove the row."
        if kind == "faces":
            faces = ", ".join(map(str, self.dice[die].ways))
            faces = textwrap.shorten(faces, _QUOTED_LENGTH * 2, placeholder=" ...")
            return f"{quoted(cell)} is not a face of {self.dice[die].name}, which has {faces}"
        if kind == "totals" and not self.totals:
            return f"{quoted(cell)} cannot be a total, since these dice have words for faces"
        if kind == "totals":
            span = f"{min(self.totals)} to {max(self.totals)}"
            return f"{quoted(cell)} is not a total that these dice can make ({span})"
        for position, piece in enumerate(self.pieces(cell)):
            if self.index(piece, position) is None:
                return f"in {quoted(cell)}, {self.why_not(piece, 'faces', position)}"
        example = "-".join(str(next(iter(each.ways))) for each in self.dice[:_EXAMPLE_DICE])
        return f"{quoted(cell)} is not a roll of {len(self.dice)} dice, such as {example}"
