"""A released seed keeps its results, and a released checkpoint resumes."""

import re
import shlex
import shutil

import pytest

from released import CHECKPOINTS, COMMANDS, STORED, answer, figures, stored_answers

ANSWERS = stored_answers()

# Figures that may differ from the stored ones.
FREE_TO_CHANGE = re.compile(r"version")


def same(stored, found):
    """Floats may differ in their last digits from one build of scipy to another."""
    return found == (pytest.approx(stored, rel=1e-7) if isinstance(stored, float) else stored)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_released_command_keeps_its_answer(command):
    promised = {k: v for k, v in ANSWERS[command].items() if not FREE_TO_CHANGE.fullmatch(k)}
    found = dict(figures(answer(command)))
    pairs = {key: (value, found.get(key, "gone")) for key, value in promised.items()}
    assert {key: pair for key, pair in pairs.items() if not same(*pair)} == {}


@pytest.mark.parametrize("name", CHECKPOINTS)
def test_a_released_checkpoint_is_extended(name, tmp_path):
    command, _, larger = CHECKPOINTS[name]
    command = f"{command.format(larger)} --workers 1"
    path = shutil.copy(STORED / "checkpoints" / f"{name}.json", tmp_path)
    assert answer(f"{command} --checkpoint {shlex.quote(path)}") == answer(f"{command} --seed 1")
