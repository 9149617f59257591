"""Picking bets by name, and setting pay tables side by side."""

import json
import re
from fractions import Fraction as F

import pytest

import simcasino
from simcasino import InputError
from support import printed
from tables import loaded_game

SICBO = loaded_game("sicbo")
BRIEF = {"rounds": 20_000, "seed": 3}
FIELD = {
    "name": "Field",
    "dice": "2d6",
    "bets": {
        "field": {
            "win": "total <= 4 or total >= 9",
            "by": "total",
            "pays": {"2, 12": 2, "else": 1},
        },
        "snake_eyes": {"win": "total == 2", "pays": "31 for 1"},
    },
}
TRIPLE = {
    "name": "Triple twelve",
    "extends": FIELD,
    "remove": ["snake_eyes"],
    "bets": {"field": {"pays": {2: 2, 12: "4 for 1", "else": 1}}},
}


def names(result):
    return [bet.name for bet in result.bets]


def page_of(result, folder):
    result.write_html(folder / "page.html")
    return (folder / "page.html").read_text("utf-8")


def test_a_name_a_family_or_a_pattern_picks_bets_of_the_same_game():
    found = simcasino.exact(SICBO, bets=["triple_{n}", "four_2*", "big"])
    triples = [f"triple_{n}" for n in range(1, 7)]
    assert names(found) == ["big", *triples, "four_2345", "four_2356"]
    assert (found.layout, found.claims) == (None, ())
    assert found.game_hash == simcasino.exact(SICBO).game_hash


def test_stakes_still_make_a_layout_and_keep_every_bet_in_the_data(tmp_path):
    found = simcasino.exact(SICBO, bets=["small=1", "big=1"])
    assert (found.layout.mean, len(found.bets)) == (F(-1, 18), 106)
    assert "any_triple" not in page_of(found, tmp_path)
    both = simcasino.exact(SICBO, bets=["small=1", "odd"])
    assert (names(both), list(both.layout.stakes)) == (["small", "odd"], ["small"])


@pytest.mark.parametrize("work", [simcasino.exact, simcasino.run])
def test_an_unknown_pick_is_refused_with_a_suggestion(work):
    with pytest.raises(InputError, match='Did you mean "small"'):
        work(SICBO, bets=["smal"])


def test_a_picked_bet_is_simulated_on_the_same_rolls_and_its_prizes_are_counted():
    alone = simcasino.run(SICBO, bets="single_1", sessions=0, **BRIEF).bets["single_1"]
    among = simcasino.run(SICBO, sessions=0, **BRIEF).bets["single_1"]
    assert (alone.edge, alone.prizes) == (among.edge, among.prizes)
    assert sum(prize.count for prize in alone.prizes) == 20_000
    lost = -sum(prize.net * prize.count for prize in alone.prizes) / 20_000
    assert alone.edge.estimate == pytest.approx(float(lost))
    assert alone.prizes[0].expected == pytest.approx(20_000 / 216)


def test_a_prize_that_only_the_game_played_has_is_counted():
    mispaid = {"extends": "sicbo", "bets": {"big": {"pays": 2}}}
    found = simcasino.run(SICBO, bets="big", actual=mispaid, sessions=0, **BRIEF)
    listed, lost, other = found.bets["big"].prizes
    assert (listed.count, other.pays_as_written) == (0, "2 to 1")
    assert (other.count, found.passed) == (20_000 - lost.count, False)


def test_the_sessions_of_a_run_bet_only_on_what_was_picked():
    def wagers(game, *bets):
        found = simcasino.run(game, bets=bets, sessions=5, **BRIEF)
        return found.study and found.study.strategies[0].bets

    assert wagers(SICBO, "big") == ("big 10",)
    assert wagers(SICBO, "big=25", "odd") == ("big 25",)
    assert wagers(SICBO, "small", "total_9") == ("small 10", "total_9 5")
    assert wagers("craps", "pass_odds") is None


def test_a_checkpoint_of_some_bets_is_not_taken_for_one_of_others(tmp_path):
    terms = {"sessions": 0, "checkpoint": tmp_path / "saved.json", **BRIEF}
    simcasino.run(SICBO, bets="big", **terms)
    with pytest.raises(InputError, match="checkpoint"):
        simcasino.run(SICBO, bets="odd", **terms)


