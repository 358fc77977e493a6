"""A few rows, on which the search for the reference graph sees how each family's noise is distributed."""

from typing import NamedTuple, Self

import numpy as np

from edgewise.causal.statistics.arrays import Flags, Floats, Ints, thinned

MOST_ROWS = 1_000


class NoiseRows(NamedTuple):
    """`rows` are [column, row] and centred. Only `numbers` have a noise whose distribution counts.

    `dither` [variable, row] spreads tied values over the gap around them, or a count would have the least entropy
    with no parents at all.
    """

    rows: Floats
    dither: Floats
    numbers: Flags

    @classmethod
    def of(cls, rows: Floats, own_columns: Ints, numbers: Flags) -> Self:
        rows = rows - rows.mean(axis=1, keepdims=True)
        return cls(rows, np.array([_dither(values) for values in rows[own_columns]]), numbers)

    @classmethod
    def none(cls, count: int) -> Self:
        return cls(np.zeros((0, 0)), np.zeros((count, 0)), np.zeros(count, bool))

    def few(self) -> "NoiseRows":
        """As many as a histogram needs."""
        some = thinned(self.rows.shape[1], MOST_ROWS)
        return NoiseRows(self.rows.take(some, axis=1), self.dither.take(some, axis=1), self.numbers)


def uniforms(count: int, seed: int) -> Floats:
    """The same on every machine and version of numpy."""
    return np.asarray(np.random.PCG64(seed).random_raw(count) / 2.0**64)


def _dither(values: Floats) -> Floats:
    distinct, place, counts = np.unique(values.round(9), return_inverse=True, return_counts=True)
    if len(distinct) < 2:
        return np.zeros(len(values))
    evenly = uniforms(len(values), seed=0) - 0.5
    # It turns with the column, so that negating a column changes nothing.
    return np.asarray(
        (np.gradient(distinct) * (counts > 1))[place] * evenly * np.copysign(1, np.sum(values**3))
    )
