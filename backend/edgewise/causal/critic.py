"""The data as a critic of graphs: every number that an expert sees.

>>> from edgewise.causal.simulation import simulate
>>> chain = Graph.of(["rain", "soil", "growth"], [("rain", "soil"), ("soil", "growth")])
>>> critic = Critic.of(simulate(chain, 2000, np.random.default_rng(1)))
>>> list(critic.unexplained(chain, Thresholds()))
[]
>>> broken = chain.changed(remove=[("rain", "soil")])
>>> [(found.x, found.y) for found in critic.unexplained(broken, Thresholds())]
[('rain', 'soil')]
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from math import inf
from threading import Condition
from time import monotonic
from typing import Self, TypeVar

import numpy as np
from cachetools import LRUCache, cached

from edgewise.causal.correlation_matrix import CorrelationMatrix
from edgewise.causal.graph import Graph
from edgewise.causal.independence import Association, Thresholds
from edgewise.causal.knowledge import Knowledge
from edgewise.causal.sample import Sample, Split
from edgewise.causal.statistics.arrays import Flags, Floats, Ints
from edgewise.causal.statistics.associations import REMEMBERED_GRAPHS, Associations, PairTester, association
from edgewise.causal.statistics.curves import Curve, CurveFinder
from edgewise.causal.statistics.diagnosis import Diagnosis, diagnose
from edgewise.causal.statistics.family_model import Parents
from edgewise.causal.statistics.forms import Forms
from edgewise.causal.statistics.likelihood import Likelihood
from edgewise.causal.statistics.moment_test import MomentTest
from edgewise.causal.statistics.neighbours import Neighbours, neighbours
from edgewise.causal.statistics.relations import Relation, relations_of
from edgewise.causal.statistics.residuals import CACHE_BYTES, ResidualFits
from edgewise.causal.statistics.row_test import RowTest
from edgewise.causal.statistics.scores import Families, Score, Scorer
from edgewise.causal.statistics.significance import LOG_P, ROWS
from edgewise.causal.statistics.sufficient_statistics import SufficientStatistics, random_halves, read_moments
from edgewise.checkpoints import checkpoint

__all__ = [
    "Associations",
    "CorrelationMatrix",
    "Critic",
    "Neighbours",
    "Score",
    "SufficientStatistics",
    "summarise",
]

_BYTES_A_PAIR = 250 * REMEMBERED_GRAPHS
_KEPT_TESTS = 10_000

Value = TypeVar("Value")


def _once(make: Callable[[], Value]) -> Callable[[], Value]:
    """Threads that ask while it is being made wait for it."""
    return cached({}, condition=Condition())(make)


def summarise(sample: Sample, split: Split) -> SufficientStatistics:
    """Read the rows once, into what a critic needs and what a user should be told about them."""
    statistics = read_moments(sample, split)
    if statistics.forms.flexible:
        return statistics
    curves = CurveFinder(sample, Likelihood(statistics).effective_share)
    return replace(statistics, notices=(*statistics.notices, *curves.notices()))


class Critic:
    """Judges graphs over the sample's variables, which may add latent nodes and come in any order.

    `rows` is called only for work that must read rows. Threads may share a critic; its caches are bounded.
    """

    def __init__(self, statistics: SufficientStatistics, rows: Callable[[], Sample]) -> None:
        self.statistics = statistics
        self._likelihood = Likelihood(statistics)
        self.model = self._likelihood.model
        self.rows = _once(rows)
        self.fits = _once(lambda: ResidualFits(self.rows(), statistics.forms))
        self._curve_finder = _once(lambda: CurveFinder(self.rows(), self._likelihood.effective_share))
        self.variables = statistics.variables
        self.names = tuple(variable.name for variable in statistics.variables)
        self.index = {name: position for position, name in enumerate(self.names)}
        self.n_rows = statistics.n_rows
        self.notices = statistics.notices
        self._is_number = np.array([variable.type == "continuous" for variable in statistics.variables])
        self._scorer = Scorer(
            statistics,
            self.model,
            statistics.blocks,
            statistics.block_rows,
            statistics.varies,
            statistics.labels,
        )
        self._moment_test = MomentTest(statistics)
        self._pairs = PairTester(self.names)
        on_rows = _once(lambda: RowTest(self.fits()))
        self._row_test = cached(LRUCache(_KEPT_TESTS), condition=Condition())(lambda *test: on_rows()(*test))
        self._test = lru_cache(maxsize=_KEPT_TESTS)(self._test_one)
        self._relations = lru_cache(maxsize=4 * len(self.names))(self._relations_of)
        self.families = lru_cache(maxsize=REMEMBERED_GRAPHS)(self._families)

    @classmethod
    def of(cls, sample: Sample, split: Split | None = None, forms: Forms | None = None) -> Self:
        """Scales and terms are chosen on the sample, unless `forms` gives those chosen on other rows."""
        return cls(read_moments(sample, split or random_halves(len(sample.values)), forms), lambda: sample)

    @property
    def nbytes(self) -> int:
        """Roughly what it holds once its caches are full."""
        statistics = self.statistics
        moments = sum(array.nbytes for array in statistics.arrays.values()) + 2 * statistics.blocks.nbytes
        moments += statistics.kept.nbytes
        residuals = 0 if self._is_number.all() else min(CACHE_BYTES, 20_000 * self.n_rows)
        return moments + residuals + _BYTES_A_PAIR * len(self.names) ** 2

    @property
    def tests_on_moments(self) -> bool:
        """Whether all variables are numbers, so that no test reads rows."""
        return bool(self._is_number.all())

    @property
    def is_plain(self) -> bool:
        """Whether two variables that are not uneven have the textbook test: that of a partial correlation."""
        statistics = self.statistics
        straight = self.tests_on_moments and (statistics.widths == 1).all()
        return bool(straight and not statistics.strata and not statistics.unknown.size)

    @property
    def correlations(self) -> CorrelationMatrix:
        return self._likelihood.correlations

    def score(self, graph: Graph) -> Score:
        return self._scorer.score(self.families(graph))

    def diagnosis(self, graph: Graph) -> Diagnosis:
        return diagnose(
            self.statistics,
            self.model,
            self.families(graph),
            self.score(graph),
            self._likelihood.effective_share,
        )

    def curves(self, graph: Graph) -> list[Curve]:
        """The relations that a straight line misses, with or without an edge. Reads rows."""
        return self._curve_finder().curves(graph, self.families(graph))

    def relations(self, graph: Graph, target: str | None = None) -> list[Relation]:
        """The curves, products and full tables of the graph's families, or of one. Reads rows if there are any."""
        families = (each for each in enumerate(self.families(graph)) if target in (None, self.names[each[0]]))
        return [each for family in families for each in self._relations(*family)]

    def _relations_of(self, child: int, parents: Parents) -> list[Relation]:
        return list(relations_of(self.variables, self.fits, self.model, child, parents))

    def neighbours(self, graph: Graph, knowledge: Knowledge) -> Neighbours:
        return neighbours(self._scorer, self.names, self.families(graph), graph, knowledge)

    def bic(self, graph: Graph) -> float:
        """Lower is better."""
        return self._likelihood.bic(self.families(graph))

    def associations(self, graph: Graph, seconds: float | None = None) -> Associations:
        """After `seconds`, tests that read rows are left pending, and the next call goes on with them."""
        families = self.families(graph)
        test = (
            self._test_all
            if seconds is None
            else partial(self._test_in_time, families, monotonic() + seconds)
        )
        return self._pairs.associations(graph, families, self._likelihood.log_likelihood(families), test)

    def unexplained(self, graph: Graph, thresholds: Thresholds) -> Iterator[Association]:
        """The independences that the graph implies and the data deny, strongest first."""
        return self.associations(graph).unexplained(thresholds)

    def test(self, x: str, y: str, given: Sequence[str]) -> Association:
        return self._test(x, y, tuple(given))

    def p_values(self, x: Ints, y: Ints, given: Flags) -> Floats:
        """Of many tests, by position, with `given` as [test, variable]. NaN where one is not testable."""
        return np.exp(self._test_all(x, y, given)[0][:, LOG_P])

    def _test_one(self, x: str, y: str, given: tuple[str, ...]) -> Association:
        held = np.zeros((1, len(self.names)), dtype=bool)
        held[0, [self.index[name] for name in given]] = True
        first, second = np.array([[self.index[x]], [self.index[y]]])
        return association(x, y, given, self._test_all(first, second, held)[0][0])

    def _test_in_time(
        self, families: Families, deadline: float, x: Ints, y: Ints, given: Flags
    ) -> tuple[Floats, Flags]:
        """The pairs that look strongest in the moments come first."""
        strength = (
            np.zeros(len(x)) if self.tests_on_moments else self.model.residual_association(families)[x, y]
        )
        return self._test_all(x, y, given, deadline, -strength)

    def _test_all(
        self, x: Ints, y: Ints, given: Flags, deadline: float = inf, order: Floats | None = None
    ) -> tuple[Floats, Flags]:
        pending = ~(self._is_number[x] & self._is_number[y])
        results = np.full((len(x), 4), np.nan)
        results[:, ROWS:] = 0
        if not pending.all():
            results[~pending] = self._moment_test(x[~pending], y[~pending], given[~pending])
        rows: list[int] = np.flatnonzero(pending).tolist()

        def held(row: int) -> tuple[int, ...]:
            return tuple(np.flatnonzero(given[row]).tolist())

        # Sorted by what is held, tests that share residuals follow one another.
        for row in sorted(rows, key=held) if order is None else sorted(rows, key=order.item):
            checkpoint()
            results[row], pending[row] = self._row_test(*sorted((int(x[row]), int(y[row]))), held(row)), False
            if monotonic() > deadline:
                break
        return results, pending

    def _families(self, graph: Graph) -> Families:
        index = self.index
        parents: list[list[int]] = [[] for _ in self.names]
        for source, target in graph.edges:
            if source in index and target in index:
                parents[index[target]].append(index[source])
        return tuple(tuple(sorted(each)) for each in parents)
