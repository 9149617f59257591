"""Laying one game over the game that it extends."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from simcasino import _limits
from simcasino._errors import InputError, Place, suggest
from simcasino._model.strategy import Inheritance
from simcasino._read import keys
from simcasino._read.expression.family import members
from simcasino._read.expression.scope import Scope, Typed
from simcasino._read.expression.state import game_scope
from simcasino._read.faces import with_twins
from simcasino._read.fields import Fields, entries, items, text, within
from simcasino._read.files import (
    InputDocument,
    document_of_dict,
    document_of_nodes,
    find,
    find_bundled_game,
    read_document,
)
from simcasino._read.game.dice import read_dice
from simcasino._read.game.events import still_named
from simcasino._read.nodes import Entries, Items, Node, Scalar, node_at, with_entry, without
from simcasino._read.python_values import without_nones


@dataclass(frozen=True)
class Merged:
    """A game's `tree`, with all that it extends merged in. Its own document is the first layer."""

    tree: Entries
    layers: tuple[InputDocument, ...] = ()
    changes: tuple[tuple[str, str], ...] = ()  # each key that was set after reading, and its value

    @property
    def name(self) -> str:
        """Return the game's name, or else that of its file."""
        if "name" in self.tree.values:
            return text(self.tree.values["name"])
        return self.layers[0].path.stem if self.layers[0].path else "game"

    @property
    def define(self) -> Entries:
        """Return the game's definitions as they are written."""
        given = self.tree.values.get("define")
        return given if isinstance(given, Entries) else Entries({}, {}, self.tree.place)

    def layer_of(self, *route: str) -> int:
        """Return the first layer that gives these keys, and so the one whose value holds."""
        found = (i for i, layer in enumerate(self.layers) if node_at(layer.tree, route))
        return next(found, 0)

    def inheritance(self, *route: str) -> Inheritance | None:
        """Return what the game extends, if the value at these keys comes from there."""
        if not self.layer_of(*route):
            return None
        return Inheritance(self.layers[1].name, self.layers[0].tree.values["extends"].place)


def files_of_game(path: Path) -> list[Path]:
    """Return a game's file, and those of all the games that it extends."""
    return [layer.path for layer in merge(read_document(path, "game")).layers if layer.path]


def read_merged(given: str | Path | Mapping[str, object]) -> Merged:
    """Return the game in a path, a bundled name, or a dict in the shape of the file."""
    if isinstance(given, Mapping):
        return merge(document_of_dict(given, "game"))
    return merge(read_document(find(str(given), "game"), "game"))


def merge(
    document: InputDocument, above: tuple[InputDocument, ...] = (), base: Merged | None = None
) -> Merged:
    """Return a document laid over all that it extends. The documents `above` extend it.

    `base` has been read already. It stands for the first extended game that is not a dict.
    """
    tree, chain = document.tree, (*above, document)
    if "extends" not in tree.values:
        if "remove" in tree.values:
            raise InputError('"remove" needs "extends"', tree.keys["remove"])
        return Merged(tree, chain)
    given = tree.values["extends"]
    if base and not isinstance(given, Entries):
        _check_depth(len(chain) + len(base.layers) - 1, given.place)
        below = Merged(base.tree, chain + base.layers)
    else:
        below = merge(_extended(given, chain), chain, base)
    return Merged(without_nones(_laid_over(below.tree, tree), keys.GAME), below.layers)


def _check_depth(extended: int, place: Place) -> None:
    """Refuse a chain of so many extended games, if that is past the limit."""
    if extended > _limits.EXTENDS:
        raise InputError(f"this passes the limit of {_limits.EXTENDS} extended files", place)


def _extended(given: Node, chain: tuple[InputDocument, ...]) -> InputDocument:
    """Return the document that is `given` under "extends" in the last of the `chain`."""
    _check_depth(len(chain), given.place)
    last_path = chain[-1].path
    if last_path is None and isinstance(given, Entries):
        return document_of_nodes(given, "game")
    if chain[0].is_from_stream:
        return read_document(find_bundled_game(text(given), given.place), "game")
    path = find(text(given), "game", last_path.parent if last_path else Path(), given.place)
    if any(seen.path and path.resolve() == seen.path.resolve() for seen in chain):
        raise InputError("this file ends up extending itself", given.place)
    return read_document(path, "game")


def _laid_over(base: Entries, tree: Entries) -> Entries:
    """Return the `base` game as `tree` changes it. Its name and author are not inherited."""
    base = without(base, "name", "description", "author", "date")
    listed = Fields(tree, keys.GAME).listed("remove", any_order=True)
    gone, bets = {text(item): item.place for item in listed}, _bets_of(base)
    if gone:
        base = with_entry(base, "bets", without(bets, *gone))
    old_words, redefined = base.values.get("words"), tree.values.get("define")
    if isinstance(old_words, Entries) and isinstance(redefined, Entries):
        base = with_entry(base, "words", without(old_words, *redefined.values))
    merged = _overlay(base, without(tree, "extends", "remove"), _DEPTHS)
    _check_riders(merged, gone)
    gone = {label: place for label, place in gone.items() if label not in bets.values}
    changed = _bets_of(tree).values.keys() - _bets_of(base).values.keys()
    return _with_members_apart(merged, changed, gone) if changed or gone else merged


