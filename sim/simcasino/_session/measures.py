"""What is kept up while a session is played, because its end alone would not tell.

Each measure is an amount of money that follows the worth. Every kernel keeps all of `MEASURES`,
and a statistic reads one from played sessions by name. The compiled kernels have a field for each
in their `Watch`.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from simcasino._model.arrays import Ints

Measured = dict[str, Ints]  # each measure's value in each lane


@dataclass(frozen=True)
class Measure:
    """The updates work in place, in the order of `MEASURES`."""

    name: str
    start: Callable[[int], int]  # from the worth of a new session
    after_round: Callable[[Measured, Ints], None]  # given the worth


def _drawdown_after_round(measured: Measured, worth: Ints) -> None:
    np.maximum(measured["drawdown"], measured["peak"] - worth, out=measured["drawdown"])


def _peak_after_round(measured: Measured, worth: Ints) -> None:
    np.maximum(measured["peak"], worth, out=measured["peak"])


MEASURES = (
    Measure("drawdown", lambda worth: 0, _drawdown_after_round),  # the worst fall from a peak
    Measure("peak", lambda worth: worth, _peak_after_round),  # the highest worth
)


def by_name(rows: Ints) -> Measured:
    """Views of an array that has a row for each of `MEASURES`."""
    return {measure.name: row for measure, row in zip(MEASURES, rows, strict=True)}
