"""The limits on how far the searches of one compilation may go."""

from simcasino import _limits
from simcasino._errors import InputError, Place


class Budget:
    """Counts grid entries, states times outcomes, over the table and all the bets."""

    def __init__(self, outcomes: int) -> None:
        self._outcomes = outcomes
        self._entries = 0

    def spend(self, rows: int, states: int, owner: str, place: Place | None) -> None:
        """Called before `rows` more are worked out for an owner that has `states` so far."""
        self._entries += rows * self._outcomes
        if states > _limits.STATES:
            raise InputError(
                f"{owner} has more than {_limits.STATES:,} states, which is the limit. If a "
                "counter can grow without end, cap it with min().",
                place,
            )
        if self._entries > _limits.GRID_ENTRIES:
            cause = f"{owner}: states times outcomes pass the limit of {_limits.GRID_ENTRIES:,}"
            raise InputError(cause, place)
