"""Completing the proposal until the tests find no glaring association in it.

Each pair's likeliest state need not add up to a graph that fits, and a test can see what the score does not. An
accepted proposal that the same data reject at once would be of no use, so such a pair gets its edge, or the collider
that hides its association is undone.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import expm1

from edgewise.causal.graph import Graph
from edgewise.causal.independence import Association, Thresholds
from edgewise.causal.posterior.data import Data
from edgewise.causal.posterior.draws import Posterior
from edgewise.study.snapshot import Snapshot

GLARING = Thresholds(max_p=1e-6, min_effect=0.15)


def completed(snapshot: Snapshot, proposal: Graph, posterior: Posterior) -> Graph:
    """Mend the strongest association first, by the change that adds least to the expected SHD, and test again.

    No change goes against the knowledge, a hold, a certain order, or an answer that the proposal bears out.
    """
    drawn, model, index = snapshot.graph, posterior.model, posterior.model.data.index
    hidden = {edge for edge in drawn.edges if drawn.latent.intersection(edge)}
    graph = replace(drawn, edges=proposal.edges | hidden, bidirected=drawn.bidirected | proposal.bidirected)
    standing = [statement for statement in model.statements if statement.holds_in(graph)]

    def glaring(graph: Graph) -> list[Association]:
        found = snapshot.critic.unexplained(graph, GLARING)
        return [each for each in found if not (model.data.conditions and _is_faint_in(model.data, each))]

    def mended(graph: Graph, x: str, y: str) -> Iterator[Graph]:
        shared = (child for child in graph.children[x] if child in graph.children[y] and child in index)
        turns = [(child, parent) for child in shared for parent in (x, y)]
        costs = {edge: posterior.cost_of(edge) - posterior.cost_of(edge[::-1]) for edge in turns}
        costs |= {edge: posterior.cost_of(edge) for edge in ((x, y), (y, x))}
        for source, target in sorted(costs, key=lambda edge: (costs[edge], -posterior.affects(edge))):
            other = graph.changed(add=[(source, target)], remove=[(target, source)])
            legal = (
                model.allowed[index[source], index[target]] and not other.cycle() and model.keeps_order(other)
            )
            if not (legal and all(statement.holds_in(other) for statement in standing)):
                continue
            # Turns must make headway, or they could go on for ever.
            if (source, target) not in turns or len(glaring(other)) < len(glaring(graph)):
                yield other

    while not graph.cycle():
        options = (other for found in glaring(graph) for other in mended(graph, found.x, found.y))
        if (better := next(options, None)) is None:
            break
        graph = better
    return replace(proposal, edges=graph.edges - hidden)


def _is_faint_in(data: Data, found: Association) -> bool:
    """The tests pool all rows, so they also find what is only the work of conditions that these data hold fixed."""
    x, y, *given = map(data.index.__getitem__, (found.x, found.y, *found.given))
    gain = data.family_model.log_spread(y, given) - data.family_model.log_spread(y, [*given, x])
    return -expm1(-2 * gain) < GLARING.min_effect**2
