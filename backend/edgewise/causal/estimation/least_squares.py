"""Weighted least squares on whitened columns, with HC3 influence (MacKinnon & White, 1985)."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from edgewise.causal.estimation.influence import Estimate
from edgewise.causal.statistics.arrays import Floats, Ints
from edgewise.causal.statistics.encoding import whitening
from edgewise.checkpoints import checkpoint


class Design:
    """Blocks of [row, column], as `matrix` [column, row]: ones, then uncorrelated columns of variance 1.

    Redundant columns drop out. The weights must average 1. `fixed_groups` are clusters that the columns tell apart.
    The jackknife leaves those out whole, so their means are no part of a row's `leverage`.
    """

    def __init__(self, blocks: Sequence[Floats], weights: Floats, fixed_groups: Ints | None = None) -> None:
        checkpoint()
        self._fixed_groups = fixed_groups
        self.weights, self.n_rows = weights, len(weights)
        ends = np.cumsum([0, *(block.shape[1] for block in blocks)])
        self.spans = list(map(slice, ends[:-1], ends[1:]))
        columns = np.empty((ends[-1], self.n_rows))
        for span, block in zip(self.spans, blocks, strict=True):
            columns[span] = block.T
        self.means = columns @ weights / self.n_rows
        columns -= self.means[:, None]
        weighted = columns if weights.min() == 1 else columns * weights
        self.covariance = weighted @ columns.T / self.n_rows
        self.whitening = whitening(self.covariance)
        self.matrix = np.empty((1 + self.whitening.shape[1], self.n_rows))
        self.matrix[0] = 1
        np.matmul(self.whitening.T, columns, out=self.matrix[1:])

    @cached_property
    def leverage(self) -> Floats:
        leverage = np.einsum("pn,pn->n", self.matrix, self.matrix) * self.weights / self.n_rows
        if (groups := self._fixed_groups) is not None:
            leverage -= self.weights / np.bincount(groups, self.weights)[groups]
        return np.asarray(leverage)

    def gradient(self, change: Floats, block: int = 0) -> Floats | None:
        """What changing a block's columns by so much adds to a prediction, for each coefficient.

        None if the other columns determine that change, so that the rows cannot show its effect.
        """
        whole = np.zeros(len(self.covariance))
        start = self.spans[block].start
        whole[start : start + len(change)] = change
        direction = whole @ self.whitening
        lost = whole - self.covariance @ self.whitening @ direction
        return None if np.linalg.norm(lost) > 1e-4 * np.linalg.norm(whole) else np.append(0.0, direction)


class LeastSquares:
    def __init__(self, design: Design, response: Floats) -> None:
        self.design = design
        self.coefficients = design.matrix @ (design.weights * response) / design.n_rows
        self.residuals = response - self.coefficients @ design.matrix
        self.unexplained = float(design.weights @ self.residuals**2 / design.n_rows)

    @cached_property
    def _scores(self) -> Floats:
        design = self.design
        return np.asarray(design.weights * self.residuals / np.maximum(1 - design.leverage, 0.01))

    def estimate(self, gradient: Floats) -> Estimate:
        """The linear function of the coefficients that has this gradient."""
        influence = gradient / self.design.n_rows @ self.design.matrix
        influence *= self._scores
        return Estimate(float(gradient @ self.coefficients), influence, len(gradient))

    def slopes(self, block: int) -> Floats:
        """The coefficients of a block's own columns."""
        return np.asarray(self.design.whitening[self.design.spans[block]] @ self.coefficients[1:])


class TwoStage(LeastSquares):
    """Two-stage least squares. Block 0 is `endogenous`, as the instruments and the covariates predict it."""

    def __init__(
        self,
        endogenous: Floats,
        instruments: Floats,
        covariates: Sequence[Floats],
        response: Floats,
        weights: Floats,
    ) -> None:
        first = Design([instruments, *covariates], weights).matrix
        predicted = first.T @ (first @ (weights[:, None] * endogenous)) / len(weights)
        super().__init__(Design([predicted, *covariates], weights), response)
        self.residuals -= (endogenous - predicted) @ self.slopes(0)


def typical_noises(residuals: Floats) -> Floats:
    """A few equally likely values, to average a function of the noise over."""
    return np.quantile(residuals, (np.arange(7) + 0.5) / 7)
