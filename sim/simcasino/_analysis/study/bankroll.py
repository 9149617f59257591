"""The search for the bankroll that holds ruin to a chosen risk."""

import math
from collections.abc import Callable
from functools import cache, partial

from simcasino import _limits
from simcasino._analysis.study.subject import Subject
from simcasino._bisection import first_true
from simcasino._errors import Argument, InputError
from simcasino._exact.solution import ExactSession
from simcasino._play.study import StudyJob
from simcasino._results.study import BankrollNeeded
from simcasino._run.runner import Runner, Task
from simcasino._session.dealer import Dealer
from simcasino._session.lanes import PHASE, PLAYING
from simcasino._session.stops import Reason, stops_of
from simcasino._stats.intervals import Estimate, proportion

_SEARCH_STREAM = 1  # not the study's own dice, so that the study is a fair test of the answer
_DOUBLINGS = 20
_Ends = tuple[int | None, int | None]


class _OutOfReachError(Exception):
    pass


def bankroll_needed(start: Subject, risk: float, sessions: int, runner: Runner) -> BankrollNeeded:
    """Bisects on exact chances where they are in reach, and else on one set of simulated dice.

    With no `sessions`, it must be found from exact chances.
    """
    setup = start.ideal.setup
    game, session = setup.machine.game, setup.session
    stops = stops_of(session).without(Reason.CUT_SHORT)
    if not stops.each and not _has_the_edge(start):
        cause = "a session with no end meets ruin at any bankroll. Give rounds, hours or a goal."
        raise InputError(cause, Argument("risk"))
    step = Dealer(setup).opening_cost()  # bankrolls are tried in these

    @cache
    def subject(steps: int) -> Subject:
        return start.bringing(steps * step)

    def exact_ruin(steps: int) -> float:
        return _exact_ruin(subject(steps), risk) if _can_play(subject(steps)) else 1.0

    @cache
    def simulated(steps: int) -> Estimate:
        if not _can_play(subject(steps)):
            return proportion(sessions, sessions)
        job = StudyJob([subject(steps).player], runner.seed, _SEARCH_STREAM)
        tally = runner.trial(Task("sessions, seeking the bankroll", job, sessions))
        return proportion(tally.sums["0/ruin"], sessions)

    guess = max(1, session.bankroll // step)
    most = _limits.MONEY // (step * (1 + session.rebuys))

    # Toward a goal that may never come, ruin levels off above zero.
    endless = bool(stops.each) and not stops.without(Reason.GOAL).each
    least = partial(_least, risk=risk, guess=guess, most=most, may_level=endless)

    def money(steps: int | None) -> float | None:
        return None if steps is None else float(steps * step * game.chip)

    def answer(found: int | None, tried: int, ends: _Ends | None = None) -> BankrollNeeded:
        low, high = ends or (None, None)
        buy_ins = 1 + session.rebuys
        return BankrollNeeded(
            risk=risk,
            bankroll=money(found),
            low=money(low),
            high=money(high),
            exact=ends is None,
            searched_to=money(tried) or 0,
            buy_ins=buy_ins,
            total=money(found and found * buy_ins),
        )

    try:
        return answer(*least(exact_ruin))
    except _OutOfReachError as error:
        if not sessions or not stops.each:
            cause = f"the bankroll cannot be found from exact values, since {error}. "
            remedy = "Give some sessions to simulate it." if stops.each else "Give rounds or hours."
            raise InputError(cause + remedy, Argument("risk")) from None
    if sessions * risk < 10:
        cause = f"a risk this small needs at least {math.ceil(10 / risk):,} sessions to measure"
        raise InputError(cause, Argument("risk"))
    found, tried = least(lambda steps: simulated(steps).estimate or 0)
    low = high = None
    if found is not None:
        low, _ = least(lambda steps: simulated(steps).low or 0)
        high, _ = least(lambda steps: simulated(steps).high or 0)
    return answer(found, tried, (low, high))


def _can_play(player: Subject) -> bool:
    """A player who leaves before the first roll is never ruined, but that is no answer."""
    dealer = Dealer(player.ideal.setup)
    lanes = dealer.new_lanes(1)
    dealer.see_off(lanes)
    return bool(lanes[PHASE, 0] == PLAYING)


def _has_the_edge(player: Subject) -> bool:
    """Whether an unlimited session has a known chance of going on for ever."""
    ends = isinstance(player.solved, ExactSession) and player.solved.to_its_end
    return not ends and player.eventual_ruin is not None


def _exact_ruin(player: Subject, risk: float) -> float:
    """Close enough to say which side of the risk it lies."""
    if not isinstance(player.solved, ExactSession):
        raise _OutOfReachError(player.solved)
    ruin = player.eventual_ruin or player.solved.chances["ruin"]
    if ruin.error > risk / 10_000 and player.exact:  # which has the far tails
        ruin = player.eventual_ruin or player.exact.chances["ruin"]
    if ruin.error > max(risk, ruin.value) / 100:
        raise _OutOfReachError("a chance so small is only bounded")
    return ruin.value


def _least(
    ruin: Callable[[int], float], risk: float, guess: int, most: int, may_level: bool
) -> tuple[int | None, int]:
    """The least bankroll whose ruin is within the risk, and the greatest that was tried."""
    low, high, before = 0, guess, 1.0
    fell = -1.0
    for _ in range(_DOUBLINGS):
        if (now := ruin(high)) <= risk:
            break
        level = may_level and now < 1 and before - now < min(fell, (now - risk) / 100)
        if level or 2 * high > most:
            return None, high
        low, high, before, fell = high, 2 * high, now, before - now if low else fell
    else:
        return None, low
    least = first_true(lambda steps: ruin(steps) <= risk, low, high, close_enough=_close_enough)
    return least, high


def _close_enough(low: int, high: int) -> bool:
    return high - low <= high // 2000
