"""Whether a column is a key to units with attributes of their own, as a teacher's number is to her age."""

from typing import NamedTuple

import numpy as np

from edgewise.tables.table import Floats

FEWEST_UNITS = 20
_REPEATS_SCREENED = 50


class Attributes(NamedTuple):
    """How many columns are constant for each value of the key, and whether one of them is `unrelated` to it: it has
    many values, which jump about from one value of the key to the next as no function of an amount does."""

    n_columns: int = 0
    unrelated: bool = False


def attributes_of(key: Floats, others: Floats) -> Attributes:
    """`others` has a column of ranks for each other column of the table.

    >>> unit, height = np.arange(90) % 30, np.random.default_rng(0).permutation(30)
    >>> attributes_of(unit, np.c_[height[unit], unit**2, np.arange(90)])
    Attributes(n_columns=2, unrelated=True)
    """
    order = np.argsort(key)
    repeats = np.flatnonzero(np.diff(key[order]) == 0)
    if len(repeats) < FEWEST_UNITS:
        return Attributes()
    some = repeats[:: 1 + len(repeats) // _REPEATS_SCREENED]
    differs = (np.abs(others[order[some]] - others[order[some + 1]]) > 0).any(axis=0)
    # A value that occurs once is no evidence.
    rows = order[np.union1d(repeats, repeats + 1)]
    key, n_columns, unrelated = key[rows], 0, False
    for other in others[:, ~differs][rows].T:
        both = ~np.isnan(key + other)
        pairs = np.unique(key[both] + 1j * other[both])
        if FEWEST_UNITS <= len(pairs) <= both.sum() - FEWEST_UNITS and np.diff(pairs.real).all():
            n_columns, by_unit = n_columns + 1, pairs.imag
            # Von Neumann's ratio is 2 for values in a random order, and near 0 for a curve.
            is_rough = np.mean(np.diff(by_unit) ** 2) > by_unit.var()
            unrelated |= bool(is_rough and len(np.unique(by_unit)) >= FEWEST_UNITS)
    return Attributes(n_columns, unrelated)
