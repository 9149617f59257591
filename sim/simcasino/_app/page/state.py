"""What one open page knows. Every panel shows this, and none speaks to another."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from simcasino._app.library import Library
from simcasino._app.scenario import GameChoice, Play, Scenario
from simcasino._errors import SimcasinoError
from simcasino._report.live.answer import LiveAnswer
from simcasino._report.live.felt import Felt


class PageState:
    """The scenario, and what has been found out about it.

    `felt` is of the game `felt_is_of`. While an edit has a mistake, that is its last sound text.
    """

    def __init__(self, library: Library, scenario: Scenario) -> None:
        self.library, self.scenario = library, scenario
        self.folder = Path()  # this page's own, for what is dropped on it
        self.log: Path | None = None
        self.felt: Felt | None = None
        self.felt_is_of: GameChoice | None = None
        self.unedited_felt: Felt | None = None  # the first that was priced, of this game
        self.why_unpriced = ""
        self.answer: LiveAnswer | None = None  # never that of an earlier scenario
        self.terms_unsaid: dict[str, str] = {}  # which the strategy or a default last gave
        self.mistake: SimcasinoError | None = None
        self.on_change: Callable[[str], None] = lambda by: None
        self._followers: list[Callable[[], None]] = []
        self._is_drawing = False

    @property
    def has_bets(self) -> bool:
        """Return whether the game has bets, as it is taken to until its table is known."""
        return self.felt is None or bool(self.felt.spots)

    def follow(self, show: Callable[[], None]) -> None:
        """Have `show` called whenever anything here may have changed."""
        self._followers.append(show)

    def redraw(self) -> None:
        """Bring every panel up to date. What that sets in a widget is no change by the user."""
        self._is_drawing = True
        try:
            for show in self._followers:
                show()
        finally:
            self._is_drawing = False

    def change(self, scenario: Scenario, by: str = "") -> None:
        """Make a user's change. A run of them `by` one widget is one step for the back button."""
        if not self._is_drawing and scenario != self.scenario:
            self.take_up(scenario)
            self.on_change(by)

    def take_up(self, scenario: Scenario) -> None:
        """Put a scenario in place of the last, and forget the table if it is of another game."""
        old, new = self.scenario.game, scenario.game
        if (old.bundled or old.file) != (new.bundled or new.file):
            self.felt = self.unedited_felt = None
        self.scenario = scenario

    def take_answer(self, answer: LiveAnswer) -> None:
        self.answer = answer
        unsaid = answer.terms.keys() - self.scenario.fields.keys()
        self.terms_unsaid = {name: answer.terms[name] for name in unsaid}

    def edit(self, by: str = "", **parts: Any) -> None:
        self.change(replace(self.scenario, **parts), by)

    def edit_play(self, by: str = "", **parts: Any) -> None:
        self.edit(by, play=replace(self.scenario.play, **parts))

    def fill_in(self, name: str, text: str) -> None:
        self.change(self.scenario.with_fields({name: text}), by=name)

    def open_game(self, game: GameChoice) -> None:
        """Go to another game and its own player. The terms stay, but a file brings its own."""
        if not self._is_drawing:
            self.unedited_felt = None
            kept = {} if game.file else self.scenario.fields
            self.edit(game=game, play=Play(text=self.scenario.play.text), fields=kept, pins=())
