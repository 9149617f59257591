"""Absorbing Markov chains in fractions."""

from collections import defaultdict
from fractions import Fraction

from simcasino import _limits
from simcasino._errors import InputError

Row = dict[int, Fraction]


def solve(rows: dict[int, Row]) -> dict[int, Row]:
    """Solves x[i] = sum of rows[i][j] * x[j], where a key j with no row stands for itself.

    Each x[i] comes back in terms of those keys alone. States are eliminated after those they
    lead to, so a chain with few cycles stays sparse. Every state must be able to leave.
    """
    budget = _limits.CHAIN_STEPS
    order = _successors_first(rows)
    rank = {state: i for i, state in enumerate(order)}
    solved: dict[int, Row] = {}

    def substitute(row: Row, state: int) -> None:
        nonlocal budget
        weight = row.pop(state)
        budget -= len(solved[state]) * (1 + (weight.denominator.bit_length() // 256) ** 2)
        if budget < 0:
            raise InputError(
                f"its states are too tangled to solve within {_limits.CHAIN_STEPS:,} steps, "
                "which is the limit"
            )
        for key, value in solved[state].items():
            row[key] = row[key] + weight * value if key in row else weight * value

    for state in order:
        row = dict(rows[state])
        while earlier := [key for key in row if key in solved]:
            for key in sorted(earlier, key=rank.__getitem__):
                substitute(row, key)
        leaves = 1 - row.pop(state, Fraction(0))
        solved[state] = row if leaves == 1 else {key: p / leaves for key, p in row.items()}
    for state in reversed(order):
        for key in [key for key in solved[state] if key in rows]:
            substitute(solved[state], key)
    return solved


def _successors_first(rows: dict[int, Row]) -> list[int]:
    """Depth-first post-order."""
    order = []
    seen = set()
    for root in rows:
        stack = [] if root in seen else [(root, iter(rows[root]))]
        seen.add(root)
        while stack:
            state, successors = stack[-1]
            following = next((key for key in successors if key in rows and key not in seen), None)
            if following is None:
                order.append(state)
                stack.pop()
            else:
                seen.add(following)
                stack.append((following, iter(rows[following])))
    return order


def long_run(rows: dict[int, Row], start: Row) -> Row:
    """The long-run share of steps spent in each state of a chain that never ends."""
    if len(rows) == 1:
        return dict.fromkeys(rows, Fraction(1))
    classes = _closed_classes(rows)
    # A key ~k has no row: it counts arrivals in state k.
    entry = {state: ~min(members) for members in classes for state in members}
    source = max(rows) + 1
    outside = {state: row for state, row in rows.items() if state not in entry} | {source: start}
    ends = solve({state: _renamed(row, entry) for state, row in outside.items()})[source]
    shares: Row = {}
    for members in classes:
        # Visits between two returns to one state obey the transposed equations.
        home = min(members)
        inflow: dict[int, Row] = {state: {} for state in members if state != home}
        for state in members:
            for target, chance in rows[state].items():
                if target != home:
                    inflow[target][state] = chance
        visits = {state: row[home] for state, row in solve(inflow).items()} | {home: Fraction(1)}
        weight = ends.get(~home, Fraction(0)) / sum(visits.values())
        shares |= {state: weight * count for state, count in visits.items()}
    return shares


def _renamed(row: Row, names: dict[int, int]) -> Row:
    merged: Row = defaultdict(Fraction)
    for key, chance in row.items():
        merged[names.get(key, key)] += chance
    return merged


def _closed_classes(rows: dict[int, Row]) -> list[set[int]]:
    """The strongly connected components that nothing leaves (Kosaraju)."""
    before: dict[int, list[int]] = defaultdict(list)
    for state, row in rows.items():
        for target in row:
            before[target].append(state)
    classes = []
    placed: set[int] = set()
    for root in reversed(_successors_first(rows)):
        members: set[int] = set()
        stack = [root]
        while stack:
            state = stack.pop()
            if state not in placed:
                placed.add(state)
                members.add(state)
                stack += before[state]
        if members and all(target in members for state in members for target in rows[state]):
            classes.append(members)
    return classes
