"""Rows pooled from conditions that no variable records."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from edgewise.causal.critic import Critic
from edgewise.causal.graph import pair
from edgewise.causal.posterior.inference import data_of, sampler_of
from edgewise.causal.posterior.mixture import best_mixture
from edgewise.causal.posterior.model import Model
from edgewise.causal.sample import Sample, Variable
from edgewise.causal.simulation import random_dag, simulate
from edgewise.experiments.guided_realism import shaped_sample
from tests.graphs import dag

TRUTH = dag("a -> b -> c; d -> e; f")


def in_batches(rng, rows=1200):
    """Four batches, one after another. They shift every variable but c."""
    batch = np.arange(rows) * 4 // rows
    shifts = iter(rng.normal(0, 2, 4) * (node != "c") for node in TRUTH.causal_order)
    return batch, simulate(
        TRUTH, rows, rng, noise=lambda rng, count: next(shifts)[batch] + rng.normal(size=count)
    )


def joined(data):
    return {pair(*edge) for edge in sampler_of(Model(data)).round().proposal.edges}


def test_the_mixture_is_that_of_scikit_learn():
    rng = np.random.default_rng(0)
    rows = (rng.normal(0, 3, (3, 4))[rng.integers(3, size=900)] + rng.normal(size=(900, 4))) @ rng.random(
        (4, 4)
    )
    found = best_mixture(rows.T, np.zeros((0, 900)))
    one, three = (
        GaussianMixture(count, covariance_type="tied", n_init=3, tol=1e-6, random_state=0).fit(rows).bic(rows)
        for count in (1, 3)
    )
    assert len(found.memberships) == 3
    assert found.gain == pytest.approx((one - three) / 2, abs=1)


@pytest.mark.parametrize("as_series", [False, True])
def test_batches_make_no_edges(as_series):
    _, sample = in_batches(np.random.default_rng(1))
    data = data_of(Critic.of(replace(sample, time_series=as_series)))
    assert joined(data) == {pair(*edge) for edge in TRUTH.edges}
    assert data.conditions
    assert data.n == 1200


@pytest.mark.parametrize("recorded", [Variable("batch", "categorical", tuple("pqrs")), Variable("altitude")])
def test_a_variable_that_records_the_batch_leaves_none_to_find(recorded):
    batch, sample = in_batches(np.random.default_rng(1))
    values = np.column_stack([sample.values, batch])
    assert not data_of(Critic.of(Sample((*sample.variables, recorded), values))).conditions


@pytest.mark.parametrize("shape", ["curves", "counts", "zeros", "heavy tails"])
def test_other_shapes_do_not_pass_for_conditions(shape):
    rng = np.random.default_rng(2)
    truth = random_dag(6, 0.5, rng)
    if shape == "curves":
        sample = shaped_sample(truth, 800, rng)
    else:
        sample = simulate(truth, 800, rng)
        z = sample.values / sample.values.std(axis=0)
        values = {
            "counts": rng.poisson(np.exp(4 + z)) / 1.0,
            "zeros": np.maximum(z, [0, 0, -9, -9, -9, -9]),
            "heavy tails": z / np.sqrt(rng.chisquare(4, (800, 1))),
        }[shape]
        sample = replace(sample, values=values)
    assert not data_of(Critic.of(sample)).conditions
