"""What experts say, and how likely they are to say it of a graph.

An expert knows the truth with probability a, and otherwise guesses. So a claim that a guess would make with
probability g has the likelihood a * [the graph bears it out] + (1 - a) * g.
"""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from edgewise.causal.graph import Edge, Graph
from edgewise.causal.posterior.arrays import NEITHER, X_FIRST, Y_FIRST

Relation = Literal["x_causes_y", "y_causes_x", "neither", "common_cause", "x_does_not_cause_y"]
"""Who affects whom, directly or through other variables. The common cause is an unmeasured one."""

Parts = Mapping[str, tuple[str, ...]]

DECIDED = 0.999
KNOWS_THE_ORDER = 0.8
"""For a place in time of conviction 1. An edge along the order then has odds of 9 to 1 on its reverse."""

_STATES: dict[Relation, tuple[int, ...]] = {
    "x_causes_y": (X_FIRST,),
    "y_causes_x": (Y_FIRST,),
    "neither": (NEITHER,),
    "common_cause": (NEITHER,),
    "x_does_not_cause_y": (Y_FIRST, NEITHER),
}


class Claim(NamedTuple):
    """That a pair is in one of these `states`: by its direct edge if `of_edge`, else by who is whose ancestor."""

    of_edge: bool
    states: tuple[int, ...]

    @property
    def guessed(self) -> float:
        """How often a guess would claim this."""
        return 0.5 if self.of_edge else len(self.states) / 3

    @property
    def mirrored(self) -> "Claim":
        other = {X_FIRST: Y_FIRST, Y_FIRST: X_FIRST, NEITHER: NEITHER}
        return Claim(self.of_edge, tuple(sorted(other[state] for state in self.states)))


class Statement(NamedTuple):
    """One expert's word on a pair. `conviction`, from 0 to 1, scales the chance that she knew rather than guessed.

    A `decided` statement is a panel's decision, whose weight is not in question. With a direction, `direct` says
    whether an edge joins the two.
    """

    expert: str
    x: str
    y: str
    relation: Relation
    conviction: float = 1.0
    decided: bool = False
    direct: bool | None = None

    @property
    def claims(self) -> list[Claim]:
        """Whether the effect is direct is a claim of its own, so that the direction counts even if that is wrong."""
        claims = [Claim(False, _STATES[self.relation])]
        if self.direct is not None:
            claims.append(Claim(True, (X_FIRST, Y_FIRST) if self.direct else (NEITHER,)))
        return claims

    @property
    def edge(self) -> Edge | None:
        """The cause and its effect, if it names them."""
        return {"x_causes_y": (self.x, self.y), "y_causes_x": (self.y, self.x)}.get(self.relation)

    def allows(self, edge: Edge) -> bool:
        """Whether this direction between its two variables agrees with it."""
        return (X_FIRST if edge == (self.x, self.y) else Y_FIRST) in _STATES[self.relation]

    def holds_in(self, graph: Graph) -> bool:
        """Whether the graph bears out all that it claims."""

        def state(of_edge: bool) -> int:
            both_ways = (self.x, self.y), (self.y, self.x)
            forth, back = (ends in graph.edges if of_edge else graph.path(*ends) for ends in both_ways)
            return X_FIRST if forth else Y_FIRST if back else NEITHER

        return all(state(claim.of_edge) in claim.states for claim in self.claims)

    def knows(self, accuracies: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.full_like(accuracies, DECIDED) if self.decided else self.conviction * accuracies


class TimeOrder(NamedTuple):
    """One expert's order in time, earliest first; variables of one tier tie.

    If she is `certain`, no edge goes against it. Otherwise, with k = `conviction` * KNOWS_THE_ORDER, an edge along
    it has the likelihood 1 + k, and one against it 1 - k.
    """

    expert: str
    tiers: tuple[tuple[str, ...], ...]
    conviction: float = 1.0
    certain: bool = False

    def forward(self, names: tuple[str, ...], parts: Parts) -> NDArray[np.float64]:
        """[source, target]: 1 if the source is earlier, -1 if it is later, 0 if they tie or one has no place.

        A computed variable that she has not placed ties with the last of its `parts`, if she has placed them all.
        An only part that she has not placed ties with what is computed from it.
        """
        tier_of = {name: number for number, tier in enumerate(self.tiers) for name in tier}
        for whole, own in parts.items():
            if whole in tier_of and len(own) == 1:
                tier_of.setdefault(own[0], tier_of[whole])
        for whole, own in parts.items():
            if whole not in tier_of and own and all(part in tier_of for part in own):
                tier_of[whole] = max(tier_of[part] for part in own)
        tiers = np.array([tier_of.get(name, np.nan) for name in names], float)
        return np.asarray(np.nan_to_num(np.sign(tiers - tiers[:, None])))


def back_in_time(orders: Iterable[TimeOrder], names: tuple[str, ...], parts: Parts) -> NDArray[np.bool_]:
    """[source, target]: whether the target comes first, by the majority of those who are certain."""
    votes = sum(
        (order.forward(names, parts) for order in orders if order.certain), np.zeros((len(names),) * 2)
    )
    return np.asarray(votes < 0)


def chance_of_answer(
    knows: NDArray[np.float64] | float, right: ArrayLike, guessed: float = 1 / 3
) -> NDArray[np.float64]:
    """The answer likelihood. By default a guess is one of a pair's three relations."""
    return np.asarray(np.multiply(knows, right) + (1 - knows) * guessed)
