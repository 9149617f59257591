"""Turning arguments into checked values. Python and the command line take the same forms."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import fields, replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from simcasino import _limits
from simcasino._analysis.fit import checked_machine, fitted
from simcasino._compile.machine import Machine
from simcasino._errors import InputError, Place
from simcasino._files import check_target
from simcasino._model.dice import Die
from simcasino._model.expr import Expr
from simcasino._model.game import Game
from simcasino._model.log import RollLog
from simcasino._model.strategy import Ladder, Session, Strategy, Terms
from simcasino._read import numbers
from simcasino._read.game.extends import Merged, read_merged
from simcasino._read.game.game import game_of
from simcasino._read.logs import log_of_values, read_log
from simcasino._read.nodes import Entries, Node
from simcasino._read.strategy.strategy import (
    find_strategy,
    named_by_wagers,
    read_strategy,
    strategy_of_dict,
)
from simcasino._read.strategy.terms import read_terms
from simcasino._run.runner import Progress, Runner

Source = str | os.PathLike[str]
Description = Source | Mapping[str, Any]  # a game or a strategy: its file, or a dict of that shape
Count = int | float | str
Amount = int | float | str | Decimal | Fraction
Bets = Mapping[str, Amount] | Sequence[str]

_DEFAULT_ROUNDS = 400
_DEFAULT_STAKES = 50  # a bankroll, where none is given


def path_of(given: object, what: str) -> str:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"give a path for the {what}, not a {type(given).__name__}")
    return str(os.fspath(given))


def _described(given: object, what: str) -> str | Mapping[str, Any]:
    if not isinstance(given, str | os.PathLike | Mapping):
        cause = f"give a path for the {what}, a bundled name or a dict"
        raise InputError(f"{cause}, not a {type(given).__name__}")
    return given if isinstance(given, Mapping) else path_of(given, what)


def merged_of(game: Description) -> Merged:
    """The game as it is written, for work that rewrites it."""
    return read_merged(_described(game, "game"))


def load(game: Description, unpriced: bool = False) -> Machine:
    """Compiles every bet, so that a mistake anywhere in the file is reported."""
    return checked_machine(game_of(merged_of(game), unpriced))


def log_of(rolls: object, dice: Sequence[Die]) -> RollLog:
    """From a path, a list of rolls or of totals, a numpy array, or a polars frame or series."""
    if isinstance(rolls, str | os.PathLike):
        return read_log(Path(path_of(rolls, "rolls")), dice)
    return log_of_values(rolls, dice)


def count(value: Count, option: str, low: int = 1, high: int = _limits.NUMBER) -> int:
    return numbers.whole(numbers.argument(value, option), low, high)


def text_of(value: Amount) -> str:
    if isinstance(value, Fraction):
        return f"{Decimal(value.numerator) / value.denominator:f}"
    return str(value)


def stakes(bets: Bets) -> dict[str, Amount]:
    """From {"small": 10} or ["small=10"]."""
    if isinstance(bets, Mapping):
        return {numbers.argument(name, "--bet").text: stake for name, stake in bets.items()}
    listed = list(bets) if isinstance(bets, Iterable) and not isinstance(bets, str) else [bets]
    found: dict[str, Amount] = {}
    for given in listed:
        if not isinstance(given, str):
            cause = f'give bets as {{"small": 10}} or ["small=10"], not a {type(given).__name__}'
            raise InputError(cause, Place("--bet"))
        name, _, stake = (part.strip() for part in given.rpartition("="))
        if not name or not stake:
            raise InputError(f'"{given}" is not NAME=STAKE, such as small=10', Place("--bet"))
        if name in found:
            raise InputError(f'the bet "{name}" is given twice. Remove one.', Place("--bet"))
        found[name] = stake
    return found


def _entries(values: Mapping[str, Node]) -> Entries:
    keys = {key: node.place for key, node in values.items()}
    return Entries(dict(values), keys, next(iter(keys.values()), Place("options")))


def strategy_of(game: Game, bets: Bets, system: str | None = None) -> Strategy:
    wagers: dict[str, Node] = {}
    for name, stake in stakes(bets).items():
        terms: dict[str, Node] = {"stake": numbers.argument(stake, f"--bet {name}={stake}")}
        if system and not game.bet(name, terms["stake"].place).on:
            terms["system"] = numbers.argument(system, "--system")
        wagers[name] = _entries(terms)
    strategy = read_strategy(_entries({"bets": _entries(wagers)}), game, "")
    return fitted(named_by_wagers(strategy), game)


def strategies(
    game: Game,
    bets: Bets | None,
    system: str | None,
    named: Description | Sequence[Description] | None,
) -> list[Strategy]:
    """Those that were asked for, with distinct names, or else the game's own player."""
    if not game.bets:
        raise InputError(f'{game.name} has no bets. Use "run" or "exact" on a go-first set.')
    if system and not bets:
        raise InputError("this needs a --bet to work on", Place("--system"))
    given = named if isinstance(named, list | tuple) else [] if named is None else [named]
    found = [strategy_of(game, bets, system)] if bets else []
    for i, each in enumerate(given):
        found.append(_named_strategy(each, game, f"strategy[{i}]" if len(given) > 1 else ""))
    if len(found) > _limits.STRATEGIES:
        raise InputError(f"at most {_limits.STRATEGIES} can be compared", Place("--strategy"))
    if not found and (unfit := game.unfit_player):
        raise InputError(unfit.cause, unfit.place)
    if not found and not game.player:
        example = f"--bet {game.bets[0].name}=10"
        raise InputError(f"say what to bet, as in {example}, or name a --strategy")
    names = [each.name for each in found]
    return [
        replace(each, name=f"{each.name} ({i + 1})") if names.count(each.name) > 1 else each
        for i, each in enumerate(found or filter(None, [game.player]))
    ]


