"""The band in which a table's hold falls over a number of sessions."""

import math

import numpy as np

from simcasino._model.arrays import Floats
from simcasino._stats.intervals import TAIL, Z

_GRID = 1 << 16
_NORMAL_FROM = 50_000


def hold_band(win: Floats, drop: Floats, chance: Floats, sessions: int) -> tuple[float, float]:
    """The middle 95% of total win over total drop, for independent sessions of this distribution.

    The hold is at most h when the sum of win - h * drop is at most 0. That sum's distribution is a
    convolution, so the band keeps the skew of a few sessions.
    """
    likely = chance > 1e-9 / sessions
    win, drop, chance = win[likely], drop[likely], chance[likely] / chance[likely].sum()
    hold = float((win * chance).sum() / (drop * chance).sum())
    if sessions >= _NORMAL_FROM:
        variance = float(((win - hold * drop) ** 2 * chance).sum())
        half = Z * math.sqrt(variance / sessions) / float((drop * chance).sum())
        return hold - half, hold + half

    def bound(share: float) -> float:
        low, high = float((win / drop).min()), float((win / drop).max())
        if drop.min() == drop.max():
            return min(max(_quantile(win / drop, chance, sessions, share) / sessions, low), high)
        for _ in range(24):
            middle = (low + high) / 2
            above = _quantile(win - middle * drop, chance, sessions, share) > 0
            low, high = (middle, high) if above else (low, middle)
        return high

    return bound(TAIL), bound(1 - TAIL)


def _quantile(values: Floats, chance: Floats, terms: int, share: float) -> float:
    """Of the sum of `terms` independent values, on a circular grid centred on its mean."""
    mean = float((values * chance).sum())
    centred = values - mean
    sd = math.sqrt(float((centred**2 * chance).sum()))
    step = (24 * sd * math.sqrt(terms) + 6 * float(np.abs(centred).max())) / _GRID
    if step <= 1e-12 * abs(mean):
        return terms * mean
    # Splitting each value between its two grid points keeps the mean.
    cell, part = np.divmod(centred / step, 1)
    cells = np.concatenate((cell, cell + 1)).astype(np.int64) % _GRID
    one = np.bincount(cells, np.concatenate((chance * (1 - part), chance * part)), _GRID)
    total = np.fft.fftshift(np.fft.irfft(np.fft.rfft(one) ** terms))
    return terms * mean + step * (int(np.argmax(np.cumsum(total) >= share)) - _GRID // 2)
