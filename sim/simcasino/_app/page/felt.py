"""The bets to click on, and the list of those that have chips."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial

from nicegui import ui

from simcasino import _limits
from simcasino._app.page.state import PageState
from simcasino._app.page.widgets import (
    Rebuilt,
    box,
    html,
    icon_button,
    set_options,
    set_props,
    tagged,
)
from simcasino._model.money import show_amount
from simcasino._report.formats.markup import rendered
from simcasino._report.live.felt import BetSpot, Felt

_FEW_BETS = 24  # among which there is no need to search
_FIRST_CHIP = 1  # the place in the rack of the one in hand

# The whole layout is one stop for Tab, and the arrow keys move within it.
_ARROW_KEYS = """event => {
    const step = {ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1}[event.key];
    if (!step) return;
    event.preventDefault();
    const all = [...event.currentTarget.querySelectorAll("button")], at = all.indexOf(event.target);
    const ahead = step > 0 ? all.slice(at + 1) : all.slice(0, at).reverse();
    const inLine = ahead.find(each => each.offsetLeft == event.target.offsetLeft);
    (/Up|Down/.test(event.key) && inLine || ahead[0])?.focus();
}"""


class FeltPanel:
    """A click puts the chip in hand on a bet, and the stake goes up to the next that is legal."""

    def __init__(self, state: PageState) -> None:
        self._state, self._in_hand = state, _FIRST_CHIP
        self._spots: dict[str, ui.html] = {}
        self._drawn: dict[str, tuple[BetSpot, str | None]] = {}  # what each of those shows
        self._chips: list[ui.element] = []
        self._stake_lists: dict[str, ui.select] = {}
        with box("felt"):
            with box("line felt-tools"):
                self._rack = Rebuilt("rack", self._build_rack)
                self._search = ui.input(on_change=state.redraw)
                self._search.props('dense dark outlined aria-label="Find a bet"')
            self._layout = Rebuilt("layout", self._build_layout)
            self._layout.element.props('role=toolbar aria-label="Bets"')
            self._layout.element.on("keydown", js_handler=_ARROW_KEYS)
        self._notes = ui.label().classes("notice").props("role=status")
        self._stakes = Rebuilt("stakes", self._build_stakes)
        state.follow(self._show)

    @property
    def _felt(self) -> Felt:
        assert self._state.felt
        return self._state.felt

    def _on_table(self) -> dict[str, str]:
        return self._felt.legal(self._state.scenario.play.chips)[0]

    # What a user does.

    def _pick_up(self, place: int) -> None:
        self._in_hand = place
        self._state.redraw()

    def _put(self, names: Iterable[str]) -> None:
        """Add the chip in hand to each bet. Odds bring the least stake on the bet beneath."""
        chips, spots = self._on_table(), self._felt.spots
        for name in names:
            if (beneath := spots[name].rides_on) and beneath not in chips:
                chips[beneath] = spots[beneath].raised(None, Fraction(0))
            chips[name] = spots[name].raised(chips.get(name), self._felt.rack[self._in_hand])
        self._state.edit_play(chips=chips)

    def _take_down(self, name: str) -> None:
        """Clear a bet, and any odds on it."""
        spots, chips = self._felt.spots, self._on_table()
        kept = {bet: chips[bet] for bet in chips if name not in (bet, spots[bet].rides_on)}
        self._state.edit_play(chips=kept)

    def _strike_off(self, name: str) -> None:
        """Take a bet down by its button in the list. That goes, so its spot gets the focus."""
        if spot := self._spots.get(name):
            ui.run_javascript(f"getHtmlElement({spot.id}).focus({{preventScroll: true}})")
        self._take_down(name)

    def _restake(self, name: str) -> None:
        if stake := self._stake_lists[name].value:
            self._state.edit_play(chips=self._on_table() | {name: stake})

    # What is shown.

    def _build_rack(self) -> None:
        self._chips = []
        for place, value in enumerate(self._felt.rack):
            chip = tagged("button", show_amount(value)).classes(f"chip chip-{place}")
            set_props(chip, {"aria-label": f"Pick up a chip of {show_amount(value)}"})
            self._chips.append(chip.on("click", partial(self._pick_up, place), args=[]))

    def _wanted(self) -> list[str]:
        """Return the bets whose names have what is searched for."""
        sought = _letters(self._search.value or "")
        return [name for name in self._felt.spots if sought in _letters(name)]

    def _build_layout(self) -> None:
        wanted = self._wanted()
        shown = set(wanted[: _limits.PAGE_BETS])
        self._spots, self._drawn = {}, {}
        for section in self._felt.sections:
            if not shown.intersection(section.bets):
                continue
            with box("line section-title"):
                tagged("h3", section.title).set_visibility(bool(section.title))
                for name, members in section.groups.items():
                    group = tagged("button", f"+ {name}").classes("group").props("tabindex=-1")
                    set_props(group, {"title": f"A chip on each of {', '.join(members)}"})
                    group.on("click", partial(self._put, members), args=[])
            with box("spots"):
                self._spots |= {name: self._spot(name) for name in section.bets if name in shown}
        if first := next(iter(self._spots.values()), None):
            set_props(first, {"tabindex": 0})
        if len(wanted) > len(shown):
            ui.label(f"{len(wanted) - len(shown):,} more bets are found by their names.")
        elif not wanted:
            ui.label("No bet has such a name.")

    def _spot(self, name: str) -> ui.html:
        spot = html(tag="button").classes("spot")
        set_props(spot, {"data-bet": name, "tabindex": -1})
        spot.on("click", partial(self._put, [name]), args=[])
        for event in ("contextmenu.prevent", "keydown.delete"):
            spot.on(event, partial(self._take_down, name), args=[])
        return spot

    def _build_stakes(self) -> None:
        self._stake_lists = {}
        for name in self._on_table():
            with box("stake"):
                stakes = ui.select([], label=name, on_change=partial(self._restake, name))
                self._stake_lists[name] = stakes.props("dense borderless options-dense")
                icon_button("close", f"Take down {name}", partial(self._strike_off, name))

    def _show(self) -> None:
        felt = self._state.felt
        if felt is None:
            for part in (self._rack, self._layout, self._stakes):
                part.empty()
            return
        chips, notes = felt.legal(self._state.scenario.play.chips)
        self._notes.text = " ".join([*notes, self._state.why_unpriced]).strip()
        set_props(self._search, {"placeholder": f"Find in {len(felt.spots):,} bets"})
        self._search.set_visibility(len(felt.spots) > _FEW_BETS or bool(self._search.value))

        self._rack.show(felt.rack)
        for place, chip in enumerate(self._chips):
            set_props(chip, {"aria-pressed": place == self._in_hand})
        is_current = self._state.felt_is_of == self._state.scenario.game
        set_props(self._layout.element, {"data-current": is_current})
        self._layout.show((felt.sections, self._search.value))
        for name, element in self._spots.items():
            spot, stake = now = felt.spots[name], chips.get(name)
            if self._drawn.get(name) != now:
                self._drawn[name] = now
                element.content = rendered("spot.html", spot=spot, stake=stake)
                set_props(element, {"title": spot.in_full})
        self._stakes.show(list(chips))
        for name, stakes in self._stake_lists.items():
            set_options(stakes, felt.spots[name].choices(chips[name]), chips[name])


def _letters(name: str) -> str:
    """Return a name's letters and digits, so that "Don't pass" finds dont_pass."""
    return "".join(filter(str.isalnum, name.casefold()))
