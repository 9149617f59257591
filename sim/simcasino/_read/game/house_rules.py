"""Limits that follow a name under "define", so that one line of a file is a house rule.

    define: {minimum: 5, odds: 3-4-5}
    limits: {min: minimum}                        # a name
    max_odds: odds * 3 / 2                        # arithmetic on names
    max_odds: {by: odds, 3-4-5: 6, else: odds}    # a choice, by the name's value as it is written

Each is worked out here into what a file would otherwise write, and is then read as that.
"""

import re
from dataclasses import replace
from fractions import Fraction

from simcasino._errors import InputError, suggest
from simcasino._read.expression.binder import bind
from simcasino._read.expression.conversions import as_number
from simcasino._read.expression.scope import Scope
from simcasino._read.fields import text
from simcasino._read.nodes import Entries, Node, PythonValue, Scalar, node_at, without

_NUMBERS_ALONE = re.compile(r"[0-9][0-9.,/x%-]*")  # such as 5, 2.5% or 3-4-5


def house_rules_of(game: Entries) -> tuple[tuple[str, str], ...]:
    """Return the key and the value of each number that the game defines, and of its limits."""
    define = game.values.get("define")
    nodes: dict[str, Node | None] = dict(define.values) if isinstance(define, Entries) else {}
    nodes |= {f"limits.{end}": node_at(game, ("limits", end)) for end in ("min", "max")}
    texts = ((key, node.text) for key, node in nodes.items() if isinstance(node, Scalar))
    return tuple((key, value) for key, value in texts if _NUMBERS_ALONE.fullmatch(value))


def settled(node: Node, define: Entries, scope: Scope) -> Node:
    """Return a limit, or a mapping of them, in plain numbers. An entry left blank is dropped."""
    node = chosen(node, define)
    if isinstance(node, Entries):
        values = {key: settled(each, define, scope) for key, each in node.values.items()}
        blank = [key for key, each in values.items() if isinstance(each, Scalar) and each.empty]
        return without(replace(node, values=values), *blank)
    if not (isinstance(node, Scalar) and (words := names_read(node, define))):
        return node
    value = as_number(bind(node, replace(scope, fractions=True)), node.place)
    if not value.constant:
        raise InputError("a limit must be known before play", define.values[words[0]].place)
    number = Fraction(value.expr.value, value.scale)
    place = define.values[words[0]].place  # since a mistake is mended there
    return Scalar(f"{float(number):.12g}", place, given=PythonValue("exact", number))


def chosen(node: Node, define: Entries) -> Node:
    """Return the entry that a mapping's "by" picks, or any other node as it is."""
    if not (isinstance(node, Entries) and "by" in node.values):
        return node
    word, place = text(node.values["by"]), node.values["by"].place
    if word not in define.values:
        raise InputError(f'nothing defines "{word}".{suggest(word, define.values)}', place)
    value = text(define.values[word]).rstrip("xX×")
    for key, entry in node.values.items():
        if value in map(str.strip, key.split(",")):
            return entry
    if "else" not in node.values:
        raise InputError(f'there is no entry for {value}: add one, or an "else"', node.place)
    return node.values["else"]


def names_read(node: Node, define: Entries) -> list[str]:
    """Return the defined names that a limit reads, before it is settled."""
    if isinstance(node, Entries):
        return [word for each in node.values.values() for word in names_read(each, define)]
    words = re.findall(r"\w+", node.text) if isinstance(node, Scalar) else []
    return [word for word in words if word in define.values]
