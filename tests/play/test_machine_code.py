"""Machine code gives what numpy gives: every chip, every float, and every refusal."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from random_play import craps_strategy, random_game, random_session, random_strategy
from simcasino._analysis.strategy_fit import ready
from simcasino._analysis.study.subject import machine_for
from simcasino._api import inputs
from simcasino._errors import InputError
from simcasino._exact.bets import solve_bets
from simcasino._exact.theory import theory_of
from simcasino._model import expr
from simcasino._model.terms import Session
from simcasino._play.player import Player
from simcasino._play.study import StudyJob
from simcasino._play.traced import compiler
from simcasino._read.strategy.strategy import strategy_of_dict
from simcasino._session.lanes import Setup
from simcasino._session.lookup import tabulate
from tables import loaded_game, seated

CRAPS = loaded_game("craps")


def player_of(game, strategy, session):
    """With no lookup, so that a dealer plays."""
    game = inputs.game_to_play(game)
    strategy = ready(strategy_of_dict(strategy, game, ""), game)
    machine = machine_for(game, strategy)
    theory = machine.cache.get("theory", lambda: theory_of(machine, solve_bets(machine), machine))
    session = replace(session, stop_when=strategy.terms.stop_when)
    return Player(Setup(machine, strategy, session, theory), None)


def played(player, count, compiled):
    """Every array of the sessions, or the error that stopped them."""
    job = StudyJob([player], 7)
    job.compiled = compiled
    try:
        [found] = job.sessions(0, count)
    except InputError as error:
        return str(error)
    return {name: array.tolist() for name, array in vars(found).items()}


def agreed(player, count):
    assert compiler.obstacle() is None
    by_numpy, compiled = played(player, count, False), played(player, count, True)
    if isinstance(by_numpy, str) and by_numpy != compiled:
        # Several sessions have faults, and each way has met another first.
        assert isinstance(compiled, str)
        assert played(player, 1, False) == played(player, 1, True)
    else:
        assert compiled == by_numpy
    return by_numpy


def operations_in(part):
    return {part.op}.union(*map(operations_in, part.args))


@pytest.mark.usefixtures("quick_compiling")
def test_the_two_ways_agree_on_random_games_and_strategies():
    seen, used = Counter(), set()
    for seed in range(40):
        rng = random.Random(seed)
        game = random_game(rng)
        try:
            player = player_of(game, random_strategy(rng, game), random_session(rng))
        except InputError:
            continue
        found = agreed(player, 24)
        seen.update(["refused"] if isinstance(found, str) else ["played", *set(found["phase"])])
        used.update(*map(operations_in, player.setup.strategy.expressions()))
    assert seen["played"] >= 20
    assert seen["refused"] >= 1
    assert len(seen) == 5  # and each way that a session can end
    assert used >= {*expr._PLAIN, *expr._FOLDED} - {"int"}  # which the next test has
    assert used >= {"and", "or", "if", "pick", "lookup", "bit", "*", "//", "%"}


def test_the_two_ways_agree_on_a_counter_that_holds_a_truth():
    rules = [{"set": {"hot": "won(a)"}}]
    strategy = {"bets": {"a": "3 if hot else 1"}, "counters": {"hot": False}, "after_roll": rules}
    player = player_of(COIN, strategy, Session(100, 20))
    assert "int" in set().union(*map(operations_in, player.setup.strategy.expressions()))
    assert len(set(agreed(player, 20)["counts"][1])) > 3


def test_the_two_ways_agree_on_random_craps():
    for seed in range(15):
        rng = random.Random(seed)
        found = agreed(player_of(CRAPS, craps_strategy(rng), random_session(rng)), 60)
        assert not isinstance(found, str)


def test_the_two_ways_agree_where_indexes_are_not_checked(monkeypatch):
    monkeypatch.delenv("SIMCASINO_CHECK_INDEXES")
    bets = {"come": {"stake": 5, "system": "labouchere"}, "come_odds": "max", "buy_4": "5%"}
    assert len(set(agreed(player_of(CRAPS, {"bets": bets}, Session(300, 70)), 50)["phase"])) > 1


def test_strategies_that_differ_only_in_amounts_share_their_machine_code():
    def compilations(line, share, session):
        bets = {"pass": line, "field": {"stake": share, "when": f"bankroll > {line}0"}}
        before = compiler.compiled.cache_info().misses
        agreed(player_of(CRAPS, {"bets": bets}, session), 5)
        return compiler.compiled.cache_info().misses - before

    assert compilations(7, "3%", Session(100, 20, win_goal=50)) >= 1
    assert compilations(12, "1%", Session(900, 30, win_goal=15, rebuys=1)) == 0


def test_a_round_that_fails_a_guard_for_nothing_is_played_in_numpy():
    """The product is past its limit in every round, but in a branch that is never taken."""
    stake = "n * n * n // n if n < 0 else 1 + round % 3"
    strategy = {"bets": {"a": stake}, "counters": {"n": 10**9}}
    assert set(agreed(player_of(COIN, strategy, Session(100, 25)), 4)["counts"][1]) == {49}


def test_threads_that_share_a_job_give_the_result_of_one_worker():
    """They share the outlook's memo too, and this player asks it at almost every round."""
    bets = {"a": {"stake": "max(bankroll * 4 // 7, 1)", "when": "run >= 3"}}
    rules = [{"set": {"run": "min(run + 1, 3) if d1 == 2 else 0"}}]
    strategy = {"bets": bets, "counters": {"run": 0}, "after_roll": rules}
    job = StudyJob([player_of(COIN, strategy, Session(100_000, 150))], 1)
    job.compiled = True
    alone = [job.play(chunk, 3000).to_json() for chunk in range(8)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda chunk: job.play(chunk, 3000).to_json(), range(8))) == alone


