"""The warm process in which a page's work is done, one job at a time.

Work that is no longer wanted is interrupted, which keeps the game that the worker has compiled. A
library may not hear that, as while it factors a matrix. Then the worker is killed, and another is
forked from a process that has the libraries loaded.

The page sends a job, which is a function of `progress`, and may follow it with STOP. The worker
sends any number of Headway, and then one Outcome, whether or not it was stopped.
"""

import _thread
import asyncio
import gc
import logging
import multiprocessing
import os
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from types import FrameType
from typing import Any, TypeVar

from simcasino._errors import RunError, SimcasinoError
from simcasino._progress import Progress

T = TypeVar("T")
Job = Callable[[Progress], T]

STOP = None

_PATIENCE = 0.4  # seconds, from an interruption to a kill
_HEADWAY_SECONDS = 0.3  # between reports, each of which has the browser draw the page again
_CAN_FORK = sys.platform == "linux"
_PROCESSES: Any = multiprocessing.get_context("forkserver" if _CAN_FORK else "spawn")
_DIED = (
    "The worker was killed before it had finished, perhaps for want of memory. "
    "Nothing that you set is lost."
)


@dataclass(frozen=True)
class Headway:
    """The arguments of one call of `progress`."""

    label: str
    done: int
    total: int


@dataclass(frozen=True)
class Outcome:
    """What a job returned or raised. One that was stopped has neither."""

    value: Any = None
    error: SimcasinoError | None = None


def as_run_error(fault: Exception) -> RunError:
    """Return what to tell the user of an error that no input should have caused."""
    if isinstance(fault, MemoryError):
        return RunError("Out of memory. Try a smaller game or a shorter session.")
    summary = traceback.format_exception_only(fault)[-1].strip()
    return RunError(f"A fault in simcasino or a library stopped the work ({summary}).")


def warm_up(modules: Sequence[str]) -> None:
    """Start the process from which workers are forked, and have it import these modules."""
    if _CAN_FORK:
        from multiprocessing import forkserver

        _PROCESSES.set_forkserver_preload(list(modules))
        before = signal.signal(signal.SIGINT, signal.SIG_IGN)  # which it inherits
        forkserver.ensure_running()
        signal.signal(signal.SIGINT, before)


class Worker:
    """One page's worker. Its process starts with the first job, and again after it has died."""

    def __init__(self) -> None:
        self._link: _Link | None = None

    async def do(self, job: Job[T], on_headway: Callable[[Headway], None]) -> T:
        """Return what the job does, or raise its error. To cancel this is to stop the job."""
        if self._link:
            await self._link.until_idle()
        if self._link is None or self._link.is_dead:
            self._link = _Link()
        outcome = await self._link.ask(job, on_headway)
        if isinstance(outcome.error, RunError):
            self.close()  # since a fault may have left it in any state
        if outcome.error:
            raise outcome.error
        value: T = outcome.value
        return value

    def close(self) -> None:
        """End the process, whatever it is doing."""
        if self._link:
            self._link.kill()


