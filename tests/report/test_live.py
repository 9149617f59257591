"""What the live page is given: legal stakes, chips round by round, and charts."""

from fractions import Fraction

import pytest

import simcasino
from simcasino._report.live import charts
from simcasino._report.live.felt import felt_of, priced
from simcasino._report.live.playback import playback_of

# Chips of 0.25, and limits that are no multiples of the steps.
AWKWARD = {
    "dice": "d6",
    "chip": 0.25,
    "limits": {"min": 1.75, "max": 103},
    "bets": {
        "plain": {"win": "total > 4", "pays": 1},
        "sixes": {"win": "total > 4", "pays": "7 to 6", "multiple": 1.5},
    },
}


def table_of(game):
    found = simcasino.exact(game)
    return priced(felt_of(found._game), found.bets)


def test_every_stake_that_is_offered_is_one_that_the_engine_takes():
    game = simcasino.load_game(AWKWARD)
    felt = table_of(game)
    for name, spot in felt.spots.items():
        offered = set(spot.choices(spot.nearest("0")))
        offered |= {spot.raised(stake, chip) for stake in offered for chip in felt.rack}
        for stake in offered:
            assert simcasino.exact(game, bets={name: stake}).layout.stakes == {
                name: Fraction(stake)
            }
    assert [felt.spots["sixes"].nearest(each) for each in ("1", "4.5", "999")] == [
        "3",
        "4.5",
        "102",
    ]


def test_odds_are_offered_up_to_the_limit_that_holds_on_every_point():
    spots = table_of("craps").spots
    assert spots["pass_odds"].multiples == ("1x", "2x", "3x", "max")
    assert spots["dont_pass_odds"].multiples[-2:] == ("6x", "max")
    assert [spots["pass_odds"].nearest(each) for each in ("2.5x", "4x")] == ["2.5x", "max"]


def test_a_stake_that_is_changed_or_left_out_is_told_of():
    taken, notes = table_of("craps").legal({"place_6": "10", "come_odds": "1x", "gone": "5"})
    assert taken == {"place_6": "12"}
    assert notes == [
        "come_odds rides on come, so it is left out.",
        "This game has no bet gone, so it is left out.",
        "To keep to this table's limits, place_6 is 12 (not 10).",
    ]


def test_each_bet_stands_once_and_under_its_largest_group():
    felt = table_of("craps")
    by_title = {section.title: section for section in felt.sections}
    assert sorted(bet for each in felt.sections for bet in each.bets) == sorted(felt.spots)
    assert by_title["across"].bets == tuple(f"place_{n}" for n in (4, 5, 6, 8, 9, 10))
    assert set(by_title["across"].groups) == {"inside", "outside", "across"}
    assert len(by_title["hop"].bets) == 21


@pytest.mark.parametrize(
    "play",
    [
        {"strategy": "three_point_molly"},
        {"strategy": "press_and_pull", "days": 2},
        {"strategy": "iron_cross", "rebuys": 1, "bankroll": 100},
        {"bets": {"dont_come": 5, "dont_come_odds": "max", "place_6": 6}, "system": "paroli"},
    ],
)
def test_the_chips_of_a_watched_session_add_up_to_what_the_dealer_holds(play):
    trace = simcasino.study(
        "craps", **play, rounds=80, sessions=1, trace=1, seed=1, no_exact=True
    ).trace
    scenes = playback_of(trace).scenes
    assert len(scenes) > 10
    for scene in scenes:
        played = scene.played
        decided = [each for each in played.after if each.action in ("win", "lose", "push")]
        stays = [e for e in decided if e.action == "win" and e.bet.startswith("place")]
        left = sum(each.stake for each in decided) - sum(each.stake for each in stays)
        assert sum(scene.stakes.values()) - left == played.standing


def test_the_charts_have_the_exact_chances_of_a_coin():
    coin = {"dice": "d2", "chip": 1, "bets": {"heads": {"win": "total == 1", "pays": 1}}}
    found = simcasino.study(coin, bets={"heads": 1}, bankroll=2, rounds=4, sessions=50, seed=1)
    _, finals, survival = charts.of_study(found.strategies)

    def points(chart):
        return dict(point["value"] for point in chart.options["series"][0]["data"])

    # Of 16 runs, 4 are ruined by the second toss, and 2 more by the fourth.
    assert points(finals) == pytest.approx({0: 6 / 16, 2: 5 / 16, 4: 4 / 16, 6: 1 / 16})
    assert points(survival) == pytest.approx({0: 1, 1: 1, 2: 0.75, 3: 0.75, 4: 0.625})
    assert finals.options["series"][0]["data"][1]["tip"] == "2: 31.25%"


def test_two_final_bankrolls_are_two_narrow_bars_at_those_sums():
    terms = {"bankroll": 50, "rounds": "unlimited", "win_goal": 50, "rebate": "20%"}
    found = simcasino.study("sicbo", bets={"small": 25}, **terms, sessions=50, seed=1)
    fan, finals, _ = charts.of_study(found.strategies)
    assert [point["value"][0] for point in finals.options["series"][0]["data"]] == [10, 100]
    assert finals.options["xAxis"]["min"] > 0
    assert "before any rebate" in fan.caption
