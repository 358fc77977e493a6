"""Which whole numbers are codes or identifiers rather than amounts, by their name, spread and company."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from edgewise.tables.column_names import hint, names_code, names_place, words
from edgewise.tables.description import MAX_LEVELS
from edgewise.tables.keys import attributes_of
from edgewise.tables.reading.cells import FEW_VALUES
from edgewise.tables.reading.raw import Source
from edgewise.tables.reading.trends import Trend, trend
from edgewise.tables.reading.typed import TypedColumn
from edgewise.tables.table import PROFILE_ROWS, Floats, evenly, spell_number
from edgewise.wording import listing

Meaning = Literal["amount", "codes", "identifier", "row_names"]

MOST_COMPARED = 30
ITEMS_OF_A_SCALE = 3
FEWEST_SUBJECTS = 5
LONGEST_RATING = 7
ROWS_A_CATEGORY = 3
SERIAL_DIGITS = 9
IN_ORDER = 0.95


def find_codes(columns: list[TypedColumn], source: Source) -> None:
    """Retype the columns that hold codes, set identifiers aside, and mark those that could be either."""
    usable = [each for each in columns if not each.column.set_aside]
    company = _Company(columns)
    scales = Counter(_scale(each) for each in usable if each.column.type == "ordinal")
    coded = []
    for each in usable:
        column = each.column
        if words(column.name) in (["rownames"], ["row", "names"]) or _labels_subjects(each):
            column.set_aside = "identifier"
        if column.set_aside or not column.numeric:
            continue
        some = each.cells.values[company.rows]
        is_item = column.type == "ordinal" and scales[_scale(each)] >= ITEMS_OF_A_SCALE
        is_amount = column.unit or hint(column.name) in ("amount", "calendar") or (some % 1 > 0).any()
        if column.type == "categorical" or is_amount or (is_item and not hint(column.name)):
            continue
        numbers = _WholeNumbers(each, company)
        meaning, is_unsure = numbers.meaning()
        column.ambiguous = bool(is_unsure)
        if meaning == "row_names":
            column.set_aside = meaning
        elif meaning == "identifier" or (meaning == "codes" and len(numbers.distinct) > MAX_LEVELS):
            column.set_aside, column.ambiguous = "identifier", False
        elif meaning == "codes":
            distinct, counts = np.unique(each.cells.values[~np.isnan(each.cells.values)], return_counts=True)
            column.type, column.suggested_transform = "categorical", None
            column.levels, column.histogram = [spell_number(value) for value in distinct], counts.tolist()
            coded += [] if column.ambiguous else [column.name]
    if coded:
        message = f"The numbers in {listing(coded)} were taken as codes of categories, not as amounts."
        source.notice("codes", message, columns=coded)


def _scale(each: TypedColumn) -> tuple[str, ...]:
    return tuple(level for level in each.column.levels if level not in map(spell_number, each.suspects))


def _labels_subjects(each: TypedColumn) -> bool:
    """Whether text is labels such as S01 and S02. A `family` of words is a botanist's category."""
    levels = each.cells.levels or ()
    return (
        hint(each.column.name) in ("identifier", "subject")
        and len(levels) >= FEWEST_SUBJECTS
        and all(re.fullmatch(r"[^\W\d]*[\W_]?\d[\w.-]*", level) for level in levels)
        and max(each.column.histogram) <= 3 * sum(each.column.histogram) / len(levels)
    )


