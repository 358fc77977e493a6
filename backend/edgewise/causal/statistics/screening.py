"""Finding, before any graph is drawn, the terms that each variable may need as a child.

The parents are not known yet. So each variable is regressed on every subset of the variables closest to it,
and each term gets a score test against those residuals. Whether a family uses a term is decided later, by BIC.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from scipy.special import chdtri, ndtri

from edgewise.causal.dependence import Dependence
from edgewise.causal.dependence.strata import variance_factors
from edgewise.causal.sample import Variable
from edgewise.causal.statistics.arrays import Flags, Floats, Ints, thinned
from edgewise.causal.statistics.forms import Term
from edgewise.causal.statistics.logit_screening import needed_in_logit
from edgewise.causal.statistics.straight_order import has_straight_order
from edgewise.causal.statistics.terms import Columns, TermEncoder
from edgewise.checkpoints import checkpoint

_FALSE_ALARMS = 0.01
"""For each child among the terms of its closest variables, and again for the whole table among all others."""
_SUBSETS_OF, _CLOSEST, _MOST_REGRESSORS = 5, 10, 60
_MOST_RESPONSES = 20
_MOST_PRODUCT_COLUMNS = 3_000
_LEVEL_IF_COMMON, _LENIENCY = 0.05, 50
"""A term that two children need is likely in a third, and where most variables need terms, so is any term."""
_PASSES, _MOST_TAKEN_OUT = 3, 8
_CELLS, _FEWEST_ROWS, _MOST_ROWS = 12_000_000, 2_000, 20_000


def screening_rows(n_variables: int) -> int:
    """How many rows the screening may read."""
    columns = 16 * n_variables + min(n_variables**2 // 2, _MOST_PRODUCT_COLUMNS)
    return int(np.clip(_CELLS // max(columns, 1), _FEWEST_ROWS, _MOST_ROWS))


class Screening:
    """`lines` are the columns [column, row] through which each variable always acts, with none missing."""

    def __init__(
        self, variables: Sequence[Variable], lines: Columns, encoder: TermEncoder, dependence: Dependence
    ) -> None:
        self._dependence = dependence
        self._widths = np.array([len(each) for each in lines])
        self._starts = np.cumsum(self._widths) - self._widths
        self._own = np.split(np.arange(self._widths.sum()), self._starts[1:])
        self._responses = [
            own if each.type == "categorical" else own[:1]
            for each, own in zip(variables, self._own, strict=True)
        ]
        self._variables = variables
        self._lines = np.vstack(lines)
        self._lines -= self._lines.mean(axis=1, keepdims=True)
        self._rows = self._lines.shape[1]
        self._covariance = self._lines @ self._lines.T / self._rows
        size = len(self._covariance)
        ridge = (1e-6 + size / self._rows / 10) * np.eye(size)
        self._marginal = self._squared_correlations(self._covariance + ridge)
        self._closeness = self._squared_correlations(np.asarray(np.linalg.inv(self._covariance + ridge)))
        self._encoder = encoder

    def terms(self, values: Floats, most_columns: int) -> list[Term]:
        """With their `children`. If they have too many columns, each child keeps its strongest.

        `values` are the rows as the sample has them, [variable, row].
        """
        candidates = self._candidates()
        if not candidates:
            return []
        blocks = self._encoder.stacked(candidates)
        widths = np.array([np.count_nonzero(block.any(axis=1)) for block in blocks])
        strengths = self._strengths(
            candidates, blocks, widths, self._design_effects(candidates, blocks, values)
        )
        for child, variable in enumerate(self._variables):
            if variable.type != "continuous" and len(found := np.flatnonzero(strengths[child])):
                checkpoint()
                lines = self._lines[self._columns(self._closest(self._closeness[child]))]
                terms = [blocks[each] for each in found]
                strengths[child, found] *= needed_in_logit(
                    values[child], variable.type == "ordinal", lines, terms
                )
        _open_bends_under_finer_terms(candidates, strengths)
        ranks = np.argsort(np.argsort(-strengths, axis=1), axis=1) - strengths / (1 + strengths)
        order = np.argsort(np.where(strengths > 0, ranks, np.inf).min(axis=0), kind="stable")
        order = order[strengths.max(axis=0)[order] > 0]
        return [
            replace(candidates[each], children=tuple(np.flatnonzero(strengths[:, each]).tolist()))
            for each in np.sort(order[np.cumsum(widths[order]) <= most_columns])
        ]

    def has_straight_order(self, terms: list[Term]) -> bool:
        """Whether these terms only show where a cause is regressed on its effects."""
        numbers = all(each.type == "continuous" for each in self._variables) and (self._widths == 1).all()
        if not (numbers and self._dependence.kind == "independent"):
            return False
        return has_straight_order(self._lines, terms, self._encoder.stacked(terms) if terms else [])

    def uneven(self, *, straight: bool = False) -> list[int]:
        """The numbers whose residuals have heavy tails, or a scatter that changes with another variable."""
        probes = np.vstack([self._lines, self._lines**2])
        probes -= probes.mean(axis=1, keepdims=True)
        probes /= np.maximum(np.linalg.norm(probes, axis=1, keepdims=True), 1e-9)
        found = []
        for child in np.flatnonzero([each.type == "continuous" for each in self._variables]).tolist():
            given, own = self._columns(self._closest(self._closeness[child])), self._starts[child]
            slopes = _ridged_solve(
                self._covariance[given[:, None], given], self._covariance[given, own, None]
            )
            squares = (self._lines[own] - slopes[:, 0] @ self._lines[given]) ** 2
            squares = squares / max(squares.mean(), 1e-12) - 1
            others = np.concatenate([given, given + len(self._lines)])
            scatter = np.abs(probes[others] @ squares).max(initial=0) / np.sqrt(2)
            kurtosis = (squares @ squares / self._rows - 2) * np.sqrt(self._rows / 24)
            if max(0 if straight else scatter, kurtosis) > -ndtri(_FALSE_ALARMS / (2 * len(others) + 1)):
                found.append(child)
        return found

    def _squared_correlations(self, matrix: Floats) -> Floats:
        """[variable, variable], less chance: partial ones for a precision matrix. Minus infinity on the diagonal."""
        squares = matrix**2 / np.outer(matrix.diagonal(), matrix.diagonal()) - 1 / self._rows
        closeness: Floats = np.add.reduceat(np.add.reduceat(squares, self._starts, 0), self._starts, 1)
        np.fill_diagonal(closeness, -np.inf)
        return closeness

    def _design_effects(self, terms: list[Term], blocks: list[Floats], values: Floats) -> Floats:
        """[child, term], for each child's residuals on all the other variables.

        Those of a cluster-level child vary within clusters as the others do, so in clusters its own values count too.
        """
        residuals = _ridged_solve(self._covariance, self._lines)
        versions = [residuals, self._lines] if self._dependence.kind == "clustered" else [residuals]
        children = [each[own] for each in versions for own in self._responses]
        factors = variance_factors(self._dependence, children, blocks)
        clocks = list(map(self._dependence.is_clock, self._variables, values))
        if timed := [at for at, term in enumerate(terms) if all(clocks[each] for each in term.variables)]:
            of_time = [blocks[at] for at in timed]
            factors[:, timed] = variance_factors(self._dependence.without_periods, children, of_time)
        return np.asarray(factors.reshape(len(versions), -1, len(blocks)).max(axis=0))

    def _closest(self, closeness: Floats) -> Ints:
        room = min(_MOST_REGRESSORS, self._rows // 4)
        order = np.argsort(-closeness)[:-1]
        order = order[self._widths[order] <= room][:_CLOSEST]
        return order[np.cumsum(self._widths[order]) <= room]

    def _columns(self, variables: Ints) -> Ints:
        return np.concatenate([variables[:0], *(self._own[each] for each in variables)])

    def _candidates(self) -> list[Term]:
        """Among many variables, only products of two that are among the closest to a third."""
        count, width = len(self._own), self._encoder.product_width
        pairs = list(combinations(range(count), 2)) if count > 2 else []
        if sum(width(*pair) for pair in pairs) > _MOST_PRODUCT_COLUMNS:
            near = (sorted(self._closest(each)[:_SUBSETS_OF].tolist()) for each in self._closeness)
            pairs = sorted({pair for each in near for pair in combinations(each, 2)})
        alone = [term for position in range(count) for term in self._encoder.terms_of(position)]
        return alone + [Term("product", pair) for pair in pairs if width(*pair)]

    def _strengths(self, terms: list[Term], blocks: list[Floats], widths: Ints, factors: Floats) -> Floats:
        """[child, term]: the share of a residual that the term explains, or 0 if never significant.

        A strong term hides weaker ones in its residual. So the search is made again, with it taken out.
        """
        stacked, sizes = np.vstack(blocks), np.array([len(block) for block in blocks])
        starts, owners = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(terms)), sizes)
        ends = np.array([(term.variables[0], term.variables[-1]) for term in terms]).T
        strengths = np.zeros((len(self._own), len(terms)))
        children = [child for child, each in enumerate(self._responses) if len(each) <= _MOST_RESPONSES]
        across = (self._lines.astype(np.float32) @ stacked.T).astype(float) / self._rows
        dfs, df_of = np.unique(np.maximum(widths, 1), return_inverse=True)
        some = thinned(self._rows, _FEWEST_ROWS)
        for _ in range(_PASSES):
            before = strengths > 0
            common, leniency = before.sum(axis=0) > 1, 1 + _LENIENCY * before.any(axis=1).mean() ** 2
            taken = np.flatnonzero(strengths.max(axis=0)[owners])
            with_terms = np.vstack([across, stacked[taken] @ stacked.T / self._rows])
            covariance = np.hstack([np.vstack([self._covariance, across[:, taken].T]), with_terms[:, taken]])
            few = np.vstack([self._lines[:, some], stacked[np.ix_(taken, some)]])
            for child in children:
                checkpoint()
                known = strengths[child]
                members, columns, weights = self._residuals(child, known, ends, owners[taken], covariance)
                scores = (weights.reshape(-1, len(columns)) @ with_terms[columns]) ** 2
                shares = np.add.reduceat(
                    scores.reshape(len(members), -1, len(stacked)).sum(axis=1), starts, 1
                )
                within = members[:, ends[0]] & members[:, ends[1]]
                near = _FALSE_ALARMS * min(leniency / max(within.any(axis=0).sum(), 1), 1)
                levels = np.array([[near], [_FALSE_ALARMS / strengths.size], [_LEVEL_IF_COMMON]])
                limits = chdtri(dfs * len(self._responses[child]), levels)[:, df_of] / self._rows
                limits *= factors[child]
                excess = shares / np.where(common, limits[2], np.where(within, *limits[:2]))
                excess[:, (ends == child).any(axis=0) | (known > 0)] = 0
                if len(passed := np.flatnonzero(excess.max(axis=0) > 1)):
                    subsets, rows = excess[:, passed].argmax(axis=0), few[columns]
                    for term, subset in zip(passed, subsets, strict=True):
                        factor = _variance_factor(blocks[term][:, some], weights[subset] @ rows)
                        known[term] = shares[subset, term] * (excess[subset, term] > factor)
            if np.array_equal(before, strengths > 0):
                break
        return strengths

    def _residuals(
        self, child: int, known: Floats, ends: Ints, owners: Ints, covariance: Floats
    ) -> tuple[Flags, Ints, Floats]:
        """The child's whitened residuals on each subset of its closest variables, with their best `known` terms.

        Gives the subsets [subset, variable], columns of `covariance`, and weights [subset, response, column].
        """
        closeness = self._closeness[child].copy()
        np.maximum.at(closeness, ends[:, known > 0].ravel(), np.tile(known[known > 0], 2))
        closest = self._closest(closeness)
        count = min(len(closest), _SUBSETS_OF)
        # Siblings can crowd out their common cause, so further variables are tried alone.
        alone = np.setdiff1d(
            np.append(closest, self._closest(self._marginal[child])[:_SUBSETS_OF]), closest[:count]
        )
        members = np.zeros((2**count + len(alone) + 1, len(self._own)), dtype=bool)
        members[: 2**count, closest[:count]] = np.arange(2**count)[:, None] >> np.arange(count) & 1
        members[2**count + np.arange(len(alone)), alone] = members[-1, closest] = True

        within = np.where(members[-1, ends[0]] & members[-1, ends[1]], known, 0)
        taken_out = np.isin(owners, np.argsort(-within)[:_MOST_TAKEN_OUT]) & (within[owners] > 0)
        of_terms = members[:, ends[0, owners]] & members[:, ends[1, owners]] & taken_out
        used = np.hstack([np.repeat(members, self._widths, axis=1), of_terms])
        given, response = np.flatnonzero(used.any(axis=0)), self._responses[child]
        used = used[:, given, None]
        shared = covariance[given[:, None], response] * used
        slopes = _ridged_solve(covariance[given[:, None], given] * (used & used.swapaxes(1, 2)), shared)
        variances, axes = np.linalg.eigh(
            covariance[response[:, None], response] - shared.swapaxes(1, 2) @ slopes
        )
        whitening = (axes * ((variances > 1e-4) / np.sqrt(np.maximum(variances, 1e-4)))[:, None]).swapaxes(
            1, 2
        )
        weights = np.concatenate([-whitening @ slopes.swapaxes(1, 2), whitening], axis=2)
        return members, np.concatenate([given, response]), weights


def _open_bends_under_finer_terms(terms: list[Term], strengths: Floats) -> None:
    """Those hold only what the bend leaves. Alone they are a wiggle, which predicts rare values wildly."""
    bends = {term.variables: at for at, term in enumerate(terms) if term.kind == "bend"}
    for at, term in enumerate(terms):
        if (bend := bends.get(term.variables)) is not None:
            strengths[:, bend] = np.maximum(strengths[:, bend], strengths[:, at])


def _variance_factor(term: Floats, residuals: Floats) -> float:
    """How much more a term's score varies than under even scatter (White's sandwich, as HC2).

    It is large where a few rows, far out in the term, make all of its fit. Both are [column, row].
    """
    rows = term.shape[1]
    sizes = np.einsum("ij,ij->j", term, term)
    left = residuals - (residuals @ term.T / rows) @ term
    squares = np.einsum("ij,ij->j", left, left) / np.maximum(1 - sizes / rows, 0.05)
    return float(sizes @ squares / max(sizes.sum() * len(residuals), 1e-12))


def _ridged_solve(covariance: Floats, right: Floats) -> Floats:
    return np.asarray(np.linalg.solve(covariance + 1e-5 * np.eye(covariance.shape[-1]), right))
