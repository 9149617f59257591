"""Looks up an expression's names and checks its kinds, giving one over whole numbers."""

import re
from collections.abc import Sequence
from fractions import Fraction

from simcasino import _limits
from simcasino._errors import InputError, Place, suggest
from simcasino._model.dice import Face, face_code
from simcasino._model.expr import FALSE, TRUE, Expr, const, name
from simcasino._read.expression.kinds import aligned, as_number, as_set, as_whole, operation
from simcasino._read.expression.scope import Scope, Typed, literal, money
from simcasino._read.expression.syntax import parse_expression
from simcasino._read.fields import scalar
from simcasino._read.nodes import Node

_ROLL = ("total", "high", "low", "all_same", "distinct", "most_alike")
_FUNCTIONS = ("count", "min", "max", "abs", "len")
_BET_FUNCTIONS = ("stake", "up", "won", "lost", "pushed")
_TRUTHS = {"true": TRUE, "false": FALSE}


def bind(node: Node, scope: Scope) -> Typed:
    return _Binder(scope).bind(parse_expression(scalar(node, "an expression")))


def condition(node: Node, scope: Scope) -> Expr:
    return _Binder(scope).truth(parse_expression(scalar(node, "a condition")))


class _Binder:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._terms = 0
        self._depth = 0

    def _spend(self, terms: int, tree: Expr) -> None:
        self._terms += terms
        if self._terms > _limits.EXPRESSION_TERMS:
            cause = f"written out, this passes the limit of {_limits.EXPRESSION_TERMS:,} terms"
            raise InputError(cause, tree.place)

    def bind(self, tree: Expr) -> Typed:
        self._spend(1, tree)
        self._depth += 1
        if self._depth > 2 * _limits.EXPRESSION_DEPTH:
            raise InputError("this is nested too deeply, or is defined by itself", tree.place)
        value = self._dispatch(tree)
        self._depth -= 1
        return value

    def truth(self, tree: Expr) -> Expr:
        value = self.bind(tree)
        if value.kind == "truth":
            return value.expr
        if tree.op in ("number", "word", "list") or value.kind in ("face", "list"):
            cause = 'this is a value, not a condition. Compare it, as in "total == 7"'
            raise InputError(f'{cause} or "total in [7, 11]".', tree.place)
        return operation("!=", (value.expr, const(0)), tree.place)

    def _number(self, tree: Expr) -> Typed:
        return as_number(self.bind(tree), tree.place)

    def _dispatch(self, tree: Expr) -> Typed:
        op, place = tree.op, tree.place
        if op == "number":
            if tree.value.denominator != 1 and self._scope.chip is None:
                raise InputError("a game's rules use whole numbers only", place)
            return literal(tree.value)
        if op == "word":
            digits = re.fullmatch("-?[0-9]{1,9}", tree.value)
            return literal(int(tree.value) if digits else tree.value)
        if op == "list":
            return Typed(Expr("list"), "list", members=tuple(map(self.bind, tree.args)))
        if op == "name":
            return self._name(tree)
        if op == "call":
            return self._call(tree)
        if op in ("and", "or", "not"):
            return Typed(operation(op, [self.truth(arg) for arg in tree.args], place), "truth")
        if op == "if":
            return self._choice(tree)
        if op in ("==", "!=", "in"):
            return self._equality(tree)
        return self._arithmetic(tree)

    def _choice(self, tree: Expr) -> Typed:
        test = self.truth(tree.args[0])
        sides = [self.bind(arg) for arg in tree.args[1:]]
        kinds = {side.kind for side in sides}
        if kinds == {"truth"}:
            return Typed(operation("if", [test, *(s.expr for s in sides)], tree.place), "truth")
        if kinds <= {"set", "list"}:
            masks = [as_set([side], tree.place).expr for side in sides]
            return Typed(operation("if", [test, *masks], tree.place), "set")
        exprs, scale = aligned(sides, tree.place)
        chosen = operation("if", [test, *exprs], tree.place)
        return Typed(chosen, "face" if "face" in kinds else "number", scale)

    def _equality(self, tree: Expr) -> Typed:
        left, right = map(self.bind, tree.args)
        others: Sequence[Typed] = (right,)
        if tree.op == "in":
            if right.kind == "set":
                member = as_whole(left, tree.place)
                return Typed(operation("has", (right.expr, member), tree.place), "truth")
            if right.kind != "list":
                raise InputError('"in" needs a list, such as [7, 11]', tree.args[1].place)
            others = right.members
            self._spend(len(others), tree)
        for other in others:
            for one, word in ((left, other.word), (other, left.word)):
                if word is not None and any(":" not in key for key in one.expr.names):
                    self._check_word(word, tree.args[one is left].place)
        exprs, _ = aligned((left, *others), tree.place)
        return Typed(operation(tree.op, exprs, tree.place), "truth")

    def _arithmetic(self, tree: Expr) -> Typed:
        op, place = tree.op, tree.place
        values = [self.bind(arg) for arg in tree.args]
        if op == "+" and any(value.kind == "set" for value in values):
            return as_set(values, place)
        values = [as_number(value, arg.place) for value, arg in zip(values, tree.args, strict=True)]
        if op == "/":
            if self._scope.chip is None or not values[1].constant or not values[1].expr.value:
                raise InputError('write "//", which divides and rounds down', place)
            op, values[1] = "*", literal(Fraction(values[1].scale, values[1].expr.value))
        if op == "*":
            product = operation(op, [value.expr for value in values], place)
            return Typed(product, scale=values[0].scale * values[1].scale)
        exprs, scale = aligned(values, place)
        result = operation(op, exprs, place)
        if op in ("<", "<=", ">", ">="):
            return Typed(result, "truth")
        return Typed(result, scale=1 if op == "//" else scale)

    def _faces(self) -> list[Face]:
        return list(dict.fromkeys(face for die in self._scope.dice for face in die.faces))

    def _check_word(self, word: str, place: Place | None) -> None:
        words = [face for face in self._faces() if isinstance(face, str)]
        if word not in words:
            raise InputError(f'no die has the face "{word}".{suggest(word, words)}', place)

    def _needs_roll(self, tree: Expr) -> None:
        if not self._scope.after_roll:
            raise InputError(
                f'"{tree.value}" is not known here, before the dice are rolled. Keep what you '
                "need from the last roll in a state or a counter.",
                tree.place,
            )

    def _name(self, tree: Expr) -> Typed:
        word, scope = tree.value, self._scope
        if word in scope.names:
            return scope.names[word]
        if word in scope.definitions:
            return self.bind(scope.definitions[word])
        if word.lower() in _TRUTHS:
            return Typed(_TRUTHS[word.lower()], "truth")
        if word in _ROLL or re.fullmatch("d[1-9][0-9]{0,5}", word):
            self._needs_roll(tree)
            return self._reading(tree)
        if word in self._faces():
            return literal(word)
        if group := self._dice_named(word):
            self._needs_roll(tree)
            each = [self._reading(Expr("name", value=die, place=tree.place)) for die in group]
            if len(each) == 1:
                return each[0]
            return Typed(operation("+", [as_number(d, tree.place).expr for d in each], tree.place))
        known = [*scope.names, *scope.definitions, *(_ROLL if scope.after_roll else ())]
        known += [face for face in self._faces() if isinstance(face, str)]
        hint = f" Did you mean stake({word}) or up({word})?" if word in scope.bets else ""
        raise InputError(f'unknown name "{word}".{hint or suggest(word, known)}', tree.place)

    def _dice_named(self, word: str) -> list[str]:
        """The die with this name, or those of the entry that has it, as d1, d2, ..."""
        form = re.compile(rf"{re.escape(word)}(?: [0-9]+)?")
        return [f"d{i}" for i, die in enumerate(self._scope.dice, 1) if form.fullmatch(die.name)]

    def _reading(self, tree: Expr) -> Typed:
        word, dice = tree.value, self._scope.dice
        if word == "all_same":
            return Typed(name(word), "truth")
        if word in ("distinct", "most_alike"):
            self._spend(len(self._faces()), tree)
            counts = [name(f"count:{face_code(face)}") for face in self._faces()]
            if word == "most_alike":
                return Typed(Expr("max", tuple(counts)))
            return Typed(Expr("+", tuple(Expr("min", (count, const(1))) for count in counts)))
        if word in _ROLL:
            if not all(die.numeric for die in dice):
                cause = f'"{word}" needs numbers, but some faces are words. Use count() or d1.'
                raise InputError(cause, tree.place)
            return Typed(name(word))
        if int(word[1:]) > len(dice):
            raise InputError(f'there is no "{word}": the last die is d{len(dice)}', tree.place)
        return Typed(name(word), "number" if dice[int(word[1:]) - 1].numeric else "face")

    def _call(self, tree: Expr) -> Typed:
        function, place = tree.value, tree.place
        known = _FUNCTIONS + (_BET_FUNCTIONS if self._scope.bets else ())
        if function not in known:
            raise InputError(f'unknown function "{function}".{suggest(function, known)}', place)
        single = function in ("count", "abs", "len")
        if not tree.args or (single and len(tree.args) > 1):
            raise InputError(f"{function}() takes one value{'' if single else ' or more'}", place)
        if function in _BET_FUNCTIONS:
            return self._about_bets(tree)
        if function == "count":
            self._needs_roll(tree)
            value = self.bind(tree.args[0])
            faces = dict.fromkeys(value.members) if value.kind == "list" else (value,)
            counts = [self._count(face, tree.args[0]) for face in faces]
            return Typed(counts[0] if len(counts) == 1 else Expr("+", (const(0), *counts)))
        if function == "len":
            value = self.bind(tree.args[0])
            if value.kind == "list":
                return literal(len(value.members))
            return Typed(operation("len", (as_set([value], place).expr,), place))
        exprs, scale = aligned([self._number(arg) for arg in tree.args], place)
        return Typed(operation(function, exprs, place), scale=scale)

    def _count(self, face: Typed, tree: Expr) -> Expr:
        if face.word is not None:
            self._check_word(face.word, tree.place)
        code = face.expr if face.kind == "face" else as_whole(face, tree.place)
        if code.op == "const":
            self._spend(1, tree)
            return name(f"count:{code.value}")
        codes = sorted(map(face_code, self._faces()))
        self._spend(len(codes), tree)
        return Expr("pick", (code, *(name(f"count:{each}") for each in codes)), tuple(codes))

    def _about_bets(self, tree: Expr) -> Typed:
        function, scope = tree.value, self._scope
        if function not in ("stake", "up"):
            self._needs_roll(tree)
        parts = []
        for arg in tree.args:
            if arg.op not in ("name", "word"):
                raise InputError(f"{function}() takes the names of bets", arg.place)
            bet = scope.fill(arg.value, arg.place)
            if bet not in scope.bets:
                cause = f'this strategy makes no bet "{bet}".{suggest(bet, scope.bets)}'
                raise InputError(cause, arg.place)
            parts.append(f"{function}:{bet}")
        if function == "stake" and scope.chip:
            stakes = tuple(money(key, scope.chip).expr for key in parts)
            return Typed(Expr("+", stakes), scale=scope.chip.denominator)
        if function == "up":
            return Typed(Expr("+", tuple(map(name, parts))))
        return Typed(Expr("or", tuple(map(name, parts))), "truth")
