"""How many sessions to play."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from simcasino import _limits
from simcasino._analysis.study.sample import seen_sd
from simcasino._analysis.study.subject import Subject
from simcasino._errors import Argument, InputError
from simcasino._model.strategy import Session
from simcasino._play.study import StudyJob
from simcasino._run.runner import Runner, Task
from simcasino._stats.intervals import Z

_PILOT_STREAM = 2


@dataclass(frozen=True)
class Precision:
    """The half-width of the interval on the mean net: an amount, or a share of the bankroll."""

    half_width: Fraction
    of_bankroll: bool


def default_sessions(sessions: Sequence[Session], rounds_in_all: int, most: int) -> int:
    """A round number of sessions that comes to about `rounds_in_all`."""
    length = max(2000 if each.unlimited else each.rounds for each in sessions)
    wanted = min(max(rounds_in_all // length, 10), most)
    return int(float(f"{wanted:.0e}"))


def sessions_for(precision: Precision, subject: Subject, pilot: int, runner: Runner) -> int:
    """Fixed beforehand: stopping once an interval looks narrow enough would spoil it."""
    unit = subject.session.bankroll if precision.of_bankroll else 1 / subject.game.chip
    if exact := subject.exact:
        sd = exact.sd(exact.bankroll - exact.drop) * 1.01
    else:
        job = StudyJob([subject.player], runner.seed, _PILOT_STREAM)
        tally = runner.trial(Task("sessions, as a pilot", job, pilot))
        sd = seen_sd(tally, "0/net") * 1.05
    size = max(1000, math.ceil((Z * sd / (precision.half_width * unit)) ** 2))
    if size > _limits.SESSIONS:
        cause = f"this needs more than the limit of {_limits.SESSIONS:,} sessions"
        raise InputError(cause, Argument("precision"))
    return size
