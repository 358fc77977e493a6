"""BIC of one child with its parents, and of every addition and removal, from the correlation matrix."""

from collections.abc import Sequence
from math import log

import numpy as np

from edgewise.causal.correlation_matrix import CorrelationMatrix
from edgewise.causal.statistics.arrays import Floats
from edgewise.causal.statistics.family_model import TINY, FamilyModel, log_det, log_variances, solve

UNFIT = 1e10
"""Dearer than any family, yet finite: if knowledge requires such a family, the rest can still be compared."""


class LocalScore:
    """Variables go by position. A family costs n log det(residual covariance) + log n a coefficient.

    That is less what its table of counts gains, where the child and some parents have levels.
    """

    def __init__(self, correlations: CorrelationMatrix) -> None:
        self._n = correlations.effective_n
        self._price = log(self._n)
        self._edge_penalty = correlations.edge_penalty
        self._model = FamilyModel(correlations)
        self._matrix = self._model.matrix
        self._responses, self._predictors = self._model.responses, self._model.predictors
        self._widths = np.array([len(columns) for columns in self._predictors])
        self._firsts = np.array([columns[0] for columns in self._predictors])
        self._wide = np.flatnonzero(self._widths > 1).tolist()
        # With nearly as many parents as rows anything fits, and BIC would call that a discovery.
        self._most_columns = correlations.n // 2
        self._alone = [2 * self._n * self._model.log_spread(child, ()) for child in range(len(self._widths))]
        self._with_levels = set(filter(self._model.has_table, range(len(self._widths))))
        straight = filter(self._model.is_straight, range(len(self._widths)))
        self._plain = set(straight) - self._with_levels if self._edge_penalty is None else set()

    def cost(self, child: int, parents: Sequence[int]) -> float:
        """Lower is better; `UNFIT` where the parents are collinear, or too many for the rows."""
        model = self._model
        if model.tables and all(map(model.has_table, (child, *parents))):
            return (
                self._alone[child]
                - 2 * model.tables.evidence(child, parents)
                + model.edge_penalty(child, parents)
            )
        given = model.columns(child, parents)
        if (residual := self._residual(child, given)) is None:
            return UNFIT
        cost = self._n * log_det(residual) + self._price * len(residual) * len(given)
        return cost - model.table_gain(child, parents) + model.edge_penalty(child, parents)

    def r_squared(self, child: int, parents: Sequence[int]) -> float:
        residual = self._residual(child, self._model.columns(child, parents))
        return 0.0 if residual is None else 1 - float(residual.trace()) / len(residual)

    def cost_and_removals(self, child: int, parents: Sequence[int]) -> tuple[float, list[float]]:
        """The cost, and by how much it falls when each parent leaves."""
        if child in self._plain:
            columns = self._model.lines(parents) + self._responses[child]
            if len(columns) == len(parents) + 1 <= self._most_columns and (
                logs := log_variances(self._matrix, np.array(columns)).tolist()
            ):
                n, price, own = self._n, self._price, logs.pop()
                return price * len(parents) + n * own, [price - n * (each - own) for each in logs]
        cost = self.cost(child, parents)
        return cost, [
            cost - self.cost(child, [other for other in parents if other != parent]) for parent in parents
        ]

    def additions(self, child: int, parents: Sequence[int]) -> Floats:
        """By how much the cost falls when each variable joins the parents. Minus infinity where it cannot."""
        if len(self._with_levels) == len(self._widths):
            gains, others = np.full(len(self._widths), -np.inf), self._with_levels
        else:
            gains, others = (
                self._additions_of_lines(child, parents),
                set(self._model.reshaping(child, parents)),
            )
            others |= self._with_levels if child in self._with_levels else set()
        if others := others.difference(parents, [child]):
            cost = self.cost(child, parents)
            for other in others:
                gains[other] = cost - self.cost(child, [*parents, other])
        return gains

    def _additions_of_lines(self, child: int, parents: Sequence[int]) -> Floats:
        """With the family's terms kept as they are, and no table."""
        matrix, own, given = self._matrix, self._responses[child], self._model.columns(child, parents)
        rows = matrix.take(given, 0)
        solved = solve(rows.take(given, 1), rows) if given else rows
        if solved is None:
            return np.full(len(self._widths), -np.inf)
        # What the parents leave of every column's variance, and of its covariance with the child.
        left = matrix.diagonal() - (rows * solved).sum(axis=0)
        shared = matrix.take(own, 0) - rows.take(own, 1).T @ solved
        residual = shared.take(own, 1)
        precision = 1 / np.maximum(residual, TINY) if len(own) == 1 else np.linalg.pinv(residual, TINY)

        explained = (shared * (precision @ shared)).sum(axis=0) / np.maximum(left, TINY)
        fit = -np.log(np.maximum(1 - explained, TINY / max(residual.trace(), TINY)))
        fit[left < TINY] = -np.inf
        fit = fit[self._firsts]
        for other in self._wide:
            if other != child and other not in parents:
                columns = self._predictors[other]
                block = matrix[np.ix_(columns, columns)] - rows[:, columns].T @ solved[:, columns]
                if (weights := solve(block, shared[:, columns].T)) is None:
                    fit[other] = -np.inf
                else:
                    fit[other] = log_det(residual) - log_det(residual - shared[:, columns] @ weights)
        gains: Floats = self._n * fit - self._price * len(own) * self._widths
        if self._edge_penalty is not None:
            gains -= 2 * self._edge_penalty[child]
        gains[self._widths > self._most_columns - len(given)] = -np.inf
        gains[[child, *parents]] = -np.inf
        return gains

    def _residual(self, child: int, given: list[int]) -> Floats | None:
        return self._model.residual(child, given) if len(given) <= self._most_columns else None
