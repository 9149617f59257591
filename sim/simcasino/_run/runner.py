"""Running a job's chunks, here or elsewhere, and adding their tallies in order."""

import secrets
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from contextlib import ExitStack
from pathlib import Path
from types import TracebackType
from typing import Self

from simcasino._errors import NothingGathered, RunError, SimcasinoError
from simcasino._model.identity import digest
from simcasino._play.compiled import loading
from simcasino._play.tally import Tally
from simcasino._progress import Progress
from simcasino._run import checkpoint, worker
from simcasino._run.pools import ClusterPool, LocalPool, Pending, Pool, cores
from simcasino._run.work import Task, Work

__all__ = ["Progress", "Runner", "Task"]

_WORTH_A_POOL = 1.5  # seconds of work
_SAVE_EVERY = 1.0
_IN_FLIGHT = 3  # chunks for each worker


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
        self._exits = ExitStack()
        self._work: Work | None = None  # the task in hand

    @property
    def progress(self) -> Progress:
        return self._progress

    def __enter__(self) -> Self:
        if self._scheduler:
            self._pool = ClusterPool(self._scheduler)
        self._exits.enter_context(loading.reporting(self._progress, self.notes))
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._exits.close()
        if self._pool:
            self._pool.close()

    def trial(self, task: Task) -> Tally:
        """A task on the way to the main ones. It is not saved, and Ctrl-C is not caught."""
        return sum(filter(None, self._chunks(Work(task))), Tally())

    def play(self, tasks: Sequence[Task]) -> list[Tally]:
        identity = digest(*((task.job.identity, task.job.stored_chunk_size) for task in tasks))
        judged = [task.judged for task in tasks]
        whole = self._resumed(tasks, identity)  # of whole chunks only
        tallies = list(whole)
        works = [Work(task, tally.size) for task, tally in zip(tasks, whole, strict=True)]
        self._take_up(works)

        def save() -> float:
            """Returns when to save next, so that saving takes little of the time."""
            start = time.monotonic()
            if self._path:
                underway = tuple(dict(work.underway) if work.is_slow else {} for work in works)
                saved = checkpoint.Saved(identity, self.seed, tuple(whole), judged, underway)
                checkpoint.save(self._path, saved)
            return start + max(_SAVE_EVERY, 20 * (time.monotonic() - start))

        due = save()
        try:
            for i, work in enumerate(works):
                self._work = work
                for tally in self._chunks(work):
                    if tally:
                        tallies[i] += tally
                        chunks, odd = divmod(tallies[i].size, work.task.job.chunk_size)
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

    def nothing_gathered(self) -> NothingGathered:
        """For a run that was interrupted before its first chunk was over."""
        work = self._work
        if not work or not work.played:
            return NothingGathered()
        label, done, total = work.progress()
        kept = " The checkpoint holds that play, and the same command resumes it." * bool(
            self._path
        )
        return NothingGathered(
            f"Stopped {done / total:.0%} of the way through {total:,} {label}. There is no result "
            f"until the first chunk of sessions is over.{kept}"
        )

    def _take_up(self, works: Sequence[Work]) -> None:
        if self._saved and self._saved.underway is None:
            self.notes.append(
                "The sessions that were under way in the checkpoint were played again from their "
                "start, with the same dice: another version of simcasino had paused them."
            )
        for work, saved in zip(works, (self._saved and self._saved.underway) or (), strict=False):
            work.take_up(saved)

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

    def _chunks(self, work: Work) -> Iterator[Tally | None]:
        """Each tally in order, and None whenever there is other progress to save."""
        self._progress(*work.progress())
        yield from work.next_tallies()
        if work.done < work.task.size:
            work.task.job.prepare(work.task.size - work.done)
        for results in (self._here, self._elsewhere):
            for _ in results(work):
                yield from work.next_tallies()
                yield None
                self._progress(*work.progress())

    def _here(self, work: Work) -> Iterator[None]:
        """Plays until the task is over, or is seen to be worth a pool. Yields after each result."""
        job, size = work.task.job, work.task.size
        started, before = time.monotonic(), work.played
        while work.done < size and not self._pool:
            pace = (
                (time.monotonic() - started) / (work.played - before) if work.played > before else 0
            )
            seconds = (size - work.played) * max(job.nanoseconds / 1e9, pace)
            chunks = -(-(size - work.done) // job.chunk_size)
            if chunks > 1 and (self._workers or seconds > _WORTH_A_POOL + job.start_up):
                self._workers = self._workers or cores()
                if self._workers > 1:
                    self._pool = LocalPool(min(self._workers, chunks))
                    return
            first = work.done
            work.record(first, job.play_on(first, work.size_at(first), work.paused_at(first)))
            yield

    def _elsewhere(self, work: Work) -> Iterator[None]:
        if not (pool := self._pool):
            return
        packed = worker.pack(work.task.job)
        flying: dict[int, Pending] = {}
        try:
            while work.done < work.task.size:
                try:
                    # Slow chunks are not queued, so that the first of them end as soon as they can.
                    most = pool.slots if work.is_slow else _IN_FLIGHT * pool.slots
                    for first in work.unfinished(among=_IN_FLIGHT * pool.slots):
                        if first not in flying and len(flying) < most:
                            size, paused = work.size_at(first), work.paused_at(first)
                            flying[first] = pool.submit(packed, first, size, paused)
                    while not wait(flying.values(), 0.25, FIRST_COMPLETED).done:
                        pool.check()
                    first = min(first for first, future in flying.items() if future.done())
                    work.record(first, flying.pop(first).result())
                except SimcasinoError:
                    raise
                except Exception as error:
                    self._recover(pool, error, work.task, work.done)
                    flying.clear()
                    continue
                yield
        finally:
            if not isinstance(pool, LocalPool):  # which is about to be killed whole
                for future in flying.values():
                    future.cancel()

    def _recover(self, pool: Pool, error: BaseException, task: Task, done: int) -> None:
        if not pool.recover():
            kept = " The same command resumes it." if self._path else ""
            raise RunError(
                f"a worker failed ({type(error).__name__}), so the run stopped after {done:,} of "
                f"{task.size:,} {task.label}.{kept}"
            ) from error
        self.notes.append("A worker process died. Its work was done again, so nothing is missing.")
