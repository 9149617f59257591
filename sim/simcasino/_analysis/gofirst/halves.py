"""Listing every word of d6 that is half of a palindrome of d12 fair for each three dice.

Read outwards from the centre, the condition is this. For any three dice a, b and c, the sum over
b's faces of (faces of a so far) x (faces of c so far) is 6^3 / 3. A word of d6 that is itself
fair for each three dice meets the same condition, so those words are all listed too.
"""

import functools
import itertools
from collections.abc import Iterator

import numpy as np

from simcasino._model.arrays import Array, Ints
from simcasino._play.stream import bit_generator

SIDES = 6
_TARGET = SIDES**3 // 3


@functools.cache
def halves(players: int) -> Ints:
    """Return all such words, as (words, 6 * players), with dice numbered as they first appear.

    Taking a die out of such a word leaves another, so adding one die at a time misses none.
    """
    words = [np.zeros(SIDES, np.int64)]
    for new in range(1, players):
        words = [longer for word in words for longer in _insertions(word, new)]
    return np.array(words)


def _insertions(word: Ints, new: int) -> Iterator[Ints]:
    """Yield every way to add die `new`, by meeting in the middle: three faces, and three more."""
    shares, target = _gap_shares(word, new)
    triples = _triples(len(word) + 1)
    sums = shares[triples].sum(axis=1)
    by_sum = np.argsort(sums, kind="stable")
    starts = np.searchsorted(sums[by_sum], target - sums, side="left")
    ends = np.searchsorted(sums[by_sum], target - sums, side="right")
    appears_last = triples[:, 0] > np.argmax(word == new - 1)
    for first in np.flatnonzero((starts < ends) & appears_last):
        for second in by_sum[starts[first] : ends[first]]:
            if triples[first, -1] <= triples[second, 0]:
                yield np.insert(word, np.concatenate((triples[first], triples[second])), new)


def _gap_shares(word: Ints, new: int) -> tuple[Array, Array]:
    """Return what a new face in each gap adds to the conditions, and what six must add up to.

    The conditions are linear in the new faces, so random multipliers fold them into one number
    modulo 2^64. That loses no solution, and a false one would fail the final exact count.
    """
    mix = bit_generator(0, ()).random_raw(2 * new * new).reshape(2, new, new)
    at_new = np.triu(mix[0], 1)  # [a, c], where b is the new die
    at_old = mix[1] * ~np.eye(new, dtype=bool)  # [b, c], where a is the new die
    seen = np.zeros((len(word) + 1, new), np.uint64)  # [gap, die]: faces so far
    seen[1:] = np.eye(new, dtype=np.uint64)[word].cumsum(axis=0)
    shares = (seen @ at_new * seen).sum(axis=1)
    # A new face is "so far" for every old face after its gap.
    shares[:-1] += (at_old[word] * seen[:-1]).sum(axis=1)[::-1].cumsum()[::-1]
    return shares, ((at_new + at_old) * np.uint64(_TARGET)).sum()


@functools.cache
def _triples(gaps: int) -> Ints:
    """Return every way to put three faces into so many gaps, in rising order."""
    return np.array(list(itertools.combinations_with_replacement(range(gaps), SIDES // 2)))
