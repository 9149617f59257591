"""The highest dice, conditions on each die and pays that divide, against icepool or every roll."""

import itertools
import math
import random
from collections import Counter
from fractions import Fraction as F

import icepool
import numpy as np
import pytest

import simcasino
from interpreter import names_of
from simcasino import InputError
from simcasino._compile.compile import compile_game
from simcasino._read.game.game import read_game


def game_of(dice, win, pays=1, **more):
    return {"dice": dice, "bets": {"it": {"win": win, "pays": pays}}, **more}


def bet_of(*terms, **more):
    return simcasino.exact(game_of(*terms, **more)).bets[0]


@pytest.mark.parametrize(
    ("count", "sides", "word", "kept", "least"),
    [
        (6, 10, "highest", 3, 25),
        (4, 6, "lowest", 3, 9),
        (10, 20, "highest", 9, 110),  # ten million sets of nine faces
        (30, 10, "lowest", 4, 7),
    ],
)
def test_the_highest_and_lowest_dice_total_as_in_icepool(count, sides, word, kept, least):
    totals = getattr(icepool.d(sides), word)(count, kept)
    won = bet_of(f"{count}d{sides}", f"{word}({kept}) >= {least}").p_win
    assert won == totals.probability(">=", least)


def test_the_best_success_of_three_dice_against_that_of_two():
    ours = icepool.d20.map(lambda face: face if face <= 14 else 0).highest(3)
    theirs = icepool.d20.map(lambda face: face if face <= 12 else 0).highest(2)
    define = {
        "ours": "max(d1 if d1 <= 14 else 0, d2 if d2 <= 14 else 0, d3 if d3 <= 14 else 0)",
        "theirs": "max(d4 if d4 <= 12 else 0, d5 if d5 <= 12 else 0)",
    }
    won = bet_of("5d20", "ours > theirs", define=define).p_win
    assert won == (ours > theirs).probability(True) == F(559909, 800000)


def test_a_sum_of_conditions_on_forty_dice_costs_its_outcomes():
    hits = " + ".join(f"(d{n} >= 8)" for n in range(1, 41))
    game = game_of("40d10", f"{hits} >= 15")
    steps = compile_game(read_game(game)).outcomes.steps()
    assert max(len(step.first) for step in steps) == 40
    ways = sum(math.comb(40, k) * 3**k * 7 ** (40 - k) for k in range(15, 41))
    assert simcasino.exact(game).bets[0].p_win == F(ways, 10**40)


def test_a_product_that_overflows_is_an_error_only_where_a_rule_reaches_it():
    dice = [{"faces": [1, 10**9], "count": 2}]
    rules = [{"when": "d1 > 1", "lose": True}, {"when": "d1 * d2 > 1", "pays": 1}, {"push": True}]
    assert simcasino.exact({"dice": dice, "bets": {"it": {"rules": rules}}}).bets[0].p_win == F(
        1, 4
    )
    with pytest.raises(InputError, match="this product passes the limit"):
        bet_of(dice, "d1 * d2 > 1")


def random_number(rng, depth):
    die = f"d{rng.randint(1, 4)}"
    if not depth:
        return rng.choice([die, die, die, f"({die} > 1)", "highest(2)", "lowest(3)", "total", "2"])
    a, b, c = (random_number(rng, depth - 1) for _ in range(3))
    test = random_test(rng, depth - 1)
    forms = [f"({a} + {b} - {c})", f"max({a}, {b}, {c})", f"min({a}, {b})", f"({a} * {b})"]
    return rng.choice([*forms, f"({a} if {test} else {b})", f"({a} // {die} if {die} else 0)"])


def random_test(rng, depth):
    a, b, c = (f"{random_number(rng, depth)} {rng.choice(['>', '=='])} {n}" for n in (1, 2, 3))
    return rng.choice([a, f"{a} and {b}", f"{a} or {b}", f"({a} or not {b}) and {c}"])


@pytest.mark.parametrize("seed", range(30))
def test_every_roll_is_paid_as_python_reads_the_rules(seed):
    rng = random.Random(seed)
    dice = [{"faces": rng.sample(range(4), 3), "weights": [1, 2, n]} for n in (1, 2, 3, 4)]
    win, share = random_test(rng, rng.randint(0, 2)), random_number(rng, 1)
    game = game_of(dice, win, f"(1 + 7 / (1 + abs({share}))) for 1")

    rolls = list(itertools.product(*(die["faces"] for die in dice)))
    weights = [math.prod(each) for each in itertools.product(*(die["weights"] for die in dice))]
    nets, chances = [], Counter()
    for roll, weight in zip(rolls, weights, strict=True):
        names = names_of(roll)
        nets.append(F(7, 1 + abs(eval(share, names))) if eval(win, names) else -1)
        chances[nets[-1]] += F(weight, sum(weights))

    found = simcasino.exact(game).bets[0]
    assert {prize.net: prize.probability for prize in found.prizes} == chances
    assert not set("".join([*found.rules, *(prize.event for prize in found.prizes)])) & set("=<>")
    machine = compile_game(read_game(game))
    own = machine.bets["it"]
    columns = machine.column_of[machine.outcomes.of_rolls(np.array(rolls).T)]
    assert [own.bet.prizes[index].gain for index in own.prize[0, columns]] == nets


