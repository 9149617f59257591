"""Several strategies at a glance."""

import pytest

import simcasino
from tables import loaded_game

CRAPS = loaded_game("craps")


@pytest.fixture(scope="module")
def three():
    names = ["iron_cross", "pass_345_odds", "inside_press"]
    return simcasino.study(CRAPS, strategy=names, rounds=6, sessions=200, seed=1)


def test_one_table_leads_with_a_column_to_each(three):
    lines = repr(three).splitlines()
    assert ["Per", "session", "A", "B", "C"] in [line.split() for line in lines[:24]]
    assert len(lines) < 100


def test_a_strategy_has_one_name_in_sentences_tables_and_charts(three):
    lines = repr(three).splitlines()
    assert lines[3].startswith("A is Iron Cross. B is ")
    assert {"A: Iron Cross", "B less A, on the same dice"} <= set(lines)
    assert three.plot("survival").legends[0].get_texts()[0].get_text() == "A: Iron Cross"
    assert three.plot("bankroll: Iron Cross").get_suptitle() == "Bankroll fan: A: Iron Cross"


def test_names_that_fit_need_no_letters():
    strategies = [{"name": name, "bets": {name: 1}} for name in ("small", "big")]
    lines = repr(simcasino.study("sicbo", strategy=strategies, rounds=2, sessions=0)).splitlines()
    assert ["Per", "session", "small", "big"] in [line.split() for line in lines]
    assert {"small", "big", "big less small"} <= set(lines)


def test_a_strategy_is_described_with_its_conditions_and_its_values(three):
    iron_cross, _, press = three.strategies
    assert "place_5 20 (down when come_out or point == 5)" in iron_cross.bets_in_full
    assert press.bets_in_full[1] == "place_6 12 (ladder [1x, 1.5x, 2x], when not come_out)"


@pytest.mark.parametrize("chart", ["bankroll", "final_bankroll"])
def test_their_charts_share_axes(three, chart):
    axes = [three.plot(f"{chart}: {each.name}").axes[0] for each in three.strategies]
    assert len({(each.get_xlim(), each.get_ylim()) for each in axes}) == 1


def test_wide_figures_are_not_wrapped_inside_a_cell():
    game = {"dice": "1d2", "chip": 1, "bets": {"a": {"win": "d1 == 1", "pays": 1}}}
    result = simcasino.study(game, bets={"a": 10**11}, rounds=9, sessions=99, seed=1)
    text = repr(result)
    assert max(map(len, text.splitlines())) <= 80
    assert f"{result.final_bankroll.low:,.2f} to {result.final_bankroll.high:,.2f}" in text
