import pytest

from tests.sessions import ok, refused, start, table


def edges(*links):
    return [{"source": link[0], "target": link[1]} for link in links]


def test_a_half_forbidden_pair_is_asked_about_and_a_required_edge_is_never_pruned(api):
    session = start(api, "A -> D; B; C")
    view = ok(session.change("PUT", "/knowledge", forbidden=edges("AB", "CD"), required=edges("BC")))
    assert [(edge["source"], edge["target"], edge["origin"]) for edge in view["edges"]] == [
        ("B", "C", "knowledge")
    ]
    assert (
        "B -> C is required, but the data show little" in session.get("/knowledge")["opposed"][0]["message"]
    )
    question = session.get("/question")["question"]
    assert {question["x"], question["y"]} == {"A", "D"}
    session.answer("A", "D")
    assert session.edges == {"A>D", "B>C"}
    assert "required" in refused(session.edit("remove", "B", "C"))
    assert len(ok(session.change("PUT", "/graph", edges=[]))["edges"]) == 1


def test_a_pair_forbidden_both_ways_leaves_no_question_but_is_shown(api):
    session = start(api, "A -> D; B; C")
    ok(session.change("PUT", "/knowledge", forbidden=edges("AD", "DA")))
    assert session.get("/question") == {"question": None}
    assert "No edge may join A and D" in session.get("/knowledge")["opposed"][0]["message"]


def test_tiers_that_the_data_oppose_are_obeyed_and_shown(api):
    session = start(api, "A -> C; B -> C")
    session.draw("A -> C")
    view = ok(session.change("PUT", "/knowledge", tiers=[["C"], ["A", "B"]]))
    assert [notice["code"] for notice in view["remarks"]] == ["edge_removed", "knowledge_opposed"]
    assert "-> C <-" in view["remarks"][1]["message"]
    assert "tier 2" in refused(session.edit("add", "A", "C"))
    assert "tier 2" in refused(session.change("PUT", "/graph", edges=edges("BC")))
    assert "tier 2" in refused(session.send("POST", "/answers", x="A", y="C", answer="x_causes_y"))
    assert "tier 2" in refused(session.change("POST", "/restore", step=2))
    assert ok(session.change("PUT", "/knowledge", tiers=[["A", "B"], ["C"]]))["remarks"] == []


def test_an_exogenous_variable_is_still_asked_about_as_a_cause(api):
    session = start(api, "age -> balance")
    ok(session.change("PUT", "/knowledge", exogenous=["age"]))
    assert list(session.get("/question")["question"]["ruled_out"].values()) == ["nothing may cause age"]
    session.answer("age", "balance")
    assert session.edges == {"age>balance"}


@pytest.mark.parametrize(
    ("knowledge", "named"),
    [
        ({"required": edges("AB"), "forbidden": edges("AB")}, "A -> B is required, but A -> B is forbidden"),
        ({"required": edges("AB"), "exogenous": ["B"]}, "nothing may cause B"),
        ({"required": edges("AB"), "tiers": [["B"], ["A"]]}, "A is in tier 2"),
        ({"required": edges("AB", "BC", "CA")}, "A -> B -> C -> A"),
        ({"tiers": [["A"], ["A"]]}, "A is in tiers 1 and 2"),
        ({"exogenous": ["Z"]}, "no variable Z"),
    ],
)
def test_a_contradiction_is_refused_by_name(api, knowledge, named):
    assert named in refused(start(api, "A; B; C").change("PUT", "/knowledge", **knowledge))


def test_the_guess_that_a_column_is_a_transform_gives_way_to_a_drawn_edge(api):
    session = start(api, table("a -> b", rows=100).eval("grown = exp(b)"))
    assert session.get("/knowledge")["computed"] == {"grown": ["b"]}
    session.draw("grown -> b")
    assert (session.edges, session.get("/knowledge")["computed"]) == ({"grown>b"}, {})
    ok(session.change("POST", "/undo"))
    assert session.get("/knowledge")["computed"] == {"grown": ["b"]}


def test_a_total_cannot_affect_its_parts_until_the_data_say_otherwise(api):
    frame = table("a -> b", rows=100).eval("total = a + b")
    session = start(api, frame)
    assert (session.edges, session.get("/knowledge")["computed"]) == (set(), {"total": ["a", "b"]})
    assert "total as computed from a" in session.edit("add", "total", "a").json()["detail"]
    ok(session.change("PUT", "/data", data={"columns": {"b": {"computed": True}}}))
    assert (session.edges, session.get("/knowledge")["required"]) == ({"a>b", "total>b"}, [])
