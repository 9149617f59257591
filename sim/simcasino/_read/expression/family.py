"""Families (`for`), and values picked from a mapping (`by`)."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from simcasino import _limits
from simcasino._errors import InputError, Place, suggest
from simcasino._model.dice import Face, face_code
from simcasino._model.expr import Expr, const, evaluate, name
from simcasino._read.expression.binder import bind, condition
from simcasino._read.expression.kinds import as_number
from simcasino._read.expression.scope import Scope, Typed, literal
from simcasino._read.fields import Fields, entries, items, text
from simcasino._read.game.dice import read_face, read_faces
from simcasino._read.nodes import Entries, Items, Node, Scalar

_Value = Face | tuple[Face, ...]


def members(
    template: str, place: Place, fields: Fields, scope: Scope
) -> Iterator[tuple[str, Scope]]:
    """The name and scope of each member; just one where there is no `for`."""
    if "for" not in fields:
        fields.refuse(("where", "except"), 'picks among the values of "for", which is missing')
        yield scope.fill(template, place), scope
        return
    given = entries(fields["for"], "variables and their values, such as {n: [4, 17]}")
    lists = []
    for variable, node in given.values.items():
        scope.check_new(variable, given.keys[variable])
        lists.append(_values(node, scope))
    if math.prod(map(len, lists)) > 10 * _limits.BETS:
        cause = f'"for" makes more than {10 * _limits.BETS:,} combinations, which is the limit'
        raise InputError(cause, given.place)
    listed = fields.read("except", lambda node: items(node, "a list of names"), ())
    left_out = {text(node): node.place for node in listed}
    labels = []
    for values in itertools.product(*lists):
        pairs = dict(zip(given.values, values, strict=True))
        member = replace(
            scope.having({variable: literal(value) for variable, value in pairs.items()}),
            labels={variable: _label(value) for variable, value in pairs.items()},
        )
        if "where" in fields:
            keep = condition(fields["where"], member)
            if keep.names:
                raise InputError('"where" may read only "for" variables', fields["where"].place)
            if not evaluate(keep, name):
                continue
        labels.append(label := member.fill(template, place))
        if label not in left_out:
            yield label, member
    if not labels:
        raise InputError('"where" is never true, so the family is empty', fields["where"].place)
    for label in left_out.keys() - labels:
        raise InputError(
            f'"{label}" is not in this family.{suggest(label, labels)}', left_out[label]
        )


def _values(node: Node, scope: Scope) -> list[_Value]:
    if isinstance(node, Items) and any(isinstance(item, Items) for item in node.items):
        return [read_faces(item) for item in node.items]
    if isinstance(node, Scalar) and node.text in scope.definitions:
        named = bind(node, scope).members
        if named and all(member.constant for member in named):
            return [m.expr.value if m.word is None else m.word for m in named]
    return list(read_faces(node))


def _label(value: _Value) -> str:
    if not isinstance(value, tuple):
        return str(value)
    return ("" if all(len(str(face)) == 1 for face in value) else "_").join(map(str, value))


def selector(fields: Fields, scope: Scope, inherited: Typed | None = None) -> Typed | None:
    """What picks from this entry's mappings: its `by`, or else its only `for` variable."""
    if "by" in fields:
        by = bind(fields["by"], scope)
        return by if by.kind == "face" else as_number(by, fields["by"].place)
    if inherited is None and len(scope.labels) == 1:
        only = scope.names[next(iter(scope.labels))]
        return None if only.kind == "list" else only
    return inherited


def _table(node: Entries, by: Typed | None) -> tuple[Typed, dict[int, str]]:
    """Maps each value to its key, such as "4, 17"."""
    if by is None:
        cause = 'a mapping needs "by", the value that picks from it, as in "by: total"'
        raise InputError(cause, node.place)
    table: dict[int, str] = {}
    for key, place in node.keys.items():
        for part in key.split(",") if key != "else" else ():
            code = face_code(read_face(Scalar(part.strip(), place)))
            if code in table:
                raise InputError(f"{part.strip()} has two entries. Remove one.", place)
            table[code] = key
    return by, table


def pick(node: Node, by: Typed | None) -> Node:
    """`node`, or its entry for this member of a family."""
    if not isinstance(node, Entries):
        return node
    by, table = _table(node, by)
    if not by.constant:
        raise InputError('only a "for" variable can pick from this mapping', node.place)
    key = table.get(by.expr.value, "else")
    if key not in node.values:
        shown = by.word or by.expr.value
        raise InputError(f'there is no entry for {shown}: add one, or an "else"', node.place)
    return node.values[key]


def lookup(node: Node, by: Typed | None, read: Callable[[Node, str], int]) -> Expr:
    """A whole number that may depend on the roll or the state. `read` gets an entry and its key."""
    if not isinstance(node, Entries) or (by and by.constant):
        return const(read(pick(node, by), ""))
    by, table = _table(node, by)
    if not table:
        raise InputError("this mapping needs at least one value and its entry", node.place)
    values = {key: read(entry, key) for key, entry in node.values.items()}
    codes = tuple(sorted(table))
    found = tuple(values[table[code]] for code in codes)
    return Expr("lookup", (by.expr,), (codes, found, values.get("else")), node.place)
