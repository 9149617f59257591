"""Random small games, against two engines that share nothing with ours."""

import json
from fractions import Fraction

import icepool
import pytest

import interpreter
import simcasino


def chances_of(bet):
    chances = {}
    for prize in bet.prizes:
        chances[prize.net] = chances.get(prize.net, 0) + prize.probability
    return chances


def by_icepool(game, bet):
    """A state is (decided, net, the bet's own state), and a decided one absorbs."""
    dice = [icepool.Die(die["faces"], times=die["weights"]) for die in game["dice"]]

    def step(state, *roll):
        if state[0]:
            return state
        net, after = interpreter.act(bet, state[2], roll)
        return (0, Fraction(0), after) if net is None else (1, net, ())

    start = icepool.Die([(0, Fraction(0), tuple(bet.get("state", {}).values()))])
    ended = icepool.map(step, start, *dice, repeat="inf", star=False)
    return {state[1]: ended.probability(state) for state in ended if ended.quantity(state)}


@pytest.mark.parametrize("batch", range(6))
def test_random_games_agree_with_the_interpreter_and_icepool(batch, write):
    solved = 0
    for seed in range(40 * batch, 40 * batch + 40):
        game = interpreter.random_game(seed)
        path = write(json.dumps(game))
        expected = interpreter.solve(game, game["bets"]["bet"])
        if expected is None:
            with pytest.raises(simcasino.InputError, match="never be decided"):
                simcasino.exact(path)
            continue
        [bet] = simcasino.exact(path).bets
        assert (chances_of(bet), bet.rounds_per_decision) == expected, game
        assert chances_of(bet) == by_icepool(game, game["bets"]["bet"]), game
        solved += 1
    assert solved >= 25


def test_the_simulator_agrees_with_the_interpreter_on_random_games(write):
    covered = []
    for seed in range(60):
        game = interpreter.random_game(seed)
        if expected := interpreter.solve(game, game["bets"]["bet"]):
            result = simcasino.run(write(json.dumps(game)), rounds=50_000, sessions=0, seed=seed)
            edge = result.bets[0].edge
            truth = -sum(net * chance for net, chance in expected[0].items())
            assert abs(edge.estimate - truth) <= 1.25 * (edge.high - edge.low) + 1e-12  # 5 SDs
            covered.append(edge.low - 1e-12 <= truth <= edge.high + 1e-12)
    assert sum(covered) >= 0.85 * len(covered) > 30


@pytest.mark.parametrize(
    ("dice", "pool"),
    [("100d6", 100 @ icepool.d6), ("[2d4, d20]", 2 @ icepool.d4 + icepool.d20)],
    ids=["100d6", "mixed"],
)
def test_totals_match_icepool(dice, pool, write):
    result = simcasino.exact(write(f"dice: {dice}\nbets: {{odd: {{win: total % 2, pays: 1}}}}"))
    assert {each.total: each.ways for each in result.totals} == dict(pool.items())


def test_totals_of_faces_far_apart_are_counted_sparsely(write):
    game = "dice: {faces: [0, 900000000], count: 3}\nbets: {a: {win: all_same, pays: 2}}"
    assert [each.ways for each in simcasino.exact(write(game)).totals] == [1, 3, 3, 1]
