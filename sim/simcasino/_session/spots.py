"""One wager's place on the table: making it, taking it down and settling it, in every lane."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from simcasino import _limits
from simcasino._model.arrays import Array, Floats, Ints, Mask
from simcasino._model.expr import FALSE, TRUE, Expr, Names, Value, evaluate
from simcasino._model.money import scale
from simcasino._model.strategy import Maximum, Share, Wager
from simcasino._session.lanes import (
    CUT,
    REFUSED,
    RESERVE,
    STANDING,
    TABLE,
    WORTH,
    Books,
    Setup,
    rack,
)
from simcasino._session.payer import LOST, PUSHED, WON, Payer
from simcasino._session.systems import system_for

Action = Literal["bet", "raise", "lower", "down", "refused", "cut", "win", "lose", "push", "move"]
_DECISIONS: dict[int, Action] = {WON: "win", LOST: "lose", PUSHED: "push"}


@dataclass(frozen=True)
class Event:
    """What happened to a bet in lane 0. `chips` is the change in the rack, or the net result."""

    action: Action
    bet: str
    state: int
    stake: int
    chips: int = 0


@dataclass(frozen=True)
class Turn:
    """The lanes in hand. With a `journal`, the events of lane 0 are written to it."""

    cells: Ints
    books: Books
    names: Names
    journal: list[Event] | None = None


class Spots:
    """A bet has one spot, or with `several` one for each of its states."""

    def __init__(
        self,
        wager: Wager,
        setup: Setup,
        parent: "Spots | None",
        add_rows: Callable[[list[int]], slice],
        line_rows: int,
    ) -> None:
        self.wager = wager
        self.parent = parent
        self.riders: list[Spots] = []
        own = self.own = setup.machine.bets[wager.bet]
        bet = self.bet = own.bet
        self._width = setup.machine.width
        self._variables = [v.name for v in (parent.bet if parent else bet).state]
        self.payer = Payer(own, setup.machine.table, setup.theory.get(bet.name))
        self._several: bool = parent._several if parent else bet.several
        self.stakes = add_rows([0] * (own.size if self._several else 1))
        self._state: int | None = parent._state if parent else None
        if own.size > 1 and not self._several and not parent:
            self._state = add_rows([0]).start
        self.made = add_rows([0]).start if wager.per_shooter else None
        self.system = system_for(wager.staking, bet, line_rows)
        self.memory = add_rows(self.system.start if self.system else [])
        self._opens = [
            own.allowed[s :: own.size].any() or not self._several for s in range(own.size)
        ]
        self._always = bool(own.allowed.all())
        self._locks = bool(own.locked.any())
        self._locks_at_once = bool((own.locked & own.allowed).any())
        moves = np.where(own.reached[:, None] & (own.prize < 0), own.next, 0)
        self._moves = [np.unique(moves[s :: own.size]) for s in range(own.size * self._several)]
        if parent:
            parent.riders.append(self)

    def _position(self, cells: Ints, spot: int) -> Ints:
        position: Ints = cells[TABLE]
        if self.own.size > 1:
            position = position * self.own.size
            position += spot if self._state is None else cells[self._state]
        return position

    def _state_of(self, cells: Ints, spot: int) -> int:
        return spot if self._state is None else int(cells[self._state, 0])

    def _names(self, turn: Turn, spot: int) -> Names:
        def value(key: str) -> Value:
            if key == "beneath" and self.parent:
                return turn.cells[self.parent.stakes][spot]
            if key.startswith("state:"):
                state = spot if self._state is None else turn.cells[self._state]
                return self.own.states[:, self._variables.index(key[6:])].take(state)
            return turn.names(key)

        return value

    def _spots(self, turn: Turn) -> Iterator[tuple[int, Ints]]:
        return enumerate(turn.cells[self.stakes])

    def take_down(self, turn: Turn, playing: Mask, leaving: Mask | None) -> None:
        if self.wager.take_down == FALSE and leaving is None:
            return
        for spot, stakes in self._spots(turn):
            up = stakes > 0
            down = playing & evaluate(self.wager.take_down, self._names(turn, spot), playing & up)
            down = up & (down if leaving is None else down | leaving)
            if self._locks:
                down &= ~self.own.locked.take(self._position(turn.cells, spot))
            if down.any():
                for each in (*self.riders, self):
                    each._change(turn, spot, -turn.cells[each.stakes][spot] * down)
                if self._state is not None and not self.parent:
                    turn.cells[self._state] *= ~down

    def _change(self, turn: Turn, spot: int, change: Ints) -> None:
        stakes = turn.cells[self.stakes][spot]
        cost = self._cost(stakes, change)
        turn.cells[STANDING] += cost
        if turn.journal is not None and change[0]:
            old, new = int(stakes[0]), int(stakes[0] + change[0])
            action: Action = "raise" if new > old else "lower"
            action = "bet" if not old else action if new else "down"
            state = self._state_of(turn.cells, spot)
            turn.journal.append(Event(action, self.bet.name, state, new or old, -int(cost[0])))
        stakes += change

    def _cost(self, stakes: Ints, change: Ints) -> Ints:
        if self.bet.outlay == 1:
            return change
        return self.payer.outlay(stakes + change) - self.payer.outlay(stakes)

    def asked(self, turn: Turn, spot: int, live: Value) -> Value:
        """The stake that the strategy asks for; None for as much as is allowed."""
        staking = self.wager.staking
        if self.system:
            return self.system.stake(turn.cells[self.memory])
        if isinstance(staking, Share):
            bankroll = turn.cells[WORTH] - turn.cells[RESERVE]
            share, unit = staking.share, self.bet.multiple
            units, _ = scale(bankroll, share.numerator, share.denominator * unit)
            return np.maximum(units * unit, self.bet.minimum)
        if isinstance(staking, Expr):
            return evaluate(staking, self._names(turn, spot), live)
        return None

    def legal(self, asked: Value, most: Value = None) -> Value:
        """`asked`, lowered to the limits and to a multiple."""
        stake = self.bet.maximum or _limits.MONEY
        for limit in (asked, most):
            stake = stake if limit is None else np.minimum(stake, limit)
        return stake if self.bet.multiple == 1 else stake // self.bet.multiple * self.bet.multiple

    def place(self, turn: Turn, playing: Mask) -> None:
        for spot, stakes in self._spots(turn):
            if self._opens[spot]:
                self._place(turn, spot, stakes, playing)

    def _wanted(self, turn: Turn, spot: int, stakes: Ints, position: Ints, want: Mask) -> Mask:
        wager, names = self.wager, self._names(turn, spot)
        if not self._always:
            want = want & self.own.allowed.take(position, mode="wrap")
        if self._locks_at_once:
            want = want & ~(self.own.locked.take(position) & (stakes > 0))
        if self.parent:
            want = want & (names("beneath") > 0)
        if self.made is not None:
            want = want & ((turn.cells[self.made] < wager.per_shooter) | (stakes > 0))
        if wager.when != TRUE:
            want = want & evaluate(wager.when, names, want)
        if wager.take_down != FALSE:
            want = want & ~evaluate(wager.take_down, names, want)
        return want

    def _place(self, turn: Turn, spot: int, stakes: Ints, playing: Mask) -> None:
        position = self._position(turn.cells, spot)
        want = self._wanted(turn, spot, stakes, position, playing)
        asked, most = self.asked(turn, spot, want), None
        if self.bet.max_odds:
            most = self.own.max_odds.take(position) * self._names(turn, spot)("beneath")
        target = self.legal(asked, most)
        asked = target if isinstance(self.wager.staking, Maximum) else asked
        cut: Value = np.not_equal(target, asked)
        refused: Value = np.less(target, self.bet.minimum)
        if refused.any():
            want, refused = want & ~refused, want & refused & np.greater(asked, 0)
        change = (target - stakes) * want

        spare = rack(turn.cells)
        short = self._cost(stakes, change) > spare
        if short.any():
            at = np.flatnonzero(short)
            held = stakes[at]
            if self.wager.bet_rest:
                rest = self.payer.affordable(spare[at] + self.payer.outlay(held))
                change[at] = np.where(rest >= self.bet.minimum, rest - held, 0)
            else:
                change[at] = 0
            cut, refused = cut | short, refused | (short & (change == 0))
        if cut.any():
            cut = cut & (change != 0)
            turn.books.counts[CUT] += cut
        if refused.any():
            turn.books.counts[REFUSED] += refused
        if turn.journal is not None:
            wish, state = int(np.ravel(asked)[0]), self._state_of(turn.cells, spot)
            if np.ravel(cut)[0] or np.ravel(refused)[0]:
                action: Action = "cut" if np.ravel(cut)[0] else "refused"
                turn.journal.append(Event(action, self.bet.name, state, wish))
        if self.made is not None:
            turn.cells[self.made] += (stakes == 0) & (change > 0)
        self._change(turn, spot, change)

    def settle(self, turn: Turn, outcomes: Array, swing: Floats, report: bool) -> dict[str, Mask]:
        """Pays and moves the bet, and adds the SD of its luck on this roll to `swing`.

        With `report`, says where it won, lost and was pushed.
        """
        cells = turn.cells
        moved = np.zeros_like(cells[self.stakes]) if self._several else None
        results: list[Array] = []
        nets = []
        for spot, stakes in self._spots(turn):
            code = self._position(cells, spot) * self._width
            code += outcomes
            paid = self.payer.settle(stakes, code, turn.books, swing)
            cells[WORTH] += paid.net
            cells[STANDING] -= paid.freed
            nets.append(paid.net)
            if report or self.system:
                results.append(self.payer.result.take(code, mode="wrap") * (stakes > 0))
            if turn.journal is not None and stakes[0]:
                self._note(turn, spot, int(stakes[0]), int(code[0]), int(paid.net[0]))
            if moved is not None:
                following = self.payer.next.take(code)
                for state in self._moves[spot]:
                    moved[state] += paid.kept * (following == state)
                continue
            stakes[:] = paid.kept
            if self._state is not None and not self.parent:
                following = self.payer.next.take(code, mode="wrap")
                np.multiply(following, stakes > 0, out=cells[self._state])
        if moved is not None:
            cells[self.stakes] = moved
        return self._record(cells, results, nets) if results else {}

    def _record(self, cells: Ints, results: list[Array], nets: list[Ints]) -> dict[str, Mask]:
        won, lost, pushed = (results[0] == result for result in (WON, LOST, PUSHED))
        net = nets[0]
        for result, more in zip(results[1:], nets[1:], strict=True):
            won, lost = won | (result == WON), lost | (result == LOST)
            pushed, net = pushed | (result == PUSHED), net + more
        if self.system and len(results) == 1:
            self.system.record(cells[self.memory], won, lost, net)
        elif self.system:  # several decisions on one roll count as one, by their sum
            up, down = won & (~lost | (net > 0)), lost & (~won | (net < 0))
            self.system.record(cells[self.memory], up, down, net)
        name = self.bet.name
        return {f"won:{name}": won, f"lost:{name}": lost, f"pushed:{name}": pushed}

    def _note(self, turn: Turn, spot: int, stake: int, code: int, net: int) -> None:
        state, following = self._state_of(turn.cells, spot), int(self.payer.next[code])
        decision = _DECISIONS.get(int(self.payer.result[code]))
        if turn.journal is not None and decision:
            turn.journal.append(Event(decision, self.bet.name, state, stake, net))
        elif turn.journal is not None and following != state:
            turn.journal.append(Event("move", self.bet.name, following, stake))