def _check_riders(tree: Entries, gone: dict[str, Place]) -> None:
    """Refuse to remove a bet on which another still rides."""
    bets = _bets_of(tree).values
    for label, entry in bets.items():
        beneath = node_at(entry, ("rides_on",))
        if isinstance(beneath, Scalar) and beneath.text in gone and beneath.text not in bets:
            cause = f'"{label}" rides on "{beneath.text}", so remove that too'
            raise InputError(cause, gone[beneath.text])


# How many levels below each key are merged, key by key. Anything else is replaced whole.
_DEPTHS = {"bets": 2, "limits": 1, "define": 1, "words": 1, "table": 1}
_DEPTHS |= {"groups": 1, "strategies": 1}


def _overlay(base: Entries, top: Entries, depths: dict[str, int]) -> Entries:
    """Return `base` with the entries of `top`, each merged with its old value to its depth."""
    laid = {
        key: _laid(base.values.get(key), node, depths.get(key, 0))
        for key, node in top.values.items()
    }
    return Entries(base.values | laid, base.keys | top.keys, top.place)


def _laid(old: Node | None, new: Node, depth: int) -> Node:
    """Return the new value, with what it leaves unsaid taken from the old, to `depth` levels."""
    if not (depth and isinstance(old, Entries) and isinstance(new, Entries)):
        return new
    return _overlay(_still_true(old, new), new, dict.fromkeys(new.values, depth - 1))


def _still_true(old: Entries, new: Entries) -> Entries:
    """Return an inherited bet without the keys that its `new` ones would contradict."""
    if "rules" in new.values:
        old = without(old, "win", "lose", "push", "pays", "award")
    elif "win" in new.values:
        old = without(old, "rules")
    if "state" in new.values:  # the variables are other ones
        old = without(old, "words")
    for given, other in (("pays", "award"), ("award", "pays")):
        if given in new.values and other in old.values:
            old = without(old, other, "event")
    if new.values.keys() & {"rules", "win", "lose", "push", "by"}:  # the events are other ones
        return without(old, "event")
    if "event" in old.values and "pays" in new.values and "win" in old.values:
        named = still_named(old.values["event"], old.values.get("pays"), new.values["pays"])
        return with_entry(old, "event", named)
    return old


def _bets_of(tree: Entries) -> Entries:
    """Return a game's "bets", which are empty if it has none."""
    return entries(tree.values.get("bets", Entries({}, {}, tree.place)), "bets by name")


def _with_members_apart(tree: Entries, changed: set[str], gone: dict[str, Place]) -> Entries:
    """Return the game with some members taken out of their families.

    One that is `gone` is left out. One that is `changed` has an entry under its own name, which
    is laid over what the family gave it.
    """
    bets = _bets_of(tree)
    values: dict[str, Node] = {}
    known = [*bets.values]
    unmatched = dict(gone)
    for template, family in bets.values.items():
        values.setdefault(template, family)
        if template in changed or not isinstance(family, Entries) or "for" not in family.values:
            continue
        for label, scope in _members(tree, template, bets.keys[template], family):
            known.append(label)
            if label not in changed and label not in unmatched:
                continue
            place = unmatched.pop(label, None) or bets.keys[label]
            values[template] = _excepting(entries(values[template], "a family"), label, place)
            if label in changed:
                values[label] = _laid(_family_of_one(family, scope, place), bets.values[label], 1)
    for label, place in unmatched.items():
        raise InputError(f'the extended game has no bet "{label}".{suggest(label, known)}', place)
    return with_entry(tree, "bets", replace(bets, values=values))


def _excepting(family: Entries, label: str, place: Place) -> Entries:
    """Return the family with one more member in its "except" list."""
    left_out = family.values.get("except")
    before = items(left_out, "a list", any_order=True) if left_out else ()
    return with_entry(family, "except", Items((*before, Scalar(label, place)), place))


def _family_of_one(family: Entries, member: Scope, place: Place) -> Entries:
    """Return the family with its "for" narrowed to the values of one member."""
    values: dict[str, Node] = {
        word: Items((_node(member.names[word], place),), place) for word in member.labels
    }
    only = Entries(values, dict.fromkeys(values, place), place)
    return with_entry(without(family, "where", "except"), "for", only)


def _members(tree: Entries, template: str, at: Place, family: Entries) -> list[tuple[str, Scope]]:
    """Return the name and the scope of each member of a family of bets."""
    game = Fields(without_nones(tree, keys.GAME), keys.GAME)
    fields = without_nones(family, keys.BET)

    def read(apart: bool) -> list[tuple[str, Scope]]:
        scope = game_scope(game, read_dice(game["dice"], apart, game.named("define")))
        with within(f'bet "{template}"'):
            return list(members(template, at, Fields(fields, keys.BET), scope))

    return with_twins(read)


def _node(value: Typed, place: Place) -> Node:
    """Return the value of a "for" variable as a file would write it."""
    if value.kind == "list" and value.word:
        return Scalar(value.word, place)
    if value.kind == "list":
        return Items(tuple(_node(member, place) for member in value.members), place)
    return Scalar(str(value.written), place, quoted=isinstance(value.written, str))
