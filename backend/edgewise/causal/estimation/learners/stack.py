"""A non-negative stack of three learners, each fitted without the rows that it predicts (Breiman, 1996).

The learners build on one another: a penalised linear or logistic model; the same with selected bends and products;
and that with gradient-boosted trees on its residuals. Trees are dear, so they are grown only if they help in the
first fold. All work on the scale of the link, which for a yes or no is the log odds.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy.optimize import minimize, nnls
from scipy.special import expit, log_expit
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from threadpoolctl import ThreadpoolController

from edgewise.causal.dependence import Dependence
from edgewise.causal.estimation.learners.basis import Basis, Term
from edgewise.causal.estimation.learners.terms import ROUNDS, Selection
from edgewise.causal.estimation.problem import Column
from edgewise.causal.statistics.arrays import Flags, Floats, Ints, thinned
from edgewise.checkpoints import checkpoint

MOST_ROWS = 30_000
"""A learner is trained on no more. Every row is predicted, and counts in the estimate."""
_MOST_CELLS = 20_000_000
_TERM_LEVEL = 1.0
"""About one term of each kind may come in by chance: a needless term costs less than a missing one."""
_FEWEST_ROWS_FOR_TREES = 400
_LEAST_GAIN_OF_TREES = 0.01
_BINS = 32
_ROWS_A_CONTROL = 15
_MOST_CONTROLS = 40

Link = Callable[[Sequence[Floats]], Floats]


class Learning:
    """What a target is learnt from: predictors, and the rows that have a weight."""

    def __init__(
        self,
        predictors: Sequence[Column],
        target: Floats,
        weights: Floats,
        dependence: Dependence,
        *,
        binary: bool,
        exposed: bool = False,
    ) -> None:
        self.predictors, self.binary, self.weights = predictors, binary, weights
        self.dependence = dependence
        self.centre, self.spread = (0.0, 1.0) if binary else (float(target.mean()), float(target.std()))
        self.target = (target - self.centre) / self.spread
        self.basis = Basis(predictors, exposed=exposed)
        usable, most = (
            np.flatnonzero(weights),
            min(MOST_ROWS, _MOST_CELLS // max(len(self.basis.functions), 1)),
        )
        self.rows = usable[thinned(len(usable), most)]
        self.table = self.basis.table(self.values(self.rows))

    def values(self, rows: Ints, exposure: Floats | None = None) -> list[Floats]:
        """Each predictor's. `exposure` takes the place of the first: one value, or one for every row."""
        values = [each.values[rows] for each in self.predictors]
        if exposure is not None:
            values[0] = np.broadcast_to(exposure, self.target.shape)[rows]
        return values

    def lines(self, values: Sequence[Floats]) -> Floats:
        return np.hstack(
            [each.encoding.columns(own) for each, own in zip(self.predictors, values, strict=True)]
        )

    def terms(self, level: float, rounds: int = ROUNDS) -> list[Term]:
        """Those that tests at this level find the plain regression to lack, on all rows."""
        return Learners(self, np.ones(len(self.rows), dtype=bool)).selection(level).run(rounds)

    def is_straight(self, level: float) -> bool:
        return not self.terms(level, rounds=1)


class Learners:
    """The learners of one fold. `links` predict, from the plainest on."""

    def __init__(self, learning: Learning, training: Flags) -> None:
        self._learning, self._training, rows = learning, training, learning.rows[training]
        self._values, self._target = learning.values(rows), learning.target[rows]
        self._weights = learning.weights[rows] / learning.weights[rows].mean()
        self._lines = learning.lines(self._values)
        self.terms: list[Term] = []
        self.links: list[Link] = []
        self._add_penalised()

    def selection(self, level: float) -> Selection:
        dependence = self._learning.dependence.take(self._learning.rows[self._training])
        table = self._learning.table.compress(self._training, axis=1)
        return Selection(self._learning.basis, table, self._lines, *self._working(), dependence, level)

    def add_terms(self) -> None:
        self.terms = self.selection(_TERM_LEVEL).run()
        if self.terms:
            self._add_penalised()
        else:
            self.links.append(self.links[0])

    def _add_penalised(self) -> None:
        learning, terms, target = self._learning, self.terms, self._target
        bends = learning.basis.columns(terms, self._values)
        spreads = np.maximum(bends.std(axis=0), 1e-9)
        columns = np.hstack([self._lines, bends / spreads], dtype=np.float32 if learning.binary else float)
        if learning.binary and target.min() == target.max():
            slopes, intercept = np.zeros(columns.shape[1]), 10 * (target[0] - 0.5)
        else:
            model = (
                LogisticRegression(solver="newton-cholesky", C=0.5, tol=1e-3)
                if learning.binary
                else Ridge(1.0)
            )
            model.fit(columns, target, sample_weight=self._weights)
            slopes, intercept = model.coef_.ravel().astype(float), float(np.ravel(model.intercept_)[0])

        def link(values: Sequence[Floats]) -> Floats:
            columns = np.hstack([learning.lines(values), learning.basis.columns(terms, values) / spreads])
            return np.asarray(columns @ slopes + intercept)

        self.links.append(link)
        self._fitted = columns @ slopes + intercept

    def _working(self) -> tuple[Floats, Floats]:
        """The last learner's residuals on the link's scale, and their weights, as in a step of Newton's method."""
        link = self._fitted
        if not self._learning.binary:
            return self._target - link, self._weights
        chances = expit(link)
        information = np.maximum(chances * (1 - chances), 0.01)
        return (self._target - chances) / information, self._weights * information

    def grow_trees(self) -> None:
        learning, base = self._learning, self.links[-1]
        # Trees have no slope, so they leave a continuous exposure to the terms.
        first = int(learning.basis.exposed and learning.predictors[0].variable.type == "continuous")
        shares = np.linspace(0, 1, _BINS + 1)[1:-1]
        cuts = [
            np.unique(np.quantile(own, shares)) if column.variable.type == "continuous" else np.unique(own)
            for column, own in zip(learning.predictors, self._values, strict=True)
        ]

        def binned(values: Sequence[Floats]) -> Floats:
            return np.column_stack(
                [np.searchsorted(*each) for each in zip(cuts, values, strict=True)][first:]
            )

        trees = HistGradientBoostingRegressor(
            learning_rate=0.15, max_iter=150, max_leaf_nodes=8, early_stopping=True, validation_fraction=0.2,
            n_iter_no_change=6, random_state=0,
        )  # fmt: skip
        trees.fit(binned(self._values), *self._working())
        self.links.append(lambda values: base(values) + trees.predict(binned(values)))


