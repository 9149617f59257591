"""A hash follows what bears on play, and nothing else."""

from dataclasses import dataclass, fields

import pytest

from simcasino._model import identity
from simcasino._model.identity import SPELLINGS, Spelling, spelt


@pytest.mark.parametrize("kind", SPELLINGS, ids=lambda kind: kind.__name__)
def test_every_field_that_bears_on_play_is_spelt(kind):
    spelling = SPELLINGS[kind]
    words = (*spelling.always.split(), *spelling.later)
    bearing = {field.name for field in fields(kind) if field.compare}
    assert {spelling.renamed.get(word, word) for word in words} == bearing


def test_new_names_and_a_new_field_at_its_default_change_nothing(monkeypatch):
    @dataclass
    class Renamed:
        step: int
        cap: int | None = None

    spelling = Spelling("DAlembert", "unit", later={"cap": None}, renamed={"unit": "step"})
    monkeypatch.setitem(identity.SPELLINGS, Renamed, spelling)
    assert spelt(Renamed(5)) == "DAlembert(unit=5)"
    assert spelt(Renamed(5, cap=50)) == "DAlembert(unit=5, cap=50)"


def test_a_value_with_no_spelling_is_refused():
    with pytest.raises(TypeError, match="float"):
        spelt((1, 0.5))
