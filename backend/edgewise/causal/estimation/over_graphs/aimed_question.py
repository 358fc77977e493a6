"""The pair whose answer is expected to move an effect most: the largest Var(E[effect | answer]) over the draws."""

from collections.abc import Set
from dataclasses import dataclass, replace

import numpy as np

from edgewise.causal.estimation.intervals import Interval
from edgewise.causal.estimation.over_graphs.drawn_effects import DrawnEffects
from edgewise.causal.graph import Edge, Pair
from edgewise.causal.posterior.draws import Posterior, states
from edgewise.causal.posterior.questions import GOOD_ACCURACY, askable, gini_impurity
from edgewise.causal.posterior.statements import chance_of_answer
from edgewise.causal.statistics.arrays import Flags, Floats, Ints, largest_first

MOST_CANDIDATES = 1500
SMALL_MOVE = 0.25
"""An answer that is expected to move the effect by less than so many standard errors hardly matters."""
MONTE_CARLO_MOVE = 0.15
"""The best of many pairs seems by chance to move it by about this share of its spread over the draws."""
_PLAUSIBLE = 0.05
_ALL_BUT_CERTAIN = 0.99


@dataclass(frozen=True)
class AimedQuestion:
    """`effects` are the contrast's if x affects y, if y affects x, and if neither does; NaN if implausible.

    It is `settled` if not even this answer, from a good expert, would move the effect much.
    """

    x: str
    y: str
    effects: tuple[float, ...]
    settled: bool


def aimed_question(
    posterior: Posterior,
    drawn: DrawnEffects,
    contrast: str,
    better: Interval,
    ends: Edge,
    expert: str,
    closed: Set[Pair],
) -> AimedQuestion | None:
    """None if no open pair is in doubt.

    The ends themselves come first while a path between them is unlikely, and last unless it is all but certain.
    """
    index, (effects, errors) = posterior.model.data.index, np.nan_to_num(drawn.anchored(contrast, better))
    if not len(effects):
        return None
    is_open = askable(posterior, closed)
    ancestors, size = posterior.trace.ancestors[drawn.draws], float(np.abs(effects).max()) or 1.0
    centred = (effects - effects.mean()) / size
    error = errors[drawn.has_effect].mean() / size if drawn.has_effect.any() else np.inf
    small = max(SMALL_MOVE * error, MONTE_CARLO_MOVE * centred.std())

    def moves(chances: Floats) -> Floats:
        covariances = np.tensordot(centred, chances, 1) / len(centred)
        return np.asarray(np.sqrt((covariances**2 / chances.mean(axis=0)).sum(axis=0)).round(9))

    def best_of(x: Ints, y: Ints) -> AimedQuestion:
        relations = states(ancestors, x, y)
        knows = posterior.accuracies(expert)[drawn.draws, None, None]
        best = int(np.argmax(moves(chance_of_answer(knows, relations))))
        own = relations[:, :, best]
        means = np.where(
            own.mean(axis=0) >= _PLAUSIBLE, effects @ own / np.maximum(own.sum(axis=0), 1), np.nan
        )
        settled = bool(moves(chance_of_answer(GOOD_ACCURACY, own)) <= small)
        return AimedQuestion(
            posterior.names[x[best]], posterior.names[y[best]], tuple(means.tolist()), settled
        )

    x, y = _in_doubt(posterior.ancestry, is_open)
    found = best_of(x, y) if len(x) else None
    exposure, outcome = map(index.__getitem__, ends)
    unasked = is_open[exposure, outcome] and posterior.model.allowed[exposure, outcome]
    enough = _ALL_BUT_CERTAIN if found is None or found.settled else 0.5
    if unasked and posterior.ancestry[exposure, outcome] < enough:
        return replace(best_of(np.array([exposure]), np.array([outcome])), settled=False)
    return found


def _in_doubt(ancestry: Floats, is_open: Flags) -> tuple[Ints, Ints]:
    impurity = gini_impurity(ancestry)
    x, y = np.nonzero(np.triu(is_open & (impurity > 0), 1))
    most = np.sort(largest_first(impurity[x, y], MOST_CANDIDATES))
    return x[most], y[most]
