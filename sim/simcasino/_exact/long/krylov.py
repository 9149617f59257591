"""Many rounds in a window at once, by Arnoldi's method on a shifted inverse.

Let Q play one *stride* of rounds, and let A = I - shift * (Q - I). Solving with A plays a random
number of strides, `shift` on average. Some dozens of solutions, made orthonormal, are the rows of
a basis V in which the weights stay for all the strides that are wanted. There Q is a small matrix
I + E, whose powers cost next to nothing:

    Q V' = V' (I + E) + u r',    so    Q^k V' y = V' (I + E)^k y + what u r' adds at each stride.

Q makes no probability, so the sum of |u| times the sum of |r' (I + E)^j y| over the strides bounds
all that is misplaced. The basis grows until that is small enough.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from simcasino._exact.effort import Meter
from simcasino._exact.long.factors import Factors, factor_work
from simcasino._exact.long.stepping import Passage, stepping_work
from simcasino._exact.long.window import Window, check_size
from simcasino._exact.solution import Stretch
from simcasino._model.arrays import Floats, Ints

DRIFT_SDS = 3  # that one leap can follow
_SHIFTS = 40  # in the rounds that are wanted
_MOST_ROWS = 72
_USUAL_ROWS = 36
_ROWS_A_LOOK = 4
_SAMPLES = 200  # strides at which the residual is read, of each of two spacings


def _row_work(nodes: float, fill: float, rows: float) -> float:
    return 2.3 * fill + (15 + 1.4 * rows) * nodes + 300_000


def leaping_work(nodes: float, fill: float) -> float:
    """`fill` is the entries of A's factors."""
    return factor_work(nodes, fill) + _USUAL_ROWS * _row_work(nodes, fill, _USUAL_ROWS / 2)


@dataclass(frozen=True)
class _Small:
    """A stride, as it acts on the coordinates of the basis."""

    change: Floats  # E; to hold I + E would lose its last digits
    start: Floats

    def after(self, strides: Ints, rate: float = 0.0) -> tuple[Floats, Floats]:
        """A column for each count: the coordinates then, and their sum over the strides before."""
        identity = np.eye(len(self.start))
        change, summed = math.exp(rate) * self.change + math.expm1(rate) * identity, identity
        now = np.repeat(self.start[:, None], len(strides), axis=1)
        before = np.zeros_like(now)
        for bit in range(int(strides.max(initial=0)).bit_length()):
            at = np.flatnonzero(strides >> bit & 1)
            before[:, at] += summed @ now[:, at]
            now[:, at] += change @ now[:, at]
            change, summed = 2 * change + change @ change, 2 * summed + change @ summed
        return now, before


@dataclass(frozen=True)
class _Fit:
    small: _Small
    strides: int  # for which it is good enough
    error: float


def leapt(window: Window, rounds: int, stride: int, allowed: float, meter: Meter) -> Passage | None:
    """As many of the rounds as can be played with an error of `allowed`, or None for none."""
    from scipy.sparse import eye_array

    nodes, strider = _strider(window, stride, meter)
    check_size(_MOST_ROWS * len(nodes))
    strides = rounds // stride
    shift = strides / _SHIFTS
    shifted = (1 + shift) * eye_array(len(nodes)) - shift * strider
    factors = Factors(shifted, window.states[nodes], window.lattice, meter)
    meter.expect(leaping_work(len(nodes), factors.fill) - factor_work(len(nodes), factors.fill))
    basis, fit = _arnoldi(shifted, factors, window.start[nodes], strides, allowed, meter)
    if not fit:
        return None

    def spread(coordinates: Floats) -> Floats:
        weights = np.zeros(len(window.start))
        weights[nodes] = coordinates[:, 0] @ basis
        return weights

    rate, last = window.lattice.rate, np.array([fit.strides])
    meter.spend(stepping_work(4 * len(window.start), 3 * window.step.nnz, stride))
    part, visits = spread(fit.small.after(last, rate * stride)[1]), np.zeros(len(window.start))
    kinds, readers = window.endings.T, []
    for _ in range(stride):  # the rounds within a stride
        visits += part
        readers.append((basis @ kinds[nodes]).T)
        part, kinds = math.exp(rate) * (window.step @ part), window.step.T @ kinds
    played = fit.strides * stride
    stretch = _stretch(fit.small, np.cumsum(readers, axis=0), played)
    return Passage(played, spread(fit.small.after(last)[0]), visits, stretch, fit.error)


