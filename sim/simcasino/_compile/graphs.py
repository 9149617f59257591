"""Reachability in a grid of successors, of shape (nodes, outcomes). A negative one is no edge."""

import numpy as np

from simcasino._model.arrays import Array, Mask

NO_EDGE = -1


def reached_from(sources: Mask, successors: Array) -> Mask:
    """The nodes that can be reached from some source, the sources included."""
    reached = sources.copy()
    frontier = np.flatnonzero(sources)
    while len(frontier):
        found = np.unique(successors[frontier])
        found = found[found >= 0]
        frontier = found[~reached[found]]
        reached[frontier] = True
    return reached


def reaching(targets: Mask, successors: Array) -> Mask:
    """The nodes from which some target can be reached, the targets included."""
    before = _predecessors(np.flatnonzero(~targets), successors)
    reached = targets.copy()
    stack = [node for node in before if targets[node]]
    while stack:
        for node in before.get(stack.pop(), ()):
            if not reached[node]:
                reached[node] = True
                stack.append(node)
    return reached


def _predecessors(nodes: Array, successors: Array) -> dict[int, list[int]]:
    """For each node that one of `nodes` leads to, those of them that do."""
    # Many outcomes lead the same way. Sorting each row puts the repeats side by side.
    ends = np.sort(successors[nodes], axis=1)
    distinct = ends >= 0
    distinct[:, 1:] &= ends[:, 1:] != ends[:, :-1]
    starts = nodes[np.nonzero(distinct)[0]]
    before: dict[int, list[int]] = {}
    for start, end in zip(starts.tolist(), ends[distinct].tolist(), strict=True):
        before.setdefault(end, []).append(start)
    return before
