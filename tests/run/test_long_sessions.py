"""A long session shows progress, can be stopped, and is taken up again where it was."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise

import pytest

import simcasino
from simcasino._analysis.study.sizing import default_sessions
from simcasino._exact.sessions import Solver
from simcasino._model.terms import Session
from simcasino._play import player
from simcasino._play.chunk import StudyChunk
from simcasino._play.shifts import ShiftChunk
from simcasino._run import runner
from support import cli_process
from tables import loaded_game, seated

pytestmark = pytest.mark.slow

CRAPS = loaded_game("craps")
IS_RICH = "bankroll >= 20 * stake(pass)"  # which has no lookup
RICH = {"bets": {"pass": 10, "pass_odds": {"stake": "2x", "when": IS_RICH}}}
LINE = {"bets": {"pass": {"stake": 5, "system": "labouchere"}}}
FLAT = {"bets": {"pass": 10}}
LONG = {"bankroll": "1M", "rounds": 300_000, "sessions": 1, "seed": 1}


@pytest.fixture
def pausing(monkeypatch):
    """Every step of play ends in a pause, and in a save."""
    monkeypatch.setattr("simcasino._play.job._SLICE", -1)
    monkeypatch.setattr(player, "_STEP", 1e6)
    monkeypatch.setattr(runner, "_SAVE_EVERY", 0)
    steps, real = [], StudyChunk.step
    monkeypatch.setattr(StudyChunk, "step", lambda self: steps.append(1) or real(self))
    return steps


def interrupt_after(share):
    def progress(label, done, total):
        if done > share * total:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize(
    ("game", "terms"),
    [
        (CRAPS, {"strategy": [RICH, LINE, FLAT], "rounds": 1200, "sessions": 260, "rebuys": 1}),
        (CRAPS, {"strategy": RICH, "rounds": 70, "sessions": 20}),
        (CRAPS, {"strategy": FLAT, "rounds": 9, "days": 9, "stop_loss": 20, "no_exact": True}),
        (
            {"dice": "9d6", "bets": {"a": {"win": "total > 31", "pays": 1}}},
            {"bets": {"a": "1%"}, "rounds": 5000},
        ),
    ],
    ids=["several", "short", "trip", "die by die"],
)
def test_pauses_change_nothing(game, terms, request):
    terms = {"bankroll": 500, "seed": 2, "sessions": 50, "workers": 1} | terms
    unbroken = simcasino.study(game, **terms).to_json()
    steps = request.getfixturevalue("pausing")
    with ThreadPoolExecutor(2) as pool:
        assert simcasino.study(game, executor=pool, **terms).to_json() == unbroken
    assert len(steps) > 2


def test_progress_moves_within_one_session(pausing):
    seen = []
    simcasino.study(CRAPS, strategy=RICH, progress=lambda *args: seen.append(args), **LONG)
    done = [done for label, done, total in seen if (label, total) == ("rounds", 300_000)]
    assert (done[0], done[-1]) == (0, 300_000)
    assert all(0 <= later - earlier < 100_000 for earlier, later in pairwise(done))


def test_a_checkpoint_holds_a_session_that_is_under_way(pausing, tmp_path):
    unbroken = simcasino.study(CRAPS, strategy=RICH, **LONG).to_json()
    in_all, terms = len(pausing), {"strategy": RICH, "checkpoint": tmp_path / "saved", **LONG}
    with pytest.raises(
        KeyboardInterrupt, match=r"through 300,000 rounds.* the same command resumes"
    ):
        simcasino.study(CRAPS, progress=interrupt_after(0.5), **terms)
    assert simcasino.study(CRAPS, **terms).to_json() == unbroken
    assert len(pausing) == 2 * in_all  # no step was played twice


def test_a_long_shift_shows_progress_and_is_saved_within_it(tmp_path, request, monkeypatch):
    monkeypatch.setattr("simcasino._play.house._LONG_SHIFT", 8000)
    stays = [{"bets": {bet: 10}, "session": {"rounds": 900}} for bet in ("pass", "field")]
    table = partial(simcasino.house, CRAPS, {"rounds": 8000, "players": stays}, no_exact=True)
    terms = {"shifts": 2, "seed": 1, "workers": 1}
    unbroken = table(**terms).to_json()
    request.getfixturevalue("pausing")
    steps, real = [], ShiftChunk.step
    monkeypatch.setattr(ShiftChunk, "step", lambda self: steps.append(1) or real(self))
    assert table(**terms).to_json() == unbroken
    in_all, terms = len(steps), terms | {"checkpoint": tmp_path / "saved"}
    with pytest.raises(KeyboardInterrupt, match=r"Stopped 6\d% of the way through 16,000 rounds"):
        table(progress=interrupt_after(0.6), **terms)
    assert table(**terms).to_json() == unbroken
    assert len(steps) == 2 * in_all  # no step was played twice


def test_a_session_paused_by_other_code_is_played_again(pausing, tmp_path, monkeypatch):
    terms = {"strategy": RICH, "checkpoint": tmp_path / "saved", **LONG}
    with pytest.raises(KeyboardInterrupt):
        simcasino.study(CRAPS, progress=interrupt_after(0.5), **terms)
    monkeypatch.setattr("simcasino._run.checkpoint.code_hash", lambda: "other")
    resumed = simcasino.study(CRAPS, **terms)
    assert any("played again from their start" in warning for warning in resumed.warnings)
    assert resumed.net == simcasino.study(CRAPS, strategy=RICH, **LONG).net


def test_ctrl_c_gives_the_long_sessions_that_are_over(pausing):
    terms = LONG | {"rounds": "17M", "bankroll": 3000, "sessions": 5, "workers": 1}
    with pytest.raises(simcasino.Interrupted) as stopped:
        simcasino.study(CRAPS, strategy=LINE, progress=interrupt_after(0.5), **terms)
    assert (stopped.value.partial.sessions, stopped.value.partial.partial) == (3, True)


@pytest.mark.parametrize(("bankroll", "least", "most"), [(20, 20_000, 20_000), (10**6, 100, 1000)])
def test_the_default_size_of_an_unlimited_study_follows_its_length(bankroll, least, most):
    """The deep bankroll lasts until it is cut short, after a million rounds."""
    subject = seated("craps", "bets: {pass: 10}", Session(bankroll, 10**6, unlimited=True))
    assert least <= default_sessions([subject], 40_000_000, 100_000) <= most


JOB = ("study", "craps", "--bet", "pass=2%", "--bankroll", "1M", "--rounds", 3000, "--json")
JOB += ("--sessions", 2, "--seed", 1)


def test_without_llvmlite_the_work_is_done_with_a_notice(write):
    broken = write("raise OSError('no llvm here')", "llvmlite.py")
    without = cli_process(
        *JOB, env={"PYTHONPATH": os.pathsep.join([str(broken.parent), *sys.path])}
    )
    assert without.returncode == 0, without.stderr
    assert "llvmlite could not be used (OSError: no llvm here)" in without.stderr
    usual = simcasino.study(
        CRAPS, bets={"pass": "2%"}, bankroll="1M", rounds=3000, sessions=2, seed=1
    )
    assert json.loads(without.stdout)["strategies"] == json.loads(usual.to_json())["strategies"]


def test_ctrl_c_in_the_exact_work_that_follows_the_sessions_keeps_them(monkeypatch):
    walked = Solver.walked

    def interrupted(self, budget=None):
        """Only the solve to the cap has the whole budget."""
        if budget is None:
            raise KeyboardInterrupt
        return walked(self, budget)

    monkeypatch.setattr("simcasino._limits.SESSION_CAP", 50)
    monkeypatch.setattr(Solver, "walked", interrupted)
    terms = {"bankroll": 100, "win_goal": 100, "rounds": "unlimited", "sessions": 200, "seed": 1}
    with pytest.raises(simcasino.Interrupted) as stopped:
        simcasino.study("sicbo", bets={"small": 10}, **terms)
    found = stopped.value.partial
    assert (found.sessions, found.ruin.exact) == (200, None)
    assert found.cut_short.estimate > 0