def _stretch(small: _Small, readers: Floats, rounds: int) -> Stretch:
    """`readers`, (stride, 2, rows), reads the endings in a stride up to each of its rounds."""

    def read(counts: Ints) -> Floats:
        strides, within = np.divmod(counts, len(readers))
        now, before = small.after(strides)
        found: Floats = readers[-1] @ before + np.einsum("ckr,rc->kc", readers[within], now)
        return found

    return Stretch(0, rounds, read)


def _strider(window: Window, stride: int, meter: Meter) -> tuple[Ints, Any]:
    """The nodes that can hold weight after whole strides, and Q among them."""
    from scipy.sparse.csgraph import dijkstra

    step, nodes = window.step, np.arange(len(window.start))
    if stride == 1:
        return nodes, step
    meter.spend(100 * step.nnz)
    seeds = np.flatnonzero(window.start)
    depth = dijkstra(step.T, indices=seeds, unweighted=True, min_only=True).astype(np.int64)
    targets, sources = step.nonzero()
    if not ((depth[sources] + 1 - depth[targets]) % stride).any():
        nodes = nodes[depth % stride == 0]
    step = step.tocsc()
    strider = step[:, nodes]
    for _ in range(stride - 1):
        meter.spend(10 * strider.nnz * step.nnz / len(depth) + 5 * len(depth))
        check_size(4 * strider.nnz)
        strider = step @ strider
    return nodes, strider.tocsr()[nodes]


def _arnoldi(
    shifted: Any, factors: Factors, start: Floats, strides: int, allowed: float, meter: Meter
) -> tuple[Floats, _Fit | None]:
    size, shift = len(start), strides / _SHIFTS
    basis, shadows = np.empty((_MOST_ROWS + 1, size)), np.zeros((_MOST_ROWS, _MOST_ROWS))
    length = float(np.linalg.norm(start))
    basis[0], best = start / length, None
    for rows in range(1, _MOST_ROWS + 1):
        meter.spend(_row_work(size, factors.fill, rows))
        fresh = factors.solve(basis[rows - 1])
        for _ in range(2):  # once leaves too much of the rounding
            shadow = basis[:rows] @ fresh
            fresh -= shadow @ basis[:rows]
            shadows[:rows, rows - 1] += shadow
        rest = float(np.linalg.norm(fresh))
        exhausted = rest < 1e-15 or rows == size
        if exhausted or not rows % _ROWS_A_LOOK:
            residual = float(np.abs(shifted @ fresh).sum()) / shift
            fit = _fit(shadows[:rows, :rows], length, shift, residual, strides, allowed)
            best = fit if fit and (not best or fit.strides >= best.strides) else best
            if exhausted or (best and best.strides == strides) or rows == _MOST_ROWS:
                break
        basis[rows], shadows[rows, rows - 1] = fresh / rest, rest
    return basis[: len(best.small.start) if best else 0], best


def _fit(
    shadows: Floats, length: float, shift: float, residual: float, strides: int, allowed: float
) -> _Fit | None:
    """`shadows` is the inverse of A in the basis, and `residual` the sum of |u|."""
    identity, inverse = np.eye(len(shadows)), np.linalg.inv(shadows)
    small = _Small((identity - inverse) / shift, length * identity[0])
    spacings = (np.linspace(0, strides, _SAMPLES), np.geomspace(1, strides, _SAMPLES))
    samples = np.unique(np.rint(np.concatenate(spacings)).astype(np.int64))
    with np.errstate(all="ignore"):  # a basis that is too small may grow without bound
        sizes = residual * np.abs(inverse[-1] @ small.after(samples)[0])
        errors = np.cumsum(np.maximum(sizes[1:], sizes[:-1]) * np.diff(samples))
    good = int(np.count_nonzero(errors <= allowed))
    return _Fit(small, int(samples[good]), float(errors[good - 1])) if good else None