@pytest.mark.parametrize(
    ("game", "strategy", "session"),
    [
        ("sicbo", "bets: {small: 10, total_9: 5}", Session(900, 3_000)),
        ("craps", "iron_cross", Session(900, 2_500, win_goal=500, play_out=False)),
        ("craps", "three_point_molly", Session(300, 2_000, stop_loss=800, rebuys=2)),
        ("craps", "bets: {pass: 10, buy_4: 23}", Session(900, 3_000, unlimited=True, shooters=90)),
        ("sicbo", "bets: {big: {stake: 1, system: martingale}}", Session(3_000, 2_001)),
        ("craps", "bets: {come: 5, come_odds: max}", Session(40, 7)),
    ],
    ids=range(6),
)
def test_a_lookup_plays_alike_in_numpy_and_in_machine_code(game, strategy, session):
    player = seated(game, strategy, session).player
    assert player.lookup
    assert max(agreed(player, 300)["counts"][0]) >= 7


def test_a_game_with_more_outcomes_than_a_byte_holds():
    game = {"dice": "1d300", "chip": 1, "bets": {"a": {"win": "d1 > 150", "pays": 1}}}
    strategy = {
        "bets": {"a": "n % 7 + 1"},
        "counters": {"n": 0},
        "after_roll": [{"set": {"n": "d1"}}],
    }
    player = player_of(game, strategy, Session(100, 50))
    assert player.setup.machine.width == 300
    assert len(set(agreed(player, 50)["bankroll"])) > 20


COIN = {"dice": "1d2", "chip": 1, "bets": {"a": {"win": "d1 == 1", "pays": 1}}}
SURE = {"dice": "1d2", "chip": 1, "bets": {"a": {"win": "d1 > 0", "pays": "999999999 to 7"}}}
LONG_SHOT = {
    "dice": "1d99",
    "chip": 1,
    "limits": {"max": 9},
    "bets": {"a": {"win": "d1 == 1", "pays": 9}},
}


def counting(rule, stake=1):
    return {"bets": {"a": stake}, "counters": {"n": 2, "seen": []}, "after_roll": [{"set": rule}]}


@pytest.mark.parametrize(
    ("game", "strategy", "cause"),
    [
        (SURE, {"bets": {"a": "50%"}}, "a win or a bankroll has passed the limit"),
        (COIN, counting({"n": "n * 1000"}), 'the counter "n" has passed the limit|this product'),
        (COIN, counting({"n": "n + 999999999999998"}), 'the counter "n" has passed the limit'),
        (COIN, counting({"n": "n - 1"}, "5 + 4 // n"), "division by zero"),
        (COIN, counting({"n": "n + 9", "seen": "seen + [n]"}), "a set holds numbers from 0"),
        (COIN, counting({"n": "n + 1"}, {"by": "n", "stake": {2: 1, 3: 2}}), "no entry for 4"),
        (LONG_SHOT, {"bets": {"a": {"stake": 1, "system": "labouchere"}}}, "a Labouchere line"),
    ],
    ids=range(7),
)
@pytest.mark.usefixtures("quick_compiling")
def test_the_two_ways_refuse_alike(game, strategy, cause, monkeypatch):
    monkeypatch.setattr("simcasino._limits.LABOUCHERE_LINE", 64)
    player = player_of(game, strategy, Session(10**9, 200))
    with pytest.raises(InputError, match=cause):
        raise InputError(agreed(player, 1))


def test_a_handle_past_the_limit_is_refused_before_it_can_wrap():
    game = {
        "dice": "1d2",
        "chip": 1,
        "bets": {"a": {"win": "d1 == 3", "push": "d1 > 0", "pays": 1}},
    }
    player = player_of(game, {"bets": {"a": 10**15}}, Session(10**15, 100_000))
    assert "handle has passed the limit" in agreed(player, 1)


def test_a_fault_in_a_round_that_is_never_played_is_no_fault():
    """Machine code plays on past ruin before it asks, and would here divide by zero."""
    rule = {"set": {"n": "n - 1", "m": "1 // n"}}
    strategy = {"bets": {"a": 10}, "counters": {"n": 2, "m": 0}, "after_roll": [rule]}
    assert agreed(player_of(COIN, strategy, Session(7, 50)), 3)["counts"][0] == [0, 0, 0]


def test_a_lookup_with_thresholds_on_money_plays_as_the_dealer_does():
    for seed in range(25):
        rng = random.Random(seed)

        def test(rng=rng):
            name, relation = (
                rng.choice(["bankroll", "rack", "net"]),
                rng.choice(["<", ">=", "==", "!="]),
            )
            return f"{name} {relation} {rng.randrange(-20, 90) / 2}"

        bets = {"pass": f"5 if {test()} else 9", "pass_odds": {"stake": "2x", "when": test()}}
        bets["place_6"] = {"stake": 6, "take_down": test()}
        by_dealer = player_of(
            CRAPS, {"bets": bets}, replace(random_session(rng), bankroll=40, decisions=None)
        )
        by_lookup = Player(by_dealer.setup, tabulate(by_dealer.setup))
        assert by_lookup.lookup
        ours, theirs = played(by_lookup, 100, False), played(by_dealer, 100, False)
        np.testing.assert_allclose(ours.pop("expected"), theirs.pop("expected"), atol=1e-9)
        assert ours == theirs
