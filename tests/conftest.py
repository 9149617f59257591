"""Settings and fixtures that all the tests share."""

import gc
import json
import os

# Set before numpy loads. The tests keep every core busy, so more threads would only spin.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Else each process that a test starts would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["SIMCASINO_CHECK_INDEXES"] = "1"  # so that a slip in machine code is an error

import pickle
import textwrap
from dataclasses import astuple, replace
from functools import partialmethod
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from browsing import find_chromium
from simcasino import _limits
from simcasino._api import inputs
from simcasino._exact import bets
from simcasino._model import cache as work_cache
from simcasino._play.player import Player
from simcasino._read.files import bundled
from tables import bundled_game

_LONGEST_ID = 60

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
work_cache.MOST_CACHED = 1000  # a bundled game serves hundreds of tests, which must not evict it


@pytest.fixture(params=["numpy", "machine code"])
def either_way(request, monkeypatch):
    """Runs a test twice, with all play done in one way, however short or long it is."""
    compiled = request.param == "machine code"
    monkeypatch.setattr(Player, "wants_compiled", lambda *_: compiled)
    return request.param


def pytest_make_parametrize_id(val):
    """Name a case by its plain data, where pytest would call it "terms3"."""
    if not isinstance(val, dict | list | tuple):
        return None
    try:
        return json.dumps(val).replace('"', "")[:_LONGEST_ID]
    except (TypeError, ValueError, RecursionError):  # it is not plain, or holds itself
        return None


@pytest.fixture
def quick_compiling(monkeypatch):
    """Have LLVM take less care over registers, for a test that compiles many small programs.

    Our own code and LLVM's passes over it are as usual.
    """
    from llvmlite.binding import Target

    quickly = partialmethod(Target.create_target_machine, opt=0)
    monkeypatch.setattr(Target, "create_target_machine", quickly)


@pytest.fixture
def write(tmp_path):
    """Saves indented text as a file, and gives its path."""

    def save(text, name="game.yaml"):
        path = tmp_path / name
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return save


@pytest.fixture(autouse=True, scope="session")
def _bundled_games_read_once():
    """Reading and solving craps takes a second, and hundreds of tests ask for it by name."""
    names, read = set(bundled("game")), inputs.unchecked_game

    def unchecked_game(given, name="game"):
        is_bundled = isinstance(given, str) and given in names and not Path(given).exists()
        return bundled_game(given) if is_bundled else read(given, name)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inputs, "unchecked_game", unchecked_game)
        yield


def pytest_terminal_summary(terminalreporter):
    if not find_chromium():
        terminalreporter.write_line(
            "The tests of the live page in a browser are skipped: Chromium is not on the PATH."
        )


@pytest.fixture(autouse=True, scope="session")
def _tracks_solved_once():
    """Scores of tests change a pay or a limit of craps, and leave its long bets' tracks alone."""
    solve, solved = bets.solve_track, {}

    def solve_track(bet, track, ways):
        key = pickle.dumps((len(bet.prizes), astuple(track), ways, _limits.CHAIN_STEPS))
        if key not in solved:
            solved[key] = solve(bet, track, ways)
        return replace(solved[key], bet=bet)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bets, "solve_track", solve_track)
        yield


def pytest_collection_finish():
    """Spare the collector the libraries and the tests, as the command does for its own imports."""
    gc.freeze()
    gc.set_threshold(100_000)
