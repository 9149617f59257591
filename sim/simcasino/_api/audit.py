"""simcasino.audit"""

from dataclasses import dataclass
from typing import ClassVar

from simcasino._analysis.audit import audit as analysis
from simcasino._analysis.found import Found
from simcasino._api import inputs
from simcasino._api.arguments import GameSource, Rolls
from simcasino._api.shown import Shown, View
from simcasino._report import audit as view
from simcasino._results.audit import AuditFindings


@dataclass(frozen=True, kw_only=True, repr=False)
class AuditResult(Shown, AuditFindings):
    """What `audit` returns."""

    _view: ClassVar[View] = view


def audit(game: GameSource, rolls: Rolls) -> AuditResult:
    """Tests recorded `rolls`, or a table of counts, against the game's dice, under one verdict.

    `rolls` is a file, a list, a numpy array or a polars frame. The result also gives each bet's
    edge with dice weighted as recorded, and the least bias that this many rolls would have shown.
    """
    loaded = inputs.whole_game(game)
    log = inputs.log_of(rolls, loaded.dice)
    source = inputs.rolls_file(rolls) or "rolls in memory"
    return AuditResult._of(Found(analysis.audit(loaded, log, source)))
