"""The command that serves the live page."""

import threading
import webbrowser
from functools import partial
from importlib.util import find_spec

from simcasino import _limits
from simcasino._app.library import BundledFile, Library
from simcasino._cli.flags import flag_of
from simcasino._cli.messages import say
from simcasino._cli.output import present
from simcasino._cli.parameters import Option, command, switch
from simcasino._cli.saving import Output
from simcasino._cli.start import STARTER
from simcasino._errors import Argument, InputError

_FIRST_GAME = "craps"
_LAST_PORT = 65_535


@command(
    Option("port", "N", "Listen here; else on 8216, or on any free port if that is taken."),
    switch("no_browser", "Only print the address."),
)
def app(output: Output, port: str | None, no_browser: bool) -> None:
    """Open a live page: put chips on the table, and watch the odds change.

    Example: simcasino app
    """
    from simcasino._read import numbers

    if not find_spec("nicegui"):
        remedy = 'From the checkout, run: pip install ".[app]"'
        raise InputError(f'the page needs the extra "app", which has NiceGUI. {remedy}')
    given = None if port is None else numbers.argument(port, Argument("port"))
    number = None if given is None else numbers.whole(given, 0, _LAST_PORT)

    def on_listening(address: str) -> None:
        present(address)
        say("Ctrl-C ends it.")
        if not no_browser:  # some browsers are waited for, and they in turn wait for the page
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    from simcasino._app.server import serve

    serve(number, library(), on_listening)


def library() -> Library:
    """Return what the page needs to know of the bundled files and of this command."""
    from simcasino._read.files import bundled, catalogue
    from simcasino._read.strategy.progressions import SYSTEMS
    from simcasino._read.text import read_text

    def files(kind: str) -> dict[str, BundledFile]:
        texts = {name: path.read_text("utf-8") for name, path in bundled(kind).items()}
        return {
            each["id"]: BundledFile(
                each["name"], texts[each["id"]], each.get("game", ""), each.get("description", "")
            )
            for each in catalogue(kind)
        }

    return Library(
        games=files("game"),
        strategies=files("strategy"),
        systems=[*(name for name in SYSTEMS if name != "flat"), "1-3-2-6"],
        first_game=_FIRST_GAME,
        starter=STARTER.read_text("utf-8"),
        flag_of=flag_of,
        read_text=partial(read_text, limit=_limits.FILE_BYTES),
    )
