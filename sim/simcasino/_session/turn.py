"""What the dealer hands to each bet in turn, and the journal that a replay keeps."""

from dataclasses import dataclass
from typing import Literal

from simcasino._model.arrays import Ints
from simcasino._model.expr import Names
from simcasino._session.lanes import Books

Action = Literal["bet", "raise", "lower", "down", "refused", "cut", "win", "lose", "push", "move"]


@dataclass(frozen=True)
class Event:
    """What happened to a bet in lane 0. `chips` is the change in the rack, or the net result."""

    action: Action
    bet: str
    state: int
    stake: int
    chips: int = 0


@dataclass(frozen=True)
class Turn:
    """The lanes in hand. With a `journal`, the events of lane 0 are written to it."""

    lanes: Ints
    books: Books
    names: Names
    journal: list[Event] | None = None
