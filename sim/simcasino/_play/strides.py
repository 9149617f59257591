"""Several rounds in one lookup, for a rack so deep that no bet is ever short."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from simcasino._model.arrays import Array, Floats, Ints
from simcasino._session.lookup import COUNTS, GAIN, OFFSET, TOP, Lookup

# The columns of a span. Worth is measured from its start. MARGIN is the least that the worth was
# above what the bets needed, and FALL the worst drawdown within it.
END, NET, HIGHEST, LOWEST, FALL, MARGIN, PACKED = range(7)
_COLUMNS = 8  # rows of this size are fetched fastest
_ROWS = 1 << 18
_LONGEST = 8


@dataclass(frozen=True, eq=False)
class Spans:
    """What some runs of rounds do, one to a row."""

    moves: Ints  # (runs, _COLUMNS)
    books: Floats  # (runs, 4), as in Lookup

    def take(self, rows: Ints) -> "Spans":
        return Spans(self.moves.take(rows, 0, mode="wrap"), self.books.take(rows, 0, mode="wrap"))

    def extend(self, later: "Spans") -> None:
        own, more = self.moves.T, later.moves.T
        net = own[NET]
        low = net + more[LOWEST]
        np.maximum(own[FALL], np.maximum(own[HIGHEST] - low, more[FALL]), out=own[FALL])
        np.minimum(own[LOWEST], low, out=own[LOWEST])
        np.maximum(own[HIGHEST], net + more[HIGHEST], out=own[HIGHEST])
        np.minimum(own[MARGIN], net + more[MARGIN], out=own[MARGIN])
        net += more[NET]
        own[PACKED] += more[PACKED]
        own[END] = more[END]
        np.add(self.books, later.books, out=self.books)


@dataclass(frozen=True, eq=False)
class Strides:
    """Row `state * runs + run` of `spans` is what `length` rounds do from that state."""

    length: int
    width: int
    spans: Spans

    @property
    def runs(self) -> int:
        return int(self.width**self.length)

    def number(self, rolls: Array) -> Array:
        """From outcomes with shape (rounds, lanes) to runs with shape (strides, lanes)."""
        runs = rolls[:: self.length].astype(np.min_scalar_type(self.runs))
        for later in range(1, self.length):
            runs *= self.width
            runs += rolls[later :: self.length]
        return runs

    def walk(self, states: Ints, runs: Array) -> Ints:
        ends = self.spans.moves[:, END]
        for run in runs:
            states = ends[states * self.runs + run]
        return states

    def play(self, states: Ints, runs: Array) -> Spans:
        played = self.spans.take(states * self.runs + runs[0])
        played = Spans(np.asfortranarray(played.moves), played.books)  # each column in one piece
        for run in runs[1:]:
            played.extend(self.spans.take(played.moves[:, END] * self.runs + run))
        return played


@lru_cache(maxsize=2)
def strides_of(lookup: Lookup) -> Strides:
    """Doubles the length for as long as the rows stay few."""
    codes = (lookup.deep_codes[:, None] + np.arange(lookup.width)).ravel()
    gain = lookup.moves[codes, GAIN]
    moves = np.zeros((len(codes), _COLUMNS), np.int64)
    moves[:, END], moves[:, NET] = lookup.following[codes], gain
    moves[:, HIGHEST], moves[:, LOWEST] = np.maximum(gain, 0), np.minimum(gain, 0)
    moves[:, FALL], moves[:, PACKED] = -moves[:, LOWEST], lookup.moves[codes, COUNTS]
    moves[:, MARGIN] = (lookup.entries[:, OFFSET] - lookup.entries[:, TOP]).repeat(lookup.width)
    strides = Strides(1, lookup.width, Spans(moves, lookup.books[codes]))
    while strides.length < _LONGEST and len(strides.spans.moves) * strides.runs <= _ROWS:
        first, second = np.divmod(np.arange(len(strides.spans.moves) * strides.runs), strides.runs)
        spans = strides.spans.take(first)
        spans.extend(strides.spans.take(spans.moves[:, END] * strides.runs + second))
        strides = Strides(2 * strides.length, lookup.width, spans)
    return strides
