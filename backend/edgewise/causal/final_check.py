"""Judging a finished graph on rows that had no part in making it."""

from dataclasses import replace

import numpy as np

from edgewise.causal.critic import Associations, Critic
from edgewise.causal.graph import Graph
from edgewise.causal.sample import Sample, Split
from edgewise.causal.statistics.forms import Forms
from edgewise.causal.statistics.scores import BlockScore


def judge_on_locked_rows(
    graph: Graph, working: Sample, locked: Sample, forms: Forms
) -> tuple[BlockScore, Associations]:
    """The score when fitted on the working rows and judged on the locked, and the tests on those alone.

    `forms` are the scales and terms that were chosen on the working rows.
    """
    values = np.vstack([working.values, locked.values])
    weights = None if working.weights is None else np.append(working.weights, np.asarray(locked.weights))
    both = replace(working, values=values, weights=weights, time_series=False, runs=None, times=None)
    split = Split(
        "blocks", np.repeat([0, 1], [len(working.values), len(locked.values)]), ("working", "locked")
    )
    last = Critic.of(both, split, forms).score(graph).blocks[-1]
    score = last if last.label == "locked" else BlockScore("locked", 0, np.nan, np.nan)
    return score, Critic.of(locked, forms=forms).associations(graph)
