"""A player who can never bet again leaves, however the counter is written."""

import pytest

import simcasino
from tables import replay

COIN = "dice: 1d6\nchip: 1\nlimits: {min: 2}\nbets: {a: {win: total >= 4, pays: 1}}"
WIN, LOSS = (6,), (1,)


def counting(wager, counters, *rules):
    return f"bets: {{a: {{{wager}}}}}\ncounters: {{{counters}}}\nafter_roll: [{', '.join(rules)}]"


@pytest.mark.parametrize(
    "rule",
    [
        'set: {peak: "max(peak, net)"}',
        "set: {peak: net if net > peak else peak}",
        "when: net > peak, set: {peak: net}",
    ],
)
def test_a_trailing_stop_lasts_as_long_as_its_closed_form(rule, write):
    """The fall from the peak is 0, 10 or 20: T0 = 1 + p T0 + q T1, and T1 = 1 + p T0."""
    text = "bets: {small: {stake: 10, when: net > peak - 20}}\ncounters: {peak: 0}\n"
    strategy = write(f"{text}after_roll: [{{{rule}}}]", "trailing.yaml")
    found = simcasino.study(
        "sicbo", strategy=strategy, bankroll=100, rounds=10_000, sessions=4_000, seed=1
    ).strategies[0]
    q = 111 / 216
    assert found.rounds.exact == pytest.approx((1 + q) / q**2, rel=1e-9)
    assert found.rounds.estimate == pytest.approx((1 + q) / q**2, abs=0.3)  # 4 standard errors


ROUND = "{set: {n: n + 1}}"
LEAVERS = {
    "round counter": (counting("stake: 5, when: n < 3", "n: 0", ROUND), 3),
    "one round only": (counting("stake: 5, when: n == 4", "n: 0", ROUND), 5),
    "taken down": (counting("stake: 5, take_down: n >= 2", "n: 0", ROUND), 2),
    "countdown": (counting("stake: 5, when: n > 0", "n: 4", "{set: {n: n - 1}}"), 4),
    "countdown to zero": (
        counting("stake: 5, when: n != 0", "n: 4", "{when: n != 0, set: {n: n - 1}}"),
        4,
    ),
    "capped": (
        counting("stake: 5, when: n < 2 or n > 9", "n: 0", '{set: {n: "min(n + 1, 9)"}}'),
        2,
    ),
    "capped by its rule": (
        counting("stake: 5, when: n < 1 or n > 14", "n: 0", "{when: n < 10, set: {n: n + 5}}"),
        1,
    ),
    "wrapped": (
        counting("stake: 5, when: n > 2", "n: 3", ROUND, "{when: n >= 3, set: {n: 0}}"),
        1,
    ),
    "copied": (counting("stake: 5, when: m < 2", "n: 0, m: 0", "{set: {n: n + 1, m: n}}"), 3),
    "latch": (
        counting("stake: 5, when: not done", "done: 0", "{set: {done: done or lost(a)}}"),
        2,
    ),
    "flag that follows the money": (
        counting(
            "stake: 5, when: go",
            "go: 1",
            "{when: net >= 0, set: {go: 1}}",
            "{when: net < 0, set: {go: 0}}",
        ),
        3,
    ),
    "set that grows": (
        counting("stake: 5, when: len(seen) < 2", "seen: []", '{set: {seen: "seen + [total]"}}'),
        2,
    ),
    "member of a set": (
        counting("stake: 5, when: 1 not in seen", "seen: []", '{set: {seen: "seen + [total]"}}'),
        2,
    ),
    "roll out of range": (counting("stake: 5, when: n == 0", "n: 0", "{set: {n: total}}"), 1),
    "roll in a gap": (counting("stake: 5, when: n == 5", "n: 5", "{set: {n: 2 * total}}"), 1),
    "roll that is skipped": (
        counting("stake: 5, when: n == 3", "n: 3", "{set: {n: total if total != 3 else n}}"),
        1,
    ),
}


@pytest.mark.parametrize("name", LEAVERS)
def test_the_player_leaves_after_the_last_bet(name, write):
    strategy, rounds = LEAVERS[name]
    result = replay(write, write(COIN), strategy, [WIN] + [LOSS] * 9)
    assert (result.ending, result.rounds) == ("finished", rounds)


def test_a_stake_that_counts_down_ends_for_want_of_a_legal_stake(write):
    result = replay(write, write(COIN), counting("stake: 5 - n", "n: 0", ROUND), [WIN] * 9)
    assert (result.ending, result.rounds, result.net) == ("no_stake", 4, 5 + 4 + 3 + 2)


def test_a_stake_that_only_rises_ruins_a_rack_that_it_has_passed(write):
    result = replay(write, write(COIN), counting("stake: 5 + n", "n: 0", ROUND), [LOSS] * 9, 17)
    assert (result.ending, result.rounds, result.bankroll) == ("ruin", 2, 6)


def test_a_stake_that_falls_is_worth_waiting_for(write):
    result = replay(write, write(COIN), counting("stake: 9 - n", "n: 0", ROUND), [WIN] * 4, 6)
    assert (result.ending, result.bankroll) == ("rolls", 12)


def test_ruin_is_counted_alike_in_play_and_exactly(write):
    """A rack of 5 bets 5, then 6 if it won. A loss of either leaves too little for the next."""
    strategy = write(counting("stake: 5 + n, when: n < 3", "n: 0", ROUND), "rising.yaml")
    found = simcasino.study(
        write(COIN), strategy=strategy, bankroll=5, rounds=50, sessions=4_000, seed=1
    ).strategies[0]
    assert found.ruin.exact == pytest.approx(3 / 4)
    assert found.ruin.estimate == pytest.approx(3 / 4, abs=0.028)  # 4 standard errors
    assert found.rounds.exact == pytest.approx(1 + 1 / 2 + 1 / 4)


@pytest.mark.parametrize(
    ("rule", "ending"),
    [("set: {last: d1}", "rolls"), ('when: d1 != "crown", set: {last: d1}', "finished")],
)
def test_a_counter_that_holds_a_word_is_followed_too(rule, ending, write):
    game = write(
        'dice: [{faces: [crown, anchor, 3]}]\nchip: 1\nbets: {a: {win: d1 == "crown", pays: 2}}'
    )
    strategy = counting('stake: 5, when: last == "crown"', "last: crown", f"{{{rule}}}")
    assert replay(write, game, strategy, [("anchor",)] * 3).ending == ending
