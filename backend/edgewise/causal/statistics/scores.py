"""Fit and held-out fit (Melkas et al.): adjusted R² by variable and block, from moments alone."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from edgewise.causal.precompiled import array_of, compiled_for
from edgewise.causal.statistics.arrays import Flags, Floats, Ints
from edgewise.causal.statistics.family_model import FamilyModel, Parents
from edgewise.causal.statistics.prediction_errors import prediction_errors
from edgewise.causal.statistics.sufficient_statistics import SufficientStatistics, add_outer, centre

Families = tuple[Parents, ...]
"""Each variable's parents, all by position in the sample."""

TRAIN, VALIDATION, FAIR = range(3)
"""The three scores of a family. FAIR is VALIDATION, except that a root predicts its training mean."""

_RIDGE = 1e-10
"""Makes collinear parents share a coefficient, and moves no score by more than about its own size."""
_RIDGE_ROWS = 2.0
_FEW_COLUMNS = 16
"""Up to here, fitting each neighbouring family anew is quicker than updating the present one."""


@dataclass(frozen=True)
class BlockScore:
    label: str
    n_rows: int
    train: float
    validation: float


@dataclass(frozen=True)
class VariableScore:
    """Adjusted R², averaged over the blocks, and held out in each."""

    name: str
    train: float
    validation: float
    blocks: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Score:
    """Undefined numbers are NaN."""

    train: float
    validation: float
    blocks: tuple[BlockScore, ...]
    names: tuple[str, ...]
    terms: Floats
    """[variable, TRAIN or VALIDATION or FAIR, block]"""

    @cached_property
    def variables(self) -> tuple[VariableScore, ...]:
        with np.errstate(invalid="ignore"):
            means = np.nansum(self.terms, axis=2) / np.isfinite(self.terms).sum(axis=2)
        return tuple(
            VariableScore(name, mean[TRAIN], mean[VALIDATION], tuple(held_out))
            for name, mean, held_out in zip(
                self.names, means.tolist(), self.terms[:, VALIDATION].tolist(), strict=True
            )
        )


