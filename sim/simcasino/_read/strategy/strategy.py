"""Reading a strategy, for one game."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from simcasino._errors import InputError, Place
from simcasino._model.expr import FALSE, TRUE, Expr, const, name
from simcasino._model.game import Bet, Game
from simcasino._model.rules import Rule
from simcasino._model.strategy import Maximum, Share, Staking, Strategy, Terms, Wager
from simcasino._read import keys, numbers
from simcasino._read.expression.binder import bind, condition
from simcasino._read.expression.family import members
from simcasino._read.expression.kinds import as_number, operation
from simcasino._read.expression.mapping import Selector, lookup, pick, selector
from simcasino._read.expression.scope import Scope, Typed, money
from simcasino._read.expression.state import read_sets, read_state
from simcasino._read.fields import Fields, scalar, text, within
from simcasino._read.files import document_of_dict, find, read_document
from simcasino._read.nodes import Entries, Items, Node, Scalar
from simcasino._read.strategy.systems import as_multiple, legal_stake, read_system
from simcasino._read.strategy.terms import read_terms


def find_strategy(given: str | Path, game: Game) -> Strategy:
    """One of the game's own strategies, a file, or a bundled strategy."""
    own = {strategy.name: strategy for strategy in game.strategies}
    if str(given) in own:
        return own[str(given)]
    unfit = dict(game.unfit_strategies)
    if error := unfit.get(str(given)):
        raise InputError(error.cause, error.place)
    path = find(str(given), "strategy", also=[*own, *unfit])
    tree = read_document(path, "strategy").tree
    return replace(read_strategy(tree, game, path.stem), source=str(path))


def strategy_of_dict(given: Mapping[str, object], game: Game, path: str = "") -> Strategy:
    """`path` leads to the dict, where it is one of several."""
    return named_by_wagers(read_strategy(document_of_dict(given, "strategy", path).tree, game, ""))


def named_by_wagers(strategy: Strategy) -> Strategy:
    wagers = ", ".join(wager.wording for wager in strategy.wagers)
    return replace(strategy, name=strategy.name or wagers)


def read_strategy(node: Node, game: Game, fallback_name: str) -> Strategy:
    with within(f'strategy "{fallback_name}"') if fallback_name else nullcontext():
        return _strategy(Fields(node, keys.STRATEGY), game, fallback_name)


def _strategy(fields: Fields, game: Game, fallback_name: str) -> Strategy:
    scope = Scope(game.dice, game.definitions, chip=game.chip, after_roll=False)
    scope = scope.having({word: money(word, game.chip) for word in ("bankroll", "rack", "net")})
    scope = scope.holding("table", game.table_state)
    planned = _planned(fields.named("bets"), game, scope)
    scope = replace(scope, bets=tuple(planned))

    after = replace(scope, after_roll=True)
    if game.has_shooters:
        after = after.having({"shooter_out": Typed(name("shooter_out"), "truth")})
    given = fields.sections("after_roll")
    counters = read_state(fields.named("counters"), given, "counter", after)
    after = after.holding("counter", counters)
    rules = []
    for rule in given:
        rule.require("set")
        when = rule.read("when", lambda node: condition(node, after), TRUE)
        rules.append(Rule(when, sets=read_sets(rule, counters, after), place=rule.place))

    wagers: dict[str, Wager] = {}
    # A bet that rides on another is made after it.
    for label in sorted(planned, key=lambda label: _turn(label, list(planned), game)):
        entry, member, place = planned[label]
        member = replace(member, bets=scope.bets).holding("counter", counters)
        wagers[label] = _wager(game.bet(label), entry, place, member, game, wagers)
    return Strategy(
        name=fields.read("name", text, fallback_name),
        wagers=tuple(wagers.values()),
        counters=counters,
        after_roll=tuple(rules),
        terms=fields.read("session", lambda node: read_terms(node, game), Terms()),
        description=fields.read("description", text, ""),
        label=fallback_name,
    )


def _turn(label: str, labels: list[str], game: Game) -> float:
    parent = game.bet(label).on
    return max(labels.index(label), labels.index(parent) + 0.5 if parent in labels else 0)


def _planned(given: Entries, game: Game, scope: Scope) -> dict[str, tuple[Fields, Scope, Place]]:
    planned = {}
    for template, entry in given.values.items():
        place = given.keys[template]
        if not isinstance(entry, Entries):
            entry = Entries({"stake": entry}, {"stake": place}, entry.place)
        fields = Fields(entry, keys.WAGER)
        for label, member in members(template, place, fields, scope):
            if game.bet(label, place).name in planned:
                raise InputError(f'the bet "{label}" is given twice. Remove one.', place)
            planned[label] = (fields, member, place)
    if not planned:
        raise InputError("a strategy needs at least one bet", given.place)
    return planned


