"""An effect that someone wants to know, and the parts of the graph that every criterion speaks of."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

from edgewise.causal.graph import Edge, Graph
from edgewise.causal.hidden_causes import with_hidden_nodes
from edgewise.causal.identification.stand_ins import merged

EffectKind = Literal["total", "direct"]
Variables = tuple[str, ...]
"""A set of variables, in the graph's order."""


@dataclass(frozen=True)
class Estimand:
    """`originals` has, for an end that stands in for another variable, that variable. `graph` has the two merged."""

    graph: Graph
    exposure: str
    outcome: str
    effect: EffectKind = "total"
    originals: Mapping[str, str] = field(default_factory=dict, hash=False)

    def on(self, graph: Graph) -> Self:
        return replace(self, graph=merged(graph, self.originals))

    @property
    def original_ends(self) -> Edge:
        """Where to look for the exposure and the outcome in a graph that has not been merged."""
        return self.originals.get(self.exposure, self.exposure), self.originals.get(
            self.outcome, self.outcome
        )

    @cached_property
    def dag(self) -> Graph:
        return with_hidden_nodes(self.graph)

    @cached_property
    def causal_edges(self) -> frozenset[Edge]:
        """The edges that carry the effect."""
        if self.effect == "direct":
            return self.graph.edges & {(self.exposure, self.outcome)}
        between = self.graph.descendants([self.exposure]) & self.graph.ancestors([self.outcome])
        return frozenset(edge for edge in self.graph.edges if between.issuperset(edge))

    @cached_property
    def mediators(self) -> frozenset[str]:
        return frozenset(target for _, target in self.causal_edges) - {self.outcome}

    @cached_property
    def forbidden(self) -> frozenset[str]:
        """What must not be adjusted for: the two ends, and all that the effect passes through or affects."""
        affected = self.outcome in self.graph.descendants([self.exposure])
        downstream = self.graph.descendants({*self.mediators, self.outcome}) if affected else ()
        return frozenset({self.exposure, self.outcome, *downstream})

    @cached_property
    def adjustable(self) -> frozenset[str]:
        return frozenset(self.graph.measured) - self.forbidden - self.selected

    @cached_property
    def selected(self) -> frozenset[str]:
        """What the choice of rows holds fixed, whatever is adjusted for. Choosing by the exposure is harmless."""
        return self.graph.selected - {self.exposure}

    @cached_property
    def distorting_selection(self) -> Variables:
        """The selection nodes that no set makes up for: the outcome, the mediators and their consequences."""
        return self.in_order(self.selected & self.forbidden)

    @cached_property
    def back_door_graph(self) -> Graph:
        """The DAG without the first edge of each causal path: whatever still joins the two ends is bias."""
        return self.dag.changed(remove=[edge for edge in self.causal_edges if edge[0] == self.exposure])

    def in_order(self, variables: Iterable[str]) -> Variables:
        return tuple(sorted(variables, key=self.graph.index.__getitem__))
