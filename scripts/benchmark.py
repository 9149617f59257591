"""Measures the speed and memory targets, each as a ratio taken side by side.

Run, with the `test` extra and an idle machine: python scripts/benchmark.py [--repeats N] [PART ...]
The two sides of a ratio take turns, and each is judged by its best turn. simcasino is timed
through its public functions, with everything that they compute. Exits with 1 if a target is missed.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before numpy loads, so that one core means one

import argparse
import itertools
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import baselines
import simcasino
from simcasino._read.game.game import read_game

Work = Callable[[], float]  # returns how much it did

_BLOCK = 100_000  # rounds at once for the plain scripts, which are slower on one large array
_PASS_LINE = """
dice: 2d6
bets:
  pass:
    state: {point: 0}
    rules:
      - {when: "total == point or point == 0 and total in [7, 11]", pays: 1}
      - {when: "total == 7 or point == 0 and total in [2, 3, 12]", lose: true}
      - {when: point == 0, set: {point: total}}
"""
_PEAK = """
import sys, time, simcasino
start = time.perf_counter()
simcasino.{call}
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(time.perf_counter() - start, int(peak.split()[1]) / 1000)
"""


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    other: str = ""
    ratio: str = ""
    target: str = ""
    met: bool = True


def best_rates(repeats: int, *works: Work) -> list[float]:
    best = [0.0] * len(works)
    for _ in range(repeats):
        for i, work in enumerate(works):
            start = time.perf_counter()
            best[i] = max(best[i], work() / (time.perf_counter() - start))
    return best


def _rate(rounds_a_second: float) -> str:
    return f"{float(f'{rounds_a_second / 1e6:.3g}'):,g} M/s"


def _versus(work: str, ours: float, other: float, name: str, target: float) -> Row:
    ratio = ours / other
    shown = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.2f}"
    return Row(work, _rate(ours), f"{name} {_rate(other)}", shown, f"{target:,}", ratio >= target)


def _run(game: str, rounds: float, workers: int = 1) -> int:
    return simcasino.run(game, rounds=rounds, workers=workers).rounds


def _study(sessions: float, workers: int = 1, **options: Any) -> int:
    terms = {"bankroll": 500, "rounds": 400} | options
    found = simcasino.study("craps", sessions=sessions, workers=workers, **terms)
    return found.strategies[0].rounds_played


def _blocks(work: Callable[[int], int], count: int) -> int:
    return sum(work(_BLOCK) for _ in range(count))


def rounds(repeats: int) -> Iterator[Row]:
    plain = partial(_blocks, baselines.sic_bo, 100)
    ours, theirs = best_rates(repeats, partial(_run, "sicbo", 5e9), plain)
    yield _versus("Sic Bo, all 106 bets", ours, theirs, "numpy, 50 masks", 150)
    dice = [np.array(die.faces) for die in read_game("gofirst840").dice]
    plain = partial(_blocks, partial(baselines.turn_orders, dice), 200)
    ours, theirs = best_rates(repeats, partial(_run, "gofirst840", 2e8), plain)
    yield _versus("five d840", ours, theirs, "`choice`, `argsort`", 4)
    [raw] = best_rates(repeats, partial(baselines.raw_stream, 2**32))
    yield Row("the raw stream, at one byte a round", _rate(raw))


def sessions(repeats: int) -> Iterator[Row]:
    line = {"pass": 10}
    cases: list[tuple[str, dict[str, Any], str, int]] = [
        ("pass, 2x odds", {"bets": line | {"pass_odds": "2x"}}, "", 2500),
        ("Iron Cross", {"strategy": "iron_cross"}, "", 5000),
        ("Three Point Molly", {"strategy": "three_point_molly"}, "", 5000),
        ("Labouchere on the pass line", {"bets": line, "system": "labouchere"}, "flat", 200),
        ("2% of the bankroll on the pass line", {"bets": {"pass": "2%"}}, "flat", 200),
    ]
    for work, options, flat, target in cases:
        peer = partial(baselines.craps_sessions, "flat pass line" if flat else work, 150)
        ours, theirs = best_rates(repeats, partial(_study, 5e5 if flat else 1e6, **options), peer)
        yield _versus(work, ours, theirs, "crapssim" + ", flat pass" * bool(flat), target)
    [long] = best_rates(1, partial(_study, 10, bets=line, bankroll=1e7, rounds=1e8))
    yield Row("10 sessions of 1e8 rounds, flat pass line", f"{_rate(long)} ({1e9 / long:.0f} s)")


def exact(repeats: int) -> Iterator[Row]:
    """icepool is told of the pass line alone, and so is simcasino in the first row."""
    answers = []

    def ours(game: str | Path) -> int:
        terms = {"bankroll": 100, "rounds": 400, "play_out": False}
        found = simcasino.study(game, bets={"pass": 10}, sessions=1, **terms)
        answers.append(found.strategies[0].ruin.exact)
        return 1

    def theirs() -> int:
        answers.append(baselines.pass_line_ruin(10, 400))
        return 1

    with tempfile.TemporaryDirectory() as folder:
        line = Path(folder, "line.yaml")
        line.write_text(_PASS_LINE)
        alone, whole = best_rates(5 * repeats, partial(ours, line), partial(ours, "craps"))
    [slow] = best_rates(1, theirs)
    assert np.ptp(answers) < 1e-10, answers

    def times(rate: float) -> tuple[str, str, str]:
        return f"{1 / rate:.3f} s", f"icepool {1 / slow:.1f} s", f"{rate / slow:,.0f}"

    yield Row("exact ruin of 10 units in 400 rounds", *times(alone), "500", alone / slow >= 500)
    yield Row("the same, first reading and checking all 91 bets of `craps.yaml`", *times(whole))


def loaded(repeats: int) -> Iterator[Row]:
    """Each turn has another stake, so that only the work on the game itself can be saved."""
    stakes = itertools.count(10)

    def tiny(game: str | simcasino.LoadedGame) -> int:
        simcasino.study(game, bets={"pass": next(stakes)}, sessions=10, rounds=10)
        return 1

    game = simcasino.load_game("craps")
    ours, named = best_rates(5 * repeats, partial(tiny, game), partial(tiny, "craps"))
    times = (f"{1000 / ours:.0f} ms", f"by name {1000 / named:.0f} ms", f"{ours / named:.1f}")
    yield Row("a tiny study of craps, on a loaded game", *times, "3.6", ours >= 3.6 * named)


def cores(repeats: int) -> Iterator[Row]:
    for work, job in (
        ("Sic Bo, 2e10 rounds", partial(_run, "sicbo", 2e10)),
        ("Iron Cross, 6e6 sessions", partial(_study, 6e6, strategy="iron_cross")),
    ):
        two, one = best_rates(repeats, partial(job, 2), partial(job, 1))
        yield _versus(f"two workers: {work}", two, one, "one worker", 1.7)


def scale(repeats: int) -> Iterator[Row]:
    """Each run has a process of its own, whose peak memory is read from Linux's /proc."""
    for work, call, size in (
        ("Sic Bo, 1e10 rounds against 1e9", "run('sicbo', rounds={}, workers=1)", 10**9),
        (
            "Iron Cross, 1e7 sessions against 1e6",
            "study('craps', strategy='iron_cross', sessions={}, workers=1)",
            10**6,
        ),
        (
            "10 sessions of 1e8 rounds against 1e7",
            "study('craps', bets=['pass=10'], bankroll=1e7, sessions=10, rounds={}, workers=1)",
            10**7,
        ),
    ):
        scripts = [_PEAK.format(call=call.format(n)) for n in (10 * size, size)]
        turns = [[_python("-c", each).split() for each in scripts] for _ in range(repeats)]
        (large, small), peaks = np.array(turns, float).min(axis=0).T
        times = (f"{large:.1f} s", f"{small:.1f} s", f"{large / small:.1f}")
        yield Row(f"time: {work}", *times, "at most 11", large <= 11 * small)
        sizes = (f"{peaks[0]:.0f} MB", f"{peaks[1]:.0f} MB", f"{peaks[0] / peaks[1]:.2f}")
        flat = peaks[0] <= min(1.2 * peaks[1], 300)
        yield Row(f"memory: {work}", *sizes, "at most 1.2", flat)


