"""A bet followed on its own: made at every chance, one at a time, for ever.

A bet's edge is the long-run mean on this track. The exact engine solves it, and `run` plays it.
"""

from dataclasses import dataclass

import numpy as np

from simcasino._compile.graphs import reached_from, reaching
from simcasino._compile.machine import STANDS, BetMachine, Machine
from simcasino._model.arrays import Array, Ints, Mask, group_rows

_MERGE_PASSES = 64


@dataclass(frozen=True, eq=False)
class Track:
    """Node 0 is the first round at a fresh table. Arrays are (nodes, outcome columns)."""

    next: Ints
    prize: Array
    made: Mask  # whether a new bet is made on arriving at `next`
    up: Mask  # (nodes,): whether the bet stands during the roll


def track_of(machine: Machine, name: str) -> Track:
    own = machine.bets[name]
    if own.size == 1 and not own.bet.on and own.allowed.all() and (own.prize == own.prize[0]).all():
        prize = own.prize[:1]
        return Track(np.zeros(prize.shape, np.int64), prize, prize != STANDS, np.ones(1, bool))
    return _merged(_unfolded(machine, own))


def _unfolded(machine: Machine, own: BetMachine) -> Track:
    """Nodes in three runs: the bet up, only the bet beneath it up, and nothing up."""
    base = machine.bets[own.bet.on or own.bet.name]
    count = len(own.prize)
    position = np.arange(count)
    opening = position[:: own.size]
    ride = np.where(own.allowed, position, count + position)
    enter = np.where(base.allowed[opening], ride[opening], 2 * count + np.arange(len(opening)))

    moved = base.next_position(machine.table)
    wins = [i for i, prize in enumerate(base.bet.prizes) if prize.result == "win"]
    base_stays = (base.prize == STANDS) | (base.bet.stays_up & np.isin(base.prize, wins))
    kept = ride[moved] if own.bet.on else moved
    after = np.where(base_stays, kept, enter[moved // own.size])
    following = np.vstack(
        (np.where(own.prize == STANDS, moved, after), after, enter[machine.table.next])
    )
    prize = np.full(following.shape, STANDS, own.prize.dtype)
    prize[:count] = own.prize
    up = np.arange(len(following)) < count

    first = int(enter[0])
    used = reached_from(np.arange(len(up)) == first, following)
    following[~used] = -1
    # Where the bet can never be made again, the next one is made at a fresh table.
    following[~reaching(up, following)[following]] = first
    made = up[following] & ((prize != STANDS) | ~up[:, None])
    used[first] = False
    order = np.concatenate(([first], np.flatnonzero(used)))
    number = np.zeros(len(up), np.int64)
    number[order] = np.arange(len(order))
    return Track(number[following[order]], prize[order], made[order], up[order])


def _merged(track: Track) -> Track:
    """Merges nodes that no run of rolls tells apart (Moore), unless that takes many passes."""
    first, group = group_rows(np.column_stack((track.up, track.prize, track.made)))
    for _ in range(_MERGE_PASSES):
        before = len(first)
        first, group = group_rows(np.column_stack((group, group[track.next])))
        if len(first) == before:
            following = group[track.next[first]]
            return Track(following, track.prize[first], track.made[first], track.up[first])
    return track
