"""The order in which a column's levels are listed."""

import re

_SCALE = [
    "none", "never", "very low", "strongly disagree", "rarely", "low", "poor", "small", "mild", "disagree",
    "sometimes", "fair", "neutral", "medium", "moderate", "agree", "often", "good", "high", "large", "severe",
    "very good", "very high", "strongly agree", "always", "excellent",
]  # fmt: skip


def natural_order(level: str) -> tuple[int, list[str | float], bool, str]:
    """Sort low before high, 9th before 10th, and <20 before 20-30 before >30."""
    word = level.casefold()
    pieces = re.split(r"(\d{1,15}(?:\.\d+)?)", word.lstrip("<>=≤≥ "))
    key: list[str | float] = [float(piece) if k % 2 else piece for k, piece in enumerate(pieces)]
    return _SCALE.index(word) if word in _SCALE else len(_SCALE), key, not word.startswith(("<", "≤")), level
