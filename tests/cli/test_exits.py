"""Status 1 means that a check failed. Every other ending has its own, and no traceback."""

import json
import os
import signal
import subprocess
import sys
from unittest.mock import patch

import psutil
import pytest
import typer

import simcasino
from processes import SAVING_AT_ONCE, gone, saved_size, started, until, workers_of
from support import COMMAND, cli, cli_process

pytestmark = pytest.mark.slow

posix = pytest.mark.skipif(sys.platform == "win32", reason="these are POSIX signals")
LONG = ("run", "sicbo", "--rounds", "1e13", "--sessions", "0", "--seed", "3", "--json")


def after(preparation, *args, **env):
    """The command, in an interpreter that has first run some code."""
    code = f"{preparation}\nfrom simcasino._cli.main import main\nmain()"
    command = [sys.executable, "-c", code, *map(str, args)]
    return subprocess.run(
        command, capture_output=True, text=True, env=os.environ | env, timeout=120
    )


def failing(module, function, error):
    return f"import {module}\ndef fail(*a, **k): raise {error}\n{module}.{function} = fail"


def assert_one_line(done, message):
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert done.stderr.startswith("error: ")
    assert message in done.stderr


@pytest.mark.parametrize(
    "function",
    ["simcasino.exact", "simcasino._cli.output.show", "os.fsync"],
    ids=["working", "printing", "saving"],
)
@pytest.mark.parametrize(
    ("error", "message"),
    [(MemoryError, "out of memory"), (KeyError("odd"), "(KeyError: 'odd')")],
)
def test_a_fault_at_any_stage_exits_with_2(function, error, message, tmp_path):
    saving = ("--out", tmp_path) if function == "os.fsync" else ()
    with patch(function, side_effect=error):
        done = cli("exact", "gofirst2", *saving)
    assert_one_line(done, message)
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("error", [BaseException("panic"), EOFError, typer.Abort, SystemExit(1)])
def test_what_a_library_would_end_with_1_ends_with_2(error):
    with patch("simcasino.exact", side_effect=error):
        done = cli("exact", "sicbo")
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)


@pytest.mark.parametrize("library", ["typer", "rich", "numpy"])
def test_a_library_that_will_not_load_is_named(library):
    done = after(f"import sys; sys.modules['{library}'] = None", "exact", "sicbo")
    assert_one_line(done, "a library could not be loaded")
    assert library in done.stderr


def test_the_traceback_is_there_for_a_bug_report():
    fault = failing("simcasino", "exact", "KeyError")
    assert "SIMCASINO_TRACEBACK=1" in after(fault, "exact", "sicbo").stderr
    done = after(fault, "exact", "sicbo", SIMCASINO_TRACEBACK="1")
    assert (done.returncode, "in fail\n" in done.stderr) == (2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps to this limit")
def test_memory_that_really_runs_out():
    hoarding = """
import resource, simcasino
resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))
def hoard(*args, **options):
    held = []
    while True:
        held.append(bytes(1000))
simcasino.__dict__["exact"] = hoard
"""
    assert_one_line(after(hoarding, "exact", "sicbo"), "out of memory")


def test_on_windows_a_star_is_not_turned_into_the_names_of_files():
    on_windows = (
        "import os, types, typer.core\n"
        "typer.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})"
    )
    done = after(on_windows, "exact", "craps3d5", "--bet", "*", "--json")
    assert (done.returncode, "has no bet" in done.stderr) == (0, False)


def test_workers_that_run_out_of_memory(write, tmp_path):
    write("def play_chunk(*args): raise MemoryError", "hungry.py")
    swap = "import hungry; from simcasino._run import worker; worker.play_chunk = hungry.play_chunk"
    path = f"import sys; sys.path.append({str(tmp_path)!r})"
    assert_one_line(after(f"{path}\n{swap}", *LONG, "--workers", 2), "MemoryError")


@pytest.mark.parametrize("args", [["--help"], ["exact", "gofirst2"], ["list", "--json"]])
def test_a_pipe_closed_as_windows_reports_it_is_quiet(args):
    closed = """
import errno, io, os, sys
class Closed(io.FileIO):
    def write(self, data):
        if os.path.samestat(os.fstat(1), os.stat(os.devnull)):
            return len(data)
        raise OSError(errno.EINVAL, "Invalid argument")
sys.stdout = io.TextIOWrapper(io.BufferedWriter(Closed(1, "w", closefd=False)))
"""
    done = after(closed, *args)
    assert (done.returncode, done.stderr) == (141, "")


def test_einval_from_elsewhere_is_no_closed_pipe():
    done = after(failing("simcasino", "exact", "OSError(22, 'Invalid argument')"), "exact", "sicbo")
    assert_one_line(done, "Invalid argument")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no full device")
@pytest.mark.parametrize("game", ["sicbo", "missing"])
def test_output_to_a_full_disk_exits_with_2(game):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "exact", game], stdout=full, stderr=full, timeout=60)
    assert done.returncode == 2


@posix
@pytest.mark.parametrize(
    "senders", [["kill"], ["killpg"], ["kill", "killpg"]], ids=["process", "group", "both"]
)
def test_sigterm_acts_like_ctrl_c(senders, tmp_path):
    path = tmp_path / "run.checkpoint"
    with started(*LONG, "--checkpoint", path, "--workers", 2, command=SAVING_AT_ONCE) as process:
        until(lambda: saved_size(path))
        workers = workers_of(process.pid)
        for send in senders:
            getattr(os, send)(process.pid, signal.SIGTERM)
        output, errors = process.communicate(timeout=60)
    assert (process.returncode, list(map(gone, workers))) == (130, [True, True])
    assert [line for line in errors.splitlines() if not line.endswith(" rounds")] == []
    found = json.loads(output)
    assert (found["partial"], found["rounds"]) == (True, saved_size(path))


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_stop_while_workers_are_starting_is_quiet(name):
    with started(*LONG, "--workers", 2) as process:
        until(lambda: workers_of(process.pid))
        os.killpg(process.pid, getattr(signal, name))
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 130
    assert [
        line for line in errors.splitlines() if not line.startswith(("warning: ", "Stopped "))
    ] == []


def test_workers_are_stopped_without_any_other_program():
    done = cli_process(
        "run", "gofirst2", "--rounds", "2e7", "--workers", 2, "--seed", 1, env={"PATH": ""}
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_the_api_leaves_sigterm_to_its_caller():
    handlers = {signal.getsignal(signal.SIGTERM)}

    def look(label, done, total):
        handlers.add(signal.getsignal(signal.SIGTERM))

    simcasino.run("gofirst2", rounds=2e7, workers=2, progress=look)
    assert len(handlers) == 1


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_ctrl_c_is_answered_while_a_library_has_the_main_thread():
    """Deriving this key would take hours, and never returns to Python."""
    script = (
        "import hashlib, simcasino; from simcasino._progress import uninterruptible\n"
        "def study(*args, **options):\n"
        "    with uninterruptible('solving'):\n"
        "        print(flush=True); hashlib.pbkdf2_hmac('sha512', b'', b'', 2**31 - 1, 640)\n"
        "simcasino.study = study\n"
        "from simcasino._cli.main import main; main()"
    )
    with started("study", "craps", command=[sys.executable, "-c", script]) as process:
        process.stdout.readline()
        spent = psutil.Process(process.pid).cpu_times().user
        until(lambda: psutil.Process(process.pid).cpu_times().user > spent + 0.05)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 130
        assert "Stopped while solving" in process.stderr.read()
