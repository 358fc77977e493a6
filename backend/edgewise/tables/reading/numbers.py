"""Numbers as people write them: 1,234.5 and 1.234,5 and 1 234,5, (12) and 12- and 12%."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from edgewise.tables.description import DecimalMark
from edgewise.tables.reading.raw import Array, RawColumn, Source
from edgewise.tables.table import Floats, Mask

SAMPLED_CELLS = 5000
_EXPONENT = r"([eE][-+]?\d+)?"
_WITH_POINT = rf"^[-+]?(([1-9]\d{{0,2}}([, ']\d{{3}})+|\d+)(\.\d*)?|\.\d+){_EXPONENT}$"
_WITH_COMMA = rf"^[-+]?(([1-9]\d{{0,2}}([. ']\d{{3}})+|\d+)(,\d+)?|,\d+){_EXPONENT}$"
_RESPELLINGS = [
    ("[−–]", "-"),
    ("’", "'"),
    (r"^(-?)[$€£] ?| ?[%$€£]$", r"\1"),
    (r"^\((.*)\)$", r"-\1"),
    (r"^(.*\d)-$", r"-\1"),
]


@dataclass(frozen=True)
class Convention:
    """A file's decimal mark, which decides a column whose own numbers do not."""

    mark: DecimalMark
    certain: bool
    doubts_points: bool = False


@dataclass(frozen=True, eq=False)
class Numbers:
    """Texts read with a decimal point and with a decimal comma; NaN where that reading fails."""

    with_point: Floats
    with_comma: Floats

    @classmethod
    def of(cls, texts: Array) -> "Numbers":
        texts = pc.utf8_normalize(texts, "NFKC")
        for pattern, replacement in _RESPELLINGS:
            texts = pc.replace_substring_regex(texts, pattern, replacement)
        return cls(_parse(texts, _WITH_POINT, "[, ']"), _parse(texts, _WITH_COMMA, "[. ']"))

    @property
    def ambiguous(self) -> Mask:
        """Where the two readings differ, as for 1,234."""
        return np.asarray((self.with_point < self.with_comma) | (self.with_point > self.with_comma))

    @property
    def mark(self) -> DecimalMark | None:
        """The decimal mark that the texts prove, if they do."""
        lead = np.isnan(self.with_comma).sum() - np.isnan(self.with_point).sum()
        return "." if lead > 0 else "," if lead < 0 else None

    def read(self, mark: DecimalMark) -> Floats:
        first, second = (
            (self.with_point, self.with_comma) if mark == "." else (self.with_comma, self.with_point)
        )
        return np.where(np.isnan(first), second, first)


def find_convention(columns: list[RawColumn], source: Source) -> Convention:
    """Judge the file's decimal mark by its first rows."""
    if source.options.decimal:
        return Convention(source.options.decimal, certain=True)
    if source.reading.format == "text" and any(pa.types.is_floating(column.cells.type) for column in columns):
        return Convention(".", certain=True)
    depth = max(20, SAMPLED_CELLS // len(columns))
    heads = [column.cells[:depth] for column in columns if pa.types.is_string(column.cells.type)]
    texts = pa.chunked_array([chunk for head in heads for chunk in head.chunks], pa.string()).combine_chunks()
    numbers = Numbers.of(pc.utf8_trim_whitespace(texts))
    if numbers.mark:
        return Convention(numbers.mark, certain=True)
    # 1,234 is a thousand and more where commas also separate fields. 1.234 is in doubt only beside semicolons.
    separator = source.reading.separator
    if separator != "," and (np.abs(numbers.with_comma) < np.abs(numbers.with_point)).any():
        return Convention(",", certain=False)
    if separator != ";" or not numbers.ambiguous.any():
        return Convention(".", certain=False)
    # Fixed decimals would write 0 as 0.000, so a column with both 0 and 2.174 more likely has thousands.
    column = np.repeat(np.arange(len(heads)), [len(head) for head in heads])
    mixed = np.intersect1d(column[numbers.ambiguous], column[numbers.with_point == numbers.with_comma])
    return Convention("," if len(mixed) else ".", certain=False, doubts_points=True)


def _parse(texts: Array, pattern: str, grouping: str) -> Floats:
    valid = pc.if_else(pc.match_substring_regex(texts, pattern), texts, None)
    return floats(pc.replace_substring(pc.replace_substring_regex(valid, grouping, ""), ",", "."))


def floats(cells: Array) -> Floats:
    """Convert to a writable array with NaN for null. Raises ArrowInvalid on a word."""
    values: Floats = np.require(np.asarray(pc.cast(cells, pa.float64(), safe=False)), requirements="W")
    return values
