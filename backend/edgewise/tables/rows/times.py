"""Which column is the rows' clock."""

import numpy as np

from edgewise.tables.column_names import names_time
from edgewise.tables.columns import Columns, combinations
from edgewise.tables.rows.autocorrelation import lag_correlation, noticeable
from edgewise.tables.rows.likeness import MOST_ROWS, scores, usable
from edgewise.tables.table import Floats, Rows

IN_ORDER = 0.9
MOST_CLOCKS = 5
REGULAR = 0.6
"""The share of steps that have the usual length. Weekdays have 0.8."""


def clocks(columns: Columns) -> list[str]:
    """The columns that could be a clock: the stated one, else dates, then numbers with a name such as `year`."""
    if columns.spec.time_column:
        return [columns.source(columns.spec.time_column)]
    described = columns.table.description.columns
    numbers = [
        each.name
        for each in described
        if each.numeric and names_time(each.name) and each.set_aside not in ("constant", "empty")
    ]
    return [*(each.name for each in described if each.type == "time"), *numbers][:MOST_CLOCKS]


def is_calendar(columns: Columns, name: str) -> bool:
    """Whether a column holds times, or a part of them such as the month."""
    source = columns.source(name)
    parts = [
        each.name for each in columns.spec.derived if each.kind in ("year", "month", "day_of_year", "hour")
    ]
    named = names_time(source) or names_time(columns.name(source))
    stated = columns.spec.time_column in (source, columns.name(source))
    return named or stated or source in parts or columns.described[source].type == "time"


def followed_date(columns: Columns, rows: Rows, group: Rows) -> str | None:
    """The first column of dates that rises, or falls, within the groups."""
    dates = [column.name for column in columns.described.values() if column.type == "time"]
    return next(
        (
            name
            for name in dates[:MOST_CLOCKS]
            if _is_followed(steps_within(columns.cells(name).values, rows, group))
        ),
        None,
    )


def found_time(columns: Columns, rows: Rows, group: Rows) -> str | None:
    """A clock that gives each row of a group a time of its own, whether or not the file is sorted on it."""
    names = clocks(columns)
    for name in names:
        times = columns.cells(name).values
        steps = steps_within(times, rows, group)
        if is_own_time(times, group):
            followed = _is_followed(steps)
            if is_shared(times, group) or (followed and (group.any() or is_regular(steps))):
                return name
            if not followed and not group.any() and _orders_a_series(times, columns):
                return name
        # Waves that start again mark the next subject. Beside another clock they would be hours or months.
        elif len(names) == 1 and not group.any() and _starts_again(times, steps):
            return name
    return None


def is_own_time(times: Floats, group: Rows) -> bool:
    seen = ~np.isnan(times)
    if 2 * np.count_nonzero(seen) < len(times):
        return False
    return bool(
        combinations([group[seen].astype(np.float64), times[seen]]).max() + 1 >= 0.98 * np.count_nonzero(seen)
    )


def is_shared(times: Floats, group: Rows, share: float = 0.25) -> bool:
    """Whether the groups were measured at much the same times: `share` of them at the average one."""
    seen = times[~np.isnan(times)]
    return bool(group.any() and len(seen) >= len(np.unique(seen)) * max(1.5, (group.max() + 1) * share))


def is_regular(steps: Floats) -> bool:
    steps = np.abs(steps[~np.isnan(steps)])
    usual = np.quantile(steps, 0.5, method="lower") if len(steps) else 0
    return bool(usual and np.mean(np.abs(steps / usual - 1) < 0.15) >= REGULAR)


def steps_within(times: Floats, rows: Rows, group: Rows) -> Floats:
    return np.asarray(np.diff(times[rows])[np.diff(group[rows]) == 0])


def _is_followed(steps: Floats) -> bool:
    forwards, backwards = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(max(forwards, backwards) >= max(2, IN_ORDER * (forwards + backwards)))


def _starts_again(times: Floats, steps: Floats) -> bool:
    back = steps < 0
    from_the_first = back.any() and np.mean(times[1:][back] == np.nanmin(times)) >= IN_ORDER
    return bool(from_the_first and np.mean(steps > 0) >= 0.5 and np.mean(steps == 0) < 0.02)


def _orders_a_series(times: Floats, columns: Columns) -> bool:
    rows = np.argsort(times, kind="stable")[:MOST_ROWS]
    if not is_regular(np.diff(times[rows])):
        return False
    others = [name for name in usable(columns) if not is_calendar(columns, name)]
    alike = [lag_correlation(scores(columns, name, rows), np.zeros_like(rows)) for name in others]
    return sum(each > noticeable(len(rows)) for each in alike) >= 2
