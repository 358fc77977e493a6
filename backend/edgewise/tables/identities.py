"""Exact dependences among variables: sums, products, and one variable that follows from another."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from edgewise.tables.table import Floats, evenly

SCREENED_ROWS, CHECKED_ROWS, ORDERED_ROWS = 1000, 20_000, 300
SPARE_ROWS = 10
# Shares of a column's variance that the others leave.
EXACT, ROUNDED = 1e-10, 2e-3
FEWEST_FOR_ORDER = 30


@dataclass(frozen=True)
class Identity:
    """The weighted sum of some columns, or of their logarithms for a product, is `constant`.

    In a `function` the second column rises or falls with the first, without exception, and in a `transform` the
    first does so with the second too. In a `cut` the second is the first one's range.
    """

    kind: Literal["sum", "product", "function", "transform", "cut"]
    members: tuple[int, ...]
    weights: tuple[float, ...] = ()
    constant: float = 0.0


def find_identities(columns: list[Floats]) -> list[Identity]:
    """Find what holds in every row, exactly or up to the rounding of the file.

    Parameters
    ----------
    columns
        Numbers of one length, NaN where missing.

    Examples
    --------
    >>> a, b = np.random.default_rng(0).normal(size=(2, 50))
    >>> [(each.kind, each.members) for each in find_identities([a, b, a - b, np.exp(a)])]
    [('sum', (0, 1, 2)), ('transform', (0, 3))]
    """
    if len(columns) < 2:
        return []
    rows = evenly(len(columns[0]), CHECKED_ROWS)
    values = np.column_stack([column[rows] for column in columns])
    with np.errstate(all="ignore"):
        # A row with a zero has no logarithm, and counts as missing.
        positive = (np.fmin.reduce(values) >= 0) & ((values > 0).sum(axis=0) > (values == 0).sum(axis=0))
        logs = np.where(positive & (values > 0), np.log(values), np.nan)
        found = [*_linear("sum", values, values), *_linear("product", logs, values), *_functions(values)]
    distinct: dict[frozenset[int], Identity] = {}
    for identity in found:
        if len(identity.members) > 2 or identity.kind in ("function", "transform"):
            distinct.setdefault(frozenset(identity.members), identity)
    return list(distinct.values())


def _linear(kind: Literal["sum", "product"], terms: Floats, values: Floats) -> Iterator[Identity]:
    places, some = _complete(terms[evenly(len(terms), SCREENED_ROWS)])
    if len(places) < 3:
        return
    # Gauss-Jordan sweeps: row j then holds the regression of column j on the columns swept so far.
    swept = np.corrcoef(some / np.abs(some).max(axis=0), rowvar=False)
    basis: list[int] = []
    # Dummies go first, so that a full set of them is found as such and not mixed up with a number.
    for j in sorted(range(len(places)), key=lambda j: len(np.unique(some[:, j])) > 2):
        left = swept[j, j]
        if left < ROUNDED:
            needed = [i for i in basis if swept[i, j] ** 2 / -swept[i, i] > 3 * max(left, EXACT)]
            if needed and (
                identity := _checked(kind, sorted(places[i] for i in (*needed, j)), terms, values)
            ):
                yield identity
                continue
        if left > EXACT:
            pivot = swept[j] / left
            swept -= np.outer(swept[j], pivot)
            swept[j], swept[:, j], swept[j, j] = pivot, pivot, -1 / left
            basis.append(j)


def _complete(terms: Floats) -> tuple[list[int], Floats]:
    """Take the columns with fewest gaps, for as long as enough rows have them all."""
    present, rows = np.isfinite(terms), np.ones(len(terms), dtype=bool)
    places: list[int] = []
    for place in np.argsort(-present.sum(axis=0), kind="stable"):
        if np.count_nonzero(shared := rows & present[:, place]) > 2 * len(places) + SPARE_ROWS:
            places, rows = [*places, int(place)], shared
    places = [place for place in sorted(places) if np.ptp(terms[rows, place])]
    return places, terms[rows][:, places]


def _checked(
    kind: Literal["sum", "product"], members: list[int], terms: Floats, values: Floats
) -> Identity | None:
    rows = np.isfinite(terms[:, members]).all(axis=1)
    terms, values = terms[:, members][rows], values[:, members][rows]
    centred = terms - terms.mean(axis=0)
    spread = centred.std(axis=0)
    slopes = np.linalg.lstsq(centred[:, :-1] / spread[:-1], centred[:, -1])[0] / spread[:-1]
    weights = np.append(slopes, -1)
    if not (centred @ weights).var() < EXACT * spread[-1] ** 2:
        # Trending series can predict each other nearly as well, but not with whole weights.
        weights = np.rint(weights / np.abs(weights).min())
        steps = np.array([_last_digit(column) for column in values.T]) / (values if kind == "product" else 1)
        sums = terms @ weights
        within = np.abs(sums - np.median(sums)) <= (steps * np.abs(weights)).sum(axis=-1)
        if np.abs(weights).max() > max(3, len(members)) or within.mean() < 0.99:
            return None
    constant = float(np.median(terms @ weights))
    if kind == "sum" and abs(constant) < 0.01 * np.abs(weights * spread).max():
        constant = 0
    return Identity(kind, tuple(members), tuple(weights.tolist()), constant)


def _last_digit(values: Floats) -> float:
    steps = (10.0**-digits for digits in range(7))
    return next((step for step in steps if np.abs(values / step - np.rint(values / step)).max() < 1e-3), 1e-7)


def _functions(values: Floats) -> Iterator[Identity]:
    some = values[evenly(len(values), ORDERED_ROWS)]
    named: set[int] = set()
    for x in range(values.shape[1]):
        if x in named or is_trend(some[:, x]):
            continue
        for y in map(int, np.flatnonzero(_monotone(some, x))):
            pair = values[:, [x, y]]
            pair = pair[~np.isnan(pair).any(axis=1)]
            if y == x or y in named or len(pair) < FEWEST_FOR_ORDER or not _monotone(pair, 0)[1]:
                continue
            # A few rare cases can lie at one end by chance.
            if len(pair) - np.unique(pair[:, 1], return_counts=True)[1].max() >= SPARE_ROWS:
                named.add(y)
                yield Identity("transform" if _monotone(pair, 1)[0] else "function", (x, y))


def is_trend(values: Floats) -> bool:
    """Whatever grows over time rises with every other such column, and is cut by any date."""
    steps = np.diff(values)
    return not ((steps > 0).any() and (steps < 0).any())


def _monotone(values: Floats, x: int) -> Floats:
    """Which columns never fall, or never rise, as column `x` rises, and stay when it does."""
    steps = np.diff(values[np.argsort(values[:, x])], axis=0)
    steps = steps[~np.isnan(steps[:, x])]
    rises, falls = steps > 0, steps < 0
    return np.asarray(
        (rises.any(axis=0) ^ falls.any(axis=0)) & ~(rises | falls)[steps[:, x] == 0].any(axis=0)
    )
