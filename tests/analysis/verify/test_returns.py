"""The return of a log, a summary or a table of counts, and the report of each."""

import itertools
import json
from collections import Counter

import numpy as np
import polars as pl
import pytest
from scipy.stats import binom

import simcasino
from calibration import vendors
from simcasino import InputError
from support import cli
from tables import loaded_game

sicbo = loaded_game("sicbo")
craps = loaded_game("craps")
ROUNDS = 8000  # with fewer, the audit must enumerate tables, which is slow
SMALL = 105 / 216
TEN_SIXES = {
    "dice": "10d6",
    "chip": 1,
    "bets": {
        "jackpot": {
            "rules": [
                {"when": "total == 60", "award": 10_000_000, "event": "ten sixes"},
                {"when": "total >= 50", "pays": "100 for 1", "event": "50 to 59"},
                {"when": "total >= 45", "pays": "10 for 1", "event": "45 to 49"},
                {"lose": True},
            ]
        }
    },
}


def rolls(rounds, seed=1):
    return np.random.default_rng(seed).integers(1, 7, (3, rounds))


def binomial_p(wins, trials, chance):
    return min(1, 2 * min(binom.cdf(wins, trials, chance), binom.sf(wins - 1, trials, chance)))


@pytest.fixture(scope="module")
def herd():
    """Thirty players on small, who all win or lose together."""
    return simcasino.verify(sicbo, vendors.herd(ROUNDS, np.random.default_rng(1)))


def test_players_on_one_roll_count_as_one_trial(herd):
    small = herd.bets["small"]
    wins = int(small.paid) // 600
    assert (herd.passed, herd.rounds, small.decisions) == (True, ROUNDS, 30 * ROUNDS)
    assert small.p_value == pytest.approx(binomial_p(wins, ROUNDS, SMALL), rel=1e-3)
    assert small.returned.exact == pytest.approx(35 / 36)
    likely = binom.ppf([0.025, 0.975], ROUNDS, SMALL) * 2 / ROUNDS
    assert [small.expected_low, small.expected_high] == pytest.approx(likely, abs=2e-4)


def test_bets_that_hedge_each_other_have_a_narrow_range_in_all():
    stakes = {bet: np.full((1, ROUNDS), 10) for bet in ("small", "big")}
    total = simcasino.verify(sicbo, vendors.one_roll_log(rolls(ROUNDS), stakes)).total
    triples = binom.ppf([0.975, 0.025], ROUNDS, 1 / 36)
    assert [total.expected_low, total.expected_high] == pytest.approx(
        1 - triples / ROUNDS, abs=1e-4
    )


def test_mixed_stakes_on_skewed_prizes_have_nearly_the_exact_p_value():
    every = np.array(list(itertools.product(range(1, 7), repeat=3))).T
    rng = np.random.default_rng(2)  # not that of the rolls
    stakes = {
        "single_2": rng.integers(1, 30, (1, ROUNDS)),
        "triple_6": rng.integers(0, 2, (1, ROUNDS)),
    }
    found = simcasino.verify(sicbo, vendors.one_roll_log(rolls(ROUNDS), stakes)).total
    spectrum = np.ones(2**17 + 1, complex)
    layouts = Counter(zip(*(each[0].tolist() for each in stakes.values()), strict=True))
    for layout, times in layouts.items():
        back = sum(s * vendors.comes_back(b, every) for s, b in zip(layout, stakes, strict=True))
        spectrum *= np.fft.rfft(np.bincount(back) / 216, 2**18) ** times
    chances, paid = np.fft.irfft(spectrum), int(found.paid)
    exact = 2 * min(chances[: paid + 1].sum(), chances[paid:].sum())
    assert found.p_value == pytest.approx(exact, rel=0.03)


def test_the_design_is_that_of_the_very_stakes_with_their_rounding():
    game = {"dice": "1d6", "chip": 1, "bets": {"high": {"win": "total > 4", "pays": "3 to 2"}}}
    log = pl.DataFrame({"round": [1, 2], "d1": 1, "bet": "high", "stake": [1, 2], "payout": 0})
    assert simcasino.verify(game, log).total.returned.exact == pytest.approx((2 + 5) / 3 / 3)


def test_a_bet_that_lasts_is_tested_by_its_decisions():
    log = vendors.craps_log({"pass"}, 4000, np.random.default_rng(1))
    line = simcasino.verify(craps, log).bets["pass"]
    assert line.returned.exact == pytest.approx(488 / 495)
    half_width = 1.96 / line.decisions**0.5
    assert line.expected_high - line.expected_low == pytest.approx(2 * half_width, rel=0.05)


