"""`study`: estimates against closed forms, and the questions that it answers."""

import json
import math

import polars as pl
import pytest
from scipy.stats import binom

import simcasino
from simcasino import InputError, _limits
from support import ROOT

COIN = "dice: 1d5\nchip: 1\nrounds_per_hour: 50\nbets: {a: {win: total <= 2, pays: 1}}"
BUNDLED = sorted(path.stem for path in (ROOT / "configs" / "strategies").glob("*.yaml"))


@pytest.fixture
def study(write):
    """Even money on a chance of 2 in 5."""

    def play(bets=("a=1",), **options):
        return simcasino.study(write(COIN), bets=bets, **{"sessions": 20_000, "seed": 1} | options)

    return play


def near(value, truth):
    """Within twice the half-width, which is about four standard errors."""
    return abs(value.estimate - truth) <= value.high - value.low


def test_gamblers_ruin(study):
    result = study(bankroll=5, win_goal=3, rounds="unlimited")
    [found] = result.strategies
    goal = (1.5**5 - 1) / (1.5**8 - 1)
    rounds = (5 - 8 * goal) / 0.2
    truths = {"goal": goal, "ruin": 1 - goal, "ahead": goal, "rounds": rounds, "handle": rounds}
    truths |= {"net": 8 * goal - 5, "hold": 1 - 8 * goal / 5, "hours": rounds / 50}
    for key, truth in truths.items():
        assert getattr(found, key).exact == pytest.approx(truth), key
        assert near(getattr(found, key), truth), key
    assert found.theoretical_win.estimate == pytest.approx(found.handle.estimate / 5)
    assert result.passed


def test_percentiles_and_the_timeline_follow_the_binomial(study):
    [found] = study(bankroll=200, rounds=100).strategies
    for each in found.percentiles:
        truth = 100 + 2 * binom.ppf(each.percent / 100, 100, 0.4)
        assert each.bankroll.exact == truth
        assert abs(each.bankroll.estimate - truth) <= 2
    halfway = next(moment for moment in found.timeline if moment.round == 50)
    assert (halfway.p50.estimate, halfway.survival.estimate) == (190, 1)


def test_survival_and_drawdown_over_two_rounds(study):
    [found] = study(bankroll=1, rounds=2).strategies
    assert near(found.timeline[0].survival, 0.4)
    assert near(found.drawdown, 0.6 + 0.4 * 0.6)  # all but two wins fall by one


def test_strategies_are_compared_on_the_same_dice(study, write):
    double = write("bets: {a: 2}", "double.yaml")
    result = study(strategy=double, bankroll=1000, rounds=100)
    single, doubled = result.strategies
    [difference] = result.differences
    assert doubled.net.estimate == 2 * single.net.estimate
    assert difference.net.exact == pytest.approx(-20)
    assert difference.net.estimate == single.net.estimate
    half = 1.96 * math.sqrt(96 / 20_000)  # apart, the variance would be five times this
    assert (difference.net.high - difference.net.low) / 2 == pytest.approx(half, rel=0.03)


def test_the_bankroll_for_a_risk_of_ruin(study):
    """By reflection, ruin within n rounds is a sum over where a free walk would end."""

    def ruin(units):
        ends = {2 * wins - 50: binom.pmf(wins, 50, 0.4) for wins in range(51)}
        return sum(
            p if at <= -units else 1.5**units * ends.get(at + 2 * units, 0)
            for at, p in ends.items()
        )

    least = next(units for units in range(1, 51) if ruin(units) <= 0.05)
    [found] = study(rounds=50, risk="5%").strategies
    assert (found.needed.bankroll, found.needed.exact) == (least, True)
    assert found.ruin.exact == pytest.approx(ruin(least))


def test_the_bankroll_is_found_by_simulation_where_exact_values_are_out_of_reach(
    study, monkeypatch
):
    truth = study(rounds=50, risk="5%").strategies[0].needed.bankroll
    monkeypatch.setattr(_limits, "EXACT_SESSION_STATES", 1)
    needed = study(rounds=50, risk="5%").strategies[0].needed
    assert not needed.exact
    assert needed.low - 1 <= truth <= needed.high + 1


