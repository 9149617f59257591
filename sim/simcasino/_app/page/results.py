"""The answer, and how far it can be trusted to be that of what is set now."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

from nicegui import ui

from simcasino._app import fields
from simcasino._app.page.playback import PlaybackPanel
from simcasino._app.page.state import PageState
from simcasino._app.page.widgets import Rebuilt, box, button, download, html, set_props, tagged
from simcasino._app.questions import Question
from simcasino._app.worker import Headway
from simcasino._errors import Argument, Message, RunError, SimcasinoError
from simcasino._report.live.answer import LiveAnswer

# Only in the last three is what is seen an answer to the scenario. A stale one is faded.
Status = Literal["stale", "none", "first-look", "stopped", "done"]

_MOST_CHARTS = 3


class ResultsPanel:
    """`data-status` says what it shows, for the style sheet and for tests."""

    def __init__(
        self, state: PageState, stop: Callable[[], None], save_report: Callable[[Question], None]
    ) -> None:
        self._state = state
        self._question: Question | None = None
        self._remedies: dict[str, Callable[[], None]] = {}
        self._status: Status = "none"
        with box("card results", "section").props('aria-label="The answer"') as self._card:
            with box("line spread status"):
                self._said = ui.label().props("role=status")
                self._stop = button("Stop", stop, "stop").props("size=sm")
            self._bar = ui.linear_progress(show_value=False, size="3px")
            self._bar.props('instant-feedback aria-label="Progress"')
            self._message = ui.label().props("role=alert")
            self._buttons = Rebuilt("line remedies", self._build_remedies)
            with box("stack shown") as self._shown:
                self._opening = html().classes("simcasino opening")
                self._figures = html().classes("simcasino figures")
                self._playback = PlaybackPanel()
                with box("charts"):
                    self._charts = [_ChartBox() for _ in range(_MOST_CHARTS)]
                self._build_keeping(save_report)
                with box("folded", "details") as self._fold:
                    tagged("summary", "All the figures")
                    self._details = html().classes("simcasino details")
        self._set_status("none")

    def _build_keeping(self, save_report: Callable[[Question], None]) -> None:
        def save() -> None:
            if self._question:
                save_report(self._question)

        with box("stack keep"):
            tagged("h3", "The same figures, from a terminal")
            self._command = tagged("code")
            with box("line"):
                button("Copy", lambda: ui.clipboard.write(self._command.text), "content_copy")
                self._files = Rebuilt("line", self._build_files)
                self._save = button("Save the report", save, "download")

    def _build_files(self) -> None:
        for file in self._question.files if self._question else ():
            button(f"Save {file.name}", partial(download, file.name, file.text), "download")

    def _build_remedies(self) -> None:
        for label, remedy in self._remedies.items():
            button(label, remedy)

    def wait(self) -> None:
        """Mark what is shown as out of date."""
        self._set_status("stale" if self._shown.visible else "none", "Working…", is_busy=True)
        self._say("")

    def headway(self, news: Headway) -> None:
        before = "A first look. " if self._status == "first-look" else ""
        self._said.text = f"{before}{news.done:,} of {news.total:,} {news.label}…"
        self._bar.value = news.done / max(news.total, 1)
        set_props(self._bar, {"indeterminate": False})

    def show(self, answer: LiveAnswer, question: Question, is_final: bool) -> None:
        """Show the answer to a question, or a first look at it."""
        self._opening.content, self._figures.content = answer.opening, answer.figures
        self._details.content = answer.details
        if not self._question or self._question.command != question.command:
            set_props(self._fold, {"open": question.command != "study"})
        for place, chart in enumerate(self._charts):
            chart.show(answer, place)
        self._playback.show(answer.playback)
        self._question = question
        self._command.text = question.command_line(self._state.library)
        self._files.show(question.files)
        if is_final:
            self._set_status("done", answer.subtitle)
        else:
            self._set_status("first-look", "A first look. Simulating…", is_busy=True)

    def stopped(self) -> None:
        """Say that the user has stopped the work. A first look stays, since it is current."""
        if self._status == "first-look" and self._state.answer:
            self._set_status("stopped", f"Stopped at a first look: {self._state.answer.subtitle}")
        else:
            self._set_status("none", "Stopped.")
        self._say("", remedies={"Carry on": partial(self._state.on_change, "")})

    def saving(self, is_saving: bool) -> None:
        set_props(self._save, {"loading": is_saving})

    def prompt(self, text: str) -> None:
        """Say what the user must do before there can be an answer."""
        self._set_status("none")
        self._say(text, "prompt")

    def refuse(self, error: SimcasinoError) -> None:
        """Show why there is no answer, with a button for each remedy that can be had."""
        self._set_status("none")
        text = fields.error_on_the_page(error, self._state.library.flag_of)
        self._say(text, "refusal", dict(self._remedies_for(error)))

    def _remedies_for(self, error: SimcasinoError) -> Iterator[tuple[str, Callable[[], None]]]:
        state, scenario = self._state, self._state.scenario
        if isinstance(error, RunError):
            yield "Try again", partial(state.on_change, "")
        if error.place and error.place.source == scenario.game.file and scenario.view != "design":
            yield "Edit the game", partial(state.edit, view="design")
        if scenario.view != "check":
            return
        for offer in _offers_in(error.cause):
            said = (f"{fields.FIELDS[name].label}: {text}" for name, text in offer.items())
            yield "; ".join(said), partial(state.change, scenario.with_fields(offer))
        unset = {each.name: "" for each in (*fields.OF_AN_AUDIT, *fields.OF_A_VERIFY)}
        if unset.keys() & scenario.fields.keys():  # which may be left from another log
            yield "Read it with no options", partial(state.change, scenario.with_fields(unset))

    def _say(
        self, text: str, kind: str = "", remedies: dict[str, Callable[[], None]] | None = None
    ) -> None:
        self._message.text = text
        self._message.classes(replace=f"message {kind}")
        self._remedies = remedies or {}
        self._buttons.show(self._remedies)

    def _set_status(self, status: Status, said: str = "", is_busy: bool = False) -> None:
        self._status, self._said.text = status, said
        set_props(self._card, {"data-status": status, "aria-busy": is_busy})
        set_props(self._shown, {"inert": status == "stale"})
        set_props(self._bar, {"indeterminate": is_busy})
        self._shown.set_visibility(status != "none")
        self._stop.set_enabled(is_busy)
        self._save.set_enabled(not is_busy)


class _ChartBox:
    """A place for one chart. It stays as the answers change, so that nothing flickers."""

    def __init__(self) -> None:
        with box("chart-box", "figure") as self._figure:
            self._title = tagged("h3")
            self._chart = ui.echart({}, renderer="svg").classes("chart").props("role=img")
            self._caption = tagged("figcaption")

    def show(self, answer: LiveAnswer, place: int) -> None:
        self._figure.set_visibility(place < len(answer.charts))
        if place < len(answer.charts):
            chart = answer.charts[place]
            self._title.text, self._caption.text = chart.title, chart.caption
            set_props(self._chart, {"options": chart.options, "aria-label": chart.title})


def _offers_in(cause: str) -> list[dict[str, str]]:
    """Return the values that each indented line of an error offers for the page's boxes.

    Those lines have been tried on the log. A value within a sentence is only an example.
    """
    offers: list[dict[str, str]] = []
    line = ""
    for part in _parts_of(cause):
        if isinstance(part, str):
            if "\n" in part or not offers:
                offers.append({})
            line = (line + part).rpartition("\n")[2]
        elif line.startswith(" ") and part.source in fields.FIELDS:
            earlier = [offers[-1][part.source]] if part.source in offers[-1] else []
            offers[-1][part.source] = fields.SEPARATOR.join([*earlier, str(part.value)])
    return list(filter(None, offers))


def _parts_of(text: str) -> Iterator[str | Argument]:
    for part in text.parts if isinstance(text, Message) else (text,):
        yield from _parts_of(part) if isinstance(part, Message) else (part,)
