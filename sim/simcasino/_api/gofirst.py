"""simcasino.build_gofirst"""

from dataclasses import dataclass
from typing import ClassVar

from simcasino._analysis.found import Found
from simcasino._analysis.gofirst.made import make_set
from simcasino._api import arguments
from simcasino._api.arguments import Count, Source
from simcasino._api.shown import Shown, View
from simcasino._files import check_target
from simcasino._report import built as view
from simcasino._results.built import BuiltFindings
from simcasino._run.runner import Progress


@dataclass(frozen=True, kw_only=True, repr=False)
class GoFirstResult(Shown, BuiltFindings):
    """What `build_gofirst` returns."""

    _view: ClassVar[View] = view


def build_gofirst(
    players: Count,
    *,
    sides: Count | None = None,
    write: Source | None = None,
    force: bool = False,
    seed: Count = 0,
    progress: Progress | None = None,
) -> GoFirstResult:
    """Constructs permutation-fair dice, with `sides` faces each or else as few as it can.

    `write` saves them as a game file. If there is no set, the InputError says either
    "impossible, because ..." or "not found".
    """
    overwrite = arguments.truth(force, "force")
    path = None if write is None else arguments.path(write, "write")
    if path:
        check_target(path, overwrite=overwrite)
    found = make_set(
        players=arguments.count(players, "players", low=2),
        sides=None if sides is None else arguments.count(sides, "sides"),
        seed=arguments.seed(seed),
        path=path,
        progress=arguments.progress(progress),
    )
    return GoFirstResult._of(Found(found))
