"""What the worker does. Each job ends with `progress`, and returns something that can be pickled.

Games and strategies reach the API only as streams of text, which can lead to no file.
"""

import io
import re
from collections.abc import Callable
from contextlib import chdir
from functools import lru_cache, partial
from typing import Any

import simcasino
from simcasino._app.fields import on_the_page
from simcasino._app.questions import GameToLoad, Question
from simcasino._app.strategies import TextFile
from simcasino._errors import Argument, InputError
from simcasino._model.game import Game
from simcasino._progress import Progress
from simcasino._report.live.answer import LiveAnswer, live_answer
from simcasino._report.live.felt import Felt, felt_of, priced

# What a first study would otherwise wait for.
PRELOADED = (
    __name__,
    *("simcasino._api.load", "simcasino._api.exact", "simcasino._api.study"),
    *("scipy.linalg", "scipy.sparse.linalg", "scipy.special", "llvmlite.binding", "jinja2"),
)

FlagOf = Callable[[Argument], str]

_DICE_ALONE = re.compile(r"[0-9]*[dD][0-9]+")


def bare_felt(game: GameToLoad, progress: Progress) -> Felt:
    """Return the game's table, which needs no bet to be solved."""
    return felt_of(_inside(_loaded(game)))


def priced_felt(game: GameToLoad, progress: Progress) -> Felt:
    """Return the table with every bet's pays and edge."""
    loaded = _loaded(game)
    return priced(felt_of(_inside(loaded)), simcasino.exact(loaded).bets)


def answer(question: Question, flag_of: FlagOf, progress: Progress) -> LiveAnswer:
    """Return what the page shows for a question."""
    result = _result(question, progress)
    document = result._view.document(result, full=False)
    return live_answer(result, document, partial(on_the_page, flag_of=flag_of))


def report(question: Question, flag_of: FlagOf, progress: Progress) -> str:
    """Return the page that the command writes with --html."""
    page: str = _result(question, progress)._page(flag_of)
    return page


_latest: list[tuple[Question, Any]] = []  # so that a report need not be worked out again


def _result(question: Question, progress: Progress) -> Any:
    """Return the result of the public function that the question names."""
    if not (_latest and _latest[0][0] == question):
        _latest[:] = [(question, _call(question, progress))]
    return _latest[0][1]


def _call(question: Question, progress: Progress) -> Any:
    function, arguments = getattr(simcasino, question.command), dict[str, Any](question.arguments)
    game = _dice_alone(question.dice) if question.dice else _loaded(question.game)
    if question.log:
        with chdir(question.log.parent):  # so that messages give its name, and not our folder's
            return function(game, question.log.name, **arguments)
    if question.strategies:
        own = {each.name for each in _inside(_loaded(question.game)).strategies}
        arguments["strategy"] = [
            each.name if each.is_bundled and each.name in own else _strategy(each)
            for each in question.strategies
        ]
    if question.command != "exact":
        arguments |= {"workers": 1, "progress": progress}  # so that a kill leaves nothing running
    return function(game, **arguments)


@lru_cache(maxsize=2)
def _loaded(game: GameToLoad) -> simcasino.LoadedGame:
    try:
        return simcasino.load_game(_stream(game.file), changes=dict(game.rules))
    except InputError as error:
        if game.file.is_bundled and not isinstance(error.place, Argument):  # which is sound
            raise InputError(error.cause, Argument("changes")) from None
        raise


def _inside(loaded: simcasino.LoadedGame) -> Game:
    return loaded._game


def _strategy(file: TextFile) -> simcasino.LoadedStrategy:
    return simcasino.load_strategy(_stream(file))


def _dice_alone(dice: str) -> dict[str, str]:
    """Return the game that an audit makes of dice such as "2d6"."""
    if not _DICE_ALONE.fullmatch(dice):
        raise InputError("give dice such as d20 or 2d6", Argument("dice"))
    return {"name": dice, "dice": dice.lower()}


def _stream(file: TextFile) -> io.StringIO:
    stream = io.StringIO(file.text)
    stream.name = file.file_name
    return stream
