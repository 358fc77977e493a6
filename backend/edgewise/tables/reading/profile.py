"""A column's type and histogram, from its cells."""

import re

import numpy as np

from edgewise.tables.description import MAX_LEVELS, Column, ColumnType, SetAside
from edgewise.tables.reading.cells import FEW_VALUES
from edgewise.tables.reading.raw import RawColumn
from edgewise.tables.reading.suspects import find_suspects
from edgewise.tables.table import PROFILE_ROWS, Cells, Floats, evenly, histogram

VERY_SKEWED = 2
IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*|record|index|row|rownames?|obs|seqn|unnamed: 0)|.*[a-z](Id|ID)"
)
CALENDAR = re.compile(r"(?i)year|yr|month|day|doy|week|hour|time|wave")


def profile(raw: RawColumn, cells: Cells, place: int, unnamed: bool) -> tuple[Column, list[float]]:
    """Describe a column, and give the values in it that may stand for missing ones."""
    values = cells.values
    n_missing = int(np.count_nonzero(np.isnan(values)))
    column = Column(
        name=raw.name, type="continuous", n_missing=n_missing, unit=raw.unit, description=raw.description
    )
    column.numeric = cells.levels is None and not cells.is_time
    if n_missing == len(values):
        column.set_aside = "empty"
        column.type = "continuous" if column.numeric else "time" if cells.is_time else "text"
        return column, []
    n_present = len(values) - n_missing
    some = values[evenly(len(values), PROFILE_ROWS)] if n_present > PROFILE_ROWS else values
    if n_missing:
        some = some[~np.isnan(some)]
        some = some if len(some) else values[~np.isnan(values)]
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    distinct = np.unique(some)
    whole = column.numeric and bool((distinct == np.rint(distinct)).all())

    if cells.levels is not None:
        column.type = _type_of_levels(len(cells.levels), n_present, raw.ordered)
        distinct = np.arange(len(cells.levels), dtype=np.float64)
    elif cells.is_time:
        column.type = "time"
    elif whole and len(distinct) <= FEW_VALUES and high > low:
        unseen = ~np.isnan(values)
        for value in distinct:
            unseen &= values != value
        distinct = np.union1d(distinct, values[unseen])
        if len(distinct) <= min(FEW_VALUES, n_present / 2) and not (distinct % 1).any():
            column.type = "categorical" if len(distinct) == 2 else "ordinal"
    if cells.levels is None:
        column.low, column.high = low, high
    if column.type in ("ordinal", "categorical"):
        column.levels = [cells.spell(value) for value in distinct]
        column.histogram = [int(np.count_nonzero(values == value)) for value in distinct]
    elif column.type != "text":
        column.histogram = histogram(some, low, high, n_present)

    column.set_aside = (
        "constant" if low == high and not cells.is_time else _set_aside(column, cells, whole, place, unnamed)
    )
    if (whole or cells.levels is not None) and 1 < len(distinct) <= MAX_LEVELS and not n_missing:
        column.stepwise = bool(np.count_nonzero(values[1:] != values[:-1]) < len(values) / 20)
    is_amount = column.type == "continuous" and not column.set_aside
    if is_amount and len(some) >= 30 and _skewness(some) > VERY_SKEWED:
        column.suggested_transform = "log" if low > 0 else "rank"
    return column, find_suspects(raw, column, values, distinct, whole)


def _type_of_levels(n_levels: int, n_present: int, ordered: bool) -> ColumnType:
    if n_levels > MAX_LEVELS or n_levels > max(FEW_VALUES, n_present / 2):
        return "text"
    return "ordinal" if ordered else "categorical"


def _set_aside(column: Column, cells: Cells, whole: bool, place: int, unnamed: bool) -> SetAside | None:
    values = cells.values
    if cells.is_time:
        return "time"
    if place == 0 and unnamed and (whole or cells.levels) and len(np.unique(values)) == len(values):
        return "row_names"
    if column.type == "text":
        return "identifier" if len(cells.levels or ()) == len(values) - column.n_missing else "many_levels"
    if (
        whole
        and column.type == "continuous"
        and len(values) > FEW_VALUES
        and not CALENDAR.fullmatch(column.name)
    ):
        counts_rows = place == 0 and bool((np.diff(values) == 1).all())
        if counts_rows or IDENTIFIER.fullmatch(column.name):
            return "identifier"
    return None


def _skewness(values: Floats) -> float:
    if not (span := np.ptp(values)):
        return 0
    scaled = (values - values.sum() / len(values)) / span
    squares = scaled * scaled
    return float(squares @ scaled * np.sqrt(len(values)) / squares.sum() ** 1.5)
