"""The bends, steps and products that a regression lacks, found by forward selection as in MARS (Friedman, 1991)."""

import numpy as np
from scipy.special import chdtri

from edgewise.causal.dependence import Dependence
from edgewise.causal.estimation.learners.basis import Basis, Term
from edgewise.causal.estimation.least_squares import Design
from edgewise.causal.statistics.arrays import Floats, Singles, largest_first
from edgewise.causal.statistics.encoding import whitening

ROUNDS = 4
_SHORTLIST = 80
_MOST_LINES = 40
_MOST_FACTORS = 3
_ROWS_A_TERM = 15


class Selection:
    """The terms that improve a weighted regression of `target` on `lines`. `table` is the basis on those rows.

    Each round screens every product of a function with a line or a chosen term, and then adds from the shortlist
    by the exact gain. A term must pass a robust score test at `level`, with Bonferroni's allowance for its kind.
    Single precision is enough to choose by, and twice as fast.
    """

    def __init__(
        self,
        basis: Basis,
        table: Singles,
        lines: Floats,
        target: Floats,
        weights: Floats,
        dependence: Dependence,
        level: float,
    ) -> None:
        count, weights = len(target), weights / weights.mean()
        self.chosen: list[Term] = []
        self._dependence = dependence
        self._basis, self._table, self._squares = basis, table, table**2
        self._weights, self._roots = weights.astype(np.float32), np.sqrt(weights, dtype=np.float32)
        spanned, scaled = (
            Design([lines], weights).matrix * np.sqrt(weights / count),
            np.sqrt(weights) * target,
        )
        self._spanned = spanned.astype(np.float32)
        self._residuals = (scaled - (spanned @ scaled) @ spanned).astype(np.float32)
        exposures = np.flatnonzero((basis.owners == 0) & basis.exposed)
        kinds = np.array([1, len(exposures), basis.straight.sum()]) * len(table)
        self._bars = chdtri(1, np.minimum(level / np.maximum(kinds, 1), 0.05))
        related = largest_first(np.abs(table @ (self._weights * (target - target.mean()).astype(np.float32))))
        own, others = exposures[basis.straight[exposures]], related[basis.straight[related]][:_MOST_LINES]
        self._parents: list[Term] = [(), *((int(at),) for at in own)]
        self._lines: list[Term] = [(int(at),) for at in others]
        self._spreads: dict[Term, Singles] = {}

    def run(self, rounds: int = ROUNDS) -> list[Term]:
        count = len(self._residuals)
        for number in range(rounds):
            room = min(count // _ROWS_A_TERM - len(self.chosen), count // 2 - len(self._spanned))
            if room <= 0 or np.mean(self._residuals**2) < 1e-10:
                break
            parents = [*self._parents, *(part for term in self.chosen for part in _parts(term))]
            listed = self._shortlist(list(dict.fromkeys(parents + self._lines if number < 2 else parents)))
            candidates = self._products(listed) * self._roots
            sizes = np.einsum("cn,cn->c", candidates, candidates)
            candidates -= (candidates @ self._spanned.T) @ self._spanned
            bars = self._bars[[self._basis.kind(term) for term in listed]] * self._design_effects(candidates)
            if not (picked := _forward(candidates, sizes, self._residuals, bars, len(self._spanned))[:room]):
                break
            self.chosen += [listed[at] for at in picked]
            added = candidates[picked]
            added = whitening((added @ added.T).astype(float)).T.astype(np.float32) @ added
            self._spanned = np.vstack([self._spanned, added])
            self._residuals -= (added @ self._residuals) @ added
        return self.chosen

    def _design_effects(self, candidates: Singles) -> Floats:
        """How much dependent rows widen each score. One that is small by chance counts as a typical one."""
        if self._dependence.kind == "independent" or not len(candidates):
            return np.ones(len(candidates))
        scores = (candidates * self._residuals).astype(float)
        # A term that follows a panel's shared shocks, as a bend in time does, is worth having.
        effects = [len(each) / self._dependence.without_periods.effective_n(each) for each in scores]
        return np.asarray(np.maximum(effects, np.median(effects)))

    def _products(self, terms: list[Term]) -> Singles:
        products = np.ones((len(terms), len(self._roots)), dtype=np.float32)
        for row, term in zip(products, terms, strict=True):
            for at in term:
                row *= self._table[at]
        return products

    def _shortlist(self, parents: list[Term]) -> list[Term]:
        """The products most correlated with the residuals. Bends get room of their own, as their lines hide them."""
        basis, table = self._basis, self._table
        new = [parent for parent in parents if parent not in self._spreads]
        weighted = (factors := self._products(new)) * self._weights
        spreads = (weighted * factors) @ self._squares.T - (weighted @ table.T) ** 2 / table.shape[1]
        for parent, row in zip(new, np.maximum(spreads, 1e-3), strict=True):
            for at in parent:
                row[basis.owners == basis.owners[at]] = np.inf
            self._spreads[parent] = row * self._bars[basis.kind((*parent, len(table) - 1))]
        gains = ((self._products(parents) * (self._roots * self._residuals)) @ table.T) ** 2
        gains /= [self._spreads[parent] for parent in parents]
        bends = [(int(at),) for at in largest_first(gains[0] * ~basis.straight, _SHORTLIST // 2)]
        best = np.argpartition(-gains[1:].ravel(), min(_SHORTLIST, gains[1:].size - 1))[:_SHORTLIST]
        places = zip(*np.divmod(best + len(table), len(table)), strict=True)
        products = (tuple(sorted((*parents[i], int(j)))) for i, j in places if gains[i, j])
        return list(dict.fromkeys([*bends, *products]))


def _parts(term: Term) -> list[Term]:
    """What a further factor may multiply."""
    shorter = [term[:at] + term[at + 1 :] for at in range(len(term))]
    return [*shorter, term] if len(term) < _MOST_FACTORS else shorter


def _forward(
    candidates: Singles, sizes: Singles, residuals: Singles, bars: Floats, n_fitted: int
) -> list[int]:
    """Forward selection on the candidates' sums of products, while some chi-squared passes its bar."""
    gram, cross = (candidates @ candidates.T).astype(float), (candidates @ residuals).astype(float)
    unexplained = float(residuals @ residuals)
    # The sandwich's factor, or one wild row could elect a term that only it has.
    robust = candidates**2 @ residuals**2 / np.maximum(gram.diagonal() * np.mean(residuals**2), 1e-300)
    bars = bars * np.maximum(robust, 1)
    picked: list[int] = []
    while len(picked) < len(candidates):
        left = gram.diagonal()
        gains = np.where(left > 1e-4 * sizes + 1e-6, cross**2 / np.maximum(left, 1e-300), 0)
        best = int(np.argmax(gains / bars))
        noise = max(unexplained - gains[best], 1e-20) / max(len(residuals) - n_fitted - len(picked) - 1, 1)
        if gains[best] <= bars[best] * noise:
            break
        picked.append(best)
        slopes = gram[best] / left[best]
        gram, cross = gram - np.outer(slopes, gram[best]), cross - slopes * cross[best]
        unexplained -= gains[best]
    return picked
