"""The default set does not lose rows to covariates that it can do without."""

import numpy as np
import pytest

import edgewise
from tests.sessions import table

pytestmark = pytest.mark.filterwarnings("ignore::edgewise.client.errors.EdgewiseNotice")

CASES = {
    "for precision only": ("x -> y; lab -> y", 0.4, []),
    "worth its few gaps": ("x -> y; lab -> y", 0.15, ["lab"]),
    "another variable blocks its path": ("a -> x -> y; a -> lab -> y", 0.4, ["a"]),
    "missing together": ("x -> y; lab -> y; lab2 -> y; a -> y", 0.6, ["a"]),
    "a confounder": ("lab -> x -> y; lab -> y", 0.4, ["lab"]),
}


def with_gaps(graph, share):
    rows = table(graph, rows=1500)
    rows.loc[np.random.default_rng(2).random(1500) < share, rows.columns.str.startswith("lab")] = np.nan
    return rows


@pytest.mark.parametrize("case", CASES)
def test_the_set_of_a_drawn_graph(case):
    graph, share, adjusted = CASES[case]
    study = edgewise.Study(with_gaps(graph, share))
    study.import_graph(graph)
    answer = study.get("/effect", exposure="x", outcome="y")
    spared = "lab" not in adjusted
    assert (answer["adjusted"], answer["valid"], answer["n_rows"] == 1500) == (adjusted, True, spared)
    assert ("avoided_gaps" in {each["code"] for each in answer["notices"]}) == spared


@pytest.mark.parametrize(("graph", "adjusted"), [("", ["a"]), ("; lab -> x", ["a", "lab"])])
def test_the_headline_of_a_learned_graph_has_the_same_set(graph, adjusted):
    study = edgewise.Study(with_gaps("a -> x -> y; a -> y; lab -> y" + graph, 0.4))
    study.set_knowledge(tiers=[["a", "lab"], ["x"], ["y"]])
    study.accept_proposal()
    answer = study.get("/effect", exposure="x", outcome="y")
    (found,) = answer["contrasts"]
    assert sorted(answer["adjusted"]) == adjusted
    assert found["over_graphs"]["estimate"] == pytest.approx(found["adjusted"]["estimate"], abs=0.002)
