"""A typed table whose columns are fetched one at a time."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgewise.tables.description import Description

Floats = NDArray[np.float64]
Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]

DAY = 86_400
BARS = 24
PROFILE_ROWS = 5000
THREADS = min(4, os.cpu_count() or 1)
"""For work on columns side by side."""


@dataclass(frozen=True, eq=False)
class Cells:
    """A column's cells as numbers, NaN where missing: with `levels` the index of the level, and for
    a time the seconds since 1970."""

    values: Floats
    levels: tuple[str, ...] | None = None
    is_time: bool = False

    def spell(self, value: float) -> str:
        """Give one of the values as a person would write it."""
        if np.isnan(value):
            return ""
        if self.levels is not None:
            return self.levels[int(value)]
        return spell_time(value) if self.is_time else spell_number(value)

    def take(self, rows: Rows | Mask | slice) -> "Cells":
        return Cells(self.values[rows], self.levels, self.is_time)


@dataclass(frozen=True, eq=False)
class Table:
    description: Description
    cells: Callable[[str], Cells]


def spell_number(value: float) -> str:
    return f"{value + 0.0:.15g}"


def spell_time(seconds: float) -> str:
    unit: Any = "D" if seconds % DAY == 0 else "m" if seconds % 60 == 0 else "s"
    return str(np.datetime64(int(seconds), "s").astype(f"datetime64[{unit}]")).replace("T", " ")


def histogram(some: Floats, low: float, high: float, n_values: int) -> list[int]:
    """Count in equal steps from `low` to `high`, scaled from `some` values up to all.

    Where the values lie on a grid, as whole numbers do, each bar spans equally many of its points. Otherwise some bars
    would span none, or one more than their neighbours.

    >>> histogram(np.array([3.0, 4, 4, 6]), 3, 6, 4)
    [1, 2, 0, 1]
    """
    offsets = np.append(some, high) - low
    if (places := _places_on_a_grid(offsets)) is None:
        bars, n_bars = np.minimum(offsets / (high - low) * BARS, BARS - 1).astype(np.int64), BARS
    else:
        bars = places // (places[-1] // BARS + 1)
        n_bars = bars[-1] + 1
    counts = np.bincount(bars[:-1], minlength=n_bars) * (n_values / len(some))
    return list(np.rint(counts).astype(int).tolist())


def _places_on_a_grid(offsets: Floats) -> Rows | None:
    """Only a grid of up to two decimals is looked for. The last offset is the largest."""
    hundredths = 100 * offsets
    whole = np.rint(hundredths)
    if whole[-1] > 2**53 or (np.abs(hundredths - whole) > 1e-4 * min(1, hundredths[-1])).any():
        return None
    places = whole.astype(np.int64)
    return np.asarray(places // max(1, np.gcd.reduce(places)))


@lru_cache(maxsize=8)
def evenly(n_rows: int, most: int) -> Rows:
    """Pick at most `most` rows from all over a table, by chance so that no daily cycle is favoured."""
    if n_rows <= most:
        return np.arange(n_rows)
    return (
        np.arange(most) * (n_rows / most) + np.random.default_rng(0).random(most) * (n_rows // most - 1e-6)
    ).astype(np.int64)
