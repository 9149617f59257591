"""Games and strategies from a stream of text, which can lead to no user's file."""

import io

import pytest

import simcasino
from simcasino import InputError

SECRET = "name: Secret\ndice: d6\nbets: {hush: {win: total > 3, pays: 1}}\n"


@pytest.fixture
def secrets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("secret.yaml", "hazard", "hazard.yaml"):
        (tmp_path / name).write_text(SECRET)
    return tmp_path


@pytest.mark.parametrize(
    "text",
    [
        "extends: secret.yaml",
        "extends: {folder}/secret.yaml",
        "extends: ../configs/craps.yaml",
        "extends: secret",
    ],
)
def test_a_stream_cannot_extend_a_file_or_learn_its_name(secrets, text):
    with pytest.raises(InputError, match=r"^game:1:10: .* only a bundled game") as error:
        simcasino.load_game(io.StringIO(text.format(folder=secrets)))
    assert 'Did you mean "secret' not in error.value.cause


@pytest.mark.parametrize(
    "changes", [{}, {"extends": "secret.yaml"}, {"extends": "{extends: secret.yaml}"}]
)
def test_a_stream_extends_the_bundled_game_whatever_files_are_near(secrets, changes):
    game = simcasino.load_game(io.StringIO("extends: hazard"), changes=changes)
    assert "hush" not in [bet.name for bet in game._game.bets]


def test_a_mistake_in_a_stream_has_its_name_and_line():
    stream = io.StringIO("name: x\nbetz: {pass: 5}\n")
    stream.name = "mine.yaml"
    with pytest.raises(InputError, match=r'^mine\.yaml:2:1: unknown key "betz"'):
        simcasino.load_strategy(stream)


def test_a_stream_has_the_limit_of_a_file():
    with pytest.raises(InputError, match="limit of 2,000,000"):
        simcasino.load_game(io.StringIO("#" * 2_000_001))
