"""causal-learn's algorithms, run on our tests and our score in place of its own, which read rows."""

from collections.abc import Sequence
from dataclasses import replace
from math import atanh, erfc, isnan, sqrt
from typing import Any, Self

import numpy as np
from causallearn.utils.cit import CIT_Base, register_ci_test
from causallearn.utils.PCUtils.BackgroundKnowledge import BackgroundKnowledge
from numpy.typing import NDArray
from scipy.linalg.lapack import dpotrf

from edgewise.discovery.family_costs import FamilyCosts
from edgewise.discovery.inquiry import Inquiry, Marks

TAIL, ARROW, CIRCLE = -1, 1, 2
"""In causal-learn's matrix, [i, j] is the mark at i of the edge between i and j."""

TEST = "edgewise"


def marks_of(graph: Any) -> Marks:
    """An edge with two tails, or two heads, is marked both ways."""
    ends = graph.graph
    marks: Marks = (ends == TAIL) | ((ends == ARROW) & (ends.T == ARROW))
    return marks


def stand_in_rows(inquiry: Inquiry) -> NDArray[np.float64]:
    """The library wants rows, but with our test or score it only counts their columns."""
    return np.zeros((len(inquiry.nodes), len(inquiry.nodes)))


class SessionTest(CIT_Base):  # type: ignore[misc]
    """The session's own test; on independent, complete, linear data, Fisher's z, which is quicker."""

    method = TEST

    def __init__(self, rows: object, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._p_values: dict[tuple[int, ...], float] = {}
        self._correlations = None
        if inquiry.critic.is_plain:
            columns = np.concatenate(inquiry.pooled.responses)
            self._correlations = inquiry.pooled.matrix[np.ix_(columns, columns)]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __call__(self, x: int, y: int, given: Sequence[int] = ()) -> float:
        key = (*sorted(given), x, y) if x < y else (*sorted(given), y, x)
        if (p_value := self._p_values.get(key)) is None:
            p_value = self._p_values[key] = self._p_value(key)
        return p_value

    def _p_value(self, key: tuple[int, ...]) -> float:
        """0 keeps the edge: a required one, and one that cannot be tested."""
        inquiry, (x, y) = self._inquiry, key[-2:]
        if inquiry.required[x, y] or inquiry.required[y, x]:
            return 0.0
        if self._correlations is None:
            *given, first, second = (inquiry.nodes[position] for position in key)
            p_value = inquiry.critic.test(first, second, given).p_value
            return 0.0 if isnan(p_value) else p_value
        factor, singular = dpotrf(self._correlations.take(key, 0).take(key, 1))
        freedom = inquiry.pooled.n - len(key) - 1
        if singular or freedom < 1:
            return 0.0
        shared, own = abs(float(factor[-2, -1])), float(factor[-1, -1])
        correlation = min(shared / sqrt(shared**2 + own**2), 1 - 1e-16)
        return erfc(atanh(correlation) * sqrt(freedom / 2))


register_ci_test(TEST, SessionTest)


def node_names(inquiry: Inquiry) -> list[str]:
    return [str(position) for position in range(len(inquiry.nodes))]


def directions(inquiry: Inquiry) -> Any:
    """The knowledge of which way an edge may point.

    A pair that is banned both ways is left to the output check: the library would part it untested,
    and make a collider of every neighbour that the two share.
    """
    one_way = ~inquiry.allowed & inquiry.allowed.T
    if not one_way.any():
        return None
    knowledge = BackgroundKnowledge()
    knowledge.is_forbidden = lambda source, target: one_way[int(source.get_name()), int(target.get_name())]
    return knowledge


class LocalScore:
    """Our BIC, as the library's higher-is-better local score.

    Equivalent graphs must score alike here, so relations are straight.
    """

    def __init__(self, inquiry: Inquiry) -> None:
        pooled = inquiry.pooled
        self.family_costs = FamilyCosts(replace(pooled, predictors=pooled.responses))
        self.data = stand_in_rows(inquiry)

    def score(self, child: int, parents: Sequence[int]) -> float:
        return -self.family_costs.cost(child, parents) / 2

    score_nocache = score
