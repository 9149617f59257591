"""A seat's shifts, against plain loops and crapssim on the same rolls, and in every kernel."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from crapssim import Table
from crapssim.strategy import examples, odds, single_bet

from random_play import craps_strategy, random_game, random_session, random_strategy
from simcasino._analysis.house.table import table_of
from simcasino._api import inputs, player_tables
from simcasino._errors import InputError
from simcasino._exact.effort import UNASKED
from simcasino._play import keys
from simcasino._play.house import HouseJob
from simcasino._play.player import Player
from simcasino._play.shifts import Occupant
from simcasino._read.players import read_mix
from tables import loaded_game

CRAPS = loaded_game("craps")


def table_for(game, players):
    game = inputs.game_to_play(game)
    return table_of(game, read_mix(player_tables.document_of(players), game, {}), UNASKED)


def rolls_of(job, shift, count):
    blocks = job.streams.faces(job.kinds[0].player, shift)
    return np.hstack([next(blocks) for _ in range(count // 128 + 1)]).T.tolist()


def test_several_players_match_crapssims_table_player_by_player():
    theirs = {
        "pass_345_odds": single_bet.BetPassLine(10) + odds.PassLineOddsMultiplier(),
        "dont_pass_lay_odds": single_bet.BetDontPass(10) + odds.DontPassOddsMultiplier(6),
        "iron_cross": examples.IronCross(10),
        "three_point_molly": examples.ThreePointMolly(10),
    }
    terms = {"bankroll": 100_000, "play_out": False}  # crapssim counts what stands at face value
    players = [{"strategy": name, "session": terms} for name in theirs]
    job = table_for(CRAPS, {"rounds": 150, "players": players}).job(seed=3)
    ours = job.figures(range(5))
    for shift in range(5):
        table = Table()
        table.settings["field_payouts"][12] = 3
        seated = [table.add_player(100_000, each) for each in theirs.values()]
        table.fixed_run(rolls_of(job, shift, 150)[:150])
        lost = [round(100_000 - each.total_player_cash) for each in seated]
        assert [ours[keys.kind(i)]["win"][shift] for i in range(4)] == lost
        assert ours[keys.TABLE]["win"][shift] == sum(lost)


def pass_line_seat(rolls, rounds, stay, stakes):
    """Players with so many stakes, who stay so many rounds and then see their bet out."""
    served = lost = point = chips = bet = last = 0
    seated = False
    for now, total in enumerate(map(sum, rolls)):
        seated = seated and (bet or (chips and now < last))
        if not seated:
            if now >= rounds:
                return served, lost
            served, chips, last, seated = served + 1, stakes, min(now + stay, rounds), True
        bet = bet or not point
        won, beaten = (
            total in ((point,) if point else (7, 11)),
            total in ((7,) if point else (2, 3, 12)),
        )
        chips, lost = chips + bet * (won - beaten), lost + bet * (beaten - won)
        bet, point = (0, 0) if won or beaten else (bet, point or total)
    raise AssertionError("the rolls ran out")


@pytest.mark.parametrize("stay", [7, 45, 100])
def test_a_new_player_sits_down_at_the_table_as_it_stands(stay):
    """The field player leaves at any moment, and the line player only between hands."""
    line = {"bets": {"pass": 10}, "session": {"bankroll": 20, "rounds": stay}}
    late = {"bets": {"place_6": 6}, "session": {"bankroll": 6000, "rounds": 3}}
    whole = {"bets": {"place_6": 6}, "session": {"bankroll": 6000}}
    job = table_for(CRAPS, {"rounds": 100, "players": [line, late, whole]}).job(seed=1)
    ours = job.figures(range(250, 300))  # which lie on two streams
    for i, shift in enumerate(range(250, 300)):
        served, lost = pass_line_seat(rolls_of(job, shift, 200), 100, stay, stakes=2)
        seat = ours[keys.kind(0)]
        assert (seat["players"][i], seat["win"][i]) == (served, 10 * lost)
    # A place bet rests on the come-out, so each of 34 players must know where the table stands.
    assert set(ours[keys.kind(1)]["players"]) == {34}
    assert (ours[keys.kind(1)]["win"] == ours[keys.kind(2)]["win"]).all()


def random_table(rng):
    game = CRAPS if rng.random() < 0.5 else random_game(rng)
    strategy = craps_strategy(rng) if game is CRAPS else random_strategy(rng, game)
    table = table_for(game, {"rounds": 70, "players": [{"strategy": strategy}]})
    session, [kind] = random_session(rng), table.kinds
    terms = {"rounds": rng.choice([9, 40, 70]), "unlimited": False, "rebate": rng.choice([0, 1])}
    session = replace(session, stop_when=kind.subject.session.stop_when, **terms)
    return replace(kind, subject=replace(kind.subject, session=session))


def played(player, compiled, shifts=range(20)):
    job = HouseJob([Occupant(player, 2, True)], 70, seed=7)
    job.compiled = compiled
    scopes = job.figures(shifts)
    return {(scope, k): v.tolist() for scope, each in scopes.items() for k, v in each.items()}


@pytest.mark.slow
@pytest.mark.usefixtures("quick_compiling")
def test_every_kernel_plays_a_seat_alike_and_money_is_conserved():
    seen = Counter()
    for seed in range(20):
        try:
            player = random_table(random.Random(seed)).player
        except InputError:
            continue
        try:
            dealt = played(Player(player.setup, None), compiled=True)
        except InputError:
            with pytest.raises(InputError):  # the fault is the strategy's, so numpy meets it too
                played(Player(player.setup, None), compiled=False)
            continue
        seen.update(lookups=bool(player.lookup), played=1)
        assert played(Player(player.setup, None), False, range(2)) == {
            key: values[:2] for key, values in dealt.items()
        }
        if player.lookup:
            looked_up = played(player, compiled=True)
            assert played(player, compiled=False) == looked_up
            assert all(looked_up[key] == pytest.approx(dealt[key], abs=1e-6) for key in dealt)
        for figure, more in (("handle", 0), ("win", np.array(dealt[keys.TABLE, "rebate"]))):
            by_bet = [v for (scope, k), v in dealt.items() if "bet:" in scope and k == figure]
            assert (np.sum(by_bet, axis=0) == np.array(dealt[keys.TABLE, figure]) + more).all()
    assert seen["played"] >= 10
    assert seen["lookups"] >= 3
