"""Guided mode listens: directness, edits, hidden causes and answers in bulk."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import edgewise
from edgewise.causal.graph import Graph, pair
from edgewise.causal.simulation import random_dag
from edgewise.client.errors import EdgewiseNotice, Invalid
from edgewise.experiments.experts import expert
from edgewise.experiments.guided_realism import shaped_sample
from edgewise.experiments.guided_trials import Setting, errors
from edgewise.experiments.simulated_studies import StudyTable
from edgewise.study.loop.posteriors import beliefs_of
from edgewise.study.loop.stopping import worth_asking

TREE = "a -> b -> c -> d -> e; b -> f; c -> g; d -> h"


def study_of(text, **options):
    return edgewise.Study(edgewise.simulate(text), **options)


def proposal(study):
    return study.get("/proposal")


def proposed(study):
    return {(edge["source"], edge["target"]) for edge in proposal(study)["edges"]}


def chance(study, x, y):
    [found] = [each for each in proposal(study)["pairs"] if {each["x"], each["y"]} == {x, y}]
    return found["x_to_y"] if found["x"] == x else found["y_to_x"]


def test_saying_direct_raises_the_edge_and_saying_indirect_lowers_it():
    table, chances = edgewise.simulate("a -> b -> c", n_rows=40), []
    for direct in (False, None, True):
        study = edgewise.Study(table)
        study.answer("a", "c", "x_causes_y", direct=direct)
        chances.append(chance(study, "a", "c"))
    assert 1.5 * chances[0] < chances[1] < chances[2] / 1.5
    with pytest.raises(Invalid, match="only with"):
        study.answer("a", "c", "neither", direct=True)


def test_pooled_rows_get_the_graph_within_their_conditions_and_she_is_told():
    truth, sample = Setting("pooled", 0.3, 2000).draw(np.random.default_rng(1))
    study = edgewise.Study(pd.DataFrame(sample.values, columns=sample.names))
    assert [notice["code"] for notice in proposal(study)["notices"]] == ["unrecorded_conditions"]
    assert len({pair(*edge) for edge in proposed(study)} ^ {pair(*edge) for edge in truth.edges}) <= 1
    with pytest.warns(EdgewiseNotice, match="listed as unexplained"):
        study.accept_proposal()


def test_where_many_edges_bend_none_is_certain_and_answers_remove_the_false_ones():
    rng = np.random.default_rng(0)
    truth = random_dag(8, 0.2, rng)
    whole = Graph.of(["hidden", *truth.nodes], [*truth.edges, *(("hidden", node) for node in truth.nodes)])
    sample = shaped_sample(whole, 2000, rng)
    sample = replace(sample, variables=sample.variables[1:], values=sample.values[:, 1:])
    study = StudyTable.of_sample(sample).study("guided", [expert(truth, 0.9, np.random.default_rng(0))])
    unaided = study.proposal()
    assert [notice.code for notice in unaided.notices] == ["dense_proposal"]
    assert len(unaided.edges) > 1.5 * len(truth.edges)
    assert max(edge.probability for edge in unaided.edges) < 0.8
    assert not beliefs_of(study.memory.snapshot, "expert0").posterior("X1", "X2").trace.confounders.any()
    study.answer_at_random(28, np.random.default_rng(0))
    assert errors(study.proposal(), truth) < 0.6 * errors(unaided, truth)


def test_in_a_drawing_a_direction_draws_its_edge_unless_it_is_indirect():
    study = edgewise.Study()
    study.import_graph("a -> b; c")
    study.answer("b", "c", "x_causes_y")
    study.answer("a", "c", "x_causes_y", direct=False)
    assert set(study.graph.edges) == {("a", "b"), ("b", "c")}


def test_an_edit_is_held_against_the_data_until_she_lets_go_or_undoes_it():
    study = study_of("a -> c; b -> c; lone")
    study.add("lone", "a")
    found = proposal(study)
    assert ("lone", "a") in proposed(study)
    assert "favour no direct edge" in found["held"][0]["disagreement"]
    assert (found["reliability"], found["n_answers"], study.get("/answers")["answers"]) == (None, 0, [])
    study.let_go("a", "lone")
    assert ("lone", "a") not in proposed(study)
    study.undo()
    assert ("lone", "a") in proposed(study)
    study.undo()
    assert proposal(study)["held"] == []


def test_a_removal_is_held_and_an_accepted_proposal_is_not():
    study = study_of("a -> c; b -> c")
    study.accept_proposal()
    assert proposal(study)["held"] == []
    study.remove("a", "c")
    assert not {("a", "c"), ("c", "a")} & proposed(study)
    assert [held["joined"] for held in proposal(study)["held"]] == [False]


def test_an_import_is_held_and_says_nothing_of_her_reliability():
    study = study_of("a -> b -> c")
    study.answer("a", "b", "x_causes_y")
    before = proposal(study)["reliability"]
    study.import_graph("c -> b -> a")
    found = proposal(study)
    assert proposed(study) == {("c", "b"), ("b", "a")}
    assert found["reliability"] == before
    assert [each["said"] for each in found["overruled"]] == ["a affects b"]
    assert "an edit holds" in found["last_answer"]["consequence"]


def test_she_sees_what_an_answer_changed_or_why_it_did_not():
    study = study_of("a -> c; b -> c; d -> c; e -> c; x -> y")
    x, y = next(edge for edge in proposed(study) if "x" in edge)
    study.answer(y, x, "x_causes_y")
    [change] = proposal(study)["last_answer"]["changes"]
    assert (change["op"], change["source"], change["target"]) == ("reverse", x, y)
    study.answer("a", "c", "x_causes_y")
    assert "agreed with it already" in proposal(study)["last_answer"]["consequence"]
    study.answer("c", "b", "x_causes_y")
    found = proposal(study)
    assert "outweigh that c affects b" in found["last_answer"]["consequence"]
    assert [(each["x"], each["y"], each["mine"]) for each in found["overruled"]] == [("c", "b", True)]


def test_the_proposal_has_the_fit_that_the_graph_will_have():
    study = study_of("a -> b -> c")
    promised = proposal(study)["score"]
    study.accept_proposal()
    assert promised == study.score


@pytest.mark.parametrize("strategy", ["guided", "ranked"])
def test_no_question_is_put_in_a_direction_that_is_ruled_out(strategy):
    study = edgewise.Study(edgewise.simulate("a -> b -> c -> d", n_rows=30), strategy=strategy)
    study.change("PUT", "/knowledge", tiers=[["d"], ["c"], ["b"], ["a"]])
    asked = []
    while question := study.question():
        asked.append(question.x > question.y)
        study.answer(question.x, question.y, "unsure")
    assert asked
    assert all(asked)


def test_one_hidden_cause_explains_its_items_and_a_path_through_one_is_no_direct_edge():
    table = edgewise.simulate("x -> trait; trait -> p; trait -> q; trait -> r; trait -> s").drop(
        columns="trait"
    )
    study = edgewise.Study(table)
    assert len(proposed(study)) >= 5
    study.add_hidden_cause("trait", ["p", "q", "r", "s"])
    assert all("x" in edge for edge in proposed(study))
    study.add("x", "trait")
    assert proposed(study) == set()
    assert proposal(study)["changes"] == []


def test_the_order_comes_first_then_ticks_and_each_is_one_step():
    study = study_of("; ".join(f"{x} -> {y}" for x, y in combinations("abcde", 2)))
    first = study.screen()
    assert (first["kind"], first["stop_advised"]) == ("order", False)
    study.answer_order()
    screen = study.screen()
    assert screen["kind"] == "causes"
    events = len(study.get("/history")["events"])
    ticks = dict.fromkeys(screen["candidates"], False) | {screen["candidates"][0]: True}
    study.answer_causes(screen["variable"], ticks)
    assert len(study.get("/history")["events"]) == events + 1
    assert [given["x"] for given in study.get("/answers")["answers"]] == screen["candidates"][:1]
    assert study.screen()["n_screens"] == 2
    study.undo()
    assert study.screen() == screen


def test_a_certain_order_binds_and_a_likely_one_is_weighed():
    study = study_of("a -> c; b -> c; d -> c; e -> c")
    study.answer_order("c", "a", confidence="likely")
    assert [each["said"] for each in proposal(study)["overruled"]] == ["c comes before a"]
    study.answer_order("c", "a", confidence="certain")
    assert ("c", "a") in proposed(study)


def edges_of(candidates):
    return {(edge["source"], edge["target"]) for edges in candidates.edges for edge in edges}


@pytest.mark.filterwarnings("ignore::edgewise.client.EdgewiseNotice")
@pytest.mark.parametrize("algorithm", ["tabu", "pc", "ges", "boss", "ica_lingam", "posterior", "bootstrap"])
def test_a_start_obeys_a_certain_order_as_it_obeys_tiers(algorithm):
    def found(study):
        if algorithm == "bootstrap":
            study.stability(runs=10, progress=False)
            return edges_of(study.candidates())
        return edges_of(study.discover(algorithm, progress=False))

    ordered, tiered = (study_of("a -> c <- b; c -> d") for _ in range(2))
    ordered.answer_order("c", ["a", "d"], confidence="certain")
    tiered.set_knowledge(tiers=[["c"], ["a", "d"]])
    assert ("c", "a") in (edges := found(ordered))
    assert ("a", "c") not in edges
    assert edges == found(tiered)


def test_only_a_certain_order_that_all_may_see_puts_a_start_away():
    study = study_of("a -> c <- b")
    assert edges_of(study.discover("tabu", progress=False)) == {("a", "c"), ("b", "c")}
    study.answer_order("c", "a", confidence="likely")
    assert len(study.candidates()) == 1
    study.answer_order("c", "a", confidence="certain")
    assert [start["outdated"] for start in study.get("/candidates")["starts"]] == ["knowledge"]
    study._send("PUT", "/panel", blind=True)
    assert len(study.candidates()) == 1


@pytest.mark.filterwarnings("error::edgewise.client.EdgewiseNotice")
def test_a_change_by_hand_against_a_certain_order_stands_and_says_so():
    study = study_of("a -> b -> c")
    study.answer_order("a", ["b", "c"], confidence="certain")
    study.add("a", "b")
    study.add("c", "b")
    with pytest.warns(EdgewiseNotice, match="b -> a goes against an order in time"):
        study.reverse("a", "b")
    with pytest.warns(EdgewiseNotice, match="^c -> a goes against"):
        study.import_graph("b -> a; c -> a")
    assert set(study.graph.edges) == {("b", "a"), ("c", "a")}
    study.remove("c", "a")
    study.answer_order("a", ["b", "c"], confidence="likely")
    study.add("c", "a")


def test_answers_in_bulk_reach_the_report_and_survive_a_bundle(tmp_path):
    study = study_of(TREE)
    study.answer_order("a", ["b", "c"], "d", confidence="certain")
    study.answer_causes("e", {"d": True, "h": False, "f": None})
    study.add("d", "h")
    report = study.export("report").decode()
    assert "first a; then b, c; then d." in report
    assert "1 candidate was ruled out" in report
    study.save(tmp_path / "study.zip")
    loaded = edgewise.load(tmp_path / "study.zip")
    assert len(loaded.get("/answers/bulk")["answers"]) == 2
    assert proposal(loaded)["pairs"] == proposal(study)["pairs"]


@pytest.mark.parametrize(
    ("give", "message"),
    [
        (lambda study: study.answer_order("a", ["b", "a"]), "named twice"),
        (lambda study: study.answer_order("a", "zz"), "no variable zz"),
        (lambda study: study.answer_order("c", "b"), "cannot come before"),
        (lambda study: study.answer_causes("a", {"a": True}), "named twice"),
        (lambda study: study.answer_causes("a", {"zz": False}), "no variable zz"),
        (lambda study: study.answer_causes("a", {}), "at least one"),
        (lambda study: study.answer_causes("b", {"c": True}), "cannot affect"),
        (lambda study: study.add_hidden_cause("a", ["b", "c"]), "already has"),
    ],
)
def test_bad_answers_in_bulk_are_refused(give, message):
    study = study_of("a -> b -> c")
    study.change("PUT", "/knowledge", tiers=[["b"], ["c"]])
    with pytest.raises(Invalid, match=message):
        give(study)


def test_the_loop_stops_when_advised_and_the_questions_go_on():
    study = study_of(TREE)
    study.run_loop(lambda x, y: "x_causes_y" if x < y else "y_causes_x")
    question = study.get("/question")["question"]
    assert question is None or question["stop_advised"]
    assert len(study.graph.edges) == 7
    assert worth_asking(0.5, 10, 25)
    assert not worth_asking(0.5, 30, 25)


@pytest.mark.parametrize("seed", range(4))
def test_an_accepted_proposal_leaves_no_glaring_association(seed):
    # A faint third edge makes each direction a close call, and the calls need not add up to a graph that fits.
    table = edgewise.simulate("a -> b -> c", n_rows=2000, seed=seed)
    table["c"] += 0.05 * table.a
    study = edgewise.Study(table)
    study.answer("a", "b", "x_causes_y")
    study.accept_proposal()
    edges = set(study.graph.edges)
    assert len(edges) == 3 or edges == {("a", "b"), ("b", "c")}
