"""Loaded games and strategies stand wherever files do, and are compiled once."""

import json
import pickle
from fractions import Fraction

import pytest

import simcasino
from random_sessions import CRAPS
from simcasino import InputError, load_game, load_strategy
from simcasino._compile import compile as compiler
from simcasino._model.cache import MOST_CACHED, Cache
from simcasino._read.files import bundled

BRIEF = {"sessions": 20, "rounds": 10, "seed": 1}
ROLLS = [(3, 4), (2, 2), (1, 3), (6, 6)] * 10
CALLS = {
    "exact": simcasino.exact,
    "run": lambda game: simcasino.run(game, rounds=1000, sessions=5, seed=1),
    "study": lambda game: simcasino.study(game, **BRIEF),
    "replay": lambda game: simcasino.replay(game, ROLLS),
    "audit": lambda game: simcasino.audit(game, ROLLS),
    "price": lambda game: simcasino.price(game, edge="3%", bets="field"),
}


def six(pays=4):
    return {"dice": "1d6", "bets": {"six": {"win": "total == 6", "pays": pays}}}


def edge(game):
    return simcasino.exact(game).bets[0].edge


@pytest.mark.parametrize("call", CALLS)
def test_a_loaded_game_gives_what_its_file_does_even_after_a_pickle(call, write):
    path = write(json.dumps(CRAPS | {"player": {"bets": {"pass": 10, "pass_odds": "2x"}}}))
    game = load_game(path)
    expected = CALLS[call](path).to_json()
    assert CALLS[call](game).to_json() == expected
    assert CALLS[call](pickle.loads(pickle.dumps(game))).to_json() == expected


def test_loading_again_gives_the_same_object_which_says_what_it_is():
    game, strategy = load_game(six()), load_strategy({"name": "Mine", "bets": {"six": 1}})
    assert load_game(game) is game
    assert load_strategy(strategy) is strategy
    assert repr(game).startswith('<LoadedGame "game": 1 die, 1 bet, hash ')
    assert repr(strategy) == '<LoadedStrategy "Mine": six>'


def test_later_changes_to_the_dict_or_the_file_do_not_reach_it(write):
    given, path = six(), write(json.dumps(six()))
    games = [load_game(given), load_game(path)]
    given["bets"]["six"]["pays"] = 1
    path.unlink()
    assert [edge(game) for game in games] == [Fraction(1, 6)] * 2
    assert edge({"extends": games[1]}) == Fraction(1, 6)


def test_a_dict_extends_a_loaded_game_at_any_depth():
    base = load_game(six())
    variant = {"extends": base, "bets": {"six": {"pays": 3}}}
    assert edge(variant) == edge({"extends": variant}) == Fraction(1, 3)
    assert edge(base) == Fraction(1, 6)
    assert variant["extends"] is base
    assert not simcasino.run(base, actual=load_game(variant), rounds=1e5, seed=1).passed


def test_the_file_beneath_a_loaded_game_is_still_not_overwritten(write):
    path = write(json.dumps(six()))
    with pytest.raises(InputError, match="is an input"):
        simcasino.study({"extends": load_game(path)}, bets={"six": 1}, checkpoint=path)


def test_a_game_without_pays_can_be_priced_or_extended_but_not_played():
    game = load_game(six(pays=None))
    assert "pays still to be set" in repr(game)
    assert simcasino.price(game, edge=Fraction(1, 6)).bets[0].options[0].edge == Fraction(1, 6)
    assert edge({"extends": game, "bets": {"six": {"pays": 5}}}) == 0
    with pytest.raises(InputError, match=r"bets\.six.*pays"):
        simcasino.study(game, bets={"six": 1})
    with pytest.raises(InputError, match="totl"):
        load_game({"dice": "1d6", "bets": {"a": {"win": "total == 1"}, "b": {"win": "totl"}}})


def test_each_set_of_bets_is_compiled_once(monkeypatch):
    compiled, search = [], compiler.BetSearch

    def counted(bet, *others):
        compiled.append(bet.name)
        return search(bet, *others)

    monkeypatch.setattr(compiler, "BetSearch", counted)
    game = load_game("craps")
    for stake in (10, 20):
        simcasino.study(game, bets={"pass": stake, "pass_odds": "2x"}, **BRIEF)
    assert compiled == ["pass", "pass_odds"]
    compiled.clear()
    simcasino.exact({"extends": "craps"})
    assert compiled.count("field") == 1


def test_only_what_was_last_used_is_kept():
    cache = Cache()
    for key in range(MOST_CACHED + 1):
        cache.get(key, lambda: "old")
        cache.get(0, lambda: "new")
    assert [cache.get(key, lambda: "new") for key in (0, 2, 1)] == ["old", "old", "new"]


def test_a_mistake_in_an_unused_bet_stops_only_the_work_that_uses_it():
    given = six()
    given["bets"]["broken"] = {"win": "total > 4", "by": "total", "pays": {5: 1}}
    game = load_game(given)
    for source in (game, given):
        assert simcasino.study(source, bets={"six": 1}, **BRIEF).sessions == 20
    for call in (
        lambda: simcasino.study(game, bets={"broken": 1}),
        lambda: simcasino.exact(game),
        lambda: simcasino.run(game),
    ):
        with pytest.raises(InputError, match="broken"):
            call()


def test_a_loaded_games_own_player_is_checked_when_it_plays():
    game = load_game({"extends": "craps", "player": {"bets": {"pass": 10, "pass_odds": "50x"}}})
    with pytest.raises(InputError, match="limited to 3x"):
        simcasino.study(game, **BRIEF)


def test_a_loaded_strategy_plays_as_its_file_does():
    loaded = pickle.loads(pickle.dumps(load_strategy("iron_cross")))
    studies = [
        simcasino.study("craps", strategy=[each, {"bets": {"pass": 5}}], **BRIEF).to_json()
        for each in (loaded, "iron_cross")
    ]
    assert studies[0] == studies[1]


def test_a_loaded_strategy_is_fitted_to_each_game():
    strategy, rolls = load_strategy({"bets": {"six": 2}}), [6, 1, 6]
    assert simcasino.replay(six(4), rolls, strategy=strategy).net == 14
    assert simcasino.replay(six(3) | {"chip": 1}, rolls, strategy=strategy).net == 10
    assert simcasino.replay(six(4) | {"player": strategy}, rolls).net == 14
    with pytest.raises(InputError, match='no bet "six"'):
        simcasino.study("craps", strategy=strategy)


@pytest.mark.parametrize("name", bundled("strategy"))
def test_every_bundled_strategy_loads(name):
    assert repr(load_strategy(name)).startswith('<LoadedStrategy "')


@pytest.mark.parametrize(
    ("given", "place"),
    [
        ({"bet": {"a": 1}}, "bet"),
        ({"bets": {}}, "bets"),
        ({"bets": {"a": "1 +"}}, "bets.a"),
        ({"bets": {"a": {"stake": 1, "wen": "x"}}}, "bets.a.wen"),
        ({"bets": {"a": {"stake": 1, "when": "(x"}}}, "bets.a.when"),
        ({"bets": {"a": {"stake": 1, "system": "martingle"}}}, "bets.a.system"),
        ({"bets": {"a": 1}, "after_roll": [{"set": {"n": "n +"}}]}, "after_roll[0].set.n"),
        ({"bets": {"a": 1}, "session": {"bankroll": "lots"}}, "session.bankroll"),
    ],
)
def test_a_strategys_keys_and_syntax_are_checked_on_loading(given, place):
    with pytest.raises(InputError) as caught:
        load_strategy(given)
    assert str(caught.value.place) == place
