"""Reading a game file."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from simcasino import _limits
from simcasino._errors import InputError, as_sentence
from simcasino._model.dice import Die
from simcasino._model.expr import TRUE, Expr, const
from simcasino._model.game import NEW_SHOOTER, Bet, Game, Ranked
from simcasino._model.rules import Rule, Variable
from simcasino._read import keys, numbers
from simcasino._read.expression.binder import bind, condition
from simcasino._read.expression.conversions import as_whole
from simcasino._read.expression.rank_scale import on_one_scale, ranked_groups
from simcasino._read.expression.scope import Scope
from simcasino._read.expression.state import game_scope, read_sets, read_state
from simcasino._read.faces import spelling_notes, with_twins
from simcasino._read.fields import Fields, flag, text, within
from simcasino._read.files import bundled, document_of
from simcasino._read.game.bets import BetSetting, read_bets
from simcasino._read.game.dice import check_words_have_order, read_dice
from simcasino._read.game.extends import Merged, merge, read_merged
from simcasino._read.game.groups import read_groups
from simcasino._read.game.house_rules import house_rules_of, settled
from simcasino._read.game.limits import NO_LIMITS, read_limits
from simcasino._read.game.players import with_players
from simcasino._read.nodes import Node
from simcasino._read.yaml_writer import one_line

_DEFAULT_CHIP = Fraction(1, 100)


def read_game(given: str | Path | Mapping[str, object], unpriced: bool = False) -> Game:
    """Return the game in a path, a bundled name or a dict. With `unpriced`, pays may be missing."""
    return game_of(read_merged(given), unpriced)


def game_from_text(written: str, path: Path) -> Game:
    """Return the game that this text would be, if it were saved at `path`."""
    return game_of(merge(document_of(written, path, "game")))


def game_of(merged: Merged, unpriced: bool = False, needs_bets: bool = True) -> Game:
    """Return the game in a merged tree. Unless it `needs_bets`, it may be dice alone."""
    try:
        return with_twins(lambda apart: _game(merged, unpriced, apart, needs_bets))
    except InputError as error:
        source = error.place.source if error.place else ""
        inherited = source in (layer.source for layer in merged.layers[1:])
        if not inherited or Path(source) not in bundled("game").values():
            raise
        # A bundled game is sound and cannot be edited, so the cause lies with what changed it.
        remedy = f"This is inherited: give it a new value in {merged.layers[0].name}."
        if merged.changes:
            remedy = f"That is with {', '.join(map('='.join, merged.changes))}."
        raise InputError(f"{as_sentence(error.cause)} {remedy}", error.place) from None


def _game(merged: Merged, unpriced: bool, apart: bool, needs_bets: bool) -> Game:
    """Return the whole game. With `apart`, twins such as 0 and 00 are different faces."""
    fields = Fields(merged.tree, keys.GAME)
    game = on_one_scale(
        partial(_game_without_players, merged, fields, unpriced, apart, needs_bets),
        lambda read: ranked_groups(read.names_read(read.bets), read.dice),
    )
    if game.ranked and not ("ranking" in fields and "faces" in fields.section("ranking")):
        check_words_have_order(fields["dice"])
    is_vouched_for = apart and all(bet.claims for bet in game.bets)  # a misreading would break one
    if any(die.spellings for die in game.dice) and not is_vouched_for:
        game = replace(game, notes=tuple(spelling_notes(game.dice, game.names_read(game.bets))))
    game = replace(game, groups=read_groups(game, fields, merged))
    return with_players(game, fields, merged)


def _game_without_players(
    merged: Merged, fields: Fields, unpriced: bool, apart: bool, needs_bets: bool, ranked: Ranked
) -> Game:
    """Return the game's dice, table and bets. The groups in `ranked` are ranked on one scale."""
    dice = read_dice(fields["dice"], apart, fields.named("define"))
    chip = fields.read("chip", _chip, _DEFAULT_CHIP)
    scope = replace(game_scope(fields, dice), ranked=ranked)
    with within("the table"):
        state, rules = _table(fields.section("table"), scope) if "table" in fields else ((), ())
    limits = NO_LIMITS
    if "limits" in fields:
        limits = read_limits(settled(fields["limits"], merged.define, scope), chip, NO_LIMITS)
    if "order" in fields:
        _check_go_first(dice, fields)
    bets: tuple[Bet, ...] = ()
    if "bets" in fields or (needs_bets and "order" not in fields):
        setting = BetSetting(chip, limits, unpriced, merged)
        bets = read_bets(fields, scope.holding("table", state), setting)
    return Game(
        name=merged.name,
        dice=dice,
        bets=bets,
        chip=chip,
        table_state=state,
        table_rules=rules,
        order=fields.choice("order") if "order" in fields else None,
        weight=fields.read("weight", lambda node: _weight(node, scope), None),
        rounds_per_hour=fields.read("rounds_per_hour", numbers.positive, None),
        description=fields.read("description", text, ""),
        author=fields.read("author", text, ""),
        date=fields.read("date", text, ""),
        definitions=scope.definitions,
        changes=merged.changes,
        house_rules=house_rules_of(merged.tree),
        sources=tuple(layer.source for layer in merged.layers),
        files=tuple((layer.name, layer.text) for layer in merged.layers),
        removes_bets=any("remove" in layer.tree.values for layer in merged.layers),
        definition_wording=tuple(
            (word, f"{word} means {one_line(node)}")
            for word, node in fields.named("define").values.items()
        ),
        roll_wording=tuple(_roll_wording(fields)),
        table_wording=_table_wording(fields.section("table")) if "table" in fields else (),
        ranked=ranked,
    )


