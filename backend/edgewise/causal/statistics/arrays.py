"""Array types, and ways to pick from arrays and to sum them up."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Objects = NDArray[np.object_]


def padded_indices(chosen: Flags, padding: int) -> Ints:
    """Each row's True positions, filled up to the longest row's length with `padding`."""
    rows, columns = np.divmod(np.flatnonzero(chosen), chosen.shape[1])
    counts = np.bincount(rows, minlength=len(chosen))
    filled = np.arange(counts.max(initial=0)) < counts[:, None]
    indices = np.full(filled.shape, padding)
    indices[filled] = columns
    return indices


def largest(values: Floats) -> float:
    """In size."""
    return float(max(values.max(), -values.min()))


def standard_deviation(values: Floats) -> float:
    """As `values.std()`, in half the time."""
    centred = values - values.mean()
    return float(np.sqrt(np.einsum("i,i", centred, centred) / len(values)))


def thinned(count: int, most: int) -> Ints:
    """At most `most` of `count` positions, in order. Random, as a stride would lock on to a daily cycle."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def largest_first(sizes: Floats, limit: int | None = None) -> Ints:
    """Positions by falling size, NaN last."""
    return np.argsort(-sizes)[:limit]
