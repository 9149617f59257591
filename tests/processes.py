"""Long runs in processes of their own, to be watched, capped and stopped."""

import contextlib
import json
import subprocess
import sys
import time

import psutil

from support import COMMAND, cli

# The command, but with no second's wait for its first checkpoint.
SAVING_AT_ONCE = [
    sys.executable,
    "-c",
    "from simcasino._cli.main import main; from simcasino._run import runner\n"
    "runner._SAVE_EVERY = 0; main()",
]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.02)
    return found


@contextlib.contextmanager
def started(*args, command=COMMAND, **options):
    """In a process group of its own, as a shell would start it."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    with subprocess.Popen(
        [*command, *map(str, args)], text=True, start_new_session=True, **pipes
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def capped_cli(*args):
    """Run the command, in a process that may have 2 GB and 20 more seconds of processor time."""
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    _, hard = resource.getrlimit(resource.RLIMIT_CPU)
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 20, hard))
    return cli(*args)


def saved_size(checkpoint):
    with contextlib.suppress(FileNotFoundError):
        return json.loads(checkpoint.read_text())["body"]["tallies"][0]["size"]
    return 0


def workers_of(pid):
    children = psutil.Process(pid).children()
    return [child for child in children if "popen_loky" in " ".join(child.cmdline())]


def gone(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
