"""What several panels use: boxes tied to the state, a picker of files, and an editor."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import Any

from nicegui import ui
from nicegui.elements.upload_files import FileUpload

from simcasino import _limits
from simcasino._app.fields import CHOICES, PageField, error_on_the_page
from simcasino._app.page.state import PageState
from simcasino._app.scenario import GameChoice, plain_name
from simcasino._errors import Argument, InputError, Place

# Quasar's uploader with nothing in it but a button. Files may also be dropped on it.
_PICKER = """
<q-btn flat no-caps icon="upload_file" label="{label}" @click="props.pickFiles">
  <q-uploader-add-trigger />
</q-btn>
"""

# An edit goes to the server in one message. Were that too long, the two texts would part.
_REFUSE_A_VAST_PASTE = f"""event => {{
    const given = event.clipboardData || event.dataTransfer;
    if ((given.files[0]?.size || given.getData("text").length) <= {_limits.PAGE_PASTE}) return;
    event.preventDefault();
    event.stopPropagation();
    emit();
}}"""


def box(classes: str, tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def html(content: str = "", tag: str = "div") -> ui.html:
    """Return a place for HTML from our own templates, which have escaped all text."""
    return ui.html(content, tag=tag, sanitize=False)


def tagged(tag: str, text: str = "") -> ui.label:
    """Return plain text in an element such as "h2"."""
    label = ui.label(text)
    label.tag = tag
    return label


def button(text: str, on_click: Callable[[], Any], icon: str | None = None) -> ui.button:
    return ui.button(text, on_click=on_click, icon=icon).props("outline no-caps dense")


def icon_button(icon: str, label: str, on_click: Callable[[], Any]) -> ui.button:
    """Return a button with no text, which a screen reader calls `label`."""
    made = ui.button(on_click=on_click, icon=icon).props("flat round dense")
    set_props(made, {"aria-label": label, "title": label})
    return made


def set_props(element: ui.element, props: Mapping[str, object]) -> None:
    """Set those props that differ, so that the browser is sent nothing that it has."""
    for key, value in props.items():
        if element.props.get(key) != value:
            element.props[key] = value


def set_options(select: ui.select, options: list[str] | dict[str, str], value: str | None) -> None:
    if select.options != options:
        select.set_options(options, value=value)
    select.value = value


class Rebuilt:
    """A part of the page that is built anew only when its key changes, and so keeps the focus."""

    def __init__(self, classes: str, build: Callable[[], None]) -> None:
        self.element, self._build = box(classes), build
        self._key: object = self

    def show(self, key: object) -> None:
        if key != self._key:
            self._key = key
            with self.element.clear():
                self._build()

    def empty(self) -> None:
        self._key = self
        self.element.clear()


def field_box(
    state: PageState, field: PageField, with_help: bool = True, if_empty: str = ""
) -> ui.element:
    """Return the widget of a field. An empty one shows what the strategy or the default gave it."""
    if field.kind == "switch":
        return _switch(state, field)
    typed = ui.input(field.label, on_change=lambda e: state.fill_in(field.name, e.value or ""))
    typed.props("dense outlined stack-label hide-bottom-space no-error-icon")
    set_props(typed, {"hint" if with_help else "title": field.help})

    def show() -> None:
        typed.value = state.scenario.fields.get(field.name, "")
        place = state.mistake.place if state.mistake else None
        set_props(typed, {"error": isinstance(place, Argument) and place.source == field.name})
        unsaid = state.terms_unsaid.get(field.name, if_empty or field.unless_given)
        set_props(typed, {"placeholder": unsaid})

    state.follow(show)
    return typed


def folded_fields(state: PageState, title: str, fields: Sequence[PageField]) -> ui.element:
    """Return boxes that are out of sight until they are opened. The title tells what they hold."""

    def show() -> None:
        held = state.scenario.fields
        said = [f"{each.label.lower()} {held[each.name]}" for each in fields if each.name in held]
        summary.text = f"{title}: {', '.join(said)}" if said else title

    def fill() -> None:
        """Make the boxes when they are first wanted, since each slows every drawing of the page."""
        if not list(grid):
            with grid:
                for field in fields:
                    field_box(state, field)
            state.redraw()

    with box("folded", "details").on("toggle", fill, args=[]) as details:
        summary, grid = tagged("summary", title), box("fields")
    state.follow(show)
    return details


def _switch(state: PageState, field: PageField) -> ui.switch:
    def turn(is_on: bool | None) -> None:
        state.fill_in(field.name, "yes" if is_on else "no")

    def show() -> None:
        held = state.scenario.fields.get(field.name)
        switch.value = field.is_on if held is None else held == "yes"

    switch = ui.switch(field.label, on_change=lambda e: turn(e.value))
    set_props(switch, {"title": field.help})
    state.follow(show)
    return switch


def choice_buttons(state: PageState, name: str, label: str) -> None:
    """Add the buttons for one of the CHOICES."""

    def pick(value: str) -> None:
        state.change(state.scenario.with_fields({name: value}))

    def show() -> None:
        buttons.value = state.scenario.choice(name)

    buttons = toggle(CHOICES[name], label, pick)
    state.follow(show)


def toggle(options: dict[str, str], label: str, on_pick: Callable[[str], None]) -> ui.toggle:
    buttons = ui.toggle(options, on_change=lambda e: on_pick(e.value))
    set_props(buttons.props("no-caps unelevated role=group"), {"aria-label": label})
    return buttons


def file_picker(
    label: str, most_bytes: int, on_file: Callable[[FileUpload], Awaitable[None]]
) -> ui.upload:
    """Return a button that takes one file, and says so if that is too large or does not arrive."""
    picker = ui.upload(auto_upload=True, multiple=True, max_files=1, max_file_size=most_bytes)
    picker.on_upload(lambda event: on_file(event.file))
    picker.on_rejected(lambda: complain(f"The page takes one file, of up to {most_bytes:,} bytes."))
    picker.on("failed", lambda: complain("That file did not arrive. Try again."), args=[])
    picker.on("finish", picker.reset, args=[])  # so that it will take another
    picker.add_slot("header", _PICKER.format(label=label))
    return picker.props("flat").classes("picker")


def text_picker(state: PageState, label: str, on_text: Callable[[str, str], None]) -> ui.upload:
    """Return a button that opens a game or a strategy, and gives its name and text."""

    async def take(file: FileUpload) -> None:
        name, copy = plain_name(file.name), state.folder / "opened"
        await file.save(copy)
        try:
            on_text(name, state.library.read_text(copy))
        except InputError as error:
            complain(error_on_the_page(InputError(error.cause, Place(name)), state.library.flag_of))

    return file_picker(label, _limits.FILE_BYTES, take)


def open_game(state: PageState, game: GameChoice) -> None:
    """Go to another game, and say how to get back what that takes away."""
    before = state.scenario
    state.open_game(game)
    if state.scenario != before and (before.pins or before.game.file or game.file):
        ui.notify("The browser's back button returns to the last game, with its bets and pins.")


def download(name: str, text: str) -> None:
    ui.download.content(text, name)


def complain(text: str) -> None:
    """Show a message that belongs to no answer, until it is closed."""
    close = {"label": "Close", "color": "white", "noCaps": True}
    ui.notify(text, type="negative", position="top", actions=[close], timeout=0)


class Editor:
    """An editor of YAML, in which a mistake is marked at its line."""

    def __init__(self, label: str, on_edit: Callable[[str], None]) -> None:
        self._code = ui.codemirror(
            language="YAML",
            theme="githubLight",
            indent="  ",
            line_wrapping=True,
            on_change=lambda e: on_edit(e.value),
        )
        set_props(self._code, {"role": "group", "aria-label": label})
        too_long = f"Up to {_limits.PAGE_PASTE:,} characters can be pasted. Open it as a file."
        for event in ("paste.capture", "drop.capture"):
            self._code.on(event, partial(complain, too_long), js_handler=_REFUSE_A_VAST_PASTE)
        ui.label("Escape and then Tab leaves the editor.").classes("hint")
        self._marked: object = None

    def show(self, state: PageState, file: str, text: str) -> None:
        """Show the text of this file, with the state's mistake if that is in it."""
        self._code.value = text
        mistake = state.mistake
        place = mistake.place if mistake else None
        if mistake is self._marked:
            return
        self._marked, self._code.decorations = mistake, []
        if mistake and place and place.source == file and place.line:
            above = text.split("\n")[: place.line]  # the end of a text may be one line further
            cause = error_on_the_page(InputError(mistake.cause), state.library.flag_of)
            end_of_line = len("\n".join(above))
            self._code.decorations = [
                {"kind": "line", "line": len(above), "class": "mistake"},
                {"kind": "widget", "position": end_of_line, "text": cause, "class": "mistake-note"},
            ]
            self._code.reveal_line(len(above))
