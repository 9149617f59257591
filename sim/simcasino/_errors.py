"""The errors that users meet, and the places they point at."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Place:
    """A spot in a file (line and column count from 1), or the name of an option."""

    source: str
    line: int = 0
    column: int = 0

    def shifted(self, columns: int) -> "Place":
        return replace(self, column=self.column + columns) if self.column else self

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.source, self.line, self.column) if part)


class SimcasinoError(Exception):
    """Something that the user can put right. The message gives the place and the cause."""

    def __init__(self, cause: str, place: Place | None = None) -> None:
        super().__init__(cause, place)
        self.cause = cause
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause


class InputError(SimcasinoError):
    """A file or an argument is wrong, or is past a stated limit."""


class RunError(SimcasinoError):
    """A run could not be finished: a worker died, a scheduler went away, a disk filled."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a simulation. `partial` is the result of what had been played."""

    def __init__(self, partial: Any) -> None:
        super().__init__()
        self.partial = partial


def first_few(names: Sequence[str]) -> str:
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return ", ".join(names[:3]) + more


def suggest(word: str, known: Iterable[str]) -> str:
    """The sentence that follows "unknown ...": the nearest known word, or the choices."""
    by_fold = {choice.casefold(): choice for choice in known}
    near = difflib.get_close_matches(word.casefold()[:100], list(by_fold)[:2000], n=1)
    if near:
        return f' Did you mean "{by_fold[near[0]]}"?'
    choices = list(by_fold.values())
    if not choices:
        return ""
    more = ", ..." if len(choices) > 16 else "."
    return f" The choices are {', '.join(choices[:16])}{more}"