class _Link:
    """The page's end of one process. A thread starts it and listens, so the page never waits."""

    def __init__(self) -> None:
        self.is_dead = False
        self._loop = asyncio.get_running_loop()
        self._connection, theirs = _PROCESSES.Pipe()
        self._process = _PROCESSES.Process(target=_serve, args=(theirs,), daemon=True)
        self._on_headway: Callable[[Headway], None] | None = None
        self._awaited: asyncio.Future[Outcome] = self._loop.create_future()  # first, its start
        threading.Thread(target=self._listen, args=(theirs,), daemon=True).start()

    async def until_idle(self) -> None:
        await asyncio.shield(self._awaited)

    async def ask(self, job: Job[Any], on_headway: Callable[[Headway], None]) -> Outcome:
        """Send a job, and return its outcome."""
        await self.until_idle()
        if self.is_dead:
            return Outcome(error=RunError(_DIED))
        self._awaited = self._loop.create_future()
        awaited = self._awaited
        self._on_headway = on_headway
        self._send(job)
        try:
            return await asyncio.shield(awaited)
        except asyncio.CancelledError:
            self._on_headway = None
            if not awaited.done():
                self._send(STOP)
                self._loop.call_later(_PATIENCE, self._kill_unless_done, awaited)
            raise

    def _kill_unless_done(self, awaited: asyncio.Future[Outcome]) -> None:
        if not awaited.done():
            self.kill()

    def kill(self) -> None:
        self.is_dead = True
        if self._process.pid:  # or else it is still starting, and `_receive` will see to it
            self._process.kill()

    def _send(self, message: object) -> None:
        with suppress(OSError):  # `_listen` tells of its death
            self._connection.send(message)

    def _listen(self, theirs: Connection) -> None:
        """Start the process, and pass on what it sends until it dies."""
        with suppress(RuntimeError):  # which says that the server has stopped
            with suppress(EOFError, OSError):
                with theirs:
                    self._process.start()
                while True:
                    self._loop.call_soon_threadsafe(self._receive, self._connection.recv())
            self._loop.call_soon_threadsafe(self._bury)

    def _receive(self, message: Headway | Outcome) -> None:
        if self.is_dead:
            self._process.kill()
        elif isinstance(message, Outcome):
            self._awaited.set_result(message)
        elif self._on_headway:
            self._on_headway(message)

    def _bury(self) -> None:
        self.is_dead = True
        self._connection.close()
        if not self._awaited.done():
            self._awaited.set_result(Outcome(error=RunError(_DIED)))


class _Unwanted(BaseException):
    """Raised in the middle of a job that has been stopped. No library takes it for its own."""


def _serve(connection: Connection) -> None:
    """Be the worker."""
    gc.freeze()  # the libraries, which are never garbage
    gc.set_threshold(100_000)
    logging.disable()
    sys.unraisablehook = lambda _: None  # an interruption may land in a finaliser
    _JobRunner(connection).run()


class _JobRunner:
    """The worker's end. Its main thread does the jobs, while another listens for STOP."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._jobs = queue.SimpleQueue[Job[Any]]()
        self._is_wanted = self._is_working = False
        self._quiet_until = 0.0

    def run(self) -> None:
        signal.signal(signal.SIGINT, self._on_interrupt)
        threading.Thread(target=self._listen, daemon=True).start()
        outcome = Outcome()  # which says that it has started
        with suppress(OSError):
            while True:
                self._connection.send(outcome)
                job = self._jobs.get()
                try:
                    outcome = self._outcome_of(job)
                except _Unwanted:
                    outcome = Outcome()

    def _listen(self) -> None:
        """Take in messages, and end the process as soon as the page's server is gone."""
        with suppress(EOFError, OSError):
            while True:
                message = self._connection.recv()
                self._is_wanted = message is not STOP
                if message is STOP:
                    _thread.interrupt_main()
                else:
                    self._jobs.put(message)
        os._exit(0)

    def _on_interrupt(self, number: int, frame: FrameType | None) -> None:
        """Stop an unwanted job, but not within an import, which could not be tried again.

        A user's own Ctrl-C does nothing here, since the server ends its worker.
        """
        stack = traceback.walk_stack(frame)
        if not any("importlib._bootstrap" in each.f_code.co_filename for each, _ in stack):
            self._stop_if_unwanted()

    def _stop_if_unwanted(self) -> None:
        if self._is_working and not self._is_wanted:
            self._is_working = False
            raise _Unwanted

    def _progress(self, label: str, done: int, total: int) -> None:
        self._stop_if_unwanted()
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _HEADWAY_SECONDS
            self._connection.send(Headway(label, done, total))

    def _outcome_of(self, job: Job[Any]) -> Outcome:
        try:
            self._quiet_until = time.monotonic() + _HEADWAY_SECONDS
            self._is_working = True
            self._stop_if_unwanted()
            return Outcome(job(self._progress))
        except SimcasinoError as error:
            return Outcome(error=error)
        except Exception as fault:
            return Outcome(error=as_run_error(fault))
        finally:
            self._is_working = False
