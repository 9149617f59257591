"""Measures the speed and memory targets, each as a ratio taken side by side.

Run, with the `test` extra and an idle machine: python scripts/benchmark.py [--repeats N] [PART ...]
The two sides of a ratio take turns, and each is judged by its best turn. simcasino is timed
through its public functions, with everything that they compute. Each row ends with its target,
if it has one, and the exit status is 1 if any is missed. The parts commands, replay, logs and sweep
compare this checkout with the first release.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before numpy loads, so that one core means one

import argparse
import platform
import sys
from importlib.metadata import version

from benchmarks.best_play import best
from benchmarks.large_games import large_games
from benchmarks.live_page import page
from benchmarks.one_core import dealer, exact, loaded, rounds, sessions, warm_up
from benchmarks.scaling import cores, lifetime, scale
from benchmarks.tables import house
from benchmarks.verifying import verify
from benchmarks.waiting import waiting
from benchmarks.whole_commands import commands, logs, replay, sweep

_PARTS = (
    rounds,
    sessions,
    dealer,
    exact,
    lifetime,
    loaded,
    waiting,
    cores,
    scale,
    commands,
    replay,
    logs,
    verify,
    sweep,
    best,
    large_games,
    house,
    page,
)
PARTS = {part.__name__: part for part in _PARTS}


def main() -> int:
    """Print a Markdown table of the parts asked for, and return the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; else all")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")
    packages = ", ".join(
        f"{name} {version(name)}" for name in ("numpy", "llvmlite", "crapssim", "icepool")
    )
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {packages}\n")
    print("| work | simcasino | beside | ratio | target |\n|---|---|---|---|---|")
    warm_up()
    met = True
    for name in given.parts or PARTS:
        for row in PARTS[name](given.repeats):
            cells = " | ".join((row.work, row.ours, row.other, row.ratio, row.target))
            print(f"| {cells} |" if row.met else f"| {cells} | MISSED", flush=True)
            met &= row.met
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
