"""One session of a study, under the glass."""

import json
from functools import partial

import polars as pl
import pytest

import simcasino
from simcasino import InputError
from simcasino._play.study import StudyJob
from support import printed
from tables import loaded_game

CRAPS = loaded_game("craps")
TERMS = {"bets": {"pass": "3%", "pass_odds": "max"}, "bankroll": 400, "rounds": 150, "rebuys": 1}
study = partial(simcasino.study, CRAPS, sessions=601, seed=3, **TERMS)


@pytest.fixture(scope="module")
def rows():
    return pl.concat(study(no_exact=True).session_frames())


@pytest.mark.parametrize("asked", [1, 257, 601, "worst", "median", "best"])
def test_a_trace_is_that_very_session_and_its_rolls_replay(asked, rows):
    trace = study(trace=asked, no_exact=True).trace
    row = rows.row(trace.session - 1, named=True)
    nets = {"worst": rows["net"].min(), "median": rows["net"].median(), "best": rows["net"].max()}
    assert (row["net"] == nets[asked]) if asked in nets else (trace.session == asked)
    assert (trace.bankroll, trace.rounds, trace.handle) == (
        row["bankroll"],
        row["rounds"],
        row["handle"],
    )
    assert simcasino.replay(CRAPS, trace.rolls, **TERMS).ledger == trace.ledger


def test_dice_that_are_rolled_one_by_one_and_have_words():
    dice = [{"sides": 100, "count": 3}, {"faces": ["sun", "moon"], "weights": [2, 1]}]
    game = {"dice": dice, "bets": {"a": {"win": 'd1 > 30 and d4 == "sun"', "pays": 1}}}
    result = simcasino.study(game, bets={"a": 1}, rounds=200, sessions=9, seed=1, trace=9)
    wins = sum(roll[0] > 30 and roll[3] == "sun" for roll in result.trace.rolls)
    assert 2 * wins - 200 == pl.concat(result.session_frames())["net"][8]


def test_a_numbered_session_is_shown_without_playing_the_others_again(monkeypatch):
    monkeypatch.setattr(StudyJob, "sessions", None)
    assert study(trace=600).trace.session == 600


def test_the_command_saves_rolls_that_replay_to_the_same_bankroll(tmp_path):
    terms = ("--bet", "small=10", "--bankroll", 100, "--rounds", 30, "--json")
    saving = ("--trace", "best", "--save-rolls", tmp_path / "rolls.csv", "--sessions", 50)
    trace = json.loads(printed("study", "sicbo", *terms, *saving, "--seed", 1))["trace"]
    again = json.loads(printed("replay", "sicbo", tmp_path / "rolls.csv", *terms))
    assert (again["bankroll"], again["ledger"]) == (trace["bankroll"], trace["ledger"])
    assert trace["rolls"] == [each["roll"] for each in again["ledger"]]


def test_a_session_too_long_for_a_ledger_loses_only_its_trace(monkeypatch):
    monkeypatch.setattr("simcasino._limits.REPLAY_ROLLS", 100)
    result = simcasino.study(CRAPS, bets={"field": 1}, bankroll=999, sessions=5, seed=1, trace=1)
    assert result.trace is None
    assert "is not traced" in result.warnings[-1]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"trace": 602}, "only 601"),
        ({"trace": "wurst"}, '"worst"'),
        ({"trace": 1, "sessions": 0}, "no session"),
    ],
)
def test_a_trace_that_cannot_be_had_is_refused(given, words):
    with pytest.raises(InputError, match=words):
        study(**given)


def test_the_fan_draws_the_first_sessions():
    result = study(play_out=False)
    ends = pl.concat(result.session_frames())["bankroll"][:5].to_list()
    assert [path.bankrolls[-1] for path in result.paths] == ends
    drawn = [line.get_ydata()[-1] for line in result.plot().axes[0].lines]
    assert set(ends) <= set(drawn)
