"""Whether a strategy fits a game, where only the compiled rules can tell."""

from contextlib import nullcontext
from fractions import Fraction

from simcasino._compile.compile import compile_game
from simcasino._compile.machine import BetMachine
from simcasino._errors import InputError
from simcasino._model.expr import TRUE, Expr
from simcasino._model.game import Game
from simcasino._model.strategy import Strategy, Wager
from simcasino._read.fields import within
from simcasino._read.game.players import set_aside, with_strategies
from simcasino._read.strategy.systems import legal_stake


def checked(game: Game) -> Game:
    """Return the game with its unfit strategies set aside. Only the bets needed are compiled."""
    return game.cache.get(checked, lambda: _checked(game))


def _checked(game: Game) -> Game:
    """Judge the game's player and named strategies, and return the game without the unfit."""
    player = _judged(game.player, game, is_player=True) if game.player else None
    named = {each.name: _judged(each, game, is_player=False) for each in game.strategies}
    if not any(isinstance(each, InputError) for each in (player, *named.values())):
        return game  # the same object, which keeps what has been compiled
    return with_strategies(game, player or game.unfit_player, named | dict(game.unfit_strategies))


def ready(strategy: Strategy, game: Game) -> Strategy:
    """Return a strategy that is about to be played, or raise the reason why it cannot be."""
    judged = _judged(strategy, game, strategy is game.player)
    if isinstance(judged, InputError):
        raise judged
    return judged


def _judged(strategy: Strategy, game: Game, is_player: bool) -> Strategy | InputError:
    """Return the strategy, or the error that sets it aside."""
    try:
        return fitted(strategy, game)
    except InputError as error:
        return set_aside(error, strategy.inherited, strategy.label, is_player)


def fitted(strategy: Strategy, game: Game) -> Strategy:
    """Return the strategy, unless it calls a locked bet off or its odds must break a limit."""
    wagers = {wager.bet: wager for wager in strategy.wagers}
    with within(f'strategy "{strategy.label}"') if strategy.label else nullcontext():
        for wager in strategy.wagers:
            bet = game.bet(wager.bet)
            if wager.working and _compiled_alone(bet.name, game).locked.any():
                cause = f'{bet.name} can be locked, so it cannot be called on or off with "working"'
                raise InputError(cause, wager.working.place or wager.place)
            if bet.on and bet.max_odds and wager.stake_place and wager.when == TRUE:
                least = _compiled_alone(bet.name, game).tightest_odds_limit
                assert least is not None, "a bet that is never allowed does not compile"
                _check_odds(wager, wagers[bet.on], least, game)
    return strategy


def _compiled_alone(bet: str, game: Game) -> BetMachine:
    """Return one bet, compiled by itself."""
    return compile_game(game, [bet]).bets[bet]


def _check_odds(wager: Wager, beneath: Wager, least: Fraction, game: Game) -> None:
    """Refuse odds past `least`, the tightest limit, as a multiple of the bet beneath."""
    if wager.times is not None and wager.times > least:
        limit = f"{float(least):g}x"
        cause = f"{wager.bet} is limited to {limit} on some numbers. The nearest legal stake is"
        raise InputError(f'{cause} {limit}; "max" takes the most on each.', wager.stake_place)
    odds, flat = _fixed(wager), _fixed(beneath)
    if odds and flat:
        bet = game.bet(wager.bet)
        legal_stake(odds * game.chip, bet, game.chip, wager.stake_place, int(least * flat))


def _fixed(wager: Wager) -> int | None:
    """Return the wager's stake in chips, if that is a constant."""
    staking = wager.staking
    return staking.value if isinstance(staking, Expr) and staking.op == "const" else None