def _python(*args: str, cwd: str | None = None) -> str:
    done = subprocess.run([sys.executable, *args], capture_output=True, text=True, cwd=cwd)
    if done.returncode > 1 or not done.stdout:  # 1 is a false alarm, once in a thousand runs
        raise RuntimeError(done.stderr)
    return done.stdout


def commands(repeats: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        rolls = np.random.default_rng(1).integers(1, 7, (10**7, 3))
        pl.DataFrame(rolls, ["d1", "d2", "d3"]).write_csv(Path(folder, "10M_rows.csv"))
        Path(folder, "100d6.yaml").write_text("dice: 100d6\nbets: {a: {win: total > 350, pays: 1}}")
        for command in (
            *("--help", "run sicbo", "run craps3d5", "run gofirst840", "run craps"),
            *("exact 100d6.yaml", "exact gofirst840", "study craps --strategy iron_cross"),
            "audit sicbo 10M_rows.csv",
            "gofirst build --players 6",
            "gofirst build --players 5 --sides 840",
        ):
            args = ("-m", "simcasino", *command.split())
            [rate] = best_rates(repeats, lambda args=args: bool(_python(*args, cwd=folder)))
            yield Row(f"`simcasino {command}`", f"{1 / rate:.1f} s")


PARTS = {part.__name__: part for part in (rounds, sessions, exact, loaded, cores, scale, commands)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; else all")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "crapssim", "icepool"))
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {packages}\n")
    print("| work | simcasino | beside | ratio | target |\n|---|---|---|---|---|")
    _run("sicbo", 1000)  # so that imports are not timed
    met = True
    for name in given.parts or PARTS:
        for row in PARTS[name](given.repeats):
            cells = " | ".join((row.work, row.ours, row.other, row.ratio, row.target))
            print(f"| {cells} |{'' if row.met else ' MISSED'}", flush=True)
            met &= row.met
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
