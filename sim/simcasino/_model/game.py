"""A game as its file describes it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from simcasino._errors import InputError, Place, suggest
from simcasino._model.cache import Cache, cache_field
from simcasino._model.dice import Die
from simcasino._model.expr import FALSE, TRUE, Expr
from simcasino._model.identity import digest, hashed, remark
from simcasino._model.money import Commission
from simcasino._model.parsed import Parsed
from simcasino._model.rules import Rule, Variable, rule_expressions
from simcasino._model.strategy import Strategy

Result = Literal["win", "push", "lose"]
Ranked = frozenset[tuple[int, ...]]  # groups of dice, each as their positions from 0

NEW_SHOOTER = "new_shooter"


@dataclass(frozen=True)
class PayForm:
    """How some pays are written. "40 for 5" is `with_stake`, and has 5 `staked`."""

    with_stake: bool = False
    staked: Fraction = Fraction(1)

    @property
    def word(self) -> str:
        """Return the word between the two numbers."""
        return "for" if self.with_stake else "to"

    def spelt(self, paid: int | Fraction) -> str:
        """Return pays of so much on `staked`, in whole numbers: 99/2 for 1 is "99 for 2"."""
        return f"{paid.numerator} {self.word} {self.staked * paid.denominator}"


@dataclass(frozen=True)
class Event:
    """One place in a bet's rules that leads to a prize. Any of its texts may be empty."""

    rule: int  # an index into the bet's rules
    key: str = ""  # its entry in a mapping of pays, such as "4, 17" or "else"
    name: str = ""  # what the file calls it, such as "51 or more rolls"
    pays: str = ""  # as written, such as "100 for 1"
    formula: tuple[int, int | Fraction] | None = None  # the prize that led here, and its value
    form: PayForm = remark(PayForm())  # that of `pays`


@hashed("Prize", "result amount")
@dataclass(frozen=True)
class Prize:
    """One way that a bet is decided: the pays of a win, or the share of the stake lost.

    `amount` is None for a win that has no pays yet. `written` is where the file gives it.

    A win may instead be an `award` of so many chips, whatever the stake. Its `amount` is then 0.

    A win with a `formula` pays that times `amount`. It never comes itself: when the bet is
    compiled, each value that the formula takes becomes a prize of its own.
    """

    result: Result
    amount: Fraction | None
    label: str = remark("")
    written: tuple[Place, ...] = remark(())
    events: tuple[Event, ...] = remark(())
    award: int = 0
    formula: Expr | None = None
    with_stake: bool = False  # whether what the formula pays includes the stake

    @property
    def gain(self) -> Fraction:
        """Return what one unit of stake gains, before any commission, award or cap."""
        return (self.amount or Fraction(0)) * (-1 if self.result == "lose" else 1)


@dataclass(frozen=True)
class Claim:
    """A figure that the author expects, right to within `tolerance`."""

    figure: Literal["edge", "rtp", "p_win"]
    value: Fraction
    tolerance: Fraction
    text: str
    within: str | None = None  # the tolerance as written, if the file gives one


