"""The evidence for a family of variables with levels: its full table, or an additive logit if that is better.

The table has the BDeu marginal likelihood (Heckerman, Geiger & Chickering 1995). The logit has BIC, and is
fitted by iterative proportional fitting; in it an ordinal variable has equally spaced scores, as in Goodman's
association models. The code is compiled because searches and the sampler score very many families.
"""

from math import exp, lgamma, log

import numpy as np
from numpy.typing import NDArray

from edgewise.causal.precompiled import compiled
from edgewise.causal.statistics.arrays import Flags, Floats, Ints

Codes = NDArray[np.int16]

_PRIOR_ROWS = 1.0
"""BDeu's equivalent sample size."""
_ROWS_A_PATTERN = 4
"""With fewer, patterns are nearly single rows, which any table predicts."""
_HANDICAP = 10
"""In coefficients. Tables score equivalent graphs alike and logits do not, so a logit must be clearly better."""
_MOST_CYCLES, _TOLERANCE = 40, 0.02
_LONGEST_STEP = 1.0


@compiled
def table_evidence(
    codes: Codes, sizes: Ints, ordered: Flags, weight: float, child: int, parents: Ints
) -> float:
    """The log Bayes factor of the parents against none. The arguments are those of `CountTables`."""
    if len(parents) == 0:
        return 0.0
    counts, levels = _occupied_cells(codes, sizes, weight, child, parents)
    table, margin = _against_no_parents(counts, sizes, parents)
    if len(parents) > 1 and len(counts) * _ROWS_A_PATTERN > codes.shape[1]:
        table = -np.inf
    df, scored = 0, ordered[child]
    for parent in parents:
        scored |= ordered[parent]
        df += min(sizes[parent] - 1, 1) if ordered[parent] else sizes[parent] - 1
    df *= min(sizes[child] - 1, 1) if ordered[child] else sizes[child] - 1
    cost = _saturated(margin) + (df + (0 if scored else _HANDICAP)) / 2 * log(
        max(weight * codes.shape[1], 2.0)
    )
    if _saturated(counts) - cost <= table:
        return table
    return max(table, _additive(counts, margin, levels, sizes, ordered, child, parents, table + cost) - cost)


def full_table_evidence(codes: Codes, sizes: Ints, weight: float, child: int, parents: Ints) -> float:
    """As `table_evidence`, without the choice of a logit."""
    return _against_no_parents(_occupied_cells(codes, sizes, weight, child, parents)[0], sizes, parents)[0]


@compiled
def _against_no_parents(counts: Floats, sizes: Ints, parents: Ints) -> tuple[float, Floats]:
    """The full table's log Bayes factor, and the child's own counts [1, level]."""
    margin, patterns = np.zeros((1, counts.shape[1])), 1.0
    for pattern in range(len(counts)):
        for level in range(counts.shape[1]):
            margin[0, level] += counts[pattern, level]
    for parent in parents:
        patterns *= sizes[parent]
    return _bdeu(counts, patterns) - _bdeu(margin, 1.0), margin


@compiled
def _occupied_cells(
    codes: Codes, sizes: Ints, weight: float, child: int, parents: Ints
) -> tuple[Floats, Codes]:
    """Counts [pattern, child's level] and levels [parent, pattern], for the parents' patterns that occur."""
    rows = codes.shape[1]
    pattern, count = np.zeros(rows, np.uint32), 1
    for parent in parents:
        size, own = np.uint32(sizes[parent]), codes[parent]
        for row in range(rows):
            pattern[row] = pattern[row] * size + np.uint32(own[row])
        count *= sizes[parent]
        if count > rows or parent == parents[-1]:
            count = _renumber(pattern, count)
    counts, example, own = np.zeros((count, sizes[child])), np.zeros(count, np.int64), codes[child]
    for row in range(rows):
        counts[pattern[row], np.uint32(own[row])] += weight
        example[pattern[row]] = row
    levels = np.zeros((len(parents), count), np.int16)
    for position in range(len(parents)):
        for each in range(count):
            levels[position, each] = codes[parents[position], example[each]]
    return counts, levels


@compiled
def _renumber(pattern: NDArray[np.uint32], possible: int) -> int:
    numbers, count = np.zeros(possible, np.uint32), 0
    for row in range(len(pattern)):
        if numbers[pattern[row]] == 0:
            count += 1
            numbers[pattern[row]] = count
        pattern[row] = numbers[pattern[row]] - 1
    return count


@compiled
def _bdeu(counts: Floats, patterns: float) -> float:
    prior = _PRIOR_ROWS / patterns
    cell = prior / counts.shape[1]
    total, of_prior, of_cell = 0.0, lgamma(prior), lgamma(cell)
    for pattern in range(len(counts)):
        rows = 0.0
        for count in counts[pattern]:
            if count > 0:
                rows += count
                total += lgamma(count + cell) - of_cell
        total += of_prior - lgamma(rows + prior)
    return total


