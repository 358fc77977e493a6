"""Numbers that are written with their unit, as 39.1 kg, or as beyond a limit of detection, as <0.5 or 90+."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from edgewise.tables.description import UnderLimit
from edgewise.tables.table import Floats, Mask, Rows

_QUANTITY = re.compile(
    r"(?P<sign>[<>]=?|[≤≥])? ?(?P<number>[-+−]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?)"
    r"(?P<plus>\+$)?(?P<unit>.*)"
)
_UNIT = re.compile(
    r"([kcmdnµμu]?(g|m|l|L|mol|s)|lbs?|oz|ft|in|mi|ha|h|hrs?|min|yrs?|°[CF]?|[hkM]?Pa|mmHg|pp[mb]|bpm|k?cal|k?[JW]|IU)"
    r"[²³23]?(/\w{1,4}[²³]?)*"
)
_WORD = re.compile(r" [^\W\d][\w/²³.-]{0,11}")
_NOT_DETECTED = re.compile(
    r"(?i)< ?(l?lo[dq]|m?dl)|bdl|blq|bql|not detected|non-?detect|below (lo[dq]|detection.*)"
)
SHARES_OF_LIMIT: dict[UnderLimit, float] = {
    "half": 0.5,
    "root_2": 0.5**0.5,
    "limit": 1,
    "zero": 0,
    "missing": np.nan,
}
MOST_IN_OTHER_UNITS = 0.05


@dataclass(eq=False)
class Quantities:
    """A column's distinct texts without their unit and signs. `rival_units` says why the unit had to stay."""

    texts: list[str]
    under: Mask
    over: Mask
    undetected: Mask
    unit: str | None = None
    rival_units: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, texts: list[str], counts: Rows) -> "Quantities":
        matches = [_QUANTITY.fullmatch(text) for text in texts]
        unit, rivals = _shared_unit([match["unit"] if match else None for match in matches], counts)
        taken = [
            match if match and _singular(match["unit"]) in ("", _singular(unit or "")) else None
            for match in matches
        ]
        signs = [(match and (match["sign"] or match["plus"])) or " " for match in taken]
        return cls(
            [match["number"] if match else text for match, text in zip(taken, texts, strict=True)],
            np.array([sign[0] in "<≤" for sign in signs]),
            np.array([sign[0] in ">≥+" for sign in signs]),
            np.array([bool(_NOT_DETECTED.fullmatch(text)) for text in texts]),
            unit,
            rivals,
        )

    @property
    def limited(self) -> Mask:
        return self.under | self.over | self.undetected

    def substituted(self, values: Floats, rule: UnderLimit) -> Floats:
        """Put a share of the limit for what lies under it. Where no limit is written, it is the least number."""
        least = np.fmin.reduce(np.where(values > 0, values, np.nan))
        values = np.where(self.undetected, least, values)
        return np.where((self.under | self.undetected) & (values > 0), values * SHARES_OF_LIMIT[rule], values)


def may_be_quantity(text: str) -> bool:
    if not (match := _QUANTITY.fullmatch(text)):
        return bool(_NOT_DETECTED.fullmatch(text))
    return bool(
        match["sign"]
        or match["plus"]
        or _UNIT.fullmatch(match["unit"].strip())
        or _WORD.fullmatch(match["unit"])
    )


def _singular(unit: str) -> str:
    unit = unit.strip()
    return unit.removesuffix("s").casefold() if len(unit) > 2 else unit


def _shared_unit(suffixes: list[str | None], counts: Rows) -> tuple[str | None, list[str]]:
    """A known unit counts wherever it stands. Any other word must follow most numbers, and several."""
    cells: Counter[str] = Counter()
    spellings: dict[str, list[str]] = {}
    for suffix, count in zip(suffixes, counts, strict=True):
        if suffix and (_UNIT.fullmatch(suffix.strip()) or _WORD.fullmatch(suffix)):
            cells[_singular(suffix)] += int(count)
            spellings.setdefault(_singular(suffix), []).append(suffix.strip())
    if not cells:
        return None, []
    n_numbers = sum(int(count) for suffix, count in zip(suffixes, counts, strict=True) if suffix is not None)
    commonest, n_cells = cells.most_common(1)[0]
    unit = Counter(spellings[commonest]).most_common(1)[0][0]
    known = [spelled[0] for spelled in spellings.values() if _UNIT.fullmatch(spelled[0])]
    if cells.total() - n_cells > max(1, MOST_IN_OTHER_UNITS * n_numbers):
        return None, known if known[1:] else []
    is_unit = _UNIT.fullmatch(unit) or (2 * n_cells > n_numbers and len(spellings[commonest]) > 2)
    return (unit if is_unit else None), []
