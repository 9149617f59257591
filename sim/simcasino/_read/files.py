"""Finding the files of games, strategies and tables of players."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from simcasino import _limits
from simcasino._errors import InputError, Place, suggest
from simcasino._read import keys, numbers
from simcasino._read.fields import entries, text
from simcasino._read.nodes import Entries, Node, without
from simcasino._read.python_values import is_none, node_of, without_nones
from simcasino._read.text import plain, read_text
from simcasino._read.yaml_parser import parse_yaml
from simcasino._read.yaml_writer import data_of, yaml_text

_FOLDERS = {"game": "", "strategy": "strategies", "players": "players"}
_NOUNS = {"players": "table of players"}  # where the kind is not its own


def bundled(kind: str) -> dict[str, Path]:
    """Return the bundled files of a kind, "game", "strategy" or "players", by name."""
    package = Path(__file__).parents[1]
    root = package / "_bundled"
    root = root if root.is_dir() else package.parents[1] / "configs"  # in a checkout
    folder = root / _FOLDERS[kind]
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def find(
    given: str,
    kind: str,
    beside: Path = Path(),
    place: Place | None = None,
    also: Iterable[str] = (),
) -> Path:
    """Return the file at a path, which is relative to `beside`, or else the bundled one so named.

    `also` lists other names that an error may suggest.
    """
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
    raise InputError(
        f'there is no file or bundled {_NOUNS.get(kind, kind)} "{given}".{hint}', place
    )


def find_bundled_game(given: str, place: Place) -> Path:
    """Return the bundled game so named, for a stream to extend. No other file is looked at."""
    known = bundled("game")
    if (stem := given.removesuffix(".yaml")) not in known:
        cause = f'this text has no folder, so it can extend only a bundled game, and not "{given}".'
        raise InputError(cause + suggest(given, known), place)
    return known[stem]


@dataclass(frozen=True)
class InputDocument:
    """One file or dict, as nodes and as text. `source` is its path, if it has one.

    One that `is_from_stream` has a path only as its name. It must not lead to any user's file.
    """

    tree: Entries
    text: str
    source: str
    path: Path | None = None
    is_from_stream: bool = False

    @property
    def name(self) -> str:
        """Return what a report calls it: a file's name without its folder."""
        return self.path.name if self.path else self.source


def read_document(path: Path, kind: str) -> InputDocument:
    """Return the document in a file of this kind."""
    if path in bundled(kind).values():  # which are UTF-8, and need not wait for chardet's models
        return document_of(path.read_text("utf-8"), path, kind)
    return document_of(read_text(path, _limits.FILE_BYTES), path, kind)


def document_of(written: str, path: Path, kind: str) -> InputDocument:
    """Return the document that some text would be, if it were saved at `path`."""
    return InputDocument(
        _top_mapping(parse_yaml(written, str(path)), kind), written, str(path), path
    )


def document_of_stream(stream: io.TextIOBase, kind: str) -> InputDocument:
    """Return the document in a stream of text. Errors call it by any name that the stream has."""
    path = Path(str(getattr(stream, "name", kind)))
    written = stream.read(_limits.FILE_BYTES + 1)
    if len(written) > _limits.FILE_BYTES:
        cause = f"this text is longer than the limit of {_limits.FILE_BYTES:,} characters"
        raise InputError(cause, Place(str(path)))
    document = document_of(plain(written, Place(str(path))), path, kind)
    return replace(document, is_from_stream=True)


def document_of_dict(given: object, kind: str, path: str = "") -> InputDocument:
    """Return the document in a dict. `path` leads to the dict, where it is one of several."""
    return document_of_nodes(node_of(given, path, f"<{kind}>"), kind)


def document_of_nodes(root: Node, kind: str) -> InputDocument:
    """Return the document in nodes from Python. A None stays only to undo what is inherited."""
    tree = entries(root, f"a {_NOUNS.get(kind, kind)}")
    unsaid = [key for key in ("format", "extends", "remove") if is_none(tree.values.get(key))]
    tree = _top_mapping(without(tree, *unsaid), kind)
    if "extends" not in tree.values:
        tree = without_nones(tree, keys.FORMATS[kind])
    shown = data_of(tree)
    if isinstance(base := tree.values.get("extends"), Entries):
        shown["extends"] = base.place.source  # it is a document of its own
    return InputDocument(tree, yaml_text(shown), root.place.source)


def _top_mapping(root: Node, kind: str) -> Entries:
    """Return the root as a mapping, refusing anything else and any format that is too new."""
    expected = f'a {kind}, with keys such as "name" and "bets"'
    tree = entries(root, keys.PLAYERS.expected if kind == "players" else expected)
    if "format" in tree.values and numbers.whole(tree.values["format"]) > keys.FORMAT:
        cause = f"this simcasino reads formats up to {keys.FORMAT}. Upgrade it to read this file."
        raise InputError(cause, tree.values["format"].place)
    return tree


def catalogue(kind: str) -> list[dict[str, str]]:
    """Return the id, name, game and description of each bundled file of a kind."""
    listed = []
    for label, path in bundled(kind).items():
        values = read_document(path, kind).tree.values
        entry = {"id": label}
        for key in ("name", "game", "description"):
            if key in values:
                entry[key] = text(values[key])
        listed.append(entry)
    return listed