class Scorer:
    """Regressions on the rows outside each block, judged there and on the block."""

    def __init__(
        self,
        statistics: SufficientStatistics,
        model: FamilyModel,
        blocks: Floats,
        rows: Ints,
        varies: Flags,
        labels: tuple[str, ...],
    ) -> None:
        """The blocks with no `rows` are left out."""
        occupied = rows > 0
        blocks, varies = (blocks, varies) if occupied.all() else (blocks[occupied], varies[occupied])
        self._statistics, self._model = statistics, model
        self._names = tuple(variable.name for variable in statistics.variables)
        self._labels = [label for label, kept in zip(labels, occupied, strict=True) if kept]
        self._divisor = max(len(self._names) - 1, 1)

        self._moments = np.empty((2, *blocks.shape))
        np.subtract(blocks.sum(axis=0), blocks, out=self._moments[TRAIN])
        self._moments[VALIDATION] = blocks
        self._rows = np.array([rows.sum() - rows[occupied], rows[occupied]], float)
        means = centre(self._moments)
        variances = np.einsum("pbii->pbi", self._moments)
        self._totals = np.stack([variances[..., columns].sum(axis=-1) for columns in statistics.responses])
        self._totals = np.ascontiguousarray(self._totals)
        self._totals[self._totals < 1e-12] = np.nan
        self._totals[:, VALIDATION][~varies.T] = np.nan
        # Few rows may hold up the end of a curve. Without a ridge, a block that has them all is predicted wildly.
        terms = np.arange(len(statistics.owners), blocks.shape[1] - 1)
        self._moments[TRAIN][:, terms, terms] += _RIDGE_ROWS / np.maximum(self._rows[0, :, None], 1)
        # Held-out errors are taken about the training mean.
        add_outer(self._moments[VALIDATION], means[VALIDATION] - means[TRAIN], 1)

        self._of_lines = self._moments[..., : len(statistics.owners)]
        # Variables of one width are added, or removed, in one batch.
        self._by_width = [
            (members, np.stack([statistics.predictors[member] for member in members]))
            for members in (
                np.flatnonzero(statistics.widths == width) for width in np.unique(statistics.widths)
            )
        ]
        self.family = lru_cache(maxsize=4096)(self._family)
        self.toggles = lru_cache(maxsize=2 * len(self._names) + 64)(self._toggles)

    def score(self, families: Families) -> Score:
        terms = np.array([self.family(child, parents) for child, parents in enumerate(families)])
        defined = ~np.isnan(terms)
        sums = np.where(defined, terms, 0).sum(axis=0) / self._divisor
        means = sums.mean(axis=1)
        if not defined.all() and any(families):
            judged = defined[[bool(parents) for parents in families]].any(axis=0)
            sums[~judged] = means[~judged.any(axis=1)] = np.nan
        blocks = map(BlockScore, self._labels, map(round, self._rows[1].tolist()), *sums[:FAIR].tolist())
        return Score(float(means[TRAIN]), float(means[VALIDATION]), tuple(blocks), self._names, terms)

    def _family(self, child: int, parents: Parents) -> Floats:
        """[TRAIN or VALIDATION or FAIR, block]"""
        given = np.zeros((1, len(self._model.matrix)), bool)
        given[0, self._model.columns(child, parents)] = True
        return self._adjusted(child, self._errors_on(child, given), given.sum(axis=1))[..., 0]

    def _errors_on(self, child: int, given: Flags) -> Floats:
        return prediction_errors(self._moments, given, self._statistics.responses[child], _RIDGE)

    def _toggles(self, child: int, parents: Parents) -> Floats:
        """[TRAIN or VALIDATION or FAIR, variable]: the score's change if it joins the parents, or leaves."""
        own, given = self._model.columns(child, parents), self._model.acts_through.copy()
        given[:, own] ^= True
        for other in (reshaping := self._model.reshaping(child, parents)):
            given[other] = False
            given[other, self._model.columns(child, sorted({other}.symmetric_difference(parents)))] = True
        counts = given.sum(axis=1)
        if counts.max() + len(self._statistics.responses[child]) <= _FEW_COLUMNS:
            errors = self._errors_on(child, given)
        else:
            errors = self._errors_by_update(child, parents, np.array(own, np.int64))
            # An update keeps the family's terms, and these edits change them.
            errors[..., reshaping] = self._errors_on(child, given[reshaping])
        return (
            _mean_change(self._adjusted(child, errors, counts), self.family(child, parents)) / self._divisor
        )

    def _errors_by_update(self, child: int, parents: Parents, given: Ints) -> Floats:
        """[part, block, variable], all from one inverse of the family's moments."""
        inverse = np.asarray(np.linalg.inv(_ridged(self._moments[TRAIN][:, given[:, None], given])))
        errors = self._errors_with_each(child, given, inverse)
        if parents:
            errors[..., parents] = self._errors_without_each(child, parents, given, inverse)
        return errors

    def _local(self, given: Ints, child: int) -> Floats:
        columns = np.concatenate([given, self._statistics.responses[child]])
        return self._moments[:, :, columns[:, None], columns]

    def _errors_with_each(self, child: int, given: Ints, inverse: Floats) -> Floats:
        """Regress the child's residual on each variable's residual: a Schur complement."""
        response = self._statistics.responses[child]
        across = self._of_lines[:, :, given]
        slopes = inverse @ across[TRAIN]
        left = across - self._moments[:, :, given[:, None], given] @ slopes
        # With u = column - given @ slopes, the moments of u and v are M[u, v] - across'slopes - slopes'left.
        with_child = (
            self._of_lines[:, :, : across.shape[-1], response]
            - across.swapaxes(-1, -2) @ slopes[..., response]
            - slopes.swapaxes(-1, -2) @ left[..., response]
        )
        errors = np.empty((*self._rows.shape, len(self._names)))
        errors[:] = np.einsum("pbii->pb", with_child[:, :, response])[..., None]
        for members, columns in self._by_width:
            own = (
                self._moments[:, :, columns[:, :, None], columns[:, None, :]]
                - np.einsum("pbgvi,bgvj->pbvij", across[..., columns], slopes[..., columns])
                - np.einsum("bgvi,pbgvj->pbvij", slopes[..., columns], left[..., columns])
            )
            shared = with_child[:, :, columns]
            added = _solved(_ridged(own[TRAIN]), shared[TRAIN])
            errors[..., members] += (added * (np.einsum("pbvij,bvjk->pbvik", own, added) - 2 * shared)).sum(
                (3, 4)
            )
        return errors

    def _errors_without_each(self, child: int, parents: Parents, given: Ints, inverse: Floats) -> Floats:
        local, count = self._local(given, child), len(given)
        slopes = inverse @ local[TRAIN, :, :count, count:]
        widths = self._statistics.widths[list(parents)]
        starts = np.cumsum(widths) - widths
        without = np.empty((len(slopes), len(parents), *slopes.shape[1:]))
        for width in set(widths.tolist()):
            alike = widths == width
            own = starts[alike, None] + np.arange(width)
            undone = _solved(inverse[:, own[:, :, None], own[:, None, :]], slopes[:, own])
            without[:, alike] = slopes[:, None] - inverse[:, own].swapaxes(-1, -2) @ undone
        return _errors(local, without)

    def _adjusted(self, child: int, errors: Floats, counts: Ints) -> Floats:
        """From mean squared errors [part, block, model] to adjusted R² [score, block, model]."""
        return _adjusted_r_squared(errors, self._totals[child], self._rows, counts)


