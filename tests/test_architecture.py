"""Imports run one way, and the heavy ones wait until they are needed."""

import ast
import re
import subprocess
import sys
from collections import Counter
from importlib.util import find_spec

import pytest

from support import ROOT

PACKAGE = ROOT / "sim" / "simcasino"
BASICS = {
    "_version",
    "_limits",
    "_errors",
    "_files",
    "_bisection",
    "_progress",
}  # any package may use these
MAY_IMPORT = {
    **{name: set() for name in BASICS},
    "_model": set(),
    "_read": {"_model"},
    "_compile": {"_model"},
    "_session": {"_model", "_compile"},
    "_exact": {"_model", "_compile", "_session"},
    "_play": {"_model", "_compile", "_session"},
    "_run": {"_model", "_play"},
    "_stats": {"_model"},
    "_results": {"_model", "_stats"},
    "_analysis": {
        *("_model", "_read", "_compile", "_session"),
        *("_exact", "_play", "_run", "_stats", "_results"),
    },
    "_report": {"_model", "_stats", "_results"},
    "_api": {"_model", "_read", "_run", "_results", "_analysis", "_report"},
    "__init__": {"_read", "_stats", "_api"},
    "_app": {"__init__", "_model", "_report"},
    "_cli": {"__init__", "_model", "_read", "_report", "_app"},
    "__main__": {"_cli"},
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for package, *parts in ((start + alias.name).split(".") for alias in node.names):
                if package == "simcasino":
                    yield parts[0] if parts and parts[0] in MAY_IMPORT else "__init__"


def test_each_package_imports_only_what_it_may():
    edges = {
        (path.relative_to(PACKAGE).parts[0].removesuffix(".py"), other)
        for path in PACKAGE.rglob("*.py")
        for other in imported(path)
    }
    assert ("_play", "_session") in edges
    assert not {(a, b) for a, b in edges if b not in {a, *BASICS, *MAY_IMPORT[a]}}


def test_no_two_classes_share_a_name():
    texts = (path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    names = Counter(name for text in texts for name in re.findall(r"(?m)^class (\w+)", text))
    assert names["Game"] == 1
    assert [name for name, times in names.items() if times > 1] == []


# Each command also shows that it starts in a new process, whatever the order of its imports.
UNWANTED = {
    "--help": {"numpy", "yaml", "nicegui", "asyncio"},
    "exact sicbo": {"scipy", "polars", "matplotlib", "simcasino._run"},
    "run craps3d5 --seed 1": {"scipy.linalg", "simcasino._results.house"},
    "run gofirst3 --seed 1": {"simcasino._session.dealer", "simcasino._analysis.study"},
    "run sicbo --seed 1": {"scipy.stats", "polars", "matplotlib", "distributed", "loky"},
    "study pair.yaml --rounds 5 --sessions 9 --seed 1": {"polars", "matplotlib"},
    "sweep pair.yaml --rounds 5 --vary bankroll=20,30 --sessions 0": {"polars", "matplotlib"},
    "house sicbo small_table.yaml --shifts 9 --seed 1": {"polars", "matplotlib"},
    "replay craps rolls.csv --rounds 5": {"matplotlib"},
    "audit two_dice.yaml rolls.csv": {"matplotlib"},
    "price pair.yaml --edge 3%": {"polars", "matplotlib"},
    "gofirst build --players 2": {"polars", "matplotlib"},
}
# `-X importtime` would miss what `importlib.import_module` loads.
LISTING_MODULES = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from simcasino._cli.main import main
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize("command", UNWANTED)
def test_heavy_imports_wait(command):
    done = subprocess.run(
        [sys.executable, "-c", LISTING_MODULES, *command.split()],
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT / "tests" / "stored" / "inputs",
    )
    assert done.returncode == 0, done.stderr
    loaded = set(done.stderr.splitlines()[-1].split())
    assert "typer" in loaded
    assert not loaded & UNWANTED[command]
    assert all(map(find_spec, UNWANTED[command])), "a module of no such name is never loaded"