@compiled
def _saturated(counts: Floats) -> float:
    """The log-likelihood when each pattern has its own probabilities."""
    total = 0.0
    for pattern in range(len(counts)):
        rows = 0.0
        for count in counts[pattern]:
            if count > 0:
                rows += count
                total += count * log(count)
        total -= rows * log(rows)
    return total


@compiled
def _additive(
    counts: Floats,
    margin: Floats,
    levels: Codes,
    sizes: Ints,
    ordered: Flags,
    child: int,
    parents: Ints,
    needed: float,
) -> float:
    """The additive logit's log-likelihood, or less once it plainly will not reach `needed`."""
    fitted, alike = np.ones(counts.shape), np.zeros(len(counts), np.int16)
    _rescale(counts, fitted, alike, np.ones(margin.shape))
    likelihood = -np.inf
    for _ in range(_MOST_CYCLES):
        _match_margin(counts, fitted, alike, 1, False, False)
        for position, parent in enumerate(parents):
            _match_margin(counts, fitted, levels[position], sizes[parent], ordered[parent], ordered[child])
        before, likelihood = likelihood, 0.0
        for pattern in range(len(counts)):
            rows = 0.0
            for count in counts[pattern]:
                rows += count
            for level in range(counts.shape[1]):
                if counts[pattern, level] > 0:
                    likelihood += counts[pattern, level] * log(fitted[pattern, level] / rows)
        if likelihood - before < _TOLERANCE or likelihood + _MOST_CYCLES * (likelihood - before) < needed:
            break
    return likelihood


@compiled
def _match_margin(
    counts: Floats, fitted: Floats, levels: Codes, size: int, parent_ordered: bool, child_ordered: bool
) -> None:
    """Move the fitted counts towards one parent's table with the child."""
    width = counts.shape[1]
    observed, expected = np.zeros((size, width)), np.zeros((size, width))
    for pattern in range(len(counts)):
        for level in range(width):
            observed[levels[pattern], level] += counts[pattern, level]
            expected[levels[pattern], level] += fitted[pattern, level]
    if parent_ordered or child_ordered:
        _newton_factors(observed, expected, parent_ordered, child_ordered)
    else:
        for row in range(size):
            for level in range(width):
                observed[row, level] = (observed[row, level] + 1e-9) / (expected[row, level] + 1e-9)
    _rescale(counts, fitted, levels, observed)


@compiled
def _newton_factors(observed: Floats, expected: Floats, parent_ordered: bool, child_ordered: bool) -> None:
    """Overwrite `observed` with the factors of a Newton step on the slopes of the ordinal scores.

    There is a slope for each level of a nominal end, or just one if both ends are ordinal.
    """
    size, width = observed.shape
    by_row, by_level = np.zeros((2, size)), np.zeros((2, width))
    for row in range(size):
        for level in range(width):
            slope = 0 if child_ordered else level
            by_row[0, row] += expected[row, level]
            by_row[1, row] += expected[row, level] * level
            by_level[0, slope] += expected[row, level]
            by_level[1, slope] += expected[row, level] * row
    scores, sums = np.ones((size, width)), np.zeros((2, max(size, width)))
    for row in range(size):
        for level in range(width):
            slope = 0 if child_ordered else level
            if parent_ordered:
                scores[row, level] = row - by_level[1, slope] / by_level[0, slope]
            if child_ordered:
                scores[row, level] *= level - by_row[1, row] / by_row[0, row]
            slope = slope if parent_ordered else row
            sums[0, slope] += scores[row, level] * (observed[row, level] - expected[row, level])
            sums[1, slope] += scores[row, level] ** 2 * expected[row, level]
    for row in range(size):
        for level in range(width):
            slope = (0 if child_ordered else level) if parent_ordered else row
            step = min(max(sums[0, slope] / (sums[1, slope] + 1e-9), -_LONGEST_STEP), _LONGEST_STEP)
            observed[row, level] = exp(min(max(step * scores[row, level], -30.0), 30.0))


@compiled
def _rescale(counts: Floats, fitted: Floats, levels: Codes, factors: Floats) -> None:
    """Multiply by the factors [parent's level, child's level], and give each pattern its own rows again."""
    for pattern in range(len(counts)):
        rows, total = 0.0, 0.0
        for level in range(counts.shape[1]):
            fitted[pattern, level] = fitted[pattern, level] * factors[levels[pattern], level] + 1e-200
            rows += counts[pattern, level]
            total += fitted[pattern, level]
        for level in range(counts.shape[1]):
            fitted[pattern, level] *= rows / total
