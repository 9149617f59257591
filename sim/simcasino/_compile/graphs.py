"""Reachability in a grid of successors, of shape (nodes, outcomes). A negative one is no edge."""

import numpy as np

from simcasino._model.arrays import Array, Ints, Mask, group_rows

NO_EDGE = -1
_MERGE_PASSES = 64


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


def alike(looks: Array, successors: Array) -> tuple[Ints, Ints]:
    """Groups the nodes that no run of rolls tells apart (Moore): an example each, and the groups.

    Nodes are first grouped by their rows of `looks`. Each pass then splits a group whose nodes
    lead to different groups, until none splits. If that takes many passes, none is grouped.
    """
    examples, group = group_rows(looks)
    for _ in range(_MERGE_PASSES):
        groups_before = len(examples)
        examples, group = group_rows(np.column_stack((group, group[successors])))
        if len(examples) == groups_before:
            return examples, group
    return np.arange(len(group)), np.arange(len(group))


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
