"""The bundled games, seating a strategy written inline, and playing given rolls."""

from functools import cache
from types import SimpleNamespace

import simcasino
from simcasino._analysis.strategy_fit import fitted
from simcasino._analysis.study.subject import prepare
from simcasino._api import logs
from simcasino._read.game.game import read_game
from simcasino._read.game.loaded import priced_game
from simcasino._read.strategy.strategy import find_strategy, read_strategy
from simcasino._read.yaml_parser import parse_yaml


@cache
def loaded_game(name):
    """Return a bundled game. All tests share it, and so what is compiled and solved for it."""
    return simcasino.load_game(name)


def bundled_game(name):
    """Return the model inside `loaded_game(name)`."""
    return priced_game(loaded_game(name))


def seated(game, strategy, session):
    game = bundled_game(game) if isinstance(game, str) else read_game(game)
    if ":" in strategy:
        chosen = read_strategy(parse_yaml(strategy, "inline"), game, "inline")
    else:
        chosen = find_strategy(strategy, game)
    return prepare(game, fitted(chosen, game), session)


def replay(write, game, strategy, rolls, bankroll=100, **terms):
    """`rolls` are tuples of faces, or totals of two dice."""
    faces = [r if isinstance(r, tuple) else (r // 2, r - r // 2) for r in rolls]
    header = ",".join(f"d{i + 1}" for i in range(len(faces[0])))
    log = write("\n".join([header, *(",".join(map(str, roll)) for roll in faces)]), "rolls.csv")
    named = write(strategy, "strategy.yaml") if ":" in strategy else strategy
    game = loaded_game(game) if isinstance(game, str) else game
    return simcasino.replay(game, log, strategy=named, bankroll=bankroll, **terms)


def whole(log):
    """All of a log's rolls, with its notes and how it was read."""
    return SimpleNamespace(**vars(log.joined(10**9)), notes=tuple(log.notes), reading=log.reading)


def log_of(rolls, dice):
    return whole(logs.log_of(rolls, dice, logs.log_options()))
