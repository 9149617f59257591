"""Sessions from a checkpoint that does not say which game they were judged against.

Such a checkpoint also lacks the count of sessions that ended for want of a legal stake, and took
every bet at its average edge. Its sessions are kept wherever none of that can matter.
"""

import math
from collections.abc import Sequence

from simcasino._analysis.study.sample import seen_sd
from simcasino._analysis.study.subject import Subject
from simcasino._model.expr import Expr
from simcasino._play.study import StudyJob
from simcasino._play.tally import Tally

_TOO_FAR = 6  # standard errors


def carried_over(job: StudyJob, subjects: Sequence[Subject], saved: Tally) -> Tally | None:
    """None if the sessions must be played again."""
    if any(map(_tallied_otherwise, subjects)):
        return None
    first = job.play(0, job.stored_chunk_size)
    keys = [f"{i}/{key}" for i in range(len(subjects)) for key in ("theoretical", "luck", "rounds")]
    if not all(_agree(key, first, saved) for key in keys):
        return None
    return saved + Tally(sums={f"{i}/no_stake": 0 for i in range(len(subjects))})


def _tallied_otherwise(subject: Subject) -> bool:
    bets = ((subject.game.bet(wager.bet), wager.staking) for wager in subject.strategy.wagers)
    return any(odds.situations for odds in subject.odds.values()) or any(
        isinstance(stake, Expr) and not bet.on and _may_be_below(stake, bet.minimum)
        for bet, stake in bets
    )


def _may_be_below(stake: Expr, minimum: int) -> bool:
    if stake.op == "lookup":  # whose entries were checked when they were read
        return False
    return stake.op != "const" or stake.value < minimum


def _agree(key: str, first: Tally, saved: Tally) -> bool:
    """Whether the first chunk, played afresh, could be a part of what was saved."""
    means = [tally.sums[key] / tally.size for tally in (first, saved)]
    error = seen_sd(saved, key) * math.sqrt(1 / first.size - 1 / saved.size)
    return math.isclose(*means, rel_tol=1e-9, abs_tol=_TOO_FAR * error + 1e-6)
