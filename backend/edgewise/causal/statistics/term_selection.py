"""Forward selection by BIC among the terms that the screening left to a child, for many sets of parents at once.

The code is compiled because an edit chooses terms for every family that the next edit could make.
"""

from collections.abc import Sequence
from math import log

import numpy as np

from edgewise.causal.precompiled import NUMBER, array_of, compiled_for, vectorised
from edgewise.causal.statistics.arrays import Flags, Floats, Ints
from edgewise.causal.statistics.forms import Term

TINY = 1e-12
"""A share of variance below which only rounding error is left."""

_REDUNDANT = 1e-4
"""A term of which the other columns leave less than this adds nothing."""
_ROWS_A_COLUMN = 4


class TermSelection:
    """For one child. `matrix` has a ridge."""

    def __init__(self, matrix: Floats, n: float, response: Sequence[int], terms: Sequence[Term]) -> None:
        self._matrix, self._n, self._response = matrix, n, np.array(response, np.int64)
        self._first, self._last = np.array([(term.variables[0], term.variables[-1]) for term in terms]).T
        self._ends = np.cumsum([0, *(len(term.columns) for term in terms)])
        self._columns = np.array([column for term in terms for column in term.columns], np.int64)

    def chosen(self, parents: Flags, lines: Flags) -> Flags:
        """[family, term], for `parents` [family, variable] that always act through `lines` [family, column]."""
        usable = np.ascontiguousarray(parents[:, self._first] & parents[:, self._last])
        return _chosen(self._matrix, self._n, self._response, self._columns, self._ends, usable, lines)


@vectorised
def _block(matrix: Floats, columns: Ints) -> Floats:
    """Only its lower triangle is filled, read and kept up to date. `columns` rise, unless `matrix` is whole."""
    block = np.empty((len(columns), len(columns)))
    for row, column in enumerate(columns):
        for other in range(row + 1):
            block[row, other] = matrix[column, columns[other]]
    return block


@vectorised
def _regress_out(left: Floats, column: int, room: Floats) -> float:
    """Replace a covariance by what one of its columns leaves of it. Give that column's variance."""
    variance = max(left[column, column], TINY)
    for row in range(len(left)):
        room[row] = left[max(row, column), min(row, column)]
    for row in range(len(left)):
        slope, own = room[row] / variance, left[row]
        for other in range(row + 1):
            own[other] -= slope * room[other]
    return float(variance)


@vectorised
def _log_det_after(left: Floats, n_child: int, start: int, end: int, room: Floats) -> float:
    """Of what the columns from `start` to `end` leave of the first `n_child`."""
    columns = np.arange(n_child + end - start)
    for place in range(n_child, len(columns)):
        columns[place] += start - n_child
    block, log_det = _block(left, columns), 0.0
    for last in range(len(block) - 1, -1, -1):
        variance = _regress_out(block[: last + 1], last, room)
        log_det += log(variance) if last < n_child else 0
    return log_det


@vectorised
def _forward(left: Floats, n: float, n_lines: int, starts: Ints, room: Floats) -> Flags:
    """[term]. `left` is what the lines leave of the child's columns and then of the terms', which begin at `starts`."""
    n_child, spent, chosen = starts[0], n_lines, np.zeros(len(starts) - 1, np.bool_)
    for _ in range(len(chosen)):
        before, best, most = _log_det_after(left, n_child, n_child, n_child, room), -1, 0.0
        for term in range(len(chosen)):
            width = starts[term + 1] - starts[term]
            if chosen[term] or _ROWS_A_COLUMN * (spent + width) > n:
                continue
            fit = before - _log_det_after(left, n_child, starts[term], starts[term + 1], room)
            gain = fit * (n - spent - width) - log(n) * width * n_child
            if gain > most:
                best, most = term, gain
        if best < 0:
            break
        chosen[best] = True
        for column in range(starts[best], starts[best + 1]):
            _regress_out(left, column, room)
        spent += starts[best + 1] - starts[best]
    return chosen


@compiled_for(array_of(np.float64, 2), NUMBER, *[array_of(np.int64, 1)] * 3, *[array_of(np.bool_, 2)] * 2)
def _chosen(
    matrix: Floats, n: float, response: Ints, of_terms: Ints, ends: Ints, usable: Flags, lines: Flags
) -> Flags:
    chosen, n_child = np.zeros(usable.shape, np.bool_), len(response)
    columns, room = np.empty(len(matrix) + n_child, np.int64), np.empty(len(matrix) + n_child)
    terms, starts = np.empty(len(ends), np.int64), np.empty(len(ends), np.int64)
    for place in range(n_child):
        columns[place] = response[place]
    for family in range(len(usable)):
        size = starts[0] = n_child
        n_terms = 0
        for term in range(usable.shape[1]):
            if usable[family, term]:
                for column in of_terms[ends[term] : ends[term + 1]]:
                    columns[size] = column
                    size += 1
                terms[n_terms], starts[n_terms + 1] = term, size
                n_terms += 1
        if not n_terms:
            continue
        for column in range(lines.shape[1]):
            if lines[family, column]:
                columns[size] = column
                size += 1
        left, first_line = _block(matrix, columns[:size]), starts[n_terms]
        for place in range(n_child, first_line):
            left[place, place] += _REDUNDANT
        for last in range(size - 1, first_line - 1, -1):
            _regress_out(left[: last + 1], last, room)
        taken = _forward(left[:first_line], n, size - first_line, starts[: n_terms + 1], room)
        for place in range(n_terms):
            chosen[family, terms[place]] = taken[place]
    return chosen