class _Company:
    """Some rows of the table's other columns, to compare one with."""

    def __init__(self, columns: list[TypedColumn]) -> None:
        self.columns = [each for each in columns if each.column.set_aside not in ("constant", "empty")]
        self.rows = evenly(len(columns[0].cells.values), PROFILE_ROWS)

    @cached_property
    def _scores(self) -> dict[str, Floats]:
        """Ranks, so that no outlier makes a jump; for words, whether it is the commonest."""
        scores = {}
        for each in [each for each in self.columns if not each.column.set_aside][:MOST_COMPARED]:
            values = each.cells.values[self.rows]
            if each.cells.levels is None:
                score = np.searchsorted(np.sort(values), values)
            else:
                score = values == np.argmax(each.column.histogram)
            scores[each.column.name] = np.where(np.isnan(values), np.nan, score)
        return scores

    def trend(self, name: str, values: Floats) -> Trend:
        return trend(values[self.rows], [score for other, score in self._scores.items() if other != name])

    def describes_groups(self, name: str, values: Floats) -> bool:
        """Whether the values are constant within another column's groups, as the size of a school is."""
        crossed = self._crossed(values, [each for each in self.columns if each.column.name != name])
        return any(n_pairs == n_groups and 2 * n_groups <= n_rows for n_rows, n_groups, n_pairs in crossed)

    def is_key(self, name: str, values: Floats) -> bool:
        others = [score for other, score in self._scores.items() if other != name]
        if len(others) < 2:
            return False
        attributes = attributes_of(values[self.rows], np.column_stack(others))
        return attributes.n_columns >= 2 and attributes.unrelated

    def tells_apart(self, values: Floats, groups: list[TypedColumn]) -> bool:
        """Whether recurring values hardly recur within one of these columns' groups, as pupils' in a school."""
        own = values[self.rows]
        return 2 * len(np.unique(own)) <= len(own) and any(
            n_pairs > 0.98 * n_rows and 20 * n_groups <= n_rows
            for n_rows, n_groups, n_pairs in self._crossed(values, groups)
        )

    def _crossed(self, values: Floats, others: list[TypedColumn]) -> Iterator[tuple[int, int, int]]:
        """For each other column: the rows that have both, its distinct values, and the distinct pairs."""
        for each in others[:MOST_COMPARED]:
            keys, own = each.cells.values[self.rows], values[self.rows]
            if (both := ~np.isnan(keys + own)).any():
                yield int(both.sum()), len(np.unique(keys[both])), len(np.unique(keys[both] + 1j * own[both]))


