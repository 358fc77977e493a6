"""What is left of a variable, row by row, once others are held fixed: by strata, least squares or logit."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgewise.causal.dependence import Dependence
from edgewise.causal.sample import Sample
from edgewise.causal.statistics.arrays import Flags, Floats, Ints
from edgewise.causal.statistics.encoded_rows import EncodedRows
from edgewise.causal.statistics.encoding import classes
from edgewise.causal.statistics.forms import Forms, Scale
from edgewise.causal.statistics.patterns import Patterns, patterns_of
from edgewise.causal.statistics.sampling_weights import representative
from edgewise.causal.statistics.scales import Rescaling, rescaling

MOST_ROWS = 50_000
MOST_TESTED_CLASSES = 20
CACHE_BYTES = 128 * 2**20
_ROWS_A_STRATUM = 10
"""Each stratum costs a test one row, so this bounds the loss at a tenth."""
_MOST_STRATA_IF_DEPENDENT = 100
"""The design effect needs a column for each."""


class Design(NamedTuple):
    """What is held fixed: variables, and terms of them by their number in `Forms.terms`.

    If `stratified`, each combination of the variables' levels has its own fitted values.
    """

    variables: tuple[int, ...]
    terms: tuple[int, ...] = ()
    stratified: bool = False


@dataclass(frozen=True, eq=False)
class Residuals:
    """Observed less expected. A category is its indicators; an ordinal variable is its rank."""

    observed: Floats | NDArray[np.uint8]
    """[column, row]"""
    expected: Floats
    """[column, pattern]: for a category, the probability of each class."""
    variance: Floats | None = None
    """[pattern], as an ordinal variable's fitted probabilities have it."""
    is_category: bool = False

    def at(self, rows: Ints, patterns: Patterns) -> Floats:
        return self.observed.take(rows, axis=1) - self.expected.take(patterns.of_row[rows], axis=1)


