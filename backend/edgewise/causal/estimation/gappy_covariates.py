"""An adjustment set that does without covariates whose gaps cost more than they bring.

The optimal set is the most precise on complete data. But a row counts only if it has the whole set.
"""

from collections.abc import Callable, Collection
from functools import cache

import numpy as np

from edgewise.causal.critic import Critic
from edgewise.causal.estimation.problem import complete_rows
from edgewise.causal.identification.adjustment import optimal_set
from edgewise.causal.identification.estimand import Estimand, Variables
from edgewise.causal.statistics.encoded_rows import ENOUGH_COMPLETE
from edgewise.causal.statistics.encoding import whitening

_NEARLY_COMPLETE = 0.99


def sparing_rows(
    critic: Critic, estimand: Estimand, adjusted: Variables, will_do: Callable[[Collection[str]], bool]
) -> Variables:
    """Drop or replace every covariate with gaps while the set `will_do`, and take back those that are worth them."""
    sample = critic.rows()
    with_ends = complete_rows(sample, (estimand.exposure, estimand.outcome))
    present = cache(lambda name: complete_rows(sample, [name])[with_ends])

    def share(names: Collection[str]) -> float:
        return float(np.all([present(name) for name in names], axis=0).mean())

    def cost(names: Collection[str]) -> float:
        # Lost rows count twice: they widen the interval, and they may not be missing at random.
        return _variance(critic, estimand, names) / max(share(names), 1e-9) ** 2

    if not with_ends.any() or share(adjusted) >= ENOUGH_COMPLETE:
        return adjusted
    best, tried = set(adjusted), set[str]()
    while gappy := [name for name in estimand.in_order(best - tried) if share([name]) < _NEARLY_COMPLETE]:
        tried.add(worst := min(gappy, key=lambda name: share([name])))
        rest = best - {worst}
        replaced = rest.union(optimal_set(estimand, without=tried - rest) or ())
        best = next(filter(will_do, (rest, replaced)), best)
    for name in sorted(estimand.in_order(tried - best), key=lambda name: cost(best | {name})):
        if cost(best | {name}) < cost(best) and will_do(best | {name}):
            best.add(name)
    return min(adjusted, estimand.in_order(best), key=cost)


def _variance(critic: Critic, estimand: Estimand, adjusted: Collection[str]) -> float:
    """That of the least-squares estimate if no value were missing, up to a factor."""
    statistics, index = critic.statistics, critic.index

    def unexplained(name: str, given: Collection[str]) -> float:
        own, covariance = statistics.responses[index[name]], statistics.covariance
        held = [column for each in sorted(given) for column in statistics.predictors[index[each]]]
        links = covariance[np.ix_(own, held)] @ whitening(covariance[np.ix_(held, held)])
        return max(float(covariance[own, own].sum() - np.sum(links**2)), 1e-12)

    x, y = estimand.exposure, estimand.outcome
    return unexplained(y, [x, *adjusted]) / unexplained(x, adjusted)
