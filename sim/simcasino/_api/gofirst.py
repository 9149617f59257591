"""simcasino.build_gofirst"""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from simcasino._analysis.gofirst import build_dice, game_text
from simcasino._api import inputs
from simcasino._api.inputs import Count, Source
from simcasino._api.shown import Shown, View
from simcasino._exact.orders import analyse_orders
from simcasino._files import check_target, write_text
from simcasino._read.fields import entries
from simcasino._read.game.game import game_from_tree
from simcasino._read.nodes import parse_yaml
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
    path = None if write is None else Path(write)
    if path:
        check_target(path, overwrite=force)
    count = inputs.count(players, "--players", low=2)
    faces = None if sides is None else inputs.count(sides, "--sides")
    number = inputs.count(seed, "--seed", 0, 2**128)
    command = f"simcasino gofirst build --players {count}{f' --sides {faces}' * bool(faces)}"
    dice = build_dice(count, faces, number, progress)
    text = game_text(dice, f"Permutation-fair dice, made by: {command} --seed {number}")
    # What is verified and reported is the text itself, read back.
    source = path or Path("gofirst.yaml")
    game = game_from_tree(entries(parse_yaml(text, str(source)), "a game"), (source,))
    analysis = analyse_orders(game.dice, game.order == "lowest_first")
    if path:
        write_text(path, text)
    return GoFirstResult(
        _game=game,
        seed=number,
        dice={die.name: tuple(map(int, die.faces)) for die in game.dice},
        go_first=analysis,
        written=None if path is None else str(path),
    )
