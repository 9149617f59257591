"""A game as its player meets it: a spot for each bet, with its pays, edge and legal stakes.

A stake is text, as the command takes it: an amount, or for odds "2x" or "max".

>>> place = BetSpot("place_6", least=Fraction(6), step=Fraction(6), most=Fraction(60))
>>> place.raised(None, Fraction(5)), place.raised("12", Fraction(25)), place.nearest("1,000")
('6', '42', '60')
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from pathlib import PurePath

from simcasino._model.game import Bet, Game
from simcasino._model.money import show_amount
from simcasino._report.document import Block, Heading, Tabular
from simcasino._report.exact import prizes
from simcasino._report.wording import words
from simcasino._report.wording.phrasing import listed
from simcasino._results.exact import ExactBet

MOST_ODDS = "max"

_USUAL_ODDS = (1, 2, 3, 4, 5, 6, 10, 20, 50, 100)
_PAYS_LISTED = 6
_STEPS_LISTED = 20  # from the least stake, after which only round ones are listed
_USUAL_CHIPS = (1, 5, 25, 100)
_ROUND_TENS = (10, 15, 20, 25, 30, 40, 50, 60, 75)  # from which round amounts are made
_AMOUNT = re.compile(r"[0-9]{1,15}(\.[0-9]{1,8})?")


def amount_in(text: str | None) -> Fraction | None:
    """Return the plain amount in some text, such as "1,250", or None if it holds anything else."""
    plain = (text or "").replace(",", "")
    return Fraction(plain) if _AMOUNT.fullmatch(plain) else None


def as_typed(amount: Fraction) -> str:
    """Return an amount as one would type it, with no commas."""
    return show_amount(amount).replace(",", "")


def round_amounts(unit: Fraction, decades: int) -> list[Fraction]:
    """Return 10, 15, 20, 25... times a unit, through so many powers of ten."""
    rising = [unit * tens * 10**power for power in range(decades) for tens in _ROUND_TENS]
    return [*rising, unit * 10 ** (decades + 1)]


@dataclass(frozen=True)
class BetSpot:
    """One bet. One that `rides_on` another is offered in some `multiples` of that."""

    name: str
    least: Fraction
    step: Fraction
    most: Fraction | None
    rides_on: str | None = None
    multiples: tuple[str, ...] = ()
    odds_limit: Fraction | None = None  # the greatest multiple that is taken wherever it is made
    about: str = ""
    pays: tuple[str, ...] = ()  # from the least to the greatest
    wins: tuple[str, ...] = ()  # a sentence for each of the first few
    edge: Fraction | None = None

    @property
    def edge_text(self) -> str:
        return words.percent(self.edge)

    @property
    def in_full(self) -> str:
        """Return all that is said of it under the pointer, a line for each thing."""
        stakes = f"Stakes from {show_amount(self.least)}, in steps of {show_amount(self.step)}."
        if self.rides_on:
            stakes = f"Its stake is a multiple of that on {self.rides_on}."
        return "\n".join(filter(None, (self.about, *self.wins, stakes)))

    def raised(self, stake: str | None, chip: Fraction) -> str:
        """Return the stake once a chip is added to it, which for odds is the next multiple."""
        if not self.rides_on:
            return self._legal((amount_in(stake) or 0) + chip)
        place = self.multiples.index(stake) + 1 if stake in self.multiples else 0
        return self.multiples[min(place, len(self.multiples) - 1)]

    def nearest(self, stake: str) -> str:
        """Return the stake, or the next legal one if it breaks a limit. The API judges the rest."""
        if self.rides_on:
            times = amount_in(stake.removesuffix("x")) if stake.endswith("x") else None
            return MOST_ODDS if times and self.odds_limit and times > self.odds_limit else stake
        amount = amount_in(stake)
        is_illegal = amount is not None and Fraction(self._legal(amount)) != amount
        return self._legal(amount or self.least) if is_illegal else stake

    def choices(self, stake: str) -> list[str]:
        """Return some legal stakes to choose from, among them this one."""
        if self.rides_on:
            return list(dict.fromkeys((*self.multiples, stake)))
        few_steps = (self.least + self.step * more for more in range(_STEPS_LISTED))
        amounts = [*few_steps, *round_amounts(self.least / 5, decades=3)]
        return sorted({stake, *map(self._legal, amounts)}, key=lambda each: amount_in(each) or 0)

    def _legal(self, amount: Fraction) -> str:
        """Return the least legal stake that is at least this amount, or else the greatest."""
        stake = max(math.ceil(amount / self.step) * self.step, self.least)
        return as_typed(min(stake, self.most or stake))


@dataclass(frozen=True)
class FeltSection:
    """Bets that stand together. `groups` has the members of each group that begins among them."""

    title: str
    bets: tuple[str, ...]
    groups: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Felt:
    """A whole table. Its spots have no pays or edges until it `is_priced`.

    `player` and `strategies` are the game's own, as text. `files` names it and all that it extends.
    """

    name: str
    spots: Mapping[str, BetSpot]
    sections: tuple[FeltSection, ...]
    chip: Fraction
    has_hours: bool
    house_rules: Mapping[str, str]
    player: str
    strategies: Mapping[str, str]
    files: tuple[str, ...]
    is_priced: bool = False

    @cached_property
    def unit(self) -> Fraction:
        """Return the power of ten from which chips and round amounts start, in whole chips."""
        least = min((spot.least for spot in self.spots.values()), default=self.chip)
        power = Fraction(10) ** math.floor(math.log10(least))
        return power if power % self.chip == 0 else self.chip

    @property
    def rack(self) -> list[Fraction]:
        """Return the values of the chips that can be picked up."""
        return [self.unit * value for value in _USUAL_CHIPS]

    def legal(self, chips: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
        """Return these stakes as the table takes them, and sentences on what that changes."""
        taken: dict[str, str] = {}
        notes = []
        for name, stake in chips.items():
            spot = self.spots.get(name)
            if spot is None:
                notes.append(f"This game has no bet {name}, so it is left out.")
            elif spot.rides_on and spot.rides_on not in chips:
                notes.append(f"{name} rides on {spot.rides_on}, so it is left out.")
            else:
                taken[name] = spot.nearest(stake)
        moved = [f"{n} is {taken[n]} (not {chips[n]})" for n in taken if taken[n] != chips[n]]
        if moved:
            notes.append(f"To keep to this table's limits, {listed(moved)}.")
        return taken, notes


def felt_of(game: Game) -> Felt:
    """Return the game's table, with no pays or edges yet."""
    return Felt(
        name=game.name,
        spots={bet.name: _spot(bet, game.chip) for bet in game.bets},
        sections=tuple(_sections(game)),
        chip=game.chip,
        has_hours=bool(game.rounds_per_hour),
        house_rules=dict(game.house_rules),
        player=game.player.text if game.player else "",
        strategies={each.name: each.text for each in game.strategies},
        files=tuple(PurePath(name).stem for name, _ in game.files),
    )


