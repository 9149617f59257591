"""One player at a table: the bets that a strategy makes, and what a roll does to them."""

import copy
import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from interpreter import names_of
from plain.expressions import changed, picked, share, value
from plain.rules import Bet, is_decisive, of_odds
from plain.systems import Martingale, system_of


@dataclass(eq=False)
class Placed:
    """A bet on the table. Odds have no state of their own, and read that of the bet beneath."""

    bet: Bet
    state: dict
    beneath: "Placed | None" = None
    stake: Fraction = Fraction(0)

    @property
    def outlay(self):
        return self.bet.outlay(self.stake)


class Player:
    def __init__(self, game, strategy, buy_in, rebuys):
        self.game, self.strategy, self.wagers = game, strategy, _wagers(game, strategy)
        self.buy_in = self.rack = self.drop = buy_in
        self.rebuys = rebuys
        self.placed = []
        self.all_rounds = self.highest = self.drawdown = 0
        self.handle = self.at_risk = self.refused = self.cut = 0
        self.was_short = False
        self.sit_down()

    def sit_down(self):
        """Begin a day. Whatever was left on the table comes back at its face value."""
        game, strategy = self.game, self.strategy
        self.rack, self.placed, self.table = self.bankroll, [], game.fresh_table
        self.net_before = self.whole_net
        self.round = self.peak = self.last_net = self.shooters = self.decisions = 0
        self.made = Counter()  # for this shooter
        self.systems = {
            name: system_of(wager["system"], Fraction(wager["stake"]), game.bets[name])
            for name, wager in self.wagers.items()
            if "system" in wager
        }
        self._fresh_systems = dict(self.systems)
        self.counters, self.last_roll = {}, {}
        for name, start in strategy.get("counters", {}).items():
            self.counters[name] = value(start, self.names())

    def imagined(self):
        """A copy to try things on, for a player who has nothing on the table."""
        twin = copy.copy(self)
        twin.placed, twin.made, twin.systems = [], self.made.copy(), self.systems.copy()
        return twin

    @property
    def bankroll(self):
        return sum((each.outlay for each in self.placed), start=self.rack)

    @property
    def whole_net(self):
        return self.bankroll - self.drop

    @property
    def net(self):
        """The day's, which is what stops and conditions read."""
        return self.whole_net - self.net_before

    def position(self, placed):
        return self.table | (placed.beneath or placed).state

    def names(self, placed=None):
        """What a condition can read, in the entry of this bet if one is given."""
        names = {"round": self.round, "peak": self.peak, "last_net": self.last_net}
        names |= {"bankroll": self.bankroll, "rack": self.rack, "net": self.net}
        names |= (self.position(placed) if placed else self.table) | self.counters

        def standing(bets, where=True):
            named = (each for each in self.placed if self.game.is_named(each.bet.name, bets))
            return [each for each in named if value(where, names | self.position(each))]

        names["up"] = lambda *which: len(standing(*which))
        names["stake"] = lambda *which: sum(each.stake for each in standing(*which))
        return names

    def is_locked(self, placed):
        return placed.bet.is_locked(placed.state, self.position(placed))

    def take_down(self, placed):
        for each in [each for each in self.placed if placed in (each, each.beneath)]:
            self.placed.remove(each)
            self.rack += each.outlay

    def _says(self, key, placed, default):
        wager = self.wagers[placed.bet.name]
        return value(wager[key], self.names(placed)) if key in wager else default

    def take_bets_down(self):
        for name in self.wagers:
            for placed in [each for each in self.placed if each.bet.name == name]:
                if not self.is_locked(placed) and self._says("take_down", placed, False):
                    self.take_down(placed)

    def make_bets(self):
        for name in self.wagers:
            for placed in self.spots(self.game.bets[name]):
                if self.wants(placed):
                    self._stake(placed)

    def spots(self, bet):
        """Where the bet stands, and where a new one could."""
        standing = [each for each in self.placed if each.bet is bet]
        if bet.beneath:
            on = {each.beneath: each for each in standing}
            beneath = [each for each in self.placed if each.bet.name == bet.beneath]
            beneath.sort(key=lambda each: list(each.state.values()))
            return [on.get(each) or Placed(bet, {}, each) for each in beneath]
        has_room = bet.entry.get("several") and all(each.state != bet.start for each in standing)
        return [*standing, Placed(bet, bet.start)] if has_room or not standing else standing

    def wants(self, placed):
        """Whether the rules and the strategy both let this bet be made or changed."""
        bet, wager = placed.bet, self.wagers[placed.bet.name]
        if placed.state != bet.start or not bet.is_allowed(self.position(placed)):
            return False
        if placed.stake and self.is_locked(placed):
            return False
        if not placed.stake and self.made[bet.name] >= wager.get("per_shooter", math.inf):
            return False
        return self._says("when", placed, True) and not self._says("take_down", placed, False)

    def _asked(self, placed, most):
        """The stake that the strategy asks for, which may not be a legal one."""
        bet, wager, names = placed.bet, self.wagers[placed.bet.name], self.names(placed)

        def amount(text):
            if text.endswith("x") and text[:-1].isdigit():
                return int(text[:-1]) * placed.beneath.stake
            return value(text, names)

        if system := self.systems.get(bet.name):
            has_factor = isinstance(system, Martingale) and system.factor.denominator > 1
            return system.stake // bet.step * bet.step if has_factor else system.stake
        text = str(picked(wager, "stake", names))
        if text in ("min", "max"):
            return bet.least if text == "min" else most // bet.step * bet.step
        if text.endswith("%"):
            return max(bet.least, share(text) * self.bankroll // bet.step * bet.step)
        if text.startswith("to win "):
            wanted = amount(text.removeprefix("to win "))
            steps = math.ceil(wanted / bet.least_win(self.position(placed), bet.step))
            return steps * bet.step
        return amount(text)

    def legal_stake(self, placed):
        """What is asked for, and the legal stake that this is lowered to, or else 0."""
        bet = placed.bet
        most = bet.most(self.position(placed), placed.beneath.stake if placed.beneath else 0)
        asked = self._asked(placed, most)
        legal = min(asked, most) // bet.step * bet.step
        return asked, legal if legal >= bet.least else 0

    def affordable(self, placed, legal, chips):
        """What is bet of a legal stake with so many chips, or else 0."""
        bet, wager = placed.bet, self.wagers[placed.bet.name]
        if bet.outlay(legal) <= chips:
            return legal
        varies = wager.get("system", "flat") != "flat" or str(wager["stake"]).endswith("%")
        usual = self.strategy.get("if_short", "bet_rest" if varies else "skip")
        if wager.get("if_short", usual) == "skip":
            return 0
        rest = chips // bet.step * bet.step
        while rest >= bet.least and bet.outlay(rest) > chips:
            rest -= bet.step
        return rest if rest >= bet.least else 0

    def _stake(self, placed):
        asked, legal = self.legal_stake(placed)
        if asked <= 0:
            return
        stake = self.affordable(placed, legal, self.rack + placed.outlay)
        self.was_short |= stake < legal and not self.rebuys
        if not stake or stake == placed.stake < legal:
            self.refused += 1
            return
        self.cut += stake < asked and stake != placed.stake
        if not placed.stake:
            self.placed.append(placed)
            self.made[placed.bet.name] += 1
        self.rack -= placed.bet.outlay(stake) - placed.outlay
        placed.stake = stake

    def _is_on(self, placed, may_call):
        if placed.beneath and not self._is_on(placed.beneath, may_call):
            return False
        by_the_game = placed.bet.is_working(self.position(placed))
        return self._says("working", placed, by_the_game) if may_call else by_the_game

    def _settle(self, roll, may_call):
        """Pays and takes the bets that the roll decides, and gives each one's name and net."""
        acting = {}
        for placed in self.placed:
            rule, names = placed.bet.acting(self.position(placed), roll)
            rule = rule if self._is_on(placed, may_call) else {}
            if placed.beneath:
                rule = of_odds(rule, acting[placed.beneath][0])
            acting[placed] = rule, names
        decided = []
        for placed, (rule, names) in reversed(acting.items()):  # odds before the bet beneath
            if not is_decisive(rule):
                placed.state = changed(placed.state, rule, names)
                continue
            net = placed.bet.net(rule, placed.stake)
            how = "pushed" if "push" in rule else "lost" if "lose" in rule else "won"
            decided.append((placed.bet.name, how, net))
            self.rack += net
            self.handle += placed.outlay
            if how != "won" or not placed.bet.entry.get("stays_up"):
                self.take_down(placed)
        return decided

    def _note_money(self, gain):
        self.last_net, self.peak = gain, max(self.peak, self.net)
        self.highest = max(self.highest, self.whole_net)
        self.drawdown = max(self.drawdown, self.highest - self.whole_net)

    def roll(self, roll, may_call=True):
        before = self.bankroll
        self.at_risk = max(self.at_risk, sum(each.outlay for each in self.placed))
        decided = self._settle(roll, may_call)
        for name, system in self.systems.items():
            own = [(how, net) for bet, how, net in decided if bet == name and how != "pushed"]
            ways, net = {how for how, _ in own}, sum(net for _, net in own)
            if len(ways) == 1 or net:
                self.systems[name] = system.after(ways == {"won"} or net > 0, net)
        self.round += 1
        self.decisions += bool(decided)
        self.all_rounds += 1
        self.last_net = 0
        if decided:
            self._note_money(self.bankroll - before)

        table = self.game.next_table(self.table, roll)
        self.last_roll = names_of(roll) | {"shooter_out": table["new_shooter"]}

        def nets(how, bets):
            named = (each for each in decided if self.game.is_named(each[0], bets))
            return [net for _, way, net in named if way == how]

        for how in ("won", "lost", "pushed"):
            self.last_roll[how] = lambda bets, how=how: bool(nets(how, bets))
        self.last_roll["paid"] = lambda bets: sum(nets("won", bets))
        names = self.names() | self.last_roll
        for rule in self.strategy.get("after_roll", []):
            if value(rule.get("when", True), names):
                self.counters = changed(self.counters, rule, names)
                names = self.names() | self.last_roll
        for name, fresh in self._fresh_systems.items():
            if value(self.wagers[name].get("reset", False), names):
                self.systems[name] = fresh
        self.table = table
        if table["new_shooter"]:
            self.shooters += 1
            self.made = Counter()


def _wagers(game, strategy):
    """Each bet's entry, in the order written, but with odds after the bet beneath."""
    entries = {}
    for name, entry in strategy["bets"].items():
        entry = entry if isinstance(entry, dict) else {"stake": entry}
        entries |= _shared_out(game, name, entry) if name in game.groups else {name: entry}
    written = list(entries)

    def turn(name):
        beneath = game.bets[name].beneath
        if beneath and written.index(beneath) > written.index(name):
            return written.index(beneath) + 0.5
        return written.index(name)

    return {name: entries[name] for name in sorted(written, key=turn)}


def _shared_out(game, group, entry):
    """The entry of each bet in a group. All get the same number of their own multiples."""
    steps = {name: game.bets[name].step for name in game.groups[group]}
    total, unit = entry["stake"], sum(steps.values())
    if isinstance(total, str):
        stakes = {name: f"({total}) // {float(unit)} * {float(steps[name])}" for name in steps}
    else:
        stakes = {name: float(total // unit * steps[name]) for name in steps}
    return {name: entry | {"stake": stake} for name, stake in stakes.items()}
