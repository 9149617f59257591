"""Changing a game without a file, and the minimum and odds of craps."""

import json
from functools import cache

import pytest
import typer

import simcasino
from simcasino import InputError
from simcasino._cli.commands import app
from simcasino._read.game.loaded import priced_game
from support import cli, printed
from tables import loaded_game

CRAPS = loaded_game("craps")


@cache
def craps(*changes, source=CRAPS):
    return simcasino.load_game(source, changes=changes)


def minimums(game, names):
    return [priced_game(game).bet(name).minimum for name in names.split()]


def test_at_their_defaults_the_rules_keep_the_released_hash():
    for game in (CRAPS, craps("minimum=5", "odds=3-4-5x")):
        assert priced_game(game).hash == "0208b485e8737f18"


def test_the_minimum_moves_the_layout_to_legal_stakes_and_leaves_the_centre():
    game = craps("minimum=15")
    moved = "pass dont_pass come dont_come put_4 field big_6 buy_4 lay_on_win_5 place_5 place_6"
    assert minimums(game, moved) == [15] * 10 + [18]
    assert minimums(game, "hard_8 yo horn hop_1_2 fire pass_odds") == [1, 1, 4, 1, 1, 1]
    crapless = craps("minimum=15", source="crapless")
    assert minimums(crapless, "pass place_2 place_3") == [15, 16, 16]


@pytest.mark.parametrize(("odds", "taken"), [("3-4-5", [30, 40, 50]), ("5x", [50] * 3)])
def test_the_most_that_can_be_laid_wins_the_most_that_can_be_taken(odds, taken):
    def on_table_and_won(bet, point, last):
        bets = {bet: 10, f"{bet}_odds": "max"}
        rolls = [(point - 3, 3), (1, 1), last]
        ledger = simcasino.replay(craps(f"odds={odds}"), rolls, bets=bets, bankroll=500).ledger
        return 490 - ledger[1].rack, ledger[2].bankroll - 510

    assert [on_table_and_won("pass", point, (3, 4))[0] for point in (4, 5, 6)] == taken
    assert [on_table_and_won("dont_pass", point, (3, 4))[1] for point in (4, 5, 6)] == taken


def test_a_path_changes_the_game_as_a_file_would():
    changed = craps("game.bets.field.pays.12=2", "bets.pass_odds.max_odds.4=1", "limits.min=2")
    odds = {2: 1, 3: 2, 4: 1, 5: 4, 6: 5, 8: 5, 9: 4, 10: 3, 11: 2, 12: 1}
    bets = {"field": {"pays": {2: 2, 12: 2, "else": 1}}, "pass_odds": {"max_odds": odds}}
    written = simcasino.load_game({"extends": CRAPS, "limits": {"min": 2}, "bets": bets})
    assert priced_game(changed).hash == priced_game(written).hash
    assert minimums(craps("bets.hardways.limits.min=5"), "hard_4 hard_8 yo") == [5, 5, 1]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("minimun=15", 'Did you mean "minimum"?'),
        ("define.unit=1", 'does not define "unit"'),
        ("minimum", "is not KEY=VALUE"),
        ("minimum=7.50", "--set minimum=7.50: "),
        ("minimum=20000", "That is with minimum=20000."),
        ("odds=2-3-4", "--set odds=2-3-4: "),
        ("bets.feild.pays=1", 'Did you mean "field"?'),
    ],
)
def test_a_mistaken_change_is_named(change, said):
    done = cli("exact", "craps", "--set", change)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr


def test_every_command_that_takes_a_game_can_change_it():
    for name, command in typer.main.get_command(app).commands.items():
        names = {each.name for each in command.params}
        assert ("game" in names) == ("changes" in names), name


def test_reports_and_files_say_what_was_changed(tmp_path):
    command = ("sicbo", "--set", "limits.min=2", "--bet", "small")
    found = json.loads(printed("exact", *command, "--json", "--out", "out", cwd=tmp_path))
    manifest = json.loads((tmp_path / "out" / "manifest.json").read_text())
    assert found["game_changes"] == manifest["game_changes"] == {"limits.min": "2"}
    priced = printed("price", *command, "--edge", "3%", "--write", "new.yaml", cwd=tmp_path)
    assert priced.startswith("Sic Bo (limits.min=2): ")
    assert "Sic Bo (limits.min=2)" in repr(simcasino.load_game(tmp_path / "new.yaml"))


def test_the_games_least_stake_says_what_it_leaves_alone():
    [warning] = simcasino.exact(craps("limits.min=15"), bets=["pass"]).warnings
    assert "keeps its own minimum of 5" in warning
    assert 'name "minimum"' in warning


def test_a_file_is_raised_to_the_minimum_and_an_argument_is_not():
    terms = {"sessions": 2, "rounds": 1, "no_exact": True}
    found = simcasino.study(craps("minimum=15"), strategy="three_point_molly", **terms)
    assert found.bets == ("pass 15", "pass_odds 1x", "come 15", "come_odds 1x")
    assert any("bets the minimum on pass, come" in each for each in found.warnings)
    with pytest.raises(InputError, match="below the minimum of 15"):
        simcasino.study(craps("minimum=15"), bets={"pass": 10}, **terms)


@pytest.mark.parametrize(
    ("strategy", "opening"),
    [("across_regression", 640), ("squeeze_play", 440), ("triple_lux", 208)],
)
def test_the_named_systems_grow_with_the_minimum(strategy, opening):
    [first] = simcasino.replay(craps("minimum=50"), [(2, 2)], strategy=strategy).ledger
    assert first.bankroll - first.rack == opening


def test_both_rules_are_swept_for_a_player_and_for_a_table():
    """The pass line loses 7/495 of its stake, and the odds nothing."""
    vary = {"minimum": [5, 15], "define.odds": ["3-4-5", "10x"]}
    player = {"bets": {"pass": 10, "pass_odds": "max"}, "session": {"bankroll": 5000}}
    cells = simcasino.sweep(CRAPS, strategy=player, vary=vary, rounds=1, sessions=0).cells
    assert [cell.net.exact * 495 / -7 for cell in cells] == pytest.approx([10, 10, 15, 15])
    assert len({cell.game_hash for cell in cells}) == 4
    table = {"rounds": 1, "players": [player]}
    seated = simcasino.sweep(CRAPS, players=table, vary=vary, shifts=20, seed=1, workers=1).cells
    assert [cell.game_hash for cell in seated] == [cell.game_hash for cell in cells]
    assert [cell.error for cell in seated] == [None] * 4


def test_a_strategys_own_name_is_swept_without_the_games():
    player = {"define": {"odds": 1}, "bets": {"pass": "5 * odds"}}
    cells = simcasino.sweep(CRAPS, strategy=player, vary={"odds": [2]}, rounds=1, sessions=0).cells
    assert (cells[0].bets, cells[0].game_hash) == (("pass 5 * odds",), "0208b485e8737f18")


def test_a_changed_bet_loses_its_claim_unless_it_is_given_another():
    command = ("exact", "sicbo", "--bet=small", "--set=bets.small.pays=2")
    changed = cli(*command)
    assert changed.returncode == 0
    assert 'warning: --set bets.small.pays=2: bet "small" favours' in changed.stderr
    assert cli(*command, "--set=bets.small.claim.edge=1%").returncode == 1


@pytest.mark.parametrize(("game", "word"), [("sicbo", "minimum"), ("craps", "maximum")])
def test_a_limit_that_the_game_does_not_name_is_pointed_to(game, word):
    with pytest.raises(InputError, match=f'Did you mean "limits.{word[:3]}"'):
        simcasino.load_game(game, changes={word: 25})
