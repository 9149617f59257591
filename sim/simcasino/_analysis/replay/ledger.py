"""Dealing recorded rolls in one lane, and writing down all that happens."""

from collections.abc import Iterable

import numpy as np

from simcasino._compile.grid import describe_state
from simcasino._model.arrays import Ints
from simcasino._model.dice import Face
from simcasino._model.game import NEW_SHOOTER
from simcasino._play.kernels import NO_STOP, DealerKernel
from simcasino._results.replay import Entry, LedgerRound
from simcasino._session.dealer import Dealer
from simcasino._session.lanes import (
    DONE,
    PLAYING,
    SHOOTERS,
    STANDING,
    TABLE,
    Setup,
)
from simcasino._session.spots import Event


class Bookkeeper:
    def __init__(self, setup: Setup, rolls: int) -> None:
        self._setup = setup
        self.seats = DealerKernel(Dealer(setup, line_rows=rolls + 100), 1)
        self.closing: tuple[Entry, ...] = ()
        self.standing = 0
        self.finished = False  # whether the strategy will never bet again

    def play(self, shown: list[tuple[Face, ...]], columns: Ints) -> list[LedgerRound]:
        seats, session, chip = self.seats, self._setup.session, self._setup.machine.game.chip
        ledger: list[LedgerRound] = []
        for roll, column in zip(shown, columns[:, None], strict=True):
            before = self._bet()
            if seats.phase()[0] >= DONE:
                self.closing = before
                return ledger
            table, journal = self._table(), list[Event]()
            seats.settle(column, journal)
            seats.check_stops()
            if len(ledger) + 1 == session.rounds and not session.unlimited:
                seats.leave(np.arange(1), NO_STOP)
            bankroll, self.standing = int(seats.bankroll()[0]), int(seats.cells[STANDING, 0])
            amounts = (
                chips * chip for chips in (bankroll - self.standing, self.standing, bankroll)
            )
            ledger.append(
                LedgerRound(len(ledger) + 1, table, before, roll, self._entries(journal), *amounts)
            )
        # Out of rolls. A session that ends here anyway is closed; any other is left as it stands.
        ahead = seats.take(np.arange(1))
        ahead.bet()
        if ahead.phase()[0] != PLAYING:
            self.closing = self._bet()
        return ledger

    def _bet(self) -> tuple[Entry, ...]:
        journal: list[Event] = []
        reserve = int(self.seats.reserve()[0])
        shooters = self._setup.session.shooters
        due = shooters and self.seats.cells[SHOOTERS, 0] >= shooters
        staying = self.seats.phase()[0] == PLAYING and not due
        self.seats.bet(journal)
        self.finished = bool(staying and self.seats.phase()[0] == DONE)
        self.standing -= sum(event.chips for event in journal)
        bought = (reserve - int(self.seats.reserve()[0])) * self._setup.machine.game.chip
        return (Entry("rebuy", "", "", bought, bought),) * bool(bought) + self._entries(journal)

    def _table(self) -> str:
        game, table = self._setup.machine.game, self._setup.machine.table
        pairs = zip(table.variables, table.states[self.seats.cells[TABLE, 0]].tolist(), strict=True)
        moved = [
            (v, value) for v, value in pairs if value and v.name != NEW_SHOOTER and not v.start
        ]
        return describe_state(moved, game.dice)

    def _entries(self, journal: Iterable[Event]) -> tuple[Entry, ...]:
        machine = self._setup.machine
        game, entries = machine.game, []
        for event in journal:
            own = machine.bets[event.bet]
            variables = game.bet(own.bet.on or event.bet).state
            pairs = zip(variables, own.states[event.state].tolist(), strict=True)
            state = describe_state(list(pairs), game.dice) if event.state else ""
            amounts = (event.stake * game.chip, event.chips * game.chip)
            entries.append(Entry(event.action, event.bet, state, *amounts))
        return tuple(entries)
