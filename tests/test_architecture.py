"""Imports run one way, and the heavy ones wait until they are needed."""

import ast
import subprocess
import sys

import pytest

from support import ROOT

PACKAGE = ROOT / "sim" / "simcasino"
# A package may import those in the layers before its own, and none beside it.
LAYERS = [
    ["_version", "_limits", "_errors"],
    ["_files", "_model"],
    ["_config", "_table"],
    ["_exact", "_play"],
    ["_stats", "_design"],
    ["_results"],
    ["_report"],
    ["_api"],
    ["__init__"],
    ["_cli"],
    ["__main__"],
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for package, *parts in ((start + alias.name).split(".") for alias in node.names):
                if package == "simcasino":
                    yield parts[0] if parts and parts[0] in DEPTH else "__init__"


def test_imports_run_one_way():
    edges = {
        (path.relative_to(PACKAGE).parts[0].removesuffix(".py"), other)
        for path in PACKAGE.rglob("*.py")
        for other in imported(path)
    }
    assert ("_play", "_table") in edges
    assert {(a, b) for a, b in edges if a != b and DEPTH[b] >= DEPTH[a]} == set()


@pytest.mark.parametrize(
    ("args", "unwanted"),
    [
        (["--help"], {"numpy", "yaml"}),
        (["exact", "sicbo"], {"scipy", "polars", "matplotlib"}),
        (["run", "sicbo"], {"scipy.stats", "polars", "matplotlib", "distributed", "loky"}),
    ],
)
def test_heavy_imports_wait(args, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "simcasino", *args]
    lines = subprocess.run(command, capture_output=True, encoding="utf-8").stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert "typer" in loaded
    assert not loaded & unwanted
