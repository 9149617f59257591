"""simcasino.exact"""

from dataclasses import dataclass
from typing import ClassVar

from simcasino._analysis import exact as analysis
from simcasino._api import inputs
from simcasino._api.shown import Shown, View
from simcasino._errors import Place
from simcasino._model.game import Game
from simcasino._read import numbers
from simcasino._read.strategy.systems import legal_stake
from simcasino._report import exact as view
from simcasino._results.exact import ExactFindings


@dataclass(frozen=True, kw_only=True, repr=False)
class ExactResult(Shown, ExactFindings):
    """What `exact` returns."""

    _view: ClassVar[View] = view


def exact(
    game: inputs.Source, *, combinations: bool = False, bets: inputs.Bets | None = None
) -> ExactResult:
    """Works out a game's totals, bets or turn orders in integers and fractions.

    `game` is a path or the name of a bundled game. `combinations` also lists the faces in any
    order. `bets`, such as {"small": 10, "total_9": 5}, adds the layout of those one-roll bets.
    """
    loaded = inputs.load(game).game
    return ExactResult._of(analysis.exact(loaded, combinations, _stakes(loaded, bets or {})))


def _stakes(game: Game, bets: inputs.Bets) -> dict[str, int]:
    stakes = {}
    for name, stake in inputs.stakes(bets).items():
        place = Place(f"--bet {name}={stake}")
        amount = numbers.amount(numbers.argument(stake, place.source))
        stakes[name] = legal_stake(amount, game.bet(name, place), game.chip, place)
    return stakes
