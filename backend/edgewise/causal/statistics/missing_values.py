"""Moments of rows with missing values, by expectation-maximisation (EM) with Anderson acceleration.

Each missing value counts as its expected value given the rest of its row, and its variance about that value is
added to the sums of squares. That is right when values are missing at random.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigvalsh, lapack

from edgewise.causal.statistics.arrays import Floats
from edgewise.checkpoints import checkpoint

MOST_STEPS = 60
_BATCH_CELLS = 200_000
_SMALL_STEP, _SMALL_STEP_OF_TERMS = 0.02, 0.15
"""In standard errors. A product of two rare levels can drift for ever, as no row pins it down."""
_REMEMBERED_STEPS, _LAST_STEPS = 5, 2
_CHOLESKY_FROM = 16
"""Smaller matrices are inverted faster all at once."""

Chunks = Callable[[], Iterable[Floats]]


@dataclass(frozen=True)
class MissingValueModel:
    mean: Floats
    precision: Floats

    @staticmethod
    def of(columns: Floats, n_lines: int) -> "MissingValueModel":
        """For standardised [row, column]. The first step, from unrelated columns, needs no inverses."""
        (n, width), missing = columns.shape, np.isnan(columns)
        filled = np.column_stack([np.where(missing, 0, columns), np.ones(n)])
        moments = filled.T @ filled / n + np.diag(np.append(missing.mean(axis=0), 0)) + _ridge(width, n)
        return _model_of(moments).fitted(lambda: [columns], n_lines)

    def fill(self, columns: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
        """The rows with their missing values filled in, and the weighted sum of those values' covariances."""
        width = len(self.mean)
        missing = np.isnan(columns)
        centred = np.where(missing, 0, columns - self.mean)
        pull = centred @ self.precision
        unknown = np.zeros(width * width)
        counts = missing.sum(axis=1)
        for count in np.unique(counts[counts > 0]):
            alike = np.flatnonzero(counts == count)
            for rows in np.array_split(alike, min(len(alike), 1 + len(alike) * count**2 // _BATCH_CELLS)):
                absent = (np.flatnonzero(missing[rows]) % width).reshape(len(rows), count)
                keys = absent.view(f"V{absent.itemsize * count}").ravel()
                _, first, pattern = np.unique(keys, return_index=True, return_inverse=True)
                cells = absent[first, :, None] * width + absent[first, None, :]
                halves = _half_inverses(self.precision.take(cells))
                own, pulls = halves[pattern], pull[rows[:, None], absent]
                centred[rows[:, None], absent] = (
                    -(own @ pulls[:, :, None])[:, :, 0] - (pulls[:, None] @ own)[:, 0]
                )
                halves *= np.bincount(pattern, None if weights is None else weights[rows])[:, None, None]
                unknown += np.bincount(cells.ravel(), halves.ravel(), width * width)
        half = unknown.reshape(width, width)
        return centred + self.mean, half + half.T

    def fitted(self, chunks: Chunks, n_lines: int, most_steps: int = MOST_STEPS) -> "MissingValueModel":
        """Step from this model until a step is small beside the sampling error. Terms follow the first `n_lines`."""
        moments, history = self._moments, deque[tuple[Floats, Floats]](maxlen=_REMEMBERED_STEPS)
        for _ in range(most_steps):
            after, n = _model_of(moments)._step(chunks)
            after += _ridge(len(self.mean), n)
            of_lines, of_all = (
                _size(moments, after, each) * np.sqrt(n) for each in (n_lines, len(self.mean))
            )
            if of_lines < _SMALL_STEP and of_all < _SMALL_STEP_OF_TERMS:
                break
            history.append((moments, after))
            moments = _extrapolated(history)
        return _model_of(after)

    def less_biased(self, columns: Floats) -> "MissingValueModel":
        """After a few steps without the ridge.

        The ridge acts as an error of measurement, so that the effects of a common cause seem to be associated. These
        steps undo that where the rows say much, and are too few to overfit where they say little.
        """
        model = self
        for _ in range(_LAST_STEPS):
            model = _model_of(model._step(lambda: [columns])[0] + _ridge(len(self.mean), np.inf))
        return model

    @property
    def _moments(self) -> Floats:
        """The mean products of the columns and, last, a column of ones."""
        mean = np.append(self.mean, 1)
        return np.asarray(np.pad(np.linalg.inv(self.precision), (0, 1)) + np.outer(mean, mean))

    def _step(self, chunks: Chunks) -> tuple[Floats, int]:
        """The moments that this model expects of the rows, and their number."""
        width = len(self.mean)
        n, sums = 0, np.zeros((width + 1, width + 1))
        for chunk in chunks():
            checkpoint()
            filled, unknown = self.fill(chunk)
            n += len(filled)
            sums[:-1, :-1] += filled.T @ filled + unknown
            sums[-1] = sums[:, -1] = sums[-1] + np.append(filled.sum(axis=0), len(filled))
        return sums / n, n


def _ridge(width: int, n: float) -> Floats:
    """With few rows a column, the likelihood peaks at a singular matrix that is sure of every missing value."""
    return np.pad((1e-8 + (width / n) ** 2) * np.eye(width), (0, 1))


def _model_of(moments: Floats) -> MissingValueModel:
    # By its root, so that it is symmetric and positive definite even where one column is the sum of others.
    root = lapack.dtrtri(np.linalg.cholesky(_covariance(moments)), lower=True)[0]
    return MissingValueModel(moments[-1, :-1], root.T @ root)


def _covariance(moments: Floats) -> Floats:
    return moments[:-1, :-1] - np.outer(moments[-1, :-1], moments[-1, :-1])


def _half_inverses(matrices: Floats) -> Floats:
    """Matrices that, with their transposes, add up to the inverses of these positive definite ones."""
    size = matrices.shape[1]
    if size < _CHOLESKY_FROM:
        return np.linalg.inv(matrices) / 2
    for each in matrices:
        each[:] = lapack.dpotri(
            lapack.dpotrf(each.T, lower=True, overwrite_a=True)[0], lower=True, overwrite_c=True
        )[0].T
    matrices[:, range(size), range(size)] /= 2
    return matrices


def _size(before: Floats, after: Floats, width: int) -> float:
    """The root mean square change of the first columns' covariances, once they are whitened."""
    step = np.linalg.solve(*(_covariance(each)[:width, :width] for each in (before, after))) - np.eye(width)
    return float(np.sqrt(abs(np.sum(step * step.T))) / width)


def _extrapolated(history: Sequence[tuple[Floats, Floats]]) -> Floats:
    """The mixture of the last steps' results whose steps cancel best, as far as it stays near the last result."""
    before, after = np.array(history).swapaxes(0, 1)
    steps = np.linalg.inv(after[-1]) @ (after - before)
    products = np.tensordot(steps, steps.mT, ((1, 2), (1, 2)))
    shares = np.linalg.solve(products + 1e-6 * np.diag(products.diagonal()), np.ones(len(steps)))
    leap = np.tensordot(shares / shares.sum(), after, 1) - after[-1]
    # No variance may change by more than half, so the moments stay positive definite.
    largest = np.abs(eigvalsh(leap, after[-1])).max()
    return np.asarray(after[-1] + leap / max(2 * largest, 1))