def _named_strategy(given: object, game: Game, path: str) -> Strategy:
    described = _described(given, "strategy")
    if isinstance(described, str):
        return fitted(find_strategy(described, game), game)
    return fitted(strategy_of_dict(described, game, path), game)


def terms_of(game: Game, **given: Amount | None) -> Terms:
    nodes: dict[str, Node] = {
        key: numbers.argument(value, f"--{key.replace('_', '-')}")
        for key, value in given.items()
        if value is not None
    }
    return read_terms(_entries(nodes), game)


def session_of(
    game: Game,
    strategy: Strategy,
    given: Terms,
    *,
    default_rounds: int | Literal["unlimited"] = _DEFAULT_ROUNDS,
) -> Session:
    """The arguments come first, then the strategy's own terms, then the defaults."""
    stated = {f.name: v for f in fields(Terms) if (v := getattr(given, f.name)) is not None}
    terms = replace(strategy.terms, **stated)
    if given.shooters and not given.rounds:
        terms = replace(terms, rounds=None)
    rounds = terms.rounds or ("unlimited" if terms.shooters else default_rounds)
    session = Session(
        bankroll=terms.bankroll or _default_bankroll(game, strategy),
        rounds=_limits.SESSION_CAP if rounds == "unlimited" else int(rounds),
        unlimited=rounds == "unlimited",
        win_goal=terms.win_goal,
        stop_loss=terms.stop_loss,
        shooters=terms.shooters,
        rebuys=terms.rebuys or 0,
        play_out=terms.play_out is not False,
    )
    if session.funds > _limits.MONEY:
        raise InputError(f"the bankroll and re-buys pass the limit of {_limits.MONEY:,} chips")
    return session


def _default_bankroll(game: Game, strategy: Strategy) -> int:
    total = 0
    for wager in strategy.wagers:
        staking, least = wager.staking, game.bet(wager.bet).minimum
        if isinstance(staking, Expr) and staking.op == "const":
            total += staking.value
        elif isinstance(staking, Ladder):
            total += staking.stakes[0]
        elif not game.bet(wager.bet).on:
            total += getattr(staking, "unit", 0) or max(least, math.ceil(10 / game.chip))
    return _DEFAULT_STAKES * total


def runner_of(
    seed: Count | None,
    workers: Count | None,
    executor: Executor | None,
    scheduler: str | None,
    checkpoint: Source | None,
    progress: Progress | None,
    inputs: Iterable[str],
) -> Runner:
    if scheduler is not None and (executor or workers is not None):
        raise InputError(
            "a cluster brings its own workers. Give one or the other.", Place("--scheduler")
        )
    if scheduler is not None and not scheduler.strip():
        raise InputError("give the scheduler's address", Place("--scheduler"))
    path = None if checkpoint is None else Path(checkpoint)
    if path:
        check_target(path, inputs)
    return Runner(
        seed=None if seed is None else count(seed, "--seed", 0, 2**128),
        workers=None if workers is None else count(workers, "--workers", high=1024),
        executor=executor,
        scheduler=scheduler,
        path=path,
        progress=progress,
    )
