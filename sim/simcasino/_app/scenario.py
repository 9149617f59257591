"""All that the user has set, and the address that holds it. Every value is text, as it was typed.

The address is a stored format, since people keep bookmarks. It is the part after the "#", which a
browser never sends in a request:

>>> scenario, unknown = scenario_in("game=craps&set.odds=10&bet.pass=15&hours=2&colour=red")
>>> scenario.play.chips, scenario.fields, unknown
({'pass': '15'}, {'hours': '2'}, ['colour'])
>>> address_of(scenario)
'format=1&view=answer&game=craps&set.odds=10&play=chips&bet.pass=15&hours=2'
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qsl, urlencode

from simcasino import _limits
from simcasino._app.fields import CHOICES, FIELDS, USUAL_CHOICES
from simcasino._model.terms import LENGTHS

FORMAT = "1"
VIEWS = {
    "answer": "Answer",
    "compare": "Compare",
    "watch": "Watch",
    "bring": "How much?",
    "best": "Best way",
    "design": "Design",
    "check": "Check a log",
}
MODES = {"chips": "Chips", "named": "Named", "text": "As text"}


@dataclass(frozen=True)
class GameChoice:
    """A bundled game; or if it has a `file`, the `text` that was opened or edited."""

    bundled: str = ""
    file: str = ""
    text: str = ""
    rules: tuple[tuple[str, str], ...] = ()  # each house rule that was changed, and its value


@dataclass(frozen=True)
class Play:
    """How to bet. The `mode` says which of three ways holds, and the others are kept as they were.

    With no mode, it is the game's own player, who has not been looked up yet.
    """

    mode: str = ""
    chips: Mapping[str, str] = field(default_factory=dict)
    system: str = ""
    named: str = ""
    text: str = ""


@dataclass(frozen=True)
class Scenario:
    """`fields` has what is in each box that is not empty, and any of the `CHOICES` made."""

    view: str = "answer"
    game: GameChoice = GameChoice()
    play: Play = field(default_factory=Play)
    fields: Mapping[str, str] = field(default_factory=dict)
    pins: tuple[Play, ...] = ()

    def choice(self, name: str) -> str:
        """Return what is picked of one of the `CHOICES`."""
        return self.fields.get(name, USUAL_CHOICES[name])

    def with_fields(self, values: Mapping[str, str]) -> "Scenario":
        """Return it with these boxes filled in or emptied. One length puts out the other."""
        has_length = any(values.get(name) for name in LENGTHS)
        kept = {k: v for k, v in self.fields.items() if not (has_length and k in LENGTHS)}
        return replace(self, fields={k: v for k, v in (kept | dict(values)).items() if v})


def plain_name(name: str) -> str:
    """Return the name of a user's file, with nothing in it that could lead to another folder.

    >>> plain_name("../Bob's rolls (2).csv"), plain_name("..")
    (".._Bob's rolls (2).csv", 'file')
    """
    return re.sub(r"[/\\:\x00-\x1f]", "_", name) if name.strip(". ") else "file"


def address_of(scenario: Scenario) -> str:
    """Return the part of an address, after its "#", that holds the scenario."""
    game = scenario.game
    pairs = [("format", FORMAT), ("view", scenario.view), ("game", game.bundled)]
    pairs += [("file", game.file), *((f"set.{key}", value) for key, value in game.rules)]
    pairs += [*_pairs_of(scenario.play), *scenario.fields.items()]
    pairs += (("pin", _joined(_pairs_of(pin))) for pin in scenario.pins)
    return _joined([*pairs, ("game_text", game.text)])


def _pairs_of(play: Play) -> list[tuple[str, str]]:
    bets = ((f"bet.{name}", stake) for name, stake in play.chips.items())
    others = [("system", play.system), ("strategy", play.named), ("strategy_text", play.text)]
    return [("play", play.mode), *bets, *others]


def _joined(pairs: list[tuple[str, str]]) -> str:
    return urlencode([(key, value) for key, value in pairs if value], errors="replace")


def scenario_in(address: str) -> tuple[Scenario, list[str]]:
    """Return the scenario in an address, and the keys of any parts that could not be used."""
    pairs = parse_qsl(address)
    pins = [_take_play(dict(parse_qsl(value))) for key, value in pairs if key == "pin"]
    rest = {key: value for key, value in pairs if key != "pin" or len(pins) > _limits.PINS}
    _take_one_of(rest, "format", {FORMAT: ""})
    file = rest.pop("file", "game.yaml" if "game_text" in rest else "")
    game = GameChoice(
        bundled=rest.pop("game", ""),
        file=plain_name(file) if file else "",
        text=rest.pop("game_text", ""),
        rules=tuple(_take_all(rest, "set.").items()),
    )
    fields = {name: rest.pop(name) for name in list(rest) if name in FIELDS}
    fields |= {name: _take_one_of(rest, name, known) for name, known in CHOICES.items()}
    view = _take_one_of(rest, "view", VIEWS) or "answer"
    scenario = Scenario(view, game, _take_play(rest), pins=tuple(pins[: _limits.PINS]))
    return scenario.with_fields(fields), list(rest)


def _take_play(rest: dict[str, str]) -> Play:
    """Remove a way of betting from the parts of an address, and return it."""
    chips, system = _take_all(rest, "bet."), rest.pop("system", "")
    named, text = rest.pop("strategy", ""), rest.pop("strategy_text", "")
    given = [mode for mode, part in zip(MODES, (chips, named, text), strict=True) if part]
    mode = _take_one_of(rest, "play", MODES) or next(iter(given), "")
    return Play(mode, chips, system, named, text)


def _take_all(rest: dict[str, str], prefix: str) -> dict[str, str]:
    return {key.removeprefix(prefix): rest.pop(key) for key in list(rest) if key.startswith(prefix)}


def _take_one_of(rest: dict[str, str], key: str, known: Mapping[str, str]) -> str:
    """Remove and return a value if it is a known one. Any other stays, to be reported."""
    return rest.pop(key) if rest.get(key) in known else ""
