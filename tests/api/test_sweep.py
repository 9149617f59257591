"""A grid of studies."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import polars as pl
import pytest

import simcasino
from simcasino import InputError
from support import printed

SICBO, CRAPS = simcasino.load_game("sicbo"), simcasino.load_game("craps")
small = partial(simcasino.sweep, SICBO, bets={"small": 10}, rounds=20, bankroll=100)
exactly = partial(small, sessions=0)


def test_goals_are_those_of_the_gamblers_ruin():
    vary = {"stake.pass": "5..15:5", "win_goal": [30, 60]}
    result = simcasino.sweep(CRAPS, vary=vary, bankroll=30, rounds="unlimited", sessions=0)
    assert [tuple(c.values.values()) for c in result.cells[:3]] == [(5, 30), (5, 60), (10, 30)]
    for cell in result.cells:
        stake, goal = cell.values.values()
        ratio = 251 / 244
        assert cell.goal.exact == pytest.approx(
            (ratio ** (30 / stake) - 1) / (ratio ** ((30 + goal) / stake) - 1)
        )


def test_a_cell_is_the_study_with_the_same_seed():
    vary = {"system": ["flat", {"martingale": 1.5}, "labouchere"], "stop_loss": [None, 50]}
    result = small(vary=vary, sessions=700, seed=5)
    assert result.passed
    for cell, system in zip(result.cells[1::2], vary["system"], strict=True):
        strategy = {"bets": {"small": {"stake": 10, "system": system}}}
        alone = simcasino.study(
            SICBO, strategy=strategy, rounds=20, bankroll=100, stop_loss=50, sessions=700, seed=5
        )
        assert (cell.net, cell.stop_loss, cell.peak) == (alone.net, alone.stop_loss, alone.peak)
    assert result.cells[0].terms.stop_loss is None


def test_sessions_of_any_lengths_share_their_dice():
    result = small(vary={"rounds": [1, 200_000]}, stop_when="round == 1", sessions=300, seed=1)
    first, second = pl.concat(result.session_frames()).partition_by("vary.rounds")
    assert first["net"].equals(second["net"])


@pytest.mark.parametrize(
    ("key", "values", "bet", "pays", "ways"),
    [
        ("game.bets.small.pays", "1 to 1, 21 to 20", "small", [1, 1.05], 105),
        ("game.bets.total_9.pays", "6..8", "total_9", [6, 7, 8], 25),  # one of a family
    ],
)
def test_a_games_own_pays(key, values, bet, pays, ways):
    result = exactly(vary={key: values}, bets={bet: 20}, rounds=1)
    expected = [20 * (ways * (each + 1) / 216 - 1) for each in pays]
    assert [cell.net.exact for cell in result.cells] == pytest.approx(expected)
    assert len({cell.game_hash for cell in result.cells}) == len(pays)


def test_a_path_may_lead_into_a_list_or_a_mapping():
    vary = {"game.bets.field.pays.12": [2, 3], "game.bets.pass.rules.1.pays": [1, 2]}
    bets = {"field": 36, "pass": 495}
    result = simcasino.sweep(CRAPS, vary=vary, bets=bets, rounds=1, bankroll=999, sessions=0)
    assert [cell.net.exact for cell in result.cells] == pytest.approx([-9, 235, -8, 236])


def test_definitions_strategies_and_members_of_families():
    vary = {"strategy": ["press_and_pull"], "define.unit": [6, 12], "stake.place_8": [0, 18]}
    result = simcasino.sweep(CRAPS, vary=vary, rounds=2, sessions=2, no_exact=True)
    stakes = [[bet.split(" (")[0] for bet in cell.bets_in_full] for cell in result.cells]
    assert stakes[0] == ["place_6 6"]
    assert stakes[3] == ["place_6 12", "place_8 18"]


def test_a_stake_of_nothing_leaves_out_the_bet_and_its_odds():
    bets = {"field": 5, "pass": 5, "pass_odds": "2x"}
    vary = {"stake.pass": [0, 5], "stake.pass_odds": "0x..1x"}
    result = simcasino.sweep(CRAPS, bets=bets, vary=vary, rounds=1, sessions=0)
    assert [len(cell.bets) for cell in result.cells] == [1, 1, 2, 3]


def test_a_cell_that_is_not_legal_keeps_its_row():
    result = exactly(vary={"game.limits.min": [5, 15], "bankroll": [100, -1]}, rank="net")
    best, *others = result.cells
    assert (best.rank, best.error, best.net.exact < 0) == (1, None, True)
    assert ["below the minimum" in cell.error for cell in others] == [False, True, True]
    assert [cell["net"] for cell in json.loads(result.to_json())["cells"][1:]] == [None] * 3
    assert result.to_polars()["net_exact"].null_count() == 3
    assert "none (1)" in repr(result)


def test_a_cell_that_fails_in_play_keeps_its_row():
    strategy = {"define": {"n": 1}, "bets": {"small": "10 // abs(round - n) + 1"}}
    result = small(bets=None, strategy=strategy, vary={"define.n": [3, 99]}, sessions=10, seed=1)
    assert "division by zero" in result.cells[0].error
    assert result.cells[1].rounds.estimate == 20


def test_exact_cells_are_told_apart_by_any_true_gap():
    sides = [{"bets": {name: 10}} for name in ("total_9", "small", "big")]
    result = exactly(bets=None, vary={"strategy": sides}, rank="net")
    assert [cell.like_best for cell in result.cells] == [True, True, False]
    assert exactly(vary={"rounds": [1, 2]}, rank="lowest:net").cells[0].values == {"rounds": 2}


def test_the_best_of_equal_cells_is_seldom_told_apart_from_any():
    """Each face is as good as the next. Without an allowance, most seeds would find a winner."""
    game = simcasino.load_game(
        {"dice": "1d6", "bets": {"on_{n}": {"for": {"n": "1..6"}, "win": "d1 == n", "pays": 4}}}
    )
    vary = {"strategy": [{"bets": {f"on_{n}": 1}} for n in range(1, 7)]}
    terms = {"rounds": 5, "sessions": 256, "rank": "peak", "no_exact": True}
    sweep = partial(simcasino.sweep, game, vary=vary, **terms)
    wrong = sum(not all(cell.like_best for cell in sweep(seed=seed).cells) for seed in range(20))
    assert wrong <= 4  # at 5%, more comes 3 times in 1,000


def test_a_small_gap_is_seen_on_the_same_dice():
    result = small(
        vary={"stake.small": [100, 101]}, bankroll=10_000, sessions=1000, seed=1, rank="drawdown"
    )
    low, high = (cell.drawdown for cell in result.cells)
    assert high.low < low.high
    assert [cell.like_best for cell in result.cells] == [True, False]


def test_workers_and_a_checkpoint_change_nothing(tmp_path):
    sweep = partial(small, vary={"bankroll": [30, 50, 70]}, sessions=70_000, seed=1, rank="ruin")
    whole, path = sweep(workers=1).to_json(), tmp_path / "saved.json"
    assert sweep(workers=2).to_json() == whole

    def interrupt(label, done, total):
        if done >= 70_000 + 2**16:
            raise KeyboardInterrupt

    with pytest.raises(simcasino.Interrupted) as stopped:
        sweep(workers=1, checkpoint=path, progress=interrupt)
    assert [bool(cell.error) for cell in stopped.value.partial.cells] == [False, True, True]
    starts = []
    with ThreadPoolExecutor(2) as pool:
        resumed = sweep(checkpoint=path, executor=pool, progress=lambda *at: starts.append(at[1]))
    assert (resumed.to_json(), starts[0]) == (whole, 70_000 + 2**16)


def test_the_risk_is_answered_for_each_cell():
    result = exactly(vary={"stake.small": [10, 20]}, bankroll=None, risk="5%")
    first, second = (cell.needed.total for cell in result.cells)
    assert second == 2 * first == result.cells[1].terms.bankroll


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"vary": {}}, "say what to vary"),
        ({"vary": {"bankrol": [1]}}, 'Did you mean "bankroll"'),
        ({"vary": {"stake.smal": [1]}}, 'Did you mean "small"'),
        ({"vary": {"define.unit": [1]}}, 'nothing defines "unit"'),
        ({"vary": {"game.bets.smal.pays": [1]}}, 'Did you mean "small"'),
        ({"vary": {"game.bets.small.payz": [1]}}, 'Did you mean "pays"'),
        ({"vary": {"bankroll": []}}, "at least one"),
        ({"vary": ["bankroll=1,000"]}, "a comma separates"),
        ({"vary": ["bankroll=9..1"]}, "from low to high"),
        ({"vary": ["bankroll=1", "bankroll=2"]}, "varied twice"),
        ({"vary": {"bankroll": "1..1e12"}}, "2,500 cells"),
        ({"vary": {"bankroll": "1..51", "rounds": "1..50"}}, "2,550 cells"),
        ({"vary": {"bankroll": [50]}, "rank": "riun"}, 'Did you mean "ruin"'),
        ({"vary": {"bankroll": [50]}, "rank": "peak"}, "needs sessions"),
    ],
)
def test_a_mistake_in_the_grid_is_refused(given, words):
    with pytest.raises(InputError, match=re.escape(words)):
        exactly(**given)


def test_the_command_gives_json_a_page_and_tables(tmp_path):
    grid = ("--vary", "stake.small=5,10", "--vary", "bankroll=20..40:10", "--rounds", 9)
    files = ("--html", tmp_path / "page.html", "--out", tmp_path / "out", "--per-session")
    output = printed("sweep", "sicbo", *grid, "--sessions", 50, "--seed", 1, "--json", *files)
    found = json.loads(output)
    assert (found["verdict"], found["cells"][5]["values"]) == (
        "pass",
        {"stake.small": 10, "bankroll": 40},
    )
    assert pl.read_csv(tmp_path / "out" / "cells.csv")["bankroll"].to_list() == [20, 30, 40] * 2
    assert pl.read_csv(tmp_path / "out" / "sessions.csv").height == 300
    assert "Ruin by stake.small and bankroll" in (tmp_path / "page.html").read_text()


def test_one_key_is_drawn_as_a_curve():
    result = exactly(vary={"rounds": [36, 72]}, bankroll=1000)
    [line] = result.plot("net").axes[0].lines
    assert line.get_xydata().ravel() == pytest.approx([36, -10, 72, -20])
