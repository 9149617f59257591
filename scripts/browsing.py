"""Starting `simcasino app` and the system's Chromium, for the tests, benchmark and screenshots."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Browser, ViewportSize

LAPTOP: "ViewportSize" = {"width": 1366, "height": 800}
PHONE: "ViewportSize" = {"width": 375, "height": 740}
DONE = '.results[data-status="done"]'

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@dataclass(frozen=True)
class RunningApp:
    """The command's process, and the first line that it printed."""

    process: "subprocess.Popen[str]"
    address: str


def find_chromium() -> str | None:
    """Return the browser that CHROMIUM names, or else one on the PATH."""
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else _BROWSERS
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def running_app(folder: Path | None = None, errors: IO[str] | None = None) -> Iterator[RunningApp]:
    """Run the command on a free port, in a process group of its own, with every error shown."""
    command = [sys.executable, "-m", "simcasino", "app", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=errors,
        text=True,
        cwd=folder,
        env=os.environ | {"SIMCASINO_TRACEBACK": "1"},
        start_new_session=True,
    ) as process:
        try:
            assert process.stdout
            yield RunningApp(process, process.stdout.readline().removesuffix("\n"))
        finally:
            process.terminate()


@contextmanager
def chromium() -> Iterator["Browser"]:
    """Run the system's Chromium, with no window."""
    from playwright.sync_api import sync_playwright

    if not (program := find_chromium()):
        raise SystemExit("This needs Chromium: put it on the PATH, or name it in CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
