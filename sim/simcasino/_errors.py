"""The errors that users meet, and the places they point at.

Python and the command line spell an argument differently, and only `_cli` knows the flags. So an
argument is never written into text. It is an `Argument`, which may be the place of an error, or
one of the parts of a `Message`:

>>> cause = Message("this file exists. Add ", Argument("force", value=True), ".")
>>> print(InputError(cause, Argument("write")))
write: this file exists. Add force=True.

A Message is a `str` in Python's spelling, so it serves as a cause, a warning or a note. It keeps
its parts, even through a pickle, and the command spells those anew. No text is searched, so a
user's own words are never changed:

>>> respelt('bet "force=True": ' + cause, lambda argument: argument.source.upper())
'bet "force=True": this file exists. Add FORCE.'

Extend a cause with `+`, which keeps the parts. An f-string keeps only Python's spelling.
"""

import difflib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

_FEW = 3
_MOST_CHOICES = 16  # that an error lists
_MOST_COMPARED = 2000  # words, in seeking the nearest,
_LONGEST_COMPARED = 100  # and characters of the one that was given


@dataclass(frozen=True)
class Place:
    """A spot in a file (line and column count from 1), or a path of keys in a dict."""

    source: str
    line: int = 0
    column: int = 0

    def shifted(self, columns: int) -> "Place":
        """Return the place so many columns to the right, if it has a column."""
        return replace(self, column=self.column + columns) if self.column else self

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.source, self.line, self.column) if part)


@dataclass(frozen=True, kw_only=True)
class Argument(Place):
    """An argument, whose name in Python is `source`. `key` picks one entry of a dict.

    `value` is what was typed for it, or in a message, what to give.
    """

    key: str | None = None
    value: str | int | tuple[str, ...] | None = None

    def __str__(self) -> str:
        return self.source if self.key is None else f'{self.source}["{self.key}"]'

    def as_given(self) -> str:
        """Return the argument as it would stand in a call."""
        if self.value is None:
            return f"{self.source}=..."
        value = repr(self.value) if self.key is None else f'{{"{self.key}": {self.value!r}}}'
        return f"{self.source}={value}"


class Message(str):
    """Text that mentions arguments."""

    parts: tuple[str | Argument, ...]

    def __new__(cls, *parts: str | Argument) -> "Message":
        message = super().__new__(cls, _joined(parts, Argument.as_given))
        message.parts = parts
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, self.parts

    def __add__(self, other: str) -> "Message":
        return Message(self, other)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self)


def respelt(text: str, spell: Callable[[Argument], str]) -> str:
    """Return plain text, with any arguments that it mentions as `spell` gives them."""
    return _joined(text.parts, spell) if isinstance(text, Message) else text


def _joined(parts: Iterable[str | Argument], spell: Callable[[Argument], str]) -> str:
    return "".join(spell(p) if isinstance(p, Argument) else respelt(p, spell) for p in parts)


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


class NothingGathered(KeyboardInterrupt):
    """Ctrl-C before there was any result. Its text, if it has one, says how far the work got."""


def first_few(names: Sequence[str]) -> str:
    """Return a list for a sentence, such as "a, b, c and 4 more"."""
    more = f" and {len(names) - _FEW} more" if len(names) > _FEW else ""
    return ", ".join(names[:_FEW]) + more


def nearest(word: str, known: Iterable[str]) -> str | None:
    """Return the known word of which this is most likely a misspelling, if any is close."""
    by_fold = {choice.casefold(): choice for choice in known}
    candidates = list(by_fold)[:_MOST_COMPARED]
    near = difflib.get_close_matches(word.casefold()[:_LONGEST_COMPARED], candidates, n=1)
    return by_fold[near[0]] if near else None


def suggest(word: str, known: Iterable[str]) -> str:
    """Return the sentence that follows "unknown ...": the nearest known word, or the choices."""
    choices = list({choice.casefold(): choice for choice in known}.values())
    if (near := nearest(word, choices)) is not None:
        return f' Did you mean "{near}"?'
    if not choices:
        return ""
    more = ", ..." if len(choices) > _MOST_CHOICES else "."
    return f" The choices are {', '.join(choices[:_MOST_CHOICES])}{more}"


def as_sentence(cause: str) -> str:
    """Return a cause with a full stop, so that another sentence can follow it."""
    return cause if cause.endswith((".", "?")) else cause + "."
