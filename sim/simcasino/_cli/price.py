"""simcasino price"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import simcasino
from simcasino._cli import options as o
from simcasino._cli.flags import with_flags
from simcasino._cli.output import finish


def price(
    game: o.Game,
    edge: Annotated[
        str, o.option("--edge", "EDGE", "The house edge: 3%, 0.03, 1/36, or a range such as 2%-4%.")
    ],
    bet: Annotated[
        list[str] | None,
        o.option("--bet", "NAME", "Price only this bet, family or glob. Repeatable."),
    ] = None,
    stake: Annotated[
        str | None,
        o.option("--stake", "X", "Show the cost of rounding at this stake; else at the minimum."),
    ] = None,
    write: Annotated[
        Path | None, o.option("--write", "FILE", "Save the game with the new pays.", o.OUTPUT)
    ] = None,
    force: o.Force = False,
    full: o.All = False,
    as_json: o.Json = False,
) -> None:
    """Propose simple pays for the edge that you want.

    Example: simcasino price craps3d5 --edge 3% --write priced.yaml
    """

    def work() -> object:
        found = simcasino.price(game, edge=edge, bets=bet, stake=stake, write=write, force=force)
        noted = (replace(each, note=each.note and with_flags(each.note)) for each in found.bets)
        return replace(found, bets=type(found.bets)(noted))

    finish(work, as_json, full)
