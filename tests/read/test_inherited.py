"""What a game inherits, and what becomes of it when the game changes the terms."""

from fractions import Fraction as F

import pytest

import simcasino
from simcasino import InputError
from simcasino._analysis.terms import session_of
from simcasino._api import inputs
from simcasino._model.terms import Terms
from simcasino._read.files import bundled
from simcasino._read.game.game import read_game
from tables import bundled_game


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("extends: sicbo\nlimits: {min: 25}", "below the minimum of 25"),
        ("extends: sicbo\nremove: [small]", 'no bet "small"'),
        ("extends: sicbo\nchip: 3\nlimits: {min: 3, max: 300}", "not a multiple of 3"),
        ("extends: craps\nbets: {pass_odds: {max_odds: 1}}", "limited to 1x"),
    ],
)
def test_an_inherited_player_is_an_error_only_where_it_is_used(text, cause, write):
    path = write(text)
    assert simcasino.exact(path).passed
    bets = {"triple_1" if "sicbo" in text else "field": 30}
    assert simcasino.study(path, bets=bets, rounds=1, sessions=9, seed=1).handle.estimate == 30
    with pytest.raises(InputError, match=f"the player is inherited .*{cause}.* its own") as caught:
        simcasino.study(path, sessions=10)
    assert str(caught.value).startswith(f"{path}:1:10: ")


def test_an_inherited_strategy_likewise(write):
    base = "dice: 1d6\nbets: {a: {win: total > 4, pays: 1}}\n"
    write(base + "strategies: {low: {bets: {a: 1}}, high: {bets: {a: 50}}}", "base.yaml")
    path = write("extends: base.yaml\nlimits: {min: 25}")
    [found] = simcasino.study(path, strategy="high", rounds=1, sessions=10).strategies
    assert found.net.exact == pytest.approx(-50 / 3)
    with pytest.raises(InputError, match=r'"low" is inherited from base\.yaml'):
        simcasino.study(path, strategy="low", sessions=10)
    priced = simcasino.price(path, edge="0%", write=path.with_name("new.yaml"))
    assert "low does not fit" in priced.changes[0]
    assert simcasino.exact(priced.written).bets[0].edge == F(0)


@pytest.mark.parametrize("own", ["player: {bets: {big: 5}}", "strategies: {s: {bets: {big: 5}}}"])
def test_a_files_own_mistake_is_an_error_at_once(own, write):
    with pytest.raises(InputError, match="below the minimum of 25"):
        simcasino.exact(write(f"extends: sicbo\nlimits: {{min: 25}}\n{own}"))


def test_a_clash_with_a_bundled_game_says_where_to_mend_it(write):
    with pytest.raises(InputError, match=r"inherited: give it a new value in game\.yaml"):
        simcasino.exact(write("extends: craps\nchip: 5"))


def noted(path):
    return {bet.name: bet.notes for bet in read_game(path).bets if bet.notes}


def test_a_bet_that_keeps_a_lower_minimum_gets_a_warning(write):
    found = noted(write("extends: craps\nlimits: {min: 15}\nbets: {come: {limits: {min: 5}}}"))
    puts = {f"put_{n}" for n in (4, 5, 6, 8, 9, 10)}
    assert found.keys() == {"pass", "dont_pass", "dont_come", *puts}
    assert "own minimum of 5 from craps.yaml" in found["pass"][0]


def test_a_bet_that_keeps_a_higher_maximum_gets_a_warning(write):
    bets = "{a: {win: total > 4, pays: 1, limits: {max: 900}}, b: {win: total > 5, pays: 1}}"
    assert noted(write(f"dice: 1d6\nlimits: {{max: 100}}\nbets: {bets}", "base.yaml")) == {}
    write("extends: base.yaml\nlimits: {max: 500}", "middle.yaml")
    [(name, [note])] = noted(write("extends: middle.yaml")).items()
    assert name == "a"
    assert "maximum of 900 from base.yaml, though middle.yaml makes the game's maximum 500" in note


def test_pays_that_can_never_be_picked_get_a_warning(write):
    game = write("dice: 1d6\nbets: {a: {win: total > 5, by: total, pays: {6: 4, els: 1}}}")
    assert '"els", which are never used' in noted(game)["a"][0]


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled("game"))
def test_no_bundled_game_has_a_warning(name):
    game = bundled_game(name)
    assert [bet.name for bet in game.bets if bet.notes] == []
    assert game.notes == ()


@pytest.mark.parametrize(
    ("own", "given", "rounds"),
    [("", Terms(), None), ("rounds: 7", Terms(), 7), ("rounds: 7", Terms(shooters=2), None)],
)
def test_a_replays_default_length_gives_way_as_a_studys_does(own, given, rounds, write):
    game = read_game("craps")
    path = write(f"bets: {{pass: 10}}\nsession: {{{own}}}", "strategy.yaml")
    [strategy] = inputs.strategies(game, None, None, path)
    session = session_of(game, strategy, given, default_rounds="unlimited")
    assert (None if session.unlimited else session.rounds) == rounds


def test_what_a_math_sheet_quotes_is_kept_with_the_game(write):
    text = "extends: craps  # mine\ndefine: {naturals: [7]}\n"
    path = write(text)
    game = read_game(path)
    path.unlink()
    assert game.files == (("game.yaml", text), ("craps.yaml", bundled("game")["craps"].read_text()))
    assert ("naturals", "naturals means [7]") in game.definition_wording
    assert game.table_wording[0] == "starts with {point: 0, after_seven: true}"
    assert game.table_wording[-1] == "otherwise: set {after_seven: total == 7}"
    assert game.bet("pass").extra_wording == ("state: {mark: 0}",)
    assert game.bet("dont_pass_odds").extra_wording == ("max_odds: 6",)
