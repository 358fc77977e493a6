"""Variables whose levels are ranges of a number, as `obese` is of `bmi`."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from edgewise.tables.identities import (
    CHECKED_ROWS,
    FEWEST_FOR_ORDER,
    ORDERED_ROWS,
    SPARE_ROWS,
    Identity,
    is_trend,
)
from edgewise.tables.table import Floats, evenly

FEWEST_VALUES = 3
"""On each side of a threshold. With fewer, as for smokers and their cigarettes a day, the level may be the cause."""


def find_cuts(numbers: Mapping[int, Floats], levels: Mapping[int, Floats]) -> Iterator[Identity]:
    """Both give columns by their places, NaN where missing. A file's rounding may leave a threshold on both sides.

    Examples
    --------
    >>> weight = np.random.default_rng(0).normal(3.3, 0.5, 200)
    >>> [each.members for each in find_cuts({0: weight.round(1)}, {1: 1.0 * (weight < 2.9)})]
    [(0, 1)]
    """
    if not numbers:
        return
    places, count = list(numbers), len(next(iter(numbers.values())))
    few, many = evenly(count, ORDERED_ROWS), evenly(count, CHECKED_ROWS)
    some = np.column_stack([numbers[place][few] for place in places])
    for y, level in levels.items():
        for at in np.flatnonzero(_keep_apart(some, level[few])):
            x = places[at]
            if x != y and not is_trend(some[:, at]) and _is_cut(numbers[x][many], level[many]):
                yield Identity("cut", (x, y))
                break


def _keep_apart(values: Floats, level: Floats) -> Floats:
    """The columns in which the levels' ranges do not overlap."""
    order = np.argsort(level)[: np.count_nonzero(~np.isnan(level))]
    if not len(order):
        return np.zeros(values.shape[1], bool)
    starts = np.unique(level[order], return_index=True)[1]
    lowest, highest = (np.sort(each.reduceat(values[order], starts), axis=0) for each in (np.fmin, np.fmax))
    return np.asarray(~(highest[:-1] > lowest[1:]).any(axis=0))


def _is_cut(values: Floats, level: Floats) -> bool:
    both = ~np.isnan(values + level)
    values, level = values[both], level[both]
    if len(values) < FEWEST_FOR_ORDER or not _keep_apart(values[:, None], level)[0]:
        return False
    ranges = sorted((values[level == each] for each in np.unique(level)), key=np.mean)
    step = np.diff(np.unique(values)).min(initial=np.inf)
    return any(_meet_at_a_threshold(low, high, step) for low, high in pairwise(ranges))


def _meet_at_a_threshold(low: Floats, high: Floats, step: float) -> bool:
    """A cut leaves rows right up to its threshold. Groups that a strong cause sets apart thin out first."""
    if (
        min(len(low), len(high)) < SPARE_ROWS
        or min(len(np.unique(each)) for each in (low, high)) < FEWEST_VALUES
    ):
        return False
    depths = np.array([np.quantile(side, [0.1, 0.5]) for side in (high.min() - low, high - low.max())])
    return bool((depths[:, 0] - step <= np.diff(depths)[:, 0] / 2).any())
