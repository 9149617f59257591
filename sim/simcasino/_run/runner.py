"""Running a job's chunks, here or elsewhere, and adding their tallies in order."""

import secrets
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass
from pathlib import Path
from types import TracebackType
from typing import Self

from simcasino._errors import RunError, SimcasinoError
from simcasino._model.identity import digest
from simcasino._play.tally import Tally
from simcasino._run import checkpoint, worker
from simcasino._run.pools import ClusterPool, LocalPool, Pool, cores
from simcasino._run.worker import Job

Progress = Callable[[str, int, int], None]

_WORTH_A_POOL = 1.5  # seconds of work
_SAVE_EVERY = 1.0
_IN_FLIGHT = 3  # chunks for each worker


@dataclass(frozen=True)
class Task:
    """`judged` is as in a checkpoint, and `migrate` takes a tally from one that lacks it.

    It gives that tally as it would be made now, or None to have the work done again.
    """

    label: str
    job: Job
    size: int
    judged: str = ""
    migrate: Callable[[Tally], Tally | None] | None = None


class Runner:
    """Ctrl-C ends the work early and sets `interrupted`; the tallies so far are still returned."""

    def __init__(
        self,
        seed: int | None = None,
        workers: int | None = None,
        executor: Executor | None = None,
        scheduler: str | None = None,
        path: Path | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._workers = workers
        self._scheduler = scheduler
        self._path = path
        self._progress = progress or (lambda label, done, total: None)
        self._pool = Pool(executor, workers or cores()) if executor else None
        self._saved = checkpoint.load(path) if path else None
        if path and self._saved and seed not in (None, self._saved.seed):
            raise checkpoint.refusal(
                path, f"this checkpoint has seed {self._saved.seed}, not {seed}"
            )
        fresh = secrets.randbelow(10**12) if seed is None else seed
        self.seed = self._saved.seed if self._saved else fresh
        self.interrupted = False
        self.notes: list[str] = []
        self.milestones: list[Tally] = []  # of the first task, each at twice the size of the last

    def __enter__(self) -> Self:
        if self._scheduler:
            self._pool = ClusterPool(self._scheduler)
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._pool:
            self._pool.close()

    def trial(self, task: Task) -> Tally:
        """A task on the way to the main ones. It is not saved, and Ctrl-C is not caught."""
        return sum(self._chunks(task, 0), Tally())

    def play(self, tasks: Sequence[Task]) -> list[Tally]:
        identity = digest(*((task.job.identity, task.job.chunk_size) for task in tasks))
        judged = [task.judged for task in tasks]
        whole = self._resumed(tasks, identity)  # of whole chunks only
        tallies = list(whole)

        def save() -> float:
            """Returns when to save next, so that saving takes little of the time."""
            start = time.monotonic()
            if self._path:
                saved = checkpoint.Saved(identity, self.seed, tuple(whole), judged)
                checkpoint.save(self._path, saved)
            return start + max(_SAVE_EVERY, 20 * (time.monotonic() - start))

        due = save()
        try:
            for i, task in enumerate(tasks):
                for tally in self._chunks(task, tallies[i].size):
                    tallies[i] += tally
                    chunks, odd = divmod(tallies[i].size, task.job.chunk_size)
                    if not odd:
                        whole[i] = tallies[i]
                    if i == 0 and not odd and chunks.bit_count() == 1:
                        self.milestones.append(tallies[i])
                    if time.monotonic() > due:
                        due = save()
        except KeyboardInterrupt:
            self.interrupted = True
        finally:
            save()
        return tallies

    def _resumed(self, tasks: Sequence[Task], identity: str) -> list[Tally]:
        if not self._path or not self._saved:
            return [Tally() for _ in tasks]
        if self._saved.identity != identity:
            cause = "this checkpoint is from another game, strategy or session"
            raise checkpoint.refusal(self._path, cause)
        if self._saved.judged not in (None, [task.judged for task in tasks]):
            cause = "this checkpoint's sessions were judged against another game"
            raise checkpoint.refusal(self._path, cause)
        for task, tally in zip(tasks, self._saved.tallies, strict=True):
            if tally.size > task.size:
                cause = f"this checkpoint already holds {tally.size:,} {task.label}, which is more"
                raise checkpoint.refusal(self._path, f"{cause} than the {task.size:,} asked for")
        if self._saved.judged is None:
            return list(map(self._migrated, tasks, self._saved.tallies))
        return list(self._saved.tallies)

    def _migrated(self, task: Task, saved: Tally) -> Tally:
        tally = task.migrate(saved) if task.migrate and saved.size else saved
        if tally is None:
            self.notes.append(
                f"The checkpoint's {saved.size:,} {task.label} were played again, with the same "
                "dice: they were tallied by an earlier version, or against another game."
            )
        return tally or Tally()

    def _chunks(self, task: Task, done: int) -> Iterator[Tally]:
        job, started, first = task.job, time.monotonic(), done
        self._progress(task.label, done, task.size)
        while done < task.size and not self._pool:
            left = task.size - done
            pace = (time.monotonic() - started) / (done - first) if done > first else 0
            long = left * max(job.nanoseconds / 1e9, pace) > _WORTH_A_POOL
            if left > job.chunk_size and (self._workers or long):
                self._workers = self._workers or cores()
                if self._workers > 1:
                    self._pool = LocalPool(min(self._workers, -(-left // job.chunk_size)))
                    break
            yield job.play(done // job.chunk_size, min(left, job.chunk_size))
            done += min(left, job.chunk_size)
            self._progress(task.label, done, task.size)
        if self._pool:
            yield from self._elsewhere(self._pool, task, done)

    def _elsewhere(self, pool: Pool, task: Task, done: int) -> Iterator[Tally]:
        packed, step = worker.pack(task.job), task.job.chunk_size
        flying: deque[Future[Tally]] = deque()
        try:
            while done < task.size:
                try:
                    while len(flying) < _IN_FLIGHT * pool.slots:
                        if (start := done + len(flying) * step) >= task.size:
                            break
                        flying.append(
                            pool.submit(packed, start // step, min(step, task.size - start))
                        )
                    while not flying[0].done():
                        wait([flying[0]], timeout=0.25)
                        pool.check()
                    tally = flying.popleft().result()
                except SimcasinoError:
                    raise
                except Exception as error:
                    self._recover(pool, error, task, done)
                    flying.clear()
                    continue
                done += tally.size
                yield tally
                self._progress(task.label, done, task.size)
        finally:
            if not isinstance(pool, LocalPool):  # which is about to be killed whole
                for future in flying:
                    future.cancel()

    def _recover(self, pool: Pool, error: BaseException, task: Task, done: int) -> None:
        if not pool.recover():
            kept = " The same command resumes it." if self._path else ""
            raise RunError(
                f"a worker failed ({type(error).__name__}), so the run stopped after {done:,} of "
                f"{task.size:,} {task.label}.{kept}"
            ) from error
        self.notes.append("A worker process died. Its work was done again, so nothing is missing.")
