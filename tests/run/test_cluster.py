"""A real Dask scheduler and workers, started here with every listener on 127.0.0.1."""

import contextlib
import json
import subprocess
import sys
from dataclasses import dataclass
from functools import partial

import psutil
import pytest
from distributed import Client

import simcasino
from processes import SAVING_AT_ONCE, saved_size, started, until
from simcasino import RunError
from support import cli_process, printed

pytestmark = pytest.mark.slow

LOCAL = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
work = partial(simcasino.run, "gofirst3", rounds=1e8, seed=9)


@dataclass
class Cluster:
    address: str
    scheduler: subprocess.Popen
    workers: list


@contextlib.contextmanager
def cluster(folder, workers, *worker_options):
    dask = partial(started, command=[sys.executable, "-m", "dask"], cwd=folder, **QUIET)
    record = folder / "scheduler.json"
    with contextlib.ExitStack() as stack:
        head = stack.enter_context(
            dask("scheduler", *LOCAL, "--port", 0, "--scheduler-file", record)
        )
        until(lambda: record.exists() and record.read_text().rstrip().endswith("}"))
        address = json.loads(record.read_text())["address"]
        options = ("worker", address, *LOCAL, "--nthreads", 1, "--no-nanny", *worker_options)
        hands = [stack.enter_context(dask(*options)) for _ in range(workers)]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=60)
        listeners = [
            connection.laddr.ip
            for process in (head, *hands)
            for connection in psutil.Process(process.pid).net_connections()
            if connection.status == psutil.CONN_LISTEN
        ]
        assert set(listeners) == {"127.0.0.1"}
        yield Cluster(address, head, hands)


def test_a_cluster_gives_the_local_result_even_when_a_worker_is_killed(tmp_path):
    with cluster(tmp_path, 2) as dask:
        study = ("study", "craps", "--rounds", 10, "--sessions", 200_000, "--seed", 9, "--json")
        assert printed(*study, "--scheduler", dask.address) == printed(*study)

        def kill_one(label, done, total):
            if done:
                dask.workers[0].kill()

        assert work(scheduler=dask.address, progress=kill_one) == work(workers=1)
        assert dask.workers[0].poll() is not None


def test_a_scheduler_that_goes_away_is_a_clear_error(tmp_path, monkeypatch):
    with cluster(tmp_path, 1) as dask:

        def kill_it(label, done, total):
            if done:
                monkeypatch.setattr("simcasino._run.pools._PATIENCE", 0.5)
                dask.scheduler.kill()

        with pytest.raises(RunError, match="no Dask scheduler answers"):
            work(rounds=1e12, scheduler=dask.address, progress=kill_it)
    done = cli_process("run", "sicbo", "--scheduler", dask.address)
    assert done.returncode == 2
    assert done.stderr.startswith(f"error: --scheduler {dask.address}: no Dask scheduler answers")
    assert "Traceback" not in done.stderr


def test_a_worker_with_another_version_is_refused(tmp_path, write):
    older = write("from simcasino import _version\n_version.__version__ = '0.0.1'", "older.py")
    with (
        cluster(tmp_path, 1, "--preload", older) as dask,
        pytest.raises(RunError, match=r"worker at tcp://127\.0\.0\.1:\d+ has simcasino 0\.0\.1"),
    ):
        work(scheduler=dask.address)


def test_a_worker_is_sent_no_bytecode(tmp_path, write):
    """This worker stands for one on another Python, which could not run any."""
    other_python = """
        import os, pickle, pickletools
        from _pickle import loads

        def careful(data, **options):
            if any(text == "CodeType" for _, text, _ in pickletools.genops(bytes(data))):
                os._exit(1)
            return loads(data, **options)

        pickle.loads = careful
    """
    with cluster(tmp_path, 1, "--preload", write(other_python, "other.py")) as dask:
        assert work(rounds=1e5, scheduler=dask.address) == work(rounds=1e5, workers=1)
        assert dask.workers[0].poll() is None


@pytest.mark.skipif(sys.platform == "win32", reason="these are POSIX signals")
@pytest.mark.parametrize(("stopped", "status"), [("scheduler", 2), ("command", 130)])
def test_a_stop_in_mid_run_prints_no_librarys_log(stopped, status, tmp_path):
    path = tmp_path / "run.checkpoint"
    long = ("run", "gofirst2", "--rounds", "1e13", "--seed", 1, "--checkpoint", path)
    with (
        cluster(tmp_path, 1) as dask,
        started(*long, "--scheduler", dask.address, command=SAVING_AT_ONCE) as command,
    ):
        until(lambda: saved_size(path))
        (dask.scheduler if stopped == "scheduler" else command).terminate()
        _, errors = command.communicate(timeout=60)
    lines = [line for line in errors.splitlines() if not line.endswith(" rounds")]
    assert command.returncode == status, errors
    assert [line for line in lines if not line.startswith(("error: --sched", "warning: "))] == []
