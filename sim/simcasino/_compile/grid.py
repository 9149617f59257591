"""Applying rules to many states and every outcome at once, with errors that show the roll."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from simcasino import _limits
from simcasino._compile.machine import STANDS
from simcasino._compile.outcomes import Outcomes
from simcasino._errors import InputError, Place
from simcasino._model.arrays import Array, Ints, Mask
from simcasino._model.dice import Die, face_code
from simcasino._model.expr import SET_SIZE, TRUE, Expr, Fault, Value, evaluate
from simcasino._model.rules import Rule, Variable


def describe_state(values: Sequence[tuple[Variable, int]], dice: Sequence[Die]) -> str:
    shown = []
    for variable, value in values:
        text: object = value
        if variable.holds == "set":
            text = [n for n in range(SET_SIZE) if value >> n & 1]
        elif value > _limits.NUMBER:
            faces = (face for die in dice for face in die.ways if face_code(face) == value)
            text = next(faces, "(a word)")
        shown.append(f"{variable.name} {text}")
    return ", ".join(shown)


class Grid:
    """The names that rules read, over some states (rows) and every outcome (columns)."""

    def __init__(self, outcomes: Outcomes, owner: str, rows: int) -> None:
        self.outcomes = outcomes
        self.owner = owner
        self.shape = (rows, len(outcomes))
        self.acted: set[int] = set()  # the rules that `apply` has seen act, by number
        self._state: dict[str, tuple[Variable, Ints]] = {}

    def holding(self, prefix: str, variables: Sequence[Variable], values: Ints) -> "Grid":
        for variable, column in zip(variables, values.T, strict=True):
            self._state[f"{prefix}:{variable.name}"] = (variable, column[:, None])
        return self

    def __call__(self, name: str) -> Value:
        return self._state[name][1] if name in self._state else self.outcomes.column(name)

    def state_text(self, row: int) -> str:
        values = [(variable, int(column[row, 0])) for variable, column in self._state.values()]
        return f" with {describe_state(values, self.outcomes.dice)}" if values else ""

    def error(self, cause: str, where: Value, place: Place | None) -> InputError:
        row, outcome = np.argwhere(np.broadcast_to(where, self.shape))[0]
        roll = "-".join(str(face) for face in self.outcomes.example(outcome))
        return InputError(f"{self.owner}: on the roll {roll}{self.state_text(row)}, {cause}", place)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            raise self.error(fault.cause, fault.where, fault.place) from None

    def by_row(self, expr: Expr, live: Value = True) -> Array:
        """An expression that does not read the roll."""
        with self.reporting():
            return np.broadcast_to(evaluate(expr, self, live), (self.shape[0], 1))[:, 0]

    def apply(self, rules: Sequence[Rule], prefix: str, working: Expr = TRUE) -> tuple[Array, Ints]:
        """Each cell's prize, and its new state with shape (rows, outcomes, variables)."""
        own = {key: pair for key, pair in self._state.items() if key.startswith(f"{prefix}:")}
        state = {key: np.broadcast_to(pair[1], self.shape) for key, pair in own.items()}
        prize = np.full(self.shape, STANDS, np.int16)
        on = np.broadcast_to(self.by_row(working)[:, None], self.shape)
        unmatched = on.copy()
        matched: list[tuple[str, Mask]] = []
        with self.reporting():
            for number, rule in enumerate(rules):
                holds = evaluate(rule.when, self, on if rule.exclusive else unmatched) & on
                if rule.exclusive:
                    self._check_exclusive(rule, holds, matched)
                acts = holds & unmatched
                unmatched &= ~acts
                if acts.any():
                    self.acted.add(number)
                if rule.prize:
                    np.copyto(prize, evaluate(rule.prize, self, acts), "unsafe", acts)
                for name, expr in rule.sets:
                    key = f"{prefix}:{name}"
                    state[key] = np.where(acts, evaluate(expr, self, acts), state[key])
                    large = np.abs(state[key]) > _limits.NUMBER
                    if own[key][0].holds == "number" and large.any():
                        cause = f'"{name}" passes the limit of {_limits.NUMBER:,}'
                        raise self.error(cause, large, expr.place)
        moved = np.stack(list(state.values()), -1) if state else np.zeros((*self.shape, 0), int)
        return prize, moved

    def _check_exclusive(self, rule: Rule, holds: Mask, matched: list[tuple[str, Mask]]) -> None:
        for other, also in matched:
            if (holds & also).any():
                cause = (
                    f'both "{other}" and "{rule.exclusive}" are true. Narrow one of them, '
                    'or use "rules", where the first match acts.'
                )
                raise self.error(cause, holds & also, rule.place)
        matched.append((rule.exclusive, holds))
