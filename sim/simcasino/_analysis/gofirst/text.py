"""Writes go-first dice as a game file."""

import json
import textwrap
from collections.abc import Iterable, Sequence

from simcasino._model.dice import Die, Face

_COLUMNS = 100
_COUNTS = {2: "Two", 3: "Three", 4: "Four", 5: "Five", 6: "Six", 7: "Seven", 8: "Eight"}


def game_text(dice: Sequence[Die], comment: str) -> str:
    """The YAML text. Each line of `comment` becomes a wrapped comment at the top."""
    lines = [
        f"# {part}".rstrip()
        for line in comment.splitlines()
        for part in textwrap.wrap(line, _COLUMNS - 2, break_on_hyphens=False) or [""]
    ]
    sides = {len(die.faces) for die in dice}
    kind = f"d{sides.pop()}" if len(sides) == 1 else "dice"
    count = _COUNTS.get(len(dice), len(dice))
    lines += ["format: 1", f"name: {count} go-first {kind}", "order: lowest_first", "dice:"]
    for die in dice:
        letter = len(die.name) == 1 and die.name.isalpha()
        lines.append(f"  - name: {die.name if letter else json.dumps(die.name)}")
        lines += _list_lines("faces", die.faces)
        if set(die.weights) != {1}:
            lines += _list_lines("weights", die.weights)
    return "\n".join(lines) + "\n"


def _list_lines(key: str, values: Iterable[Face]) -> list[str]:
    start = f"    {key}: ["
    items = ", ".join(map(str, values)) + "]"
    return textwrap.wrap(items, _COLUMNS, initial_indent=start, subsequent_indent=" " * len(start))
