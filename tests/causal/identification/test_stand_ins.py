"""Merging a computed variable with its original."""

import numpy as np
import pytest

from edgewise.causal.graph import Graph
from edgewise.causal.identification.stand_ins import merged
from edgewise.causal.simulation import random_dag


@pytest.mark.parametrize("seed", range(50))
def test_any_graph_stays_acyclic_and_merging_twice_changes_nothing(seed):
    rng = np.random.default_rng(seed)
    graph = random_dag(7, 0.5, rng)
    a, b, c, d = map(str, rng.permutation(graph.nodes)[:4])
    once = merged(graph, {a: b, c: d})
    assert not once.cycle()
    assert [(once.parents[each], once.children[each]) for each in (b, d)] == [((a,), ()), ((c,), ())]
    assert merged(once, {a: b, c: d}) == once


def test_the_stand_in_has_the_edges_of_both():
    graph = Graph.of("abcxy", [("a", "x"), ("x", "y"), ("b", "y"), ("x", "c")])
    assert merged(graph, {"y": "x"}).edges == {("a", "y"), ("b", "y"), ("y", "c"), ("y", "x")}
