"""The columns that a file is sorted on."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from edgewise.tables.columns import combinations
from edgewise.tables.table import Floats, Rows

MOST_KEYS = 5
IN_ORDER = 0.95
FEWEST_RUN_ROWS = 4
FEWEST_MOVES = 8


class Sorting(NamedTuple):
    """`keys` are the columns that the rows are sorted on, the first one first. `cell` numbers the stretches
    in which they are constant, and `last` is a key that keeps rising or falling within those."""

    keys: list[str]
    cell: Rows
    last: Floats | None = None


def find_sorting(values: Mapping[str, Floats], run: Rows) -> Sorting:
    """Find columns that come in few runs, or rise or fall, also within an earlier key's runs."""
    keys: list[str] = []
    cell = run
    while len(keys) < MOST_KEYS:
        splits = {name: _runs_of_key(each, cell) for name, each in values.items() if name not in keys}
        found = {name: split for name, split in splits.items() if split is not None}
        if not found:
            break
        keys.append(name := min(found, key=lambda each: found[each][-1]))
        if (found[name][-1] + 1) * FEWEST_RUN_ROWS > len(run):
            return Sorting(keys, cell, values[name])
        cell = found[name]
    return Sorting(keys, cell)


def _runs_of_key(values: Floats, cell: Rows) -> Rows | None:
    values = np.nan_to_num(values, nan=np.finfo(float).max / 4)
    steps, inside = np.diff(values), np.diff(cell) == 0
    moves = steps[inside & (steps != 0)]
    runs = np.append(0, np.cumsum((steps != 0) | ~inside))
    if not len(moves):
        return None
    kinds = combinations([cell.astype(np.float64), values])
    counts, sizes = np.bincount(kinds), np.bincount(cell)
    by_chance = np.count_nonzero(inside) - np.sum(counts * (counts - 1) / sizes[cell[_firsts(kinds)]])
    in_runs = len(moves) <= 1.1 * (len(counts) - len(sizes)) and len(moves) < by_chance / 2
    monotone = len(moves) >= FEWEST_MOVES and max(np.mean(moves > 0), np.mean(moves < 0)) >= IN_ORDER
    # A measurement that comes in many runs, in no order, is not a key. It describes clusters that have no label.
    may_be_label = len(moves) < FEWEST_MOVES or not (values % 1).any()
    return runs if (in_runs and may_be_label) or monotone else None


def _firsts(numbers: Rows) -> Rows:
    return np.unique(numbers, return_index=True)[1]
