"""The `simcasino` command."""

import io
import os
import sys
from typing import Annotated

import typer

from simcasino._cli import audit, gofirst, price, simulate, start
from simcasino._cli.output import BAD_INPUT, INTERRUPTED, complain, discard
from simcasino._errors import SimcasinoError
from simcasino._version import __version__

app = typer.Typer(
    name="simcasino",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (simulate.run, simulate.exact, simulate.study, simulate.replay):
    app.command()(command)
app.command()(audit.audit)
app.command()(price.price)
app.add_typer(gofirst.app, name="gofirst")
app.command("list")(start.list_bundled)
app.command()(start.init)
app.command()(start.schema)


def _version(asked: bool) -> None:
    if asked:
        print(f"simcasino {__version__}")
        raise typer.Exit


@app.callback()
def _simcasino(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_version, is_eager=True)
    ] = False,
) -> None:
    """Simulate any dice game, and check the numbers against an exact engine.

    Example: simcasino run sicbo
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads only cost start-up time here
    try:
        app(prog_name="simcasino")
    except SimcasinoError as error:
        complain("error", str(error))
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        complain("error", f"{error.filename or 'output'}: {error.strerror or error}")
        discard(sys.stdout)
        sys.exit(BAD_INPUT)
