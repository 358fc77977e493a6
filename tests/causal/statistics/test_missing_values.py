"""EM against the closed forms that some patterns of gaps have."""

import numpy as np
import pytest

from edgewise.causal.critic import Critic
from edgewise.causal.sample import Sample, Variable
from edgewise.causal.statistics.missing_values import MissingValueModel


@pytest.fixture
def rng():
    return np.random.default_rng(3)


@pytest.mark.parametrize("share", [0.1, 0.6])
def test_a_gap_is_filled_with_its_conditional_mean_and_variance(share, rng):
    covariance, mean = np.cov(rng.standard_normal((40, 100))), rng.standard_normal(40)
    rows = np.where(rng.random((30, 40)) < share, np.nan, rng.standard_normal((30, 40))).repeat(2, axis=0)
    expected, unknown = rows.copy(), np.zeros((40, 40))
    for row, absent in zip(expected, np.isnan(rows), strict=True):
        slopes = np.linalg.solve(covariance[~absent][:, ~absent], covariance[~absent])
        row[:] = mean + (row - mean)[~absent] @ slopes
        unknown += covariance - covariance[:, ~absent] @ slopes
    found = MissingValueModel(mean, np.linalg.inv(covariance)).fill(rows)
    np.testing.assert_allclose(found[0], expected, atol=1e-9)
    np.testing.assert_allclose(found[1], unknown, atol=1e-9)


def test_em_reaches_andersons_estimate_of_a_variable_that_is_mostly_missing(rng):
    x, noise, chance = rng.standard_normal((3, 5000))
    y, seen = 0.7 * (x + noise), x + chance < -1.2
    model = MissingValueModel.of(np.column_stack([x, np.where(seen, y, np.nan)]), 2)
    slope, intercept = np.polyfit(x[seen], y[seen], 1)
    assert model.mean[1] == pytest.approx(intercept + slope * x.mean(), abs=0.005)
    assert -model.precision[0, 1] / model.precision[1, 1] == pytest.approx(slope, abs=0.005)


def test_a_total_is_filled_with_the_sum_of_its_parts(rng):
    rows = rng.standard_normal((4000, 40))
    rows[:, 0], rows[:, 1] = rows[:, 2] + rows[:, 3], 0
    gappy = np.where(rng.random(rows.shape) < 0.35, np.nan, rows)
    filled = MissingValueModel.of(gappy, 40).fill(gappy)[0]
    np.testing.assert_allclose(filled[:, 0], filled[:, 2] + filled[:, 3], atol=0.01)


def test_gaps_in_a_short_table_leave_little_association_between_the_effects_of_a_cause(rng):
    def left_between_effects():
        causes = rng.standard_normal((80, 2))
        rows = np.hstack([causes, 1.5 * causes.sum(axis=1, keepdims=True) + rng.standard_normal((80, 18))])
        rows[rng.random(rows.shape) < 0.2] = np.nan
        critic = Critic.of(Sample(tuple(Variable(f"v{at}") for at in range(20)), rows, relations="linear"))
        return [critic.test(f"v{at}", f"v{at + 1}", ["v0", "v1"]).effect for at in range(2, 20, 2)]

    assert abs(np.mean([left_between_effects() for _ in range(10)])) < 0.09
