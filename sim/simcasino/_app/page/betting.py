"""The strategy: chips on the table, one that has a name, or text."""

from nicegui import ui

from simcasino import _limits
from simcasino._app.page.felt import FeltPanel
from simcasino._app.page.state import PageState
from simcasino._app.page.widgets import (
    Editor,
    box,
    button,
    complain,
    download,
    set_options,
    tagged,
    text_picker,
    toggle,
)
from simcasino._app.questions import STRATEGY_FILE, what_is_missing
from simcasino._app.scenario import MODES, Play
from simcasino._app.strategies import TextFile, file_of, named_strategies, terms_of
from simcasino._errors import InputError


class BettingPanel:
    """The three ways to say what to bet, and the buttons that pin and save the one in use."""

    def __init__(self, state: PageState) -> None:
        self._state = state
        self._written_for_user = ""  # the latest text that was made from chips or a name
        with box("card betting", "section") as self._card:
            with box("line spread"):
                tagged("h2", "Your bets")
                self._modes = toggle(MODES, "How to give your bets", self._set_mode)
            with box("stack chips-mode") as chips:
                FeltPanel(state)
            with box("stack") as named:
                self._named = ui.select({}, label="Strategy", on_change=self._set_named)
                self._named.props("dense outlined options-dense")
                self._about = ui.label()
                self._named_text = tagged("pre").classes("listing").props("tabindex=0")
                self._edit = button("Edit it as text", self._edit_as_text, "edit")
            with box("stack text-mode") as text:
                self._editor = Editor("Strategy", lambda text: state.edit_play("text", text=text))
                text_picker(state, "Open a strategy", lambda _, text: state.edit_play(text=text))
            with box("line"):
                self._system = ui.select({}, label="System", on_change=self._set_system)
                self._system.props("dense outlined options-dense").classes("grow")
                self._pin = button("Pin", self._pin_it, "push_pin")
                self._save = button("Save strategy", self._save_it, "download")
        self._parts = dict(zip(MODES, (chips, named, text), strict=True))
        state.follow(self._show)

    def _file(self, with_terms: bool = False) -> TextFile | None:
        """Return the strategy in use as a file, if there is one."""
        state, scenario = self._state, self._state.scenario
        if not state.felt or what_is_missing(scenario.play, state.felt):
            return None
        terms = terms_of(scenario) if with_terms else {}
        try:
            return file_of(scenario.play, state.felt, state.library, STRATEGY_FILE, terms)
        except InputError:  # which the answer shows
            return None

    def _set_mode(self, mode: str) -> None:
        """Go to another way of betting. Text starts as what was in use, unless some was typed."""
        play = self._state.scenario.play
        is_untouched = play.text in ("", self._written_for_user)
        if mode == "text" != play.mode and is_untouched and self._file():
            self._edit_as_text()
        else:
            self._state.edit_play(mode=mode)

    def _edit_as_text(self) -> None:
        if file := self._file():
            self._written_for_user = file.text
            self._state.edit_play(mode="text", text=file.text)

    def _set_named(self) -> None:
        self._state.edit_play(named=self._named.value or "")

    def _set_system(self) -> None:
        self._state.edit_play(system=self._system.value or "")

    def _pin_it(self) -> None:
        pins, pin = self._state.scenario.pins, _in_use(self._state.scenario.play)
        if len(pins) >= _limits.PINS:
            complain(f"Up to {_limits.PINS} can be compared. Unpin one first.")
            self._state.edit(view="compare")
        else:
            self._state.edit(pins=(*pins, pin), view="compare")

    def _save_it(self) -> None:
        if file := self._file(with_terms=True):
            download(file.file_name, file.text)

    def _show(self) -> None:
        state, scenario = self._state, self._state.scenario
        play, felt = scenario.play, state.felt
        mode = play.mode or "chips"
        self._card.set_visibility(state.has_bets)
        self._modes.value = mode
        for name, part in self._parts.items():
            part.set_visibility(name == mode)

        self._system.set_visibility(mode == "chips")
        systems = {name: _title(name) for name in ("", *state.library.systems, play.system)}
        set_options(self._system, systems, play.system)
        titles = named_strategies(felt, scenario.game.bundled, state.library) if felt else {}
        set_options(self._named, titles, play.named if play.named in titles else None)
        file = self._file()
        self._named_text.text = file.text if file and mode == "named" else ""
        bundled = state.library.strategies.get(play.named) if play.named in titles else None
        self._about.text = bundled.about if bundled else ""
        if not titles:
            self._about.text = "This game has no named strategies."
        self._edit.set_visibility(file is not None)
        self._editor.show(state, STRATEGY_FILE, play.text)
        self._save.set_enabled(file is not None)
        self._pin.set_enabled(file is not None and _in_use(play) not in scenario.pins)


def _title(system: str) -> str:
    return system.replace("_", " ").capitalize() or "Flat stakes"


def _in_use(play: Play) -> Play:
    """Return a way of betting without what it keeps of the other two."""
    if play.mode == "chips":
        return Play(play.mode, play.chips, play.system)
    if play.mode == "named":
        return Play(play.mode, named=play.named)
    return Play(play.mode, text=play.text)
