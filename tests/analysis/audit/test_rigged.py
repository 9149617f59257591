"""Generators that keep every face's count right, and cheat by the table's state or by a prize."""

import json
import random

import numpy as np
import polars as pl
import pytest
from scipy import stats

import simcasino
from simcasino import _limits
from simcasino._analysis.audit import audit as analysis
from simcasino._analysis.audit import prizes as counting
from tables import loaded_game

CRAPS = loaded_game("craps")
TEN_SIXES = {
    "dice": "10d6",
    "bets": {
        "jackpot": {
            "rules": [
                {"when": "total == 60", "pays": 10**7, "event": "ten sixes"},
                {"when": "total >= 45", "pays": 10},
                {"lose": True},
            ]
        }
    },
}
STREAK = {
    "dice": "1d6",
    "bets": {
        "streak": {
            "state": {"run": 0},
            "rules": [
                {"when": "total == 6 and run == 4", "pays": 5000},
                {"when": "total == 6", "set": {"run": "run + 1"}},
                {"lose": True},
            ],
        }
    },
}
MEMORY = {
    "dice": "2d6",
    "table": {"state": {"a": 7, "b": 7}, "rules": [{"set": {"a": "total", "b": "a"}}]},
}


def fair(rounds, dice=2, seed=1):
    return np.random.default_rng(seed).integers(1, 7, (rounds, dice))


def failed(found):
    return {(test.kind, test.name) for test in found.tests if not test.passed}


def prizes(found):
    return {test.name: test for test in found.tests if test.kind == "prize"}


def opening(found):
    return " ".join(repr(found).split("\n\n")[1].split())


def dodging_the_point(size, share):
    """The rolls, and how often the pass line won and lost."""
    dice, point, rolls, wins, losses = random.Random(5), 0, [], 0, 0
    for _ in range(size):
        a, b = dice.randint(1, 6), dice.randint(1, 6)
        if a + b == point and dice.random() < share:
            a, b = 7 - a, 7 - b
        rolls.append((a, b))
        wins += a + b in ((point,) if point else (7, 11))
        losses += a + b in ((7,) if point else (2, 3, 12))
        if not point:
            point = a + b if a + b in (4, 5, 6, 8, 9, 10) else 0
        elif a + b in (point, 7):
            point = 0
    return np.array(rolls), wins, losses


@pytest.mark.parametrize("as_totals", [False, True])
def test_a_generator_that_dodges_the_point_fails(as_totals):
    rolls, wins, losses = dodging_the_point(30_000, 0.12)
    found = simcasino.audit(CRAPS, rolls.sum(axis=1) if as_totals else rolls)
    assert {kind for kind, _ in failed(found)} == {"table state", "prize"}
    line = prizes(found)["pass won"]
    assert (line.count, line.trials - line.count) == (wins, losses) == (3983, 4480)
    assert line.p_value == pytest.approx(2 * stats.binom.cdf(wins, wins + losses, 244 / 495))
    assert opening(found).startswith("FAIL.")
    assert "pass won in 3,983 of 8,463 decisions (47.1%), where 4,172 (49.3%)" in opening(found)
    assert "No edges are given" in repr(found)


def test_fair_craps_passes_and_each_prize_has_its_published_chance():
    found = simcasino.audit(CRAPS, fair(5000))
    assert found.passed
    chances = {name: test.expected / test.trials for name, test in prizes(found).items()}
    assert chances['fire won with "5 different points made"'] == pytest.approx(0.001639933139)
    assert chances["small won"] == pytest.approx(20049 / 760760)
    assert chances["hard_6 won"] == pytest.approx(1 / 11)
    assert chances["field won 3 to 1"] == pytest.approx(1 / 36)
    assert sum(test.level for test in found.tests) == pytest.approx(found.verdict.false_alarm)
    assert all(test.passed == (test.p_value >= test.level) for test in found.tests)


def test_the_cheat_is_found_in_its_own_group_though_the_rows_are_mixed():
    rigged, wins, _ = dodging_the_point(4000, 0.5)
    rolls = np.stack((rigged, fair(4000)), axis=1).reshape(-1, 2)
    log = pl.DataFrame({"table": ["A", "B"] * 4000, "d1": rolls[:, 0], "d2": rolls[:, 1]})
    found = simcasino.audit(CRAPS, log, by="table")
    assert [group.verdict for group in found.groups] == ["fail", "pass"]
    assert prizes(found.groups["A"])["pass won"].count == wins
    assert "In 1 of 2 groups (A)" in opening(found)


def test_six_jackpots_among_merged_totals_fail():
    chances = np.polynomial.polynomial.polypow(np.full(6, 1 / 6), 10)
    counts = np.rint(10**6 * chances).astype(int)
    counts[[-5, -1]] += [-6, 6]
    found = simcasino.audit(TEN_SIXES, pl.DataFrame({"total": range(10, 61), "count": counts}))
    assert failed(found) == {("prize", 'jackpot won with "ten sixes"')}
    truth = 2 * stats.binom.sf(5, counts.sum(), 6.0**-10)
    assert found.verdict.failures[0].p_value == pytest.approx(truth, rel=1e-6, abs=0)
    assert "56 to 60" in json.loads(found.to_json())["merged"][0]
    assert "where 0.0165 would be expected" in opening(found)


