"""What is kept up while a session is played, because its end alone would not tell.

Each measure is an amount of money that follows the worth. Every kernel keeps all of `MEASURES`,
and a statistic reads one from played sessions by name.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from simcasino._model.arrays import Ints, Mask

Measured = dict[str, Ints]  # each measure's value in each lane


@dataclass(frozen=True)
class Stretches:
    """Runs of rounds, one after another, each known only in outline. Shapes are (runs, lanes)."""

    played: Mask  # a run that is not marked here must be ignored
    highest: Ints  # worth
    lowest: Ints
    fall: Ints  # the worst drawdown within the run


@dataclass(frozen=True)
class Measure:
    """The updates work in place, in the order of `MEASURES`.

    If some measure has no `after_stretches`, long sessions are played a round at a time.
    """

    name: str
    start: Callable[[int], int]  # from the worth of a new session
    after_round: Callable[[Measured, Ints], None]  # given the worth
    after_stretches: Callable[[Measured, Stretches], None] | None = None


def _drawdown_after_round(measured: Measured, worth: Ints) -> None:
    np.maximum(measured["drawdown"], measured["peak"] - worth, out=measured["drawdown"])


def _drawdown_after_stretches(measured: Measured, runs: Stretches) -> None:
    highs = np.vstack((measured["peak"], runs.highest * runs.played))
    peak_before = np.maximum.accumulate(highs, axis=0)[:-1]
    falls = np.maximum(runs.fall, peak_before - runs.lowest) * runs.played
    np.maximum(measured["drawdown"], falls.max(axis=0), out=measured["drawdown"])


def _peak_after_round(measured: Measured, worth: Ints) -> None:
    np.maximum(measured["peak"], worth, out=measured["peak"])


def _peak_after_stretches(measured: Measured, runs: Stretches) -> None:
    _peak_after_round(measured, (runs.highest * runs.played).max(axis=0))


MEASURES = (
    # The worst fall from a peak. It comes first, as it needs the peak from before the update.
    Measure("drawdown", lambda worth: 0, _drawdown_after_round, _drawdown_after_stretches),
    # The highest worth.
    Measure("peak", lambda worth: worth, _peak_after_round, _peak_after_stretches),
)


def by_name(rows: Ints) -> Measured:
    """Views of an array that has a row for each of `MEASURES`."""
    return {measure.name: row for measure, row in zip(MEASURES, rows, strict=True)}
