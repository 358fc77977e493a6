from threading import Condition

import pytest
from cachetools import cached

from edgewise.workflows import bootstrap as workflow
from tests.jobs import ended
from tests.sessions import ok, refused, start, table

TRUTH = "a -> b -> c -> e; d -> c"


def run(session, path="/discoveries", **body):
    response = session.send("POST", path, **body)
    assert response.status_code == 202, response.text
    return ended(session.client, response.json())


def tabu(session):
    run(session, algorithms=[{"name": "tabu"}])
    return session.get("/candidates")["candidates"]


def edges_of(candidate):
    return {f"{edge['source']}>{edge['target']}" for edge in candidate["edges"]}


def test_the_default_starts_are_ranked_announced_and_can_be_jumped_to(api):
    session = start(api, TRUTH)
    job = run(session)
    assert (job["status"], job["progress"], job["notices"]) == ("done", 1, [])
    assert [event["kind"] for event in session.history][1:] == ["job_started", *["found"] * 5, "job_done"]

    candidates = session.get("/candidates")["candidates"]
    assert {each["algorithm"] for each in candidates} == {"tabu", "pc", "ges", "ica_lingam"}
    ranks = [(each["bic"], -round(each["score"]["train"], 10)) for each in candidates]
    assert ranks == sorted(ranks)
    assert edges_of(candidates[0]) - {"a>b", "b>a"} == {"b>c", "c>e", "d>c"}
    jumped = ok(session.change("PUT", "/graph", candidate_id=candidates[0]["id"]))
    assert (session.edges, jumped["score"]) == (edges_of(candidates[0]), candidates[0]["score"])

    assert tabu(session) == candidates
    refused(start(api, TRUTH).change("PUT", "/graph", candidate_id=candidates[0]["id"]), 404)


def test_an_algorithm_that_cannot_run_says_why_and_the_others_go_on(api):
    session = start(
        api, table(TRUTH).assign(site=lambda rows: (rows.a > 0).map({True: "hill", False: "bog"}))
    )
    job = run(session, algorithms=[{"name": "ica_lingam"}, {"name": "tabu"}])
    assert (job["status"], [task["status"] for task in job["tasks"]]) == ("done", ["failed", "done"])
    assert "site" in job["notices"][0]["message"]
    alone = run(session, algorithms=[{"name": "ica_lingam"}])
    assert (alone["status"], alone["problem"]["code"]) == ("failed", "type_not_supported")


def test_candidates_follow_names_and_splits_but_not_other_data_or_knowledge(api):
    session = start(api, TRUTH)
    before = tabu(session)

    def now():
        found = session.get("/candidates")
        return found["candidates"], found["starts"][0]["outdated"]

    renamed = {"columns": {"e": {"name": "end"}}, "validation": {"kind": "blocks", "count": 3}}
    ok(session.change("PUT", "/data", data=renamed))
    (best, _), outdated = now()
    assert (outdated, "c>end" in edges_of(best), len(best["score"]["blocks"])) == (None, True, 3)
    ok(session.change("PUT", "/data", data={"filters": [{"column": "a", "op": "gt", "value": 0}]}))
    assert now() == ([], "data")
    ok(session.change("PUT", "/data", data={}))
    assert now() == (before, None)
    ok(session.change("PUT", "/knowledge", required=[{"source": "a", "target": "e"}]))
    assert now() == ([], "knowledge")
    required = [edge for edge in tabu(session)[0]["edges"] if edge["origin"] == "knowledge"]
    assert required == [{"source": "a", "target": "e", "origin": "knowledge", "undecided": False}]


def test_a_starts_notices_follow_a_new_name(api):
    session = start(api, "a -> c; b -> c")
    ok(session.change("PUT", "/knowledge", tiers=[["c"], ["a", "b"]]))
    run(session, algorithms=[{"name": "ges"}])
    ok(session.change("PUT", "/data", data={"columns": {"a": {"name": "{rain}"}}}))
    assert [notice["message"] for notice in session.get("/candidates")["starts"][0]["notices"]] == [
        "The data suggest b -> c and {rain} -> c, against your knowledge: reversed.",
        "With the directions that your knowledge sets, the data also need b – {rain}: added.",
    ]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"algorithms": []}, "algorithms"),
        ({"algorithms": [{"name": "notears"}]}, "tabu"),
        ({"algorithms": [{"name": "pc", "alpha": 0}]}, "alpha"),
        ({"algorithms": [{"name": "ges", "alpha": 0.1}]}, "alpha"),
    ],
)
def test_bad_requests_are_refused_at_once(api, body, words):
    assert words in refused(start(api, "a -> b").send("POST", "/discoveries", **body))


def test_a_drawing_has_no_starts(api):
    drawing = start(api)
    assert "no data" in refused(drawing.send("POST", "/discoveries"))
    assert drawing.get("/candidates") == {"candidates": [], "starts": []}


def test_a_bootstrap_counts_each_run_once_and_gives_a_start(api):
    session = start(api, TRUTH)
    assert run(session, "/stability", runs=60)["status"] == "done"
    (bootstrap,) = session.get("/stability")["bootstraps"]
    sure = {f"{e['source']}>{e['target']}": e["direction"] for e in bootstrap["edges"] if e["frequency"] == 1}
    assert bootstrap["runs"] == 60
    assert min(sure.pop(edge) for edge in ("b>c", "c>e", "d>c")) > 0.75
    assert list(sure.values()) == [pytest.approx(0.5, abs=0.1)]
    candidate = session.get("/candidates")["candidates"][0]
    assert (candidate["start_id"], len(candidate["edges"])) == (bootstrap["start_id"], 4)

    run(session, "/stability", runs=60)
    assert session.get("/stability")["bootstraps"] == [bootstrap]


def test_runs_on_earlier_data_are_not_counted(api, monkeypatch):
    session, keep = start(api, TRUTH), workflow.keep

    @cached({}, condition=Condition())
    def change_once():
        ok(session.change("PUT", "/data", data={"variables": ["a", "b", "c"]}))

    def keep_late(*share):
        change_once()
        keep(*share)

    monkeypatch.setattr(workflow, "keep", keep_late)
    job = run(session, "/stability", runs=10)
    assert [notice["code"] for notice in job["notices"]] == ["bootstrap_outdated"]
    assert sum(each["runs"] for each in session.get("/stability")["bootstraps"]) <= 5


def test_fci_points_to_a_hidden_cause(api):
    session = start(api, table("a -> x; b -> y; hidden -> x; hidden -> y; y -> z").drop(columns="hidden"))
    assert session.get("/second-opinion") == {"opinion": None}
    run(session, "/second-opinion")
    links = session.get("/second-opinion")["opinion"]["links"]
    assert {"".join(sorted(link["x"] + link["y"])): link["hidden_cause"] for link in links} == {
        "ax": "possible",
        "by": "possible",
        "xy": "indicated",
        "yz": "not_indicated",
    }


def test_a_result_that_cannot_be_stored_fails_its_job_at_once(api, monkeypatch):
    monkeypatch.setattr("edgewise.workflows.discovery.keep", lambda *_: 1 / 0)
    job = run(start(api, TRUTH), algorithms=[{"name": "tabu"}])
    assert (job["status"], job["problem"]["code"]) == ("failed", "job_error")
