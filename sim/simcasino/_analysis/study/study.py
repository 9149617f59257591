"""Many sessions of one or more strategies, with exact values beside the estimates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from simcasino._analysis.exact import sheet_of
from simcasino._analysis.found import Found
from simcasino._analysis.study.bankroll import bankroll_needed
from simcasino._analysis.study.played import Sessions
from simcasino._analysis.study.sizing import Precision, default_sessions, sessions_for
from simcasino._analysis.study.subject import Subject, prepare
from simcasino._analysis.study.summary import band_of
from simcasino._analysis.terms import session_of
from simcasino._model.game import Game
from simcasino._model.strategy import Strategy, Terms
from simcasino._results.named import Named
from simcasino._results.study import BankrollNeeded, StudyFindings
from simcasino._run.runner import Runner
from simcasino._stats.verdict import judge


@dataclass(frozen=True)
class Questions:
    """What was asked for, besides the sessions' own figures."""

    sessions: int | None = None
    precision: Precision | None = None
    risk: float | None = None  # find the bankroll for this chance of ruin
    hold_over: int | None = None  # give the band of hold over this many sessions,
    seats: int = 1  # with this many players on the same dice


def study(
    game: Game, strategies: Sequence[Strategy], terms: Terms, asked: Questions, runner: Runner
) -> Found[StudyFindings]:
    subjects = [prepare(game, each, session_of(game, each, terms)) for each in strategies]
    with runner:
        size = asked.sessions or default_sessions(subjects, 40_000_000, 100_000)
        needed = [
            bankroll_needed(each, asked.risk, size, runner) if asked.risk else None
            for each in subjects
        ]
        if terms.bankroll is None:  # show the sessions of the answer
            subjects = list(map(_bringing, subjects, needed))
        if asked.precision:
            size = max(sessions_for(asked.precision, each, size, runner) for each in subjects)
        sessions = Sessions(subjects, size, runner.seed)
        [tally] = runner.play([sessions.task])
    if not tally.size:
        raise runner.nothing_gathered()

    outcome = sessions.outcome(tally)
    found = outcome.findings(judge(outcome.checks()))
    bands = [
        band_of(sample, asked.hold_over, asked.seats) if asked.hold_over else None
        for sample in outcome.samples
    ]
    answered = Named(
        replace(figures, hold_band=band, needed=answer)
        for figures, band, answer in zip(found.strategies, bands, needed, strict=True)
    )
    found = replace(found, warnings=(*found.warnings, *runner.notes), strategies=answered)
    return Found(found, partial(sheet_of, game), outcome.rows)


def _bringing(subject: Subject, needed: BankrollNeeded | None) -> Subject:
    if not needed or not needed.bankroll:
        return subject
    session = replace(subject.session, bankroll=round(needed.bankroll / subject.game.chip))
    return prepare(subject.game, subject.strategy, session)
