"""Laying one game over the game that it extends."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from simcasino import _limits
from simcasino._errors import InputError, Place, suggest
from simcasino._read import keys
from simcasino._read.expression.family import members
from simcasino._read.expression.scope import Scope, Typed
from simcasino._read.expression.state import game_scope
from simcasino._read.fields import Fields, entries, items, text, within
from simcasino._read.files import find, read_tree
from simcasino._read.game.dice import read_dice
from simcasino._read.nodes import Entries, Items, Node, Scalar


def read_game_tree(path: Path, chain: tuple[Path, ...] = ()) -> tuple[Entries, tuple[Path, ...]]:
    """The game with all that it extends merged in, and the files read."""
    tree = read_tree(path, "game")
    chain = (*chain, path)
    if "extends" not in tree.values:
        if "remove" in tree.values:
            raise InputError('"remove" needs "extends"', tree.keys["remove"])
        return tree, chain
    given = tree.values["extends"]
    base_path = find(text(given), "game", path.parent, given.place)
    if any(base_path.resolve() == seen.resolve() for seen in chain):
        raise InputError("this file ends up extending itself", given.place)
    if len(chain) > _limits.EXTENDS:
        raise InputError(f"this passes the limit of {_limits.EXTENDS} extended files", given.place)
    base, chain = read_game_tree(base_path, chain)
    base = _without(base, "name", "description")
    listed = items(tree.values["remove"], "a list of bets") if "remove" in tree.values else ()
    gone, bets = {text(item): item.place for item in listed}, _bets_of(base)
    if gone:
        base = _setting(base, "bets", _without(bets, *gone))
    merged = _overlay(base, _without(tree, "extends", "remove"), _DEPTHS)
    gone = {label: place for label, place in gone.items() if label not in bets.values}
    changed = _bets_of(tree).values.keys() - _bets_of(base).values.keys()
    return _with_members_apart(merged, changed, gone) if changed or gone else merged, chain


# How many levels below each key are merged, key by key. Anything else is replaced whole.
_DEPTHS = {"bets": 2, "limits": 1, "define": 1, "table": 1, "strategies": 1}


def _overlay(base: Entries, top: Entries, depths: dict[str, int]) -> Entries:
    laid = {
        key: _laid(base.values.get(key), n, depths.get(key, 0)) for key, n in top.values.items()
    }
    return Entries(base.values | laid, base.keys | top.keys, top.place)


def _laid(old: Node | None, new: Node, depth: int) -> Node:
    if not (depth and isinstance(old, Entries) and isinstance(new, Entries)):
        return new
    if "rules" in new.values or "win" in new.values:  # the other form no longer holds
        short = ("win", "lose", "push", "pays")
        old = _without(old, *(short if "rules" in new.values else ("rules",)))
    return _overlay(old, new, dict.fromkeys(new.values, depth - 1))


def _without(tree: Entries, *gone: str) -> Entries:
    values = {key: node for key, node in tree.values.items() if key not in gone}
    return Entries(values, {key: tree.keys[key] for key in values}, tree.place)


def _setting(tree: Entries, key: str, value: Node) -> Entries:
    return Entries(tree.values | {key: value}, {key: value.place} | tree.keys, tree.place)


def _bets_of(tree: Entries) -> Entries:
    return entries(tree.values.get("bets", Entries({}, {}, tree.place)), "bets by name")


def _with_members_apart(tree: Entries, changed: set[str], gone: dict[str, Place]) -> Entries:
    """Takes members out of their families: for good, or to be laid under an entry of their name."""
    bets = _bets_of(tree)
    values: dict[str, Node] = {}
    known = [*bets.values]
    for template, family in bets.values.items():
        values.setdefault(template, family)
        if template in changed or not isinstance(family, Entries) or "for" not in family.values:
            continue
        for label, scope in _members(tree, template, bets.keys[template], family):
            known.append(label)
            if label not in changed and label not in gone:
                continue
            place = gone.pop(label, None) or bets.keys[label]
            kept = entries(values[template], "a family")
            before = items(kept.values["except"], "a list") if "except" in kept.values else ()
            values[template] = _setting(
                kept, "except", Items((*before, Scalar(label, place)), place)
            )
            if label in changed:
                own: dict[str, Node] = {
                    word: Items((_node(scope.names[word], place),), place) for word in scope.labels
                }
                alone = _without(family, "where", "except")
                alone = _setting(alone, "for", Entries(own, dict.fromkeys(own, place), place))
                values[label] = _laid(alone, bets.values[label], 1)
    for label, place in gone.items():
        raise InputError(f'the extended game has no bet "{label}".{suggest(label, known)}', place)
    return _setting(tree, "bets", replace(bets, values=values))


def _members(tree: Entries, template: str, at: Place, family: Node) -> Iterator[tuple[str, Scope]]:
    game = Fields(tree, keys.GAME, "a game")
    scope = game_scope(game, read_dice(game["dice"]))
    with within(f'bet "{template}"'):
        yield from members(template, at, Fields(family, keys.BET, "a bet"), scope)


def _node(value: Typed, place: Place) -> Node:
    if value.kind == "list":
        return Items(tuple(_node(member, place) for member in value.members), place)
    return Scalar(value.word or str(value.expr.value), place)
