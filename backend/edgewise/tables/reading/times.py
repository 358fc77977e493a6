"""Dates and times in their usual spellings, as seconds since 1970 on the file's own clock."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from edgewise.tables.reading.numbers import floats
from edgewise.tables.reading.raw import Array
from edgewise.tables.table import DAY, Floats

_CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
_ZONE = r" ?(?:z|utc|gmt)?(?:(?P<sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DATES = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?" + _YEAR,
    r"(?P<first>\d\d?)[-/](?P<next>\d\d?)[-/]" + _YEAR,
    r"(?P<day>\d\d?)\.?[-/ ]?(?P<name>[a-z]{3})[a-z]*\.?[-/ ]?" + _YEAR,
    r"(?P<name>[a-z]{3})[a-z]*\.? (?P<day>\d\d?),? (?P<year>\d{4})",
    r"(?P<year>(?:19|20)\d\d)[-/](?P<month>\d\d)",
    r"(?P<name>[a-z]{3})[a-z]*[- ](?P<year>\d{4})",
)
_QUARTER = r"(?P<year>\d{4})[-: ]?q(?P<quarter>[1-4])"
_MONTH_AND_SHORT_YEAR = r"(?P<name>[a-z]{3})-(?P<year>\d\d)"
_MONTHS = pa.array(["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"])


@dataclass(frozen=True, eq=False)
class Times:
    """Texts read with the day first and with the month first; NaN where that reading fails."""

    day_first: Floats
    month_first: Floats

    @classmethod
    def of(cls, texts: Array, plain: bool = False) -> "Times":
        texts = pc.utf8_lower(texts)
        readings = np.full((2, len(texts)), np.nan)
        periods = () if plain else (_QUARTER, *[_MONTH_AND_SHORT_YEAR] * _ends_in_years(texts))
        for date in (*_DATES, *periods):
            open_rows = np.flatnonzero(np.isnan(readings).all(axis=0))
            parts = pc.extract_regex(texts.take(open_rows), rf"^{date}(?:(?:t|,? +|[_:]){_CLOCK}{_ZONE})?$")
            if parts.null_count < len(parts):
                readings[:, open_rows] = [
                    _assemble(parts, "first", "next"),
                    _assemble(parts, "next", "first"),
                ]
        return cls(*readings)

    def read(self, day_first: bool | None) -> Floats | None:
        """Give the reading that fits more texts, or the one asked for; None when that is open."""
        lead = np.isnan(self.month_first).sum() - np.isnan(self.day_first).sum()
        if (
            not lead
            and day_first is None
            and not np.array_equal(self.day_first, self.month_first, equal_nan=True)
        ):
            return None
        return self.day_first if lead > 0 or (not lead and day_first) else self.month_first


def _ends_in_years(texts: Array) -> bool:
    """Whether Oct-15 is a month of 2015, as spreadsheets write it, and no day. Months change more often than years."""
    parts = pc.extract_regex(texts, f"^{_MONTH_AND_SHORT_YEAR}$").drop_null()
    numbers, months = _part(parts, "year"), _month(parts)
    is_no_day = ((numbers < 1) | (numbers > 31)).any()
    return bool(is_no_day or np.count_nonzero(np.diff(months)) > 2 * np.count_nonzero(np.diff(numbers)))


def clock_seconds(texts: Array) -> Floats:
    """Read times of day such as 13:30; NaN for other texts."""
    parts = pc.extract_regex(pc.utf8_lower(texts), f"^{_CLOCK}$")
    return np.where(np.asarray(parts.is_valid()), _clock(parts), np.nan)


def _part(parts: Array, name: str, absent: float = 0) -> Floats:
    if parts.type.get_field_index(name) < 0:
        return np.full(len(parts), absent, dtype=np.float64)
    texts = pc.struct_field(parts, name)
    return np.nan_to_num(floats(pc.if_else(pc.equal(texts, ""), None, texts)), nan=absent)


def _month(parts: Array) -> Floats:
    """0 where the name is no month's."""
    return np.nan_to_num(floats(pc.index_in(pc.struct_field(parts, "name"), _MONTHS)) + 1)


def _says(parts: Array, name: str, text: str) -> Array:
    return np.asarray(pc.equal(pc.struct_field(parts, name), text).fill_null(False))


def _clock(parts: Array) -> Floats:
    hour, afternoon = _part(parts, "hour"), _says(parts, "half", "pm")
    hour = np.where(afternoon | _says(parts, "half", "am"), hour % 12 + 12 * afternoon, hour)
    return seconds_of_day(hour, _part(parts, "minute"), _part(parts, "second"))


def seconds_of_day(hour: Floats, minute: Floats, second: Floats) -> Floats:
    seconds = hour * 3600 + minute * 60 + second
    return np.where((seconds <= DAY) & (minute < 60) & (second < 61), seconds, np.nan)


def _assemble(parts: Array, day_part: str, month_part: str) -> Floats:
    fields = {field.name for field in parts.type}
    year = _part(parts, "year")
    year = np.where(year < 100, year + np.where(year < 50, 2000, 1900), year)
    if "name" in fields:
        month = _month(parts)
    elif "quarter" in fields:
        month = 3 * _part(parts, "quarter") - 2
    else:
        month = _part(parts, "month" if "month" in fields else month_part)
    day = _part(parts, "day" if "day" in fields else day_part, absent=1)
    seconds = midnight(year, month, day) + _clock(parts)
    zone = (_part(parts, "zone_hour") * 3600 + _part(parts, "zone_minute") * 60) * np.where(
        _says(parts, "sign", "-"), -1, 1
    )
    # With daylight saving the offset varies. Keeping to the smallest keeps the rows in order.
    return np.asarray(seconds - (zone - zone[np.asarray(parts.is_valid())].min()))


def midnight(year: Floats, month: Floats, day: Floats) -> Floats:
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    start, end = (value.astype("datetime64[D]").astype(np.int64) for value in (months, months + 1))
    valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start)
    return np.where(valid, (start + day - 1) * DAY, np.nan)
