"""The words and numbers that stand for a missing value."""

import re
from collections.abc import Iterable

import numpy as np

from edgewise.tables.table import Floats

# In any column, in any letter case.
MISSING_WORDS = {"", "na", "n/a", "n.a.", "nan", "<na>", "nat", "null", "*", "?", ".", "#na"} | {
    "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "-9999", "-9999.0",
}  # fmt: skip
# Only among numbers or times: among words these are categories.
MISSING_AMONG_NUMBERS = MISSING_WORDS | {"none", "missing", "-", "--", "–", "—", ".."}

SENTINEL = -9999.0
_KIN = (-999.0, -999.9, -999.99, -999.999, -6999.0, -7999.0, -9999.9, -9999.99, -99999.0, -999999.0)
# Stata and Parquet may hold them in single precision.
SENTINEL_KIN = sorted({*_KIN, *np.array(_KIN, dtype=np.float32).tolist()})


def find_sentinels(values: Floats) -> list[float]:
    """Find -9999 and its kin. One of the kin that lies among values like it is a measurement."""
    usual = values == SENTINEL
    found = [SENTINEL] if usual.any() else []
    low = values[(values <= -900) ^ usual]
    if not len(low):
        return found
    measured = low[~np.isin(low, SENTINEL_KIN)]
    for sentinel in SENTINEL_KIN:
        if np.count_nonzero(low == sentinel) > np.count_nonzero(np.abs(measured / sentinel - 1) < 0.05):
            found.append(sentinel)
    return found


def na_is_a_code(levels: Iterable[str]) -> bool:
    """Whether the other levels are codes such as DE and ZA, among which NA is Namibia or North America."""
    others = [level for level in levels if level.casefold() not in MISSING_WORDS]
    return len(others) >= 2 and all(re.fullmatch("[A-Z]{2}", level) for level in others)
