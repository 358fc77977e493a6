"""Markov chain Monte Carlo (MCMC): independent chains, run in ever longer rounds.

Rounds are measured in counted work and never in time, so round k of a model is the same on any machine. The clock
only cuts a round into steps, between which it can wait, stop, or pass to another thread.
"""

import time
from collections.abc import Generator
from typing import TypeVar

import numpy as np

from edgewise.causal.posterior.arrays import Chain, Trace
from edgewise.causal.posterior.draws import Posterior
from edgewise.causal.posterior.initialisation import answers_of, chain_of, empty_trace, families_of, rules_of
from edgewise.causal.posterior.kernel.primitives import specialised
from edgewise.causal.posterior.kernel.sweeps import advance
from edgewise.causal.posterior.model import Model
from edgewise.checkpoints import checkpoint

Result = TypeVar("Result")
Steps = Generator[None, None, Result]

CHAINS = 4
FIRST_WORK = {2: 3e6, 10: 2.4e7, 30: 2.6e8, 50: 5e8, 100: 8e8, 300: 1.2e9}
"""By the number of variables, in about nanoseconds."""

MOST_FOR_LEVELS = 2.6e8
"""Levels and curves make every move dearer, so up to here their columns count as variables."""

GROWTH = 3
FIRST_DRAWS, LATER_DRAWS = 400, 800
"""At most, from each chain."""

PILOT_SHARE, PILOT_STEPS = 0.12, 5
HOT_EDGE_PENALTY = 2.0
STEP_SECONDS = 0.03


class Sampler:
    """`work` is what the next round will take. Each treats the ones before it as burn-in."""

    def __init__(self, model: Model, seed: int = 0) -> None:
        self.model = model
        self.rounds = 0
        by_variables, by_columns = np.interp(
            [len(model.data.names), len(model.data.matrix)], list(FIRST_WORK), list(FIRST_WORK.values())
        )
        self.work = float(max(by_variables, min(by_columns, MOST_FOR_LEVELS)))
        self._families, self._rules, self._panel = families_of(model), rules_of(model), answers_of(model)
        self.chains = [chain_of(model, self._families, 2 + seed * CHAINS + chain) for chain in range(CHAINS)]
        self._unused, self._sweeps_a_step = empty_trace(model, 1), 1
        self._kernel = specialised(
            advance, self._families, self._rules, self._panel, self.chains[0], 1, self._unused
        )

    def round(self) -> Posterior:
        return _completed(self.round_in_steps())

    def round_in_steps(self) -> Steps[Posterior]:
        # A pilot finds what a sweep costs. To draw by the work spent would favour graphs that are slow to leave.
        cost = 0.0
        for chain in self.chains:
            cost += yield from self._pilot(chain)
        sweeps = max(4, int((1 - PILOT_SHARE) * self.work / cost))
        between = -(-sweeps // (LATER_DRAWS if self.rounds else FIRST_DRAWS))
        draws = sweeps // between
        trace = empty_trace(self.model, len(self.chains) * draws)
        for number, chain in enumerate(self.chains):
            start, end = number * draws, (number + 1) * draws
            while start < end:
                stop = min(start + max(1, self._sweeps_a_step // between), end)
                self._advance(chain, between, Trace._make(part[start:stop] for part in trace))
                start = stop
                yield
        self.rounds += 1
        self.work *= GROWTH
        return Posterior(self.model, trace)

    def anneal(self, coldness: float, work: float) -> float:
        """Run the chains at an inverse temperature, and give the work spent, which is at least two sweeps each.

        Edges keep a cost, or hot graphs would fill up. The chains' scores are left without the temperature.
        """
        before = int(self._families.work[0])
        families = self._families
        penalty = self.model.edge_penalty + HOT_EDGE_PENALTY * max(1 / coldness - 1, 0)
        families.cache.fill(0)
        self._families = families._replace(edge_penalty=penalty, coldness=np.array([coldness]))
        for chain in self.chains:
            left, sweeps = work / len(self.chains), 2
            while sweeps > 1:
                spent = _completed(self._burn(chain, sweeps))
                left, sweeps = left - spent, min(8 * sweeps, int((left - spent) / spent * sweeps))
            chain.local_scores[:] /= coldness
        families.cache.fill(0)
        self._families = families
        return int(families.work[0]) - before

    def _pilot(self, chain: Chain) -> Steps[float]:
        sweeps, cost = 1, 1.0
        for _ in range(PILOT_STEPS):
            cost = (yield from self._burn(chain, sweeps)) / sweeps
            sweeps = max(1, int(PILOT_SHARE * self.work / CHAINS / (PILOT_STEPS - 1) / cost))
        return cost

    def _burn(self, chain: Chain, sweeps: int) -> Steps[int]:
        """Sweep without drawing, and give the work spent."""
        before = int(self._families.work[0])
        while some := min(sweeps, self._sweeps_a_step):
            self._advance(chain, some, self._unused)
            sweeps -= some
            yield
        return int(self._families.work[0]) - before

    def _advance(self, chain: Chain, sweeps: int, trace: Trace) -> None:
        started = time.perf_counter()
        self._kernel(self._families, self._rules, self._panel, chain, sweeps, trace)
        seconds = max(time.perf_counter() - started, 1e-6)
        self._sweeps_a_step = max(1, int(sweeps * len(trace.score) * STEP_SECONDS / seconds))


def _completed(steps: Steps[Result]) -> Result:
    try:
        while True:
            checkpoint()
            next(steps)
    except StopIteration as end:
        result: Result = end.value
        return result