@compiled_for(
    array_of(np.float64, 3), array_of(np.float64, 2), array_of(np.float64, 2), array_of(np.int64, 1)
)
def _adjusted_r_squared(errors: Floats, totals: Floats, rows: Floats, counts: Ints) -> Floats:
    scores = np.empty((3, errors.shape[1], len(counts)))
    for score, block, model in np.ndindex(scores.shape):
        part, count = min(score, VALIDATION), counts[model]
        n, error = rows[part, block], errors[part, block, model]
        fit = 1 - np.maximum(error, 0) / totals[part, block] * (n - 1) / (n - count - 1)
        scores[score, block, model] = 0 if score != FAIR and not count else fit if n - count > 1 else np.nan
    return scores


@compiled_for(array_of(np.float64, 3), array_of(np.float64, 2))
def _mean_change(after: Floats, before: Floats) -> Floats:
    """[score, model], over the blocks. An undefined score counts as 0, unless the model has no other."""
    change = np.empty((len(after), after.shape[2]))
    for score, model in np.ndindex(change.shape):
        total, defined = 0.0, False
        for block in range(after.shape[1]):
            new, old = after[score, block, model], before[score, block]
            total += (0 if np.isnan(new) else new) - (0 if np.isnan(old) else old)
            defined |= not np.isnan(new)
        change[score, model] = total / after.shape[1] if defined else np.nan
    return change


def _errors(local: Floats, slopes: Floats) -> Floats:
    """Mean squared errors [part, block, model] of slopes [block, model, parent column, child column]."""
    blocks, models, count, width = slopes.shape
    flat = slopes.swapaxes(1, 2).reshape(blocks, count, models * width)
    explained = (flat * (local[..., :count, :count] @ flat)).sum(axis=2).reshape(2, blocks, models, width)
    shared = np.einsum("pbgc,bmgc->pbm", local[..., :count, count:], slopes)
    errors: Floats = (
        np.einsum("pbii->pb", local[..., count:, count:])[..., None] - 2 * shared + explained.sum(-1)
    )
    return errors


def _ridged(matrices: Floats) -> Floats:
    return matrices + _RIDGE * np.eye(matrices.shape[-1])


def _solved(matrices: Floats, right: Floats) -> Floats:
    return right / matrices if matrices.shape[-1] == 1 else np.asarray(np.linalg.solve(matrices, right))
