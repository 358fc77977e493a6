"""The data as the posterior sees them: a correlation matrix, its effective sample size, and counts of levels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import block_diag

from edgewise.causal.correlation_matrix import CorrelationMatrix
from edgewise.causal.critic import Critic
from edgewise.causal.ordering import canonical_order
from edgewise.causal.posterior.arrays import EFFECT_PRIORS, GAIN_ENTRY, TERM
from edgewise.causal.posterior.linearity import is_straight
from edgewise.causal.posterior.noise import NoiseRows
from edgewise.causal.posterior.tables import no_tables, tabular_variables
from edgewise.causal.statistics.count_tables import CountTables
from edgewise.causal.statistics.family_model import JITTER, FamilyModel
from edgewise.causal.statistics.forms import Term

MOST_ROWS = 40_000
"""No table follows a model so closely that partial correlations under 0.02 should draw edges."""

MOST_PARENTS = 20
ROWS_A_PARENT = 4
ROWS_A_COLUMN = 2
RIDGE = 1e-6
"""Keeps the score of a variable that others determine finite, and the same in every direction."""

TYPICAL_EFFECT = 0.3
RESOLUTION = (5.0, 5.0, 4.0)
"""For each shape of prior: typical effects are taken to be at least this many standard errors. With fewer, edges are
nearly free of cost, and simulations of faint effects had twice as much doubt as errors."""

LEAST_RESOLUTION, LARGEST_FLOOR = 3.0, 0.7


class Reference(NamedTuple):
    """The graph that the family model likes best, shapes and all. Matrices are [parent, child]."""

    order: NDArray[np.int64]
    edges: NDArray[np.bool_]
    tilt: NDArray[np.float64]  # the little that shape may add to an edge's score
    score: float  # its log posterior, up to that of independent normal variables
    looks_pooled: bool = False


class Conditions(NamedTuple):
    """Of unrecorded conditions: the variables that they shift, most first, and the data of all rows pooled."""

    shifted: tuple[str, ...]
    pooled: "Data"


@dataclass(frozen=True, eq=False)
class Data:
    """Variables are in an order that the data fix, so that renaming or moving a column changes no result.

    Each variable's columns are orthonormal. `spans` is as in `FamilyArrays`. `optional` holds the bends and
    products, and `tabular` marks the variables that are scored by `tables` of counts.
    `pair_penalty` is an edge's cost where its two variables have fewer independent rows than the others, and
    `by_chance` the probability that their edge then only stands for a chance association.
    `room` is for how many parents the rows suffice even if a family has the variables of most levels.
    `most_gain` is what any parents can add to the log likelihood of a variable with levels: n times its entropy.
    It and `noise` serve only the searches for the `reference` and for `conditions`.
    """

    names: tuple[str, ...]
    matrix: NDArray[np.float64]
    spans: NDArray[np.int64]
    n: float
    pair_penalty: NDArray[np.float64]
    optional: tuple[Term, ...]
    tables: CountTables
    tabular: NDArray[np.bool_]
    most_gain: NDArray[np.float64]
    room: int = MOST_PARENTS
    noise: NoiseRows | None = None
    by_chance: NDArray[np.float64] | None = None
    reference: Reference | None = None
    conditions: Conditions | None = None
    gains: NDArray[Any] = field(default_factory=lambda: np.zeros(2**18, GAIN_ENTRY))

    @classmethod
    def of(cls, critic: Critic, independent: bool = False) -> Self:
        """With `independent`, the rows count in full even if they seem to depend on each other."""
        order = canonical_order(critic)
        correlations = critic.correlations.of_variables(order)
        if independent:
            in_full = float(np.median(critic.statistics.together))
            correlations = replace(correlations, effective_n=in_full, edge_penalty=None)
        correlations = _with_marks_as_terms(
            replace(correlations, terms=()) if is_straight(correlations) else correlations
        )
        blocks = [*correlations.responses, *(np.array(term.columns) for term in correlations.terms)]
        matrix = whitened(correlations.matrix, blocks)

        count, widths = len(order), np.array([len(each) for each in blocks])
        spans = np.column_stack([np.cumsum(widths) - widths, np.cumsum(widths)])
        terms = [
            replace(term, columns=tuple(range(*span)))
            for term, span in zip(correlations.terms, spans[count:].tolist(), strict=True)
        ]
        n = max(1.0, min(correlations.effective_n, MOST_ROWS))
        tables = correlations.tables or no_tables(count)
        numbers = np.array([critic.variables[node].type == "continuous" for node in order])
        noise, kept, entropies = None, critic.statistics.kept, critic.statistics.entropies[order]
        if terms and kept.size and critic.statistics.weights_share is None:
            columns = np.concatenate(blocks)
            spread = np.sqrt(np.maximum(critic.statistics.covariance.diagonal()[columns, None], JITTER))
            rows = whitening_of_blocks(correlations.matrix, blocks) @ (kept[columns] / spread)
            noise = NoiseRows.of(rows, spans[:count, 0], numbers)
        return cls(
            names=tuple(critic.names[node] for node in order),
            matrix=matrix,
            spans=spans[:count],
            n=n,
            pair_penalty=_pair_penalty(correlations, critic.statistics.together[np.ix_(order, order)], n),
            optional=tuple(terms),
            tables=tables,
            tabular=tabular_variables(tables),
            noise=noise,
            most_gain=np.where(numbers | (entropies <= 0), np.inf, n * entropies),
            room=int((np.cumsum(np.sort(widths[:count])[::-1])[1:] <= correlations.n / ROWS_A_COLUMN).sum()),
        )

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def columns(self) -> tuple[NDArray[np.int64], ...]:
        """Each variable's straight ones."""
        return tuple(np.arange(*span) for span in self.spans)

    @cached_property
    def terms(self) -> NDArray[np.void]:
        """As in `FlexibleArrays`."""
        rows = [
            (term.variables[0], term.variables[-1], term.columns[0], term.columns[-1] + 1)
            for child in range(len(self.names))
            for term in self.optional
            if child in term.children
        ]
        return np.array(rows, TERM)

    @cached_property
    def first_term(self) -> NDArray[np.int64]:
        children = np.array([child for term in self.optional for child in term.children], np.int64)
        return np.cumsum([0, *np.bincount(children, minlength=len(self.names))])

    @cached_property
    def family_model(self) -> FamilyModel:
        own = self.columns
        return FamilyModel(
            CorrelationMatrix(self.matrix, own, own, round(self.n), self.n, terms=self.optional)
        )

    @property
    def flexible(self) -> bool:
        """Whether any family is more than a sum of straight lines and normal noise."""
        return bool(len(self.terms) or self.tabular.any() or self.noise)

    @property
    def most_parents(self) -> int:
        return max(1, min(int(self.n / ROWS_A_PARENT), self.room, MOST_PARENTS))

    @cached_property
    def edge_penalty(self) -> NDArray[np.float64]:
        """[parent, child]: an edge's cost in nats, beyond the Occam factor of its first coefficient."""
        widths = self.spans[:, 1] - self.spans[:, 0]
        penalty = self.pair_penalty + _cost_of_coefficients(widths, self.n) * ~np.outer(
            self.tabular, self.tabular
        )
        return penalty - self.reference.tilt if self.reference else penalty

    @cached_property
    def effect_priors(self) -> NDArray[np.float64]:
        """Those that the rows could nearly resolve, each raised to a size that they do."""
        error = 1 / np.sqrt(self.n)
        priors = EFFECT_PRIORS[EFFECT_PRIORS[:, 0] >= min(LEAST_RESOLUTION * error, LARGEST_FLOOR)]
        floors = np.minimum(np.resize(RESOLUTION, len(priors)) * error, LARGEST_FLOOR)
        return np.column_stack([np.maximum(priors[:, 0], floors), priors[:, 1:]])

    @cached_property
    def proposal_weights(self) -> NDArray[np.float64]:
        """The MCMC proposal distribution of edges: roughly their odds, up to even, alone or given all else."""
        starts, size = self.spans[:, 0], self.spans[-1, 1]
        widths, plain = self.spans[:, 1] - starts, self.matrix[:size, :size]
        precision = np.linalg.inv(plain + np.eye(size) * min(1.0, size / self.n) * 0.1)
        partial = precision / np.sqrt(np.outer(precision.diagonal(), precision.diagonal()))
        floor = 3 / len(self.names)

        def odds(correlations: NDArray[np.float64]) -> NDArray[np.float64]:
            squares = np.add.reduceat(np.add.reduceat(correlations**2, starts, 0), starts, 1)
            chi_squared = self.n * squares / np.outer(widths, widths)
            return np.asarray(np.exp(np.minimum(chi_squared / 2 + np.log(floor / 3), 0)))

        curved = np.zeros((len(self.names),) * 2, bool)
        children = np.repeat(np.arange(len(curved)), np.diff(self.first_term))
        curved[children, self.terms["x"]] = curved[children, self.terms["y"]] = True
        return np.asarray(floor + 0.3 * np.maximum(odds(plain), curved | curved.T) + 0.7 * odds(partial))


