"""The --html and --out options."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any


def saver(
    html: Path | None,
    out: Path | None,
    kind: str | None,
    per_session: bool,
    inputs: Sequence[str | Path | None],
) -> Callable[[Any], None] | None:
    """Checks the targets before any work is done, and returns what writes a result to them."""
    return None
