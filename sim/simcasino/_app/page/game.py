"""Choosing the game, and setting its house rules."""

from dataclasses import replace
from functools import partial

from nicegui import ui

from simcasino._app.page.state import PageState
from simcasino._app.page.widgets import (
    Rebuilt,
    box,
    open_game,
    set_options,
    set_props,
    tagged,
    text_picker,
)
from simcasino._app.scenario import GameChoice
from simcasino._errors import Argument

_OWN = "/"  # stands for an opened or edited game, and is no bundled one's name
_LIMITS = {"limits.min": "Least stake on any bet", "limits.max": "Greatest stake"}


class GamePanel:
    """The list of games, the button that opens one, and a box for each house rule."""

    def __init__(self, state: PageState) -> None:
        self._state = state
        self._rule_boxes: dict[str, ui.input] = {}
        with box("card game", "section"):
            with box("line"):
                self._games = ui.select({}, label="Game", on_change=lambda e: self._choose(e.value))
                self._games.props("dense outlined options-dense").classes("grow")
                text_picker(state, "Open a game", self._open)
            with box("folded", "details") as self._fold:
                self._summary = tagged("summary")
                self._rules = Rebuilt("fields", self._build_rules)
        state.follow(self._show)

    def _choose(self, name: str) -> None:
        if name != _OWN:
            open_game(self._state, GameChoice(bundled=name))

    def _open(self, name: str, text: str) -> None:
        open_game(self._state, GameChoice(file=name, text=text))

    def _house_rules(self) -> dict[str, str]:
        """Return the value of each rule, with those that were typed even if they are unsound."""
        felt = self._state.felt
        return {**(felt.house_rules if felt else {}), **dict(self._state.scenario.game.rules)}

    def _build_rules(self) -> None:
        self._rule_boxes = {}
        for key in sorted(self._house_rules(), key=lambda key: (key in _LIMITS, key)):
            label = _LIMITS.get(key, key.replace("_", " ").capitalize())
            typed = ui.input(label, on_change=partial(self._set_rule, key))
            self._rule_boxes[key] = typed.props("dense outlined stack-label hide-bottom-space")

    def _set_rule(self, key: str) -> None:
        game = self._state.scenario.game
        rules = dict(game.rules) | {key: self._rule_boxes[key].value}
        kept = tuple((key, value) for key, value in rules.items() if value)
        self._state.edit(f"set.{key}", game=replace(game, rules=kept))

    def _show(self) -> None:
        state, game = self._state, self._state.scenario.game
        titles = {name: each.title for name, each in state.library.games.items()}
        options = dict(sorted(titles.items(), key=lambda pair: pair[1].casefold()))
        chosen = game.bundled if game.bundled in options else None
        if game.file:
            options, chosen = {_OWN: game.file} | options, _OWN
        set_options(self._games, options, chosen)

        rules, typed = self._house_rules(), dict(game.rules)
        self._fold.set_visibility(bool(rules))
        said = [
            f"{key} {value}" for key, value in rules.items() if key in typed or key not in _LIMITS
        ]
        self._summary.text = f"House rules: {', '.join(said)}" if said else "House rules"
        self._rules.show(frozenset(rules))
        place = state.mistake.place if state.mistake else None
        for key, each in self._rule_boxes.items():
            each.value = typed.get(key, "")
            is_wrong = isinstance(place, Argument) and place.key == key
            set_props(each, {"placeholder": rules[key], "error": is_wrong})
