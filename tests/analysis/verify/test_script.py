"""The test script: it reaches every prize, in the fewest rolls, with the payouts that are due."""

import csv
from fractions import Fraction

import pytest

import simcasino
from plain.expressions import changed
from plain.rules import Game, is_decisive
from random_sessions import CRAPS
from simcasino import InputError
from simcasino._read.files import bundled
from support import cli
from tables import loaded_game

WITH_BETS = [name for name in bundled("game") if not name.startswith("gofirst")]


def script(game, tmp_path, **options):
    path = tmp_path / "script.csv"
    result = simcasino.exact(game, test_script=path, **options)
    with path.open(encoding="utf-8") as file:
        return result, path, list(csv.DictReader(file))


@pytest.mark.slow
@pytest.mark.parametrize("name", WITH_BETS)
def test_a_bundled_game_verifies_its_own_script_and_not_a_corrupted_one(name, tmp_path):
    game = loaded_game(name)
    exact, path, rows = script(game, tmp_path)
    result = simcasino.verify(game, path, pays_only=True)
    assert (result.faults, result.unchecked, result.standing) == ((), 0, 0)
    assert (result.unreached, result.bets_not_played) == ((), 0)
    for bet in exact.bets:
        assert result.bets[bet.name].decisions >= len(bet.prizes)

    line = max(number for number, row in enumerate(rows, 2) if row["payout"])
    lines = path.read_text(encoding="utf-8").splitlines()
    lines[line - 1] = f"{lines[line - 1].rpartition(',')[0]},{float(rows[line - 2]['payout']) + 1}"
    path.write_text("\n".join(lines), encoding="utf-8")
    assert [each.line for each in simcasino.verify(game, path, pays_only=True).mispaid] == [line]


def test_the_fire_bets_top_prize_takes_twelve_rolls(tmp_path):
    *_, rows = script("craps", tmp_path, bets=["fire"])
    paid = {row["payout"]: int(row["round"]) for row in rows if row["payout"]}
    assert paid.keys() == {"0", "25", "250", "1000", "250000", "2500000", "10000000"}
    made = max(
        int(row["round"]) for row in rows if row["stake"] and int(row["round"]) <= paid["1000"]
    )
    assert paid["1000"] - made + 1 == 12  # six points, each set and then made


def test_a_script_that_fails_by_its_forced_rolls_is_pointed_to_pays_only(tmp_path):
    game = {"dice": "8d6", "bets": {"top": {"win": "total == 48", "pays": "9000 to 1"}}}
    _, path, _ = script(game, tmp_path)
    assert "If the rolls were forced, add pays_only=True" in " ".join(
        str(simcasino.verify(game, path)).split()
    )


def test_odds_are_at_their_least_and_at_the_most_that_the_line_allows(tmp_path):
    *_, rows = script("craps", tmp_path, bets=["pass_odds"])
    paid = {row["payout"] for row in rows if row["bet"] == "pass_odds"}
    assert paid == {"0", "2", "3", "90000", "100000", "110000"}  # 3-4-5x of 10,000 wins 60,000


@pytest.mark.parametrize("name", ["buy_4", "lay_9", "lay_on_win_5", "place_6", "three_seen"])
def test_payouts_are_the_plain_interpreters(name, tmp_path):
    *_, rows = script(CRAPS, tmp_path, bets=[name])
    game = Game(CRAPS)
    bet, table, state, stakes = game.bets[name], game.fresh_table, None, []
    for number in dict.fromkeys(row["round"] for row in rows):
        own = [row for row in rows if row["round"] == number]
        roll = (int(own[0]["d1"]), int(own[0]["d2"]))
        if own[0]["stake"]:
            state, stakes = bet.start, [Fraction(row["stake"]) for row in own]
            assert stakes == [bet.least, bet.maximum]
        due = []
        if stakes and bet.is_working(table | state):
            rule, names = bet.acting(table | state, roll)
            state = changed(state, rule, names)
            if is_decisive(rule):
                due, stakes = [bet.outlay(each) + bet.net(rule, each) for each in stakes], []
        assert [Fraction(row["payout"]) for row in own if row["payout"]] == due
        table = game.next_table(table, roll)


def test_a_prize_that_the_table_has_left_behind_is_said_to_be_left_out(tmp_path):
    game = {
        "dice": "1d6",
        "table": {"state": {"begun": False}, "rules": [{"set": {"begun": True}}]},
        "bets": {"first": {"allowed": "not begun", "win": "total == 6", "pays": "4 to 1"}},
    }
    result, *_ = script(game, tmp_path)
    assert [each.subject for each in result.warnings if "cannot go on" in each] == ["first"]


def test_another_file_is_replaced_only_by_force(tmp_path):
    _, path, _ = script("sicbo", tmp_path, bets=["small"])
    script("sicbo", tmp_path, bets=["small"])
    with pytest.raises(InputError, match="this file exists"):
        script("sicbo", tmp_path, bets=["big"])
    done = cli("exact", "sicbo", "--bet", "big", "--test-script", path, "--force")
    assert "Wrote" in done.stderr
    assert "big" in path.read_text(encoding="utf-8")
