"""An exposure or an outcome that stands in for another variable, as a logarithm does for its number.

The two are one quantity. Kept apart, the number would pass for a confounder, and leave nothing to compare.
"""

from collections.abc import Mapping
from dataclasses import replace

from edgewise.causal.graph import Graph, pair


def merged(graph: Graph, originals: Mapping[str, str]) -> Graph:
    """Each stand-in takes over its original's edges, and the original becomes its child and nothing else."""
    for stand_in, original in originals.items():
        name = {original: stand_in}
        # A computed variable has no cause that comes after its original. Such an edge would close a cycle.
        later = graph.descendants([original]) | graph.descendants([stand_in])
        moved = {(name.get(x, x), name.get(y, y)) for x, y in graph.edges}
        edges = {(x, y) for x, y in moved if y != stand_in or x not in later} | {(stand_in, original)}
        joined = (
            pair(*(name.get(end, end) for end in ends))
            for ends in graph.bidirected
            if ends != {stand_in, original}
        )
        graph = replace(graph, edges=frozenset(edges), bidirected=frozenset(joined))
    return graph
