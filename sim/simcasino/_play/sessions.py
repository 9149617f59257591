"""Playing a batch of sessions from the first bet to the last, on any kernel."""

import numpy as np

from simcasino import _limits
from simcasino._errors import InputError
from simcasino._model.arrays import Ints
from simcasino._model.money import check_money
from simcasino._play.dice import SessionDice
from simcasino._play.kernel import Kernel
from simcasino._session.lanes import DONE, HANDLE
from simcasino._session.played import Played
from simcasino._session.stops import Gauge

_PLAY_OUT = 8  # rounds at a time, once the betting is over


def play_sessions(kernel: Kernel, dice: SessionDice, marks: Ints) -> Played:
    """`marks` are the rounds after which each bankroll is noted, in rising order."""
    played = _blank(kernel, len(marks))
    length = kernel.stops.room(Gauge.ROUNDS).ceiling
    now = marked = 0
    while len(kernel.ids):
        pause = length if now < length else now + _PLAY_OUT
        if marked < len(marks):
            pause = min(pause, int(marks[marked]))
        now += kernel.advance(dice, pause - now, ahead=max(length - now, 2 * _PLAY_OUT))
        _check_limits(kernel)
        if marked < len(marks) and now == marks[marked]:
            played.along[marked] = played.bankroll
            played.along[marked, kernel.ids] = kernel.bankroll()
            marked += 1
        kernel.check_length(now)
        # Lanes that are over idle harmlessly, so they are cleared only once there are enough.
        over = kernel.phase() >= DONE
        if 6 * np.count_nonzero(over) >= len(over):
            _record(played, kernel.take(np.flatnonzero(over)))
            kernel = kernel.take(np.flatnonzero(~over))
    played.along[marked:] = played.bankroll
    return played


def _check_limits(kernel: Kernel) -> None:
    check_money(kernel.worth * kernel.unit)
    if kernel.counts[HANDLE].max() > 1000 * _limits.MONEY:
        raise InputError(f"a session's handle has passed {1000 * _limits.MONEY:,} chips")


def _blank(kernel: Kernel, marks: int) -> Played:
    count = len(kernel.ids)
    bankroll, drop, phase, stop = np.zeros((4, count), np.int64)
    return Played(
        bankroll,
        drop,
        phase,
        stop,
        measured=np.zeros_like(kernel.measured),
        counts=np.zeros_like(kernel.counts),
        expected=np.zeros_like(kernel.expected),
        along=np.zeros((marks, count), np.int64),
    )


def _record(played: Played, ended: Kernel) -> None:
    ids = ended.ids
    played.bankroll[ids] = ended.bankroll()
    played.drop[ids] = ended.drop()
    played.phase[ids] = ended.phase()
    played.stop[ids] = ended.stop
    played.measured[:, ids] = ended.measured * ended.unit
    played.counts[:, ids] = ended.counts
    played.expected[:, ids] = ended.expected
