"""In a strategy, the keys of a mapping are in the game's units, whatever its chip."""

import pytest

import simcasino
from tables import replay

GAME = "dice: 1d6\nbets: {a: {win: total >= 4, pays: 1}, b: {win: total == 1, pays: 4}}\n"


def stake_on_b(write, chip, by, keys, more=""):
    """In the second of two rounds that lose both bets, with 10 on a and 5 on b in the first."""
    strategy = f"bets:\n  a: 10\n  b: {{by: {by}, stake: {keys}}}\n{more}"
    return -replay(write, write(f"{GAME}chip: {chip}"), strategy, [(2,), (2,)]).net - 25


@pytest.mark.parametrize("chip", ["0.01", "0.25", "1", "2.5", "5"])
@pytest.mark.parametrize(
    ("by", "key"),
    [("net", "-15"), ("bankroll", "85"), ("rack", "$75"), ("bankroll / 2", "42.5")],
)
def test_a_key_of_money_is_in_the_games_units(chip, by, key, write):
    assert stake_on_b(write, chip, by, f"{{{key}: 20, else: 5}}") == 20


def test_a_stake_picks_by_another_stake(write):
    strategy = "bets: {a: 10, b: {by: stake(a), stake: {10: 20, else: 5}}}"
    assert replay(write, write(GAME), strategy, [(1,)]).net == 4 * 20 - 10


def test_a_counter_with_decimals_picks(write):
    counter = "counters: {n: 0.25}\nafter_roll: [{set: {n: n + 0.5}}]"
    assert stake_on_b(write, "1", "n", "{0.25: 5, 0.75: 20, else: 1}", counter) == 20


def test_a_condition_picks_by_true_and_false(write):
    assert stake_on_b(write, "1", "net < 0", "{true: 20, false: 5}") == 20


def test_a_missing_entry_is_shown_as_money(write):
    with pytest.raises(simcasino.InputError, match=r"no entry for -7\.50:"):
        stake_on_b(write, "0.25", "net / 2", "{0: 5}")


def test_a_key_between_two_chips_is_refused(write):
    with pytest.raises(simcasino.InputError, match=r"steps of 0\.25, so it is never 0\.3"):
        stake_on_b(write, "0.25", "net", "{0.3: 20, else: 5}")
