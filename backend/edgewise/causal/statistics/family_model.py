"""How a variable depends on its parents: the columns that they act through, and what those leave of it."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from math import log
from threading import Lock

import numpy as np
from cachetools import LRUCache
from scipy.linalg.lapack import dposv
from scipy.sparse import lil_array

from edgewise.causal.correlation_matrix import CorrelationMatrix
from edgewise.causal.precompiled import array_of, compiled_for
from edgewise.causal.statistics.arrays import Flags, Floats, Ints
from edgewise.causal.statistics.forms import Term
from edgewise.causal.statistics.partial_regression import JITTER
from edgewise.causal.statistics.term_selection import TINY, TermSelection

__all__ = ["JITTER", "TINY", "FamilyModel", "Parents", "log_det", "log_variances", "solve"]

_KEPT_FAMILIES = 20_000

Parents = tuple[int, ...]


class FamilyModel:
    """The regression of a child's columns on its parents' and on the terms that it needs of them.

    Scores, BIC, searches and plots all take a family's columns from here. Variables go by position.
    """

    def __init__(self, correlations: CorrelationMatrix) -> None:
        self.matrix = np.ascontiguousarray(correlations.matrix)
        self.responses = [list(map(int, columns)) for columns in correlations.responses]
        self.predictors = [list(map(int, columns)) for columns in correlations.predictors]
        self.tables = correlations.tables
        self._n = correlations.effective_n
        self._edge_penalty = correlations.edge_penalty
        self._open: list[list[Term]] = [[] for _ in self.responses]
        for term in correlations.terms:
            for child in term.children:
                self._open[child].append(term)
        self._selections = {
            child: TermSelection(self.matrix, self._n, self.responses[child], terms)
            for child, terms in enumerate(self._open)
            if terms
        }
        self.acts_through = np.zeros((len(self.predictors), len(self.matrix)), dtype=bool)
        for variable, columns in enumerate(self.predictors):
            self.acts_through[variable, columns] = True
        self._terms: LRUCache[tuple[int, Parents], tuple[Term, ...]] = LRUCache(_KEPT_FAMILIES)
        self._lock = Lock()
        self._table_gain = lru_cache(maxsize=_KEPT_FAMILIES)(self._gain_of_table)

    def is_straight(self, child: int) -> bool:
        """Whether it takes no term, whatever its parents."""
        return not self._open[child]

    def has_table(self, variable: int) -> bool:
        return self.tables is not None and bool(self.tables.sizes[variable])

    def terms(self, child: int, parents: Sequence[int]) -> tuple[Term, ...]:
        """Forward selection by BIC, among the terms of these parents that the screening left to the child."""
        if not self._open[child]:
            return ()
        family = child, tuple(sorted(parents))
        with self._lock:
            terms = self._terms.get(family)
        if terms is None:
            within = set(parents).issuperset
            usable = any(within(term.variables) for term in self._open[child])
            terms = self._remember(family, self._chosen(child, parents, [])[0]) if usable else ()
        return terms

    def lines(self, parents: Sequence[int]) -> list[int]:
        """The columns through which the parents always act."""
        return [column for parent in parents for column in self.predictors[parent]]

    def columns(self, child: int, parents: Sequence[int]) -> list[int]:
        """The columns that the child is regressed on: the parents' own, then the terms'."""
        return self.lines(parents) + _columns(self.terms(child, parents))

    def reshaping(self, child: int, parents: Sequence[int]) -> list[int]:
        """The variables whose joining the parents, or leaving them, changes the family's terms."""
        if not self._open[child]:
            return []
        others = [other for other in range(len(self.responses)) if other != child]
        chosen = self._chosen(child, parents, others)
        # Whichever of these edits comes next, its family's terms are known.
        for other, taken in zip(others, chosen[1:], strict=True):
            self._remember((child, tuple(sorted({other}.symmetric_difference(parents)))), taken)
        return list(compress(others, (chosen[1:] != chosen[0]).any(axis=1)))

    def residual(self, child: int, given: list[int]) -> Floats | None:
        """The covariance that the columns `given` leave of the child. None where they are collinear."""
        block, k = self._block(given + self.responses[child]), len(given)
        if not given:
            return block
        coefficients = solve(block[:k, :k], block[:k, k:])
        return None if coefficients is None else block[k:, k:] - block[k:, :k] @ coefficients

    def residual_association(self, families: Sequence[Parents]) -> Floats:
        """[variable, variable]: the squared covariances of what their parents' lines leave, a rough guide to a test."""
        starts = np.cumsum([0, *map(len, self.responses)])
        weights = lil_array((len(self.matrix), starts[-1]))
        for child, parents in enumerate(families):
            given, own, places = (
                self.lines(parents),
                self.responses[child],
                np.arange(*starts[child : child + 2]),
            )
            weights[own, places] = 1
            if given and (slopes := solve(self._block(given), self.matrix[np.ix_(given, own)])) is not None:
                weights[np.array(given)[:, None], places] = -slopes
        by_column = weights.tocsc()
        squares = np.asarray(by_column.T @ self.matrix @ by_column) ** 2
        return np.add.reduceat(np.add.reduceat(squares, starts[:-1], axis=0), starts[:-1], axis=1)

    def log_spread(self, child: int, parents: Sequence[int]) -> float:
        """Half the log determinant of the residual covariance, finite also for collinear parents."""
        given = self.columns(child, parents)
        block = self._block(given + self.responses[child])
        factor = np.linalg.cholesky(block + JITTER * np.eye(len(block)))
        return float(np.log(factor.diagonal()[len(given) :]).sum())

    def coefficients(self, child: int, parents: Sequence[int]) -> int:
        return len(self.responses[child]) * len(self.columns(child, parents))

    def edge_penalty(self, child: int, parents: Sequence[int]) -> float:
        """By how much BIC rises for parents that, with this child, have few effective rows."""
        return (
            0.0 if self._edge_penalty is None else 2 * float(self._edge_penalty[child, list(parents)].sum())
        )

    def table_gain(self, child: int, parents: Sequence[int]) -> float:
        """By how much BIC falls when counts, not a Gaussian, judge a child with levels on its parents with levels."""
        if not self.has_table(child):
            return 0.0
        return self._table_gain(child, tuple(sorted(filter(self.has_table, parents))))

    def _gain_of_table(self, child: int, parents: Parents) -> float:
        assert self.tables
        fit = 2 * self._n * (self.log_spread(child, ()) - self.log_spread(child, parents))
        return (
            2 * self.tables.evidence(child, parents) - fit + log(self._n) * self.coefficients(child, parents)
        )

    def _chosen(self, child: int, parents: Sequence[int], toggled: list[int]) -> Flags:
        """[family, term]: for these parents, and then with each of `toggled` joining or leaving them."""
        own, lines = np.zeros(len(self.responses), dtype=bool), self.acts_through[list(parents)].any(axis=0)
        own[list(parents)] = True
        families = np.vstack([own, own ^ (np.array(toggled)[:, None] == np.arange(len(own)))])
        return self._selections[child].chosen(
            families, np.vstack([lines, lines ^ self.acts_through[toggled]])
        )

    def _remember(self, family: tuple[int, Parents], chosen: Flags) -> tuple[Term, ...]:
        terms = tuple(map(self._open[family[0]].__getitem__, chosen.nonzero()[0]))
        with self._lock:
            self._terms[family] = terms
        return terms

    def _block(self, columns: list[int]) -> Floats:
        return self.matrix.take(columns, 0).take(columns, 1)


