"""Bankrolls, round by round, against crapssim on the same rolls.

Stakes are chosen so that nothing is rounded, since crapssim does not round. Where its rules differ
from the casino's, they are set right through its own options.
"""

import random

import pytest
from crapssim import Table, bet
from crapssim.rules import CraplessRules
from crapssim.strategy import examples, odds, single_bet, tools

from tables import replay

ROLLS = 2000


def keeping(*bets):
    return tools.AggregateStrategy(*(tools.AddIfNotBet(each) for each in bets))


CASES = {
    "pass_345_odds": single_bet.BetPassLine(10) + odds.PassLineOddsMultiplier(),
    "dont_pass_lay_odds": single_bet.BetDontPass(10) + odds.DontPassOddsMultiplier(6),
    "iron_cross": examples.IronCross(10),
    "three_point_molly": examples.ThreePointMolly(10),
    "bets: {pass: 5, come: {stake: 5, when: up(come) < 2}}": examples.Pass2Come(5),
    "bets: {dont_come: 10, dont_come_odds: 3x}": single_bet.BetDontCome(10)
    + odds.DontComeOddsMultiplier(3, always_working=True),
    "bets: {come: 10, come_odds: max}": single_bet.BetCome(10) + odds.ComeOddsMultiplier(),
    "bets: {place_4: 5, place_6: 6, place_9: 10}": keeping(
        bet.Place(4, 5), bet.Place(6, 6), bet.Place(9, 10)
    ),
    "bets: {buy_4: 25, buy_6: 30, lay_10: 50, lay_5: 30}": keeping(
        bet.Buy(4, 25), bet.Buy(6, 30), bet.Lay(10, 50, True), bet.Lay(5, 30, True)
    ),
    "bets: {world: 5, horn: 4, c_and_e: 2, big_6: 10, hard_4: 1, hard_8: 2}": keeping(
        bet.World(5), bet.Horn(4), bet.CAndE(2), bet.Big6(10), bet.HardWay(4, 1), bet.HardWay(8, 2)
    ),
    "bets: {any_7: 1, any_craps: 2, two: 3, three: 4, yo: 5, boxcars: 6, hop_2_5: 7}": keeping(
        *(bet.Any7(1), bet.AnyCraps(2), bet.Two(3), bet.Three(4), bet.Yo(5), bet.Boxcars(6)),
        bet.Hop((2, 5), 7),
    ),
    "bets: {fire: 1, small: 2, tall: 3, all: 4}": keeping(
        bet.Fire(1), bet.Small(2), bet.Tall(3), bet.All(4)
    ),
}


def theirs(strategy, rolls, table):
    table.settings["field_payouts"][12] = 3
    player = table.add_player(100_000, strategy)
    for roll in rolls:
        table.fixed_run([roll])
        yield round(player.total_player_cash, 6), round(player.bankroll, 6)


def dice(seed):
    rng = random.Random(seed)
    return [(rng.randint(1, 6), rng.randint(1, 6)) for _ in range(ROLLS)]


@pytest.mark.parametrize("strategy", CASES, ids=range(len(CASES)))
def test_bankroll_and_rack_match_round_by_round(strategy, write):
    rolls = dice(list(CASES).index(strategy))
    ours = replay(write, "craps", strategy, rolls, 100_000).ledger
    assert [(r.bankroll, r.rack) for r in ours] == list(theirs(CASES[strategy], rolls, Table()))


def test_crapless_matches_round_by_round(write):
    rolls = dice(99)
    strategy = single_bet.BetPassLine(10) + single_bet.BetCome(5) + keeping(bet.Place(2, 4))
    ours = replay(write, "crapless", "bets: {pass: 10, come: 5, place_2: 4}", rolls, 100_000).ledger
    expected = theirs(strategy, rolls, Table(rules=CraplessRules()))
    assert [(r.bankroll, r.rack) for r in ours] == list(expected)
