"""simcasino.price"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from simcasino._analysis.pricing.propose import propose
from simcasino._api import inputs
from simcasino._api.inputs import Amount, Source
from simcasino._api.shown import Shown, View
from simcasino._read import numbers
from simcasino._report import price as view
from simcasino._results.price import PriceFindings


@dataclass(frozen=True, kw_only=True, repr=False)
class PriceResult(Shown, PriceFindings):
    """What `price` returns."""

    _view: ClassVar[View] = view


def price(
    game: inputs.Description,
    *,
    edge: Amount,
    bets: str | Sequence[str] | None = None,
    stake: Amount | None = None,
    write: Source | None = None,
    force: bool = False,
) -> PriceResult:
    """Proposes simple pays for an `edge` such as "3%", 0.03 or "2%-4%".

    `bets` picks some by name, family or glob. `stake` is where the cost of rounding to chips is
    taken; else at each bet's minimum. `write` saves the game with each bet's first choice.
    """
    given = [bets] if isinstance(bets, str) or not isinstance(bets, Iterable) else bets
    found = propose(
        inputs.merged_of(game),
        edge=numbers.argument(edge, "--edge"),
        patterns=[numbers.argument(each, "--bet").text for each in given if each is not None],
        stake=None if stake is None else numbers.argument(stake, "--stake"),
        path=None if write is None else Path(inputs.path_of(write, "new game")),
        force=force,
    )
    return PriceResult(**vars(found))
