"""Times that are written as numbers: stamps such as 201504011230, and a spreadsheet's serial numbers of days."""

import re

import numpy as np
import pyarrow as pa

from edgewise.tables.column_names import names_date, words
from edgewise.tables.reading.times import Times, midnight, seconds_of_day
from edgewise.tables.table import DAY, Floats

SMALLEST_STAMP = 2e4
"""A spreadsheet's number of a day in 1954."""

_SERIAL_1927, _SERIAL_1970, _SERIAL_1982, _SERIAL_2050, _SERIAL_2091 = 10_000, 25_569, 30_000, 55_000, 70_000
_TIME_NAME = re.compile(r"(?i)(^|[^a-z])(date|datum|day|datetime|time|timestamp)($|[^a-z])")


def as_times(values: Floats, name: str, insist: bool = False, plain: bool = False) -> Floats | None:
    """Give seconds since 1970, or None unless all the numbers are times.

    Short stamps and serial numbers look like measurements, so they need a name that says time. A `plain` reading
    takes only the clearest cases.
    """
    # A formula that refers to an empty date gives 0.
    days = np.where(values == 0, np.nan, values)
    named = insist or bool(_TIME_NAME.search(name)) or (not plain and names_date(name))
    if named and _are_serials(values if plain else days, name, insist, plain):
        return np.asarray(np.round((days - _SERIAL_1970) * DAY))
    return _from_stamps(values, named)


def _are_serials(values: Floats, name: str, insist: bool, plain: bool) -> bool:
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if insist:
        return bool(0 < low <= high < 1e5)
    if plain:
        return bool(re.search("(?i)date|datum", name) and SMALLEST_STAMP < low <= high < _SERIAL_2091)
    if names_date(name):
        # SAS and Stata count from 1960 and R from 1970, so their days would pass for a spreadsheet's before 1970.
        return bool(low > 0 and _SERIAL_1970 < high < _SERIAL_2091 and np.nanmedian(values) > _SERIAL_1927)
    return words(name) in (["day"], ["time"]) and bool(_SERIAL_1982 < low <= high < _SERIAL_2050)


def _from_stamps(values: Floats, named: bool) -> Floats | None:
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    digits = next(
        (n for n in (14, 12, 10, 8, 6) if 1.8 * 10 ** (n - 1) <= low <= high < 2.2 * 10 ** (n - 1)), 0
    )
    present = ~np.isnan(values)
    if not digits or (digits < 12 and not named) or (values[present] % 1).any():
        return None
    full = values[present].astype(np.int64) * 10 ** (14 - digits) + (10**6 if digits == 6 else 0)
    month, day, hour, minute, second = ((full // 10**k % 100).astype(np.float64) for k in (8, 6, 4, 2, 0))
    seconds = np.full(len(values), np.nan)
    seconds[present] = midnight(full // 10**10, month, day) + seconds_of_day(hour, minute, second)
    return None if np.isnan(seconds[present]).any() else seconds


def read_time(text: str) -> float | None:
    """Read one date or stamp, such as a filter's."""
    if text.isascii() and text.isdigit() and len(text) >= 8:
        seconds = _from_stamps(np.array([float(text)]), named=True)
    else:
        seconds = Times.of(pa.array([text.strip()])).read(None)
    return None if seconds is None or np.isnan(seconds[0]) else float(seconds[0])