def test_a_player_who_takes_down_every_good_bet_is_no_sign_of_a_fault():
    """A don't pass that comes down on any point is decided only on the come-out: 3 wins in 12."""
    rows, point = [], 0
    for number, (first, second) in enumerate(rolls(6000)[:2].T.tolist(), 1):
        total = first + second
        back = {2: 20, 3: 20, 7: 0, 11: 0}.get(total, 10)
        rows.append((number, first, second, *((None,) * 3 if point else ("dont_pass", 10, back))))
        if point:
            point = 0 if total in (point, 7) else point
        else:
            point = total if total in (4, 5, 6, 8, 9, 10) else 0
    log = pl.DataFrame(rows, ["round", "d1", "d2", "bet", "stake", "payout"], orient="row")
    result = simcasino.verify(craps, log)
    assert result.passed
    assert result.taken_down > result.total.decisions
    assert result.total.expected_low < 7 / 12 < result.total.expected_high < 0.8


def test_dice_that_turn_against_large_stakes_fail_though_their_rolls_are_fair():
    log = vendors.against_large_stakes(8000, np.random.default_rng(1))
    result = simcasino.verify(sicbo, log)
    assert all(test.passed for test in result.dice_tests)
    findings = [check.finding for check in result.verdict.failures]
    large = (log["stake"] == 100).sum()
    assert f"the dice favoured the house in the {large} rounds with the most at stake" in findings


def test_loaded_dice_fail_once_for_each_round_though_every_payout_is_right():
    loaded = rolls(ROUNDS)
    loaded[0, ::10] = 6
    log = vendors.one_roll_log(loaded, {"small": np.full((2, ROUNDS), 10)})
    result = simcasino.verify(sicbo, log)
    assert [
        test.trials for test in result.dice_tests if test.kind == "die" and not test.passed
    ] == [ROUNDS]
    assert not result.passed
    assert simcasino.verify(sicbo, log, pays_only=True).passed


def test_bets_that_read_too_many_dice_to_list_get_a_bound_in_all():
    aside = {"name": "bolt_{n}", "for": {"n": "1..3"}, "sides": 60, "aside": True}
    bet = {"for": {"n": "1..3"}, "win": "total > 3", "pays": "(bolt_{n}) to 30"}
    game = {"dice": ["1d6", aside], "chip": 1, "bets": {"high_{n}": bet}}
    rng, rows = np.random.default_rng(1), []
    for number in range(1, 3001):
        face, bolts = int(rng.integers(1, 7)), rng.integers(1, 61, 3).tolist()
        for n, bolt in enumerate(bolts, 1):
            rows.append((number, face, *bolts, f"high_{n}", 30, 30 + bolt if face > 3 else 0))
    titles = ["round", "d1", "bolt_1", "bolt_2", "bolt_3", "bet", "stake", "payout"]
    result = simcasino.verify(game, pl.DataFrame(rows, titles, orient="row"))
    assert result.passed
    assert (result.total.bound, result.bets[0].bound) == (True, False)
    width, own = (each.expected_high - each.expected_low for each in (result.total, result.bets[0]))
    assert own < width < 1.5 * own


def test_a_summary():
    result = simcasino.verify(sicbo, bet="small", decisions="1M", returned="96.9%")
    assert f"{result.bets['small'].p_value:.2g}" == "0.0013"
    assert result.passed
    assert "96.85% would fail" in result.warnings[0]
    assert not simcasino.verify(sicbo, bet="small", decisions="1M", returned="96.8%").passed


def test_a_summary_at_a_given_stake_has_its_commission_in_whole_chips():
    """A stake of 25 pays 1 in commission, and gets back 75 one time in three."""
    result = simcasino.verify("craps", bet="buy_4", decisions="1M", returned="96.15%", stake=25)
    assert result.passed
    assert result.total.returned.exact == pytest.approx(25 / 26)


def test_a_return_without_its_percent_sign_is_refused():
    with pytest.raises(InputError, match=r"Did you mean 96\.9%"):
        simcasino.verify(sicbo, bet="triple_1", decisions=1000, returned=96.9)


def test_prize_counts_fail_on_the_jackpot_alone():
    counts = {"ten sixes": 6, "100 for 1": 2900, "45 TO 49": 36_000, "lose": 961_094}
    result = simcasino.verify(TEN_SIXES, counts, bet="jackpot")
    [failed] = [each for each in result.prizes if not each.passed]
    assert (failed.name, result.verdict) == ("ten sixes", "fail")
    assert failed.p_value == pytest.approx(binomial_p(6, 10**6, 6**-10))