@hashed(
    "Bet",
    "name rules prizes state minimum maximum multiple allowed working locked stays_up several "
    "on max_odds commission",
)
@dataclass(frozen=True)
class Bet:
    """One bet's rules and terms, in chips. A bet that rides `on` another reads that bet's state.

    An award or a `max_win` makes a prize *sized*: what it pays on one unit depends on the size of
    the stake. The bet's figures are then those at its `stake`.
    """

    name: str
    rules: tuple[Rule, ...]
    prizes: tuple[Prize, ...]
    state: tuple[Variable, ...] = ()
    minimum: int = 1
    maximum: int | None = None
    multiple: int = 1
    allowed: Expr = TRUE
    working: Expr = TRUE
    locked: Expr = FALSE
    stays_up: bool = False
    several: bool = False  # whether more than one can be up at once, as with Come bets
    on: str | None = None
    max_odds: Expr | None = None
    commission: Commission | None = None
    max_win: int | None = None
    odds_parts: int = 1  # `max_odds` is in 1/this, so that it can be 7.5 times the bet beneath
    asked_stake: Fraction | None = remark(None)
    claims: tuple[Claim, ...] = remark(())
    family: str = remark("")  # the name as written, such as total_{n}
    variables: tuple[tuple[str, str], ...] = remark(())  # this member's `for` values, as text
    description: str = remark("")
    wording: tuple[str, ...] = remark(())  # the rules as written, a line each
    extra_wording: tuple[str, ...] = remark(())  # its starting state and max_odds, likewise
    place: Place | None = remark(None)
    notes: tuple[str, ...] = remark(())  # warnings from reading it, for reports that use the bet

    def expressions(self) -> Iterator[Expr]:
        """Yield every expression that the bet reads in play."""
        yield from (self.allowed, self.working, self.locked)
        yield from rule_expressions(self.rules)
        yield from (prize.formula for prize in self.prizes if prize.formula)

    @cached_property
    def pays(self) -> tuple[Fraction, ...]:
        """Return the odds of each win, leaving out awards, formulas and any not yet priced."""
        wins = (prize for prize in self.prizes if prize.result == "win")
        plain = (prize.amount for prize in wins if not (prize.award or prize.formula))
        return tuple(amount for amount in plain if amount is not None)

    @property
    def has_formula(self) -> bool:
        """Return whether any of its pays come from an expression."""
        return any(prize.formula for prize in self.prizes)

    @property
    def stake(self) -> Fraction:
        """Return the stake at which its figures are given: that asked for, or else the minimum."""
        return self.asked_stake or Fraction(self.minimum)

    def at(self, stake: Fraction | int) -> "Bet":
        """Return the same bet, with its figures given at this stake."""
        return replace(self, asked_stake=Fraction(stake))

    @cached_property
    def sized(self) -> tuple[int, ...]:
        """Return the index of each award, and of each prize that some legal stake gets capped."""

        def is_sized(prize: Prize) -> bool:
            if prize.award or prize.formula or not self.max_win or prize.gain <= 0:
                return bool(prize.award)
            greatest = max(Fraction(self.maximum or 0), self.stake)
            return not self.maximum or prize.gain * greatest > self.max_win

        return tuple(i for i, prize in enumerate(self.prizes) if is_sized(prize))

    def paid(self, prize: Prize) -> Fraction:
        """Return the odds to 1 that a win really pays at `stake`, before any commission."""
        pays = prize.gain + prize.award / self.stake
        return min(pays, self.max_win / self.stake) if self.max_win else pays

    def is_capped(self, prize: Prize) -> bool:
        """Return whether the cap cuts this prize at `stake`."""
        return bool(self.max_win and prize.gain * self.stake > self.max_win)

    def worth(self, prize: Prize) -> tuple[Fraction, Fraction]:
        """Return a key that sorts prizes by what they pay at `stake`, and then with no cap."""
        return self.paid(prize), prize.gain

    @cached_property
    def outlay(self) -> Fraction:
        """Return what one unit of stake costs to put up: itself, and any commission up front."""
        if self.commission and self.commission.up_front and self.pays:
            return 1 + self.commission.share(self.pays[0])
        return Fraction(1)

    def charged_on(self, prize: Prize) -> Fraction | None:
        """Return the pays from which this prize's commission is worked out, if it bears one."""
        if self.commission and self.commission.up_front and self.pays:
            return None if prize.result == "push" else self.pays[0]
        return prize.amount if self.commission and prize.result == "win" else None

    def net(self, prize: Prize) -> Fraction:
        """Return what the player gains for each unit of outlay, before rounding to chips."""
        if prize.amount is None:
            raise InputError(f'bet "{self.name}" has no pays yet', self.place)
        if prize.result == "win":
            fee = self.commission.share(prize.amount) if self.commission else 0
            return (self.paid(prize) - fee) / self.outlay
        if prize.result == "lose":
            return (1 - prize.amount - self.outlay) / self.outlay
        return Fraction(0)


