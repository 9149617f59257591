"""Dealing recorded rolls in one lane, and writing down all that happens."""

from collections.abc import Iterable, Sequence

import numpy as np

from simcasino._analysis.replay.table import TableText
from simcasino._compile.grid import describe_state
from simcasino._model.arrays import Ints
from simcasino._model.dice import Face
from simcasino._play.kernels import DealerKernel
from simcasino._results.replay import Entry, LedgerRound
from simcasino._session.dealer import Dealer
from simcasino._session.lanes import DONE, NO_STAKE, PLAYING, RUINED, STANDING, TABLE, Setup
from simcasino._session.stops import Reason
from simcasino._session.turn import Event

_ENDING_OF_PHASE = {PLAYING: "rolls", RUINED: "ruin", NO_STAKE: "no_stake"}
_ENDING_OF_STOP = {Reason.GOAL: "goal", Reason.STOP_LOSS: "stop_loss"}  # any other is a "limit"


class Bookkeeper:
    """Plays one session, for at most this many `rolls`."""

    def __init__(self, setup: Setup, rolls: int) -> None:
        self._machine = setup.machine
        self._chip = setup.machine.game.chip
        self._table_text = TableText(setup.machine, setup.strategy)
        self.kernel = DealerKernel(Dealer(setup, line_rows=rolls + 100), 1)
        self.rounds: list[LedgerRound] = []
        self.closing: tuple[Entry, ...] = ()  # what was taken down at the end
        self.standing = 0  # in chips; the lane forgets it once the session is over
        self._finished = False  # whether the player left with no stop met

    @property
    def phase(self) -> int:
        return int(self.kernel.phase()[0])

    @property
    def ending(self) -> str:
        if self.phase in _ENDING_OF_PHASE:
            return _ENDING_OF_PHASE[self.phase]
        if self._finished:
            return "finished"
        return _ENDING_OF_STOP.get(Reason(self.kernel.stop[0]), "limit")

    def play(self, rolls: Sequence[tuple[Face, ...]], outcomes: Ints) -> None:
        for roll, outcome in zip(rolls, outcomes[:, None], strict=True):
            before = self._bet()
            if self.phase >= DONE:
                self.closing = before
                return
            self._roll(before, roll, outcome)
        # Out of rolls. A session that ends here anyway is closed; any other is left as it stands.
        ahead = self.kernel.take(np.arange(1))
        ahead.bet()
        if ahead.phase()[0] != PLAYING:
            self.closing = self._bet()

    def _bet(self) -> tuple[Entry, ...]:
        kernel, journal = self.kernel, list[Event]()
        drop = int(kernel.drop()[0])
        staying = self.phase == PLAYING and not kernel.dealer.stopping(kernel.lanes)[0]
        kernel.bet(journal)
        self._finished = staying and self.phase == DONE
        self.standing -= sum(event.chips for event in journal)
        bought = (int(kernel.drop()[0]) - drop) * self._chip
        rebuy = (Entry("rebuy", "", "", bought, bought),) if bought else ()
        return rebuy + self._entries(journal)

    def _roll(self, before: tuple[Entry, ...], roll: tuple[Face, ...], outcome: Ints) -> None:
        kernel, journal = self.kernel, list[Event]()
        number, table = len(self.rounds) + 1, self._table_text.of(int(kernel.lanes[TABLE, 0]))
        kernel.roll(outcome, journal)
        kernel.check_length(number)
        bankroll, self.standing = int(kernel.bankroll()[0]), int(kernel.lanes[STANDING, 0])
        self.rounds.append(
            LedgerRound(
                round=number,
                table=table,
                before=before,
                roll=roll,
                after=self._entries(journal),
                rack=(bankroll - self.standing) * self._chip,
                standing=self.standing * self._chip,
                bankroll=bankroll * self._chip,
            )
        )

    def _entries(self, journal: Iterable[Event]) -> tuple[Entry, ...]:
        game, entries = self._machine.game, []
        for event in journal:
            own = self._machine.bets[event.bet]
            variables = game.bet(own.bet.on or event.bet).state
            pairs = zip(variables, own.states[event.state].tolist(), strict=True)
            state = describe_state(list(pairs), game.dice) if event.state else ""
            amounts = (event.stake * self._chip, event.chips * self._chip)
            entries.append(Entry(event.action, event.bet, state, *amounts))
        return tuple(entries)
