"""One raw column to numbers, times or levels, with a record of every cell that was not taken as it stood."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from edgewise.tables.column_names import hint, names_label
from edgewise.tables.description import ReadOptions
from edgewise.tables.reading.levels import natural_order
from edgewise.tables.reading.markers import MISSING_AMONG_NUMBERS, MISSING_WORDS, find_sentinels, na_is_a_code
from edgewise.tables.reading.numbers import Convention, Numbers, floats
from edgewise.tables.reading.quantities import Quantities, may_be_quantity
from edgewise.tables.reading.raw import Array, RawColumn, holds_times, is_measured
from edgewise.tables.reading.stamps import SMALLEST_STAMP, as_times
from edgewise.tables.reading.times import Times
from edgewise.tables.table import Cells, Floats, Mask, Rows, spell_number, spell_time

# Squares of larger numbers overflow.
LARGEST = 1e150
FEW_VALUES = 10
_LONGEST_EXACT = 15
_WORDS_TRIED = 50
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff\u200b]")
_LABEL = re.compile(r"\d+[-_/]?[A-Za-z]{1,2}\d*|[A-Za-z]{1,3}[-_]?\d+")
_DOTTED = re.compile(r"\d+\.[1-9]\d*")
_COMMON_MARKERS = ("NA", "NAN", "N/A", "#N/A", ".", "?", "*", "")


@dataclass
class Findings:
    """`markers` counts the cells of each missing marker; `strays` has the row and text of the first few.

    `stamp` shows how one of the numbers was read as a time.
    """

    markers: Counter[str] = field(default_factory=Counter)
    n_strays: int = 0
    strays: list[tuple[int, str]] = field(default_factory=list)
    decimal_comma: bool = False
    guessed_number: str | None = None
    open_date: str | None = None
    stamp: str | None = None
    na_kept: bool = False
    unit: str | None = None
    rival_units: list[str] = field(default_factory=list)
    under_limit: Counter[str] = field(default_factory=Counter)
    over_limit: Counter[str] = field(default_factory=Counter)


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", _CONTROLS.sub("", text)).strip()


def _are_classes(amounts: Floats, quantities: Quantities) -> bool:
    """Whether signs mark the open ends of a scale, as in <1, 1, 2, >2, and no limits of a measurement."""
    exact = np.unique(amounts[~quantities.limited & ~np.isnan(amounts)])
    return bool(quantities.limited.any() and len(exact) <= FEW_VALUES and not (exact % 1).any())


class ColumnReader:
    def __init__(self, raw: RawColumn, options: ReadOptions, convention: Convention) -> None:
        self.raw, self.options, self.convention = raw, options, convention
        self.read_as = options.read_as.get(raw.name)
        self.kept = set(options.not_missing.get(raw.name, ()))
        self.added = set(options.missing.get(raw.name, ()))
        self.findings = Findings()

    def read(self) -> Cells:
        cells, kind = self.raw.cells, self.raw.cells.type
        if holds_times(kind):
            local = pc.local_timestamp(cells) if getattr(kind, "tz", None) else cells
            ticks = local.cast(pa.timestamp("ms"), safe=False).cast(pa.int64())
            return Cells(floats(ticks) / 1000, is_time=True)
        if self._are_long_codes(cells) or self._are_dotted_codes(cells):
            self.read_as = "text"
        elif is_measured(kind):
            return self._from_numbers(floats(cells))
        cells = cells.cast(pa.string())
        if self._may_be_measured and (values := self._plain_numbers(cells)) is not None:
            return self._from_numbers(values)
        return self._from_texts(cells)

    @property
    def _may_be_measured(self) -> bool:
        """Text for which the file declares levels is a category, whatever it looks like."""
        return self.read_as != "text" if self.read_as else not self.raw.value_labels

    def _are_long_codes(self, cells: Array) -> bool:
        """As floats, identifiers of so many digits would lose their last ones, and different subjects become one."""
        if self.read_as or self.options.plain or pa.types.is_floating(cells.type):
            return False
        first = cells[:_WORDS_TRIED].drop_null().cast(pa.string()).to_pylist()
        digits = [text for text in first if text.casefold() not in MISSING_WORDS]
        return bool(digits) and all(text.isdecimal() and len(text) > _LONGEST_EXACT for text in digits)

    def _are_dotted_codes(self, cells: Array) -> bool:
        """Plots 1.1 and 1.10 would be one as numbers."""
        if self.read_as or self.options.plain or is_measured(cells.type) or not names_label(self.raw.name):
            return False
        cells = cells.cast(pa.string())
        texts = {text.strip() for text in pc.unique(cells.filter(pc.match_substring(cells, "."))).to_pylist()}
        return any(f"{text}0" in texts and _DOTTED.fullmatch(text) for text in texts)

    def _plain_numbers(self, cells: Array) -> Floats | None:
        """The quick way, for columns that hold nothing but ordinary numbers and the commonest markers."""
        has_own_markers = self.kept or self.added or self.raw.declared_missing
        if self.convention.mark == "," or self.convention.doubts_points or has_own_markers:
            return None
        markers = pa.array(_COMMON_MARKERS)
        try:
            return floats(cells)
        except pa.ArrowInvalid:
            marked = pc.is_in(cells, markers)
        try:
            values = floats(pc.if_else(marked, None, cells))
        except pa.ArrowInvalid:
            return None
        for count in pc.value_counts(cells.filter(marked)).to_pylist():
            self.findings.markers[count["values"]] += count["counts"]
        return values

    def _from_texts(self, cells: Array) -> Cells:
        distinct = pc.unique(cells.fill_null(""))
        codes: Rows = np.asarray(pc.index_in(cells.fill_null(""), distinct))
        counts = np.bincount(codes, minlength=len(distinct))
        texts = [tidy(text) for text in distinct.to_pylist()]
        if self._may_be_measured:
            marked = self._marked(texts, MISSING_AMONG_NUMBERS)
            if not self._are_labels(texts, marked) and (
                measured := self._measurements(texts, marked, codes, counts)
            ):
                return measured
        marked = self._marked(texts, {""} if self.raw.literal else MISSING_WORDS)
        if "NA" in texts and "NA" not in self.added | self.kept and (self.raw.literal or na_is_a_code(texts)):
            marked[texts.index("NA")], self.findings.na_kept = False, True
        self._count_markers(texts, marked, counts)
        labels = [tidy(self.raw.value_labels.get(text, text)) for text in texts]
        present = {label for label, gone in zip(labels, marked, strict=True) if not gone}
        declared = filter(present.__contains__, map(tidy, self.raw.value_labels.values()))
        levels = list(dict.fromkeys([*declared, *sorted(present, key=natural_order)]))
        index = {level: number for number, level in enumerate(levels)}
        numbered = np.array(
            [np.nan if gone else index[label] for label, gone in zip(labels, marked, strict=True)],
            dtype=np.float64,
        )
        return Cells(numbered[codes], tuple(levels))

    def _are_labels(self, texts: list[str], marked: Mask) -> bool:
        """Family 36A among numbered families is one more family, and no stray word."""
        if (
            self.read_as
            or self.options.plain
            or hint(self.raw.name) not in ("identifier", "subject", "category")
        ):
            return False
        others = [text for text, gone in zip(texts, marked, strict=True) if not gone and not text.isdecimal()]
        return bool(others) and all(map(_LABEL.fullmatch, others))

    def _marked(self, texts: list[str], words: set[str]) -> Mask:
        added = self.added | {low for low, _ in self.raw.declared_missing}
        return np.array(
            [(text.casefold() in words or text in added) and text not in self.kept for text in texts]
        )

    def _count_markers(self, texts: list[str], marked: Mask, counts: Rows) -> None:
        for index in np.flatnonzero(marked):
            self.findings.markers[texts[index]] += int(counts[index])

    def _measurements(self, texts: list[str], marked: Mask, codes: Rows, counts: Rows) -> Cells | None:
        """Read the texts as numbers or as times, if most of them are."""
        array = pa.array(texts, pa.string(), mask=marked)

        def convincing(values: Floats) -> bool:
            good = ~np.isnan(values)
            words = counts[~good & ~marked]
            # Among a few values, a word that recurs is one more level: 0, 1, 2, "3 or more".
            is_level = good.sum() <= FEW_VALUES and words.max(initial=0) > max(1, len(codes) / 100)
            return bool(counts[good].sum() > words.sum() and not is_level)

        numbers, are_amounts = Numbers.of(array), self.read_as == "number"
        mark = self.options.decimal or numbers.mark or self.convention.mark
        values = numbers.read(mark)
        if not self.options.plain and (quantities := self._quantities(texts, marked, values, counts)):
            bare = Numbers.of(pa.array(quantities.texts, pa.string(), mask=marked))
            bare_mark = self.options.decimal or bare.mark or self.convention.mark
            amounts = bare.read(bare_mark)
            stand_ins = quantities.substituted(amounts, "limit")
            if convincing(stand_ins) and not _are_classes(amounts, quantities):
                numbers, mark = bare, bare_mark
                self._note_quantities(quantities, texts, ~np.isnan(stand_ins), counts)
                values, are_amounts = quantities.substituted(amounts, self.options.under_limit), True
                marked = marked | (np.isnan(values) & ~np.isnan(stand_ins))
        is_time = not (are_amounts or convincing(values))
        if is_time:
            times = Times.of(array, self.options.plain)
            if not (self.read_as == "time" or convincing(np.fmax(times.day_first, times.month_first))):
                return None
            if (seconds := times.read(self.options.day_first)) is None:
                self.findings.open_date = texts[
                    int(np.argmax(np.abs(times.day_first - times.month_first) > 0))
                ]
                return None
            values = seconds
        else:
            self.findings.decimal_comma = mark == "," and not np.array_equal(
                numbers.read(mark), numbers.with_point, equal_nan=True
            )
            if not (numbers.mark or self.convention.certain) and numbers.ambiguous.any():
                self.findings.guessed_number = texts[int(np.argmax(numbers.ambiguous))]
        self._count_markers(texts, marked, counts)
        rows = np.flatnonzero((np.isnan(values) & ~marked)[codes])
        self._note_strays(rows, [texts[code] for code in codes[rows[:3]]])
        return Cells(values[codes], is_time=True) if is_time else self._from_numbers(values[codes])

    def _quantities(self, texts: list[str], marked: Mask, values: Floats, counts: Rows) -> Quantities | None:
        """Take the texts apart, if the first few that are no plain numbers show a unit or a limit."""
        words = np.flatnonzero(np.isnan(values) & ~marked)[:_WORDS_TRIED]
        if not any(may_be_quantity(texts[place]) for place in words):
            return None
        quantities = Quantities.of(texts, counts)
        self.findings.rival_units = quantities.rival_units
        return quantities if quantities.unit or quantities.limited.any() else None

    def _note_quantities(self, quantities: Quantities, texts: list[str], read: Mask, counts: Rows) -> None:
        self.findings.unit = quantities.unit
        for place in np.flatnonzero(quantities.limited & read):
            tally = self.findings.over_limit if quantities.over[place] else self.findings.under_limit
            tally[texts[place]] += int(counts[place])

    def _note_strays(self, rows: Rows, texts: list[str]) -> None:
        self.findings.n_strays += len(rows)
        self.findings.strays += zip(map(int, rows), texts, strict=False)

    def _from_numbers(self, values: Floats) -> Cells:
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        if max(-low, high) > LARGEST:
            rows = np.flatnonzero(np.abs(values) > LARGEST)
            self._note_strays(rows, [spell_number(value) for value in values[rows[:3]]])
            values[rows] = np.nan
        markers = find_sentinels(values) if low <= -900 else []
        added = Numbers.of(pa.array(self.added, pa.string())).with_point if self.added else ()
        declared = [span for span in self.raw.declared_missing if not isinstance(span[0], str)]
        for start, end in (*declared, *zip(added, added, strict=True)):
            markers += list(np.unique(values[(values >= start) & (values <= end)]))
        for marker in markers:
            if spell_number(marker) not in self.kept:
                cells = values == marker
                self.findings.markers[spell_number(marker)] += int(np.count_nonzero(cells))
                np.copyto(values, np.nan, where=cells)
        if self.read_as != "number":
            if labelled := self._labelled(values):
                return labelled
            may_be_time = self.read_as == "time" or (self.read_as != "text" and high > SMALLEST_STAMP)
            if may_be_time and (times := self._times(values)):
                return times
        return Cells(values)

    def _times(self, values: Floats) -> Cells | None:
        seconds = as_times(values, self.raw.name, self.read_as == "time", self.options.plain)
        if seconds is None:
            return None
        first = np.argmax(~np.isnan(seconds))
        self.findings.stamp = f"{spell_number(values[first])} as {spell_time(seconds[first])}"
        self.findings.markers["0"] += int(np.count_nonzero(values == 0))
        return Cells(seconds, is_time=True)

    def _labelled(self, values: Floats) -> Cells | None:
        """Give the labels as levels, unless they only annotate some values of a measurement."""
        labels = self.raw.value_labels
        if not labels:
            return None
        codes = np.unique(values[~np.isnan(values)])
        names = [tidy(labels.get(code, "")) for code in codes]
        if not all(names):
            return None
        levels = list(dict.fromkeys(names))
        index = {level: number for number, level in enumerate(levels)}
        numbered = np.array([*(index[name] for name in names), np.nan])
        return Cells(numbered[np.searchsorted(codes, values)], tuple(levels))
