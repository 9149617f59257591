"""The worker: stopping a job, and outliving one that goes wrong."""

import asyncio
import os
import random
import signal
import time
from functools import partial

import pytest

from simcasino._app import jobs
from simcasino._app.questions import GameToLoad, Question
from simcasino._app.strategies import TextFile
from simcasino._app.worker import Worker
from simcasino._cli.flags import flag_of
from simcasino._errors import InputError, RunError
from support import ROOT

pytestmark = pytest.mark.slow

CRAPS = TextFile("craps", (ROOT / "configs" / "craps.yaml").read_text(), is_bundled=True)


class Script:
    """A job that runs some Python, since the worker cannot import this module."""

    def __init__(self, text):
        self.text = text

    def __reduce__(self):
        return eval, (f"lambda progress: {self.text}",)


PAUSE = "__import__('time').sleep(0.35)"  # after which progress is reported
PROCESS_ID = Script("__import__('os').getpid()")


def with_a_worker(scenario):
    async def run():
        worker = Worker()
        try:
            return await scenario(lambda job, heard=print: worker.do(job, heard))
        finally:
            worker.close()

    return asyncio.run(run())


async def cancel_once_begun(do, job):
    begun = asyncio.Event()
    task = asyncio.create_task(do(job, lambda _: begun.set()))
    await begun.wait()
    task.cancel()


@pytest.mark.parametrize("is_deaf", [False, True], ids=["interrupted", "deaf, and so killed"])
def test_a_cancelled_job_gives_way_to_the_next(is_deaf, monkeypatch):
    steps = [PAUSE, "progress('', 0, 1)", "any(0 for _ in iter(int, 1))"]
    if is_deaf:
        steps.insert(0, "(signal := __import__('signal')).signal(signal.SIGINT, signal.SIG_IGN)")
    else:  # however busy the machine
        monkeypatch.setattr("simcasino._app.worker._PATIENCE", 60)

    async def scenario(do):
        before = await do(PROCESS_ID)
        await cancel_once_begun(do, Script(f"[{', '.join(steps)}]"))
        return before, await do(PROCESS_ID)

    before, after = with_a_worker(scenario)
    assert (before != after) == is_deaf


def test_a_flood_of_progress_is_thinned_so_that_the_page_keeps_up():
    heard = []
    with_a_worker(
        lambda do: do(
            Script(f"{PAUSE} or [progress('', n, 1000) for n in range(1000)]"), heard.append
        )
    )
    assert heard[0].done == 0
    assert len(heard) < 100


def test_a_fault_or_a_death_is_an_error_and_the_next_job_is_done():
    async def scenario(do):
        with pytest.raises(RunError, match=r"A fault .*ZeroDivisionError"):
            await do(Script("1 / 0"))
        with pytest.raises(RunError, match="was killed"):
            await do(Script(f"__import__('signal').raise_signal({int(signal.SIGKILL)})"))
        with pytest.raises(InputError, match='unknown key "die"'):
            await do(partial(jobs.bare_felt, GameToLoad(TextFile("game.yaml", "die: d6"))))
        return await do(PROCESS_ID)

    assert with_a_worker(scenario) != os.getpid()


def test_interruptions_leave_nothing_behind_that_changes_an_answer(monkeypatch):
    monkeypatch.setattr("simcasino._app.worker._PATIENCE", 60)
    given = {"bets": ["pass=10", "come=10"], "rounds": "30", "sessions": "300", "seed": "1"}
    job = partial(jobs.answer, Question("study", GameToLoad(CRAPS), given), flag_of)
    start = time.monotonic()
    expected = job(lambda *_: None)
    seconds, moments = time.monotonic() - start, random.Random(1)

    async def scenario(do):
        await do(partial(jobs.bare_felt, GameToLoad(CRAPS)))
        for _ in range(12):
            task = asyncio.create_task(do(job))
            await asyncio.sleep(moments.uniform(0, seconds / 2))
            task.cancel()
        return await do(job)

    assert with_a_worker(scenario) == expected
