"""`simcasino.load_game` and `simcasino.load_strategy`, which read a file once for many uses."""

import io
from collections.abc import Mapping, Sequence

from simcasino._api import arguments, inputs
from simcasino._api.arguments import GameSource, StrategySource
from simcasino._errors import Argument, InputError
from simcasino._read.axes import value_node
from simcasino._read.files import document_of_stream
from simcasino._read.game.changes import changed_game
from simcasino._read.game.extends import merge
from simcasino._read.game.loaded import LoadedGame
from simcasino._read.nodes import Node
from simcasino._read.strategy.loaded import LoadedStrategy


def load_game(
    source: GameSource | io.TextIOBase,
    *,
    changes: Mapping[str, object] | Sequence[str] | None = None,
) -> LoadedGame:
    """Read a path, a bundled game or a dict once, to be used wherever a game is taken.

    Every key, name and expression is checked now. A bet is compiled when it is first used, and
    kept, so a mistake that only its states can show is reported then: `exact` and `run` use every
    bet. A game that lacks pays loads, but only `price` and "extends" take it.

    `changes`, such as {"minimum": 15, "bets.field.pays.12": 2}, gives new values to names that the
    game defines, or to paths into its file.

    `source` may also be a stream of text, such as an io.StringIO. That can extend only a bundled
    game, so text from someone else reads none of your files.
    """
    nodes: dict[str, Node] = {}
    for key, value in arguments.pairs(changes, "changes", "KEY=VALUE, such as minimum=15"):
        place = Argument("changes", key=key)
        if key in nodes:
            raise InputError(f'"{key}" is given twice. Remove one.', place)
        nodes[key] = value_node(value, place)
    if isinstance(source, LoadedGame) and not nodes:
        return source
    if isinstance(source, io.TextIOBase):
        merged = merge(document_of_stream(source, "game"))
    else:
        merged = inputs.merged_of(source, "source")
    return LoadedGame(changed_game(merged, nodes) if nodes else merged)


def load_strategy(source: StrategySource | io.TextIOBase) -> LoadedStrategy:
    """Read a path, a bundled strategy, a dict or a stream of text once, for any game that it fits.

    Its keys and syntax are checked now. Names, limits and chips are checked against each game.
    """
    if isinstance(source, LoadedStrategy):
        return source
    if isinstance(source, io.TextIOBase):
        return LoadedStrategy(source)
    return LoadedStrategy(inputs.described(source, "source", "strategy"))
