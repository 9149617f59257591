"""Groups, presses, paid(), patterns, side bets, and the bundled systems that use them."""

from fractions import Fraction as F

import pytest

import simcasino
from simcasino import InputError
from support import printed
from tables import loaded_game

CRAPS = loaded_game("craps")
ROLL_OF = {total: (total // 2, total - total // 2) for total in range(2, 13)}


def played(totals, game=CRAPS, **arguments):
    rolls = [ROLL_OF[total] for total in totals]
    return simcasino.replay(game, rolls, **{"bankroll": 1000} | arguments).ledger


def at_risk(totals, **arguments):
    """What stood on the table after each roll, where no bet is paid and taken away."""
    return [each.bankroll - each.rack for each in played(totals, **arguments)]


def nets(totals, **arguments):
    return [each.bankroll - 1000 for each in played(totals, **arguments)]


def opening(game=CRAPS, **arguments):
    return simcasino.study(game, sessions=2, rounds=1, no_exact=True, **arguments).bets


def test_44_inside_costs_2_a_shooter():
    found = simcasino.study(CRAPS, bets=["inside=44"], sessions=0, rounds=1).strategies[0]
    assert (found.name, found.bets) == (
        "inside 44",
        ("place_5 10", "place_6 12", "place_8 12", "place_9 10"),
    )
    assert found.cost.per_shooter.exact == pytest.approx(2)
    assert found.cost.per_hour.exact == pytest.approx(23.4590066)


def test_the_inside_is_off_on_the_come_out_and_covers_the_point():
    assert nets([7, 6, 6, 5, 9, 7], bets={"inside": 44}) == [0, 0, 14, 14, 28, -16]


@pytest.mark.parametrize(
    ("entry", "totals", "expected"),
    [
        ({"across": 64}, [4, 10], [64, 64]),
        ({"outside": "min"}, [4], [20]),
        ({"hardways": 8}, [3], [8]),
        ({"hard_*": 8}, [3], [32]),
        ({"inside": "10%"}, [4], [88]),
        ({"inside": "to win 14"}, [4], [44]),
        ({"inside": "50 + 20 * round"}, [4, 3, 3], [44, 66, 88]),
        ({"inside": {"system": {"ladder": [22, 66]}}}, [4, 6, 5, 3], [22, 22, 34, 44]),
    ],
    ids=str,
)
def test_a_group_shares_one_stake_and_a_pattern_stakes_each(entry, totals, expected):
    assert at_risk(totals, strategy={"bets": entry}) == expected


def test_a_stake_that_a_group_cannot_share_is_refused_with_the_nearest():
    with pytest.raises(InputError, match=r"45 on inside .* are 44 and 66"):
        opening(bets={"inside": 45})
    with pytest.raises(InputError, match='"place_5" is given twice'):
        opening(bets={"inside": 44, "outside": 40})


def test_a_group_picks_bets_and_stakes_a_layout():
    assert len(simcasino.exact(CRAPS, bets=["hardways"]).bets) == 4
    game = {"extends": CRAPS, "groups": {"centre": ["horn", "yo"]}}
    together = simcasino.exact(game, bets=["centre", "centre=10"])
    assert together.layout == simcasino.exact(CRAPS, bets=["yo", "horn=8", "yo=2"]).layout
    assert together.game_hash == "0208b485e8737f18"


def test_a_sweep_stakes_a_group_and_then_one_of_its_bets():
    vary = {"stake.place_6": [0, 30], "stake.inside": [22]}
    cells = simcasino.sweep(CRAPS, bets={"inside": 44}, vary=vary, sessions=0, rounds=1).cells
    # For each shooter, 5 on the 5 or 9 costs 1/3, and 6 on the 6 or 8 costs 1/6.
    costs = [cell.cost.per_shooter.exact for cell in cells]
    assert costs == pytest.approx([F(5, 6), F(10, 6)])


def test_an_inherited_group_can_be_mended_and_goes_with_its_bet():
    mended = {"extends": CRAPS, "groups": {"inside": ["place_[68]"]}}
    assert opening(mended, bets={"inside": 24}) == ("place_6 12", "place_8 12")
    with pytest.raises(InputError, match='no bet "inside"'):
        opening({"extends": CRAPS, "remove": ["place_5"]}, bets={"inside": 44})
    with pytest.raises(InputError, match=r'group "mine": .*no bet "plaice"'):
        simcasino.load_game({"extends": CRAPS, "groups": {"mine": ["plaice"]}})
    with pytest.raises(InputError, match='already stands for "field"'):
        simcasino.load_game({"extends": CRAPS, "groups": {"field": ["yo"]}})


def test_the_files_own_names_win_over_the_new_words():
    bet = {"win": "total == paid + groups", "pays": 5}
    game = {"extends": CRAPS, "define": {"paid": 3, "groups": 4}, "bets": {"inside": bet}}
    strategy = {
        "define": {"odds": 2},
        "counters": {"minimum": 1},
        "bets": {"inside": "odds * minimum"},
        "after_roll": [{"set": {"minimum": "paid(inside) + paid"}}],
    }
    assert nets([7, 7], game=game, strategy=strategy) == [10, 10 + 5 * 26]


@pytest.mark.parametrize(
    ("system", "stakes"),
    [
        ("press", [6, 12, 24, 48]),
        ("press:50%", [6, 6, 6, 6]),  # half of 7 is no whole unit
        ("power_press", [6, 18, 42, 96]),
    ],
)
def test_a_press_adds_each_win_in_legal_stakes(system, stakes):
    found = at_risk([4, 6, 6, 6, 3, 7, 3], bets={"place_6": 6}, system=system)
    assert found == [6, *stakes, 0, 6]


def test_a_half_press_stops_at_the_maximum():
    game = simcasino.load_game(CRAPS, changes={"limits.max": 100})
    strategy = {"bets": {"place_6": {"stake": 30, "system": {"press": "50%"}}}}
    assert at_risk([4, 6, 6, 6, 6, 6], game=game, strategy=strategy) == [30, 30, 42, 66, 96, 96]


def test_a_pressed_bet_has_exact_values():
    """Over two rolls, a 6 that works wins 7 and then 14, or a 7 takes what is up."""
    strategy = {"bets": {"place_6": {"stake": 6, "system": "press", "working": True}}}
    found = simcasino.study(CRAPS, strategy=strategy, bankroll=100, rounds=2, sessions=0)
    a_round_of_6 = F(5 * 7 - 6 * 6, 36)
    assert found.net.exact == pytest.approx(a_round_of_6 * (2 + F(5, 36)))


@pytest.mark.parametrize(
    ("asked", "rounds"),
    [
        ("paid(inside) == 14", 3),
        ("paid(place_*, inside, field) == 24", 4),  # the 9, once, and the field
        ("paid(field) == 0 and lost(field)", 3),
        ("won(place_[59])", 4),
        ("won(*) and not won(f?eld)", 3),
        ("stake(across) == 44 and up(place_* where true) == 4", 1),
    ],
)
def test_conditions_ask_about_groups_and_patterns(asked, rounds):
    bets = {"inside": 44, "field": 10}
    assert len(played([4, 3, 6, 9, 3], bets=bets, stop_when=asked)) == rounds


def test_a_pattern_that_the_strategy_does_not_bet_is_refused():
    with pytest.raises(InputError, match=r'makes no bet "hard_\*"'):
        played([4], bets={"inside": 44}, stop_when="won(hard_*)")


def test_a_short_rack_may_bet_what_is_left():
    def final(**more):
        return played([7, 3, 3], bets={"field": 10}, bankroll=14, **more)[-1].bankroll

    assert (final(), final(if_short="bet_rest")) == (4, 16)
    found = simcasino.study(CRAPS, bets={"field": 10}, if_short="bet_rest", rounds=1, sessions=0)
    assert found.bets_in_full == ("field 10 (the rest if short)",)


def test_a_side_bet_joins_a_named_strategy_and_a_plain_bet_stands_apart():
    terms = ("--strategy", "pass_345_odds", "--sessions", "0", "--rounds", "1")
    assert "Bets: pass 10, pass_odds max, yo 1." in printed(
        "study", "craps", *terms, "--side-bet", "yo=1"
    )
    both = simcasino.study(CRAPS, bets={"yo": 1}, strategy="pass_345_odds", sessions=0, rounds=1)
    assert [each.bets for each in both.strategies] == [("yo 1",), ("pass 10", "pass_odds max")]
    with pytest.raises(InputError, match="already bets on place_5"):
        opening(strategy="iron_cross", side_bets={"inside": 22})


def test_across_regresses_after_the_first_hit():
    totals = [6, 4, 5, 7, 8]  # 18 on the 4 at 10, and then 7 on the 5 at 5
    assert at_risk(totals, strategy="across_regression") == [64, 64, 32, 0, 64]
    assert nets(totals, strategy="across_regression") == [0, 18, 25, -7, -7]


def test_the_squeeze_play_spreads_out_and_comes_down():
    totals = [4, 6, 9, 10, 8, 7, 5]  # 70, 70, 90 on the 10 at 50, and 35 on the 8 at 30
    assert at_risk(totals, strategy="squeeze_play") == [220, 220, 220, 320, 160, 0, 220]
    assert nets(totals, strategy="squeeze_play") == [0, 70, 140, 230, 265, 105, 105]


def test_triple_lux_presses_three_times_and_collects():
    totals = [4, 6, 6, 6, 6, 6, 5, 7]  # the 6 pays on 6, 18, 42, 96 and 6; then 18 and 15 are up
    assert nets(totals, strategy="triple_lux") == [0, 7, 28, 77, 189, 196, 203, 203 - 44]
