"""Effects between series that trend or wander, and so agree by chance."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import edgewise
from edgewise.causal.estimation.dose_response import dose_response
from edgewise.causal.estimation.mediation import mediation
from edgewise.causal.estimation.plan import Fitted, Plan
from edgewise.causal.estimation.results import estimate
from edgewise.causal.sample import Sample, Variable
from tests.tables.files import prepared

pytestmark = pytest.mark.filterwarnings("ignore::edgewise.client.errors.EdgewiseNotice")

GIVEN_Z = Plan("x", "y", ("z",))


@pytest.fixture
def rng():
    return np.random.default_rng(12)


def walks(rng, count, rows=400):
    return rng.standard_normal((count, rows)).cumsum(axis=1)


def series(runs=None, **columns):
    return Sample(tuple(map(Variable, columns)), np.column_stack(list(columns.values())), True, runs)


@pytest.mark.parametrize("shape", [lambda z: z, lambda z: z + z**2 / 20], ids=["straight", "curved"])
def test_intervals_hold_and_are_as_narrow_as_those_of_the_changes(shape, rng):
    found = []
    for _ in range(200):
        z, a, b = walks(rng, 3)
        sample = series(z=z, x=shape(z) + a, y=0.5 * (shape(z) + a) + shape(z) + b)
        found.append(Fitted(GIVEN_Z, GIVEN_Z.problem(sample)).effects[0].raw)
    assert np.mean([each.low < 0.5 < each.high for each in found]) > 0.91
    assert np.median([each.standard_error for each in found]) == pytest.approx(400**-0.5, rel=0.1)


def test_no_series_takes_its_previous_value_from_another(rng):
    x, noise = walks(rng, 2, 600)
    site = np.arange(600) % 3
    rows = pd.DataFrame({"x": x.reshape(3, -1).T.ravel(), "y": (x + noise).reshape(3, -1).T.ravel()})
    both = rows.join(rows.groupby(site).shift().add_suffix("_before")).dropna()
    found = estimate(series(site, **rows), Plan("x", "y"))
    expected = sm.OLS(both.y, sm.add_constant(both.drop(columns="y"))).fit().params.x
    assert (found.n_rows, found.contrasts[0].adjusted.raw.estimate) == (597, pytest.approx(expected))


def test_levels_are_kept_where_they_are_cointegrated_or_the_exposure_has_no_steps_to_compare(rng):
    (x, walk), noise, year = walks(rng, 2), rng.standard_normal(400), np.arange(400.0)
    for cause, rest in ((x, noise), (year, walk), (1.0 * (year > 250), walk)):
        assert not estimate(series(x=cause, y=cause + rest), Plan("x", "y")).lagged


def test_the_parts_of_an_effect_have_lags_too(rng):
    x, b = walks(rng, 2, 2000)
    m = 0.5 * x + b
    sample = series(x=x, m=m, y=0.6 * x + 0.8 * m + rng.standard_normal(2000))
    (found,) = mediation(sample, Plan("x", "y"), ("m",))
    assert (found.indirect.low, found.indirect.high) == pytest.approx((0.4, 0.4), abs=0.1)
    first, *_, last = dose_response(sample, Plan("x", "y"))
    assert (last.mean.estimate - first.mean.estimate) / (last.dose - first.dose) == pytest.approx(1, abs=0.1)


def test_the_headline_and_the_coefficients_rest_on_the_changes_and_say_so(rng):
    z, a, b, other = walks(rng, 4)
    rows = pd.DataFrame({"z": z, "x": z + a, "y": 0.5 * (z + a) + z + b, "other": other})
    study = edgewise.Study(rows, rows="time_series")
    study.set_knowledge(tiers=[["z", "other"], ["x"], ["y"]])
    study.accept_proposal()
    study.choose_effect("x", "y")
    answer = study.get("/effect")
    edges = {(each["source"], each["target"]): each["raw"] for each in study.get("/coefficients")["edges"]}
    for found in (answer["contrasts"][0]["over_graphs"], edges["x", "y"]):
        assert 0.3 < found["low"] < 0.5 < found["high"] < 0.7
    assert "within one step of time" in answer["contrasts"][0]["sentence"]
    assert {each["code"] for each in answer["notices"]} >= {"lagged"}
    assert "Leaves out" not in str(answer["notices"])
    assert answer["yardstick"]["variable"] == "z"


def test_a_shared_trend_is_no_effect(rng):
    z, a, b = rng.standard_normal((3, 300))
    rise = np.linspace(0, 6, 300)
    study = edgewise.Study(
        pd.DataFrame({"z": z, "x": rise + z + a, "y": rise + 2 * z + b}), rows="time_series"
    )
    study.set_knowledge(tiers=[["z"], ["x"], ["y"]])
    study.accept_proposal()
    answer = study.get("/effect", exposure="x", outcome="y")
    assert (
        -0.25
        < answer["contrasts"][0]["over_graphs"]["low"]
        < 0
        < answer["contrasts"][0]["over_graphs"]["high"]
        < 0.25
    )
    assert {each["code"] for each in answer["notices"]} & {"trend", "lagged"} == {"trend"}


def test_a_law_that_came_in_once_is_set_against_the_trend(rng):
    step = np.arange(200.0)
    law, y = step > 120, step / 20 - 2 * (step > 120) + rng.standard_normal(200)
    sample = Sample(
        (Variable("x", "categorical", ("no", "yes")), Variable("y"), Variable("z")),
        np.column_stack([law, y, rng.random(200)]),
        True,
    )
    expected = sm.OLS(y, sm.add_constant(np.column_stack([law, step, sample.values[:, 2]]))).fit().params[1]
    assert estimate(sample, GIVEN_Z).contrasts[0].adjusted.raw.estimate == pytest.approx(expected)


def test_the_trend_goes_on_through_a_gap(rng):
    x, y = np.arange(400) / 20 + rng.standard_normal((2, 400))
    x[100:250] = y[100:250] = np.nan
    found = estimate(series(x=x, y=y), Plan("x", "y")).contrasts[0].adjusted.raw
    expected = sm.OLS(y, sm.add_constant(np.column_stack([x, np.arange(400)])), missing="drop").fit()
    assert found.estimate == pytest.approx(expected.params[1])


def test_an_order_that_is_not_time_gives_no_trend_and_no_lags(rng):
    x, noise = rng.standard_normal((2, 600))
    study = edgewise.Study(pd.DataFrame({"x": x, "y": x + noise}).sort_values("y"), rows="autocorrelated")
    study.add("x", "y")
    answer = study.get("/effect", exposure="x", outcome="y")
    assert answer["contrasts"][0]["adjusted"]["estimate"] == pytest.approx(1, abs=0.15)


def test_the_trend_follows_the_dates_where_rows_are_absent(rng):
    day = np.r_[0:100, 250:400]
    x, y = day / 20 + rng.standard_normal((2, 250))
    sample = prepared(pd.DataFrame({"date": np.datetime64("2020-01-01") + day, "x": x, "y": y})).sample
    (trend,) = Plan("x", "y").problem(sample).covariates
    assert trend.values / trend.values.max() == pytest.approx(day / day.max())