@hashed("Game", "dice bets chip table_state table_rules order")
@dataclass(frozen=True)
class Game:
    """A game's dice, table and bets, which make its hash, and the remarks that reports use."""

    name: str = field(compare=False, repr=False)
    dice: tuple[Die, ...]
    bets: tuple[Bet, ...]
    chip: Fraction
    table_state: tuple[Variable, ...] = ()
    table_rules: tuple[Rule, ...] = ()
    order: Literal["lowest_first", "highest_first"] | None = None
    weight: Expr | None = None  # multiplies the ways of each whole roll
    rounds_per_hour: Fraction | None = remark(None)
    description: str = remark("")
    author: str = remark("")
    date: str = remark("")
    player: Strategy | None = remark(None)
    strategies: tuple[Strategy, ...] = remark(())
    definitions: Mapping[str, Parsed] = field(default_factory=dict, compare=False, repr=False)
    sources: tuple[str, ...] = remark(())  # the file, then those that it extends
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict, compare=False, repr=False)
    changes: tuple[tuple[str, str], ...] = remark(())  # each key that was set, and its value
    house_rules: tuple[tuple[str, str], ...] = remark(())  # the numbers that a table may change
    notes: tuple[str, ...] = remark(())  # warnings from reading it, for every report
    unfit_player: InputError | None = remark(None)  # why an inherited player cannot play here
    unfit_strategies: tuple[tuple[str, InputError], ...] = remark(())  # likewise, by name
    files: tuple[tuple[str, str], ...] = remark(())  # the name and text of each of `sources`
    definition_wording: tuple[tuple[str, str], ...] = remark(())  # each name, and its line
    removes_bets: bool = remark(False)  # whether `files` have bets that the game has not
    roll_wording: tuple[str, ...] = remark(())  # the weight and the ranking, likewise
    table_wording: tuple[str, ...] = remark(())  # the table's start and rules, likewise
    ranked: Ranked = remark(frozenset())  # the groups whose ranks the rules read
    cache: Cache = cache_field()  # of what has been compiled from this very object

    @cached_property
    def _by_name(self) -> dict[str, Bet]:
        return {bet.name: bet for bet in self.bets}

    def bet(self, name: str, place: Place | None = None) -> Bet:
        """Return the bet with this name, or raise an error at `place` that suggests another."""
        if name not in self._by_name:
            hint = suggest(name, self._by_name)
            raise InputError(f'{self.name} has no bet "{name}".{hint}', place)
        return self._by_name[name]

    def members(self, name: str) -> tuple[str, ...]:
        """Return the bets of the group with this name, or else just the name."""
        return self.groups.get(name, (name,))

    def as_one_bet(self, name: str, place: Place | None = None) -> Bet:
        """Return the bet with this name, or one that has the limits of the whole group.

        A stake on a group gives each member the same number of its own multiple. So four bets in
        5s, 6s, 6s and 5s are staked together in 22s, and 44 is 10, 12, 12 and 10.
        """
        if name not in self.groups:
            return self.bet(name, place)
        bets = [self.bet(member, place) for member in self.groups[name]]
        multiple = sum(bet.multiple for bet in bets)
        least = max(bet.minimum // bet.multiple for bet in bets)
        most = min((bet.maximum // bet.multiple for bet in bets if bet.maximum), default=None)
        maximum = None if most is None else most * multiple
        return Bet(name, (), (), minimum=least * multiple, maximum=maximum, multiple=multiple)

    def names_read(self, bets: Iterable[Bet]) -> set[str]:
        """Return the `names_in_play`, and those that the weight of a roll reads."""
        return self.names_in_play(bets).union(self.weight.names if self.weight else ())

    def names_in_play(self, bets: Iterable[Bet]) -> set[str]:
        """Return the names read by these bets, by those that they ride on, and by the table."""
        expressions = [*rule_expressions(self.table_rules)]
        for bet in bets:
            expressions += bet.expressions()
            expressions += self.bet(bet.on).expressions() if bet.on else ()
        return {name for expr in expressions for name in expr.names}

    @property
    def has_shooters(self) -> bool:
        """Return whether any of the table's rules ends a shooter's turn."""
        return any(variable.name == NEW_SHOOTER for variable in self.table_state)

    @cached_property
    def hash(self) -> str:
        """Return a hash that follows the dice, rules, pays and limits, but not the comments."""
        return digest(self)
