"""Every result draws itself, in a script or in a notebook."""

import pytest
from matplotlib.figure import Figure

import simcasino
from simcasino import InputError
from support import ROOT

ROLLS = ROOT / "tests" / "stored" / "rolls.csv"
BRIEF = {"rounds": 20, "sessions": 50, "seed": 1}
COMPARED = {"bets": ["big=1"], "strategy": "small_1326"}


@pytest.mark.parametrize(
    ("make", "title"),
    [
        (lambda: simcasino.exact("craps3d5"), "House edges"),
        (lambda: simcasino.exact("gofirst3"), "Table of places"),
        (lambda: simcasino.run("craps3d5", **BRIEF), "Simulated against exact"),
        (lambda: simcasino.run("gofirst3", **BRIEF), "Simulated against exact"),
        (lambda: simcasino.study("sicbo", **BRIEF), "Bankroll fan"),
        (lambda: simcasino.study("sicbo", **COMPARED, **BRIEF), "Survival"),
        (lambda: simcasino.replay("craps", ROLLS), "Bankroll"),
        (
            lambda: simcasino.audit(
                {"dice": "2d6", "bets": {"a": {"win": "all_same", "pays": 4}}}, ROLLS
            ),
            "Recorded against exact",
        ),
        (lambda: simcasino.price("craps3d5", edge="3%"), "House edges as priced"),
        (lambda: simcasino.build_gofirst(2), "Table of places"),
    ],
)
def test_every_result_has_a_main_chart_and_a_notebook_shows_it(make, title):
    result = make()
    figure = result.plot()
    assert isinstance(figure, Figure)
    assert figure.get_suptitle() == title
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert f'aria-label="{title}"' in result._repr_html_()


def test_a_chart_holds_the_results_own_figures():
    bars = simcasino.exact("sicbo").plot("totals").axes[0].patches
    assert [round(bar.get_height() * 216) for bar in bars[:8]] == [1, 3, 6, 10, 15, 21, 25, 27]
    [_, path] = simcasino.replay("craps", ROLLS, bets=["field=5"], bankroll=50).plot().axes[0].lines
    assert path.get_ydata()[0] == 50


def test_other_charts_are_named():
    result = simcasino.run("craps3d5", **BRIEF)
    assert result.plot("convergence").get_suptitle() == "Convergence"
    with pytest.raises(InputError, match='Did you mean "survival"'):
        result.plot("survivl")


def test_warnings_are_shown_with_a_result():
    result = simcasino.exact({"dice": "1d6", "bets": {"a": {"win": "total > 2", "pays": 1}}})
    assert "favours the player" in repr(result)
    assert "favours the player" in result._repr_html_()
