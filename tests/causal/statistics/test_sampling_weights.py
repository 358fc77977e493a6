"""Under sampling weights, tests, fit and searches describe the population."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit
from scipy.stats import norm

import edgewise
from benchmarks.calibration_cases import CASES
from edgewise.causal.critic import Critic
from edgewise.causal.graph import Graph
from edgewise.causal.sample import Sample, Split, Variable
from edgewise.causal.statistics.sampling_weights import representative
from edgewise.causal.statistics.sufficient_statistics import SufficientStatistics
from edgewise.discovery.bootstrap import resample

GRAPH = Graph.of("xyz", [("z", "x"), ("z", "y")])


def survey(case="a survey", link=0.0):
    return replace(CASES[case](np.random.default_rng(1), link), relations="linear")


def test_two_numbers_get_the_sandwich_test_of_their_weighted_residuals():
    sample = survey(link=0.08)
    (x, y, z), weights = sample.values.T, sample.weights
    rx, ry = (sm.WLS(each, sm.add_constant(z), weights).fit().resid for each in (x, y))
    found, products = Critic.of(sample).test("x", "y", ["z"]), weights * rx * ry
    assert found.effect == pytest.approx(products.sum() / np.sqrt((weights @ rx**2) * (weights @ ry**2)))
    assert norm.isf(found.p_value / 2) == pytest.approx(abs(products.sum()) / np.linalg.norm(products), 0.03)
    assert found.n == len(x)
    assert found.effective_n == pytest.approx(weights.sum() ** 2 / (weights @ weights))


def test_fit_is_the_weighted_r_squared_on_the_real_number_of_rows():
    sample = survey()
    block = np.arange(len(sample.values)) % 2
    score = Critic.of(sample, Split("halves", block, ("a", "b"))).score(GRAPH)
    (x, _, z), weights = sample.values[block == 1].T, sample.weights[block == 1]
    assert score.terms[0, 0, 0] == pytest.approx(sm.WLS(x, sm.add_constant(z), weights).fit().rsquared_adj)
    assert [each.n_rows for each in score.blocks] == [500, 500]


@pytest.mark.parametrize("case", [name for name in CASES if "survey" in name])
def test_the_unit_of_the_weights_and_rows_without_weight_change_nothing(case):
    sample = survey(case)
    padded = replace(
        sample,
        values=np.vstack([sample.values, sample.values[:50, ::-1]]),
        weights=np.append(1024 * sample.weights, np.zeros(50)),
    )
    first, second = (Critic.of(each).test("x", "y", sample.names[2:]) for each in (sample, padded))
    assert (second.n, second.p_value) == (first.n, pytest.approx(first.p_value, 1e-4))


def test_equal_weights_are_no_weights():
    sample = survey("a survey, ordinal with continuous")
    first, second = (
        Critic.of(replace(sample, weights=each)).test("x", "y", ["z"]) for each in (None, np.full(1000, 0.3))
    )
    assert first == second


def test_weighted_statistics_are_stored_whole():
    sample = survey()
    critic = Critic.of(sample)
    stored = Critic(SufficientStatistics.from_bytes(critic.statistics.to_bytes()), lambda: sample)
    assert stored.test("x", "y", ["z"]) == critic.test("x", "y", ["z"])


@pytest.mark.parametrize("most", [100, 1000])
def test_a_row_is_taken_as_often_as_its_weight_says(most):
    sample = survey()
    counts = np.bincount(representative(sample, np.arange(1000), most), minlength=1000)
    assert counts.sum() == most
    assert np.abs(counts - most * sample.weights / sample.weights.sum()).max() < 1


def test_a_bootstrap_keeps_each_rows_weight():
    sample = Sample((Variable("x"),), np.arange(1.0, 51)[:, None], weights=np.arange(1.0, 51))
    drawn = resample(sample, 1, np.random.default_rng(0))
    np.testing.assert_array_equal(drawn.weights, drawn.values[:, 0])


@pytest.mark.filterwarnings("ignore:Tests, fit and effects are weighted")
@pytest.mark.parametrize("levels", [False, True])
def test_two_variables_that_decided_who_was_sampled_are_not_joined(levels):
    rng = np.random.default_rng(0)
    age, income, noise = rng.standard_normal((3, 20_000))
    rows = pd.DataFrame({"age": age, "income": income, "health": age + noise})
    if levels:
        rows = rows.apply(np.digitize, bins=[-1, 0, 1])
    chance = 0.03 + 0.3 * expit(3 * (age + income) - 2)
    rows = rows.assign(weight=1 / chance)[rng.random(len(rows)) < chance]

    def joined(**weights):
        study = edgewise.Study(rows, variables=["age", "income", "health"], **weights)
        study.accept_proposal()
        return set(map(frozenset, study.graph.edges))

    assert {"age", "income"} in joined()
    assert joined(weights="weight") == {frozenset({"age", "health"})}
