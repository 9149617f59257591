"""simcasino.exact"""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from simcasino._analysis.notices import about_bets
from simcasino._api import inputs
from simcasino._api.shown import Shown, View
from simcasino._compile.machine import Machine
from simcasino._errors import InputError, Place
from simcasino._exact import ways
from simcasino._exact.bets import solve_bets
from simcasino._exact.layout import Layout, solve_layout
from simcasino._exact.orders import analyse_orders
from simcasino._model.dice import roll_count
from simcasino._model.game import Game
from simcasino._read import numbers
from simcasino._read.strategy.systems import legal_stake
from simcasino._report import exact as view
from simcasino._results.exact import ExactFindings, Total, check_claims, exact_bet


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
    machine = inputs.load(game)
    rules = machine.game
    layout = _layout(machine, bets) if bets else None
    solved = solve_bets(machine).values()
    warnings = about_bets(rules, solved)
    totals: tuple[Total, ...] = ()
    try:
        totals = totals_of(rules) if rules.bets else ()
    except InputError:
        warnings.append("These dice have too many totals to list, so they are left out.")
    return ExactResult(
        _game=rules,
        warnings=tuple(warnings),
        rolls=roll_count(rules.dice),
        totals=totals,
        bets=tuple(exact_bet(odds, rules) for odds in solved),
        claims=check_claims(solved),
        combinations=ways.combinations(rules.dice) if combinations else (),
        layout=layout,
        go_first=analyse_orders(rules.dice, rules.order == "lowest_first") if rules.order else None,
    )


def totals_of(game: Game) -> tuple[Total, ...]:
    if not all(die.numeric for die in game.dice):
        return ()
    rolls = roll_count(game.dice)
    return tuple(Total(t, n, Fraction(n, rolls)) for t, n in ways.total_ways(game.dice).items())


def _layout(machine: Machine, bets: inputs.Bets) -> Layout:
    game, stakes = machine.game, {}
    for name, stake in inputs.stakes(bets).items():
        place = Place(f"--bet {name}={stake}")
        amount = numbers.amount(numbers.argument(stake, place.source))
        stakes[name] = legal_stake(amount, game.bet(name, place), game.chip, place) * game.chip
    return solve_layout(machine, stakes)
