"""Seating players and gathering their sessions' findings, for `study` and `run`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from simcasino._analysis.notices import about_bets
from simcasino._analysis.study.sample import Sessions
from simcasino._analysis.study.summary import summarise
from simcasino._compile.compile import compile_game
from simcasino._compile.machine import Machine
from simcasino._errors import InputError
from simcasino._exact.bets import solve_bets
from simcasino._exact.graph import TooLargeError
from simcasino._exact.sessions import ExactSession, solve_session
from simcasino._exact.theory import theory_of
from simcasino._model.arrays import Array
from simcasino._model.game import Game
from simcasino._model.strategy import Session, Strategy
from simcasino._play.study import Player, StudyJob
from simcasino._play.tally import Tally
from simcasino._results.study import StrategyFindings
from simcasino._session.dealer import Dealer
from simcasino._session.lanes import CUT, HANDLE, REFUSED, ROUNDS, Setup
from simcasino._session.lookup import tabulate
from simcasino._stats.verdict import Check, Verdict, level


def machine_for(game: Game, strategy: Strategy) -> Machine:
    return compile_game(game, (wager.bet for wager in strategy.wagers), strategy.names)


@dataclass(frozen=True)
class Subject:
    """`player` plays the actual game, and `ideal` the one that it is judged against."""

    player: Player
    ideal: Player
    warnings: tuple[str, ...]

    @cached_property
    def solved(self) -> ExactSession | str:
        """The exact result, or why there is none."""
        try:
            return solve_session(self.ideal.setup, self.ideal.table)
        except TooLargeError as error:
            return str(error)

    @property
    def exact(self) -> ExactSession | None:
        return None if isinstance(self.solved, str) else self.solved

    def sessions(self, tally: Tally) -> Sessions:
        exact = None if tally.sums["cut_short"] else self.exact
        return Sessions(tally, self.ideal.setup.session, exact)


def seat(game: Game, strategy: Strategy, session: Session, actual: Game | None = None) -> Subject:
    machine = machine_for(game, strategy)
    odds = solve_bets(machine)

    def player(played: Machine) -> Player:
        setup = Setup(played, strategy, session, theory_of(machine, odds, played))
        return Player(setup, tabulate(setup))

    ideal = player(machine)
    warnings = about_bets(game, odds.values())
    dealer = Dealer(ideal.setup)
    if session.funds < np.max(dealer.cheapest(dealer.seat(1))):
        warnings.append(f'The bankroll covers no bet of "{strategy.name}", so ruin comes at once.')
    warnings += [
        f'"{strategy.name}" never bets on {name}: its conditions rule out every chance to.'
        for name, outlook in dealer.outlooks.items()
        if outlook.never()
    ]
    if actual is None:
        return Subject(ideal, ideal, tuple(warnings))
    known = {f"table:{variable.name}" for variable in actual.table_state}
    if lacking := sorted(n for n in strategy.names if n.startswith("table:") and n not in known):
        raise InputError(f'the player reads "{lacking[0][6:]}", which {actual.name} lacks')
    return Subject(player(machine_for(actual, strategy)), ideal, tuple(warnings))


def default_sessions(sessions: Sequence[Session], rounds_in_all: int, most: int) -> int:
    """A round number of sessions that comes to about `rounds_in_all`."""
    length = max(2000 if each.unlimited else each.rounds for each in sessions)
    wanted = min(max(rounds_in_all // length, 10), most)
    return int(float(f"{wanted:.0e}"))


def checks_of(seated: Sequence[Subject], tally: Tally, game: Game) -> Iterator[Check]:
    for i, each in enumerate(seated):
        owner = f'"{each.ideal.setup.strategy.name}"'
        yield from each.sessions(tally.part(f"{i}/")).checks(owner, game.chip)


def findings_of(
    seated: Subject, played: Sessions, job: StudyJob, verdict: Verdict
) -> StrategyFindings:
    setup = seated.ideal.setup
    found = summarise(setup.machine.game, setup.strategy, played, job.marks, level(verdict))
    if played.exact:
        return found
    solved = seated.solved
    return replace(found, inexact=solved if isinstance(solved, str) else "sessions were cut short")


def session_rows(job: StudyJob, size: int) -> Iterator[dict[str, Array]]:
    """Plays the same sessions again, and gives their columns a chunk at a time."""
    for index, first in enumerate(range(0, size, job.chunk_size)):
        length = min(job.chunk_size, size - first)
        for player, played in zip(job.players, job.sessions(index, length), strict=True):
            chip = player.setup.machine.game.chip
            chips = {
                "bankroll": played.bankroll,
                "net": played.net,
                "drop": played.drop,
                "handle": played.counts[HANDLE],
                "drawdown": played.drawdown,
            }
            yield {
                "strategy": np.full(length, player.setup.strategy.name, object),
                "session": np.arange(first + 1, first + length + 1),
                **{
                    key: value if chip == 1 else value * float(chip.numerator) / chip.denominator
                    for key, value in chips.items()
                },
                "rounds": played.counts[ROUNDS],
                **played.events(),
                "refused": played.counts[REFUSED],
                "cut": played.counts[CUT],
            }
