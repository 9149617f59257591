"""One strategy made ready to study: compiled, tabulated, and solved where that is in reach."""

from dataclasses import dataclass
from functools import cached_property

from simcasino._analysis.study.exposure import Exposure, exposure_of
from simcasino._compile.compile import compile_game
from simcasino._compile.machine import Machine
from simcasino._errors import InputError
from simcasino._exact.bets import BetOdds, solve_bets
from simcasino._exact.graph import TooLargeError
from simcasino._exact.sessions import ExactSession, solve_session
from simcasino._exact.theory import theory_of
from simcasino._model.expr import Name
from simcasino._model.game import Game
from simcasino._model.strategy import Session, Strategy
from simcasino._play.player import Player
from simcasino._session.lanes import Setup, Theory
from simcasino._session.lookup import tabulate


def machine_for(game: Game, strategy: Strategy) -> Machine:
    return compile_game(game, (wager.bet for wager in strategy.wagers), strategy.names)


@dataclass(frozen=True)
class Subject:
    """`player` plays the actual game, and `ideal` the one that it is judged against."""

    player: Player
    ideal: Player
    odds: dict[str, BetOdds]

    @property
    def game(self) -> Game:
        return self.ideal.setup.machine.game

    @property
    def strategy(self) -> Strategy:
        return self.ideal.setup.strategy

    @property
    def session(self) -> Session:
        return self.ideal.setup.session

    @cached_property
    def solved(self) -> ExactSession | str:
        """The exact result, or why there is none."""
        try:
            return solve_session(self.ideal.setup, self.ideal.lookup)
        except TooLargeError as error:
            return str(error)

    @property
    def exact(self) -> ExactSession | None:
        return None if isinstance(self.solved, str) else self.solved

    @cached_property
    def exposure(self) -> Exposure:
        return exposure_of(self.ideal.setup, self.odds)


def prepare(
    game: Game, strategy: Strategy, session: Session, actual: Game | None = None
) -> Subject:
    machine = machine_for(game, strategy)
    odds = solve_bets(machine)

    def player(played: Machine) -> Player:
        theory = played.kept.get((Theory, machine), lambda: theory_of(machine, odds, played))
        setup = Setup(played, strategy, session, theory)
        return Player(setup, tabulate(setup))

    ideal = player(machine)
    if actual is None:
        return Subject(ideal, ideal, odds)
    known = {variable.name for variable in actual.table_state}
    for variable in game.table_state:
        if Name.of("table", variable.name) in strategy.names and variable.name not in known:
            raise InputError(f'the player reads "{variable.name}", which {actual.name} lacks')
    return Subject(player(machine_for(actual, strategy)), ideal, odds)
