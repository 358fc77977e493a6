"""Variables that no regression can use: those without variation, and copies of another."""

from dataclasses import dataclass

import numpy as np

from edgewise.tables.table import Floats, evenly
from edgewise.tables.variables import Measured

SCREENED_ROWS = 2000
FEWEST_SHARED_ROWS = 10
SAME = 1 - 1e-9


@dataclass(frozen=True)
class Flaw:
    """`columns` begins with the variable to drop."""

    code: str
    columns: tuple[str, ...]
    words: str


def find_flaws(variables: list[Measured], n_rows: int) -> list[Flaw]:
    """Judge the first `n_rows` of each variable."""
    flaws, varying = [], []
    for variable in variables:
        name, values = variable.info.name, variable.values[:n_rows]
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        if np.isnan(low):
            flaws.append(Flaw("empty_column", (name,), f"{name} has no values in these rows"))
        elif low == high:
            flaws.append(Flaw("constant_column", (name,), f"{name} is constant in these rows"))
        else:
            varying.append(variable)
    return flaws + _copies(varying, n_rows)


def _copies(variables: list[Measured], n_rows: int) -> list[Flaw]:
    if len(variables) < 2:
        return []
    rows = evenly(n_rows, SCREENED_ROWS)
    # A few rows clear nearly every pair; an undefined correlation clears none.
    suspect = ~(_correlations(np.column_stack([each.values[rows] for each in variables])) < SAME)
    flaws: dict[int, Flaw] = {}
    for later, copy in enumerate(variables):
        for earlier, original in enumerate(variables[:later]):
            n_levels = len(copy.info.levels)
            relabelled = n_levels > 2 and n_levels == len(original.info.levels)
            if earlier in flaws or not (relabelled or suspect[earlier, later]):
                continue
            if _same(original.values[:n_rows], copy.values[:n_rows], n_levels if relabelled else 0):
                names = (copy.info.name, original.info.name)
                flaws[later] = Flaw("duplicate_column", names, "{} is a copy of {}".format(*names))
                break
    return list(flaws.values())


def _same(first: Floats, second: Floats, n_levels: int) -> bool:
    shared = ~np.isnan(first + second)
    if np.count_nonzero(shared) < min(FEWEST_SHARED_ROWS, len(first)):
        return False
    first, second = first[shared], second[shared]
    if n_levels:
        pairs = (
            np.bincount((first * n_levels + second).astype(np.int64), minlength=n_levels**2).reshape(
                n_levels, -1
            )
            > 0
        )
        return bool(
            pairs.sum() == n_levels == pairs.any(axis=0).sum() == pairs.any(axis=1).sum()
            and len(first) >= 2 * n_levels
        )
    return bool(_correlations(np.column_stack([first, second]))[0, 1] >= SAME)


def _correlations(values: Floats) -> Floats:
    """Give |r| for each pair of columns, on the rows that both have."""
    present = (~np.isnan(values)).astype(np.float64)
    with np.errstate(all="ignore"):
        centred = np.nan_to_num(values - np.nansum(values, axis=0) / present.sum(axis=0))
        centred = np.nan_to_num(centred / np.abs(centred).max(axis=0))
        n, sums = present.T @ present, centred.T @ present
        squares = (centred**2).T @ present - sums**2 / n
        return np.asarray(np.abs(centred.T @ centred - sums * sums.T / n) / np.sqrt(squares * squares.T))
