"""What must hold for any strategy on any rolls."""

from dataclasses import fields

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import simcasino
from simcasino._compile.compile import compile_game
from simcasino._model.terms import Session
from simcasino._play.dealer_kernels import DealerKernel
from simcasino._play.player import Player
from simcasino._play.study import StudyJob
from simcasino._read.strategy.strategy import read_strategy
from simcasino._read.yaml_parser import parse_yaml
from simcasino._session.dealer import Dealer
from simcasino._session.lanes import DONE, STANDING, WORTH, Setup, rack
from tables import bundled_game, loaded_game, seated

CRAPS = loaded_game("craps")
WAGERS = [
    "pass: 5, pass_odds: max",
    "dont_pass: 7, dont_pass_odds: {stake: 2x, if_short: bet_rest}",
    "come: {stake: 5, per_shooter: 2}, come_odds: 1x",
    "place_6: {stake: 6, system: paroli, take_down: point == 6}",
    "buy_4: {stake: 23, if_short: bet_rest}",
    "lay_on_win_9: {stake: 31, when: not come_out}",
    "field: {system: {ladder: [1, 3, 9], climb: loss}}",
    "put_5: 5, put_odds_5: 3",
    "tall: 1",
    "world: 5",
]
UNTABULATED = [
    "hard_8: 3%",
    "big_6: {stake: 2, system: labouchere}",
    "dont_come: {stake: 5, system: oscars_grind}",
    "yo: {stake: rack // 10, when: net < 0}",
]
SESSIONS = st.builds(
    Session,
    bankroll=st.integers(1, 150),
    rounds=st.integers(1, 80),
    win_goal=st.none() | st.integers(1, 60),
    stop_loss=st.none() | st.integers(1, 200),
    shooters=st.none() | st.integers(1, 3),
    rebuys=st.integers(0, 2),
    play_out=st.booleans(),
)


def strategies(wagers, most):
    chosen = st.lists(st.sampled_from(wagers), min_size=1, max_size=most, unique=True)
    return chosen.map(lambda parts: f"bets: {{{', '.join(parts)}}}")


def setup_of(game_name, text, session):
    """With no lookup, which is slow to give up on a counter that has no end."""
    game = bundled_game(game_name)
    strategy = read_strategy(parse_yaml(text, "inline"), game, "inline")
    bets = [wager.bet for wager in strategy.wagers]
    return Setup(compile_game(game, bets, strategy.names), strategy, session)


def assert_same(a, b):
    for field in fields(a):
        left, right = getattr(a, field.name), getattr(b, field.name)
        if field.name == "expected":
            np.testing.assert_allclose(left, right, rtol=1e-9, atol=1e-6)
        else:
            np.testing.assert_array_equal(left, right, field.name)


@settings(max_examples=30)
@given(strategies(WAGERS + UNTABULATED, 5), SESSIONS)
def test_betting_moves_no_money_and_the_rack_is_never_negative(strategy, session):
    setup = setup_of("craps", strategy, session)
    dealer = Dealer(setup, line_rows=128)
    kernel = DealerKernel(dealer, 50)
    rng = np.random.default_rng(session.bankroll)
    for _ in range(session.rounds):
        before, turn = kernel.lanes[WORTH].copy(), kernel.turn()
        dealer.bet(turn)
        assert (kernel.lanes[WORTH] == before).all()
        assert (rack(kernel.lanes) >= 0).all()
        for spots in dealer.spots.values():
            stakes, bet = np.array(spots.stakes(turn)), spots.bet
            assert ((stakes == 0) | (stakes >= bet.minimum) & (stakes % bet.multiple == 0)).all()
        dealer.settle(turn, rng.integers(setup.machine.width, size=50))
        assert (rack(kernel.lanes) >= 0).all()
        assert (kernel.lanes[STANDING] == dealer.outlays(kernel.lanes).sum(axis=0)).all()
        assert (kernel.lanes[STANDING, kernel.phase() >= DONE] == 0).all()


@settings(max_examples=30)
@given(strategies(WAGERS + UNTABULATED, 5), st.integers(1, 150), st.integers(0, 2))
def test_a_ledger_accounts_for_every_chip(strategy, bankroll, rebuys):
    rolls = np.random.default_rng(bankroll).integers(1, 7, (80, 2))
    terms = {"strategy": yaml.safe_load(strategy), "bankroll": bankroll, "rebuys": rebuys}
    rack_now = worth = bankroll
    for each in simcasino.replay(CRAPS, rolls, **terms).ledger:
        rack_now += sum(entry.amount for entry in each.before)
        assert rack_now >= 0
        changes = (e for e in (*each.before, *each.after) if e.action in ("win", "lose", "rebuy"))
        worth += sum(entry.amount for entry in changes)
        assert worth == each.bankroll == each.rack + each.standing
        rack_now = each.rack


@settings(max_examples=25)
@given(strategies(WAGERS, 2), SESSIONS)
def test_lookup_and_dealer_agree(strategy, session):
    player = seated("craps", strategy, session).player
    assert player.lookup is not None
    by_lookup, by_dealer = StudyJob([player, Player(player.setup, None)], 5).sessions(0, 300)
    assert_same(by_lookup, by_dealer)


