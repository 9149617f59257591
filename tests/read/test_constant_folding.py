"""Stakes and conditions are shown with what is known before play worked out."""

import pytest

import simcasino
from tables import loaded_game

CRAPS = loaded_game("craps")
UNIT = "(6 if n in [6, 8] else 5)"


def studied(entry):
    strategy = {
        "define": {"units": 2},
        "counters": {"hits": 0},
        "bets": {"place_{n}": {"for": {"n": [4, 6]}, **entry}},
    }
    return simcasino.study(CRAPS, strategy=strategy, bankroll=500, rounds=1, sessions=1, seed=1)


@pytest.mark.parametrize(
    ("stake", "on_the_four", "on_the_six"),
    [
        (f"{UNIT} * units", "10", "12"),
        (f"{UNIT} * (1 + hits)", "5 * (1 + hits)", "6 * (1 + hits)"),
        ("5 * hits if n == 4 else 12 - hits", "5 * hits", "12 - hits"),
        (f"max({UNIT}, bankroll // (n * 5))", "max(5, bankroll // 20)", "max(6, bankroll // 30)"),
        ("60 - (hits - n * 2)", "60 - (hits - 8)", "60 - (hits - 12)"),
        (
            f"2 * {UNIT} if up(place_4) else 30",
            "10 if up(place_4) else 30",
            "12 if up(place_4) else 30",
        ),
        ("to win (9 if n == 4 else 7) * hits", "to win 9 * hits", "to win 7 * hits"),
        ("30 * (1+hits)", "30 * (1+hits)", "30 * (1+hits)"),
        ("5%", "5%", "5%"),
    ],
)
def test_a_stake_is_worked_out_for_each_member(stake, on_the_four, on_the_six):
    [found] = studied({"stake": stake}).strategies
    assert found.bets == found.bets_in_full == (f"place_4 {on_the_four}", f"place_6 {on_the_six}")


def test_a_condition_keeps_only_what_can_vary():
    [found] = studied({"stake": 30, "when": "n in [6, 8] or not (point == n or hits)"}).strategies
    assert found.bets_in_full == (
        "place_4 30 (when not (point == 4 or hits))",
        "place_6 30 (when true)",
    )
