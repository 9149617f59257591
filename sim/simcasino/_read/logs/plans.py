"""What the user has said of a log, and one way to read it. docs/audit.md shows the layouts."""

from collections.abc import Sequence
from dataclasses import dataclass

from simcasino._errors import first_few
from simcasino._read.logs.columns import LogColumn, named
from simcasino._read.logs.meanings import CellKind

LAYOUTS = ("dice", "rolls", "totals", "runs", "across", "counts", "shares", "tallies")
POOLED = ("runs", "across")  # in which every cell is a roll, whatever its column


@dataclass(frozen=True)
class LogOptions:
    """What the user has said of a log. `count` is the number of rolls that its shares are of."""

    columns: tuple[str, ...] = ()
    layout: str | None = None
    skip: tuple[str, ...] = ()
    by: str | None = None
    sheet: str | None = None
    count: int | None = None


@dataclass(frozen=True)
class ReadingPlan:
    """A layout, and the part that each column plays in it.

    `values` hold the faces, totals or whole rolls, as `kind` says, and `total` only checks them.
    In a table, `amounts` say how often each came. Where the table has a column for each value,
    `headed` has the value of each of the `amounts`.
    """

    layout: str
    kind: CellKind
    values: Sequence[LogColumn]
    amounts: Sequence[LogColumn] = ()
    headed: Sequence[str] = ()
    total: LogColumn | None = None

    @property
    def used(self) -> list[LogColumn]:
        """Return every column that has a part."""
        return [*self.values, *filter(None, [self.total]), *self.amounts]

    @property
    def is_pooled(self) -> bool:
        """Return whether every cell is a roll, whatever its column."""
        return self.layout in POOLED

    @property
    def is_of_whole_rolls(self) -> bool:
        """Return whether a table counts whole rolls: in a cell, in several or in a grid."""
        return self.kind == "rolls" or len(self.values) + bool(self.headed) > 1

    def description(self) -> str:
        """Return the words that follow "Read as"."""
        is_whole = self.is_of_whole_rolls if self.amounts else self.kind == "rolls"
        what, where = "whole rolls" if is_whole else self.kind, named(self.values)
        if self.headed and self.values:
            return f"counts of whole rolls, in a grid with the first die in {where}"
        if self.headed:
            return f"{self.layout} of the {what} {first_few(self.headed)}, in {named(self.amounts)}"
        if self.amounts:
            return f"{self.layout} of {what}: {where}, and how often in {named(self.amounts)}"
        if self.layout == "across":
            start = self.values[0].number
            return f"{what}, along each line" + (f" from column {start + 1}" if start else "")
        if self.layout == "runs":
            return f"{what} in {len(self.values)} runs, down {where}"
        if len(self.values) == 1:
            return f"{what}, in {where}"
        names = [die.name for die in self.values[0].reader.dice]
        is_plain = names[0] == "d1" or all(each.die == i for i, each in enumerate(self.values))
        return f"a die to a column, in {where}" + ("" if is_plain else f", as {first_few(names)}")
