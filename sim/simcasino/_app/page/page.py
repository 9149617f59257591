"""The whole page, and the address that holds its scenario."""

import json
import shutil
import time
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from tempfile import mkdtemp

from nicegui import context, ui

from simcasino import _limits
from simcasino._app.library import Library
from simcasino._app.page.answering import Answering
from simcasino._app.page.betting import BettingPanel
from simcasino._app.page.game import GamePanel
from simcasino._app.page.state import PageState
from simcasino._app.page.terms import TermsPanel
from simcasino._app.page.views import add_views
from simcasino._app.page.widgets import box, complain, set_props, tagged
from simcasino._app.scenario import VIEWS, Scenario, address_of, scenario_in
from simcasino._errors import first_few
from simcasino._report.formats.markup import rendered

_GREEN = "#17604a"
_ONE_STEP_SECONDS = 2.0  # changes by one widget that come this close are one step of the history
_BROWSER_SECONDS = 60.0  # that it may take to say what the address is
_ADDRESS = f"location.hash.slice(1, {_limits.PAGE_ADDRESS + 2})"  # enough to show one too long
_TELL_OF_HISTORY = f"<script>onpopstate = () => emitEvent('address', {_ADDRESS})</script>"


async def open_page(library: Library, folder: Path) -> None:
    """Build the page for a browser that has asked for it. Its files go under `folder`."""
    ui.colors(primary=_GREEN)
    ui.add_css(rendered("parts.css") + (files(__package__) / "style.css").read_text("utf-8"))
    ui.add_head_html(_TELL_OF_HISTORY)
    page = _WholePage(library)
    client = context.client
    await client.connected()
    if client.has_socket_connection:  # which a request from no browser never has
        address = await client.run_javascript(_ADDRESS, timeout=_BROWSER_SECONDS)
        if not client.is_deleted:
            page.begin(address, folder)


class _WholePage:
    """The header, the table's side and the answer's side."""

    def __init__(self, library: Library) -> None:
        self._client = context.client
        self._state = state = PageState(library, Scenario())
        self._latest_step = "", 0.0  # the widget that last changed the address, and when
        with box("top", "header"):
            tagged("h1", "simcasino")
            with ui.tabs(on_change=lambda e: state.edit(view=e.value)) as self._tabs:
                for view, label in VIEWS.items():
                    ui.tab(view, label)
            self._tabs.props("no-caps dense align=left outside-arrows mobile-arrows")
        self._too_long = ui.label().classes("notice").props("role=alert")
        with box("sides") as self._sides:
            with box("stack table-side"):
                GamePanel(state)
                BettingPanel(state)
            with box("stack answer-side"):
                TermsPanel(state)
                add_views(state)
                self._answering = Answering(state, on_opened=lambda: self._write_address("replace"))
        state.follow(self._show)
        ui.on("address", lambda event: self._go_to(event.args))

    def begin(self, address: str, folder: Path) -> None:
        """Take up the address with which the page was opened."""
        self._state.folder = Path(mkdtemp(dir=folder))
        self._state.on_change = self._on_change
        self._client.on_delete(self._close)
        self._go_to(address)

    def _close(self) -> None:
        self._answering.close()
        shutil.rmtree(self._state.folder, ignore_errors=True)

    def _go_to(self, address: str) -> None:
        """Show the scenario of an address that the browser is already at."""
        if len(address) > _limits.PAGE_ADDRESS:
            complain(f"This address is past the limit of {_limits.PAGE_ADDRESS:,} characters.")
            address = ""
        scenario, unused = scenario_in(address)
        if not (scenario.game.bundled or scenario.game.file):
            game = replace(scenario.game, bundled=self._state.library.first_game)
            scenario = replace(scenario, game=game)
        if unused:
            complain(f"These parts of the address could not be used: {first_few(unused)}.")
        self._state.take_up(scenario)
        self._latest_step = "", 0.0
        self._answer()

    def _on_change(self, by: str) -> None:
        (last_by, then), now = self._latest_step, time.monotonic()
        is_same_step = bool(by) and by == last_by and now - then < _ONE_STEP_SECONDS
        self._latest_step = by, now
        self._write_address("replace" if is_same_step else "push")
        self._answer()

    def _answer(self) -> None:
        self._answering.restart()
        self._state.redraw()

    def _write_address(self, how: str) -> None:
        """Put the scenario in the address, as a new step of the history or in place of the last."""
        address = "#" + address_of(self._state.scenario)
        self._too_long.text = ""
        if len(address) > _limits.PAGE_ADDRESS:
            self._too_long.text = "This is too long for an address to hold. Save your files."
            return
        text = json.dumps(address)
        self._client.run_javascript(f"location.hash == {text} || history.{how}State(0, '', {text})")

    def _show(self) -> None:
        scenario, felt = self._state.scenario, self._state.felt
        self._tabs.value = scenario.view
        if self._sides.props.get("data-view") != scenario.view:
            self._client.run_javascript("scrollTo(0, 0)")
        set_props(self._sides, {"data-view": scenario.view})
        title = f"{felt.name}: simcasino" if felt else "simcasino"
        if title != self._client.title:
            with self._client:
                ui.page_title(title)
