"""What each view asks. One record gives both the call of the API and the command that is shown."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from simcasino._app import fields
from simcasino._app.fields import PageField
from simcasino._app.library import Library
from simcasino._app.scenario import GameChoice, Play, Scenario
from simcasino._app.strategies import TextFile, file_of
from simcasino._errors import Argument, InputError
from simcasino._report.live.felt import Felt

STRATEGY_FILE = "my_strategy.yaml"
FIRST_LOOK_SESSIONS = 1000

_TO_COMPARE = (
    "Pin a strategy. Then change your bets, and pin those too.",
    "One is pinned. Now change your bets, and pin those too.",
)
_OF_BEST_PLAY = ("bankroll", "win_goal", "rebate", "decisions")

Given = Mapping[str, str | bool | list[str]]


class NothingToAsk(Exception):
    """The user must first do what this says. It is no mistake."""


@dataclass(frozen=True)
class GameToLoad:
    """A game's text, and the house rules that change it."""

    file: TextFile
    rules: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Question:
    """A command, with all that it is given. A `log` is the only file that it reads."""

    command: str
    game: GameToLoad
    arguments: Given = field(default_factory=dict)
    strategies: tuple[TextFile, ...] = ()
    log: Path | None = None
    dice: str = ""  # such as d20, which an audit takes in place of the game

    @property
    def files(self) -> list[TextFile]:
        """Return what must be saved, for the command to find it."""
        read = () if self.dice else (self.game.file, *self.strategies)
        return [each for each in read if not each.is_bundled]

    def first_look(self) -> "Question | None":
        """Return a quick study of the same thing: its exact values, and a few sessions.

        The sum to bring is only estimated, since it takes many solutions to find it exactly.
        """
        if self.command != "study" or self.arguments.keys() & {"sessions", "trace"}:
            return None
        quick = {name: value for name, value in self.arguments.items() if name != "exact"}
        if "risk" in quick:
            quick["no_exact"] = True
        return replace(self, arguments=quick | {"sessions": str(FIRST_LOOK_SESSIONS)})

    def command_line(self, library: Library) -> str:
        """Return the command that gives the same figures."""
        given = {"changes": [] if self.dice else list(map("=".join, self.game.rules))}
        given |= {"strategy": [each.name for each in self.strategies]}
        read = [self.dice or self.game.file.name, *([self.log.name] if self.log else [])]
        paths = (f"./{name}" if name.startswith("-") else name for name in read)  # and no flags
        words = ["simcasino", self.command, *paths]
        for name, value in {**given, **self.arguments}.items():
            if isinstance(value, bool):
                words.append(library.flag_of(Argument(name if value else f"no_{name}")))
                continue
            for each in [value] if isinstance(value, str) else value:
                words += (library.flag_of(Argument(name)), each)
        return shlex.join(words)


def game_to_load(game: GameChoice, library: Library) -> GameToLoad:
    """Return the text of the game that was chosen. A name in an address is never a path."""
    if game.file:
        return GameToLoad(TextFile(game.file, game.text), game.rules)
    if game.bundled not in library.games:
        raise InputError(f'There is no bundled game "{game.bundled}". Choose another.')
    file = TextFile(game.bundled, library.games[game.bundled].text, is_bundled=True)
    return GameToLoad(file, game.rules)


def question_of(scenario: Scenario, felt: Felt, library: Library, log: Path | None) -> Question:
    """Return what the scenario's view asks. A game with no bets has only its exact results."""
    game, view = game_to_load(scenario.game, library), scenario.view
    if view == "check":
        return _of_a_log(scenario, game, log)
    if view == "design" or not felt.spots:
        return Question("exact", game)
    if view == "best":
        return _of_best_play(scenario, game, felt)

    asked = dict(_given(scenario, (*fields.OF_A_SESSION, *fields.OF_THE_WORK, *fields.OF_A_STUDY)))
    if view == "compare":
        if len(scenario.pins) < 2:
            raise NothingToAsk(_TO_COMPARE[len(scenario.pins)])
        pins = enumerate(scenario.pins, 1)
        files = (file_of(pin, felt, library, f"pin_{number}.yaml") for number, pin in pins)
        return Question("study", game, asked, tuple(files))
    if view == "watch":
        asked["trace"] = scenario.choice("trace")
    if view == "bring":
        asked["risk"] = scenario.choice("risk")
    play = scenario.play
    if prompt := what_is_missing(play, felt):
        raise NothingToAsk(prompt)
    if play.mode != "chips":
        return Question("study", game, asked, (file_of(play, felt, library, STRATEGY_FILE),))
    stakes: Given = {"bets": list(map("=".join, felt.legal(play.chips)[0].items()))}
    system = {"system": play.system} if play.system else {}
    return Question("study", game, {**stakes, **system, **asked})


def what_is_missing(play: Play, felt: Felt) -> str:
    """Return what the user must do before there is a strategy, or "" if there is one."""
    if play.mode == "named":
        return "" if play.named else "Choose a strategy."
    if play.mode == "text":
        return "" if play.text.strip() else "Write a strategy, or open one."
    return "" if felt.legal(play.chips)[0] else "Click a bet, to put a chip on it."


def _of_best_play(scenario: Scenario, game: GameToLoad, felt: Felt) -> Question:
    """Return the question of `best`, which knows nothing of hours or a stop-loss."""
    if "bankroll" not in scenario.fields or not scenario.fields.keys() & {"win_goal", "rebate"}:
        raise NothingToAsk("Set a bankroll and a win goal, to find the best way there.")
    terms = [fields.FIELDS[name] for name in _OF_BEST_PLAY]
    asked = dict(_given(scenario, (*terms, fields.UNIT, *fields.OF_THE_WORK)))
    if scenario.choice("among") == "all":
        return Question("best", game, asked)
    bets = list(felt.legal(scenario.play.chips)[0])
    if not bets or scenario.play.mode != "chips":
        raise NothingToAsk("Put a chip on each bet to choose among, or allow any bet.")
    return Question("best", game, {"bets": bets, **asked})


def _of_a_log(scenario: Scenario, game: GameToLoad, log: Path | None) -> Question:
    if log is None:
        raise NothingToAsk("Drop in a log. It is not kept in the address.")
    if scenario.choice("check") == "verify":
        return Question("verify", game, dict(_given(scenario, fields.OF_A_VERIFY)), log=log)
    dice = scenario.fields.get(fields.DICE.name, "").strip()
    return Question("audit", game, dict(_given(scenario, fields.OF_AN_AUDIT)), log=log, dice=dice)


def _given(
    scenario: Scenario, boxes: Iterable[PageField]
) -> Iterator[tuple[str, str | bool | list[str]]]:
    """Yield the name and the value of each of these boxes that says something."""
    for box in boxes:
        if text := scenario.fields.get(box.name, "").strip() or box.unless_given:
            value = box.value_of(text)
            if value is not box.is_on:
                yield box.name, value
