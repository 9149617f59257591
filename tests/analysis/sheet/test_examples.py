"""What a math sheet says of each bet, held against the dealer and against sums done by hand."""

import itertools
import pickle
import random
from fractions import Fraction as F

import pytest

import simcasino
from random_play import random_game
from simcasino._analysis import exact as exact_analysis
from tables import loaded_game

CRAPS = loaded_game("craps")
ODDITIES = {
    "dice": "2d6",
    "chip": 0.5,
    "limits": {"min": 2, "max": 200},
    "bets": {
        "jackpot": {"win": "total == 12", "award": 50},
        "capped": {"win": "total == 2", "pays": 30, "max_win": 45},
        "partial": {
            "rules": [
                {"when": "all_same", "pays": "9 for 2", "event": "doubles"},
                {"when": "total == 7", "lose": "1/3"},
            ]
        },
        "long_roll": {
            "state": {"rolls": 0},
            "rules": [
                {"when": "total == 7", "lose": True},
                {"when": "rolls == 50", "pays": "100 for 1", "event": "51 or more rolls"},
                {"set": {"rolls": "rolls + 1"}},
            ],
        },
    },
}


def bet_of(game, name):
    return simcasino.exact(game, bets=[name]).bets[name]


def replayed(game, bet, example):
    """The decisions of this bet, as (round, result), when the dealer plays an example."""
    wagers = {}
    if example.beneath_stake:
        made = f"round == {example.beneath_made_before - 1}"
        wagers[bet._bet.on] = {"stake": example.beneath_stake, "when": made}
    wagers[bet.name] = {"stake": example.stake, "when": f"round == {example.made_before - 1}"}
    terms = {"strategy": {"bets": wagers}, "bankroll": 10**6, "play_out": False}
    found = simcasino.replay(game, list(example.rolls), **terms)
    assert not found.refused + found.cut
    return [
        (each.round, entry.amount)
        for each in found.ledger
        for entry in each.after
        if entry.bet == bet.name and entry.action in ("win", "lose", "push")
    ]


def one_of_each_family(game):
    return {bet._bet.family: bet for bet in simcasino.exact(game).bets}.values()


@pytest.mark.parametrize(
    "source", ["craps", "sicbo", "craps3d5", ODDITIES], ids=lambda s: str(s)[:8]
)
def test_the_dealer_settles_every_worked_example_as_it_is_told(source):
    game = loaded_game(source) if isinstance(source, str) else simcasino.load_game(source)
    for bet in one_of_each_family(game):
        assert {each.result for each in bet.examples} == {prize.result for prize in bet.prizes}
        for example in bet.examples:
            assert replayed(game, bet, example) == [(len(example.rolls), example.net)], example


def test_the_dealer_settles_the_examples_of_random_games_as_they_are_told():
    rng, settled = random.Random(1), 0
    for _ in range(12):
        try:
            game = simcasino.load_game(random_game(rng))
        except simcasino.InputError:
            continue
        for bet in simcasino.exact(game).bets:
            for example in bet.examples:
                assert replayed(game, bet, example) == [(len(example.rolls), example.net)], example
                assert bet.greatest_win is None or example.net <= bet.greatest_win
                settled += 1
    assert settled > 50


@pytest.mark.parametrize(
    ("name", "rolls"),
    [
        ("pass", {"win": 1, "lose": 1}),
        ("dont_pass", {"win": 1, "push": 1, "lose": 1}),
        ("come", {"win": 2, "lose": 2}),  # a point must be set first
        ("come_odds", {"win": 3, "push": 3, "lose": 3}),
        ("fire", {"win": 10, "lose": 2}),  # four points set and made, one more set, and a 7
        ("all", {"win": 10, "lose": 1}),
    ],
)
def test_an_example_is_a_shortest_run(name, rolls):
    shortest = {each.result: len(each.rolls) for each in reversed(bet_of(CRAPS, name).examples)}
    assert shortest == rolls


def test_a_long_run_of_one_roll_is_told_once():
    win = bet_of(ODDITIES, "long_roll").examples[0]
    assert len(win.rolls) == 51
    assert win.story == (
        'Bet 10. Roll 1-1 (total 2) 50 times: "rolls" becomes 50. Roll 1-1 (total 2). '
        "It wins 990, and the stake comes back."
    )


def test_a_prize_has_its_name_its_pays_as_written_and_its_odds():
    won, _ = bet_of(ODDITIES, "long_roll").prizes
    chance = F(5, 6) ** 51
    assert (won.event, won.pays_as_written) == ("51 or more rolls", "100 for 1")
    assert (won.one_in, won.true_odds, won.contribution) == (
        1 / chance,
        1 / chance - 1,
        100 * chance,
    )


