"""Between chips on the table and a strategy's file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import yaml

from simcasino._app.library import Library
from simcasino._app.scenario import Play, Scenario
from simcasino._errors import InputError
from simcasino._model.terms import LENGTHS, TERMS, Unit
from simcasino._report.live.felt import Felt, amount_in

_USUAL_HOURS = "4"


@dataclass(frozen=True)
class TextFile:
    """A game or a strategy. The command calls it by its name, which `is_bundled` or is a file's."""

    name: str
    text: str
    is_bundled: bool = False

    @property
    def file_name(self) -> str:
        return f"{self.name}.yaml" if self.is_bundled else self.name


class _PlainDumper(yaml.SafeDumper):
    """Writes the text "10" with no quotes, as a person would."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


def with_own_player(scenario: Scenario, felt: Felt) -> Scenario:
    """Return the scenario with the game's own player, as chips if chips can say it.

    The player's terms fill the boxes that are empty. A game with no hours drops any of those.
    """
    player = yaml.load(felt.player, yaml.BaseLoader) or {}  # which simcasino itself has written
    terms = player.pop("session", {})
    for name in terms.keys() & TERMS.keys():
        if TERMS[name].unit is Unit.SWITCH:
            terms[name] = "yes" if terms[name].lower() in ("true", "yes", "on") else "no"
    if felt.has_hours and not terms.keys() & set(LENGTHS):
        terms["hours"] = _USUAL_HOURS
    typed = {k: v for k, v in scenario.fields.items() if k != "hours" or felt.has_hours}

    bets = player.pop("bets", {})
    if not player and all(_is_of_chips(name, stake, felt) for name, stake in bets.items()):
        play = replace(scenario.play, mode="chips", chips=bets)
    else:
        play = Play("text", text=felt.player)
    return replace(scenario, play=play, fields=terms).with_fields(typed)


def _is_of_chips(bet: str, stake: object, felt: Felt) -> bool:
    """Return whether clicks could have made this line of a strategy."""
    if bet not in felt.spots or not isinstance(stake, str):
        return False
    return stake in felt.spots[bet].multiples or amount_in(stake) is not None


def named_strategies(felt: Felt, bundled_game: str, library: Library) -> dict[str, str]:
    """Return the title of each of the game's own strategies, and of those bundled for it."""
    games = {bundled_game, *felt.files}
    bundled = {key: each.title for key, each in library.strategies.items() if each.game in games}
    return bundled | {name: name for name in felt.strategies}


def file_of(
    play: Play, felt: Felt, library: Library, name: str, terms: Mapping[str, str] | None = None
) -> TextFile:
    """Return a way of betting as a file, called `name` unless it has one. Chips take `terms`."""
    if play.mode == "text":
        return TextFile(name, play.text)
    if play.mode != "named":
        return TextFile(name, _text_of_chips(play, felt, terms or {}))
    if play.named in felt.strategies:
        return TextFile(play.named, felt.strategies[play.named], is_bundled=True)
    if play.named in library.strategies:
        return TextFile(play.named, library.strategies[play.named].text, is_bundled=True)
    raise InputError(f'This game has no strategy "{play.named}". Choose another.')


def terms_of(scenario: Scenario) -> dict[str, str]:
    """Return the terms that are set, as a strategy's file gives them."""
    terms = {name: scenario.fields[name] for name in TERMS if name in scenario.fields}
    for name in terms:
        if TERMS[name].unit is Unit.SWITCH:
            terms[name] = "true" if terms[name] == "yes" else "false"
    return terms


def _text_of_chips(play: Play, felt: Felt, terms: Mapping[str, str]) -> str:
    """Return the strategy that keeps these chips up. Its system moves all but the odds."""
    bets: dict[str, object] = {}
    for name, stake in felt.legal(play.chips)[0].items():
        has_system = play.system and not felt.spots[name].rides_on
        bets[name] = {"stake": stake, "system": play.system} if has_system else stake
    strategy = {"format": "1", "name": title_of(play, felt, {}), "bets": bets}
    if terms:
        strategy["session"] = dict(terms)
    return yaml.dump(strategy, Dumper=_PlainDumper, sort_keys=False, allow_unicode=True, width=1000)


def title_of(play: Play, felt: Felt, titles: Mapping[str, str]) -> str:
    """Return a few words for a way of betting. `titles` has those of the named strategies."""
    if play.mode == "named":
        return titles.get(play.named, play.named)
    if play.mode == "text":
        named = re.search(r"(?m)^name: *(.+)$", play.text)
        return named[1].strip("\"' ") if named else "Your own strategy"
    stakes = ", ".join(f"{name} {stake}" for name, stake in felt.legal(play.chips)[0].items())
    return f"{stakes}, {play.system}" if play.system else stakes
