"""Whether an adjustment set survives what is doubtful in the graph."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from edgewise.causal.equivalence import Pdag, cpdag, extend
from edgewise.causal.graph import Edge, Graph, pair
from edgewise.causal.hidden_causes import with_hidden_nodes
from edgewise.causal.identification.adjustment import is_valid, optimal_set
from edgewise.causal.identification.estimand import Estimand, Variables
from edgewise.causal.identification.verdicts import Flaw, flaw_of
from edgewise.causal.knowledge import Knowledge


class Reversal(NamedTuple):
    """`graph` is an equivalent graph, close to the original, in which `edge` is reversed."""

    edge: Edge
    graph: Graph


def reversals(graph: Graph, knowledge: Knowledge) -> Iterator[Reversal]:
    """The edges that could point the other way without the data noticing or the knowledge objecting."""
    dag = with_hidden_nodes(graph)
    fixed = [(x, y) for x, y in dag.edges if x not in graph.index or not knowledge.allows(y, x)]
    pdag = cpdag(dag, fixed)
    for x, y in graph.sorted_edges:
        if pair(x, y) in pdag.undirected:
            turned = Pdag(dag.causal_order, pdag.directed | {(y, x)}, pdag.undirected - {pair(x, y)})
            edges = frozenset(edge for edge in extend(turned).edges if edge[0] in graph.index)
            yield Reversal((x, y), replace(graph, edges=edges))


def with_doubts(graph: Graph, hidden_causes: Iterable[Edge] = (), restored: Iterable[Edge] = ()) -> Graph:
    """The graph with more two-headed edges, and with each of the restored edges that closes no cycle."""
    for source, target in restored:
        if not graph.path(target, source):
            graph = graph.changed(add=[(source, target)])
    return replace(graph, bidirected=graph.bidirected | {pair(*ends) for ends in hidden_causes})


def flaw_in(graph: Graph, estimand: Estimand, adjusted: Collection[str]) -> Flaw | None:
    """What would be wrong with the set if this other graph were the true one."""
    return flaw_of(estimand.on(graph), adjusted)


def in_graph(estimand: Estimand, graph: Graph) -> Estimand:
    """The estimand in another graph of the measured variables, which keeps its hidden causes and its selection."""
    drawn = estimand.graph
    kept = {
        edge for edge in drawn.edges if edge[0] in drawn.latent or edge[1] in drawn.selected & drawn.latent
    }
    bidirected = graph.bidirected | drawn.bidirected
    return estimand.on(replace(drawn, edges=graph.edges | kept, bidirected=bidirected))


def sets_across(
    graphs: Iterable[tuple[Graph, float]], estimand: Estimand, preferred: Variables
) -> tuple[dict[Variables, float], float, float]:
    """A few sets that between them serve all the weighted DAGs, each with its weight; then the weights of no effect
    and of no valid set. The hidden causes of the estimand's own graph hold in each DAG.

    A graph gets the preferred set where that is valid in it, else one that an earlier graph got, else its own.
    """
    weights, no_effect, unidentified = {preferred: 0.0}, 0.0, 0.0
    for graph, weight in graphs:
        there = in_graph(estimand, graph)
        if not there.causal_edges:
            no_effect += weight
            continue
        valid = (adjusted for adjusted in weights if is_valid(there, adjusted))
        adjusted = next(valid, None)
        if adjusted is None and (adjusted := optimal_set(there)) is None:
            unidentified += weight
            continue
        weights[adjusted] = weights.get(adjusted, 0.0) + weight
    return {adjusted: weight for adjusted, weight in weights.items() if weight}, no_effect, unidentified
