"""Reachability in a transition table of shape (nodes, outcomes); a negative entry is no edge."""

import numpy as np

from simcasino._model.arrays import Array, Mask


def reached_from(sources: Mask, successors: Array) -> Mask:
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
    pending = np.flatnonzero(~targets)
    edges = pending[:, None] + len(targets) * successors[pending].astype(np.int64)
    edges = np.unique(edges[successors[pending] >= 0])
    before: dict[int, list[int]] = {}
    for edge in edges.tolist():
        before.setdefault(edge // len(targets), []).append(edge % len(targets))
    reached = targets.copy()
    stack = [node for node in before if targets[node]]
    while stack:
        for node in before.get(stack.pop(), ()):
            if not reached[node]:
                reached[node] = True
                stack.append(node)
    return reached
