"""Measures interval coverage and the false-alarm rate of sound games, over many seeds.

Run: python scripts/calibrate.py [--seeds N] [WORD ...]
WORDs pick cases by name. The exit status is 1 if a case covers less than 94% of the time, if any
one kind of figure is surely below that, or if false alarms surely pass the stated rate.
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import binom

import simcasino
from simcasino._analysis.run.rounds import BetRounds, OrderRounds
from simcasino._analysis.study.subject import Subject, checks_of, findings_of, seat
from simcasino._api import inputs
from simcasino._play.study import StudyJob
from simcasino._run.runner import Runner, Task
from simcasino._stats.verdict import FALSE_ALARM, Check, judge, level

COVERAGE = 0.94
SURE = 0.001  # the chance that sampling error alone makes one of these checks fail

Figures = list[tuple[str, simcasino.Estimate]]
Trial = tuple[bool, Figures]  # whether the verdict was a pass, and each figure with its kind

# The cases do what `run` and `study` do, but solve each game once instead of once a seed.


@cache
def _rounds_of(game: str) -> BetRounds | OrderRounds:
    machine = inputs.load(game)
    if machine.game.order:
        return OrderRounds(machine.game, machine.game, 0)
    return BetRounds(machine, machine, 0)


@cache
def _seated(game: str, bets: tuple[str, ...] = (), system: str = "", **terms: Any) -> Subject:
    rules = inputs.load(game).game
    [strategy] = inputs.strategies(rules, bets, system, None)
    given = inputs.terms_of(rules, **terms)
    return seat(rules, strategy, inputs.session_of(rules, strategy, given))


def _sessions(seated: Subject, size: int, seed: int) -> tuple[list[Check], Figures]:
    job = StudyJob([seated.player], seed)
    tally = Runner(workers=1).trial(Task("", job, size))
    checks = list(checks_of([seated], tally, seated.ideal.setup.machine.game))
    found = findings_of(seated, seated.sessions(tally.part("0/")), job, judge(checks))
    keys = ("ruin", "goal", "ahead", "net", "rounds", "handle", "hold")
    figures = [(key, getattr(found, key)) for key in keys]
    return checks, figures + [("percentile", each.bankroll) for each in found.percentiles]


def run(game: str, rounds: int, sessions: int, seed: int) -> Trial:
    part = _rounds_of(game)
    if isinstance(part, OrderRounds):
        part.job = replace(part.job, seed=seed)
    else:
        part.job.seed = seed
    tally = Runner(workers=1).trial(Task("", part.job, rounds))
    checks, figures = _sessions(_seated(game), sessions, seed) if sessions else ([], [])
    verdict = judge([*part.checks(tally), *checks])
    if isinstance(part, OrderRounds):
        figures += [("order", each.share) for each in part.results(tally, level(verdict))]
    else:
        bets = part.results(tally, level(verdict))
        figures += [(each._exact._bet.family, each.edge) for each in bets]
    return verdict.passed, figures


def study(sessions: int, seed: int, **player: Any) -> Trial:
    checks, figures = _sessions(_seated(**player), sessions, seed)
    return judge(checks).passed, figures


def audit(dice: int, rounds: int, form: Callable[[Any], Any], seed: int) -> Trial:
    """On d6, with a small pay table that has a common, a rare, a tiered and a lasting bet."""
    bets = (
        "{over: {win: total > 7, pays: 1}, alike: {win: all_same, pays: 4},"
        " sixes: {win: count(6) > 0, by: count(6), pays: {1: 1, else: 3}},"
        " race: {win: total == 4, lose: total == 7, pays: 1}}"
    )
    rolls = form(np.random.default_rng(seed).integers(1, 7, (rounds, dice)))
    with tempfile.TemporaryDirectory() as folder:
        game, log = Path(folder, "game.yaml"), Path(folder, "rolls.csv")
        game.write_text(f"dice: {dice}d6\nbets: {bets}", encoding="utf-8")
        names = "total" if rolls.ndim == 1 else ",".join(f"d{i + 1}" for i in range(dice))
        np.savetxt(log, rolls, "%d", ",", header=names, comments="")
        found = simcasino.audit(game, log)
    return found.passed, [(bet.name, bet.edge) for bet in found.bets]


CASES: dict[str, Callable[[int], Trial]] = {
    "run sicbo, 400 rounds": partial(run, "sicbo", 400, 0),
    "run sicbo, 1M rounds, 1,000 sessions": partial(run, "sicbo", 10**6, 1000),
    "run craps3d5, 400 rounds": partial(run, "craps3d5", 400, 0),
    "run craps3d5, 1M rounds, 1,000 sessions": partial(run, "craps3d5", 10**6, 1000),
    "run craps, 400 rounds": partial(run, "craps", 400, 0),
    "run craps, 100,000 rounds": partial(run, "craps", 10**5, 0),
    "run gofirst840, 100,000 rounds": partial(run, "gofirst840", 10**5, 0),
    "study Martingale, 100 sessions": partial(
        study, 100, game="sicbo", bets=("small=1",), system="martingale", bankroll=255, rounds=50
    ),
    "study a triple, 100 sessions": partial(
        study, 100, game="sicbo", bets=("triple_1=1",), bankroll=30, rounds=60
    ),
    "study pass to a goal, 100 sessions": partial(
        study, 100, game="craps", bets=("pass=10",), bankroll=50, win_goal=50, rounds="unlimited"
    ),
    "study Martingale to one win, 100 sessions": partial(
        study, 100, game="sicbo", bets=("small=1",), system="martingale", bankroll=255, win_goal=1
    ),
    "study a triple and its double, 60 sessions": partial(
        study, 60, game="sicbo", bets=("triple_1=5", "double_1=1"), bankroll=100, rounds=10
    ),
    "study Labouchere, 100 sessions": partial(
        study, 100, game="sicbo", bets=("big=5",), system="labouchere", bankroll=900, rounds=60
    ),
    "audit 30 rolls of 2d6": partial(audit, 2, 30, np.asarray),
    "audit 5,000 rolls of 3d6": partial(audit, 3, 5000, np.asarray),
    "audit 300 sorted rolls of 3d6": partial(audit, 3, 300, np.sort),
    "audit 60 totals of 2d6": partial(audit, 2, 60, partial(np.sum, axis=1)),
}


def _covered(case: str, seed: int) -> tuple[bool, list[tuple[str, bool]]]:
    """A figure that cannot vary, such as the goal where none is set, is no test of an interval."""
    passed, figures = CASES[case](seed)
    judged = (
        (kind, value.covers)
        for kind, value in figures
        if not (kind in ("ruin", "goal") and not value.exact) and value.low != value.high
    )
    return passed, [(kind, covers) for kind, covers in judged if covers is not None]


def measure(case: str, seeds: int, mapper: Callable[..., Iterator[Any]] = map) -> tuple[str, bool]:
    """One row of the table, and whether the case meets the targets."""
    held: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    alarms = 0
    for passed, figures in mapper(partial(_covered, case), range(seeds)):
        alarms += not passed
        tried.update(kind for kind, _ in figures)
        held.update(kind for kind, covers in figures if covers)
    sound = binom.sf(alarms - 1, seeds, FALSE_ALARM) > SURE
    cells = ["no exact values", ""]
    if tried:
        shares = {kind: held[kind] / tried[kind] for kind in tried}
        lowest = min(shares, key=shares.__getitem__)
        overall = held.total() / tried.total()
        cells = [f"{overall:.1%}", f"{shares[lowest]:.1%} (`{lowest}`)"]
        if triples := shares.get("triple_{n}"):
            cells[0] += f"; triples {triples:.1%}"
        sound &= overall >= COVERAGE
        sound &= binom.cdf(shares[lowest] * seeds, seeds, COVERAGE) > SURE
    row = " | ".join((case, *cells, f"{alarms} in {seeds:,}"))
    return f"| {row} |{'' if sound else ' MISSED'}", bool(sound)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=2000)
    parser.add_argument("words", nargs="*", default=[""])
    given = parser.parse_args()
    print("| case | coverage | lowest kind of figure | false alarms |\n|---|---|---|---|")
    met = True
    with ProcessPoolExecutor() as pool:
        for case in (case for case in CASES if any(word in case for word in given.words)):
            row, sound = measure(case, given.seeds, partial(pool.map, chunksize=25))
            print(row, flush=True)
            met &= sound
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
