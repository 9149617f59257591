"""What a game's files say, for the parts of a math sheet that compiled rules cannot give."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from simcasino import _limits
from simcasino._errors import InputError
from simcasino._model.game import Game
from simcasino._read.game.extends import read_game_tree
from simcasino._read.game.game import game_from_tree
from simcasino._read.nodes import Entries, Items, Node
from simcasino._read.text import read_text
from simcasino._read.writing import one_line as one_line


@dataclass(frozen=True)
class Written:
    """`tree` has the extended files merged in. `files` holds each one's name and text."""

    tree: Entries
    files: tuple[tuple[str, str], ...]

    def at(self, *keys: str) -> Node | None:
        node: Node | None = self.tree
        for key in keys:
            node = node.values.get(key) if isinstance(node, Entries) else None
        return node


def read_written(game: Game) -> Written | None:
    """None unless the files still describe this game: a sheet must not quote other rules."""
    if not game.sources or not all(map(os.path.isfile, game.sources)):
        return None
    try:
        tree, paths = read_game_tree(Path(game.sources[0]))
        if game_from_tree(tree, paths).hash != game.hash:
            return None
        return Written(tree, tuple((p.name, read_text(p, _limits.FILE_BYTES)) for p in paths))
    except InputError:
        return None


def definitions(written: Written) -> Iterator[str]:
    if isinstance(node := written.at("define"), Entries):
        yield from (f"{word} means {one_line(value)}" for word, value in node.values.items())


def table_rules(written: Written) -> Iterator[str]:
    if state := written.at("table", "state"):
        yield f"starts with {one_line(state)}"
    rules = written.at("table", "rules")
    for rule in rules.items if isinstance(rules, Items) else ():
        if isinstance(rule, Entries):
            when = rule.values.get("when")
            acts = (f"{k} {one_line(v)}" for k, v in rule.values.items() if k != "when")
            yield f"{f'if {one_line(when)}' if when else 'otherwise'}: {', '.join(acts)}"