@dataclass(eq=False)
class _WholeNumbers:
    typed: TypedColumn
    company: _Company

    def __post_init__(self) -> None:
        values = self.typed.cells.values
        self.name = self.typed.column.name
        self.values = np.where(np.isin(values, self.typed.suspects), np.nan, values)
        self.present = self.values[~np.isnan(self.values)]
        self.distinct, self.counts = np.unique(self.present, return_counts=True)

    def meaning(self) -> tuple[Meaning, bool]:
        """Give the likeliest meaning, and whether the user should be asked."""
        if len(self.distinct) < 3 or self.distinct[0] < 0 or (self.distinct % 1).any():
            return "amount", False
        if self._is_identifier():
            return ("row_names" if self._starts_again_in_each_place() else "identifier"), False
        if names_code(self.name):
            return ("codes" if self.rows_a_value >= 2 else "identifier"), False
        if self.rows_a_value < 2:
            return "amount", False
        if len(self.distinct) <= FEW_VALUES:
            return self._of_few(named=hint(self.name) == "category")
        return self._of_many(named=hint(self.name) is not None)

    def _is_identifier(self) -> bool:
        k, named = len(self.distinct), hint(self.name)
        if k <= FEW_VALUES:
            is_laid_out = self.in_runs or self.balanced or (k > LONGEST_RATING and not self.tapers)
            return named in ("identifier", "subject") and k >= FEWEST_SUBJECTS and is_laid_out
        if named == "identifier":
            return len(spell_number(self.distinct[0])) > 5 or self.dense or self.in_runs or self.balanced
        if named == "subject":
            is_even = (self.dense or self.balanced) and not self.tapers
            return self.in_runs or is_even or self.company.tells_apart(self.values, self.company.columns)
        if self.rows_a_value == 1:
            return (named == "category" and (self.numbered or self.digits > 3)) or self._is_serial()
        may_be_key = not named and (self.numbered or (self.ascending and not self.are_years))
        if may_be_key and self.company.is_key(self.name, self.values):
            return True
        is_listed = self.numbered and self.in_runs and self.rows_a_value < 2 * ROWS_A_CATEGORY
        return is_listed and not named and not self.trend.smooth

    def _starts_again_in_each_place(self) -> bool:
        """Pupil 1 of one school is not pupil 1 of the next, so such numbers must not group the rows."""
        places = [each for each in self.company.columns if names_place(each.column.name)]
        return not (self.in_runs or self.balanced) and self.company.tells_apart(self.values, places)

    def _is_serial(self) -> bool:
        """Long numbers of one length that fill their range. Amounts so large differ in length, or grow."""
        rising = float(np.mean(np.diff(self.present) > 0))
        return self.digits >= SERIAL_DIGITS and 0.35 < rising < 0.65 and not self.tapers

    def _of_few(self, named: bool) -> tuple[Meaning, bool]:
        """An ordinal variable acts through each of its levels, so little is lost if they are codes."""
        is_count = self.distinct[0] == 0 and (not self.numbered or self.tapers)
        if named and not is_count:
            return "codes", False
        if is_count or not self.numbered or self.trend.smooth:
            return "amount", named
        return ("codes" if self.trend.jagged and not self.tapers else "amount"), True

    def _of_many(self, named: bool) -> tuple[Meaning, bool]:
        if named:
            if self.tapers and not self.in_runs and (self.trend.smooth or not self.trend.jagged):
                return "amount", len(self.distinct) <= MAX_LEVELS  # `school` may be years of schooling.
            return "codes", False
        if self.rows_a_value < ROWS_A_CATEGORY:
            return "amount", False
        if len(self.distinct) > MAX_LEVELS:
            is_listed = self.numbered and (self.in_runs or self.balanced)
            is_label = is_listed or (self.in_runs and self.trend.jagged and not self.describes_groups)
            return ("codes" if is_label and not self.trend.smooth else "amount"), False
        if self.in_runs and self.balanced and not self.trend.smooth and not self.describes_groups:
            return "codes", True  # Equal runs of rows are the units of a design.
        listed = self.numbered and not self.tapers
        if self.trend.jagged and not self.describes_groups:
            if not self.trend.smooth and not (self.tapers and self.dense):
                is_spread = bool(self.counts.max() < len(self.present) / 4)
                return ("codes" if listed or is_spread else "amount"), listed or is_spread
            return "amount", listed
        return "amount", listed and not self.trend.smooth

    @property
    def rows_a_value(self) -> float:
        return len(self.present) / len(self.distinct)

    @property
    def digits(self) -> int:
        """The length that all the numbers have, or 0."""
        shortest, longest = (len(f"{end:.0f}") for end in self.distinct[[0, -1]])
        return shortest if shortest == longest else 0

    @property
    def dense(self) -> bool:
        return bool(2 * len(self.distinct) > np.ptp(self.distinct))

    @property
    def numbered(self) -> bool:
        """From 0 or 1 upwards, with hardly a gap."""
        return bool(self.distinct[0] <= 1 and len(self.distinct) >= 0.9 * (np.ptp(self.distinct) + 1))

    @property
    def in_runs(self) -> bool:
        """Each value has several rows, and they follow each other."""
        return self.rows_a_value >= 1.5 and int(np.count_nonzero(np.diff(self.present))) < len(self.distinct)

    @property
    def ascending(self) -> bool:
        """The file is sorted on it, though a few rows may be out of place."""
        steps = np.diff(self.present)
        return self.rows_a_value >= 1.5 and bool(np.mean(steps[steps != 0] > 0) >= IN_ORDER)

    @property
    def are_years(self) -> bool:
        return bool(1800 < self.distinct[0] < self.distinct[-1] < 2200)

    @property
    def balanced(self) -> bool:
        return bool(1 < self.counts.max() <= 1.5 * self.counts.min())

    @property
    def tapers(self) -> bool:
        """The values thin out towards an end of their range, as amounts and counts do."""
        reach = np.ptp(self.distinct) / 5
        ends = self.distinct <= self.distinct[0] + reach, self.distinct >= self.distinct[-1] - reach
        return bool(min(self.counts[end].sum() for end in ends) < 0.07 * len(self.present))

    @cached_property
    def describes_groups(self) -> bool:
        return self.company.describes_groups(self.name, self.values)

    @cached_property
    def trend(self) -> Trend:
        return self.company.trend(self.name, self.values)
