"""Rows that each stand for a different number of the population, as in a survey.

Who was sampled can depend on two variables, and then associates them. Weighted sums undo that. Tables of counts and
logits take the rows in proportion to their weights instead, which gives nearly the same sums.
"""

import numpy as np

from edgewise.causal.sample import Sample
from edgewise.causal.statistics.arrays import Floats, Ints, thinned


def weights_of(sample: Sample, rows: Ints) -> Floats | None:
    """With a mean of 1. None if these rows all weigh the same."""
    if sample.weights is None or not len(rows) or not np.ptp(weights := sample.weights[rows]):
        return None
    return np.asarray(weights / weights.mean())


def kish_share(weights: Floats | None) -> float:
    """Kish's effective sample size, (Σw)² / Σw², over the number of rows."""
    return 1.0 if weights is None else float(weights.mean() ** 2 / np.mean(weights**2))


def representative(sample: Sample, rows: Ints, most: int) -> Ints:
    """At most `most` of these rows, in order, that stand for the population. A heavy row comes several times.

    The sample is systematic, so each row comes as often as its weight says, rounded up or down.
    """
    if (weights := weights_of(sample, rows)) is None:
        return rows[thinned(len(rows), most)]
    # In a random order, as a stride would lock on to a pattern in the weights.
    order, count = np.random.default_rng(0).permutation(len(rows)), min(len(rows), most)
    marks = (np.arange(count) + 0.5) * len(rows) / count
    return rows[np.sort(order[np.searchsorted(np.cumsum(weights[order]), marks)])]