def _wager(
    bet: Bet, fields: Fields, place: Place, scope: Scope, game: Game, earlier: dict[str, Wager]
) -> Wager:
    if bet.on and bet.on not in earlier:
        raise InputError(f"{bet.name} rides on {bet.on}, so bet on that too", place)
    if not game.has_shooters:
        fields.refuse(("per_shooter",), f"needs shooters, and {game.name} has none")
    if bet.on:
        fields.refuse(("system",), f"cannot move odds. Put it on {bet.on}, with odds such as 2x.")
        scope = scope.holding("state", game.bet(bet.on).state)
    by = selector(fields, scope)
    given = fields.node.values.get("stake") or _first_rung(fields)
    if by and by.constant:
        given = pick(given, by)
    staking = _staking(given, by, bet, scope, game.chip)
    words = [given.text if isinstance(given, Scalar) else "varies"]
    if "system" in fields:
        if not isinstance(staking, Expr) or staking.op != "const":
            fields.refuse(("system",), "needs a fixed base stake, such as 10")
        else:
            staking = read_system(fields["system"], staking.value, bet, game.chip)
        system = fields["system"]
        words.append(system.text if isinstance(system, Scalar) else "on a progression")
    wager = Wager(
        bet.name,
        staking,
        when=fields.read("when", lambda node: condition(node, scope), TRUE),
        take_down=fields.read("take_down", lambda node: condition(node, scope), FALSE),
        per_shooter=fields.read("per_shooter", numbers.whole, None),
        bet_rest=fields.choice("if_short")
        if "if_short" in fields
        else not isinstance(staking, Expr | Maximum),
        wording=" ".join((bet.name, *words)),
        place=place,
        stake_place=given.place if isinstance(given, Scalar) else None,
        times=as_multiple(given.text) if isinstance(given, Scalar) else None,
    )
    if isinstance(staking, Maximum) and bet.maximum is None and bet.max_odds is None:
        raise InputError(f"{bet.name} has no maximum, so give an amount", given.place)
    return wager


def _first_rung(fields: Fields) -> Node:
    """A ladder of amounts needs no base stake."""
    system = fields.node.values.get("system")
    ladder = system.values.get("ladder") if isinstance(system, Entries) else None
    if isinstance(ladder, Items) and ladder.items and as_multiple(text(ladder.items[0])) is None:
        return ladder.items[0]
    return fields["stake"]


def _times(node: Node, bet: Bet) -> Fraction | None:
    times = as_multiple(scalar(node, "a stake").text)
    if times is not None and not bet.on:
        cause = f"{bet.name} rides on no other bet, so its stake cannot be a multiple"
        raise InputError(cause, node.place)
    if times is not None and (not 0 < times <= 1000 or (times * _ODDS_PARTS).denominator != 1):
        raise InputError("a multiple is from 0.01x to 1000x, in simple parts", node.place)
    return times


_ODDS_PARTS = 600  # halves, thirds, fifths, sixths and hundredths are all whole in these


def _of_parent(parts: Expr) -> Expr:
    if parts.op == "const" and parts.value % _ODDS_PARTS == 0:
        return Expr("*", (name("beneath"), const(parts.value // _ODDS_PARTS)))
    return Expr("//", (Expr("*", (name("beneath"), parts)), const(_ODDS_PARTS)))


def _staking(node: Node, by: Selector | None, bet: Bet, scope: Scope, chip: Fraction) -> Staking:
    if isinstance(node, Entries):
        times = [_times(entry, bet) for entry in node.values.values()]
        if times and all(times):
            parts = lookup(node, by, lambda entry, _: int((_times(entry, bet) or 0) * _ODDS_PARTS))
            return _of_parent(parts)
        return lookup(node, by, lambda e, _: legal_stake(numbers.amount(e), bet, chip, e.place))
    given = scalar(node, "a stake, such as 10")
    if given.given:
        return const(legal_stake(numbers.amount(given), bet, chip, node.place))
    written = given.text.strip()
    if written.lower() == "max":
        return Maximum()
    if written.endswith("%"):
        return Share(numbers.share(node))
    if multiple := _times(node, bet):
        return _of_parent(const(int(multiple * _ODDS_PARTS)))
    amount = numbers.as_amount(written)
    if amount is None and not any(letter.isalpha() for letter in written) and "," in written:
        amount = numbers.amount(node)
    if amount is None:
        value = as_number(bind(node, scope), node.place)
        if not value.constant:
            chips = 1 / (chip * value.scale)
            scaled = operation("*", (value.expr, const(chips.numerator)), node.place)
            return operation("//", (scaled, const(chips.denominator)), node.place)
        amount = Fraction(value.expr.value, value.scale)
    return const(legal_stake(amount, bet, chip, node.place))