def test_no_jackpot_in_a_million_is_no_fault_though_the_return_is_low():
    counts = {"50 to 59": 2900, "45 to 49": 36_000, "lose": 961_100}
    result = simcasino.verify(TEN_SIXES, counts, bet="jackpot")
    assert result.passed
    assert result.total.expected_high < result.total.returned.exact
    assert 'no row for "ten sixes"' in result.warnings[0]


@pytest.mark.parametrize(
    ("log", "options", "cause"),
    [
        ({"win": 5, "lose": 5}, {"bet": "field"}, '"win" is more than one prize'),
        (
            {"5 to 1": 5, "lose": 5},
            {"bet": "field"},
            "The choices are 2 to 1, 3 to 1, 1 to 1, lose",
        ),
        ({"1 to 1": 5}, {"bet": "field"}, 'there is no row for "lose"'),
        ({"lose": -1}, {"bet": "field"}, "this row is not a prize and how often"),
        ({"lose": 1}, {"bet": "field", "pays_only": True}, "pays_only: this is for a log"),
        (None, {"bet": "field", "decisions": 5}, "give a log to verify, or else all of"),
        (None, {"bet": "field", "decisions": 5, "returned": "401%"}, "from 0 to the 400% that"),
    ],
)
def test_what_cannot_be_meant_is_refused(log, options, cause):
    with pytest.raises(InputError, match=cause):
        simcasino.verify(craps, log, **options)


def test_the_report_opens_with_the_answer(herd):
    text = " ".join(str(herd).split())
    assert "PASS. Every payout is right, in 240,000 decisions over 8,000 rounds." in text[:200]
    assert "so these cannot rule one out" in text
    assert herd.plot("returns").axes
    assert "Returned" in herd._repr_html_()


def test_a_failure_opens_with_each_finding_once():
    game = {"dice": "1d6", "bets": {"six": {"win": "total == 6", "pays": "4 to 1"}}}
    log = pl.DataFrame({"round": [1, 2], "d1": [6, 1], "bet": "six", "stake": 1, "payout": [50, 0]})
    text = " ".join(str(simcasino.verify(game, log)).split())
    assert (
        "at line 1; the house lost 45 six returned 2,500.0%, where the design gives 83.3%. "
        "No rolls could return that, if they were rightly paid. Faults"
    ) in text
    assert "1e-300" not in text


@pytest.mark.parametrize("rounds", [1, 3])
def test_the_greater_of_two_close_prizes_is_no_impossible_luck(rounds):
    rules = [{"when": "total == 6", "pays": "102 to 1"}, {"when": "total == 5", "pays": "101 to 1"}]
    game = {"dice": "1d6", "bets": {"top": {"rules": [*rules, {"lose": True}]}}}
    log = pl.DataFrame({"round": range(rounds), "d1": 6, "bet": "top", "stake": 1, "payout": 103})
    assert simcasino.verify(game, log).total.p_value >= 2 / 6**rounds


def test_the_command_fails_with_json_a_page_and_tables(tmp_path):
    log = "round,d1,bet,stake,payout\n1,6,six,2.50,12.50\n2,1,six,1,0\n"
    (tmp_path / "log.csv").write_text(log, encoding="utf-8")
    game = "dice: 1d6\nbets: {six: {win: total == 6, pays: 9 to 2}}"
    (tmp_path / "game.yaml").write_text(game, encoding="utf-8")
    saving = ("--json", "--html", "page.html", "--out", "tables")
    done = cli("verify", "game.yaml", "log.csv", *saving, cwd=tmp_path)
    found = json.loads(done.stdout)
    assert (done.returncode, found["verdict"], found["rounds"]) == (1, "fail", 2)
    assert found["mispaid"] == [
        {"line": 2, "bet": "six", "paid": 12.5, "due": 13.75, "decided_at": 2}
    ]
    [six] = found["bets"]
    assert (six["name"], six["decisions"], six["mispaid"]) == ("six", 2, 1)
    assert six["returned"]["exact"] == pytest.approx(11 / 12)
    assert "4 to 1 in place of 9 to 2" in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert pl.read_csv(tmp_path / "tables" / "mispaid.csv")["due"].to_list() == [13.75]
    assert cli("verify", "game.yaml", "log.csv", "--html", "log.csv", cwd=tmp_path).returncode == 2


def test_a_return_that_fails_has_no_interval_from_the_designs_spread():
    counts = {"win": 60, "lose": 940}  # a triple is due 4.6 times
    failed = simcasino.verify("sicbo", counts, bet="triple_6").total.returned
    assert (failed.estimate, failed.low, failed.high) == (pytest.approx(0.06 * 181), None, None)
    sound = simcasino.verify("sicbo", {"win": 5, "lose": 995}, bet="triple_6").total.returned
    assert sound.low < 181 / 216 < sound.high
