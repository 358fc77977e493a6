"""The way in: from a critic to the data that the posterior sees, and from a model to its sampler.

Compiling the kernel takes some seconds of Python, which would hold the GIL and so slow every edit. So where
numba's cache is cold, another process fills it.
"""

import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np

from edgewise.causal.critic import Critic
from edgewise.causal.posterior.data import Data
from edgewise.causal.posterior.model import Model
from edgewise.causal.sample import Sample, Variable

if TYPE_CHECKING:
    from edgewise.causal.posterior.sampler import Sampler

_loading = Lock()


def data_of(critic: Critic) -> Data:
    load_kernel()
    from edgewise.causal.posterior.conditions import within_conditions
    from edgewise.causal.posterior.slow_pairs import with_slow_pairs_tested

    data = Data.of(critic)
    pooled = with_slow_pairs_tested(critic, data)
    return within_conditions(critic, data, pooled) or pooled


def sampler_of(model: Model, seed: int = 0) -> "Sampler":
    load_kernel()
    from edgewise.causal.posterior.sampler import Sampler

    return Sampler(model, seed)


def load_kernel() -> None:
    with _loading:
        _load_kernel()


@cache
def _load_kernel() -> None:
    from edgewise.causal.posterior.kernel.primitives import NotCached, from_cache_only

    with suppress(NotCached), from_cache_only():
        return _run_kernel()
    subprocess.run(
        [sys.executable, "-m", __name__], check=False, capture_output=True, stdin=subprocess.DEVNULL
    )
    return _run_kernel()


def _run_kernel() -> None:
    from edgewise.causal.posterior.sampler import Sampler

    sample = Sample(tuple(map(Variable, "xyz")), np.random.default_rng(0).normal(size=(20, 3)))
    Sampler(Model(Data.of(Critic.of(sample)))).round()


if __name__ == "__main__":
    # An install compiles everything here. The critic brings the statistics, and this is the searches' part.
    import_module("edgewise.causal.path_counts")
    _run_kernel()
