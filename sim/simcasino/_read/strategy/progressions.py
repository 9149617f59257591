"""The betting systems that have names. Most are ladders: stakes, and where a result leads."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count

from simcasino import _limits
from simcasino._model.expr import const
from simcasino._model.game import Bet
from simcasino._model.strategy import DAlembert, Labouchere, Ladder, OscarsGrind, Staking


def climbing(stakes: Iterable[int], on_win: bool, restart: bool, back: int = 0) -> Ladder:
    """One result climbs a rung. The other goes `back` rungs, or to the foot if that is 0."""
    rungs = tuple(stakes)
    last = len(rungs) - 1
    up = (*range(1, last + 1), 0 if restart else last)
    down = tuple(max(0, rung - back) if back else 0 for rung in range(last + 1))
    return Ladder(rungs, up, down) if on_win else Ladder(rungs, down, up)


def _until_capped(units: Iterator[int], base: int, bet: Bet) -> Iterator[int]:
    """Stakes up to the first that the table maximum must cut."""
    for unit in units:
        yield unit * base
        if unit * base > (bet.maximum or _limits.MONEY):
            return


def _fibonacci() -> Iterator[int]:
    a, b = 1, 1
    while True:
        yield a
        a, b = b, a + b


def paroli(base: int, wins: int) -> Ladder:
    return climbing((min(base << n, 2 * _limits.MONEY) for n in range(wins)), True, True)


SYSTEMS: dict[str, Callable[[int, Bet], Staking]] = {
    "flat": lambda base, bet: const(base),
    "martingale": lambda base, bet: climbing(
        _until_capped((2**n for n in count()), base, bet), on_win=False, restart=False
    ),
    "paroli": lambda base, bet: paroli(base, 3),
    "dalembert": lambda base, bet: DAlembert(base),
    "fibonacci": lambda base, bet: climbing(
        _until_capped(_fibonacci(), base, bet), on_win=False, restart=False, back=2
    ),
    "labouchere": lambda base, bet: Labouchere(tuple(base * unit for unit in (1, 2, 3, 4))),
    "oscars_grind": lambda base, bet: OscarsGrind(base),
}
