"""The commands for a first look: list, init and schema."""

import json
from enum import StrEnum
from pathlib import Path

from simcasino._cli import options
from simcasino._cli.output import present
from simcasino._cli.parameters import Option, command
from simcasino._cli.saving import Output
from simcasino._files import check_target, write_text
from simcasino._report.document import Document, Heading, Paragraph, Tabular

STARTER = Path(__file__).with_name("starter.yaml")


class FileKind(StrEnum):
    """The kinds of file that users write."""

    GAME = "game"
    STRATEGY = "strategy"
    PLAYERS = "players"


@command(*options.JSON)
def list_bundled(output: Output) -> None:
    """Show the bundled games, strategies and tables of players.

    Example: simcasino list
    """
    from simcasino._read.files import catalogue

    games, strategies, players = map(catalogue, FileKind)
    if output.as_json:
        present(
            json.dumps({"games": games, "strategies": strategies, "players": players}, indent=2)
        )
        return
    blocks = (
        Heading("Games"),
        Tabular(("GAME", "Name"), [(each["id"], each["name"]) for each in games], (0, 1)),
        Heading("Strategies"),
        Tabular(
            ("--strategy", "Game", "Name"),
            [(each["id"], each["game"], each["name"]) for each in strategies],
            (0, 1, 2),
        ),
        Heading("Tables of players"),
        Tabular(
            ("PLAYERS", "Game", "Name"),
            [(each["id"], each["game"], each["name"]) for each in players],
            (0, 1, 2),
        ),
        Paragraph("Try: simcasino study craps --strategy iron_cross", "note"),
    )
    present(Document("Bundled with simcasino", "Use these names in place of a path.", blocks))


@command(
    Option("file", "[FILE]", "Where.", type=Path, default=Path("game.yaml"), positional=True),
    *options.FORCE,
    *options.JSON,
)
def init(output: Output, file: Path, force: bool) -> None:
    """Write a commented game to start from.

    Example: simcasino init mygame.yaml
    """
    check_target(file, overwrite=force)
    write_text(file, STARTER.read_text(encoding="utf-8"))
    said = f"Wrote {file}. Edit it, then try: simcasino exact {file}"
    present(json.dumps({"written": str(file)}) if output.as_json else said)


@command(
    Option("kind", None, "The kind of file.", type=FileKind, default=FileKind.GAME, positional=True)
)
def schema(output: Output, kind: FileKind) -> None:
    """Print a JSON Schema, for completion in an editor.

    Example: simcasino schema game > game.schema.json
    """
    from simcasino._read.schema import schema_of

    present(json.dumps(schema_of(kind), indent=2))