def _columns(terms: Sequence[Term]) -> list[int]:
    return [column for term in terms for column in term.columns]


def solve(covariance: Floats, right: Floats) -> Floats | None:
    """None where the columns are collinear. LAPACK is called directly, as numpy's checks cost more."""
    factor, solution, failed = dposv(covariance, right)
    return None if failed or min(factor.diagonal().tolist()) ** 2 < TINY else solution


@compiled_for(array_of(np.float64, 2), array_of(np.int64, 1))
def log_variances(covariance: Floats, columns: Ints) -> Floats:
    """What the others leave of the last column, with each of them left out in turn and then with none.

    Empty where the columns are collinear. One inverse holds it all, and a search asks for thousands.
    """
    swept = np.empty((len(columns), len(columns)))
    for one, other in np.ndindex(swept.shape):
        swept[one, other] = covariance[columns[one], columns[other]]
    for pivot in range(len(columns)):
        left = swept[pivot, pivot]
        if not left >= TINY:
            return np.empty(0)
        row = swept[pivot].copy()
        for one, other in np.ndindex(swept.shape):
            swept[one, other] -= row[one] / left * row[other]
        for other, shared in enumerate(row):
            swept[pivot, other] = swept[other, pivot] = shared / left
        swept[pivot, pivot] = -1 / left
    kept = np.maximum(1 - swept[-1] ** 2 / (np.diag(swept) * swept[-1, -1]), TINY)
    kept[-1] = 1
    logs: Floats = np.log(left / kept)
    return logs


def log_det(covariance: Floats) -> float:
    if len(covariance) == 1:
        return log(max(covariance[0, 0], TINY))
    return float(np.log(np.maximum(np.linalg.eigvalsh(covariance), TINY)).sum())