def priced(felt: Felt, bets: Sequence[ExactBet]) -> Felt:
    """Return the table with the pays, the edge and the limit on odds of each of these bets."""
    spots = dict(felt.spots)
    for bet in bets:
        wins = [prize for prize in reversed(bet.prizes) if prize.result == "win"]
        said = [f"Pays {prizes.pays(each)}: {each.event}." for each in wins[:_PAYS_LISTED]]
        if wins[_PAYS_LISTED:]:
            said.append(f"It has more pays, up to {prizes.pays(wins[-1])}.")
        if bet._bet.commission:
            said.append("It bears a commission, which the edge counts.")
        spots[bet.name] = replace(
            spots[bet.name],
            pays=tuple(dict.fromkeys(map(prizes.pays, wins))),
            wins=tuple(said),
            edge=bet.edge,
            multiples=_multiples(bet._bet, bet._odds_limit),
            odds_limit=bet._odds_limit,
        )
    return replace(felt, spots=spots, is_priced=True)


def _spot(bet: Bet, chip: Fraction) -> BetSpot:
    return BetSpot(
        bet.name,
        least=bet.minimum * chip,
        step=bet.multiple * chip,
        most=bet.maximum * chip if bet.maximum else None,
        rides_on=bet.on,
        multiples=_multiples(bet, limit=None),
        about=bet.description,
    )


def _multiples(bet: Bet, limit: Fraction | None) -> tuple[str, ...]:
    """Return the usual stakes on odds, up to any `limit`, and then the most that is taken."""
    if not bet.on:
        return ()
    usual = [f"{times}x" for times in _USUAL_ODDS if limit is None or times <= limit]
    return (*usual, MOST_ODDS) if bet.max_odds or bet.maximum else tuple(usual)


def _sections(game: Game) -> Iterator[FeltSection]:
    """Yield the bets under the largest group of each, or else in runs, and last by families."""
    largest_first = sorted(game.groups, key=lambda name: -len(game.groups[name]))

    def home(bet: Bet) -> tuple[bool, str]:
        """Return whether the bet stands with its family, and the title above it."""
        if group := next((name for name in largest_first if bet.name in game.groups[name]), ""):
            return False, group
        if bet.family and bet.family != bet.name:
            return True, " ".join(re.sub(r"\{.*?\}|_", " ", bet.family).split())
        return False, ""

    gathered: dict[tuple[str, int], list[str]] = {}
    in_order = sorted(game.bets, key=lambda bet: home(bet)[0])
    for run, ((_, title), bets) in enumerate(groupby(in_order, home)):
        gathered.setdefault((title, 0 if title else run), []).extend(bet.name for bet in bets)
    for (title, _), names in gathered.items():
        groups = {name: bets for name, bets in game.groups.items() if bets[0] in names}
        yield FeltSection(title, tuple(names), groups)


def changes_between(before: Felt, after: Felt) -> Iterator[Block]:
    """Yield a table of the bets whose pays or edge differ, if there are any."""
    rows = []
    for name in {**after.spots, **before.spots}:
        old, new = before.spots.get(name), after.spots.get(name)
        if old and new and (old.pays, old.edge) == (new.pays, new.edge):
            continue
        pays, edge = (", ".join(new.pays), new.edge_text) if new else ("removed", "")
        rows.append((name, pays, old.edge_text if old else "new", edge))
    if rows:
        yield Heading("What your edits have changed")
        yield Tabular(("Bet", "Pays", "Edge was", "Edge is"), rows, left=(0, 1))
