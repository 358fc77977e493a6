"""One end of a test on rows: its residuals, summed by pattern so that few passes over the rows are needed."""

from functools import cache, cached_property
from typing import NamedTuple, Self

import numpy as np

from edgewise.causal.statistics.arrays import Floats, Ints
from edgewise.causal.statistics.encoding import whitening
from edgewise.causal.statistics.residuals import Design, ResidualFits


class Triangle(NamedTuple):
    """The upper triangle of a symmetric matrix, and each cell's place in it."""

    row: Ints
    column: Ints
    places: Ints


@cache
def triangle(size: int) -> Triangle:
    row, column = np.triu_indices(size)
    places = np.zeros((size, size), np.int64)
    places[row, column] = places[column, row] = np.arange(len(row))
    return Triangle(row, column, places)


class End:
    """A variable's residuals on the rows that have it, the `other` end and all that is held fixed."""

    def __init__(
        self, fits: ResidualFits, position: int, other: int, given: Design, terms: tuple[int, ...]
    ) -> None:
        self._patterns = fits.patterns(given)
        self.rows = rows = fits.shared_rows(position, other, given.variables)
        self._pattern = self.on_rows(self._patterns.of_row)
        self.counts = self._patterns.sizes_among(rows)
        own = fits.shared_rows(position, position, given.variables)
        self._fitted_on = self.counts if len(own) == len(rows) else self._patterns.sizes_among(own)
        self.residuals = fits.residuals(position, given, terms)
        is_number, is_separated = fits.variables[position].type == "continuous", False
        if not is_number:
            self.classes = self.on_rows(fits.classes(position))
            probabilities = fits.probabilities(position, given)
            by_class = fits.class_counts(position, other, given.variables)
            is_separated = _is_separated(probabilities, by_class)
        # By [column, pattern], the sums of what was observed, and of the residuals.
        self.sums = by_class if self.residuals.is_category else self.summed(self._pattern, len(self.counts))
        self.deviations = self.sums - self.residuals.expected * self.counts
        self.axes = whitening(residual_products(self, self) / len(rows))
        """The map to uncorrelated residuals of variance 1."""
        self.units = self.axes if is_number else np.eye(len(self.axes))
        """A number's residuals get unit variance, so that V counts expected rows. Levels' stay as they are."""
        self.varies = bool(self.axes.size) and not is_separated

    def weights(self, other: Self) -> Floats:
        """[pattern]: its rows, and more in a stratum, whose own fit makes its covariances too small.

        With no missing values this is Mantel and Haenszel's n² / (n - 1).
        """
        if not self._patterns.are_strata:
            return self.counts.astype(float)
        free = np.maximum((self._fitted_on - 1) * (other._fitted_on - 1), 1)
        return np.asarray(self.counts * (1 + (self.counts - 1) / free))

    def on_rows(self, values: np.ndarray) -> np.ndarray:
        return values if values.shape[-1] == len(self.rows) else values.take(self.rows, axis=-1)

    def summed(self, group: Ints, groups: int) -> Floats:
        """[column, group], of what was observed, for a group of each row."""
        if self.residuals.is_category:
            return _cross_table(self.classes, len(self.residuals.expected), group, groups)
        return np.array(
            [np.bincount(group, column, groups) for column in self.on_rows(self.residuals.observed)]
        )

    @property
    def left(self) -> Floats:
        """[column, row], in `units`."""
        return np.asarray(self.units.T @ self.residuals.at(self.rows, self._patterns))

    @cached_property
    def distances(self) -> Floats:
        """[row]: the squared Mahalanobis length of its residuals."""
        return np.asarray(np.square(self.axes.T @ self.residuals.at(self.rows, self._patterns)).sum(axis=0))

    def covariance(self, part: slice, precision: type = float) -> Floats:
        """[upper triangle, pattern], in `units`, for a slice of the patterns."""
        if not self.residuals.is_category:
            return self._mean_squares[:, part].astype(precision)
        probabilities: Floats = self.residuals.expected[:, part].astype(precision)
        row, column, places = triangle(len(probabilities))
        covariance: Floats = (-probabilities).take(row, axis=0)
        covariance *= probabilities.take(column, axis=0)
        covariance[places.diagonal()] += probabilities
        return covariance

    @cached_property
    def _mean_squares(self) -> Floats:
        if self.residuals.variance is not None:
            return self.residuals.variance[None]
        left = self.left
        row, column, _ = triangle(len(left))
        sums = [
            np.bincount(self._pattern, left[i] * left[j], len(self.counts))
            for i, j in zip(row, column, strict=True)
        ]
        return np.asarray(np.array(sums) / np.maximum(self.counts, 1))

    @cached_property
    def spectrum(self) -> tuple[Floats, Floats]:
        """The eigenvalues and eigenvectors of the first pattern's covariance."""
        return np.linalg.eigh(self.covariance(slice(1))[triangle(self.units.shape[1]).places, 0])


def _cross_table(first: Ints, rows: int, second: Ints, columns: int) -> Floats:
    return (
        np.bincount(first * columns + second, minlength=rows * columns).reshape(rows, columns).astype(float)
    )


def _is_separated(probabilities: Floats, counts: Floats) -> bool:
    """Whether the given variables tell the class of all but a hundredth of the rows that a guess misses."""
    told = probabilities == probabilities.max(axis=0)
    told &= told.sum(axis=0) == 1
    sizes = counts.sum(axis=1)
    return bool(sizes.sum() - counts[told].sum() <= 0.01 * (sizes.sum() - sizes.max()))


def residual_products(x: End, y: End) -> Floats:
    """[x's column, y's column]: the sum over the rows of (observed - expected) for x, times the same for y."""
    if y is x and x.residuals.is_category:
        observed = np.diag(x.sums.sum(axis=1))
    elif y.residuals.is_category:
        observed = x.summed(y.classes, len(y.residuals.expected))
    elif x.residuals.is_category:
        observed = y.summed(x.classes, len(x.residuals.expected)).T
    else:
        observed = x.on_rows(x.residuals.observed) @ y.on_rows(y.residuals.observed).T
    return np.asarray(observed - x.sums @ y.residuals.expected.T - x.residuals.expected @ y.deviations.T)
