"""simcasino audit"""

import simcasino
from simcasino._cli import options as o
from simcasino._cli.output import finish


def audit(game: o.Game, rolls: o.Rolls, full: o.All = False, as_json: o.Json = False) -> None:
    """Test recorded rolls, or counts, against the game's dice.

    Example: simcasino audit craps rolls.csv
    """
    finish(lambda: simcasino.audit(game, rolls), as_json, full)
