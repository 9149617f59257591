"""The measuring scripts still run, and can fail. Their figures come from running them in full."""

import pytest

import baselines
import benchmark
import calibrate
from simcasino import Estimate


@pytest.mark.parametrize(
    "case", ["run sicbo, 400 rounds", "study a triple, 100 sessions", "audit 60 totals of 2d6"]
)
def test_a_calibration_case_gives_figures_with_exact_values(case):
    passed, figures = calibrate.CASES[case](1)
    assert passed
    assert all(value.exact is not None for _, value in figures)


@pytest.mark.parametrize(
    ("alarms", "misses", "sound"), [(1, 50, True), (9, 50, False), (1, 70, False)]
)
def test_calibration_fails_on_false_alarms_and_on_low_coverage(alarms, misses, sound, monkeypatch):
    def trial(seed):
        return seed >= alarms, [("edge", Estimate(0, -1, 1, 2 if seed < misses else 0))]

    monkeypatch.setitem(calibrate.CASES, "made up", trial)
    assert calibrate.measure("made up", 1000)[1] == sound


def test_the_baselines_do_the_work_that_they_claim():
    assert baselines.sic_bo(100) == 100
    assert baselines.turn_orders([[1, 4], [2, 3]], 100) == 100
    assert baselines.pass_line_ruin(1, 1) == pytest.approx(4 / 36)
    assert 0 < baselines.craps_sessions("Iron Cross", 1) <= 400


def test_a_missed_target_is_marked():
    assert not benchmark._versus("work", 149e6, 1e6, "plain", 150).met
