"""Addresses, and the questions and commands that follow from a scenario."""

import json
import shlex
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simcasino._app import fields, jobs
from simcasino._app.questions import game_to_load, question_of
from simcasino._app.scenario import (
    MODES,
    VIEWS,
    GameChoice,
    Play,
    Scenario,
    address_of,
    scenario_in,
)
from simcasino._app.strategies import with_own_player
from simcasino._cli.app import library
from simcasino._cli.commands import _COMMANDS
from simcasino._model.terms import TERMS
from support import ROOT, cli

LIBRARY = library()

texts = st.text(min_size=1, max_size=8)
plays = st.builds(
    Play,
    st.sampled_from(list(MODES)),
    st.dictionaries(texts, texts, max_size=2),
    texts,
    texts,
    texts,
)
rules = st.dictionaries(texts, texts, max_size=2).map(lambda each: tuple(each.items()))
scenarios = st.builds(
    Scenario,
    st.sampled_from(list(VIEWS)),
    st.builds(GameChoice, texts, st.just("my game.yaml"), texts, rules),
    plays,
    st.dictionaries(st.sampled_from(list(fields.FIELDS)), texts, max_size=3),
    st.lists(plays, max_size=4).map(tuple),
)


def question_at(address, log=None):
    scenario, unused = scenario_in(address)
    assert unused == []
    felt = jobs.bare_felt(game_to_load(scenario.game, LIBRARY), print)
    if not scenario.play.mode:
        scenario = with_own_player(scenario, felt)
    return question_of(scenario, felt, LIBRARY, log)


@settings(max_examples=40)
@given(scenarios)
def test_an_address_gives_back_its_scenario(scenario):
    assert scenario_in(address_of(scenario)) == (scenario, [])


def test_no_part_of_an_address_is_dropped_in_silence():
    _, unused = scenario_in(
        "format=2&view=x&play=y&risk=2&checkpoint=a.json" + "&pin=bet.a%3D1" * 5
    )
    assert set(unused) == {"format", "view", "play", "risk", "checkpoint", "pin"}


@pytest.mark.parametrize("line", (ROOT / "tests/stored/addresses.txt").read_text().splitlines())
def test_a_stored_address_keeps_its_command(line):
    address, command = line.split(" ", 1)
    assert question_at(address, Path("log.csv")).command_line(LIBRARY) == command


def test_every_term_has_a_box_and_every_box_is_an_option_of_its_command():
    assert [each.name for each in fields.OF_A_SESSION] == list(TERMS)
    for name, boxes in {
        "study": (*fields.OF_A_SESSION, *fields.OF_THE_WORK, *fields.OF_A_STUDY),
        "best": (fields.UNIT, *fields.OF_THE_WORK),
        "audit": fields.OF_AN_AUDIT,
        "verify": fields.OF_A_VERIFY,
    }.items():
        assert {each.name for each in boxes} <= _COMMANDS[name].__signature__.parameters.keys()


@pytest.mark.parametrize(
    "address",
    [
        "game=sicbo&days=2&rebuys=1&rebate=10%25&visits=3&exact=yes",
        "game=craps&set.odds=10&bet.pass=10&bet.pass_odds=7x&play_out=no&stop_when=net+<=+-20",
        "game=craps&bet.field=5&system=martingale&view=watch&trace=worst",
        "game=crapless&strategy=pass_345_odds&view=bring&risk=10%25",
        "game=sicbo&view=compare&pin=bet.big%3D5%26system%3Dparoli&pin=strategy%3Dsmall_1326",
        "game_text=extends:+hazard%0Astrategies:+{own:+{name:+X,+bets:+{main_7:+2}}}&strategy=own",
        "game=gofirst3",
    ],
)
def test_the_command_that_is_shown_gives_the_very_same_json(address, tmp_path):
    question = question_at(f"{address}&rounds=10&sessions=200&seed=1")
    for file in question.files:
        (tmp_path / file.name).write_text(file.text)
    done = cli(*shlex.split(question.command_line(LIBRARY))[1:], "--json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    on_page = jobs._result(question, lambda *_: None)
    assert json.loads(on_page.to_json()) == json.loads(done.stdout)