class Stack:
    """Cross-fitted predictions. Unless `flexible`, they are those of the linear learner alone."""

    def __init__(self, learning: Learning, folds: Ints, *, flexible: bool = True) -> None:
        self.learning = learning
        self._folds = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
        self._learners: list[Learners] = []
        trees = flexible and len(learning.rows) >= _FEWEST_ROWS_FOR_TREES
        trees &= len(learning.predictors) > learning.basis.exposed
        # OpenMP's threads gain little on so few rows, and stall when other requests hold the cores.
        with _threads().limit(limits=1, user_api="openmp"):
            for rows in self._folds:
                checkpoint()
                training = folds[learning.rows] != folds[rows[0]]
                training |= not training.any()
                learners = Learners(learning, training)
                if flexible:
                    learners.add_terms()
                if trees:
                    learners.grow_trees()
                    if not self._learners and not (trees := self._trees_help(learners, rows)):
                        learners.links.pop()
                self._learners.append(learners)
        links = self._links(None, np.ones(len(self._learners[0].links), dtype=bool))
        self._shares, self._intercept = self._stacked(links)
        self.fitted = self._predicted(links)

    def at(self, exposure: Floats) -> Floats:
        """Each row's prediction with the exposure set: to one value, or to one for every row."""
        with _threads().limit(limits=1, user_api="openmp"):
            return self._predicted(self._links(exposure, self._shares > 0))

    def _chosen(self, *, with_exposure: bool) -> Counter[Term]:
        terms = (term for learners in self._learners for term in learners.terms)
        return Counter(term for term in terms if self.learning.basis.has_exposure(term) == with_exposure)

    @property
    def exposure_terms(self) -> list[Term]:
        """The terms with the exposure in them that more than one fold chose."""
        return [term for term, count in self._chosen(with_exposure=True).items() if count > 1]

    @property
    def bent(self) -> set[str]:
        """The covariates that any fold gave a bend or a step."""
        basis, predictors = self.learning.basis, self.learning.predictors
        return {
            predictors[basis.owners[term[0]]].name
            for term in self._chosen(with_exposure=False)
            if len(term) == 1
        }

    def covariate_terms(self) -> Floats:
        """[row, term]: the other terms that any fold chose, as many as the rows can bear."""
        learning = self.learning
        room = min(len(learning.rows) // _ROWS_A_CONTROL, _MOST_CONTROLS)
        terms = [term for term, _ in self._chosen(with_exposure=False).most_common(room)]
        return learning.basis.columns(terms, learning.values(np.arange(len(learning.target))))

    def _links(self, exposure: Floats | None, needed: Flags) -> Floats:
        """[learner, row]"""
        links = np.zeros((len(needed), len(self.learning.target)))
        for rows, learners in zip(self._folds, self._learners, strict=True):
            checkpoint()
            values = self.learning.values(rows, exposure)
            for at in np.flatnonzero(needed):
                links[at, rows] = learners.links[at](values)
        return links

    def _predicted(self, links: Floats) -> Floats:
        link = self._shares @ links + self._intercept
        return np.asarray(
            expit(link) if self.learning.binary else self.learning.centre + self.learning.spread * link
        )

    def _loss(self, link: Floats, rows: Ints) -> float:
        target, weights = self.learning.target[rows], self.learning.weights[rows]
        return float(
            weights @ (-log_expit((2 * target - 1) * link) if self.learning.binary else (target - link) ** 2)
        )

    def _trees_help(self, learners: Learners, rows: Ints) -> bool:
        values = self.learning.values(rows)
        without, with_trees = (self._loss(link(values), rows) for link in learners.links[-2:])
        return with_trees < (1 - _LEAST_GAIN_OF_TREES) * without

    def _stacked(self, links: Floats) -> tuple[Floats, float]:
        """The learners' non-negative weights, and an intercept."""
        rows = self.learning.rows
        target, weights = (
            self.learning.target[rows],
            self.learning.weights[rows] / self.learning.weights[rows].sum(),
        )
        means = links[:, rows] @ weights
        centred = links[:, rows] - means[:, None]
        if not self.learning.binary:
            roots = np.sqrt(weights)
            shares = nnls((centred * roots).T, (target - weights @ target) * roots)[0]
            return shares, float(weights @ target - shares @ means)
        columns = np.vstack([centred, np.ones(len(rows))])

        def loss(coefficients: Floats) -> tuple[float, Floats]:
            link = coefficients @ columns
            return -float(weights @ log_expit((2 * target - 1) * link)), columns @ (
                weights * (expit(link) - target)
            )

        start = np.append(np.full(len(links), 1 / len(links)), means.mean())
        found = minimize(loss, start, jac=True, bounds=[(0, 2)] * len(links) + [(None, None)], tol=1e-10).x
        return found[:-1], float(found[-1] - found[:-1] @ means)


@cache
def _threads() -> Any:
    return ThreadpoolController()
