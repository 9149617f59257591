"""What the dealer hands to each bet in turn."""

from dataclasses import dataclass

from simcasino._model.arrays import Ints
from simcasino._model.expr import Names
from simcasino._session.lanes import Books


@dataclass(frozen=True)
class Turn:
    """The lanes in hand."""

    lanes: Ints
    books: Books
    names: Names
