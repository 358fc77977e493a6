"""The model in a session, over the API."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace

import pytest
from pydantic import SecretStr

from edgewise.language_model.failures import RateLimited
from edgewise.services.language_model.runs import run_model
from edgewise.services.tasks import Task
from edgewise.store.schema import now
from tests.chat_server import SILENCE, completion, error, knowing, reply, study_in
from tests.jobs import ended
from tests.sessions import ok, refused, start

CHAIN = "rain -> soil -> growth -> harvest"
KNOWING = knowing(["rain", "soil", "growth", "harvest"])


@pytest.fixture
def configure(lab, chat, monkeypatch):
    def configure(**more):
        model = {"llm_url": chat.url, "llm_model": "stand-in", "llm_api_key": SecretStr("sk-secret")}
        monkeypatch.setitem(vars(lab), "settings", lab.settings.model_copy(update=model | more))

    return configure


@pytest.fixture
def session(api, configure):
    configure()
    return start(api, CHAIN, columns={"rain": {"description": "Daily rainfall"}})


def run(session, **body):
    return ended(session.client, ok(session.send("POST", "/model/runs", **body)))


def answers(session):
    return session.get("/answers")["answers"]


def test_the_model_is_off_by_default(api):
    session = start(api, CHAIN)
    assert ok(api.get("/model")) == {"model": None}
    assert "EDGEWISE_LLM_URL" in refused(session.send("POST", "/model/advice", x="rain", y="soil"))
    assert "EDGEWISE_LLM_URL" in refused(session.send("POST", "/model/runs"))


def test_users_learn_the_host_but_cannot_set_it_and_viewers_cannot_ask(session, sign_in, chat):
    assert ok(session.client.get("/model")) == {"model": {"name": "stand-in", "host": "127.0.0.1"}}
    refused(session.send("POST", "/model/advice", x="rain", y="soil", url=chat.url))
    viewer = session.shared_with(sign_in("bea"), "viewer")
    for method, path in [("POST", "/model/advice"), ("POST", "/model/runs"), ("DELETE", "/model/answers")]:
        refused(viewer.send(method, path), 403)
    assert chat.requests == []


def test_advice_sends_exactly_what_is_shown_and_gives_no_answer(session, chat):
    ok(session.send("PATCH", "", context="A meadow"))
    chat.will(KNOWING)
    shown = session.get("/model/prompts", x="soil", y="rain")
    advice = ok(session.send("POST", "/model/advice", x="soil", y="rain"))
    assert (advice["model"], advice["answer"]) == ("stand-in", "y_causes_x")
    assert [request["messages"] for request in chat.requests] == shown["prompts"]
    assert study_in(chat.requests[0]) == {
        "study": "A meadow",
        "first": {"name": "soil", "description": ""},
        "second": {"name": "rain", "description": "Daily rainfall"},
    }
    assert shown["undescribed"] == ["soil"]
    assert answers(session) == []


def report_of(session):
    return " ".join(session.client.get(f"{session.url}/export", params={"format": "report"}).text.split())


def test_an_answer_after_advice_on_its_pair_is_marked_and_the_report_tells_of_it(session, sign_in, chat):
    bea, told = session.shared_with(sign_in("bea")), "who had seen the advice of a language model (stand-in)"
    chat.will(KNOWING)
    session.answer("growth", "harvest")
    revision = session.get()["revision"]
    for x, y in (("soil", "rain"), ("growth", "harvest")):
        ok(session.send("POST", "/model/advice", x=x, y=y))
    assert session.get()["revision"] == revision
    assert session.history[-1]["summary"] == "Had a language model's advice on growth and harvest (stand-in)"
    bea.answer("rain", "soil")
    session.answer("soil", "growth")
    assert "(stand-in) was asked for advice 2 times" in report_of(session)
    assert told not in report_of(session)

    session.answer("rain", "soil")
    assert [given["advised_by"] for given in answers(session)] == [None, None, None, "stand-in"]
    bundle = session.client.get(f"{session.url}/export", params={"format": "bundle"}).content
    copies = session.send("POST", "/forks"), session.client.post("/bundles", files={"file": bundle})
    for each in (session, *(type(session)(session.client, ok(copy)["id"]) for copy in copies)):
        assert f"1 answer was given by a person {told}" in report_of(each)
        assert "ada (advised by a language model)" in report_of(each)
    ok(session.change("POST", "/undo"))
    assert told in report_of(session)


def test_failed_advice_says_why(session, chat):
    chat.will(error(401))
    assert "EDGEWISE_LLM_API_KEY" in refused(session.send("POST", "/model/advice", x="rain", y="soil"), 503)
    assert "Did you mean rain?" in refused(session.send("POST", "/model/advice", x="rian", y="soil"))


def test_a_run_builds_the_graph_in_the_models_name_and_is_withdrawn_whole(session, chat):
    session.answer("growth", "harvest")
    chat.will(KNOWING)
    assert run(session)["result"]["summary"] == "Answered 2 questions. No question is left for it."
    assert session.edges == {"rain>soil", "soil>growth", "growth>harvest"}
    assert {(a["author"], a["by_model"]) for a in answers(session)} == {("ada", False), ("stand-in", True)}
    assert sum(edge["by_model"] for edge in session.get()["edges"]) == 2
    assert [e["by_model"] for e in session.history if e["kind"] == "answer"] == [False, True, True]
    assert "sk-secret" not in json.dumps([session.history, session.get("/jobs")])

    ok(session.send("DELETE", "/model/answers"))
    assert session.edges == {"growth>harvest"}
    assert [given["author"] for given in answers(session)] == ["ada"]


def test_a_run_keeps_to_its_cap_even_when_it_starts_again(session, chat, lab):
    chat.will(KNOWING)
    assert "stopped at the cap" in run(session, max_questions=1)["result"]["summary"]
    arguments = {"max_questions": 1, "session_id": session.id, "started_at": now() - timedelta(hours=1)}
    run_model(lab, Task("task", 2, "job", "model_run", "", session.client.account, session.id, arguments))
    assert (len(answers(session)), len(chat.requests)) == (1, 2)


FAILURES = {
    "model_timeout": SILENCE,
    "model_rate_limited": error(429),
    "model_refused": completion(None, refusal="I cannot."),
    "model_unreadable": completion("Bananas."),
}


@pytest.mark.parametrize("code", FAILURES)
def test_a_failure_ends_the_run_and_loses_no_earlier_answer(session, chat, configure, code):
    def ends_in(request):
        return {study_in(request)[place]["name"] for place in ("first", "second")}

    # By the pair and not by the count, as a busy machine can make a good answer late, and so repeated.
    configure(llm_timeout_seconds=2)
    chat.will(
        lambda request: KNOWING(request) if ends_in(request) == ends_in(chat.requests[0]) else FAILURES[code]
    )
    job = run(session)
    assert (job["status"], job["problem"]["code"]) == ("failed", code)
    assert (len(answers(session)), len(session.edges)) == (1, 1)
    assert sum(ends_in(each) != ends_in(chat.requests[0]) for each in chat.requests) <= 3 * 3


def test_a_refused_pair_is_passed_over(session, chat):
    def squeamish(request):
        names = {study_in(request)[place]["name"] for place in ("first", "second")}
        return completion(None, refusal="No.") if names == {"growth", "harvest"} else KNOWING(request)

    chat.will(squeamish)
    (passed_over,) = run(session)["result"]["passed_over"]
    assert passed_over.startswith("growth and harvest: stand-in declined to answer")
    assert {"rain>soil", "soil>growth"} <= session.edges


def test_a_direction_against_the_knowledge_counts_as_unsure(api, configure, chat):
    configure()
    session = start(api, "age -> income")
    ok(session.change("PUT", "/knowledge", exogenous=["age"]))
    chat.will(knowing(["income", "age"]))
    run(session)
    (given,) = answers(session)
    assert (given["answer"], session.edges) == ("unsure", set())
    assert "nothing may cause age" in given["note"]


def test_one_run_at_a_time_and_none_without_data(session, chat):
    chat.will(reply("unsure"), SILENCE)
    with ThreadPoolExecutor(2) as pool:
        at_once = pool.map(lambda _: session.send("POST", "/model/runs"), range(2))
    first, second = sorted(at_once, key=lambda response: response.status_code)
    job = ok(first)
    assert "answering already" in refused(second, 409)
    ok(session.client.post(f"/jobs/{job['id']}/cancel"))
    assert "table" in refused(start(session.client).send("POST", "/model/runs"))


def test_a_model_on_a_blind_panel_is_hidden_like_anybody_until_the_reveal(session, sign_in, chat):
    bea = session.shared_with(sign_in("bea"))
    ok(session.send("PUT", "/panel", blind=True))
    bea.answer("soil", "rain", note="Bea's own reason")
    chat.will(KNOWING)
    job = run(session, max_questions=3)
    assert job["result"]["answered"] == 3
    assert "Bea's own reason" not in json.dumps(chat.requests)
    for member in (session, bea):
        seen = json.dumps([member.history, answers(member), member.get("/panel"), member.get("/jobs")])
        assert "and not the other way round" not in seen
        assert member.edges == set()

    ok(session.send("PUT", "/panel", blind=False))
    status = {frozenset((each["x"], each["y"])): each["status"] for each in bea.get("/panel")["pairs"]}
    assert status[frozenset(("rain", "soil"))] == "disputed"
    assert sum(given["by_model"] for given in answers(bea)) == 3


def test_a_run_waits_for_as_long_as_a_rate_limit_says(session, chat, lab, monkeypatch):
    waits, told = [], []
    monkeypatch.setattr("edgewise.services.language_model.runs.time", SimpleNamespace(sleep=waits.append))
    monkeypatch.setattr("edgewise.services.tasks.tell_parent", lambda _, message: told.append(message))
    arguments = {"max_questions": 2, "session_id": session.id, "started_at": now()}
    task = Task("task", 1, "job", "model_run", "", session.client.account, session.id, arguments)
    limited = error(429, headers={"Retry-After": "60"})
    chat.will(limited, KNOWING, KNOWING, limited)
    with pytest.raises(RateLimited):
        run_model(lab, task)
    assert len(answers(session)) == 1
    assert waits == [60] * 16, "Once for the first question, and a quarter of an hour for the second."
    assert "Waiting 60 s, as the model's server asks" in told


def test_advice_and_runs_share_each_users_quota_for_a_day(session, sign_in, chat, configure, monkeypatch):
    configure(llm_questions_a_day=2)
    chat.will(KNOWING)

    def advice(member):
        return member.send("POST", "/model/advice", x="rain", y="soil")

    ok(advice(session))
    assert run(session)["problem"]["code"] == "model_quota_spent"
    assert "Try again in 24 hours" in refused(advice(session), 429)
    assert (len(answers(session)), len(chat.requests)) == (1, 4)

    ok(advice(session.shared_with(sign_in("bea"))))
    monkeypatch.setattr("edgewise.services.language_model.quota.now", lambda: now() + timedelta(days=1))
    ok(advice(session))
