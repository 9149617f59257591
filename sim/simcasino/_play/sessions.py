"""Playing a batch of sessions from the first bet to the last."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simcasino import _limits
from simcasino._errors import InputError
from simcasino._model.arrays import Array, Floats, Ints, Mask
from simcasino._model.money import check_money
from simcasino._model.strategy import Session
from simcasino._play.kernels import CUT_SHORT, GOAL, NO_STOP, STOP_LOSS, Kernel, LookupKernel
from simcasino._play.leap import STRETCH, leap
from simcasino._play.rolls import Rolls
from simcasino._session.lanes import DONE, HANDLE, NO_STAKE, ROUNDS, RUINED

_BLOCK = 32
_DRAW = 1 << 15  # rolls drawn from one stream at once
LEAP_LANES = 512
_LEAP_ROLLS = 1 << 22


@dataclass(frozen=True)
class Played:
    """One entry a session, on the last axis. Money is in chips."""

    bankroll: Ints
    drop: Ints
    ruined: Mask
    no_stake: Mask
    stop: Ints
    drawdown: Ints
    counts: Ints  # as in Books
    expected: Floats
    along: Ints  # (marks, sessions): the bankroll after each marked round

    @property
    def net(self) -> Ints:
        return self.bankroll - self.drop

    def events(self) -> dict[str, Mask]:
        return {
            "ruin": self.ruined,
            "goal": self.stop == GOAL,
            "stop_loss": self.stop == STOP_LOSS,
            "cut_short": (self.stop == CUT_SHORT) & ~self.ruined,
            "ahead": self.net > 0,
            "no_stake": self.no_stake,
        }


class SessionDice:
    """Each stream deals to `group` neighbouring sessions in turn, finished or not.

    So a session's dice do not depend on the strategy, or on how the others fare.
    """

    def __init__(self, streams: Sequence[Rolls], group: int) -> None:
        self._streams = streams
        self._group = group
        self._ready: Array = np.zeros((0, 0), np.uint8)
        self._ids: Ints = np.zeros(0, np.int64)

    def breadth(self, ids: Ints) -> int:
        """The rolls drawn each round to serve these sessions."""
        return len(np.unique(ids // self._group)) * self._group

    def take(self, rounds: int, ids: Ints, ahead: int) -> Array:
        """Outcomes with shape (rounds, len(ids)). Up to `ahead` rounds may be drawn early."""
        if len(ids) < len(self._ids):
            self._ready = self._ready.take(np.searchsorted(self._ids, ids), axis=1)
        self._ids = ids
        if len(self._ready) < rounds:
            more = max(rounds - len(self._ready), min(ahead, _DRAW // self._group, 512))
            fresh = self._draw(more, ids)
            self._ready = np.vstack((self._ready, fresh)) if len(self._ready) else fresh
        block, self._ready = self._ready[:rounds], self._ready[rounds:]
        return block

    def _draw(self, rounds: int, ids: Ints) -> Array:
        groups, member = np.divmod(ids, self._group)
        live, slot = np.unique(groups, return_inverse=True)
        drawn = [self._streams[group].take(rounds * self._group) for group in live.tolist()]
        block = np.hstack([rolls.reshape(rounds, self._group) for rolls in drawn])
        if block.shape[1] == len(ids):
            return block
        return block.take(slot * self._group + member, axis=1)


def play_sessions(seats: Kernel, session: Session, dice: SessionDice, marks: Ints) -> Played:
    count = len(seats.ids)
    bankroll, drop, stop, drawdown, phase = np.zeros((5, count), np.int64)
    counts, expected = np.zeros_like(seats.counts), np.zeros_like(seats.expected)
    along = np.zeros((len(marks), count), np.int64)
    now = mark = 0
    while len(seats.ids):
        pauses = [int(marks[mark])] if mark < len(marks) else []
        pauses += [session.rounds] if now < session.rounds else [now + 8]
        now += _advance(seats, dice, min(pauses) - now, max(session.rounds - now, 16))
        check_money(seats.worth * seats.unit)
        if seats.counts[HANDLE].max() > 1000 * _limits.MONEY:
            raise InputError(f"a session's handle has passed {1000 * _limits.MONEY:,} chips")
        if mark < len(marks) and now == marks[mark]:
            along[mark] = bankroll
            along[mark, seats.ids] = seats.bankroll()
            mark += 1
        if now == session.rounds:
            seats.leave(np.arange(len(seats.ids)), CUT_SHORT if session.unlimited else NO_STOP)
        # Finished lanes idle harmlessly, so they are cleared only once there are enough.
        phases = seats.phase()
        over = phases >= DONE
        if 6 * np.count_nonzero(over) >= len(over):
            ended = seats.take(np.flatnonzero(over))
            ids = ended.ids
            bankroll[ids], drop[ids] = ended.bankroll(), session.funds - ended.reserve()
            stop[ids], drawdown[ids] = ended.stop, ended.drawdown * ended.unit
            phase[ids], counts[:, ids], expected[:, ids] = (
                phases[over],
                ended.counts,
                ended.expected,
            )
            seats = seats.take(np.flatnonzero(~over))
    along[mark:] = bankroll
    return Played(
        bankroll, drop, phase == RUINED, phase == NO_STAKE, stop, drawdown, counts, expected, along
    )


def _advance(seats: Kernel, dice: SessionDice, most: int, ahead: int) -> int:
    """Plays up to `most` rounds, and says how many."""
    if isinstance(seats, LookupKernel) and len(seats.ids) <= LEAP_LANES and most >= 4 * STRETCH:
        # Leaps grow with the session, so that little is wasted on one that ends early.
        longest = min(
            most, 2 * int(seats.counts[ROUNDS].max()), _LEAP_ROLLS // dice.breadth(seats.ids)
        )
        if (rounds := longest // STRETCH * STRETCH) >= 2 * STRETCH:
            leap(seats, dice.take(rounds, seats.ids, 0))
            return rounds
    rounds = min(most, _BLOCK)
    seats.play(dice.take(rounds, seats.ids, ahead))
    return rounds
