"""How a player bets. Amounts are in chips."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction

from simcasino._errors import Place
from simcasino._model.expr import FALSE, TRUE, Expr, Name, const, folded
from simcasino._model.identity import hashed, remark
from simcasino._model.rules import Rule, Variable, rule_expressions
from simcasino._model.terms import Terms


@hashed("Ladder", "stakes after_win after_loss")
@dataclass(frozen=True)
class Ladder:
    """A list of stakes, with the rung to go to from each after a win and after a loss."""

    stakes: tuple[int, ...]
    after_win: tuple[int, ...]
    after_loss: tuple[int, ...]


@hashed("DAlembert", "unit")
@dataclass(frozen=True)
class DAlembert:
    """The system that stakes one `unit` more after a loss, and one less after a win."""

    unit: int


@hashed("OscarsGrind", "unit")
@dataclass(frozen=True)
class OscarsGrind:
    """The system that stakes one `unit` more after each win, until it is one unit ahead."""

    unit: int


@hashed("Labouchere", "line")
@dataclass(frozen=True)
class Labouchere:
    """The system that stakes the two ends of a `line`: a win strikes them, a loss is added."""

    line: tuple[int, ...]


@hashed("Press", "base share rounds_up")
@dataclass(frozen=True)
class Press:
    """The system that adds a `share` of each win to the stake, and stakes `base` after a loss."""

    base: int
    share: Fraction = Fraction(1)
    rounds_up: bool = False  # to a legal stake, with chips from the rack


@hashed("Share", "share")
@dataclass(frozen=True)
class Share:
    """A share of the bankroll, rounded down to a legal stake, and at least the minimum."""

    share: Fraction


@hashed("Maximum", "")
@dataclass(frozen=True)
class Maximum:
    """As much as the table allows."""


Staking = Expr | Ladder | DAlembert | OscarsGrind | Labouchere | Press | Share | Maximum


def covering(win: Expr, paid: Expr, units: Expr, unit: int, place: Place | None) -> Expr:
    """Return the least stake that wins `win`, where `units` of `unit` chips are `paid` so much.

    That is ceil(win * units / paid) * unit, and a ceiling is written as -(-a // b).
    """

    def apply(op: str, *args: Expr) -> Expr:
        return folded(Expr(op, args, place=place))

    rounded_up = apply("neg", apply("//", apply("neg", apply("*", win, units)), paid))
    return apply("*", rounded_up, const(unit))


@hashed("Wager", "bet staking when take_down per_shooter bet_rest")
@dataclass(frozen=True)
class Wager:
    """A strategy's line for one bet, which keeps it up at `staking` whenever `when` holds.

    `working` is the player's call of the bet on or off, and None leaves that to the game. `reset`
    starts its system again.
    """

    bet: str
    staking: Staking
    when: Expr = TRUE
    take_down: Expr = FALSE
    per_shooter: int | None = None
    bet_rest: bool = False  # whether a short rack bets what is left
    working: Expr | None = None
    reset: Expr = FALSE
    wording: str = remark("")  # the bet and its stake
    entry_wording: str = remark("")  # the same, or its group's, which may name a strategy
    account: str = remark("")  # all of it, with its conditions
    place: Place | None = remark(None)
    stake_place: Place | None = remark(None)  # of the stake, unless a mapping picks it in play
    times: Fraction | None = remark(None)  # the 2 of a stake of "2x"
    is_raised: bool = remark(False)  # whether the stake as written was below a changed minimum

    def expressions(self) -> Iterator[Expr]:
        """Yield every expression that the wager reads in play."""
        yield from (self.when, self.take_down, self.reset)
        yield from (each for each in (self.staking, self.working) if isinstance(each, Expr))


@hashed("Reported", "value is_condition scale")
@dataclass(frozen=True)
class OwnFigureFormula:
    """This gives an own figure, read when a session ends. A number is in 1/`scale`."""

    value: Expr
    is_condition: bool
    scale: int = 1
    name: str = remark("")
    wording: str = remark("")


@dataclass(frozen=True)
class Inheritance:
    """What a game extends, as its file names it, and where."""

    base: str
    place: Place


@hashed("Strategy", "wagers counters after_roll")
@dataclass(frozen=True)
class Strategy:
    """What a player bets and remembers.

    `starts` works out those counters whose first values depend on the session.
    """

    name: str = field(compare=False, repr=False)
    wagers: tuple[Wager, ...]
    counters: tuple[Variable, ...] = ()
    after_roll: tuple[Rule, ...] = ()
    starts: tuple[tuple[str, Expr], ...] = ()
    stop_when: Expr = FALSE
    report: tuple[OwnFigureFormula, ...] = ()
    terms: Terms = remark(Terms())
    description: str = remark("")
    source: str = remark("")  # its file, if it has one of its own
    text: str = remark("")  # what a file of its own would say, if it is part of a game
    label: str = remark("")  # what errors call it: its key in the game, or its file's stem
    inherited: Inheritance | None = remark(None)  # if it was written for a game that this extends
    written: object = remark(None)  # what it was read from, for a reader that is to change it

    def _decisive(self) -> Iterator[Expr]:
        """Yield the expressions that say what is bet, and when to stop."""
        yield self.stop_when
        for wager in self.wagers:
            yield from wager.expressions()

    def expressions(self) -> Iterator[Expr]:
        """Yield every expression that is read in play."""
        yield from self._decisive()
        yield from rule_expressions(self.after_roll)

    @property
    def names(self) -> frozenset[str]:
        """Return every name that is read in play."""
        return names_in(self.expressions())

    @property
    def names_with_starts(self) -> frozenset[str]:
        """Return every name that is read in play, or for a counter's first value."""
        return self.names | names_in(value for _, value in self.starts)

    def rewritten(self, change: Callable[[Expr], Expr]) -> "Strategy":
        """Return the strategy with `change` applied to each expression that the dealer reads."""

        def wager(old: Wager) -> Wager:
            values = {each.name: getattr(old, each.name) for each in fields(old)}
            parts = {key: change(v) for key, v in values.items() if isinstance(v, Expr)}
            return replace(old, **parts)  # type: ignore[arg-type]

        def rule(old: Rule) -> Rule:
            sets = tuple((word, change(value)) for word, value in old.sets)
            return replace(old, when=change(old.when), sets=sets)

        return replace(
            self,
            wagers=tuple(map(wager, self.wagers)),
            after_roll=tuple(map(rule, self.after_roll)),
            starts=tuple((word, change(value)) for word, value in self.starts),
            stop_when=change(self.stop_when),
        )

    def reporting(self, report: Iterable[OwnFigureFormula]) -> "Strategy":
        """Return the strategy with this report, and only the counters that play or report need."""
        report = tuple(report)
        needed = names_in((*self._decisive(), *(each.value for each in report)))
        while True:  # until the counters that are kept read no further ones
            pruned = self._with_counters_among(needed)
            starts = (value for _, value in pruned.starts)
            read = names_in((*rule_expressions(pruned.after_roll), *starts))
            if read <= needed:
                return replace(pruned, report=report)
            needed |= read

    def _with_counters_among(self, names: Iterable[str]) -> "Strategy":
        """Return the strategy without any other counter, or what sets one."""
        words = {key.word for key in map(Name, names) if key.owner == "counter"}
        rules = []
        for rule in self.after_roll:
            if sets := tuple((word, value) for word, value in rule.sets if word in words):
                rules.append(replace(rule, sets=sets))
        return replace(
            self,
            counters=tuple(counter for counter in self.counters if counter.name in words),
            after_roll=tuple(rules),
            starts=tuple((word, value) for word, value in self.starts if word in words),
        )


def names_in(expressions: Iterable[Expr]) -> frozenset[str]:
    """Return every name that these expressions read."""
    return frozenset().union(*(expr.names for expr in expressions))
