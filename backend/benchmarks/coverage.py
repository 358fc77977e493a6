"""How often the 95% interval of a total effect covers the truth, given the true graph and a learned one.

python -m benchmarks.coverage [RUNS]
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit

from edgewise.causal.estimation.plan import Method, Plan
from edgewise.causal.estimation.results import estimate
from edgewise.causal.identification.adjustment import optimal_set
from edgewise.causal.identification.estimand import Estimand
from edgewise.causal.sample import Sample, Variable
from edgewise.causal.simulation import CLEAR_WEIGHTS, Draw, random_dag, signed_uniform, simulate
from edgewise.causal.statistics.arrays import Floats
from edgewise.experiments.experts import Expert
from edgewise.experiments.simulated_studies import StudyTable, ranked_graph

Trial = Callable[[np.random.Generator, Method], bool]


@dataclass(frozen=True)
class Linear:
    """Eight variables, density 0.3, and an exposure that affects the outcome.

    With `accuracy`, the set comes from the graph that the loop learns from the same rows with that expert.
    """

    rows: int
    lag_1: float = 0.0
    accuracy: float | None = None
    weights: Draw = CLEAR_WEIGHTS

    def __call__(self, rng: np.random.Generator, method: Method) -> bool:
        while not (truth := random_dag(8, 0.3, rng)).edges:
            pass
        weights = self.weights(rng, len(truth.edges))
        sample = simulate(truth, self.rows, rng, lambda *_: weights, self._noise)
        sample = replace(sample, time_series=self.lag_1 > 0)
        direct = np.zeros((8, 8))
        direct[tuple(np.array([[truth.index[end] for end in edge] for edge in truth.sorted_edges]).T)] = (
            weights
        )
        pairs = [(x, y) for x in truth.nodes for y in truth.nodes if truth.path(x, y)]
        x, y = pairs[rng.integers(len(pairs))]
        effect = np.linalg.inv(np.eye(8) - direct)[truth.index[x], truth.index[y]]

        graph = truth
        if self.accuracy is not None:
            table = StudyTable.of_sample(sample, rows="time_series" if sample.time_series else "independent")
            graph = ranked_graph(table, Expert(truth, self.accuracy, rng))
        adjusted = optimal_set(Estimand(graph, x, y))
        return adjusted is not None and _covers(sample, x, y, adjusted, effect, method)

    def _noise(self, rng: np.random.Generator, count: int) -> Floats:
        shocks = rng.standard_normal(count + 100) * np.sqrt(1 - self.lag_1**2)
        series: Floats = lfilter([1], [1, -self.lag_1], shocks)
        return series[100:]


@dataclass(frozen=True)
class Walks:
    """A confounder and an exposure that wander. The outcome's error is so much `walk` and so much white `noise`."""

    rows: int
    walk: float = 1.0
    noise: float = 0.0

    def __call__(self, rng: np.random.Generator, method: Method) -> bool:
        z, own, error = rng.standard_normal((3, self.rows)).cumsum(axis=1)
        x = 0.7 * z + own
        y = 0.5 * x + z + self.walk * error + self.noise * rng.standard_normal(self.rows)
        sample = Sample(tuple(map(Variable, "zxy")), np.column_stack([z, x, y]), time_series=True)
        return _covers(sample, "x", "y", ("z",), 0.5, method)


def binary(rng: np.random.Generator, method: Method) -> bool:
    """A confounded treatment and outcome, both yes or no, on 500 rows."""
    z = rng.standard_normal(500)
    x = (rng.random(500) < expit(z)).astype(float)
    y = (rng.random(500) < expit(z + x - 1)).astype(float)
    points, shares = np.polynomial.hermite_e.hermegauss(40)
    effect = np.average(expit(points) - expit(points - 1), weights=shares)
    variables = (Variable("z"), *(Variable(name, "categorical", ("no", "yes")) for name in "xy"))
    return _covers(Sample(variables, np.column_stack([z, x, y])), "x", "y", ("z",), effect, method)


def _covers(sample: Sample, x: str, y: str, adjusted: tuple[str, ...], effect: float, method: Method) -> bool:
    interval = estimate(sample, Plan(x, y, adjusted, method=method)).contrasts[0].adjusted.raw
    return bool(interval.low <= effect <= interval.high)


WEAK = signed_uniform(0.0, 0.6)
TRIALS: dict[tuple[str, str], Trial] = {
    ("true", "100 independent rows"): Linear(100),
    ("true", "1,000 independent rows"): Linear(1000),
    ("true", "500 independent rows, binary exposure and outcome"): binary,
    ("true", "1,000 rows, lag-1 correlation 0.5"): Linear(1000, 0.5),
    ("true", "1,000 rows, lag-1 correlation 0.9"): Linear(1000, 0.9),
    ("true", "300 rows, lag-1 correlation 0.9"): Linear(300, 0.9),
    ("true", "400 rows of random walks"): Walks(400),
    ("true", "60 rows of random walks"): Walks(60),
    ("true", "400 rows of random walks, with noise of two steps"): Walks(400, noise=2),
    ("true", "400 rows of cointegrated random walks"): Walks(400, walk=0, noise=1),
    ("learned, expert always right", "1,000 independent rows"): Linear(1000, accuracy=1),
    ("learned, expert always right", "200 independent rows, weak edges"): Linear(200, 0, 1, WEAK),
    ("learned, expert always right", "1,000 rows, lag-1 correlation 0.9"): Linear(1000, 0.9, 1),
    ("learned, expert right 80% of the time", "1,000 independent rows"): Linear(1000, accuracy=0.7),
}


def coverage(trial: Trial, runs: int, seed: int = 1, method: Method = "doubly_robust") -> float:
    rng = np.random.default_rng(seed)
    return sum(trial(rng, method) for _ in range(runs)) / runs


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 1000
    print(f"| Graph | Rows | Covered, of {runs:,} |\n|---|---|---|")
    for (graph, rows), trial in TRIALS.items():
        print(f"| {graph} | {rows} | {coverage(trial, runs):.1%} |", flush=True)
