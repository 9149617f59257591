"""The terms of a session: a slider for each of the main ones, and a box for every other."""

from fractions import Fraction

from nicegui import ui

from simcasino._app import fields
from simcasino._app.page.state import PageState
from simcasino._app.page.widgets import box, field_box, folded_fields, set_props
from simcasino._model.terms import TERMS, Term, Unit
from simcasino._report.live.felt import amount_in, as_typed, round_amounts

_WITH_SLIDERS = ("bankroll", "hours", "rounds", "days", "win_goal", "stop_loss")
_ONLY_WITH_SLIDERS = set(_WITH_SLIDERS) - {"rounds"}  # whose slider gives way to that of hours
_UNUSED_BY_BEST_PLAY = ("hours", "rounds", "days", "stop_loss")
_NEVER_NONE = ("bankroll", "hours", "rounds")  # any other slider starts at "not set"
_STOPS = {
    Unit.HOURS: (Fraction(1, 2), 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24),
    Unit.COUNT: (2, 3, 4, 5, 6, 7, 10, 14, 21, 30),
    Unit.ROUNDS: round_amounts(Fraction(1), decades=3),
}
_MONEY_DECADES = 3


class TermsPanel:
    """The terms, in the views that play sessions. A game has a slider for hours or for rounds."""

    def __init__(self, state: PageState) -> None:
        self._state = state
        with box("card terms", "section").props('aria-label="Your session"') as self._card:
            with box("sliders"):
                self._sliders = {name: _TermSlider(state, TERMS[name]) for name in _WITH_SLIDERS}
            others = (each for each in fields.OF_A_SESSION if each.name not in _ONLY_WITH_SLIDERS)
            folded_fields(state, "More terms", (*others, *fields.OF_THE_WORK, *fields.OF_A_STUDY))
        state.follow(self._show)

    def _show(self) -> None:
        felt, scenario = self._state.felt, self._state.scenario
        self._card.set_visibility(self._state.has_bets and scenario.view not in ("design", "check"))
        has_hours = felt is None or felt.has_hours or "hours" in scenario.fields
        hidden = {"rounds" if has_hours else "hours"}
        if scenario.view == "best":
            hidden.update(_UNUSED_BY_BEST_PLAY)
        for name, slider in self._sliders.items():
            slider.element.set_visibility(name not in hidden)


class _TermSlider:
    """A slider through round values, under a box in which any value can be typed."""

    def __init__(self, state: PageState, term: Term) -> None:
        self._state, self._term = state, term
        self._stops: list[Fraction] = []
        field = fields.FIELDS[term.name]
        with box("term") as self.element:
            if_empty = "" if term.name in _NEVER_NONE else "not set"
            field_box(state, field, with_help=False, if_empty=if_empty).props("inputmode=decimal")
            self._slider = ui.slider(min=0, max=1, value=0, on_change=self._slide).props("dense")
            set_props(self._slider, {"aria-label": field.label})
        state.follow(self._show)

    def _slide(self) -> None:
        stop = self._stops[int(self._slider.value or 0)]
        self._state.fill_in(self._term.name, as_typed(stop) if stop else "")

    def _show(self) -> None:
        state, term = self._state, self._term
        unit = state.felt.unit if state.felt else Fraction(1)
        values = _STOPS.get(term.unit) or round_amounts(unit, _MONEY_DECADES)
        self._stops = [*([] if term.name in _NEVER_NONE else [Fraction(0)]), *map(Fraction, values)]
        text = state.scenario.fields.get(term.name) or state.terms_unsaid.get(term.name, "")
        value = amount_in(text) or 0
        set_props(self._slider, {"max": len(self._stops) - 1, "aria-valuetext": text or "not set"})
        self._slider.value = min(range(len(self._stops)), key=lambda i: abs(self._stops[i] - value))
