"""What the estimate over plausible graphs takes from an order in time, and what it tells of its gaps."""

import numpy as np
import pandas as pd
import pytest

import edgewise
from tests.sessions import table

pytestmark = pytest.mark.filterwarnings("ignore::edgewise.client.errors.EdgewiseNotice")


def ordered(rows, *tiers, **options):
    study = edgewise.Study(rows, **options)
    study.choose_effect("x", "y")
    study.answer_order(*tiers, confidence="certain")
    return study


def notices(study):
    return {notice["code"]: notice["message"] for notice in study.get("/effect")["notices"]}


def test_the_headline_adjusts_for_the_chosen_set_though_no_graph_needs_it():
    z, a, b = np.random.default_rng(1).standard_normal((3, 500))
    study = ordered(pd.DataFrame({"z": z, "x": 2 * z + a, "y": 2 * z + a + b}), "z", "x", "y")
    (found,) = study.get("/effect", adjust="z")["contrasts"]
    assert found["over_graphs"] == pytest.approx(found["adjusted"], abs=0.005)


def test_what_comes_after_the_exposure_is_not_adjusted_for_though_its_edge_does_not_show():
    x, noise, b = np.random.default_rng(2).standard_normal((3, 300))
    m = 0.05 * x + noise - x * (x @ noise) / (x @ x)
    study = ordered(pd.DataFrame({"x": x, "m": m, "y": x + 3 * m + b}), "x", "m", "y")
    study.accept_proposal()
    assert ("x", "m") not in study.graph.edges
    found = study.get("/effect")
    (contrast,) = found["contrasts"]
    assert found["adjusted"] == []
    assert contrast["over_graphs"]["estimate"] == pytest.approx(contrast["unadjusted"]["estimate"], abs=0.005)
    assert study.get("/effect", effect="direct")["adjusted"] == ["m"]


def test_an_interval_that_ends_at_zero_says_why_until_an_order_is_given():
    study = edgewise.Study(table("x -> y", rows=500))
    study.choose_effect("x", "y")
    study.answer("x", "y", "x_causes_y", confidence="likely")
    assert study.effect().over_graphs_low[0] == 0
    assert "give an order in time" in notices(study)["direction_in_doubt"]
    study.answer_order("x", "y", confidence="certain")
    assert "direction_in_doubt" not in notices(study)


@pytest.mark.parametrize("chosen", [True, False])
def test_the_interval_takes_her_word_that_the_exposure_affects_the_outcome(chosen):
    study = edgewise.Study(table("x -> y", rows=500))
    if chosen:
        study.choose_effect("x", "y")
    study.answer("y", "x", "y_causes_x")
    (found,) = study.get("/effect", exposure="x", outcome="y")["contrasts"]
    assert found["over_graphs"] == pytest.approx(found["adjusted"], abs=0.005)


def test_a_panel_whose_year_is_no_variable_is_warned_of_shared_trends():
    rows = table("x -> y", rows=300).assign(firm_id=np.arange(300) // 10, year=2000 + np.arange(300) % 10)
    without = ordered(rows, "x", "y", variables=["x", "y"])
    assert notices(without)["time_left_out"].startswith("The rows follow year, which is not a variable.")
    assert "time_left_out" not in notices(ordered(rows, "year", "x", "y", variables=["year", "x", "y"]))


def test_the_variables_whose_gaps_cost_rows_are_named():
    rows = table("z -> x -> y; z -> y; y -> w", rows=300)
    rows.loc[:29, "z"] = rows.loc[100:104, "y"] = rows.loc[200:, "w"] = np.nan
    said = notices(ordered(rows, "z", "x", "y", "w"))["incomplete_rows"]
    assert said == "Leaves out 35 rows with a gap among z (30) and y (5)."
