import json
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

from tests.sessions import Session, ok, refused, start, table, upload


def test_undo_takes_back_my_last_change_and_not_my_colleagues(api, sign_in):
    ada = start(api, "a -> b -> c")
    bea = ada.shared_with(sign_in("bea"))
    ok(ada.edit("add", "a", "b"))
    ok(bea.edit("add", "b", "c"))
    ok(ada.change("POST", "/undo"))
    assert ada.edges == {"b>c"}
    assert "no change to undo" in refused(ada.change("POST", "/undo"))
    ok(bea.edit("add", "c", "a"))
    assert "by bea stands in the way (Added c -> a)" in refused(ada.change("POST", "/redo"))


def test_undo_names_the_later_change_that_stands_in_its_way(api, sign_in):
    ada = start(api, "a -> b")
    bea = ada.shared_with(sign_in("bea"))
    ok(ada.edit("add", "a", "b"))
    ok(bea.edit("reverse", "a", "b"))
    assert "by bea stands in the way (Reversed a -> b)" in refused(ada.change("POST", "/undo"))
    ok(bea.change("POST", "/undo"))
    ok(ada.change("POST", "/undo"))
    assert ada.edges == set()


def test_answers_given_at_once_are_all_kept(server):
    session = start(server.client("ada"), "a -> b -> c -> d -> e")
    pairs = list(combinations("abcde", 2))
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda link: session.answer(*link), pairs))
    assert len(session.get("/answers")["answers"]) == len(pairs)
    in_turn = start(session.client, "a -> b -> c -> d -> e")
    for event in session.get("/history")["events"]:
        if event["kind"] == "answer":
            in_turn.answer(event["x"], event["y"])
    assert session.edges == in_turn.edges >= {"a>b", "b>c", "c>d", "d>e"}


def test_a_fork_starts_from_a_step_and_its_edges_can_be_taken_across(api):
    origin = start(api, "a -> b -> c")
    origin.answer("a", "b")
    step = origin.history[-1]["number"]
    origin.answer("b", "c")
    fork = Session(api, ok(origin.send("POST", "/forks", step=step))["id"])
    assert (fork.edges, len(fork.get("/answers")["answers"])) == ({"a>b"}, 1)
    ok(fork.edit("reverse", "a", "b"))
    comparison = origin.get("/comparison", other_session=fork.id)
    assert (comparison["shd"], comparison["their_score"]) == (2, fork.get()["score"])
    assert origin.get("/comparison", other_step=step)["shd"] == 1
    ok(origin.change("POST", "/take", other_session=fork.id, pairs=[["b", "a"]]))
    assert origin.edges == {"b>a", "b>c"}


def test_a_fork_does_not_open_a_table_that_was_replaced_before_sharing(api, sign_in):
    ada = start(api, "a -> b; secret")
    original = ada.get()["dataset_id"]
    cleaned = ok(ada.change("PUT", "/data", dataset_id=upload(api, table("a -> b"))))["dataset_id"]
    bea = ada.shared_with(sign_in("bea"))
    assert ok(bea.send("POST", "/forks", step=1))["dataset_id"] == cleaned
    assert ok(ada.send("POST", "/forks", step=1))["dataset_id"] == original


def test_a_strangers_session_cannot_be_compared_with(api, sign_in):
    mine, hers = start(api), start(sign_in("bea"))
    refused(api.get(f"{mine.url}/comparison", params={"other_session": hers.id}), 404)


def test_a_session_keeps_an_owner_and_anybody_may_leave(api, sign_in):
    ada = start(api)
    bea = ada.shared_with(sign_in("bea"), "viewer")
    assert "needs an owner" in refused(ada.send("PUT", "/members/ada", role="editor"))
    refused(bea.client.delete(f"{ada.url}/members/ada"), 403)
    ok(bea.client.delete(f"{ada.url}/members/bea"))
    assert ada.get("/members")["members"] == [{"username": "ada", "role": "owner"}]


def test_sessions_are_renamed_searched_archived_and_deleted(api):
    session, other = start(api), start(api)
    ok(session.send("PATCH", "", name="Äpfel 100%", archived=True))

    def found(**params):
        return [entry["id"] for entry in ok(api.get("/sessions", params=params))["sessions"]]

    assert (found(search="äPF"), found(search="%"), found(archived=False)) == (
        [session.id],
        [session.id],
        [other.id],
    )
    ok(api.delete(session.url))
    assert found() == [other.id]


def test_a_comment_stays_with_its_pair_and_only_its_author_or_an_owner_deletes_it(api, sign_in):
    ada = start(api, "a -> b")
    bea = ada.shared_with(sign_in("bea"))
    comment = ok(ada.send("POST", "/comments", subject=["a", "b"], text="See this", references=["10.1000/x"]))
    ok(ada.change("PUT", "/data", data={"columns": {"a": {"name": "rain"}}}))
    assert bea.get("/comments")["comments"] == [comment | {"subject": ["rain", "b"], "mine": False}]
    refused(bea.client.delete(f"{ada.url}/comments/{comment['id']}"), 403)
    ok(api.delete(f"{ada.url}/comments/{comment['id']}"))
    assert ada.get("/comments")["comments"] == []


def messages(response):
    message = {}
    for line in response.iter_lines():
        if line and not line.startswith(":"):
            field, _, value = line.partition(": ")
            message[field] = json.loads(value) if field == "data" else value
        elif message:
            yield message
            message = {}


def test_a_stream_catches_up_follows_and_ends_when_access_is_withdrawn(server):
    ada = start(server.client("ada"), "a -> b")
    bea = ada.shared_with(server.client("bea"), "viewer", "bea")
    with bea.client.stream("GET", f"{ada.url}/events", headers={"Last-Event-ID": "1"}) as response:
        stream = messages(response)
        assert next(stream)["id"] == "2"
        ok(ada.edit("add", "a", "b"))
        assert next(stream) == {"id": "3", "data": ada.history[2]}
        ok(ada.client.delete(f"{ada.url}/members/bea"))
        ok(ada.edit("remove", "a", "b"))
        assert list(stream) == []


def test_a_stream_tells_who_is_here_and_where_the_nodes_are(server):
    ada = start(server.client("ada"), "a -> b")
    bea = ada.shared_with(server.client("bea"), "viewer", "bea")
    with bea.client.stream("GET", f"{ada.url}/events", params={"presence": True}) as response:
        stream = (message["data"] for message in messages(response))
        ok(ada.send("PUT", "/presence", selection=["a"]))
        people = next(data["people"] for data in stream if len(data.get("people", [])) == 2)
        assert [(person["username"], person["selection"]) for person in people] == [
            ("ada", ["a"]),
            ("bea", []),
        ]
        ok(ada.send("PUT", "/positions", positions={"a": [1, 2]}))
        assert next(data["positions"] for data in stream if data.get("positions")) == {"a": [1, 2]}