@pytest.mark.parametrize(
    ("game", "name", "win", "stake"),
    [
        (CRAPS, "place_6", 11_662, 9_996),  # the greatest multiple of 6, at 7 to 6
        (CRAPS, "buy_4", 19_500, 10_000),
        (CRAPS, "pass_odds", 60_000, 30_000),  # 3-4-5x: never 5 times at 2 to 1
        (CRAPS, "dont_pass_odds", 50_000, 60_000),
        (ODDITIES, "jackpot", 50, 2),
        (ODDITIES, "capped", 45, 2),
        ({"dice": "1d6", "bets": {"a": {"win": "d1 == 1", "pays": 4}}}, "a", None, None),
    ],
)
def test_the_greatest_win_is_within_every_limit(game, name, win, stake):
    bet = bet_of(game, name)
    assert (bet.greatest_win, bet.greatest_win_stake) == (win, stake)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("3 < total < 11", "the total is from 4 to 10"),
        ("not 4 <= total <= 10", "the total is not from 4 to 10"),
        ("total not in [2, 4..9]", "the total is not 2 or 4 to 9"),
        ("9 <= total", "the total is at least 9"),
        ("total % 2 != 1", "the total is even"),
        ("count(6) == 0", "no die shows 6"),
        ("count([1, 2]) >= 2", "at least 2 dice show 1 or 2"),
        ("count(1) == count(2) == 1", "exactly 1 die shows 1 and exactly 1 die shows 2"),
        ("not (all_same or d1 > 4)", "the dice are not all alike and die 1 is at most 4"),
        ("d1 == 1 or d2 == 1 and d3 == 2", "die 1 is 1 or (die 2 is 1 and die 3 is 2)"),
        ("d1 + d2 > 2 * d3", "the total of dice 1 and 2 is more than 2 times die 3"),
        ("abs(d1 - d2) == 1", "the difference between die 1 and die 2 is 1"),
        ("high - low == 1", "the highest die minus the lowest die is 1"),
        ("1 == 2 or 2 == 2 and d1 == 3", "die 1 is 3"),
        (
            "not (d1 == 1 and not (d2 == 2 and d3 < 3))",
            "die 1 is not 1 or (die 2 is 2 and die 3 is less than 3)",
        ),
        ("distinct == 2", "the number of different faces is 2"),
        ("most_alike > 1", "the greatest number of dice alike is more than 1"),
        ("count(d1) == 2", "the number of dice that match die 1 is 2"),
    ],
)
def test_a_condition_in_words(condition, words):
    bet = bet_of({"dice": "3d6", "bets": {"a": {"win": condition, "pays": 1}}}, "a")
    assert bet.rules == (f"If {words}: it wins 1 to 1.", "Otherwise: it loses.")


def test_state_and_terms_in_words():
    line = bet_of(CRAPS, "pass")
    assert line.rules[0] == (
        "If the line is on its come-out roll and the total is 4, 5, 6, 8, 9 or 10: "
        "the total becomes the line's point."
    )
    assert "It may be made only when it is a come-out roll." in line.terms
    assert bet_of(CRAPS, "small").rules[2] == (
        "Otherwise, if the total is 2 to 6: the total is added to the list of totals rolled."
    )


def test_an_event_leaves_out_a_key_that_its_condition_rules_out():
    bet = {"win": "total <= 4", "by": "total", "pays": {"2, 12": 2, "else": 1}}
    assert bet_of({"dice": "2d6", "bets": {"a": bet}}, "a").prizes[0].event == "the total is 2"


@pytest.mark.parametrize("name", ["craps", "sicbo"])
def test_no_rule_is_left_in_the_file_s_notation(name):
    for bet in simcasino.exact(name).bets:
        texts = itertools.chain(bet.rules, bet.terms, (prize.event for prize in bet.prizes))
        assert not set("".join(texts)) & set("=<>[]{}"), bet.name


@pytest.mark.parametrize("command", ["exact", "run"])
def test_words_and_examples_are_worked_out_only_for_those_who_ask(monkeypatch, command):
    terms = {"rounds": 1000, "sessions": 0, "seed": 1, "workers": 1} if command == "run" else {}
    asked = []
    for name in ("worked_examples", "BetWords"):
        real = getattr(exact_analysis, name)
        monkeypatch.setattr(exact_analysis, name, lambda *a, real=real: asked.append(1) or real(*a))
    first, second = (getattr(simcasino, command)("craps3d5", **terms) for _ in range(2))
    assert "place_3" in repr(first)
    assert not asked

    copied = pickle.loads(pickle.dumps(first))
    assert asked
    assert copied == second
    assert copied.to_json() == second.to_json()
    assert copied.frames()["examples"].height == 2 * len(first.bets)