def test_bets_that_were_removed_or_not_picked_are_not_on_the_page(write, tmp_path):
    write(json.dumps(FIELD), "field.yaml")
    path = write(json.dumps(TRIPLE | {"extends": "field.yaml"}))
    assert "snake_eyes" not in page_of(simcasino.exact(path), tmp_path)
    picked = simcasino.run(tmp_path / "field.yaml", bets="field", sessions=0, **BRIEF)
    assert "snake_eyes" not in page_of(picked, tmp_path)


def test_a_study_s_sheet_has_only_the_bets_that_it_makes(tmp_path):
    page = page_of(simcasino.study(FIELD, bets={"field": 1}, rounds=3, sessions=0), tmp_path)
    assert "<h4>field</h4>" in page
    assert "snake_eyes" not in page


def test_pay_tables_are_matched_by_event_though_their_prizes_differ(tmp_path):
    found = simcasino.exact(FIELD, beside=TRIPLE)
    assert [table.bets["field"].edge for table in found.pay_tables] == [F(1, 18), F(1, 36)]
    assert [(row.event, row.pays) for row in found.side_by_side if row.pays[0] != "1 to 1"] == [
        ("the total is 2", ("2 to 1", "2 to 1")),
        ("the total is 12", ("2 to 1", "4 for 1")),
        ("the total is 2", ("31 for 1", None)),
    ]
    assert "not offered" in repr(found)
    assert found.to_polars("bets")["pay_table"].to_list() == ["Field", "Field", "Triple twelve"]
    assert "Math sheet of Triple twelve" in page_of(found, tmp_path)


def test_a_game_beside_must_share_a_bet_and_keep_its_claims():
    with pytest.raises(InputError, match="no bet in common"):
        simcasino.exact(FIELD, beside="craps3d5")
    boastful = {"extends": FIELD, "bets": {"field": {"claim": {"edge": 0}}}}
    assert not simcasino.exact(FIELD, beside=boastful).passed


def test_the_command_picks_and_compares():
    output = printed("exact", "sicbo", "--beside", "sicbo_macau", "--bet", "any_triple", "--json")
    [row] = json.loads(output)["side_by_side"]
    assert row == {
        "bet": "any_triple",
        "event": "the dice are all alike",
        "pays": ["31 to 1", "24 to 1"],
    }


DOUBLES = [f"double_{n}" for n in range(1, 7)]
PATTERNS = [
    ("double_2", ["double_2"]),
    ("double_{n}", DOUBLES),
    ("double", DOUBLES),
    ("double_?", DOUBLES),
    ("d*e_[12]", DOUBLES[:2]),
]
PAIRS = simcasino.load_game(
    {
        "dice": "2d6",
        "bets": {
            "double_{n}": {"for": {"n": "1..6"}, "win": "count(n) == 2", "pays": 30},
            "seven": {"win": "total == 7", "pays": 4},
        },
    }
)


def staked(found):
    return [wager.split()[0] for wager in found.bets]


BETS_TAKEN_BY = {
    "exact": lambda name: names(simcasino.exact(PAIRS, bets=name)),
    "layout": lambda name: list(simcasino.exact(PAIRS, bets={name: 1}).layout.stakes),
    "run": lambda name: names(simcasino.run(PAIRS, bets=name, rounds=10, sessions=0)),
    "price": lambda name: names(simcasino.price(PAIRS, bets=name, edge="3%")),
    "study": lambda name: staked(simcasino.study(PAIRS, bets=f"{name}=1", rounds=1, sessions=0)),
    "sweep": lambda name: staked(
        simcasino.sweep(PAIRS, vary={f"stake.{name}": [1]}, rounds=1, sessions=0).cells[0]
    ),
    "replay": lambda name: re.findall(
        r"double_\d", simcasino.replay(PAIRS, [(1, 2)], bets={name: 1}).strategy
    ),
}


@pytest.mark.parametrize("command", BETS_TAKEN_BY)
def test_every_command_matches_the_names_of_bets_alike(command):
    for pattern, expected in PATTERNS:
        assert BETS_TAKEN_BY[command](pattern) == expected, pattern
    with pytest.raises(InputError, match=r'has no bet "sevn"\. Did you mean "seven"'):
        BETS_TAKEN_BY[command]("sevn")


def test_a_bet_that_two_patterns_stake_is_refused():
    with pytest.raises(InputError, match='"double_2" is given twice'):
        simcasino.study(PAIRS, bets=["double=1", "double_2=5"])
