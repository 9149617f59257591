"""Results are looked up by name as well as by number."""

import pickle
from fractions import Fraction

import pytest

import simcasino


def test_a_bet_is_found_by_name_and_by_number():
    bets = simcasino.exact("sicbo").bets
    assert bets["small"] is bets[0]
    assert bets["small"].edge == Fraction(1, 36)
    assert "small" in bets
    assert "tiny" not in bets
    assert isinstance(bets, tuple)
    assert pickle.loads(pickle.dumps(bets))["big"].name == "big"


def test_every_list_of_named_things_can_be_asked_by_name():
    game = {"dice": "1d6", "bets": {"six": {"win": "total == 6", "pays": "4 to 1"}}}
    audit = simcasino.audit(game, [1, 2, 3, 4, 5, 6] * 10)
    bold = {"name": "bold", "bets": {"six": 5}}
    study = simcasino.study(game, strategy=[{"bets": {"six": 1}}, bold], sessions=10, seed=1)
    assert audit.bets["six"].edge.exact == pytest.approx(1 / 6)
    assert audit.dice[audit.dice[0].name].rolls == 60
    assert simcasino.run(game, rounds=100, sessions=0, seed=1).bets["six"].decisions == 100
    assert simcasino.price(game, edge="10%").bets["six"].current.edge == Fraction(1, 6)
    assert study.strategies["bold"] is study.strategies[1]


@pytest.mark.parametrize("caught", [KeyError, simcasino.InputError])
def test_an_unknown_name_suggests_the_nearest(caught):
    with pytest.raises(caught, match=r'none is named "smal"\. Did you mean "small"'):
        simcasino.exact("sicbo").bets["smal"]