def test_the_band_of_hold_widens_when_players_share_the_dice(study):
    def band(**options):
        found = study(bankroll=100, rounds=100, hold_over=60, **options).strategies[0].hold_band
        return [found.low, found.high]

    for seats in (1, 6):
        rounds = 6000 // seats
        truth = [1 - 2 * binom.ppf(share, rounds, 0.4) / rounds for share in (0.975, 0.025)]
        assert band(seats=seats) == pytest.approx(truth, abs=2 / rounds)


def test_a_session_that_may_never_end_is_cut_short(study, monkeypatch, write):
    monkeypatch.setattr(_limits, "SESSION_CAP", 300)
    game = write(COIN.replace("<= 2", "<= 3"), "generous.yaml")
    result = simcasino.study(
        game, bets=["a=1"], bankroll=2, rounds="unlimited", sessions=2000, seed=1
    )
    [found] = result.strategies
    assert near(found.cut_short, 1 - (2 / 3) ** 2)
    assert found.ruin.exact is None
    assert "were cut short" in repr(result)


def test_precision_sets_the_sessions_from_the_exact_variance(study):
    result = study(sessions=None, precision="0.1", bankroll=200, rounds=100)
    assert result.sessions == pytest.approx(1.96**2 * 96 / 0.1**2, rel=0.03)
    assert result.strategies[0].net.high - result.strategies[0].net.low <= 0.2


def test_rows_of_sessions_add_up_to_the_summary(study):
    result = study(bankroll=10, rounds=30, sessions=70_000, rebuys=1, system="martingale")
    rows, [found] = pl.concat(result.session_frames()), result.strategies
    assert rows["session"].to_list() == list(range(1, 70_001))
    for key in ("net", "drop", "handle", "rounds", "ruin", "drawdown", "cut"):
        assert rows[key].mean() == pytest.approx(getattr(found, key).estimate), key


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_strategies_lose_handle_times_edge(name):
    game = next(g for g in ("craps3d5", "sicbo", "craps") if f"game: {g}" in text_of(name))
    result = simcasino.study(game, strategy=name, rounds=60, sessions=20_000, seed=1)
    assert result.passed
    assert near(result.strategies[0].win, result.strategies[0].theoretical_win.estimate)


def text_of(strategy):
    return (ROOT / "configs" / "strategies" / f"{strategy}.yaml").read_text()


@pytest.mark.parametrize(
    "system", ["paroli", "dalembert", "fibonacci", "labouchere", "oscars_grind"]
)
def test_no_system_beats_the_edge(study, system):
    result = study(system=system, bankroll=60, rounds=20)
    assert result.passed
    assert near(result.strategies[0].win, result.strategies[0].handle.estimate / 5)


def test_rounding_to_chips_is_no_false_alarm(write):
    game = write(COIN.replace("pays: 1", "pays: 7 to 5"))
    result = simcasino.study(game, bets=["a=1"], bankroll=100, rounds=50, sessions=20_000, seed=1)
    assert result.strategies[0].net.exact == pytest.approx(-10)  # 7 to 5 on one chip pays one
    assert result.passed


def test_money_is_in_the_games_units(write):
    game = write(COIN.replace("chip: 1", "chip: 0.25"))
    result = simcasino.study(game, bets={"a": "$2.50"}, bankroll=100, rounds=10, sessions=5)
    assert json.loads(result.to_json())["handle"]["estimate"] == 25


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bets": ["a"]}, "NAME=STAKE"),
        ({"bets": ["b=1"]}, 'no bet "b"'),
        ({"bets": None}, "say what to bet"),
        ({"system": "martingal"}, 'Did you mean "martingale"'),
        ({"rounds": 5, "hours": 1}, "Give one of them"),
        ({"shooters": 2}, "has none"),
        ({"bankroll": 10.5}, "Use 10 or 11"),
        ({"hold_over": 10, "seats": 4}, "Use 8 or 12"),
        ({"risk": "5%", "rounds": "unlimited"}, "no end"),
    ],
)
def test_bad_arguments_are_named(study, options, message):
    with pytest.raises(InputError, match=message):
        study(**options)
