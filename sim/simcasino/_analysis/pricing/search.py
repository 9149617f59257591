"""Finding simple pays near an edge.

The edge fixes the *payout*: the sum, over the winning tiers, of chance x pays. Any way of sharing
the payout among the tiers gives that edge, but a dealer needs pays such as 3 to 2, not 1.473 to 1.

So, for each stake that a dealer might use, a beam search fixes the tiers from the lowest pay up.
Each tier takes simple pays near its share of what is left to pay out. The last is rare, and so
moves the edge in small steps: it makes up for the rounding of the others. `cost` ranks the results.

Take a bet on two dice that wins on 11 (2 ways) and on 12 (1 way), and loses 33 ways. For an edge of
1/36, the wins must pay out 32/36: that is, 2 x + y = 32. Its pays today are 10 and 20.

>>> ways, one = Fraction(1, 36), Fraction(1)
>>> curve = Curve(chances=(2 * ways, ways), a=33 * ways, b=one, c=one, d=0 * one)
>>> curve.payout(edge=ways) / ways
Fraction(32, 1)
>>> problem = Problem(
...     curve, starts=(), shape=(10 * one, 20 * one), given=True, fixed=(None, None),
...     least=0 * one, target=Target(aim=ways, low=ways, high=ways, single=False),
... )
>>> in_range = [pays for pays in search(problem) if curve.edge(pays) == ways]
>>> print(*min(in_range, key=lambda pays: cost(problem, pays)))
8 16
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from simcasino import _limits
from simcasino._analysis.pricing.edge import Curve
from simcasino._results.price import Pays, Target

# The second term of simple odds, easiest first: chips are counted in twos and fives.
STAKES = (1, 2, 5, 4, 3, 6, 10, 20)
_BEAM_WORK = 72  # beam width x tiers
_DEAD_END = (
    1000  # the score of pays that leave too little for the later tiers: worse than any other
)

# What each blemish costs. One place in STAKES outweighs a long number and the worst miss together.
_PER_STAKE, _PER_DIGIT, _PER_MISS, _PER_TIE = 0.3, 0.1, 0.1, 1.0
_PER_CHANGE, _PER_RESHAPE = 0.15, 0.1  # for a factor of e from the file's pays, or the fair ones


@dataclass(frozen=True)
class Problem:
    """Tiers are in the order that their pays must keep, lowest first.

    `starts` has a curve for each situation in which the bet can be made: the player picks among
    them, so none may have a negative edge. `shape` is the file's pays if `given`, else fair ones.
    """

    curve: Curve
    starts: tuple[Curve, ...]
    shape: Pays
    given: bool
    fixed: tuple[Fraction | None, ...]
    least: Fraction  # no pay is below the commission taken from it
    target: Target

    def safe(self, pays: Pays) -> bool:
        return all(curve.edge(pays) >= 0 for curve in (self.curve, *self.starts))


def is_simple(pays: Fraction) -> bool:
    paid, staked = pays.numerator, pays.denominator
    if paid <= 0 or max(paid, staked) > _limits.ODDS_TERM:
        return False
    if staked in STAKES:
        return staked == 1 or paid < (40 if staked == 20 else 100)
    return paid == 1 or (paid <= 5 and staked < 20)


def stake_for(pays: Iterable[Fraction]) -> int:
    """The fewest chips on which every one of these comes out whole."""
    return math.lcm(*(each.denominator for each in pays))


def cost(problem: Problem, pays: Pays) -> float:
    """Lower is better, among pays that are in range."""
    stake, target = stake_for(pays), problem.target
    rank = STAKES.index(stake) if stake in STAKES else len(STAKES)
    rank += len(STAKES) * (not all(map(is_simple, pays)))
    miss = abs(problem.curve.edge(pays) - target.aim) / (target.aim - target.low or 1)
    return _PER_STAKE * rank + _PER_MISS * min(float(miss), 10) + _blemishes(problem, pays)


def _blemishes(problem: Problem, pays: Pays) -> float:
    """Of the first few tiers, or all: digits past two, ties, and distance from the shape."""
    digits = sum(max(0, len(str(each.numerator).rstrip("0")) - 2) for each in pays)
    ties = sum(a == b for a, b in pairwise(pays))
    drift = sum(_drift(problem, a / b) for a, b in zip(pays, problem.shape, strict=False))
    return _PER_DIGIT * digits + _PER_TIE * ties + drift * (len(problem.shape) > 1)


def _drift(problem: Problem, ratio: Fraction) -> float:
    size = abs(math.log(ratio.numerator) - math.log(ratio.denominator))
    return size * (_PER_CHANGE if problem.given else _PER_RESHAPE)


def search(problem: Problem) -> set[Pays]:
    """Simple pay tables in and around the range. No pay that it chooses favours the player."""
    return {pays for stake in _stakes(problem) for pays in _beam(problem, stake)}


def _stakes(problem: Problem) -> set[int]:
    """The second terms to try. Besides STAKES, odds-on pays come as 5 to 8 or 1 to 30."""
    curve, target, stakes = problem.curve, problem.target, set(STAKES)
    whole = sum(p * each for p, each in zip(curve.chances, problem.shape, strict=True))
    scales = [curve.payout(edge) / whole for edge in (target.low, target.aim, target.high)]
    lowest_pays = [problem.shape[0] * scale for scale in scales]
    # The most that a flat pay can be, for when the range is out of reach.
    flat = min(c.payout() / sum(c.chances) for c in (curve, *problem.starts) if any(c.chances))
    for lowest in (*lowest_pays, flat):
        if 0 < lowest < 1:
            stakes |= {math.floor(1 / lowest), math.floor(1 / lowest) + 1}
            stakes |= set(range(7, 20)) if len(problem.shape) == 1 else set()
    return stakes


def _near(ideal: Fraction, stake: int) -> Iterator[Fraction]:
    """Pays around `ideal`: in steps of 1/stake, and round numbers such as 150 or 2,000."""
    ideal = min(max(ideal, Fraction(0)), Fraction(_limits.ODDS_TERM))
    below = math.floor(ideal * stake)
    yield from (Fraction(below + step, stake) for step in (-1, 0, 1, 2))
    for unit in (1, *(10**n for n in range(1, len(str(int(ideal))) - 1))):
        yield from (Fraction((ideal // unit + step) * unit) for step in (0, 1))


def _beam(problem: Problem, stake: int) -> list[Pays]:
    """Pay tables whose second terms divide `stake`, built a tier at a time."""
    curve, target, tiers = problem.curve, problem.target, len(problem.shape)
    curves = (curve, *problem.starts)
    # A lower edge pays out more.
    aim, fullest, leanest = (curve.payout(edge) for edge in (target.aim, target.low, target.high))
    fixed = [(i, each) for i, each in enumerate(problem.fixed) if each]
    spent = tuple(sum((c.chances[i] * each for i, each in fixed), Fraction(0)) for c in curves)
    # The pays so far, and what they and the fixed tiers pay out on each curve.
    beam: list[tuple[Pays, tuple[Fraction, ...]]] = [((), spent)]
    for tier, held in enumerate(problem.fixed):
        if held:
            beam = [((*pays, held), spent) for pays, spent in beam]
            continue
        chance = curve.chances[tier]
        later = [i for i in range(tier + 1, tiers) if not problem.fixed[i]]
        rest = sum((curve.chances[i] * problem.shape[i] for i in later), Fraction(0))
        share = problem.shape[tier] / (chance * problem.shape[tier] + rest)
        # Every later tier pays at least as much as this one.
        weights = [sum(c.chances[i] for i in (tier, *later)) for c in curves]
        ceiling = [each for i, each in fixed if curve.chances[i] < chance]
        floor = [each for i, each in fixed if curve.chances[i] > chance]
        grown = []
        for pays, spent in beam:
            rooms = zip(curves, spent, weights, strict=True)
            most = min([(c.payout() - paid) / w for c, paid, w in rooms if w] + ceiling)
            before = [each for each, kept in zip(pays, problem.fixed, strict=False) if not kept]
            least = max(problem.least, *floor, *before[-1:], Fraction(0))
            payouts = (aim,) if later else (aim, fullest, leanest)  # the last tier tries the ends
            ideals = {(payout - spent[0]) * share for payout in payouts}
            ideals |= {problem.shape[tier]} if problem.given and later else set()
            near = {x for i in ideals for x in _near(min(max(i, least), most), stake)}
            for each in sorted(x for x in near if least <= x <= most and is_simple(x)):
                paid = tuple(s + c.chances[tier] * each for c, s in zip(curves, spent, strict=True))
                score, left = _blemishes(problem, (*pays, each)), aim - paid[0]
                overspends = fullest - spent[0] < each * weights[0] or left <= 0
                if later and overspends:
                    score += _DEAD_END + float(each)
                elif later:  # how far the later tiers must now move from their shape
                    score += len(later) * _drift(problem, left / rest)
                grown.append((score, (*pays, each), paid))
        width = max(2, _BEAM_WORK // tiers) if later else None
        beam = [(pays, paid) for _, pays, paid in sorted(grown)[:width]]
    return [pays for pays, _ in beam]