def test_a_withheld_jackpot_fails_in_the_rolls_that_a_shorter_audit_asks_for():
    def withheld(size):
        rolls, run = fair(size, 1)[:, 0], 0
        for at, face in enumerate(rolls.tolist()):
            run = run + 1 if face == 6 else 0
            if run == 5:
                rolls[at], run = 1 + at % 5, 0
        return simcasino.audit(STREAK, rolls)

    short = withheld(10_000)
    needed = prizes(short)["streak won"].rolls_needed
    assert short.passed
    assert f"could be withheld unseen: to find that takes about {needed:,} rolls" in opening(short)
    assert withheld(needed * 9 // 10).passed
    assert failed(withheld(needed)) == {("prize", "streak won")}


def test_a_bet_of_very_many_states_has_its_prizes_counted_too(monkeypatch):
    monkeypatch.setattr(_limits, "FEW_STATES", 2)
    monkeypatch.setattr(counting, "_DENSE_NODES", 2)
    won = prizes(simcasino.audit(STREAK, [6] * 11 + [1, 2]))["streak won"]
    assert (won.count, won.trials, won.expected) == (2, 4, pytest.approx(4 / 6**5))


def test_a_cheat_in_one_rare_state_fails():
    rolls = fair(12_000)
    assert simcasino.audit(MEMORY, rolls).passed
    twelves = rolls.sum(axis=1) == 12
    rolls[2:][twelves[:-2] & twelves[1:-1]] = 1
    found = simcasino.audit(MEMORY, rolls)
    assert ("table state", "a 12, b 12") in failed(found)
    assert "with a 12, b 12, the total was 2" in opening(found)


def test_counts_of_whole_rolls_test_only_the_bets_that_need_no_order():
    rows = [(a, b, 100 + 60 * (a == b == 2)) for a in range(1, 7) for b in range(1, 7)]
    found = simcasino.audit(CRAPS, pl.DataFrame(rows, ["d1", "d2", "count"], orient="row"))
    hard = prizes(found)["hard_4 won"]
    assert (hard.count, hard.trials, hard.passed) == (160, 960, False)
    assert "pass won" not in prizes(found)
    assert any("pass" in text and "order of the rolls" in text for text in found.untested)


def test_counts_of_one_dies_faces_test_its_prizes():
    game = {"dice": "1d20", "bets": {"high": {"win": "total > 10", "pays": 1}}}
    log = pl.DataFrame({"face": range(1, 21), "count": [108] * 10 + [92] * 10})
    assert prizes(simcasino.audit(game, log))["high won"].count == 920


def test_sorted_rolls_do_not_test_a_bet_that_tells_the_dice_apart():
    bets = {"first": {"win": "d1 == 6", "pays": 4}, "seven": {"win": "total == 7", "pays": 4}}
    found = simcasino.audit({"dice": "2d6", "bets": bets}, np.sort(fair(2000)))
    assert found.passed
    assert list(prizes(found)) == ["seven won"]
    assert any("first" in text and "which die is which" in text for text in found.untested)


def test_a_roll_that_the_weight_rules_out_is_refused():
    game = {"dice": "2d6", "weight": "0 if d1 == 3 and d2 == 4 else 1"}
    game["bets"] = {"seven": {"win": "total == 7", "pays": 4}}
    with pytest.raises(simcasino.InputError, match="the roll 3-4 came"):
        simcasino.audit(game, [(1, 2), (3, 4)])


def test_the_dice_are_audited_though_a_bet_is_too_large_to_compile(monkeypatch):
    monkeypatch.setattr(_limits, "GRID_ENTRIES", 3)
    found = simcasino.audit(STREAK, [6] * 40)
    assert (failed(found), found.bets) == ({("die", "d1")}, ())
    assert found.untested[0].startswith("Neither states nor prizes are tested")


def test_a_pass_with_no_resolution_says_how_many_rolls_would_give_one():
    found = simcasino.audit("d6", [1, 2])
    needed = found.dice[0].rolls_needed
    assert f"too few rolls to be sure of finding any bias. It takes about {needed}" in opening(
        found
    )
    assert simcasino.audit("d6", fair(needed // 2, 1)).dice[0].resolution is None
    assert simcasino.audit("d6", fair(needed, 1)).dice[0].resolution
    assert not simcasino.audit("d6", [6] * needed).passed


def test_edges_are_worked_out_only_when_they_are_read(monkeypatch):
    asked, recorded_edges = [], analysis.recorded_edges

    def noted(*arguments):
        asked.append(arguments)
        return recorded_edges(*arguments)

    monkeypatch.setattr(analysis, "recorded_edges", noted)
    found = simcasino.audit(STREAK, fair(20, 1))
    assert "So few rolls" in repr(found)
    assert not asked
    assert [bet["name"] for bet in json.loads(found.to_json())["bets"]] == ["streak"]
    assert len(asked) == 1
