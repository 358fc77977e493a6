import copy
import sys

import networkx as nx
import pandas as pd
import pytest

from edgewise.client import (
    Client,
    EdgewiseNotice,
    Forbidden,
    JobFailed,
    NotFound,
    StaleRevision,
    TooLarge,
    Unauthenticated,
)
from tests.formats.programs import run
from tests.sessions import table


@pytest.fixture
def client(server):
    with Client(server.url, server.token("ada")) as client:
        yield client


@pytest.fixture
def session(client):
    return client.create_session(table("a -> b -> c", rows=500), strategy="ranked")


def test_importing_it_loads_nothing_heavy_and_nothing_of_the_server():
    loaded = run(sys.executable, "-c", "import sys, edgewise.client; print(*sys.modules)").split()
    assert not {"numpy", "pandas", "networkx", "tqdm", "pydantic", "edgewise.services"} & set(loaded)


@pytest.mark.filterwarnings("ignore::edgewise.client.EdgewiseNotice")
def test_a_dataframe_keeps_its_types_and_its_index_of_times(client):
    frame = table("a -> b", rows=60).set_axis(pd.date_range("2020", periods=60, name="day"))
    frame["size"] = pd.Categorical(["small", "large", "mid"] * 20, ["small", "mid", "large"], ordered=True)
    frame[7] = pd.Series([*frame.a[:59] ** 2, "NA"], frame.index, dtype=object)
    types = client.upload(frame).columns.set_index("name").type.to_dict()
    assert types == {
        "day": "time",
        "a": "continuous",
        "b": "continuous",
        "size": "ordinal",
        "7": "continuous",
    }


def test_a_networkx_graph_goes_in_and_comes_out_and_draws_itself_while_it_is_current(session):
    drawn = nx.DiGraph([("a", "b"), ("u", "c")], two_headed=[("a", "c")])
    drawn.nodes["u"]["latent"] = True
    session.set_graph(drawn)
    graph = session.graph
    assert (set(graph.edges), graph.graph["two_headed"]) == (set(drawn.edges), [("a", "c")])
    assert graph.nodes["u"]["latent"]
    assert graph._repr_svg_().startswith("<svg")
    assert copy.deepcopy(graph)._repr_svg_() is None
    session.add("b", "c")
    assert graph._repr_svg_() is None


def test_a_drawing_keeps_the_lone_nodes_of_a_networkx_graph(client):
    session = client.create_session()
    session.set_graph(nx.DiGraph({"lone": [], "a": ["b"]}))
    assert list(session.graph) == ["lone", "a", "b"]


@pytest.mark.filterwarnings("ignore::edgewise.client.EdgewiseNotice")
def test_an_index_that_is_a_column_too_is_sent_once(client):
    frame = table("a -> b", rows=60).set_index("a", drop=False)
    assert list(client.upload(frame).columns.name) == ["a", "b"]


def test_tables_have_their_columns_even_when_empty(session):
    assert list(session.edges) == ["source", "target", "kind"]
    assert session.coefficients().raw_estimate.empty
    assert len(session.neighbours()) == 6
    assert session.associations().attrs["tau"] > 1


def test_the_loop_stops_at_its_limit_or_when_the_expert_does(session):
    assert session.run_loop(lambda x, y: None).empty
    asked = session.run_loop(lambda x, y: {"answer": "x_causes_y", "note": "Surely"}, limit=1)
    assert list(session.graph.edges) == [(asked.x[0], asked.y[0])]
    assert session.history().note.iloc[-1] == "Surely"


def test_a_guided_loop_ends_with_the_proposal(client):
    session = client.create_session(table("a -> b -> c", rows=500))
    session.run_loop(lambda x, y: "x_causes_y" if x < y else "y_causes_x")
    assert set(session.graph.edges) == {("a", "b"), ("b", "c")}


def test_refusals_are_typed(server, client, session):
    other = client.session(session.id)
    session.add("a", "b")
    with pytest.raises(StaleRevision):
        other.add("b", "c")
    other.refresh()
    other.add("b", "c")
    with Client(server.url, "wrong") as stranger, pytest.raises(Unauthenticated):
        stranger.sessions()
    with Client(server.url, server.token("bea")) as bea:
        with pytest.raises(NotFound):
            bea.session(session.id)
        session.share("bea", "viewer")
        with pytest.raises(Forbidden, match="editor"):
            bea.session(session.id).undo()


@pytest.mark.parametrize("method", ["upload", "import_bundle"])
def test_a_file_past_the_limit_is_refused_before_it_is_sent(client, tmp_path, method):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(2**30 + 1)
    sent = []
    client.connection.http.event_hooks["request"].append(lambda request: sent.append(request.method))
    with pytest.raises(TooLarge, match="1,024 MB"):
        getattr(client, method)(tmp_path / "huge")
    assert sent == ["GET"]


def test_a_cancelled_job_raises(session):
    job = session.start_discovery("pc")
    job.cancel()
    with pytest.raises(JobFailed, match="cancelled"):
        job.wait()


def test_a_renaming_in_an_export_is_a_warning(client):
    session = client.create_session()
    session.import_graph('"soil moisture" -> growth')
    with pytest.warns(EdgewiseNotice, match="soil_moisture"):
        assert b"soil_moisture --> growth" in session.export("tetrad")
