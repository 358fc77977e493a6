"""A study at one revision, in the terms of the mathematics: names, a graph, knowledge and a critic."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from edgewise.causal.critic import Critic
from edgewise.causal.graph import Edge, Graph, Pair, pair
from edgewise.causal.independence import Thresholds
from edgewise.causal.knowledge import Knowledge
from edgewise.problems import Invalid
from edgewise.study.analysis import Analysis, Tables
from edgewise.study.journal import Journal
from edgewise.study.names import Names
from edgewise.study.scores import NO_SCORE, ScoreView
from edgewise.study.state import EdgeKind, Origin, State, StoredEdge, edge_key, pair_key
from edgewise.tables.preparation import VariableInfo

_FOLLOWS_FROM = {
    "names": ("variables",),
    "edges": ("variables", "edges"),
    "graph": ("variables", "edges"),
    "stated_knowledge": ("variables", "knowledge"),
}
"""What a snapshot hands on to the next, while these parts of the state stay."""


class Holds(NamedTuple):
    """The directed edges that were drawn or imported, and the pairs whose edge was removed by hand."""

    edges: frozenset[Edge]
    absent: frozenset[Pair]


@dataclass(frozen=True, eq=False)
class Snapshot:
    id: str
    revision: int
    state: State
    tables: Tables
    journal: Journal

    @cached_property
    def names(self) -> Names:
        return Names(self.state.variables)

    @cached_property
    def edges(self) -> dict[tuple[str, str, EdgeKind], StoredEdge]:
        """The edges between present variables, by name."""
        names = self.names.present
        return {
            (names[edge.source], names[edge.target], edge.kind): edge
            for edge in self.state.edges.values()
            if edge.source in names and edge.target in names
        }

    @cached_property
    def graph(self) -> Graph:
        return Graph(
            tuple(self.names.present.values()),
            frozenset((x, y) for x, y, kind in self.edges if kind == "directed"),
            frozenset(pair(x, y) for x, y, kind in self.edges if kind == "two_headed"),
            frozenset(node.name for node in self.state.variables.values() if node.present and node.latent),
            frozenset(node.name for node in self.state.variables.values() if node.present and node.selected),
        )

    @cached_property
    def knowledge(self) -> Knowledge:
        """What people stated, and what follows from the variables that are computed from others."""
        stated, nodes = (
            self.stated_knowledge,
            [node for node in self.state.variables.values() if node.present],
        )
        names = {node.source: node.name for node in nodes}
        parts = {
            node.name: tuple(names[part] for part in node.parts if part in names)
            for node in nodes
            if node.parts
        }
        for node in nodes:
            # That a cut or a transform was computed from its number is a guess, which gives way to a drawn edge.
            if (
                len(node.parts) == 1
                and not node.declared
                and (node.name, names.get(node.parts[0])) in self.graph.edges
            ):
                del parts[node.name]
        required = {(part, node.name) for node in nodes if node.declared for part in parts.get(node.name, ())}
        return replace(stated, parts=parts, required=stated.required | required) if parts else stated

    @cached_property
    def stated_knowledge(self) -> Knowledge:
        stored, names = self.state.knowledge, self.names.present

        def edges(by_id: Iterable[Edge]) -> frozenset[Edge]:
            return frozenset((names[x], names[y]) for x, y in by_id if x in names and y in names)

        return Knowledge(
            tiers=tuple(tuple(names[id] for id in tier if id in names) for tier in stored.tiers),
            forbidden=edges(stored.forbidden),
            required=edges(stored.required),
            exogenous=frozenset(names[id] for id in stored.exogenous if id in names),
            lags={node.name: node.lag for node in self.state.variables.values() if node.present and node.lag},
        )

    @cached_property
    def holds(self) -> Holds:
        """Those between measured variables, as far as the graph still is as they say."""
        graph, name = self.graph, self.names.present.get
        measured = set(graph.measured)
        held = {
            (x, y): hold.joined
            for hold in self.state.held.values()
            if (x := name(hold.source)) in measured and (y := name(hold.target)) in measured and x and y
        }
        absent = (
            pair(x, y) for (x, y), joined in held.items() if not (joined or {(x, y), (y, x)} & graph.edges)
        )
        return Holds(graph.edges.intersection(ends for ends in held if held[ends]), frozenset(absent))

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(self.state.loop.max_p, self.state.loop.min_effect)

    @property
    def has_data(self) -> bool:
        return self.state.dataset_id is not None

    @property
    def dataset_id(self) -> str:
        if self.state.dataset_id is None:
            raise Invalid("no_data", "This session is a drawing with no data yet. Give it a table first.")
        return self.state.dataset_id

    @property
    def analysis(self) -> Analysis:
        """Looked up each time, so that a remembered snapshot keeps no data in memory."""
        dataset_id, spec = self.dataset_id, self.state.data
        analysis = self.tables.analysis(dataset_id, spec)
        if latent := self.graph.latent.intersection(analysis.critic.names):
            # A column that the user declares unmeasured takes no part in any number.
            variables = analysis.preparation.variables
            measured = tuple(v.source for v in variables if v.name not in latent and not v.lag)
            return self.tables.analysis(dataset_id, spec.model_copy(update={"variables": measured}))
        return analysis

    @property
    def critic(self) -> Critic:
        return self.analysis.critic

    @property
    def variables(self) -> list[VariableInfo]:
        """The variables that have data."""
        return self.analysis.preparation.variables if self.has_data else []

    @cached_property
    def score(self) -> ScoreView:
        return ScoreView.of(self.critic.score(self.graph)) if self.has_data else NO_SCORE

    def present(self) -> "Snapshot":
        """The study as it is by now. Ask after reading events or answers, to know of any blindness that covers them."""
        return self.at(self.journal.state())

    def at(self, state: State, revision: int | None = None) -> "Snapshot":
        if state is self.state and revision is None:
            return self
        changed = replace(self, state=state, revision=self.revision if revision is None else revision)
        for name, parts in _FOLLOWS_FROM.items():
            if name in vars(self) and all(
                getattr(state, part) is getattr(self.state, part) for part in parts
            ):
                vars(changed)[name] = vars(self)[name]
        return changed

    def state_with(self, graph: Graph, origin: Origin, author: str, by_model: bool = False) -> State:
        """The state with this graph's edges. Those that stay keep their origin, and those that wait stay.

        A pair that changes is no longer held.
        """
        edges, id = dict(self.state.edges), self.names.id

        def links(one: Graph, other: Graph) -> list[tuple[str, str, EdgeKind]]:
            return [
                *((id(x), id(y), "directed") for x, y in sorted(one.edges - other.edges)),
                *(
                    (id(x), id(y), "two_headed")
                    for x, y in sorted(map(sorted, one.bidirected - other.bidirected))
                ),
            ]

        for link in links(self.graph, graph):
            del edges[edge_key(*link)]
        for source, target, kind in links(graph, self.graph):
            edges[edge_key(source, target, kind)] = StoredEdge(
                source=source, target=target, kind=kind, origin=origin, author=author, by_model=by_model
            )
        changed = {pair_key(id(x), id(y)) for x, y in graph.edges ^ self.graph.edges}
        held = self.state.held
        if not changed.isdisjoint(held):
            held = {key: hold for key, hold in held.items() if key not in changed}
        return self.state.but(edges=edges, held=held)
