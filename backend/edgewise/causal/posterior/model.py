"""What the posterior is conditioned on: the data, the knowledge and the experts' statements."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from edgewise.causal.graph import Graph, Pair
from edgewise.causal.knowledge import Knowledge
from edgewise.causal.posterior.arrays import ACCURACIES, ANSWER, CONFOUNDABLE, FORBIDDEN, FREE, REQUIRED
from edgewise.causal.posterior.data import Data
from edgewise.causal.posterior.statements import (
    KNOWS_THE_ORDER,
    Claim,
    Statement,
    TimeOrder,
    back_in_time,
    chance_of_answer,
)

SUSPECTED, DRAWN = 0.5, 0.75
"""The prior chance that a pair's association is only a hidden cause's: once an answer names one, and once it is
drawn. The data cannot tell the two apart, so one answer that gives a direction outweighs either."""

POOLED = 0.3
"""The same for every pair, where the rows look pooled. It is under a third, so that until an answer speaks against
it, a pair that the data surely join keeps its edge even if the direction is open."""


@dataclass(frozen=True)
class Model:
    """Models that are equal give the same posterior, whatever the experts' names and the order of their answers.

    `confounded` holds the pairs that are known to share an unmeasured cause. If the rows are taken to be `pooled`
    from unrecorded conditions, any pair may. If it `doubts_slow_pairs`, their edges may stand for chance.
    """

    data: Data
    knowledge: Knowledge = field(default_factory=Knowledge)
    statements: frozenset[Statement] = frozenset()
    orders: frozenset[TimeOrder] = frozenset()
    confounded: frozenset[Pair] = frozenset()
    pooled: bool = False
    doubts_slow_pairs: bool = True

    def conditioned_on(self, statements: Iterable[Statement]) -> "Model":
        """The model with these statements too, less those about variables that have no data."""
        index = self.data.index
        measured = (statement for statement in statements if statement.x in index and statement.y in index)
        return replace(self, statements=self.statements.union(measured))

    def for_effect(self, exposure: str, outcome: str) -> "Model":
        """An estimate adjusts only for variables, so no edge stands for unrecorded conditions, or for chance.

        If somebody is sure that the exposure affects the outcome, and nobody says otherwise, the question rests on
        that: the outcome cannot come first.
        """
        data = self.data.conditions.pooled if self.data.conditions else self.data
        # Where this changes nothing the model stays equal, and is not sampled twice.
        model = replace(self, data=data, pooled=False, doubts_slow_pairs=data.by_chance is None)
        later = self._later_than(exposure)
        said = [each for each in self.statements if {each.x, each.y} == {exposure, outcome}]
        sure = any(each.edge == (exposure, outcome) and each.conviction == 1 for each in said)
        if sure and all(each.allows((exposure, outcome)) for each in said):
            forbidden = self.knowledge.forbidden | {(outcome, exposure)}
            model, later = (
                replace(model, knowledge=replace(self.knowledge, forbidden=forbidden)),
                [*later, outcome],
            )
        return model.conditioned_on(
            Statement("", each, exposure, "x_does_not_cause_y", decided=True) for each in later
        )

    def _later_than(self, name: str) -> list[str]:
        """A certain order forbids only edges. These could still reach `name`, through variables that have no place."""
        names, at = self.data.names, self.data.index.get(name)
        if at is None:
            return []
        later = back_in_time(self.orders, names, self.knowledge.parts)[:, at]
        if not (self.allowed[later].any(axis=0) & self.allowed[:, at] & ~later).any():
            return []
        return [names[each] for each in np.flatnonzero(later)]

    def encoded(self, statement: Statement) -> tuple[int, int, list[Claim]]:
        """The pair's numbers, lower first, and what is claimed of them in that order."""
        x, y = self.data.index[statement.x], self.data.index[statement.y]
        return (x, y, statement.claims) if x < y else (y, x, [claim.mirrored for claim in statement.claims])

    @cached_property
    def by_expert(self) -> dict[str, list[Statement]]:
        def content(statement: Statement) -> tuple[object, ...]:
            hidden = statement.relation == "common_cause"
            return *self.encoded(statement), statement.conviction, statement.decided, hidden

        grouped: dict[str, list[Statement]] = {}
        for statement in sorted(self.statements, key=content):
            grouped.setdefault(statement.expert, []).append(statement)
        return dict(sorted(grouped.items(), key=lambda item: ([*map(content, item[1])], item[0])))

    @cached_property
    def answers(self) -> NDArray[np.void]:
        """One for each claim, with its states as bits."""
        rows = [
            (number, x, y, claim.of_edge, sum(1 << state for state in claim.states))
            for number, own in enumerate(self.by_expert.values())
            for x, y, claims in map(self.encoded, own)
            for claim in claims
        ]
        return np.array(rows, dtype=ANSWER)

    @cached_property
    def log_chances(self) -> NDArray[np.float64]:
        """[answer, whether it is right, the expert's accuracy]"""
        chances = [
            chance_of_answer(statement.knows(ACCURACIES), [[0.0], [1.0]], claim.guessed)
            for own in self.by_expert.values()
            for statement in own
            for claim in statement.claims
        ]
        return np.log(np.reshape(chances, (-1, 2, len(ACCURACIES))))

    @cached_property
    def edge_penalty(self) -> NDArray[np.float64]:
        """[parent, child]: the data's, less the log likelihood of the orders in time."""
        names, parts = self.data.names, self.knowledge.parts
        knows = [order.conviction * KNOWS_THE_ORDER * order.forward(names, parts) for order in self.orders]
        # Sorted, since the order of a sum's terms shows in its last digits.
        return np.asarray(self.data.edge_penalty - np.sort(np.log1p(knows), axis=0).sum(axis=0))

    @cached_property
    def allowed(self) -> NDArray[np.bool_]:
        """[parent, child]: whether the knowledge, and those who are certain of the order in time, allow the edge."""
        names = self.data.names
        return np.asarray(
            (self.knowledge.allowed(names) & ~back_in_time(self.orders, names, self.knowledge.parts))
            | self._required
        )

    @cached_property
    def earlier(self) -> NDArray[np.bool_]:
        """[x, y]: whether x certainly comes first. All false if that contradicts itself or the required edges."""
        earlier = back_in_time(self.orders, self.data.names, self.knowledge.parts).T
        return earlier if earlier.any() and _is_acyclic(earlier | self._required) else np.zeros_like(earlier)

    def keeps_order(self, graph: Graph) -> bool:
        """Whether no path of the graph leads back in time, as one through a variable with no place could."""
        edges, index = self.earlier.copy(), self.data.index
        for source, target in graph.edges:
            if source in index and target in index:
                edges[index[source], index[target]] = True
        return _is_acyclic(edges)

    @cached_property
    def _required(self) -> NDArray[np.bool_]:
        required, index = np.zeros((len(self.data.names),) * 2, bool), self.data.index
        for source, target in self.knowledge.required:
            if source in index and target in index:
                required[index[source], index[target]] = True
        return required

    @cached_property
    def drawn_confounded(self) -> NDArray[np.bool_]:
        """`confounded`, as a symmetric matrix."""
        drawn, index = np.zeros((len(self.data.names),) * 2, bool), self.data.index
        for x, y in map(tuple, self.confounded):
            drawn[index[x], index[y]] = drawn[index[y], index[x]] = True
        return drawn

    @cached_property
    def _only_confounded(self) -> NDArray[np.bool_]:
        """The confounded pairs that may have no direct edge. The fit still needs one, to stand for the cause."""
        return self.drawn_confounded & ~self.allowed & ~self.allowed.T

    @cached_property
    def edges(self) -> NDArray[np.int8]:
        """[parent, child]: whether the sampler finds the edge forbidden, free or required."""
        free = np.where(self.allowed | self._only_confounded, FREE, FORBIDDEN)
        return np.where(self._required, REQUIRED, free).astype(np.int8)

    @cached_property
    def suspects(self) -> NDArray[np.int64]:
        """The pairs that an answer, and no drawing, gives a hidden common cause."""
        pairs = {self.encoded(each)[:2] for each in self.statements if each.relation == "common_cause"}
        settled = self._required | self._required.T | self.drawn_confounded
        return np.array([ends for ends in sorted(pairs) if not settled[ends]], np.int64).reshape(-1, 2)

    @cached_property
    def confoundable(self) -> NDArray[np.void]:
        chances = np.select(
            [self._only_confounded, self.drawn_confounded], [1.0, DRAWN], POOLED * self.pooled
        )
        chances[tuple(self.suspects.T)] = SUSPECTED
        if self.doubts_slow_pairs and self.data.by_chance is not None:
            chances += (1 - chances) * self.data.by_chance
        x, y = np.nonzero(np.triu(chances, 1) * (np.maximum(self.edges, self.edges.T) == FREE))
        return np.array(np.rec.fromarrays([x, y, chances[x, y]]), CONFOUNDABLE)


def _is_acyclic(edges: NDArray[np.bool_]) -> bool:
    return bool(connected_components(edges, connection="strong")[0] == len(edges))
