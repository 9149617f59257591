"""What each view adds above its answer: the pins, a question's choices, an editor or a log."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from nicegui import ui
from nicegui.elements.upload_files import FileUpload

from simcasino import _limits
from simcasino._app import fields
from simcasino._app.page import widgets
from simcasino._app.page.state import PageState
from simcasino._app.page.widgets import Editor, Rebuilt, box, button, choice_buttons, field_box
from simcasino._app.scenario import GameChoice, Play, plain_name
from simcasino._app.strategies import named_strategies, title_of
from simcasino._report.charts.canvas import SERIES
from simcasino._report.live.answer import html_of
from simcasino._report.live.felt import changes_between
from simcasino._report.study.names import letter_of

_NEW_GAME_FILE = "my_game.yaml"


def add_views(state: PageState) -> None:
    """Add each view's own panel, of which only the current view's is seen."""
    panels = {}
    for view, build in _PANELS.items():
        with box(f"card view-{view}", "section") as panels[view]:
            build(state)

    def show() -> None:
        for view, panel in panels.items():
            applies = state.has_bets or view in ("design", "check")
            panel.set_visibility(applies and view == state.scenario.view)

    state.follow(show)


def _pins(state: PageState) -> None:
    def unpin(number: int) -> None:
        pins = state.scenario.pins
        state.edit(pins=(*pins[:number], *pins[number + 1 :]))

    def titles() -> list[str]:
        felt, scenario = state.felt, state.scenario
        if felt is None:
            return []
        named = named_strategies(felt, scenario.game.bundled, state.library)
        return [title_of(pin, felt, named) for pin in scenario.pins]

    def put_on_table(number: int) -> None:
        state.edit(play=state.scenario.pins[number])

    def build() -> None:
        for number, title in enumerate(titles()):
            with box("pin").style(f"border-left-color: {SERIES[number]}"):
                ui.label(letter_of(number)).classes("letter")
                ui.label(title).classes("grow")
                widgets.icon_button("edit", f"Put {title} in use", partial(put_on_table, number))
                widgets.icon_button("close", f"Unpin {title}", partial(unpin, number))
        if len(titles()) < _limits.PINS:
            hint = (
                f"Up to {_limits.PINS} strategies play on the same dice. Pin adds the one in use."
            )
            ui.label(hint).classes("hint")

    pins = Rebuilt("pins", build)
    state.follow(lambda: pins.show(titles()))


def _which_session(state: PageState) -> None:
    with box("line"):
        ui.label("Watch")
        choice_buttons(state, "trace", "Which session")


def _sum_to_bring(state: PageState) -> None:
    def bring_it() -> None:
        if state.answer:
            scenario = state.scenario.with_fields({"bankroll": state.answer.sum_to_bring})
            state.change(replace(scenario, view="answer"))

    def show() -> None:
        bring.set_enabled(bool(state.answer and state.answer.sum_to_bring))

    with box("line"):
        ui.label("The risk of running short that you accept")
        choice_buttons(state, "risk", "Risk")
        bring = button("Bring that", bring_it, "savings")
    state.follow(show)


def _best_play(state: PageState) -> None:
    def save() -> None:
        if state.answer:
            widgets.download("best_plan.yaml", state.answer.plan)

    def double() -> None:
        state.fill_in("win_goal", state.scenario.fields.get("bankroll", ""))

    def show() -> None:
        held = state.scenario.fields
        doubling.set_visibility("bankroll" in held and not held.keys() & {"win_goal", "rebate"})
        saving.set_enabled(bool(state.answer and state.answer.plan))

    with box("line"):
        ui.label("Choose among")
        choice_buttons(state, "among", "Which bets")
        field_box(state, fields.UNIT, with_help=False).classes("narrow")
        doubling = button("Aim to double it", double, "flag")
        saving = button("Save the plan", save, "download")
    hint = "The plan picks its own stakes, and plays for as long as it takes, with no stop-loss."
    ui.label(hint).classes("hint")
    state.follow(show)


def _design(state: PageState) -> None:
    def as_a_file() -> GameChoice:
        """Return the game in use as a file. A bundled one becomes the user's own copy."""
        game = state.scenario.game
        if game.file or game.bundled not in state.library.games:
            return game
        text = state.library.games[game.bundled].text
        return replace(game, file=f"my_{game.bundled}.yaml", text=text)

    def edit(text: str) -> None:
        game = as_a_file()
        state.edit("game_text", game=replace(game, file=game.file or _NEW_GAME_FILE, text=text))

    def start_anew() -> None:
        widgets.open_game(state, GameChoice(file=_NEW_GAME_FILE, text=state.library.starter))

    def play_own_player() -> None:
        state.edit(view="answer", play=Play(text=state.scenario.play.text), fields={})

    def save() -> None:
        widgets.download(as_a_file().file or _NEW_GAME_FILE, as_a_file().text)

    def show() -> None:
        if state.scenario.view != "design":
            return
        own_player.set_visibility(bool(state.felt and state.felt.player))
        editor.show(state, as_a_file().file, as_a_file().text)
        before, after = state.unedited_felt, state.felt
        is_current = state.answer and after and after.is_priced
        changed = changes_between(before, after) if before and after and is_current else ()
        changes.content = html_of(changed)

    with box("line spread"):
        widgets.tagged("h2", "Edit the game, and see its edges change")
        with box("line"):
            button("New game", start_anew, "add")
            own_player = button("Play its player", play_own_player, "person")
            button("Save the game", save, "download")
    editor = Editor("Game", edit)
    changes = widgets.html().classes("simcasino changes")
    state.follow(show)


def _log(state: PageState) -> None:
    async def take(file: FileUpload) -> None:
        """Keep the log in a new folder, so that no result of the last is taken for this one's."""
        log = Path(mkdtemp(dir=state.folder), plain_name(file.name))
        try:
            await file.save(log)
        except OSError as error:
            widgets.complain(f"That log could not be kept: {error.strerror}.")
            return
        last, state.log = state.log, log
        state.on_change("")
        if last:
            shutil.rmtree(last.parent, ignore_errors=True)

    def show() -> None:
        name.text = state.log.name if state.log else "CSV, text, JSON or a workbook"
        is_an_audit = state.scenario.choice("check") == "audit"
        dice.set_visibility(is_an_audit)
        auditing.set_visibility(is_an_audit)
        verifying.set_visibility(not is_an_audit)

    with box("line spread"):
        choice_buttons(state, "check", "What to check")
        dice = field_box(state, fields.DICE, with_help=False, if_empty="such as d20")
    with box("drop"):
        widgets.file_picker("Drop a log here, or choose one", _limits.PAGE_LOG_BYTES, take)
        name = ui.label().classes("hint")
    auditing = widgets.folded_fields(state, "How to read it", fields.OF_AN_AUDIT)
    verifying = widgets.folded_fields(state, "How to read it", fields.OF_A_VERIFY)
    state.follow(show)


_PANELS: dict[str, Callable[[PageState], None]] = {
    "compare": _pins,
    "watch": _which_session,
    "bring": _sum_to_bring,
    "best": _best_play,
    "design": _design,
    "check": _log,
}
