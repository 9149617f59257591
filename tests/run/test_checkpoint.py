"""Nothing is lost to Ctrl-C, SIGKILL, a dead worker or a full disk."""

import errno
import json
import os
import signal
import sys
from functools import cache, partial

import pytest

import simcasino
from processes import SAVING_AT_ONCE, gone, saved_size, started, until, workers_of
from simcasino import InputError, Interrupted, RunError
from simcasino._run import runner
from support import COMMAND, printed

pytestmark = pytest.mark.slow

posix = pytest.mark.skipif(sys.platform == "win32", reason="these are POSIX signals")
study = partial(simcasino.study, "sicbo", rounds=5, sessions=300_000, seed=3, workers=1)
LONG = ("run", "sicbo", "--rounds", "1e13", "--sessions", "0", "--seed", "3", "--json")


@cache
def unbroken():
    return study().to_json()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.checkpoint"


def test_an_interrupted_study_gives_what_it_has_and_resumes(path):
    def interrupt(label, done, total):
        if done > 100_000:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as caught:
        study(checkpoint=path, progress=interrupt)
    assert (caught.value.partial.sessions, caught.value.partial.partial) == (131_072, True)
    assert "PARTIAL" in repr(caught.value.partial)
    starts = []
    resumed = study(checkpoint=path, seed=None, progress=lambda _, done, __: starts.append(done))
    assert (starts[0], resumed.to_json()) == (131_072, unbroken())


def test_a_larger_budget_extends_a_run(path):
    study(checkpoint=path, sessions=70_001)
    assert study(checkpoint=path).to_json() == unbroken()


def test_a_full_disk_keeps_the_last_checkpoint(path, monkeypatch):
    def fsync(_):
        if saved_size(path):
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(runner, "_SAVE_EVERY", 0)
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(RunError, match="No space left"):
            study(checkpoint=path, sessions=1e9)
    assert os.listdir(path.parent) == [path.name]
    size = saved_size(path) + 1000
    assert study(checkpoint=path, sessions=size) == study(sessions=size)


@pytest.mark.parametrize(
    ("damage", "options", "cause"),
    [
        (str, {"seed": 4}, "has seed 3, not 4"),
        (str, {"rounds": 6}, "another game, strategy or session"),
        (str, {"sessions": 10}, "already holds 65,536"),
        (lambda text: text[: len(text) // 2], {}, "damaged"),
        (lambda text: text.replace("65536", "65537"), {}, "checksum"),
        (lambda text: text.replace('"format": 1', '"format": 2'), {}, "newer"),
        (lambda text: "my notes", {}, "not a checkpoint"),
    ],
)
def test_a_wrong_checkpoint_is_refused_and_left_alone(path, damage, options, cause):
    study(checkpoint=path, sessions=70_000)
    path.write_text(before := damage(path.read_text()))
    with pytest.raises(InputError, match=cause):
        study(checkpoint=path, **options)
    assert path.read_text() == before


def test_another_games_checkpoint_is_refused(path):
    simcasino.run("sicbo", rounds=100, checkpoint=path, sessions=0)
    with pytest.raises(InputError, match="another game"):
        simcasino.run("sicbo_macau", rounds=100, checkpoint=path, sessions=0)


@posix
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_a_stopped_command_leaves_no_worker_and_resumes(path, how):
    command = SAVING_AT_ONCE if how == "SIGINT" else COMMAND  # which must save unasked
    with started(*LONG, "--checkpoint", path, "--workers", 2, command=command) as process:
        until(lambda: saved_size(path))
        workers = workers_of(process.pid)
        assert len(workers) == 2
        if how == "SIGINT":
            os.killpg(process.pid, signal.SIGINT)  # as a terminal sends it
            output, errors = process.communicate(timeout=60)
            assert (process.returncode, "Traceback" in errors) == (130, False)
            assert json.loads(output)["partial"]
            assert json.loads(output)["rounds"] == saved_size(path)
        else:
            process.kill()
        until(lambda: all(map(gone, workers)))
    shorter = (*LONG, "--rounds", saved_size(path) + 1000)
    assert printed(*shorter, "--checkpoint", path) == printed(*shorter)


@posix
def test_a_killed_workers_chunks_are_played_again():
    killed = []

    def kill_one(label, done, total):
        if done and not killed:
            killed.append(workers_of(os.getpid())[0])
            killed[0].kill()

    work = partial(simcasino.run, "gofirst2", rounds=1e8, seed=1)
    survived = work(workers=2, progress=kill_one)
    assert survived.orders == work(workers=1).orders
    assert "worker process died" in survived.warnings[0]
