"""simcasino.run"""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from simcasino import _limits
from simcasino._analysis.notices import about_bets
from simcasino._analysis.run.rounds import BetRounds, OrderRounds
from simcasino._analysis.study.subject import (
    checks_of,
    default_sessions,
    findings_of,
    seat,
    session_rows,
)
from simcasino._api import inputs
from simcasino._api.inputs import Amount, Count, Source
from simcasino._api.shown import Shown, View
from simcasino._api.study import StudyResult
from simcasino._errors import InputError, Interrupted, Place, first_few
from simcasino._exact.bets import BetOdds
from simcasino._model.game import Game
from simcasino._model.strategy import Strategy, Terms
from simcasino._play.study import StudyJob
from simcasino._play.tally import Tally
from simcasino._read import numbers
from simcasino._report import run as view
from simcasino._results.exact import check_claims
from simcasino._results.run import RunFindings, Trace
from simcasino._run.runner import Progress, Task
from simcasino._stats.verdict import Check, judge, level

_DEFAULT_ROUNDS = 10_000_000


@dataclass(frozen=True, kw_only=True, repr=False)
class RunResult(Shown, RunFindings):
    """What `run` returns."""

    _view: ClassVar[View] = view
    study: StudyResult | None


def run(
    game: Source,
    *,
    rounds: Count | None = None,
    actual: Source | None = None,
    sessions: Count | None = None,
    precision: Amount | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    checkpoint: Source | None = None,
    progress: Progress | None = None,
) -> RunResult:
    """Simulates every bet or turn order and the default player, and checks them against `exact`.

    `rounds` is ten million unless it or `precision` is given. `actual` is a game to play in place
    of `game`. The arguments are the options of `simcasino run`. `progress` is called with a label,
    the work done and the work in all. Ctrl-C raises Interrupted, with a partial result.
    """
    machine = inputs.load(game)
    played = machine if actual is None else inputs.load(actual)
    rules = machine.game
    sources = rules.sources + played.game.sources
    runner = inputs.runner_of(seed, workers, executor, scheduler, checkpoint, progress, sources)
    bets = BetRounds(machine, played, runner.seed) if rules.bets else None
    orders = OrderRounds(rules, played.game, runner.seed) if rules.order else None
    parts = [part for part in (bets, orders) if part]
    size = _rounds(rounds, precision, parts)
    tasks = [Task("rounds", part.job, size) for part in parts]
    solved = list(bets.solved.values()) if bets else []
    warnings = about_bets(rules, solved)
    if apart := sorted(machine.bets.keys() ^ played.bets.keys()):
        warnings.append(f"Not judged, since only one game has them: {first_few(apart)}.")

    seated = job = None
    wanted = None if sessions is None else inputs.count(sessions, "--sessions", 0, _limits.SESSIONS)
    if bets and wanted != 0:
        player = rules.player or _default_player(rules, list(bets.odds.values()))
        session = inputs.session_of(rules, player, Terms())
        seated = seat(rules, player, session, None if actual is None else played.game)
        warnings += [warning for warning in seated.warnings if warning not in warnings]
        job = StudyJob([seated.player], runner.seed)
        tasks.append(Task("sessions", job, wanted or default_sessions([session], 10**7, 20_000)))
    with runner:
        tallies = runner.play(tasks)
    if not all(tally.size for tally in tallies[: len(parts)]):
        raise KeyboardInterrupt

    claims = check_claims(solved)
    checks = [c for part, tally in zip(parts, tallies, strict=False) for c in part.checks(tally)]
    if seated and tallies[-1].size:
        checks += checks_of([seated], tallies[-1], rules)
    verdict = judge(checks, (Check(str(claim), 0.0) for claim in claims if not claim.holds))
    study = None
    if seated and job and tallies[-1].size:
        study = StudyResult(
            _game=rules,
            seed=runner.seed,
            sessions=tallies[-1].size,
            partial=tallies[-1].size < tasks[-1].size,
            verdict=verdict,
            strategies=(
                findings_of(seated, seated.sessions(tallies[-1].part("0/")), job, verdict),
            ),
            differences=(),
            _rows=partial(session_rows, job, tallies[-1].size),
        )
    order_tally = tallies[len(parts) - 1]
    result = RunResult(
        _game=rules,
        warnings=(*warnings, *runner.notes),
        seed=runner.seed,
        rounds=order_tally.size,
        partial=runner.interrupted,
        verdict=verdict,
        actual=None if actual is None else played.game.sources[0],
        bets=bets.results(tallies[0], level(verdict)) if bets else (),
        claims=claims,
        orders=orders.results(order_tally, level(verdict)) if orders else (),
        ties=orders.ties(order_tally) if orders else None,
        go_first=orders.analysis if orders else None,
        study=study,
        _trace=partial(_trace, parts[0], (*runner.milestones, tallies[0])),
    )
    if runner.interrupted:
        raise Interrupted(result)
    return result


def _rounds(
    rounds: Count | None, precision: Amount | None, parts: Sequence[BetRounds | OrderRounds]
) -> int:
    if precision is None:
        given = _DEFAULT_ROUNDS if rounds is None else rounds
        return inputs.count(given, "--rounds", high=_limits.ROUNDS)
    place = Place("--precision")
    if rounds is not None:
        raise InputError("this sets the number of rounds. Give one or the other.", place)
    half_width = numbers.positive(numbers.argument(inputs.text_of(precision), place.source))
    size = max(1000, *(part.rounds_for(half_width) for part in parts))
    if size > _limits.ROUNDS:
        raise InputError(f"this needs more than the limit of {_limits.ROUNDS:.0e} rounds", place)
    return size


def _default_player(game: Game, solved: Sequence[BetOdds]) -> Strategy:
    """Flat bets of about 10 on the kindest bet, in a size that pays whole chips if one is near."""
    alone = [odds for odds in solved if not odds.bet.on]
    bet = min(alone, key=lambda odds: (odds.edge < 0, abs(odds.edge))).bet
    stake = max(bet.minimum, math.ceil(10 / game.chip))
    whole = math.lcm(bet.multiple, *(pays.denominator for pays in bet.pays))
    unit = whole if whole <= 2 * stake else bet.multiple
    stake = min(-(-stake // unit) * unit, bet.maximum or _limits.MONEY)
    return replace(inputs.strategy_of(game, {bet.name: stake * game.chip}), name="player")


def _trace(part: BetRounds | OrderRounds, milestones: Sequence[Tally]) -> Trace:
    """The early points come from playing the start of the first chunk again."""
    first = min(part.job.chunk_size, milestones[-1].size)
    sizes = [size for power in range(4, 20) if 2 * (size := round(10 ** (power / 2))) <= first]
    tallies = {tally.size: tally for tally in (*(part.job.play(0, n) for n in sizes), *milestones)}
    return Trace(part.traced, tuple((n, part.first_estimate(each)) for n, each in tallies.items()))