class ResidualFits:
    """Fits on at most MOST_ROWS of the rows in use, which bounds the time and memory of a test."""

    def __init__(self, sample: Sample, forms: Forms) -> None:
        encoded = EncodedRows(sample, forms)
        self.forms, self._term_encodings = forms, encoded.term_encodings
        rows = representative(sample, encoded.rows, MOST_ROWS)
        self.origins = None if encoded.weights is None else rows
        """Under sampling weights, each row's place in the sample. A heavy one is repeated."""
        self.variables = sample.variables
        self.dependence = Dependence.among(sample, rows)
        self.values = np.ascontiguousarray(sample.values[rows].T)
        self.marks_groups = lru_cache(maxsize=None)(self._marks_groups)
        self.is_clock = lru_cache(maxsize=None)(self._is_clock)
        self._seen = ~np.isnan(self.values)
        self._encodings = encoded.encodings
        self._bending = {(x, y) for term in forms.terms for x in term.variables for y in term.children}
        self.has_gaps = [not seen.all() for seen in self._seen]
        self._all_rows = np.arange(len(rows))
        entries = int(np.clip(CACHE_BYTES // (8 * len(rows) * MOST_TESTED_CLASSES), 4, 1024))
        self.cache_entries = entries // 8 + 1
        self._codes = lru_cache(maxsize=None)(self._distinct)
        self.classes = lru_cache(maxsize=None)(self._classes)
        self._indicators = lru_cache(maxsize=None)(self._indicators_of)
        self._observed = lru_cache(maxsize=entries)(
            lambda variables, terms: self.columns(variables, terms, self.values)
        )
        self._strata = lru_cache(maxsize=entries)(self._strata_of)
        self.patterns = lru_cache(maxsize=entries // 4 + 1)(self._patterns)
        self.class_counts = lru_cache(maxsize=2)(self._class_counts)
        self.probabilities = lru_cache(maxsize=entries)(self._probabilities)

    def _marks_groups(self, variable: int) -> bool:
        return self.variables[variable].type == "categorical" and self.dependence.marks_groups(
            self.values[variable]
        )

    def _is_clock(self, variable: int) -> bool:
        return self.dependence.is_clock(self.variables[variable], self.values[variable])

    def design(self, x: int, y: int, given: tuple[int, ...]) -> Design:
        """Strata of the variables given, if the rows fill them, or else the terms of them that either end may need."""
        independent = self.dependence.kind == "independent"
        if independent and self._fills_strata(given):
            return Design(given, stratified=True)
        if not (self.forms.terms and given):
            return Design(given)
        held = np.flatnonzero(self.forms.held(*self._as_batch(x, y, given))[0]).tolist()
        interact = any(self.forms.terms[each].kind == "product" for each in held)
        if interact and self._fills_strata(given, _MOST_STRATA_IF_DEPENDENT):
            return Design(given, stratified=True)
        return Design(given, tuple(held))

    def _fills_strata(self, given: tuple[int, ...], most: int = MOST_ROWS) -> bool:
        if not self.forms.flexible or any(self.variables[each].type == "continuous" for each in given):
            return False
        sizes = self._strata(given).sizes
        return 0 < len(sizes) <= min(most, sizes.sum() // _ROWS_A_STRATUM)

    def acting(self, x: int, y: int, given: tuple[int, ...]) -> tuple[int, ...]:
        """The terms through which x may act on y, beyond its line."""
        if (x, y) not in self._bending:
            return ()
        return tuple(np.flatnonzero(self.forms.acting(*self._as_batch(x, y, given))[0]).tolist())

    def _as_batch(self, x: int, y: int, given: tuple[int, ...]) -> tuple[Ints, Ints, Flags]:
        held = np.zeros((1, len(self.variables)), dtype=bool)
        held[0, list(given)] = True
        return np.array([x]), np.array([y]), held

    def columns(self, variables: tuple[int, ...], terms: tuple[int, ...], values: Floats) -> Floats:
        """[column, row] of these variables and then these terms, for values [variable, row]."""
        own = [np.empty((0, values.shape[1]))] * len(self.variables)
        for each in {*variables, *(end for term in terms for end in self.forms.terms[term].variables)}:
            own[each] = self._encodings[each].columns(values[each]).T
        parts = [own[each] for each in variables] + [
            self._term_encodings[each].columns(own) for each in terms
        ]
        return np.concatenate([np.empty((0, values.shape[1])), *parts])

    def scale(self, position: int) -> Scale:
        return self.forms.scales[position] if self.forms.flexible else "own"

    def rescaling(self, position: int) -> Rescaling:
        """From a number's own units to what the tests see, and back."""
        values = self.values[position, self._seen[position]]
        return (
            rescaling(self.scale(position), values) if self.forms.flexible else Rescaling(np.array, np.array)
        )

    def _distinct(self, variable: int) -> tuple[Ints, int]:
        """Each row's number among the distinct values, and how many there are."""
        distinct, codes = np.unique(self.values[variable], return_inverse=True)
        return codes, len(distinct)

    def _on(self, rows: Ints, values: Ints) -> Ints:
        return values if rows is self._all_rows else values[rows]

    def _strata_of(self, given: tuple[int, ...]) -> Patterns:
        rows = self.shared_rows(given[0], given[0], given) if given else self._all_rows
        return patterns_of(map(self._codes, given), rows, len(self._all_rows))

    def _patterns(self, design: Design) -> Patterns:
        strata = self._strata(design.variables)
        if design.stratified:
            return strata
        # The place beyond the patterns takes the rows that have none.
        examples = np.empty(len(strata.sizes) + 1, np.int64)
        examples[strata.of_row] = self._all_rows
        values = self.values[:, examples[:-1]]
        return replace(strata, columns=self.columns(design.variables, design.terms, values))

    def shared_rows(self, x: int, y: int, given: tuple[int, ...]) -> Ints:
        gapped = [each for each in (x, y, *given) if self.has_gaps[each]]
        return np.flatnonzero(self._seen[gapped].all(axis=0)) if gapped else self._all_rows

    def _classes(self, variable: int) -> Ints:
        """Each row's class; 0 where the variable is missing."""
        seen = self._seen[variable]
        class_of_row = np.zeros(len(seen), np.int64)
        levels = self.values[variable, seen].astype(np.int64)
        class_of_row[seen] = classes(levels, MOST_TESTED_CLASSES)[levels]
        return class_of_row

    def _indicators_of(self, variable: int) -> NDArray[np.uint8]:
        classes = self.classes(variable)
        return np.asarray(classes == np.arange(classes.max() + 1)[:, None]).view(np.uint8)

    def _class_counts(self, variable: int, other: int, given: tuple[int, ...]) -> Floats:
        """[class, pattern], in the rows that have `other` too."""
        strata, class_of_row = self._strata(given), self.classes(variable)
        shape = len(self._indicators(variable)), len(strata.sizes)
        cells = self._on(self.shared_rows(variable, other, given), class_of_row * shape[1] + strata.of_row)
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape).astype(float)

    def _probabilities(self, variable: int, given: Design) -> Floats:
        """[class, pattern]"""
        return self.patterns(given).probabilities(self.class_counts(variable, variable, given.variables))

    def residuals(self, position: int, given: Design, terms: tuple[int, ...] = ()) -> Residuals:
        """With `terms`, a number has their columns as well, and an ordinal variable is taken as a category."""
        variable, patterns = self.variables[position], self.patterns(given)
        if variable.type == "categorical" or (terms and variable.type == "ordinal"):
            return Residuals(
                self._indicators(position), self.probabilities(position, given), is_category=True
            )

        present = self.shared_rows(position, position, given.variables)
        observed = self._observed((position,), terms)
        if variable.type == "ordinal":
            probabilities, class_of_row = (
                self.probabilities(position, given),
                self._on(present, self.classes(position)),
            )
            sizes, ranks = np.bincount(class_of_row, minlength=len(probabilities)), observed[0][present]
            mean, square = (
                (np.bincount(class_of_row, ranks**power, len(sizes)) / np.maximum(sizes, 1)) @ probabilities
                for power in (1, 2)
            )
            return Residuals(observed[:1], mean[None], variance=square - mean**2)
        return Residuals(observed, patterns.least_squares(observed[:, present], present))
