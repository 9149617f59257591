"""Finding game and strategy files, and laying one game over another."""

from collections.abc import Iterable
from pathlib import Path

from simcasino import _limits
from simcasino._config import keys, numbers
from simcasino._config.fields import entries, items, text
from simcasino._config.nodes import Entries, Node, parse_yaml
from simcasino._config.text import read_text
from simcasino._errors import InputError, Place, suggest


def bundled(kind: str) -> dict[str, Path]:
    """The bundled files of a kind, "game" or "strategy", by name."""
    package = Path(__file__).parents[1]
    root = package / "_bundled"
    root = root if root.is_dir() else package.parents[1] / "configs"  # in a checkout
    folder = root / "strategies" if kind == "strategy" else root
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def find(
    given: str,
    kind: str,
    beside: Path = Path(),
    place: Place | None = None,
    also: Iterable[str] = (),
) -> Path:
    """A path, or else a bundled file's name. `also` lists other names, for the suggestion."""
    known = bundled(kind)
    path = beside / given
    try:
        if given and path.exists() and not (path.is_dir() and given in known):
            return path
        near = [str(other) for other in path.parent.glob("*.y*ml")]
    except (OSError, ValueError):
        near = []
    if (stem := given.removesuffix(".yaml")) in known:
        return known[stem]
    hint = suggest(given, [*also, *known, *near])
    raise InputError(f'there is no file or bundled {kind} "{given}".{hint}', place)


def read_tree(path: Path, kind: str) -> Entries:
    root = parse_yaml(read_text(path, _limits.FILE_BYTES), str(path))
    tree = entries(root, f'a {kind}, with keys such as "name" and "bets"')
    if "format" in tree.values and numbers.whole(tree.values["format"]) > keys.FORMAT:
        cause = f"this simcasino reads formats up to {keys.FORMAT}. Upgrade it to read this file."
        raise InputError(cause, tree.values["format"].place)
    return tree


def catalogue(kind: str) -> list[dict[str, str]]:
    listed = []
    for label, path in bundled(kind).items():
        values = read_tree(path, kind).values
        about: list[str] = [key for key in ("name", "game", "description") if key in values]
        listed.append({"id": label} | {key: text(values[key]) for key in about})
    return listed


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
    if "remove" in tree.values:
        base = _removing(base, tree.values["remove"])
    return _overlay(base, _without(tree, "extends", "remove"), _DEPTHS), chain


# How many levels below each key are merged, key by key. Anything else is replaced whole.
_DEPTHS = {"bets": 2, "limits": 1, "define": 1, "table": 1, "strategies": 1}


def _overlay(base: Entries, top: Entries, depths: dict[str, int]) -> Entries:
    values = dict(base.values)
    for key, new in top.values.items():
        old, depth = values.get(key), depths.get(key, 0)
        if depth and isinstance(old, Entries) and isinstance(new, Entries):
            if "rules" in new.values or "win" in new.values:  # the other form no longer holds
                short = ("win", "lose", "push", "pays")
                old = _without(old, *(short if "rules" in new.values else ("rules",)))
            new = _overlay(old, new, dict.fromkeys(new.values, depth - 1))
        values[key] = new
    return Entries(values, base.keys | top.keys, top.place)


def _without(tree: Entries, *gone: str) -> Entries:
    values = {key: node for key, node in tree.values.items() if key not in gone}
    return Entries(values, {key: tree.keys[key] for key in values}, tree.place)


def _removing(base: Entries, node: Node) -> Entries:
    bets = entries(base.values.get("bets", node), "an extended game that has bets")
    for item in items(node, "a list of bets"):
        if text(item) not in bets.values:
            cause = f'the extended game has no bet "{text(item)}".'
            raise InputError(cause + suggest(text(item), bets.values), item.place)
        bets = _without(bets, text(item))
    return Entries(base.values | {"bets": bets}, base.keys, base.place)
