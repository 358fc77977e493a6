"""Columns as scores by which rows can be compared, and how alike the rows of one group are."""

import numpy as np

from edgewise.tables.columns import Columns
from edgewise.tables.table import Floats, Rows
from edgewise.tables.variables import mid_ranks

MOST_ROWS = 20_000
MOST_COLUMNS = 40


def usable(columns: Columns) -> list[str]:
    return [name for name, column in columns.described.items() if not column.set_aside][:MOST_COLUMNS]


def scores(columns: Columns, name: str, rows: Rows) -> Floats:
    """Ranks, so that no outlier decides; for categories, whether a row has the commonest."""
    cells = columns.cells(name).take(rows)
    if cells.levels is None or np.isnan(cells.values).all():
        return mid_ranks(cells.values)
    commonest = np.bincount(cells.values[~np.isnan(cells.values)].astype(np.int64)).argmax()
    return np.where(np.isnan(cells.values), np.nan, cells.values == commonest)


def intraclass_correlation(values: Floats, group: Rows) -> float:
    """By the analysis of variance. It is 0 unless the groups differ by three standard errors."""
    seen = ~np.isnan(values)
    values, group = values[seen], np.unique(group[seen], return_inverse=True)[1]
    n, count = len(values), int(group.max(initial=0)) + 1
    if count < 2 or n <= count or not values.var():
        return 0
    within = float(np.sum(centred(values, group) ** 2))
    between, within = (n * values.var() - within) / (count - 1), within / (n - count)
    if between < within * (1 + 3 * np.sqrt(2 / (count - 1) + 2 / (n - count))):
        return 0
    return float((between - within) / (between + (n / count - 1) * within))


def centred(values: Floats, cell: Rows) -> Floats:
    """Take each cell's mean off its values."""
    seen = ~np.isnan(values)
    means = np.bincount(cell, np.where(seen, values, 0)) / np.maximum(np.bincount(cell, seen), 1)
    return np.asarray(values - means[cell])
