"""Betting systems. Each has the rows of its class in `_session/systems.py`, and reads its terms."""

from simcasino._model.arrays import Ints
from simcasino._play.compiled.marks import called, inlined
from simcasino._play.compiled.money import fail, scale
from simcasino._play.compiled.records import (
    DALEMBERT,
    LABOUCHERE,
    LADDER,
    LINE_FULL,
    OSCARS_GRIND,
    Record,
)


@called
def record(
    bet: Record, numbers: Ints, lane: Ints, desk: Record, won: bool, lost: bool, net: int
) -> None:
    row, terms = bet.system_row, bet.system_terms
    if bet.system == LADDER:
        rungs, moves = numbers[terms], terms + 1
        lane[row] = numbers[moves + lane[row] + rungs * (won + 2 * lost)]
    elif bet.system == DALEMBERT:
        unit, top = numbers[terms], numbers[terms + 1]
        lane[row] = min(max(lane[row] + (int(lost) - int(won)) * unit, unit), top)
    elif bet.system == OSCARS_GRIND:
        _oscars_grind(lane, row, numbers, terms, desk, won, net)
    elif bet.system == LABOUCHERE and (won or lost):
        _labouchere(lane, row, numbers, terms, desk, lost, net)


@inlined
def _oscars_grind(
    lane: Ints, row: int, numbers: Ints, terms: int, desk: Record, won: bool, net: int
) -> None:
    unit, top = numbers[terms], numbers[terms + 1]
    paid, staked = numbers[terms + 2], numbers[terms + 3]
    stake, profit = lane[row], lane[row + 1] + net
    if won:
        lacking = max(unit - profit, 0)
        whole, part = scale(desk, lacking, staked, paid)  # the stake that would win it
        units = min(max(-(-(whole + (part > 0)) // unit), 1), top // unit)
        stake = min(stake + unit, units * unit)
        profit *= lacking > 0
    lane[row], lane[row + 1] = stake, profit


@inlined
def _labouchere(
    lane: Ints, row: int, numbers: Ints, terms: int, desk: Record, lost: bool, net: int
) -> None:
    size, fresh_rows, fresh = numbers[terms], numbers[terms + 1], terms + 2
    head, length, ring, wrap = lane[row + 1], lane[row + 2], row + 3, size - 1
    if lost and length == size:
        fail(desk, LINE_FULL, size, size)
    elif lost:
        lane[ring + ((head + length) & wrap)] = -net
        lane[row], lane[row + 2] = lane[ring + head] - net, length + 1
    elif length > 2:
        head, length = (head + 1) & wrap, length - 2
        last = lane[ring + ((head + length - 1) & wrap)]
        lane[row] = lane[ring + head] + last * (length > 1)
        lane[row + 1], lane[row + 2] = head, length
    else:
        for each in range(fresh_rows):
            lane[row + each] = numbers[fresh + each]