def _chip(node: Node) -> Fraction:
    chip = numbers.amount(node)
    if not Fraction(1, 10**8) <= chip <= 10**9 or chip.denominator > 10**8:
        cause = "a chip is from 0.00000001 to 1,000,000,000, with at most eight decimal places"
        raise InputError(cause, node.place)
    return chip


def _weight(node: Node, scope: Scope) -> Expr:
    """Return the expression that multiplies the ways of each whole roll."""
    with within('"weight"'):
        return replace(as_whole(bind(node, scope), node.place), place=node.place)


def _roll_wording(game: Fields) -> Iterator[str]:
    """Yield the sentences that tell a math sheet's reader about the weight and the ranking."""
    if "weight" in game:
        yield f"Each whole roll's chance is multiplied by this weight: {text(game['weight'])}."
    if "ranking" not in game:
        return
    ranking = game.section("ranking")
    if hands := ranking.named("hands").values:
        named = (f"{word.replace('_', ' ')} ({text(test)})" for word, test in hands.items())
        yield f"The hand is the first of these that holds, best first: {'; '.join(named)}."
    faces = f", best first {one_line(ranking['faces'])}" if "faces" in ranking else ""
    by_hand = "the hand, then by " if hands else ""
    lone = "count" if ranking.read("kickers", flag, True) else "are ignored"
    yield (
        f"Rank goes by {by_hand}the largest groups of like dice, then "
        f"by their faces{faces}. Dice that match no other {lone}."
    )


def _table_wording(table: Fields) -> tuple[str, ...]:
    """Return the table's start and its rules as they are written, a line each."""
    lines = [f"starts with {one_line(table['state'])}"] if "state" in table else []
    for rule in table.sections("rules"):
        given = {key: one_line(value) for key, value in rule.node.values.items()}
        when = f"if {given.pop('when')}" if "when" in given else "otherwise"
        lines.append(f"{when}: {', '.join(f'{key} {value}' for key, value in given.items())}")
    return tuple(lines)


def _check_go_first(dice: tuple[Die, ...], fields: Fields) -> None:
    """Refuse dice that cannot be a go-first set."""
    fields.refuse(("weight",), "cannot go with go-first dice, which are counted as independent")
    if any(die.aside for die in dice):
        raise InputError("no die of a go-first set can be set aside", fields["dice"].place)
    if not 2 <= len(dice) <= _limits.ORDER_DICE:
        cause = f"a go-first set has from 2 to {_limits.ORDER_DICE} dice, not {len(dice)}"
        raise InputError(cause, fields["dice"].place)
    if not all(die.numeric for die in dice):
        raise InputError("go-first dice need numbers on every face", fields["dice"].place)


def _table(fields: Fields, scope: Scope) -> tuple[tuple[Variable, ...], tuple[Rule, ...]]:
    """Return the table's variables and rules.

    If any rule ends a shooter's turn, there is one more variable, which every roll sets to whether
    it did.
    """
    fields.require("rules")
    given = fields.sections("rules")
    ends_turn = [rule.read("next_shooter", flag, False) for rule in given]
    shooter = (Variable(NEW_SHOOTER, 1),) if any(ends_turn) else ()
    scope = scope.holding("table", shooter)
    state = read_state(fields, given, "table", scope)
    scope = scope.holding("table", state)
    rules = []
    for rule, ends in zip(given, ends_turn, strict=True):
        when = rule.read("when", lambda test: condition(test, scope), TRUE)
        turn = ((NEW_SHOOTER, const(int(ends))),) if shooter else ()
        rules.append(Rule(when, sets=read_sets(rule, state, scope) + turn, place=rule.place))
    if shooter:
        rules.append(Rule(TRUE, sets=((NEW_SHOOTER, const(0)),)))
    return state + shooter, tuple(rules)
