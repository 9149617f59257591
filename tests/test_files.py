"""Files that another program holds open, as Windows treats them, and Ctrl-C among the renames."""

import itertools
import os
import time
from pathlib import Path

import pytest

import simcasino
from simcasino import RunError
from simcasino._files import replacing_together, write_text


@pytest.fixture
def before_each_change(monkeypatch):
    """Has a function called with the paths of each rename or removal, before it is made."""
    monkeypatch.setattr(time, "sleep", lambda seconds: None)

    def watch(look):
        for name in ("replace", "rename", "unlink"):
            real = getattr(os, name)

            def watched(*paths, real=real, **options):
                look([Path(path) for path in paths])
                return real(*paths, **options)

            monkeypatch.setattr(os, name, watched)

    return watch


def held_open(name, times=10**6):
    refusals = itertools.count()

    def refuse(paths):
        if any(path.name == name and path.exists() for path in paths) and next(refusals) < times:
            raise PermissionError(13, "The file is being used by another process")

    return refuse


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_file_held_for_a_moment_is_replaced(before_each_change, write):
    path = write("old", "a.txt")
    before_each_change(held_open("a.txt", times=3))
    write_text(path, "new")
    assert contents(path.parent) == {"a.txt": b"new"}


def test_a_file_held_for_good_is_kept(before_each_change, write):
    path = write("old", "a.txt")
    before_each_change(held_open("a.txt"))
    with pytest.raises(RunError, match="close it"):
        write_text(path, "new")
    assert contents(path.parent) == {"a.txt": b"old"}


@pytest.mark.parametrize("name", ["bets.csv", "totals.csv", "combinations.csv", "manifest.json"])
def test_one_open_file_keeps_the_whole_earlier_export(name, before_each_change, tmp_path):
    simcasino.exact("sicbo", combinations=True).write_tables(tmp_path)
    before = contents(tmp_path)
    before_each_change(held_open(name))
    with pytest.raises(RunError, match=f"{name}: .* close it"):
        simcasino.exact("craps3d5").write_tables(tmp_path)
    assert contents(tmp_path) == before


OLD = {"replaced": b"old", "removed": b"old", "last": b"old"}
NEW = {"replaced": b"new", "added": b"new", "last": b"new"}


def change_old_to_new(folder):
    for name, text in OLD.items():
        (folder / name).write_bytes(text)
    with replacing_together() as batch:
        batch.remove(folder / "removed")
        for name, text in NEW.items():
            with batch.writing(folder / name) as draft:
                draft.write_bytes(text)


@pytest.mark.parametrize("presses", [1, 2])
@pytest.mark.parametrize("step", range(9))
def test_ctrl_c_at_any_step_leaves_all_old_or_all_new(step, presses, before_each_change, tmp_path):
    """Three files go aside, three come in, and the three old ones are removed."""
    steps = itertools.count()

    def press(paths):
        if step <= next(steps) < step + presses:
            raise KeyboardInterrupt

    before_each_change(press)
    with pytest.raises(KeyboardInterrupt):
        change_old_to_new(tmp_path)
    assert contents(tmp_path) == (OLD if step < 6 else NEW)


def test_a_kill_at_any_step_would_mix_nothing(before_each_change, tmp_path):
    seen = []
    before_each_change(lambda paths: seen.append(contents(tmp_path)))
    change_old_to_new(tmp_path)
    assert len(seen) == 9
    for files in seen:
        visible = {name: text for name, text in files.items() if not name.startswith(".")}
        assert len(set(visible.values())) <= 1
        assert "last" not in visible or visible in (OLD, NEW)


def test_files_that_cannot_be_put_back_are_kept_and_named(before_each_change, tmp_path):
    steps = itertools.count()

    def fail_after_one(paths):
        if next(steps) and paths[1:]:
            raise OSError(5, "Input/output error")

    before_each_change(fail_after_one)
    with pytest.raises(RunError, match="kept as") as caught:
        change_old_to_new(tmp_path)
    (backup,) = tmp_path.glob(".last.*")
    assert (backup.name in str(caught.value), backup.read_bytes()) == (True, b"old")
