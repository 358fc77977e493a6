"""The directed paths of a DAG under search, kept up edge by edge. Matrices are [source, target].

Paths are counted, because a count can be kept up when an edge goes and a flag cannot. Each node has one to itself.
"""

import numpy as np

from edgewise.causal.precompiled import INTEGER, array_of, compiled_for
from edgewise.causal.statistics.arrays import Flags, Floats, Ints

PRIME = 2**31 - 1
"""Counts are kept modulo this, since they can double with every node."""


@compiled_for(array_of(np.int64, 2, written=True), INTEGER, INTEGER, INTEGER)
def count_paths_through(paths: Ints, source: int, target: int, sign: int) -> None:
    """Add the paths through a new edge, or with a `sign` of -1 take away those through one that goes."""
    below = np.flatnonzero(paths[target])
    for start in np.flatnonzero(paths[:, source]):
        for end in below:
            paths[start, end] = (paths[start, end] + sign * paths[start, source] * paths[target, end]) % PRIME


@compiled_for(array_of(np.float64, 2), array_of(np.int64, 2), array_of(np.bool_, 2), array_of(np.bool_, 2))
def acyclic_moves(toggles: Floats, paths: Ints, edges: Flags, free: Flags) -> Floats:
    """From the gain of adding or removing each edge, with its opposite's removal where that is present.

    Minus infinity where an edge is not `free` to change, or would close a cycle.
    """
    moves = np.full(toggles.shape, -np.inf)
    for source in range(len(moves)):
        for target in range(len(moves)):
            reverses = edges[target, source]
            if free[source, target] and paths[target, source] == reverses:
                moves[source, target] = toggles[source, target] + (toggles[target, source] if reverses else 0)
    return moves
