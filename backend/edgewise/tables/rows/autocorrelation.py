"""How alike neighbouring rows are, once the file's sort keys are allowed for."""

from collections.abc import Mapping
from math import sqrt
from typing import NamedTuple

import numpy as np

from edgewise.tables.columns import combinations
from edgewise.tables.rows.likeness import centred
from edgewise.tables.rows.sorting import IN_ORDER, Sorting
from edgewise.tables.table import Floats, Rows
from edgewise.tables.variables import mid_ranks

FURTHER_LAG = 6
FADING = 0.8
"""A correlation fades if neighbours differ by less than this share of what rows further apart do."""


def lag_correlation(values: Floats, run: Rows, lag: int = 1) -> float:
    """Correlate each row with an earlier one, where both are present and of one run."""
    before, after = values[:-lag], values[lag:]
    pairs = np.isfinite(before + after) & (run[:-lag] == run[lag:])
    if np.count_nonzero(pairs) < 3:
        return 0
    if not pairs.all():
        before, after = before[pairs], after[pairs]
    before, after = before - before.mean(), after - after.mean()
    spread = np.linalg.norm(before) * np.linalg.norm(after)
    return float(before @ after / spread) if spread else 0


def noticeable(n_rows: int, errors: float = 4) -> float:
    """The lag-1 correlation that is neither negligible nor chance."""
    return max(0.2, errors / sqrt(n_rows))


class Autocorrelation(NamedTuple):
    """A column's lag-1 correlation beyond what sorting explains, and whether it fades with distance."""

    correlation: float
    fades: bool


def autocorrelation(values: Floats, sorting: Sorting) -> Autocorrelation:
    cell, steps = sorting.cell, np.diff(values)
    left = values = mid_ranks(values)
    if sorting.last is not None:
        if _trends_apart(steps, np.diff(sorting.last)):
            return Autocorrelation(1, True)
        # A line in each of a few stretches stands for any smooth relation with the key.
        length = 2 * len(cell) ** (2 / 3)
        cell = combinations([cell.astype(np.float64), np.arange(len(cell)) // length])
        key = np.where(np.isnan(values), 0, np.nan_to_num(mid_ranks(sorting.last)))
        key = np.nan_to_num(centred(np.where(np.isnan(values), np.nan, key), cell))
        slopes = np.bincount(cell, key * np.nan_to_num(values)) / np.maximum(np.bincount(cell, key**2), 1e-12)
        left = values - slopes[cell] * key
    left = centred(left, cell)
    if np.nansum(left**2) <= 1e-3 * np.nansum(centred(values, np.zeros_like(cell)) ** 2):
        return Autocorrelation(0, False)
    near, far = (lag_correlation(left, cell, lag) for lag in (1, FURTHER_LAG))
    return Autocorrelation(near, 1 - near < FADING * (1 - far))


def autocorrelated(columns: Mapping[str, Autocorrelation], n_rows: int) -> dict[str, Autocorrelation]:
    """The columns whose neighbours are alike. Where half of them agree, each needs less evidence."""
    weakly = {name: each for name, each in columns.items() if each.correlation > noticeable(n_rows, 2.5)}
    if 2 * len(weakly) >= len(columns):
        return weakly
    return {name: each for name, each in weakly.items() if each.correlation > noticeable(n_rows)}


def _trends_apart(steps: Floats, key_steps: Floats) -> bool:
    """Whether a column rises or falls as steadily as the key, by steps of its own: a trend, not a transform."""
    both = np.isfinite(steps + key_steps)
    steps, key_steps = steps[both], key_steps[both]
    if len(steps) < 8 or min(np.mean(key_steps != 0), max(np.mean(steps > 0), np.mean(steps < 0))) < IN_ORDER:
        return False
    # A transform's steps follow the key's or, if those are all alike, one another.
    sizes, others = np.abs(steps), np.abs(key_steps)
    if np.ptp(others) < 0.15 * others.max():
        sizes, others = sizes[1:], sizes[:-1]
    if np.ptp(sizes) <= 0.15 * sizes.max() or not np.ptp(others):
        return False
    return bool(np.corrcoef(mid_ranks(sizes), mid_ranks(others))[0, 1] < 0.7)
