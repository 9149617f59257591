"""A strategy that has been read once, and is fitted to a game each time that it is used."""

import io
from collections.abc import Mapping
from dataclasses import replace

from simcasino._model.game import Game
from simcasino._model.strategy import Strategy
from simcasino._read.fields import entries, text
from simcasino._read.files import document_of_dict, document_of_stream, find, read_document
from simcasino._read.python_values import AlreadyRead
from simcasino._read.strategy.strategy import named_by_wagers, read_strategy
from simcasino._read.strategy.syntax_check import check_form


class LoadedStrategy(AlreadyRead):
    """What `load_strategy` returns. Give it wherever a strategy is taken, with any game it fits."""

    def __init__(self, given: str | Mapping[str, object] | io.TextIOBase) -> None:
        if isinstance(given, str):
            document = read_document(find(given, "strategy"), "strategy")
        elif isinstance(given, io.TextIOBase):
            document = document_of_stream(given, "strategy")
        else:
            document = document_of_dict(given, "strategy")
        check_form(document.tree)
        self._tree, self._path = document.tree, document.path

    def __repr__(self) -> str:
        values = self._tree.values
        name = text(values["name"]) if "name" in values else self._path and self._path.stem
        title = f' "{name}"' if name else ""
        return f"<LoadedStrategy{title}: {', '.join(entries(values['bets'], 'bets').values)}>"


def strategy_for(loaded: LoadedStrategy, game: Game) -> Strategy:
    """Return a loaded strategy, fitted to this game."""
    if path := loaded._path:
        return replace(read_strategy(loaded._tree, game, path.stem), source=str(path))
    return named_by_wagers(read_strategy(loaded._tree, game, ""))
