"""The job behind `study`: sessions of one or more strategies, on the same dice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import combinations

import numpy as np

from simcasino import _limits
from simcasino._errors import InputError
from simcasino._model.arrays import Array, Ints
from simcasino._model.game import digest
from simcasino._play.rolls import Cup
from simcasino._play.seats import CUT_SHORT, GOAL, STOP_LOSS, DealerSeats, Seats, TableSeats
from simcasino._play.sessions import LEAP_LANES, Played, SessionDice, play_sessions
from simcasino._play.tally import Histogram, Tally, exact_dot
from simcasino._table.dealer import Dealer
from simcasino._table.layout import CUT, DUE, HANDLE, REFUSED, RISK, ROUNDS, THEORETICAL, Setup
from simcasino._table.systems import LineFullError
from simcasino._table.tabulate import Table

_SESSION_STREAMS = (1 << 32) + 1
_TABLE_LANES = 1 << 14  # more would not fit the cache
_DEALER_LANES = 1 << 15  # the dealer makes many small calls a round, so it gains from more
_DEALER_CELLS = 1 << 22
_CHUNK_SESSIONS = (1 << 12, 1 << 16)
_MARKS = 20
DIGITS = 4  # significant digits kept in a histogram
FINE = 2**24  # expected figures are summed as whole numbers of 1/FINE chips
BUY_INS = 1024  # a key of the "outcome" histogram is bankroll * BUY_INS + the number of buy-ins


@dataclass(frozen=True, eq=False)
class Player:
    setup: Setup
    table: Table | None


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
        self.nanoseconds = rounds * sum(10 if player.table else 40 for player in players)
        if all(player.table for player in players) and 2**25 // rounds <= LEAP_LANES:
            self.chunk_size = _power_of_two(2**25 // rounds, self._group, LEAP_LANES)
        else:
            work = 2**25 if all(player.table for player in players) else 2**24
            self.chunk_size = _power_of_two(work // rounds, *_CHUNK_SESSIONS)

    def sessions(self, index: int, size: int) -> list[Played]:
        """The sessions of one chunk, for each player."""
        first = index * self.chunk_size
        return [
            _joined(list(self._batches(player, cup, first, first + size)))
            for player, cup in zip(self.players, self._cups, strict=True)
        ]

    def _batches(self, player: Player, cup: Cup, first: int, end: int) -> Iterator[Played]:
        """How sessions are batched has no bearing on their results."""
        session, line_rows = player.setup.session, 32
        while first < end:
            seats: Seats
            if player.table:
                seats = TableSeats(player.table, session, min(_TABLE_LANES, end - first))
            else:
                dealer = Dealer(player.setup, line_rows)
                most = _power_of_two(_DEALER_CELLS // dealer.rows, self._group, _DEALER_LANES)
                seats = DealerSeats(dealer, min(most, end - first))
            last = first + len(seats.ids)
            groups = range(first // self._group, -(-last // self._group))
            streams = [cup.rolls(self.seed, (self._stream, group)) for group in groups]
            try:
                yield play_sessions(seats, session, SessionDice(streams, self._group), self.marks)
                first = last
            except LineFullError:
                if (line_rows := 2 * line_rows) > _limits.LABOUCHERE_LINE:
                    raise InputError(
                        "a Labouchere line has grown past the limit of "
                        f"{_limits.LABOUCHERE_LINE:,} numbers. Set a stop-loss or fewer rounds."
                    ) from None

    def play(self, index: int, size: int) -> Tally:
        played = self.sessions(index, size)
        sums: dict[str, int] = {}
        histograms: dict[str, Histogram] = {}
        for i, (player, each) in enumerate(zip(self.players, played, strict=True)):
            buy_in = player.setup.session.bankroll
            sums |= {f"{i}/{key}": value for key, value in _sums(each, self.marks)}
            histograms |= {f"{i}/{key}": value for key, value in _histograms(each, buy_in)}
        for (i, a), (j, b) in combinations(enumerate(played), 2):
            sums |= {f"{i}-{j}/{key}": value for key, value in _differences(a, b)}
        return Tally(size, sums, histograms)


def _power_of_two(near: int, low: int, high: int) -> int:
    return min(max(1 << max(near.bit_length() - 1, 0), low), high)


def _marks(rounds: int, unlimited: bool) -> Ints:
    """The rounds after which bankrolls are noted."""
    if not unlimited:
        return np.unique([-(-rounds * step // _MARKS) for step in range(1, _MARKS + 1)])
    marks = [int(lead * 10**power) for power in range(13) for lead in (1, 1.5, 2, 3, 5, 7)]
    return np.unique([mark for mark in marks if mark < rounds] + [rounds])


def _joined(batches: list[Played]) -> Played:
    columns = ([getattr(batch, field.name) for batch in batches] for field in fields(Played))
    return Played(*(np.concatenate(column, axis=-1) for column in columns))


def _moments(name: str, values: Ints) -> Iterator[tuple[str, int]]:
    yield name, exact_dot(values, np.ones_like(values))
    yield f"{name}^2", exact_dot(values, values)


def _fine_moments(name: str, values: Array) -> Iterator[tuple[str, int]]:
    """The moments of floats, rounded to 1/FINE where they are small enough to allow it."""
    coarser = max(0, int(np.abs(values).max() * FINE).bit_length() - 60)
    total, squares = _moments(name, np.rint(np.ldexp(values * FINE, -coarser)).astype(np.int64))
    yield name, total[1] << coarser
    yield squares[0], squares[1] << 2 * coarser


def _sums(played: Played, marks: Ints) -> Iterator[tuple[str, int]]:
    net, rounds = played.net, played.counts[ROUNDS]
    whole = {
        "net": net,
        "bankroll": played.bankroll,
        "drop": played.drop,
        "drawdown": played.drawdown,
        "rounds": rounds,
        "handle": played.counts[HANDLE],
        "refused": played.counts[REFUSED],
        "cut": played.counts[CUT],
    }
    for name, values in whole.items():
        yield from _moments(name, values)
    yield "net*drop", exact_dot(net, played.drop)
    yield from _fine_moments("theoretical", played.expected[THEORETICAL])
    yield from _fine_moments("luck", net + played.expected[DUE])
    yield from _fine_moments("risk", np.sqrt(played.expected[RISK]))
    events = {
        "ruin": played.ruined,
        "goal": played.stop == GOAL,
        "stop_loss": played.stop == STOP_LOSS,
        "cut_short": (played.stop == CUT_SHORT) & ~played.ruined,
        "ahead": net > 0,
    }
    ruin_times = rounds[played.ruined]
    for i, mark in enumerate(marks.tolist()):
        events[f"ruined@{i}"] = ruin_times <= mark
        events[f"seated@{i}"] = (rounds > mark) | ((rounds == mark) & ~played.ruined)
    for name, happened in events.items():
        yield name, int(np.count_nonzero(happened))


def _differences(a: Played, b: Played) -> Iterator[tuple[str, int]]:
    yield from _moments("net", b.net - a.net)
    yield from _moments("rounds", b.counts[ROUNDS] - a.counts[ROUNDS])
    events = {
        "ruin": (a.ruined, b.ruined),
        "goal": (a.stop == GOAL, b.stop == GOAL),
        "ahead": (a.net > 0, b.net > 0),
    }
    for name, (first, second) in events.items():
        yield f"{name}+", int(np.count_nonzero(second & ~first))
        yield f"{name}-", int(np.count_nonzero(first & ~second))


def significant(values: Ints) -> Ints:
    """Cuts to DIGITS significant digits, toward zero, so that a histogram stays small."""
    size = np.abs(values)
    step = 10 ** np.searchsorted(10 ** np.arange(DIGITS, 19), size, side="right")
    cut: Ints = np.sign(values) * (size // step * step)
    return cut


def binned(bankrolls: Ints, buy_in: int) -> Ints:
    """A bankroll's bin is finest near nothing and near the buy-in."""
    near_buy_in = buy_in + significant(bankrolls - buy_in)
    return np.where(2 * bankrolls < buy_in, significant(bankrolls), near_buy_in)


def _histograms(played: Played, buy_in: int) -> Iterator[tuple[str, Histogram]]:
    for name, values in (("drawdown", played.drawdown), ("rounds", played.counts[ROUNDS])):
        raw = Histogram.of(values)
        yield name, Histogram.merging(significant(raw.values), raw.counts)
    for i, values in enumerate(played.along):
        raw = Histogram.of(values)
        yield f"bankroll@{i}", Histogram.merging(binned(raw.values, buy_in), raw.counts)
    raw = Histogram.of(played.bankroll * BUY_INS + played.drop // buy_in)
    bankrolls, buy_ins = np.divmod(raw.values, BUY_INS)
    yield "outcome", Histogram.merging(binned(bankrolls, buy_in) * BUY_INS + buy_ins, raw.counts)
