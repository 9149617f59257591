"""A game's own player and strategies. One that is inherited need not fit until it is used."""

from dataclasses import replace

from simcasino._errors import InputError, as_sentence
from simcasino._model.game import Game
from simcasino._model.strategy import Inheritance, Strategy
from simcasino._read.faces import ToldApart
from simcasino._read.fields import Fields
from simcasino._read.game.extends import Merged
from simcasino._read.nodes import Node
from simcasino._read.strategy.strategy import read_strategy
from simcasino._read.yaml_writer import data_of, yaml_text


def with_players(game: Game, fields: Fields, merged: Merged) -> Game:
    """Return the game with the "player" and the "strategies" of its file."""

    def read(node: Node, *route: str) -> Strategy | InputError:
        """Return the strategy at these keys, or why an inherited one does not fit."""
        inherited = merged.inheritance(*route)
        try:
            strategy = read_strategy(node, game, route[-1])
            return replace(strategy, inherited=inherited, text=yaml_text(data_of(node)))
        except ToldApart:  # which is no misfit: `with_twins` reads the whole game again
            raise
        except InputError as error:
            return set_aside(error, inherited, route[-1], is_player=route == ("player",))

    named = fields.named("strategies").values
    player = fields.read("player", lambda node: read(node, "player"), None)
    return with_strategies(
        game, player, {key: read(node, "strategies", key) for key, node in named.items()}
    )


def with_strategies(
    game: Game, player: Strategy | InputError | None, named: dict[str, Strategy | InputError]
) -> Game:
    """Return the game with those that fit it, and with the reason for each that does not."""
    return replace(
        game,
        player=player if isinstance(player, Strategy) else None,
        unfit_player=player if isinstance(player, InputError) else None,
        strategies=tuple(
            replace(each, name=name) for name, each in named.items() if isinstance(each, Strategy)
        ),
        unfit_strategies=tuple(
            (name, each) for name, each in named.items() if isinstance(each, InputError)
        ),
    )


def set_aside(
    error: InputError, inherited: Inheritance | None, label: str, is_player: bool
) -> InputError:
    """Return what to raise if an inherited strategy is used. A file's own mistake is raised now."""
    if inherited is None:
        raise error
    cause = as_sentence(error.cause.removeprefix(f'strategy "{label}": '))
    if is_player:
        who, remedy = "the player", 'Give this game its own "player", or say what to bet.'
    else:
        who, remedy = f'the strategy "{label}"', 'Write it again under this game\'s "strategies".'
    return InputError(
        f"{who} is inherited from {inherited.base}, and does not fit this game: {cause} {remedy}",
        inherited.place,
    )
