"""The dealer: one round of any strategy at any table, in many lanes at once.

A round is `bet` (take down, see who is finished, make bets), a roll, then `settle` (pay, move
the bets, update the strategy's memory, move the table).
"""

import numpy as np

from simcasino import _limits
from simcasino._errors import InputError
from simcasino._model.arrays import Array, Ints, Mask
from simcasino._model.expr import Names, Value, evaluate
from simcasino._model.money import check_money
from simcasino._session.lanes import (
    COMMON_ROWS,
    DONE,
    LEAVING,
    NO_STAKE,
    PHASE,
    PLAYING,
    RESERVE,
    RISK,
    ROUNDS,
    RUINED,
    SHOOTERS,
    STANDING,
    TABLE,
    WORTH,
    Books,
    Setup,
    rack,
)
from simcasino._session.outlook import NO_LEGAL_STAKE, Outlook
from simcasino._session.spots import Event, Spots, Turn


class Dealer:
    def __init__(self, setup: Setup, line_rows: int = 32) -> None:
        self.setup = setup
        self._start = [0] * COMMON_ROWS
        self._start[WORTH] = setup.session.funds
        self._start[RESERVE] = setup.session.funds - setup.session.bankroll
        self.spots: dict[str, Spots] = {}
        for wager in setup.strategy.wagers:
            parent = self.spots.get(setup.machine.bets[wager.bet].bet.on or "")
            self.spots[wager.bet] = Spots(wager, setup, parent, self._add_rows, line_rows)
        self._counters = {
            f"counter:{counter.name}": self._add_rows([counter.start]).start
            for counter in setup.strategy.counters
        }
        self._table_next = setup.machine.table.next.ravel().astype(np.int64)
        openers = [spots for spots in self.spots.values() if not spots.parent]
        self.outlook = Outlook(openers, setup)
        self.outlooks = self.outlook.bets
        self._table_minimum = min(spots.bet.minimum for spots in openers)

    def _add_rows(self, start: list[int]) -> slice:
        self._start += start
        return slice(len(self._start) - len(start), len(self._start))

    @property
    def rows(self) -> int:
        return len(self._start)

    def seat(self, lanes: int) -> Ints:
        """The cells of new sessions, with shape (rows, lanes)."""
        return np.array(self._start, np.int64)[:, None].repeat(lanes, axis=1)

    def _names(self, cells: Ints, roll: Names | None = None) -> Names:
        def value(key: str) -> Value:
            owner, _, word = key.partition(":")
            if key == "bankroll":
                return cells[WORTH] - cells[RESERVE]
            if key == "rack":
                return rack(cells)
            if key == "net":
                return cells[WORTH] - self.setup.session.funds
            if owner == "table":
                return self.setup.machine.table.column(word).take(cells[TABLE])
            if owner == "stake":
                return cells[self.spots[word].stakes].sum(axis=0)
            if owner == "up":
                return (cells[self.spots[word].stakes] > 0).sum(axis=0)
            return roll(key) if roll and owner != "counter" else cells[self._counters[key]]

        return value

    def _outlook(self, turn: Turn, lanes: Ints, enough: Ints | int = 0) -> tuple[Ints, Mask, Mask]:
        least = self.outlook.cheapest(turn, lanes, enough)
        finished, no_stake = least >= NO_LEGAL_STAKE, least == NO_LEGAL_STAKE
        least[finished] = self._table_minimum
        return least, finished, no_stake

    def cheapest(self, cells: Ints) -> Ints:
        """The least rack that covers some bet that the strategy would make, now or by waiting.

        Where it will make none at all, this is the table minimum.
        """
        turn = Turn(cells, Books.blank(0), self._names(cells))
        return self._outlook(turn, np.arange(cells.shape[1]))[0]

    def opening_cost(self) -> int:
        """`cheapest`, for a new session."""
        return int(self.cheapest(self.seat(1))[0])

    def bet(self, cells: Ints, books: Books, journal: list[Event] | None = None) -> None:
        turn = Turn(cells, books, self._names(cells), journal)
        session, phase = self.setup.session, cells[PHASE]
        if session.shooters:
            self.leave(cells, np.flatnonzero(cells[SHOOTERS] >= session.shooters))
        playing, leaving = phase == PLAYING, phase == LEAVING
        any_leaving = leaving.any()
        for spots in reversed(self.spots.values()):
            spots.take_down(turn, playing, leaving if any_leaving else None)

        clear = np.flatnonzero((cells[STANDING] == 0) & (playing | leaving))
        while len(clear):
            reserve = cells[RESERVE].take(clear)
            chips = cells[WORTH].take(clear) - reserve
            least, finished, no_stake = self._outlook(turn, clear, chips)
            broke = chips < least
            buying = broke & (reserve > 0) & playing.take(clear)
            ends = np.flatnonzero((broke | finished | leaving.take(clear)) & ~buying)
            ending = np.where(no_stake & playing.take(clear), NO_STAKE, DONE)
            self._end(cells, clear[ends], np.where(broke & (reserve == 0), RUINED, ending)[ends])
            clear = clear[buying]
            cells[RESERVE, clear] -= session.bankroll
        if any_leaving and not session.play_out:
            self._end(cells, np.flatnonzero(phase == LEAVING), DONE)
        playing = phase == PLAYING
        for spots in self.spots.values():
            spots.place(turn, playing)

    @staticmethod
    def _end(cells: Ints, lanes: Ints, phase: Ints | int) -> None:
        cells[PHASE, lanes] = phase
        cells[STANDING:, lanes] = 0

    @staticmethod
    def leave(cells: Ints, lanes: Ints) -> Mask:
        """Ends the betting in these lanes. Returns which of them were still betting."""
        playing: Mask = cells[PHASE, lanes] == PLAYING
        cells[PHASE, lanes[playing]] = LEAVING
        cells[SHOOTERS, lanes] = 0
        return playing

    def settle(
        self, cells: Ints, outcomes: Array, books: Books, journal: list[Event] | None = None
    ) -> None:
        machine, strategy = self.setup.machine, self.setup.strategy
        turn = Turn(cells, books, self._names(cells), journal)
        seated = cells[PHASE] < DONE
        books.counts[ROUNDS] += seated
        facts: dict[str, Value] = {}
        swing = np.zeros(cells.shape[1])
        # A bet that rides on another is settled first, while the other's state is still there.
        for spots in reversed(self.spots.values()):
            facts |= spots.settle(turn, outcomes, swing, report=bool(strategy.after_roll))
        books.expected[RISK] += np.square(swing, out=swing)
        check_money(cells[WORTH])

        following = cells[TABLE]
        if machine.table.size > 1:
            following = self._table_next.take(following * machine.width + outcomes, mode="wrap")
            following *= seated
        counting = [spots.made for spots in self.spots.values() if spots.made is not None]
        if counting or self.setup.session.shooters or strategy.after_roll:
            out = facts["shooter_out"] = machine.table.new_shooter.take(following)
            cells[counting] *= ~out
            if self.setup.session.shooters:
                cells[SHOOTERS] += out & (cells[PHASE] == PLAYING)
        if strategy.after_roll:
            self._count(cells, outcomes, facts)
        cells[TABLE] = following

    def _count(self, cells: Ints, outcomes: Array, facts: dict[str, Value]) -> None:
        machine = self.setup.machine

        def roll(key: str) -> Value:
            if key not in facts:
                facts[key] = machine.outcomes.column(key)[machine.examples].take(outcomes)
            return facts[key]

        names = self._names(cells, roll)
        playing = cells[PHASE] == PLAYING
        sets = {
            counter.name for counter in self.setup.strategy.counters if counter.holds != "number"
        }
        for rule in self.setup.strategy.after_roll:
            acts = playing & evaluate(rule.when, names, playing)
            rows = [self._counters[f"counter:{word}"] for word, _ in rule.sets]
            values = [
                np.where(acts, evaluate(expr, names, acts), cells[row])
                for row, (_, expr) in zip(rows, rule.sets, strict=True)
            ]
            for row, value, (word, expr) in zip(rows, values, rule.sets, strict=True):
                if word not in sets and np.abs(value).max(initial=0) > _limits.NUMBER:
                    cause = f'the counter "{word}" has passed the limit of {_limits.NUMBER:,}'
                    raise InputError(cause, expr.place)
                cells[row] = value

    def outlays(self, cells: Ints) -> Ints:
        """What stands on each spot, with shape (spots, lanes)."""
        return np.vstack([s.payer.outlay(cells[s.stakes]) for s in self.spots.values()])

    def tidy(self, cells: Ints) -> None:
        """Makes lanes in the same state equal, cell for cell."""
        for spots in self.spots.values():
            if spots.system:
                spots.system.tidy(cells[spots.memory])
