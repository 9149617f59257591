"""Turning the tallies of sessions into findings."""

import math
from fractions import Fraction
from typing import Any

from simcasino._analysis.notices import material
from simcasino._analysis.study.cautions import expected_win, unsure
from simcasino._analysis.study.checks import resolution_of
from simcasino._analysis.study.sample import Sample
from simcasino._model.arrays import Ints
from simcasino._model.strategy import Session
from simcasino._play.figures import FINE
from simcasino._results.study import (
    FinalBankroll,
    HoldBand,
    Moment,
    Percentile,
    SessionTerms,
    StrategyFindings,
)
from simcasino._session.played import STATISTICS
from simcasino._stats.hold import hold_band
from simcasino._stats.intervals import (
    Estimate,
    percentile,
    proportion,
    sample_sd,
    scaled,
)

_PERCENTS = (1, 5, 25, 50, 75, 95, 99)


def summarise(played: Sample, marks: Ints, level: float) -> StrategyFindings:
    game, strategy = played.subject.game, played.subject.strategy
    chip, tally = game.chip, played.tally

    def ranked(key: str, percent: int, unit: Fraction) -> Estimate:
        histogram = tally.histograms[key]
        return scaled(percentile(histogram.values, histogram.counts, percent / 100), unit)

    timeline = []
    for i, mark in enumerate(marks.tolist()):
        survival = proportion(tally.size - tally.sums[f"ruined@{i}"], tally.size)
        bands = (ranked(f"bankroll@{i}", percent, chip) for percent in _PERCENTS[1:-1])
        timeline.append(Moment(mark, survival, played.share(f"seated@{i}"), *bands))
        if not tally.sums[f"seated@{i}"]:
            break
    figures: dict[str, Any] = {name: played.estimate(each) for name, each in STATISTICS.items()}
    figures["final_bankroll"] = figures.pop("bankroll")
    net, rounds, resolution = figures["net"], figures["rounds"], resolution_of(played, level)
    return StrategyFindings(
        name=strategy.name,
        description=strategy.description,
        bets=tuple(wager.wording for wager in strategy.wagers),
        terms=session_terms(played.session, chip),
        **figures,
        hours=scaled(rounds, 1 / game.rounds_per_hour) if game.rounds_per_hour else None,
        win=Estimate(*(v and -v for v in (net.estimate, net.high, net.low, net.exact))),
        theoretical_win=scaled(played.mean("theoretical"), chip / FINE),
        hold=played.hold(),
        net_sd=sample_sd(tally.sums["net"], tally.sums["net^2"], tally.size) * float(chip),
        rounds_played=tally.sums["rounds"],
        resolution=None if resolution is None else resolution * float(chip),
        inexact=_why_inexact(played),
        unsure=unsure(played),
        expected_win=_expected_win(played),
        widened=played.widened,
        hold_band=None,
        needed=None,
        percentiles=tuple(
            Percentile(
                percent,
                scaled(played.final_percentile(percent / 100), chip),
                ranked("drawdown", percent, chip),
                ranked("rounds", percent, Fraction(1)),
            )
            for percent in _PERCENTS
        ),
        timeline=tuple(timeline),
        distribution=_distribution(played, chip),
    )


def _why_inexact(played: Sample) -> str | None:
    if played.exact:
        return None
    solved = played.subject.solved
    return solved if isinstance(solved, str) else "sessions were cut short"


def _expected_win(played: Sample) -> float | None:
    sums, size = played.tally.sums, played.tally.size
    expected, theoretical = expected_win(played), sums["theoretical"] / FINE / size
    handle = max(sums["handle"] / size, 1)
    if not material((expected - theoretical) / handle, theoretical / handle):
        return None
    return expected * float(played.subject.game.chip)


def session_terms(session: Session, chip: Fraction) -> SessionTerms:
    return SessionTerms(
        bankroll=session.bankroll * chip,
        rounds=None if session.unlimited else session.rounds,
        cap=session.rounds if session.unlimited else None,
        win_goal=session.win_goal * chip if session.win_goal else None,
        stop_loss=session.stop_loss * chip if session.stop_loss else None,
        shooters=session.shooters,
        rebuys=session.rebuys,
        play_out=session.play_out,
    )


def _distribution(played: Sample, chip: Fraction) -> tuple[FinalBankroll, ...]:
    finals, known = played.finals(), played.exact_finals
    counts = dict(zip(finals.values.tolist(), finals.counts.tolist(), strict=True))
    exact = dict(zip(known[0].tolist(), known[1].tolist(), strict=True)) if known else {}
    values = sorted({*counts, *(value for value, chance in exact.items() if chance > 1e-12)})
    return tuple(
        FinalBankroll(
            value * chip.numerator / chip.denominator,
            counts.get(value, 0),
            exact.get(value, 0.0) if known else None,
        )
        for value in values
    )


def band_of(played: Sample, sessions: int, seats: int) -> HoldBand:
    """Players who share the dice and the strategy fare alike, so they count as one."""
    if exact := played.exact:
        bankroll, drop, chance = exact.bankroll, exact.drop, exact.chance
    else:
        bankroll, drop, counts = played.endings()
        chance = counts / played.tally.size
    win = (drop - bankroll).astype(float)
    if not exact:  # binning moves the mean a little, and a narrow band would show it
        win += -played.tally.sums["net"] / played.tally.size - (win * chance).sum()
    low, high = hold_band(win, drop.astype(float), chance, sessions // seats)
    if not exact:  # the hold is itself an estimate, and its error adds to the band's
        hold = played.hold()
        centre = hold.estimate or 0.0
        error = math.inf if hold.low is None else centre - hold.low
        low = centre - math.hypot(centre - low, error)
        high = min(centre + math.hypot(high - centre, error), 1)
    return HoldBand(sessions, seats, low, high, exact is not None)
