"""What a replay says of the table, of its terms and of how it ended."""

import pytest

import simcasino
from simcasino import _limits
from tables import replay

BET = "bets: {a: {win: total >= 4, pays: 1}}"


def table_game(write, state, rule, bet=BET):
    return write(f"dice: 1d6\nchip: 1\ntable:\n  state: {{{state}}}\n  rules: [{rule}]\n{bet}")


@pytest.mark.parametrize(
    ("start", "shown"),
    [(2, ["left 2", "left 1", "left 0", "left 2"]), (1, ["left 1", "left 0", "left 1", "left 0"])],
)
def test_a_countdown_is_shown_from_its_start_to_zero(start, shown, write):
    game = table_game(write, f"left: {start}", f"{{set: {{left: left - 1 if left else {start}}}}}")
    assert [each.table for each in replay(write, game, "bets: {a: 1}", [(1,)] * 4).ledger] == shown


def test_a_flag_that_starts_true_is_shown_where_it_bears_on_play(write):
    game = table_game(write, "open: true", "{set: {open: total != 1}}")
    rolls = [(1,), (2,), (2,)]
    minded = replay(write, game, "bets: {a: {stake: 1, when: open}}", rolls)
    assert [each.table for each in minded.ledger] == ["open 1", "open 0", "open 1"]


def test_a_line_bet_at_craps_shows_only_the_point(write):
    ledger = replay(write, "craps", "bets: {pass: 10}", [11, 4, 7, 7]).ledger
    assert [each.table for each in ledger] == ["", "", "point 4", ""]


def test_a_replay_that_ends_for_want_of_a_legal_stake_says_so(write):
    result = replay(write, "craps", "bets: {pass: bankroll // 10}", [2] * 5, bankroll=55)
    assert (result.ending, result.rounds, result.bankroll) == ("no_stake", 2, 45)
    assert "stake had fallen below the minimum" in repr(result)


def test_a_replay_warns_of_a_bet_that_favours_the_player(write):
    game = write("dice: 1d6\nbets: {a: {win: total >= 4, pays: 2}, b: {win: total > 1, pays: 9}}")
    [warning] = replay(write, game, "bets: {a: 1}", [(6,)]).warnings
    assert 'bet "a" favours the player, by 50' in warning


def test_a_bet_that_is_too_large_to_solve_is_still_replayed(write, monkeypatch):
    monkeypatch.setattr(_limits, "CHAIN_STEPS", 0)
    assert replay(write, "craps", "bets: {pass: 10}", [4, 4]).bankroll == 110


SHORT_STAY = {"bets": {"pass": 10}, "session": {"bankroll": 100, "rounds": 1}}
TWO_SHOOTERS = [7, 4, 7, 5, 7, 7]


@pytest.mark.parametrize(
    ("options", "limit", "rounds"),
    [({}, 1, 1), ({"shooters": 2}, None, 5), ({"shooters": 2, "rounds": 3}, 3, 3)],
)
def test_shooters_lift_a_strategys_own_length_as_in_a_study(options, limit, rounds):
    replayed = simcasino.replay("craps", TWO_SHOOTERS, strategy=SHORT_STAY, **options)
    studied = simcasino.study("craps", strategy=SHORT_STAY, sessions=10, seed=1, **options)
    assert replayed.terms.rounds == studied.strategies[0].terms.rounds == limit
    assert replayed.rounds == rounds


def test_with_no_length_a_replay_plays_every_roll():
    assert simcasino.replay("craps", [(3, 4)] * 450, bets={"pass": 10}).rounds == 450
