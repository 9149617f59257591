"""simcasino.study"""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from simcasino import _limits
from simcasino._analysis.study.bankroll import bankroll_needed
from simcasino._analysis.study.subject import (
    Subject,
    checks_of,
    default_sessions,
    findings_of,
    seat,
    session_rows,
)
from simcasino._analysis.study.summary import band_of, differences
from simcasino._api import inputs
from simcasino._api.inputs import Amount, Count, Source
from simcasino._api.shown import Shown, View
from simcasino._errors import InputError, Interrupted, Place
from simcasino._play.study import StudyJob
from simcasino._read import numbers
from simcasino._report import study as view
from simcasino._results.study import BankrollNeeded, StudyFindings
from simcasino._run.runner import Progress, Runner, Task
from simcasino._stats.intervals import Z, sample_sd
from simcasino._stats.verdict import judge

if TYPE_CHECKING:
    import polars as pl

_PILOT_STREAM = 2


@dataclass(frozen=True, kw_only=True, repr=False)
class StudyResult(Shown, StudyFindings):
    """What `study` returns. `strategies` has the figures of each, in the order given."""

    _view: ClassVar[View] = view

    def __getattr__(self, name: str) -> Any:
        """As in the JSON, a lone strategy's figures are also at the top: `result.ruin`."""
        strategies = vars(self).get("strategies", ())
        if not strategies or name.startswith("_") or not hasattr(strategies[0], name):
            raise AttributeError(f"'StudyResult' object has no attribute {name!r}")
        if len(strategies) > 1:
            raise AttributeError(f"this study compares strategies, so use strategies[i].{name}")
        return getattr(strategies[0], name)

    def session_frames(self) -> "Iterator[pl.DataFrame]":
        """One row a session, a chunk at a time. The same sessions are played again for this."""
        import polars as pl

        for columns in self._rows():
            yield pl.DataFrame(columns | {"strategy": columns["strategy"].tolist()})


def study(
    game: Source,
    *,
    bets: inputs.Bets | None = None,
    system: str | None = None,
    strategy: Source | Sequence[Source] | None = None,
    bankroll: Amount | None = None,
    sessions: Count | None = None,
    rounds: Count | None = None,
    hours: Amount | None = None,
    shooters: Count | None = None,
    win_goal: Amount | None = None,
    stop_loss: Amount | None = None,
    rebuys: Count | None = None,
    play_out: bool | None = None,
    risk: Amount | None = None,
    hold_over: Count | None = None,
    seats: Count | None = None,
    precision: Amount | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    checkpoint: Source | None = None,
    progress: Progress | None = None,
) -> StudyResult:
    """Plays many sessions of one or more strategies, with exact values beside the estimates.

    Give `bets`, such as {"pass": 10, "pass_odds": "2x"}, or one `strategy` or several to compare
    on the same dice. The arguments are the options of `simcasino study`. `progress` is called with
    a label, the work done and the work in all. Ctrl-C raises Interrupted, with a partial result.
    """
    rules = inputs.load(game).game
    chosen = inputs.strategies(rules, bets, system, strategy)
    terms = inputs.terms_of(
        rules,
        play_out=play_out,
        bankroll=bankroll,
        rounds=rounds,
        hours=hours,
        shooters=shooters,
        win_goal=win_goal,
        stop_loss=stop_loss,
        rebuys=rebuys,
    )
    band = _band(hold_over, seats)
    chance = None if risk is None else float(numbers.share(numbers.argument(risk, "--risk")))
    if precision is not None and sessions is not None:
        raise InputError(
            "this sets the number of sessions. Give one or the other.", Place("--precision")
        )
    plans = [inputs.session_of(rules, each, terms) for each in chosen]
    size = default_sessions(plans, 40_000_000, 100_000)
    if sessions is not None:
        size = inputs.count(sessions, "--sessions", high=_limits.SESSIONS)
    sources = (*rules.sources, *(each.source for each in chosen))
    runner = inputs.runner_of(seed, workers, executor, scheduler, checkpoint, progress, sources)
    seated = [seat(rules, each, plan) for each, plan in zip(chosen, plans, strict=True)]

    with runner:
        needed: list[BankrollNeeded | None] = [None] * len(seated)
        for i, each in enumerate(seated if chance else ()):
            answer = needed[i] = bankroll_needed(each, chance or 0, size, runner)
            if bankroll is None and answer.bankroll:  # show the sessions of the answer
                plan = replace(plans[i], bankroll=round(answer.bankroll / rules.chip))
                seated[i] = seat(rules, chosen[i], plan)
        if precision is not None:
            size = max(_sessions_for(precision, each, size, runner) for each in seated)
        job = StudyJob([each.player for each in seated], runner.seed)
        [tally] = runner.play([Task("sessions", job, size)])
    if not tally.size:
        raise KeyboardInterrupt

    verdict = judge(checks_of(seated, tally, rules))
    played = [each.sessions(tally.part(f"{i}/")) for i, each in enumerate(seated)]
    found = []
    for i, each in enumerate(seated):
        hold = band_of(played[i], *band) if band else None
        found.append(
            replace(findings_of(each, played[i], job, verdict), hold_band=hold, needed=needed[i])
        )
    result = StudyResult(
        _game=rules,
        warnings=(*dict.fromkeys(w for each in seated for w in each.warnings), *runner.notes),
        seed=runner.seed,
        sessions=tally.size,
        partial=tally.size < size,
        verdict=verdict,
        strategies=tuple(found),
        differences=differences(tally, played, found, rules.chip),
        _rows=partial(session_rows, job, tally.size),
    )
    if runner.interrupted:
        raise Interrupted(result)
    return result


def _band(hold_over: Count | None, seats: Count | None) -> tuple[int, int] | None:
    if hold_over is None:
        if seats is not None:
            raise InputError("this is for the band that --hold-over gives", Place("--seats"))
        return None
    sessions = inputs.count(hold_over, "--hold-over")
    sharing = 1 if seats is None else inputs.count(seats, "--seats", high=sessions)
    if sessions % sharing:
        full = sessions // sharing * sharing
        cause = f"{sessions:,} sessions do not fill tables of {sharing}."
        cause += f" Use {full:,} or {full + sharing:,}."
        raise InputError(cause, Place("--hold-over"))
    return sessions, sharing


def _sessions_for(precision: Amount, seated: Subject, pilot: int, runner: Runner) -> int:
    """Fixed beforehand: stopping once an interval looks narrow enough would spoil it."""
    setup = seated.ideal.setup
    given = numbers.argument(inputs.text_of(precision), "--precision")
    if given.text.strip().endswith("%"):
        half = numbers.positive(given) * setup.session.bankroll
    else:
        half = numbers.amount(given) / setup.machine.game.chip
    if half <= 0:
        raise InputError("this must be more than 0", given.place)
    if exact := seated.exact:
        sd = exact.sd(exact.bankroll - exact.drop) * 1.01
    else:
        job = StudyJob([seated.player], runner.seed, _PILOT_STREAM)
        tally = runner.trial(Task("sessions, as a pilot", job, pilot))
        sd = sample_sd(tally.sums["0/net"], tally.sums["0/net^2"], pilot) * 1.05
    size = max(1000, math.ceil((Z * sd / half) ** 2))
    if size > _limits.SESSIONS:
        raise InputError(
            f"this needs more than the limit of {_limits.SESSIONS:,} sessions", given.place
        )
    return size
