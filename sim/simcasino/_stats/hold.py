"""The band in which a table's hold falls over a number of sessions."""

import math

import numpy as np

from simcasino._bisection import first_true
from simcasino._model.arrays import Floats
from simcasino._stats.intervals import TAIL, Z

_GRID = 1 << 16
_NORMAL_FROM = 10**10  # sessions, past which rounding would spoil the convolution
_CLIP = 20  # widths of the band


def hold_band(win: Floats, drop: Floats, chance: Floats, sessions: int) -> tuple[float, float]:
    """The middle 95% of total win over total drop, for independent sessions of this distribution.

    The hold is at most h when the sum of win - h * drop is at most 0. That sum's distribution is a
    convolution, so the band keeps the skew of a few sessions, or of a jackpot.
    """
    likely = chance > 1e-9 / sessions
    win, drop, chance = win[likely], drop[likely], chance[likely] / chance[likely].sum()
    hold = float((win * chance).sum() / (drop * chance).sum())
    if sessions >= _NORMAL_FROM:
        variance = float(((win - hold * drop) ** 2 * chance).sum())
        half = Z * math.sqrt(variance / sessions) / float((drop * chance).sum())
        return hold - half, hold + half

    def bound(end: int) -> float:
        low, high = float((win / drop).min()), float((win / drop).max())
        if drop.min() == drop.max():
            return min(max(_middle(win / drop, chance, sessions)[end] / sessions, low), high)
        return first_true(
            lambda held: _middle(win - held * drop, chance, sessions)[end] <= 0, low, high, 32
        )

    return bound(0), bound(1)


def _middle(values: Floats, chance: Floats, terms: int) -> tuple[float, float]:
    """The middle 95% of the sum of `terms` independent values.

    A value far outside the band takes the sum outside it however far that is, so such values are
    clipped, which lets the grid be finer.
    """
    usual = float(values[chance.argmax()])
    for _ in range(5):
        low, high, step = _on_grid(values, chance, terms)
        reach = _CLIP * (high - low + 4 * step)
        if np.abs(values - usual).max() <= 2 * reach:
            break
        values = np.clip(values, usual - reach, usual + reach)
    return low, high


def _on_grid(values: Floats, chance: Floats, terms: int) -> tuple[float, float, float]:
    """The two ends, and the step of the circular grid that they were found on."""
    mean = float((values * chance).sum())
    centred = values - mean
    sd = math.sqrt(float((centred**2 * chance).sum()))
    step = (24 * sd * math.sqrt(terms) + 6 * float(np.abs(centred).max())) / _GRID
    if step <= 1e-12 * abs(mean):
        return terms * mean, terms * mean, step
    # Sharing each value among three grid points keeps both the mean and the variance.
    cell = np.rint(centred / step)
    off = centred / step - cell
    cells = np.concatenate((cell - 1, cell, cell + 1)).astype(np.int64) % _GRID
    shares = np.concatenate((off * (off - 1) / 2, 1 - off**2, off * (off + 1) / 2))
    one = np.bincount(cells, shares * np.tile(chance, 3), _GRID)
    below = np.cumsum(np.fft.fftshift(np.fft.irfft(np.fft.rfft(one) ** terms)))
    low, high = (int(np.argmax(below >= share)) - _GRID // 2 for share in (TAIL, 1 - TAIL))
    return terms * mean + step * low, terms * mean + step * high, step
