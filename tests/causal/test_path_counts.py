import networkx as nx
import numpy as np
import pytest

from edgewise.causal.path_counts import acyclic_moves, count_paths_through


@pytest.mark.parametrize("seed", range(5))
def test_a_random_walk_is_offered_just_the_acyclic_edits_and_keeps_count_of_its_paths(seed):
    rng, size = np.random.default_rng(seed), 6
    edges, paths = np.zeros((size, size), bool), np.eye(size, dtype=np.int64)
    toggles, free = rng.normal(size=(size, size)), rng.random((size, size)) < 0.9
    for _ in range(40):
        moves = acyclic_moves(toggles, paths, edges, free)
        for source, target in np.ndindex(size, size):
            after = edges.copy()
            after[target, source], after[source, target] = False, not edges[source, target]
            legal = free[source, target] and nx.is_directed_acyclic_graph(nx.DiGraph(after))
            assert moves[source, target] == pytest.approx(toggles[after != edges].sum() if legal else -np.inf)
        source, target = rng.choice(np.argwhere(np.isfinite(moves))).tolist()
        for ends in [(target, source)] * int(edges[target, source]) + [(source, target)]:
            count_paths_through(paths, *ends, -1 if edges[ends] else 1)
            edges[ends] ^= True
        assert np.array_equal(paths, np.rint(np.linalg.inv(np.eye(size) - edges)))
