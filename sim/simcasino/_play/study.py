"""The job behind `study`: sessions of one or more strategies, on the same dice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from simcasino import _limits
from simcasino._errors import InputError
from simcasino._model.arrays import Ints
from simcasino._model.identity import digest
from simcasino._play.dice import SessionDice
from simcasino._play.figures import tally_of
from simcasino._play.kernel import Kernel
from simcasino._play.kernels import DealerKernel
from simcasino._play.leap import LEAP_LANES, LeapingKernel
from simcasino._play.rolls import Cup
from simcasino._play.sessions import play_sessions
from simcasino._play.tally import Tally
from simcasino._session.dealer import Dealer
from simcasino._session.lanes import Setup
from simcasino._session.lookup import Lookup
from simcasino._session.played import Played
from simcasino._session.records import end_to_end
from simcasino._session.systems import LineFullError

_SESSION_STREAMS = (1 << 32) + 1
_LOOKUP_LANES = 1 << 14  # more would not fit the cache
_DEALER_LANES = 1 << 15  # the dealer makes many small calls a round, so it gains from more
_DEALER_NUMBERS = 1 << 22  # in all of its lanes
_CHUNK_SESSIONS = (1 << 12, 1 << 16)
_MARKS = 20


@dataclass(frozen=True, eq=False)
class Player:
    setup: Setup
    lookup: Lookup | None


class StudyJob:
    def __init__(self, players: Sequence[Player], seed: int, stream: int = 0) -> None:
        self.players = tuple(players)
        self.seed = seed
        self._stream = _SESSION_STREAMS + stream
        setups = [player.setup for player in players]
        self.identity = digest(*((s.machine.game.hash, s.strategy, s.session) for s in setups))
        self._cups = [Cup(setup.machine) for setup in setups]
        longest = max((setup.session for setup in setups), key=lambda session: session.rounds)
        self.marks = _marks(longest.rounds, longest.unlimited)
        rounds = 4096 if longest.unlimited else longest.rounds
        self._group = _power_of_two(2**24 // rounds, 1, 256)
        self.nanoseconds = rounds * sum(10 if player.lookup else 40 for player in players)
        if all(player.lookup for player in players) and 2**25 // rounds <= LEAP_LANES:
            self.chunk_size = _power_of_two(2**25 // rounds, self._group, LEAP_LANES)
        else:
            work = 2**25 if all(player.lookup for player in players) else 2**24
            self.chunk_size = _power_of_two(work // rounds, *_CHUNK_SESSIONS)

    def sessions(self, index: int, size: int) -> list[Played]:
        """The sessions of one chunk, for each player."""
        first = index * self.chunk_size
        return [
            end_to_end(list(self._batches(player, cup, first, first + size)), axis=-1)
            for player, cup in zip(self.players, self._cups, strict=True)
        ]

    def _kernel(self, player: Player, sessions: int, line_rows: int) -> Kernel:
        """The quickest kernel for this player, with as many of the sessions as suit it."""
        if player.lookup:
            return LeapingKernel(player.lookup, player.setup.session, min(_LOOKUP_LANES, sessions))
        dealer = Dealer(player.setup, line_rows)
        most = _power_of_two(_DEALER_NUMBERS // len(dealer.rows), self._group, _DEALER_LANES)
        return DealerKernel(dealer, min(most, sessions))

    def _batches(self, player: Player, cup: Cup, first: int, end: int) -> Iterator[Played]:
        """How sessions are batched has no bearing on their results."""
        line_rows = 32
        while first < end:
            kernel = self._kernel(player, end - first, line_rows)
            last = first + len(kernel.ids)
            groups = range(first // self._group, -(-last // self._group))
            streams = [cup.rolls(self.seed, (self._stream, group)) for group in groups]
            try:
                yield play_sessions(kernel, SessionDice(streams, self._group), self.marks)
                first = last
            except LineFullError:
                if (line_rows := 2 * line_rows) > _limits.LABOUCHERE_LINE:
                    raise InputError(
                        "a Labouchere line has grown past the limit of "
                        f"{_limits.LABOUCHERE_LINE:,} numbers. Set a stop-loss or fewer rounds."
                    ) from None

    def play(self, index: int, size: int) -> Tally:
        buy_ins = [player.setup.session.bankroll for player in self.players]
        return tally_of(self.sessions(index, size), buy_ins, self.marks)


def _power_of_two(near: int, low: int, high: int) -> int:
    return min(max(1 << max(near.bit_length() - 1, 0), low), high)


def _marks(rounds: int, unlimited: bool) -> Ints:
    """The rounds after which bankrolls are noted."""
    if not unlimited:
        return np.unique([-(-rounds * step // _MARKS) for step in range(1, _MARKS + 1)])
    marks = [int(lead * 10**power) for power in range(13) for lead in (1, 1.5, 2, 3, 5, 7)]
    return np.unique([mark for mark in marks if mark < rounds] + [rounds])
