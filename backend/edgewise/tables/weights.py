"""The column of sampling weights: how many of the population each row stands for."""

import numpy as np

from edgewise.problems import Invalid, Notice
from edgewise.tables.columns import Columns
from edgewise.tables.table import Floats, Rows
from edgewise.wording import counted


def sampling_weights(columns: Columns, rows: Rows) -> Floats | None:
    """Scaled so that the largest is 1. A row with no weight counts for nothing."""
    if columns.spec.weights is None:
        return None
    source = columns.source(columns.spec.weights)
    cells, name = columns.cells(source), columns.name(source)
    weights = np.nan_to_num(cells.values[rows])
    if cells.levels is not None or (weights < 0).any() or not weights.any():
        detail = f"{name} cannot be the sampling weights: those are numbers, never negative and not all 0."
        raise Invalid("bad_weights", f"{detail} Choose another column.", columns=[name])
    return np.asarray(weights / weights.max())


def weights_notices(columns: Columns, weights: Floats | None) -> list[Notice]:
    if weights is None:
        return []
    message = f"Tests, fit and effects are weighted by {columns.spec.weights}, to describe the population."
    if without := int(np.count_nonzero(weights == 0)):
        message += f" That leaves out {counted(without, 'row')} with no weight."
    return [Notice("weights", message)]