@pytest.mark.usefixtures("quick_compiling")
@settings(max_examples=20)
@given(strategies(WAGERS + UNTABULATED, 3) | st.deferred(lambda: WAITING), SESSIONS)
def test_machine_code_and_numpy_agree(strategy, session):
    jobs = [StudyJob([Player(setup_of("craps", strategy, session), None)], 5) for _ in range(2)]
    jobs[0].compiled, jobs[1].compiled = True, False
    assert_same(*(job.sessions(0, 40)[0] for job in jobs))


def test_a_long_labouchere_line_is_kept_whole(write):
    game = write("dice: 1d10\nchip: 1\nlimits: {max: 9}\nbets: {a: {win: d1 == 1, pays: 8}}")
    player = seated(game, "bets: {a: {stake: 1, system: labouchere}}", Session(10**5, 300)).player
    job = StudyJob([player], 1)
    [played] = job.sessions(0, 1)
    line, bankroll = [1, 2, 3, 4], 10**5
    rolls = player.cup.rolls(1, (job.streams.key, 0)).take(300 * 256)[::256]
    for column in rolls:
        stake = min(line[0] + line[-1] * (len(line) > 1), 9)
        won = player.setup.machine.outcomes.example(player.setup.machine.examples[column]) == (1,)
        bankroll += 8 * stake if won else -stake
        line = (line[1:-1] or [1, 2, 3, 4]) if won else [*line, stake]
    assert len(line) > 64
    assert played.bankroll[0] == bankroll


ATOMS = st.sampled_from(
    [
        *("come_out", "point == 4", "rack > 8", "up(pass) > 0", "n == 0", "n > 1", "m == 1"),
        *("m < 1", "n < 6", "n == 7", "n < m", "net > m - 4", "n % 3 == 2", "abs(n - m) * 2 > 9"),
        *("n // 4 == 2", "n in [3, 9]", "len(seen) < 3", "8 in seen", "n in seen"),
        "(m != 0 and 12 // m == 3)",
    ]
)
CONDITIONS = st.recursive(
    ATOMS,
    lambda inner: (
        st.builds("not ({})".format, inner)
        | st.builds("({} {} {})".format, inner, st.sampled_from(["and", "or"]), inner)
    ),
    max_leaves=3,
)
COUNTING = [
    '{when: won(field), set: {n: "min(n + 1, 3)"}}',
    "{when: shooter_out, set: {n: 0}}",
    "{when: lost(pass) or total == 2, set: {n: 2}}",
    "{when: total == 8 and n == 0, set: {m: 1 - m}}",
    "{when: lost(field), set: {m: 1}}",
    "{set: {n: n + 1}}",
    "{when: n != 0, set: {n: n - 1}}",
    "{when: n < 5 and total > 6, set: {n: n + 3}}",
    "{when: n >= 8, set: {n: 0, m: n}}",
    '{set: {m: "max(m, net)"}}',
    "{when: net < m, set: {m: net}}",
    "{set: {m: m - 1 if come_out else m}}",
    "{set: {n: total if total != 7 else n}}",
    "{when: point == 6, set: {m: count(n)}}",
    "{when: net < -3, set: {m: 4}}",
    '{set: {seen: "seen + [total]"}}',
    '{when: total == 12, set: {seen: "[3] if n > 2 else [8, 9]"}}',
    '{when: total == 5, set: {seen: "seen + [n % 10]"}}',
]
STAKES = st.builds("2 if {} else 9".format, CONDITIONS) | st.sampled_from(
    ["n", "20 - n", "m * n", "len(seen) * 3"]
)
WAITING = st.builds(
    """
    bets:
      pass: {{stake: 7, when: "{}"}}
      field: {{stake: "{}", when: "{}", take_down: "{}"}}
    counters: {{n: 0, m: 0, seen: []}}
    after_roll: [{}]
    """.format,
    CONDITIONS,
    STAKES,
    CONDITIONS,
    CONDITIONS,
    st.lists(st.sampled_from(COUNTING), min_size=1, max_size=5, unique=True).map(", ".join),
)


@pytest.mark.slow
@settings(max_examples=60)
@given(WAITING)
def test_no_session_is_ended_while_waiting_could_bring_a_bet(strategy):
    """A dealer who never sends anyone away must end every session on the same bankroll."""
    setup = setup_of("craps", strategy, Session(15, 60))
    rolls = np.random.default_rng(1).integers(setup.machine.width, size=(60, 100))
    usual, patient = (DealerKernel(Dealer(setup), 100) for _ in range(2))
    patient.dealer.outlook.cheapest = lambda turn, enough: 0 * enough
    for kernel in (usual, patient):
        kernel.play(rolls)
    assert usual.lanes[WORTH].tolist() == patient.lanes[WORTH].tolist()


@settings(max_examples=15)
@given(WAITING)
def test_when_a_player_leaves_does_not_depend_on_the_other_lanes(strategy):
    setup = setup_of("craps", strategy, Session(15, 20))
    rolls = np.random.default_rng(1).integers(setup.machine.width, size=(20, 50))
    many, one = DealerKernel(Dealer(setup), 50), DealerKernel(Dealer(setup), 1)
    many.play(rolls)
    one.play(rolls[:, :1])
    assert many.counts[:, 0].tolist() == one.counts[:, 0].tolist()
