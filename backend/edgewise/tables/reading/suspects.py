"""Numbers that may stand for a missing value, such as a blood pressure of 0 or a rating of 99. The user is asked."""

import re

import numpy as np

from edgewise.tables.description import Column
from edgewise.tables.reading.cells import FEW_VALUES
from edgewise.tables.reading.raw import RawColumn
from edgewise.tables.table import Floats, spell_number
from edgewise.wording import counted

# The codes that surveys give to a refusal or a "don't know".
NO_ANSWER = re.compile(r"(-\d+|9+[6-9]|77+|88+)(\.0)?")
_REPEATED_DIGITS = (7, 8, 9, 66, 77, 88, 666, 777, 888, 7777, 8888)
_REFUSALS = (*_REPEATED_DIGITS, *range(96, 100), *range(996, 1000), *range(9997, 10_000))
SURVEY_CODES = (*_REFUSALS, *(-code for code in _REFUSALS), *range(-6, 0))
SUSPECT_ENDS = (0, -1, -9, -99, -99.9, -99.99, 99, 99.9, 999, 999.9, 9999, 9999.9, 99999, 999999)


def find_suspects(
    raw: RawColumn, column: Column, values: Floats, distinct: Floats, whole: bool
) -> list[float]:
    """`distinct` may come from some of the rows only."""
    if not column.numeric:
        return []
    found = {code for code in raw.value_labels if NO_ANSWER.fullmatch(str(code)) and code in values}
    ends = [end for end in (column.low, column.high) if end is not None]
    if whole and not column.set_aside:
        found.update(_no_answers(np.union1d(distinct, ends), values))
    if column.type == "continuous" and not column.set_aside:
        found.update(end for end in ends if end in SUSPECT_ENDS and _stands_apart(end, values, distinct))
    return sorted(found)


def _stands_apart(end: float, values: Floats, distinct: Floats) -> bool:
    """Whether an extreme value recurs and a gap parts it from the others, as a 0 among blood pressures."""
    others = np.sort(np.abs(distinct[distinct != end] - end))[:20]
    share = np.count_nonzero(values == end) / len(values)
    return bool(
        len(others) >= FEW_VALUES
        and 1.5 / len(values) < share < 0.6
        and others[0] > 4 * np.median(np.diff(others)) + 1e-12
        and others[0] > 0.05 * np.median(np.abs(distinct - end))
    )


def _no_answers(distinct: Floats, values: Floats) -> list[float]:
    """Find survey codes beyond the ends of a scale or a count, such as 98 and 99 beside 1 to 5."""
    is_code = np.isin(distinct, SURVEY_CODES)
    # A code among the other values is one of them, and 7, 8 and 9 are codes only beside a shorter scale.
    if len(inner := np.flatnonzero(~is_code)) < 2:
        return []
    first, last = inner[0], inner[-1]
    while last + 1 < len(distinct) and distinct[last + 1] == distinct[last] + 1:
        last += 1
    while first and distinct[first - 1] == distinct[first] - 1:
        first -= 1
    low, high, widest = distinct[first], distinct[last], np.diff(distinct[first : last + 1]).max()
    above = [code for code in distinct[last + 1 :] if code >= 1.5 * high and code - high > 3 * (widest - 1)]
    below = [code for code in distinct[:first] if low >= 0 and low - code > 3 * (widest - 1)]

    def is_convincing(code: float) -> bool:
        """One family of nine children is no code, nor one 99 among measurements up to 60."""
        n_rows = np.count_nonzero(values == code)
        if 0 < code < 10:
            return bool(widest == 1 and n_rows > max(2, len(values) / 200))
        return bool(n_rows > 1 or not 0 < code < 5 * high)

    return [float(code) for code in (*below, *above) if is_convincing(code)]


def spell_suspects(suspects: list[float], values: Floats) -> str:
    return " and ".join(
        f"{spell_number(value)} in {counted(int((values == value).sum()), 'row')}" for value in suspects
    )
