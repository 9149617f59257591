"""What a game's file says: how the table moves, which stakes are legal, and what a bet pays."""

import math
import re
from fnmatch import fnmatchcase
from fractions import Fraction
from functools import cache

import numpy as np

from interpreter import names_of
from plain.dice import every_roll
from plain.expressions import changed, picked, share, value

_ROUNDINGS = {"up": math.ceil, "down": math.floor, "nearest": lambda x: (2 * x + 1) // 2}


def starting(state):
    return {name: value(start, {}) for name, start in state.items()}


@cache
def _ratio(pays):
    return Fraction(*map(int, pays.split(" to ")))


def first_match(rules, names):
    return next((rule for rule in rules if value(rule.get("when", True), names)), {})


class Game:
    def __init__(self, file):
        self.chip = Fraction(str(file.get("chip", "0.01")))
        self.limits = file.get("limits", {})
        self.groups = file.get("groups", {})
        self.rolls = every_roll(file)
        self._rules = file.get("table", {}).get("rules", [])
        self.fresh_table = {"new_shooter": True} | starting(file.get("table", {}).get("state", {}))
        self.bets = {name: Bet(self, name, entry) for name, entry in file["bets"].items()}

    def is_named(self, bet, names):
        """Whether a bet is among these names, groups and patterns."""
        return any(bet in self.groups.get(name, ()) or fnmatchcase(bet, name) for name in names)

    def next_table(self, table, roll):
        names = table | names_of(roll)
        rule = first_match(self._rules, names)
        return changed(table | {"new_shooter": rule.get("next_shooter", False)}, rule, names)

    def rounded_down(self, amount):
        return amount // self.chip * self.chip


class Bet:
    """`names` always holds the table's state and the bet's own, or that of the bet beneath."""

    def __init__(self, game, name, entry):
        self.game, self.name, self.entry = game, name, entry
        self.start = starting(entry.get("state", {}))
        self.beneath = entry.get("rides_on")
        self.step = Fraction(str(entry.get("multiple", game.chip)))
        limits = {"min": game.chip, "max": "none"} | game.limits | entry.get("limits", {})
        self.least = math.ceil(Fraction(str(limits["min"])) / self.step) * self.step
        self.maximum = math.inf if limits["max"] == "none" else Fraction(str(limits["max"]))
        self.rules = entry.get("rules") or self._short_form()
        self.pays = min(map(_ratio, re.findall(r"\d+ to \d+", str(self.rules))), default=1)  # least
        self._losses = {}

    def _short_form(self):
        prize = {key: self.entry[key] for key in ("pays", "award", "by") if key in self.entry}
        return [
            {"when": self.entry["win"], **prize},
            {"when": self.entry.get("push", False), "push": True},
            {"when": self.entry.get("lose", True), "lose": True},
        ]

    def is_allowed(self, names):
        return value(self.entry.get("allowed", True), names)

    def is_working(self, names):
        return value(self.entry.get("working", True), names)

    def is_locked(self, state, names):
        return value(self.entry.get("locked", state != self.start), names)

    def most(self, names, stake_beneath):
        if self.entry.get("max_odds", "none") == "none":
            return self.maximum
        return min(self.maximum, picked(self.entry, "max_odds", names) * stake_beneath)

    def acting(self, names, roll):
        """The rule that acts on this roll, with its pay picked out, and the names that it sees."""
        names = names | names_of(roll)
        rule = first_match(self.rules, names)
        for key in {"pays", "award"} & rule.keys():
            rule = rule | {key: picked({"by": self.entry.get("by")} | rule, key, names)}
        return rule, names

    def _acting_if_on(self, names, roll):
        return self.acting(names, roll) if self.is_working(names) else ({}, names)

    def win(self, rule, stake):
        """What a winning rule pays, before rounding and commission."""
        if "award" in rule:
            return Fraction(rule["award"])
        return min(_ratio(rule["pays"]) * stake, self.entry.get("max_win", math.inf))

    def least_win(self, names, stake):
        rules = (self.acting(names, roll)[0] for roll in self.game.rolls)
        return min(self.win(rule, stake) for rule in rules if "pays" in rule)

    def commission(self, paid, stake, win, is_rounded=True):
        terms = self.entry.get("commission")
        if not terms or terms["paid"] != paid or not stake:
            return 0
        owed = share(terms["rate"]) * (stake if terms["of"] == "stake" else win)
        if not is_rounded:
            return owed
        unit = Fraction(terms.get("to", self.game.chip))
        owed = _ROUNDINGS[terms.get("round", "up")](owed / unit) * unit
        return max(owed, terms.get("min", 0))

    def outlay(self, stake, is_rounded=True):
        """The stake with any commission up front."""
        if "commission" not in self.entry:
            return stake
        return stake + self.commission("up_front", stake, self.pays * stake, is_rounded)

    def net(self, rule, stake, is_rounded=True):
        """What the player gains by a rule that decides the bet."""
        rounded = self.game.rounded_down if is_rounded else Fraction
        paid_up_front = self.outlay(stake, is_rounded) - stake
        if "push" in rule:
            return 0
        if "lose" in rule:
            return rounded(-stake * Fraction(rule["lose"])) - paid_up_front
        win = self.win(rule, stake)
        kept = max(0, rounded(win) - self.commission("on_win", stake, win, is_rounded))
        return kept - paid_up_front

    def expected_loss(self, table, state, stake):
        """From this position until the bet is decided, before any rounding."""
        key = (*table.values(), *state.values(), stake)
        if key not in self._losses:
            self._losses[key] = self._solved(table, state, stake)
        return self._losses[key]

    def _solved(self, table, state, stake):
        """Solves `loss = loss on the next roll + moves @ loss` over the positions in reach."""
        positions, moves, losses = [(table, state)], [], []
        for here, (now, own) in enumerate(positions):
            losses.append(0)
            for roll in self.game.rolls:
                rule, names = self._acting_if_on(now | own, roll)
                moving = rule
                if self.beneath:
                    moving, _ = self.game.bets[self.beneath]._acting_if_on(now | own, roll)
                    rule = of_odds(rule, moving)
                if is_decisive(rule):
                    losses[here] -= self.net(rule, stake, is_rounded=False)
                    continue
                after = (self.game.next_table(now, roll), changed(own, moving, names))
                if after not in positions:
                    positions.append(after)
                moves.append((here, positions.index(after)))
        system = np.eye(len(positions)) * len(self.game.rolls)
        for move in moves:
            system[move] -= 1
        return round(np.linalg.solve(system, np.array(losses, float))[0], 9)


def is_decisive(rule):
    return bool({"pays", "award", "lose", "push"} & rule.keys())


def of_odds(rule, beneath):
    """Odds that still stand when the bet beneath is decided are returned, which is a push."""
    return {"push": True} if is_decisive(beneath) and not is_decisive(rule) else rule
