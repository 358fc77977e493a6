"""The Gaussian likelihood of the encoded columns, and the BIC that searches use."""

from functools import cached_property, lru_cache

import numpy as np

from edgewise.causal.correlation_matrix import CorrelationMatrix
from edgewise.causal.dependence.score_weight import ScoreWeight
from edgewise.causal.statistics.arrays import Floats
from edgewise.causal.statistics.count_tables import CountTables
from edgewise.causal.statistics.family_model import JITTER, FamilyModel
from edgewise.causal.statistics.scores import Families
from edgewise.causal.statistics.sufficient_statistics import SufficientStatistics

_RIDGE = 1e-6
"""Keeps a family that its parents determine finite, and alike in every direction."""


class Likelihood:
    def __init__(self, statistics: SufficientStatistics) -> None:
        self._statistics = statistics
        self._has_levels = np.array([variable.type != "continuous" for variable in statistics.variables])
        self.model = FamilyModel(self.correlations)
        self._log_spread = lru_cache(maxsize=8192)(self.model.log_spread)

    def log_likelihood(self, families: Families) -> float:
        """In the variables' own units, over all rows. Levels have a probability, so theirs stops at 0."""
        per_row = self._per_row(families)
        return self._statistics.n_rows * float(
            np.where(self._has_levels, np.minimum(per_row, 0), per_row).sum()
        )

    def bic(self, families: Families) -> float:
        model, n, children = self.model, self.effective_n, range(len(families))
        parameters = sum(len(response) * (len(response) + 3) / 2 for response in model.responses)
        parameters += sum(map(model.coefficients, children, families))
        by_tables = sum(map(model.table_gain, children, families))
        penalty = sum(map(model.edge_penalty, children, families))
        return float(-2 * n * self._per_row(families).sum() + parameters * np.log(n) - by_tables + penalty)

    def _per_row(self, families: Families) -> Floats:
        """Each variable's entropy, less what its parents tell about it."""
        left: Floats = np.fromiter(map(self._log_spread, range(len(families)), families), float)
        return self._without_parents - left

    @cached_property
    def _without_parents(self) -> Floats:
        entropies = self._statistics.entropies
        spreads: Floats = np.array([self._log_spread(child, ()) for child in range(len(entropies))])
        return spreads - entropies

    @cached_property
    def effective_n(self) -> float:
        """The effective sample size of a typical pair of variables, given all the others."""
        statistics = self._statistics
        share = float(np.median(statistics.together)) / statistics.n_rows * (statistics.weights_share or 1)
        if self._weight and statistics.strata:
            share *= self._weight.share * (statistics.strata.sizes.sum() + 1) / statistics.n_rows
        return max(statistics.n_rows * share, min(statistics.n_rows, 10.0))

    @cached_property
    def _weight(self) -> ScoreWeight | None:
        statistics = self._statistics
        if not statistics.strata or len(statistics.responses) < 2:
            return None
        return ScoreWeight(
            statistics.strata, statistics.responses, statistics.clocks, statistics.clock_strata
        )

    @property
    def effective_share(self) -> float:
        return self.effective_n / self._statistics.n_rows

    @cached_property
    def correlations(self) -> CorrelationMatrix:
        statistics, weight = self._statistics, self._weight
        covariance = statistics.covariance[:-1, :-1]
        spread = np.sqrt(np.maximum(covariance.diagonal(), JITTER))
        matrix = covariance / np.outer(spread, spread)
        if statistics.forms.flexible:
            matrix /= 1 + _RIDGE
        np.fill_diagonal(matrix, 1)
        return CorrelationMatrix(
            matrix,
            statistics.responses,
            statistics.predictors,
            statistics.n_rows,
            self.effective_n,
            terms=statistics.forms.terms,
            tables=self._tables(),
            edge_penalty=weight.edge_penalty(self.effective_n, statistics.marks_groups) if weight else None,
        )

    def _tables(self) -> CountTables | None:
        codes = self._statistics.codes
        if not codes.size:
            return None
        ordered = np.array([variable.type == "ordinal" for variable in self._statistics.variables])
        sizes = (codes.max(axis=1).astype(np.int64) + 1) * self._has_levels
        return CountTables(codes, sizes, ordered, min(1.0, self.effective_n / codes.shape[1]))
