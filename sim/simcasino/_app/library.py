"""What the command hands to the page, which neither looks for files nor knows of flags itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from simcasino._errors import Argument


@dataclass(frozen=True)
class BundledFile:
    """A game or a strategy that comes with simcasino. A strategy says which `game` it is for."""

    title: str
    text: str
    game: str = ""
    about: str = ""


@dataclass(frozen=True)
class Library:
    """The bundled files by name, and the two things that the page does as the command does."""

    games: Mapping[str, BundledFile]
    strategies: Mapping[str, BundledFile]
    systems: Sequence[str]
    first_game: str  # which an empty address opens
    starter: str  # the text of a new game
    flag_of: Callable[[Argument], str]
    read_text: Callable[[Path], str]
