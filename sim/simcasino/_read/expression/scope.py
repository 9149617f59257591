"""What an expression's names mean, and the kinds of value that they have."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

from simcasino._errors import InputError, Place, suggest
from simcasino._model.dice import Die, Face, face_code
from simcasino._model.expr import Expr, const, name
from simcasino._model.rules import Variable

Kind = Literal["number", "truth", "face", "set", "list"]

_RESERVED = re.compile(r"total|high|low|all_same|d[0-9]+|and|or|not|in|if|else|true|false")


@dataclass(frozen=True)
class Typed:
    """A checked expression. A number's value is `expr / scale`, so money stays in integers.

    A face may be a word, so it can only be compared. `word` is set on a quoted one.
    """

    expr: Expr
    kind: Kind = "number"
    scale: int = 1
    members: tuple["Typed", ...] = ()
    word: str | None = None

    @property
    def constant(self) -> bool:
        return self.expr.op == "const"


def literal(value: Face | Fraction | tuple[Face, ...]) -> Typed:
    if isinstance(value, tuple):
        return Typed(Expr("list"), "list", members=tuple(map(literal, value)))
    if isinstance(value, str):
        return Typed(const(face_code(value)), "face", word=value)
    return Typed(const(value.numerator), scale=value.denominator)


def money(key: str, chip: Fraction) -> Typed:
    """A name that holds chips, read in the game's units."""
    chips = name(key)
    units = chips if chip.numerator == 1 else Expr("*", (chips, const(chip.numerator)))
    return Typed(units, scale=chip.denominator)


@dataclass(frozen=True)
class Scope:
    """`bets` and `chip` are set in a strategy, which may ask about stakes and use decimals."""

    dice: tuple[Die, ...]
    definitions: Mapping[str, Expr] = field(default_factory=dict)
    names: Mapping[str, Typed] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)  # `for` values, as they go in a name
    after_roll: bool = True
    bets: tuple[str, ...] = ()
    chip: Fraction | None = None

    def having(self, names: Mapping[str, Typed]) -> "Scope":
        return replace(self, names={**self.names, **names})

    def holding(self, prefix: str, variables: Iterable[Variable]) -> "Scope":
        names = {v.name: Typed(name(f"{prefix}:{v.name}"), v.holds, v.scale) for v in variables}
        return self.having(names)

    def before_roll(self) -> "Scope":
        return replace(self, after_roll=False)

    def check_new(self, word: str, place: Place) -> None:
        if not word.isidentifier():
            cause = f'"{word}" cannot be a name: use letters, digits and _, starting with a letter'
            raise InputError(cause, place)
        if _RESERVED.fullmatch(word) or word in self.names or word in self.definitions:
            raise InputError(f'the name "{word}" is taken. Choose another.', place)

    def fill(self, template: str, place: Place | None) -> str:
        """`total_{n}` with this member's value of n."""

        def label(found: re.Match[str]) -> str:
            if found[1] not in self.labels:
                hint = suggest(found[1], self.labels) or ' Add it under "for".'
                raise InputError(f'{found[0]} is not a "for" variable.{hint}', place)
            return self.labels[found[1]]

        return re.sub(r"\{(\w+)\}", label, template)
