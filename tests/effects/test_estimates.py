import numpy as np
import pytest

from tests.sessions import ok, refused, start, table

TRUTH = "z -> x -> m -> y; z -> y; x -> y"
ENDS = {"exposure": "x", "outcome": "y"}


@pytest.fixture
def session(api):
    session = start(api, TRUTH)
    session.draw(TRUTH)
    return session


def holds(interval, value):
    return interval["low"] < value < interval["high"]


def test_the_total_and_direct_effects_are_found_where_the_unadjusted_estimate_is_off(session):
    (total,) = session.get("/effect", **ENDS)["contrasts"]
    (direct,) = session.get("/effect", effect="direct", **ENDS)["contrasts"]
    assert holds(total["adjusted"], 0.8 + 0.8**2)
    assert not holds(total["unadjusted"], 0.8 + 0.8**2)
    assert holds(direct["adjusted"], 0.8)
    assert 0 < total["confounding_to_insignificant"] < total["confounding_to_zero"] < 1


def test_an_estimate_on_an_invalid_set_says_that_it_is_not_causal(session):
    found = session.get("/effect", adjust="", **ENDS)
    assert not found["valid"]
    assert found["notices"][0]["message"] == "This is not the causal effect. The path x <- z -> y stays open."


def test_an_estimate_says_when_it_contradicts_a_graph_with_no_causal_path(session):
    session.draw("z -> x; z -> y")
    assert session.get("/effect", **ENDS)["notices"][0]["code"] == "against_graph"


def test_an_effect_that_no_set_identifies_is_refused(session):
    ok(session.edit("add", "x", "y", kind="two_headed"))
    assert "x <-> y" in refused(session.client.get(f"{session.url}/effect", params=ENDS))


def test_every_edge_has_its_coefficient(session):
    edges = session.get("/coefficients")["edges"]
    assert [edge["raw"]["estimate"] for edge in edges] == pytest.approx([0.8] * 5, abs=0.08)


def test_a_categorical_outcome_is_modelled_by_level_and_gaps_are_counted(api):
    rows = table("x -> y")
    rows["y"] = np.select([rows.y < -1, rows.y > 1], ["few", "many"], "some")
    rows.loc[:9, "x"] = np.nan
    session = start(api, rows, columns={"y": {"type": "categorical"}})
    session.draw("x -> y")
    few, many = (session.get("/effect", level=level, **ENDS) for level in ("few", "many"))
    assert (few["model"], few["n_rows"], few["notices"][0]["code"]) == ("logistic", 1990, "incomplete_rows")
    assert few["contrasts"][0]["adjusted"]["high"] < 0 < many["contrasts"][0]["adjusted"]["low"]
    assert few["contrasts"][0]["odds_ratio"]["high"] < 1 < many["contrasts"][0]["odds_ratio"]["low"]
    assert "Did you mean many?" in refused(api.get(f"{session.url}/effect", params=ENDS | {"level": "mani"}))
    assert "several levels" in session.get("/coefficients")["edges"][0]["missing"]


def test_the_effect_varies_over_plausible_graphs_until_knowledge_settles_the_order(api):
    session = start(api, table("z -> x -> y; z -> y", rows=500))
    session.draw("z -> x -> y; z -> y")
    assert 0.1 < session.get("/effect-spread", **ENDS)["no_effect"] < 0.9
    ok(session.change("PUT", "/knowledge", tiers=[["z"], ["x"], ["y"]]))
    (only,) = session.get("/effect-spread", **ENDS)["estimates"]
    assert (only["share"], only["adjusted"]) == (pytest.approx(1), ["z"])
    assert only["contrasts"]["per unit"] == session.get("/effect", **ENDS)["contrasts"][0]["adjusted"]


def test_plausible_graphs_keep_the_hidden_cause_that_was_drawn(api):
    session = start(api, table("u -> x -> y; u -> y", rows=500).drop(columns="u"))
    ok(session.change("PUT", "/graph", text="dag { x -> y x <-> y }", format="dagitty"))
    ok(session.change("PUT", "/knowledge", tiers=[["x"], ["y"]]))
    spread = session.get("/effect-spread", **ENDS)
    assert (spread["estimates"], spread["unidentified"]) == ([], pytest.approx(1))