def _with_marks_as_terms(correlations: CorrelationMatrix) -> CorrelationMatrix:
    """The bends of a variable that is marked as curved become a term that any other may use."""
    straight, nodes = correlations.responses, range(len(correlations.responses))
    marked = tuple(
        Term(
            "bend",
            (node,),
            tuple(other for other in nodes if other != node),
            tuple(columns[len(straight[node]) :]),
        )
        for node, columns in enumerate(correlations.predictors)
        if len(columns) > len(straight[node])
    )
    return replace(correlations, predictors=straight, terms=(*marked, *correlations.terms))


def _pair_penalty(
    correlations: CorrelationMatrix, together: NDArray[np.float64], n: float
) -> NDArray[np.float64]:
    """A pair with few rows together, or few independent ones, shows larger chance associations than the others."""
    widths = [len(columns) for columns in correlations.responses]
    own_rows = correlations.effective_n * np.maximum(together, 1) / max(float(np.median(together)), 1)
    penalty = np.clip(n / own_rows - 1, 0, 100) * (2 + np.outer(widths, widths) / 2)
    if correlations.edge_penalty is not None:
        penalty += correlations.edge_penalty * n / correlations.effective_n
    return np.asarray(penalty)


def _cost_of_coefficients(widths: NDArray[np.int64], n: float) -> NDArray[np.float64]:
    """What an edge pays for its coefficients beyond the first: what they gain by chance, and an Occam factor."""
    further = np.outer(widths, widths) - 1
    by_chance = further / 2 * (1 + 3 * np.add.outer(widths, widths) / n)
    occam = further / 2 * np.log1p(n * TYPICAL_EFFECT**2 / (further + 1))
    return np.asarray(by_chance + occam + np.sqrt(further))


def whitening_of_blocks(
    covariance: NDArray[np.float64], blocks: Sequence[NDArray[np.int64]]
) -> NDArray[np.float64]:
    factors = (np.linalg.cholesky(covariance[np.ix_(own, own)] + 1e-9 * np.eye(len(own))) for own in blocks)
    return np.asarray(block_diag(*map(np.linalg.inv, factors)))


def whitened(covariance: NDArray[np.float64], blocks: Sequence[NDArray[np.int64]]) -> NDArray[np.float64]:
    """The correlations of these blocks of columns, one after another, with each block made orthonormal."""
    columns, whitening = np.concatenate(blocks), whitening_of_blocks(covariance, blocks)
    matrix = whitening @ covariance[np.ix_(columns, columns)] @ whitening.T
    return np.asarray((matrix + RIDGE * np.eye(len(matrix))) / (1 + RIDGE))
