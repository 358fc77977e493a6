"""Which rows are used, and those rows as numeric columns."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import isqrt

import numpy as np

from edgewise.causal.dependence import Dependence
from edgewise.causal.sample import Sample
from edgewise.causal.statistics.arrays import Flags, Floats, Ints, thinned
from edgewise.causal.statistics.encoding import Encoding, encode
from edgewise.causal.statistics.forms import Forms
from edgewise.causal.statistics.missing_values import MOST_STEPS, MissingValueModel
from edgewise.causal.statistics.sampling_weights import representative, weights_of
from edgewise.causal.statistics.scales import choose_scales, encode_on
from edgewise.causal.statistics.screening import Screening, screening_rows
from edgewise.causal.statistics.terms import Columns, TermEncoder, TermEncoding

ENOUGH_COMPLETE = 0.9
CHUNK_ROWS = 8_192
_WARM_UP_ROWS = 20_000
_ROWS_IN_ALL_STEPS, _FEWEST_STEPS = 2_000_000, 5
"""Each step on all rows leaves about the missing share of the warm-up's error, so a few will do for a long table."""

_MOST_TERM_COLUMNS, _TERM_PRODUCTS = 800, 80_000_000_000
_MOST_TERM_COLUMNS_IF_SLOW, _ROWS_A_COLUMN_IN_EM = 200, 5
"""EM, and the moments of dependent rows, pass over the columns many times."""


def rows_used(sample: Sample) -> Flags:
    """Of the rows with any weight: the complete ones where that is nearly all, otherwise all that have a value."""
    missing = np.isnan(sample.values)
    counted = np.ones(len(missing), bool) if sample.weights is None else sample.weights > 0
    complete = np.asarray(counted & ~missing.any(axis=1))
    enough = complete.sum() >= ENOUGH_COMPLETE * counted.sum()
    return complete if enough else np.asarray(counted & ~missing.all(axis=1))


class EncodedRows:
    """The rows in use as numeric columns, made a chunk at a time so that memory stays small.

    The variables' own columns come first, `widths` of each, and then the terms'. Without `forms`, they are
    chosen here, with at most `most_columns` columns in all.
    """

    def __init__(self, sample: Sample, forms: Forms | None = None, most_columns: int = 2**31) -> None:
        self.sample = sample
        self.used = rows_used(sample)
        self.rows = np.flatnonzero(self.used)
        self.weights = weights_of(sample, self.rows)
        """Of `rows`."""
        variables = sample.variables
        choosing = forms is None and sample.relations == "flexible" and bool(variables and len(self.rows))
        forms = Forms(choose_scales(variables, self._few_values)) if choosing else forms or Forms()
        self.encodings: list[Encoding] = [
            encode_on(forms.scales[position], variable, values)
            if forms.flexible
            else encode(variable, values)
            for position, variable in enumerate(variables)
            for values in [sample.values[:, position][self.used]]
        ]
        # Under flexible relations an ordinal variable's levels are a term, which a family takes only at need.
        self.widths = [
            1 if forms.flexible and variable.type == "ordinal" else encoding.width
            for variable, encoding in zip(variables, self.encodings, strict=True)
        ]
        if choosing and sum(self.widths) <= most_columns:
            forms = self._screened(forms, most_columns - sum(self.widths))
        self.term_encodings: list[TermEncoding] = [self._encoder.encoding(term) for term in forms.terms]
        ends = np.cumsum([sum(self.widths), *(each.width for each in self.term_encodings)]).tolist()
        terms = (
            replace(term, columns=tuple(range(*ends[at : at + 2]))) for at, term in enumerate(forms.terms)
        )
        uneven = forms.uneven if self.weights is None else tuple(range(len(variables)))
        self.forms = replace(forms, terms=tuple(terms), uneven=uneven)
        self.width: int = ends[-1]

    def columns(self, rows: Ints) -> Floats:
        own = self._own(np.ascontiguousarray(self.sample.values[rows].T))
        return np.vstack([*self._lines(own), *(term.columns(own) for term in self.term_encodings)]).T

    def missing_value_model(self) -> MissingValueModel:
        few = representative(self.sample, self.rows, _WARM_UP_ROWS)
        model = MissingValueModel.of(columns := self.columns(few), sum(self.widths))
        if len(few) == len(self.rows):
            return model.less_biased(columns)
        steps = int(np.clip(_ROWS_IN_ALL_STEPS // len(self.rows), _FEWEST_STEPS, MOST_STEPS))
        rows = representative(self.sample, self.rows, len(self.rows))
        return model.fitted(lambda: map(self.columns, chunks(rows)), sum(self.widths), steps)

    def _own(self, values: Floats) -> Columns:
        return [encoding.columns(each).T for encoding, each in zip(self.encodings, values, strict=True)]

    def _lines(self, own: Columns) -> Columns:
        return [columns[:width] for columns, width in zip(own, self.widths, strict=True)]

    @cached_property
    def _few_values(self) -> Floats:
        """[variable, row], of the rows on which forms are chosen."""
        return np.ascontiguousarray(self.sample.values[self._few_rows].T)

    @cached_property
    def _few_rows(self) -> Ints:
        return self.rows[thinned(len(self.rows), screening_rows(len(self.sample.variables)))]

    @cached_property
    def _encoder(self) -> TermEncoder:
        return TermEncoder(self.sample.variables, self._own(self._few_values))

    def _screened(self, forms: Forms, room: int) -> Forms:
        lines = self._lines(self._encoder.own)
        room = min(room, _MOST_TERM_COLUMNS, isqrt(_TERM_PRODUCTS // len(self.rows)))
        if self.sample.time_series or self.sample.runs is not None:
            room = min(room, _MOST_TERM_COLUMNS_IF_SLOW)
        if np.isnan(self._few_values).any():
            room = min(room, _MOST_TERM_COLUMNS_IF_SLOW, len(self.rows) // _ROWS_A_COLUMN_IN_EM)
            columns = np.vstack(lines).T
            filled = MissingValueModel.of(columns, sum(self.widths)).fill(columns)[0]
            lines = np.split(filled.T, np.cumsum(self.widths)[:-1])
        dependence = Dependence.among(self.sample, self._few_rows)
        screening = Screening(self.sample.variables, lines, self._encoder, dependence)
        terms, uneven = screening.terms(self._few_values, room), set(screening.uneven())
        if (terms or uneven) and not np.isnan(self._few_values).any() and screening.has_straight_order(terms):
            terms, uneven = [], set(screening.uneven(straight=True))
        uneven |= {child for term in terms for child in term.children}
        uneven |= {position for position, scale in enumerate(forms.scales) if scale != "own"}
        return Forms(forms.scales, tuple(terms), tuple(sorted(uneven)))


def chunks(rows: Ints) -> Iterator[Ints]:
    return (rows[start : start + CHUNK_ROWS] for start in range(0, len(rows), CHUNK_ROWS))
