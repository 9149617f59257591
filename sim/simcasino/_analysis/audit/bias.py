"""What dice like the recorded ones would do to each bet's edge.

The estimate weights the dice as they fell. The interval is the middle 95% of the edges under
weights drawn from the Dirichlet posterior, so it allows for a face or a total that never came.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from simcasino._analysis.audit.evidence import Evidence, Tallied
from simcasino._compile.compile import compile_game
from simcasino._compile.machine import Machine
from simcasino._exact.bets import solve_bets
from simcasino._exact.reweighted import columns_of, edges
from simcasino._model.arrays import Floats
from simcasino._model.expr import readings_in
from simcasino._model.game import Game
from simcasino._stats.intervals import TAIL, Estimate

# With the observed weights these make multiples of 40, at which the 2.5% points are whole ranks.
_DRAWS, _FEW_DRAWS, _FEWEST_DRAWS = 1999, 199, 39
_WORK = 50_000_000  # outcomes x draws


def biased_edges(machine: Machine, evidence: Evidence) -> dict[str, Estimate]:
    """With only totals recorded, just the bets that read nothing else."""
    if not evidence.dice:
        machine = compile_game(machine.game, _on_totals(machine.game), ["total"])
    if not machine.bets:
        return {}
    dice = machine.game.dice
    cost = len(machine.outcomes) * max(len(die.ways) for die in dice) * len(dice)
    draws = next((n for n in (_DRAWS, _FEW_DRAWS) if n * cost <= _WORK), _FEWEST_DRAWS)
    if evidence.dice:
        repeats = len(dice) // len(evidence.dice)  # pooled dice share their weights
        columns = columns_of(machine, (w * repeats for w in _weightings(evidence.dice, draws)))
    else:
        assert evidence.totals
        totals = np.searchsorted(np.array(evidence.totals.values), machine.outcomes.column("total"))
        weightings = _weightings([evidence.totals], draws)
        columns = np.array([np.bincount(machine.column_of, w[totals]) for [w] in weightings])
    return {
        name: _estimate(edges(machine, name, columns, 1 + _FEW_DRAWS), float(odds.edge))
        for name, odds in solve_bets(machine).items()
    }


def _on_totals(game: Game) -> list[str]:
    return [b.name for b in game.bets if set(readings_in(game.names_read([b]))) <= {"total"}]


def _weightings(tallies: Sequence[Tallied], draws: int) -> Iterator[list[Floats]]:
    """The observed shares, then the draws. Jeffreys' prior is thinned where values are many."""
    yield [each.counts / each.size for each in tallies]
    rng = np.random.default_rng(0)
    posteriors = [each.counts + min(0.5, 10 / len(each.counts)) for each in tallies]
    for _ in range(draws):
        yield [rng.dirichlet(posterior) for posterior in posteriors]


def _estimate(found: Floats, exact: float) -> Estimate:
    observed, drawn = float(found[0]), np.sort(found[1:])
    if np.isnan(drawn).any():
        return Estimate(None, None, None, exact)
    rank = round(TAIL * len(found))
    low, high = float(drawn[rank - 1]), float(drawn[-rank])
    if math.isnan(observed):
        return Estimate(None, low, high, exact)
    low, high = min(low, observed), max(high, observed)
    # An edge can peak at the true weights, as a triple's does for fair dice, and then no draw
    # reaches it. So toward the exact value, the interval also takes in its own mirror image.
    mirrored = min(max(exact, 2 * observed - high), 2 * observed - low)
    return Estimate(observed, min(low, mirrored), max(high, mirrored), exact)
