"""A notice names the true cause, and appears wherever the figure does."""

import pytest

import simcasino
from tables import loaded_game

CRAPS = loaded_game("craps")
WHEEL = {
    "dice": [{"faces": ["0", "00", 1, 2]}],
    "bets": {"double": {"win": 'd1 == "00"', "pays": 2}},
}


def text_of(result):
    return " ".join(repr(result).split())


@pytest.mark.parametrize(
    ("bet", "stake", "cause"),
    [
        ("buy_4", 9, "the commission rounds to nothing, which makes the edge 0%"),
        # The win of 4.8 is paid as 4, so the edge is 6/11 - 5/11.
        ("buy_6", 4, "rounding to chips of 1 makes the edge 9.09%"),
    ],
)
def test_rounding_is_blamed_on_what_moved_the_edge(bet, stake, cause):
    found = simcasino.study(CRAPS, bets={bet: stake}, sessions=2, rounds=2)
    assert any(cause in warning for warning in found.warnings)


def test_a_bet_that_is_beaten_by_taking_it_down_is_not_drawn_as_safe():
    """It wins at once on 1 or 2, and else only loses. Taken down then, it gains 1 time in 3."""
    rules = [
        {"when": "stuck == 1", "lose": True},
        {"when": "d1 <= 2", "pays": 1},
        {"set": {"stuck": 1}},
    ]
    bet = {"state": {"stuck": 0}, "locked": False, "rules": rules}
    found = simcasino.exact({"dice": "1d6", "bets": {"down": bet}})
    assert found.bets["down"].edge > 0
    assert "takes it down at the right moment can beat down" in text_of(found)
    [bar] = found.plot().axes[0].patches
    assert bar.get_width() == pytest.approx(-1 / 3)


def test_a_mispaid_prize_is_not_called_too_rare():
    def game(pays):
        return {"dice": "1d6", "bets": {"a": {"win": "d1 <= 2", "pays": pays}}}

    found = simcasino.run(game("3 to 2"), actual=game(1), rounds=10_000, sessions=0, seed=1)
    assert "a prize never came" in text_of(found)
    assert "Play more rounds" not in text_of(found)


@pytest.mark.parametrize(
    ("rolls", "warned"), [([0, 0, 1], True), (["0", "00", 1], False), ([1], False)]
)
def test_rolls_that_may_have_lost_a_spelling_get_a_warning(rolls, warned):
    found = simcasino.replay(WHEEL, rolls, bets={"double": 1})
    assert any("these rolls have only 0" in warning for warning in found.warnings) == warned


@pytest.mark.parametrize(
    ("wager", "least"),
    [("bankroll * 2 / 100", 250), ({"stake": 10, "when": "bankroll >= 100"}, 100)],
)
def test_the_bankroll_for_a_risk_is_one_that_can_play(wager, least):
    terms = {"sessions": 300, "rounds": 5, "risk": "5%", "seed": 1}
    found = simcasino.study(CRAPS, strategy={"bets": {"pass": wager}}, **terms)
    assert found.needed.bankroll == least


def test_a_pass_with_no_exact_values_claims_only_what_was_checked():
    found = simcasino.study("sicbo", bets={"small": "2%"}, bankroll="1M", sessions=20, seed=1)
    assert found.inexact
    assert "PASS. The mean loss agrees with the exact edges" in text_of(found)


def test_a_drawdown_that_is_always_the_same_is_not_doubted():
    trailing = {
        "bets": {"small": {"stake": 10, "when": "net > best - 20"}},
        "counters": {"best": 0},
        "after_roll": [{"set": {"best": "max(best, net)"}}],
    }
    for seed in range(3):
        found = simcasino.study("sicbo", strategy=trailing, rounds=60, sessions=100, seed=seed)
        assert (found.drawdown.estimate, found.unsure) == (20, ())
