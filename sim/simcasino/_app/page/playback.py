"""Stepping through one session."""

from nicegui import ui

from simcasino._app.page.widgets import box, html, icon_button, set_props
from simcasino._report.live.playback import Playback

_SECONDS_A_ROUND = 0.9


class PlaybackPanel:
    """The picture of one round, and the buttons that move to another."""

    def __init__(self) -> None:
        self._playback: Playback | None = None
        with box("stack playback") as self._panel:
            with box("line"):
                icon_button("chevron_left", "Previous round", lambda: self._step(-1))
                self._play = icon_button("play_arrow", "Play or pause", self._play_or_pause)
                icon_button("chevron_right", "Next round", lambda: self._step(1))
                self._round = ui.slider(min=1, max=2, value=1, on_change=self._draw)
                self._round.props('aria-label="Round"').classes("grow")
            self._scene = html().props("aria-live=polite")
            self._limit = ui.label().classes("hint")
            self._chart = ui.echart({}, renderer="svg").classes("chart")
            self._chart.props('role=img aria-label="Bankroll, round by round"')
        self._timer = ui.timer(_SECONDS_A_ROUND, lambda: self._step(1), active=False)
        self.show(None)

    def show(self, playback: Playback | None) -> None:
        """Go to the first round of a session, or with None, hide."""
        self._playback = playback if playback and playback.scenes else None
        self._panel.set_visibility(self._playback is not None)
        self._set_playing(False)
        if not self._playback:
            return
        held = len(self._playback.scenes)
        is_cut = held < self._playback.rounds
        self._limit.text = f"Only the first {held:,} rounds can be watched." if is_cut else ""
        set_props(self._chart, {"options": self._playback.chart})
        self._round.value = 1
        set_props(self._round, {"max": held})
        self._draw()

    def _step(self, rounds: int) -> None:
        number = int(self._round.value or 1) + rounds
        if self._playback and 1 <= number <= len(self._playback.scenes):
            self._round.value = number
        else:
            self._set_playing(False)

    def _play_or_pause(self) -> None:
        self._set_playing(not self._timer.active)

    def _set_playing(self, is_playing: bool) -> None:
        self._timer.active = is_playing
        self._play.icon = "pause" if is_playing else "play_arrow"

    def _draw(self) -> None:
        if self._playback:
            number = int(self._round.value or 1)
            self._scene.content = self._playback.html(number)
            self._chart.run_chart_method("setOption", self._playback.marker_at(number))
