"""The commands of `simcasino`, gathered into one application."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from simcasino._cli import app as page
from simcasino._cli import audit, best, games, gofirst, sessions, start, verify
from simcasino._cli.messages import complain
from simcasino._cli.output import present
from simcasino._errors import InputError, Place
from simcasino._version import __version__


class _OptionsOnce(TyperCommand):
    """A command that speaks up when an option that takes one value is given two.

    Typer drops the first in silence. Scripts override a setting in that way, so it is only a
    warning. A second file is refused.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Count how often each option is given, and then parse them as usual."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            is_plain_flag = getattr(option, "is_flag", False) and not option.secondary_opts
            if times > 1 and not (option.multiple or is_plain_flag or ctx.resilient_parsing):
                names = " or ".join([*option.opts, *option.secondary_opts])
                if option.metavar == "FILE":
                    raise InputError(f"this is given {times} times. Give it once.", Place(names))
                complain("warning", f"{names} is given {times} times, and only the last counts.")
        return super().parse_args(ctx, args)


_COMMANDS = {  # in the order of the help
    "app": page.app,
    "run": games.run,
    "exact": games.exact,
    "study": sessions.study,
    "sweep": sessions.sweep,
    "best": best.best,
    "house": sessions.house,
    "replay": sessions.replay,
    "audit": audit.audit,
    "verify": verify.verify,
    "price": games.price,
    "list": start.list_bundled,
    "init": start.init,
    "schema": start.schema,
}
_GOFIRST_COMMANDS = {"build": gofirst.build, "check": gofirst.check}


def _application(commands: Mapping[str, Callable[..., None]], **settings: Any) -> typer.Typer:
    """Return a group of these commands, by name."""
    application = typer.Typer(no_args_is_help=True, **settings)
    for name, function in commands.items():
        application.command(name, cls=_OptionsOnce)(function)
    return application


app = _application(
    _COMMANDS,
    name="simcasino",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(
    _application(_GOFIRST_COMMANDS),
    name="gofirst",
    help="Dice that decide the order of play.\n\nExample: simcasino gofirst build --players 4",
)


def _show_version(asked: bool) -> None:
    if asked:
        present(f"simcasino {__version__}")
        raise typer.Exit


@app.callback()
def _simcasino(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Simulate any dice game, and check the numbers against an exact engine.

    Example: simcasino run sicbo
    """