def test_a_slider_returns_99_percent_on_every_bet():
    under = {"for": {"n": "2..98"}, "win": "total <= n", "pays": "(99 / n) for 1"}
    bets = simcasino.exact({"dice": "1d100", "bets": {"under_{n}": under}}).bets
    assert [bet.edge for bet in bets] == [F(1, 100)] * 97
    assert bets["under_6"].prizes[0].pays_as_written == "33 for 2"


def test_the_new_forms_in_words():
    dice = [{"name": "bank", "sides": 4, "count": 3}, "1d4"]
    bet = bet_of(dice, "bank.lowest(2) > highest(2) - 2", "(15 / d4) for 2")
    assert bet.rules[0] == (
        "If the total of the 2 lowest dice among the bank dice is more than the total of the 2 "
        "highest dice minus 2: it wins (15 divided by die 4) for 2."
    )
    assert bet.prizes[1].event.endswith("die 4 is 2")
    assert bet.prizes[1].pays_as_written == "15 for 4"


def test_the_other_engines_play_them_too():
    win = "highest(2) + (d1 > 4) + (d2 > 4) >= 11"
    game = game_of("3d6", win, "(12 / lowest(2) + 1) for 1", chip=1)
    rolls = list(itertools.product(range(1, 7), repeat=3))
    random.Random(1).shuffle(rolls)  # in order, they would be slow to audit
    stake = math.lcm(*range(2, 13))  # so that no win is rounded
    gains = [F(12, sum(sorted(roll)[:2])) if eval(win, names_of(roll)) else -1 for roll in rolls]
    net = stake * sum(gains)
    assert simcasino.replay(game, rolls, bets={"it": stake}, bankroll=10**8).net == net
    [audited] = simcasino.audit(game, rolls).bets
    assert audited.edge.estimate == pytest.approx(-sum(gains) / 216)

    terms = {"seed": 1, "workers": 1}
    assert simcasino.run(game, rounds=20_000, sessions=0, **terms).passed
    strategy = {"bets": {"it": stake}, "counters": {"n": 0}}
    strategy["after_roll"] = [{"set": {"n": "highest(2)"}}]
    study = simcasino.study(
        game, strategy=strategy, bankroll=10**5, rounds=3, sessions=500, **terms
    )
    assert study.passed
    assert study.strategies[0].net.exact == pytest.approx(3 * net / 216)


def test_highest_and_lowest_may_still_be_a_game_s_own_names():
    define = {"highest": "max(d1, d2)", "lowest": 5}
    assert bet_of("3d6", "highest >= lowest", define=define).p_win == 1 - F(4, 6) ** 2


@pytest.mark.parametrize(
    ("dice", "win", "pays", "cause"),
    [
        ("3d6", "highest(4) > 9", 1, "from 1 to 3 of these dice, and not 4"),
        ("3d6", "lowest(d1) > 9", 1, "a fixed number of dice"),
        ("3d6", "highest > 9", 1, r"as in highest\(2\)"),
        ([{"faces": ["a", "b"], "count": 3}], "highest(2) > 1", 1, "needs numbers"),
        ("3d6", "total / 2 > 4", 1, "Only pays may divide exactly"),
        ("1d6", "d1 > 0", "(9 / (d1 - 1)) to 1", "on the roll 1, division by zero"),
        ("1d6", "d1 > 0", "(5 / d1) for 1", "on the roll 6, the pays return less than the stake"),
        ("1d6", "d1 > 0", "(count(d1 / 2)) to 1", "a whole number is needed"),
    ],
)
def test_a_mistake_is_named(dice, win, pays, cause):
    with pytest.raises(InputError, match=cause):
        bet_of(dice, win, pays)


def claiming(claim):
    """The bet returns 35/36, which is 97.222%."""
    return {"dice": "2d6", "bets": {"it": {"win": "total == 2", "pays": 34, "claim": claim}}}


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ({"rtp": "35/36"}, True),
        ({"rtp": "97.2%"}, True),
        ({"rtp": "97.20%"}, False),
        ({"rtp": "97%", "within": "0.23%"}, True),
        ({"rtp": "97%", "within": "0.22%"}, False),
        ({"edge": "3%", "within": "1/450"}, True),
    ],
)
def test_a_claim_may_be_a_return_with_a_tolerance(claim, holds):
    assert simcasino.exact(claiming(claim)).passed == holds


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ({"rtp": 97.2}, "Did you mean 97.2%"),
        ({"rtp": "97%", "within": 0.5}, "Did you mean 0.5%"),
        ({"within": "1%"}, "to go with it"),
    ],
)
def test_a_claim_that_would_mislead_is_refused(claim, cause):
    with pytest.raises(InputError, match=cause):
        simcasino.exact(claiming(claim))


def test_price_mends_a_claimed_return(tmp_path):
    path = tmp_path / "priced.yaml"
    simcasino.price(claiming({"rtp": "97.222%", "within": "0.003%"}), edge="1/12", write=path)
    [claim] = simcasino.exact(path).claims
    assert (claim.claimed, claim.exact, claim.holds) == ("91.667%", F(33, 36), True)
