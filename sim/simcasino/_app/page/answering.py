"""From each change to its answer. There is one task at a time, and a new change cancels it.

The steps come in the order in which a player wants them:

1. the game's table, if the game has changed;
2. a first look, with exact values and a few sessions;
3. the bets' pays and edges, if they are not known;
4. the whole answer.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial

from nicegui import background_tasks, context

from simcasino._app import jobs
from simcasino._app.fields import error_on_the_page
from simcasino._app.page.results import ResultsPanel
from simcasino._app.page.state import PageState
from simcasino._app.page.widgets import complain
from simcasino._app.questions import GameToLoad, NothingToAsk, Question, game_to_load, question_of
from simcasino._app.strategies import with_own_player
from simcasino._app.worker import Job, T, Worker, as_run_error
from simcasino._errors import InputError, SimcasinoError
from simcasino._report.live.answer import LiveAnswer

_ANSWERS_KEPT = 8  # for going back, or to another view
_TYPING_SECONDS = 0.35  # for which a mistake is held back, since the next key may mend it


class Answering:
    """The panel of results, and the worker that fills it. `on_opened` hears of a game's player."""

    def __init__(self, state: PageState, on_opened: Callable[[], None]) -> None:
        self._state, self._on_opened = state, on_opened
        self._client, self._worker = context.client, Worker()
        self._task: asyncio.Task[None] | None = None
        self._answers = deque[tuple[Question, LiveAnswer]](maxlen=_ANSWERS_KEPT)
        self._results = ResultsPanel(state, self._stop, self._save_report)

    def restart(self) -> None:
        """Drop the old answer and any work on it, and begin on the scenario as it is."""
        self._state.answer = self._state.mistake = None
        self._results.wait()
        self._begin(self._answer_or_say_why())

    def close(self) -> None:
        self._cancel()
        self._worker.close()

    def _begin(self, work: Coroutine[None, None, None]) -> None:
        self._cancel()
        self._task = background_tasks.create(work)

    def _cancel(self) -> None:
        if self._task:
            self._task.cancel()

    def _stop(self) -> None:
        self._cancel()
        self._results.stopped()

    async def _do(self, job: Job[T]) -> T:
        return await self._worker.do(job, self._results.headway)

    async def _answer_or_say_why(self) -> None:
        try:
            await self._answer()
        except NothingToAsk as prompt:
            self._results.prompt(str(prompt))
        except SimcasinoError as error:
            await asyncio.sleep(_TYPING_SECONDS)
            self._state.answer, self._state.mistake = None, error
            self._results.refuse(error)
            self._state.redraw()
        except Exception as fault:  # or else the page would seem to work on for ever
            self._results.refuse(as_run_error(fault))
            raise

    async def _answer(self) -> None:
        game = game_to_load(self._state.scenario.game, self._state.library)
        await self._lay_table(game)
        with suppress(InputError, NothingToAsk):  # the last step will meet it, if it still holds
            question = self._question()
            if not self._recall(question) and (first_look := question.first_look()):
                await self._show(first_look, is_final=False)
        await self._price_bets(game)
        await self._show(self._question(), is_final=True)

    async def _lay_table(self, game: GameToLoad) -> None:
        state = self._state
        if state.felt is None or state.felt_is_of != state.scenario.game:
            state.felt = await self._do(partial(jobs.bare_felt, game))
            state.felt_is_of, state.why_unpriced = state.scenario.game, ""
        if not state.scenario.play.mode:
            state.scenario = with_own_player(state.scenario, state.felt)
            self._on_opened()
        state.redraw()

    async def _price_bets(self, game: GameToLoad) -> None:
        """Find the edges. One bet that cannot be solved does not stop the others being played."""
        state = self._state
        if state.felt and state.felt.spots and not (state.felt.is_priced or state.why_unpriced):
            try:
                state.felt = await self._do(partial(jobs.priced_felt, game))
                state.unedited_felt = state.unedited_felt or state.felt
            except InputError as error:
                why = error_on_the_page(error, state.library.flag_of)
                state.why_unpriced = f"The edges are not known. {why}"
            state.redraw()

    def _question(self) -> Question:
        state = self._state
        assert state.felt
        return question_of(state.scenario, state.felt, state.library, state.log)

    def _recall(self, question: Question) -> LiveAnswer | None:
        return next((answer for asked, answer in self._answers if asked == question), None)

    async def _show(self, question: Question, is_final: bool) -> None:
        if not (answer := self._recall(question)):
            answer = await self._do(partial(jobs.answer, question, self._state.library.flag_of))
            if is_final:
                self._answers.append((question, answer))
        self._state.take_answer(answer)
        self._results.show(answer, question, is_final)
        self._state.redraw()

    def _save_report(self, question: Question) -> None:
        self._begin(self._write_report(question))

    async def _write_report(self, question: Question) -> None:
        flag_of = self._state.library.flag_of
        with self._client:
            self._results.saving(True)
            try:
                page = await self._worker.do(
                    partial(jobs.report, question, flag_of), lambda _: None
                )
                self._client.download(page.encode(), f"simcasino-{question.command}.html")
            except SimcasinoError as error:
                complain(error_on_the_page(error, flag_of))
            except asyncio.CancelledError:
                complain("The report was not saved, since something changed while it was written.")
                raise
            finally:
                self._results.saving(False)
