"""How often an algorithm finds each edge again, in rows drawn with replacement (Friedman et al. 1999)."""

from dataclasses import replace
from math import ceil

import numpy as np

from edgewise.causal.critic import Critic
from edgewise.causal.dependence import Dependence
from edgewise.causal.equivalence import Pdag
from edgewise.causal.graph import Edge, pair
from edgewise.causal.knowledge import Knowledge
from edgewise.causal.sample import Sample
from edgewise.causal.statistics.forms import Forms
from edgewise.discovery import Found, found_in, search
from edgewise.discovery.checking import checked
from edgewise.discovery.options import Options
from edgewise.discovery.search_problem import SearchProblem, SearchResult

Votes = dict[Edge, float]
"""An edge gets a vote from each run that finds it; an undecided one gives half to each direction."""

CLEAR_MAJORITY = 0.6
MEMBERS = 4


def block_length(critic: Critic) -> int:
    """Long against the memory of the series, which is about the rows that are worth one; at most a tenth."""
    rows = critic.n_rows
    memory = rows / critic.correlations.effective_n
    return max(1, min(ceil(max(rows ** (1 / 3), 10 * memory)), rows // 10))


def resample(sample: Sample, length: int, rng: np.random.Generator) -> Sample:
    """The sample drawn anew with replacement, as `Dependence.resample` draws its rows."""
    rows, runs = Dependence.among(sample).resample(rng, length)
    times = None if sample.times is None else sample.times[rows]
    weights = None if sample.weights is None else sample.weights[rows]
    return replace(sample, values=sample.values[rows], weights=weights, runs=runs, times=times)


def votes_of(sample: Sample, forms: Forms, knowledge: Knowledge, options: Options) -> Votes:
    """One run's votes. The forms are the session's: among repeated rows, chance would pass for curves."""
    best = search(SearchProblem(Critic.of(sample, forms=forms), knowledge), options).pdags[0]
    halves = {edge: 0.5 for x, y in best.undirected for edge in ((x, y), (y, x))}
    return dict.fromkeys(best.directed, 1.0) | halves


def averaged(critic: Critic, knowledge: Knowledge, votes: Votes, runs: int) -> Found:
    """The pairs that most runs join, directed as a clear majority of those runs has it."""
    problem = SearchProblem(critic, knowledge)
    totals = {(x, y): count + votes.get((y, x), 0) for (x, y), count in votes.items()}
    joined = {edge for edge, total in totals.items() if total > runs / 2}
    directed = frozenset(edge for edge in joined if votes[edge] >= CLEAR_MAJORITY * totals[edge])
    undirected = frozenset(pair(*edge) for edge in joined) - {pair(*edge) for edge in directed}
    outcome = checked(problem, SearchResult((Pdag(problem.nodes, directed, undirected),)))
    return found_in(problem, outcome, MEMBERS)
