"""One session: its graph, the data's opinion of it, and what comes out of it."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from urllib.parse import quote

from edgewise.client.connection import Connection, Json, table
from edgewise.client.errors import pass_on
from edgewise.client.jobs import Job

if TYPE_CHECKING:
    from networkx import DiGraph
    from pandas import DataFrame

    from edgewise.client.client import Dataset
    from edgewise.client.graph import CausalGraph

Edge = tuple[str, str]
Answer = Literal["x_causes_y", "y_causes_x", "neither", "common_cause", "unsure"]
EffectKind = Literal["total", "direct"]


class Question(NamedTuple):
    """Does x affect y, directly or through other variables?"""

    x: str
    y: str
    given: list[str]
    effect: float | None
    p_value: float | None


class Session:
    """`view` is the session as this client last saw it. A change made on an older one raises StaleRevision."""

    def __init__(self, connection: Connection, view: Json) -> None:
        self._connection, self.view = connection, view
        self.id: str = view["id"]
        self._path = f"/sessions/{self.id}"

    def __repr__(self) -> str:
        return f"<Session {self.view['name']!r} with {len(self.view['edges'])} edges at {self.url}>"

    def _repr_svg_(self) -> str | None:
        return self.export("svg").decode() if self.view["variables"] else None

    @property
    def url(self) -> str:
        """The session's page."""
        return self._connection.url + self._path

    @property
    def score(self) -> Json:
        return dict(self.view["score"])

    @property
    def edges(self) -> "DataFrame":
        return table(self.view["edges"], "source", "target", "kind")

    @property
    def graph(self) -> "CausalGraph":
        """A copy. It draws itself in a notebook for as long as the session has the same edges."""
        from edgewise.client.graph import CausalGraph

        def draw(graph: CausalGraph) -> str | None:
            present = CausalGraph.of(self.get(""))
            return self._repr_svg_() if (present.adj, present.graph) == (graph.adj, graph.graph) else None

        return CausalGraph.of(self.view, draw)

    def get(self, path: str, **query: Any) -> Json:
        """Read any route under this session, such as "/diagnosis"."""
        return self._connection.get(self._path + path, **query)

    def change(self, method: str, path: str, /, **body: Any) -> None:
        """Call any route under this session that takes `base_revision` and answers with the session."""
        self._send(method, path, base_revision=self.view["revision"], **body)

    def _send(self, method: str, path: str, /, **body: Any) -> None:
        self.view = self._connection.send(method, self._path + path, **body)
        pass_on(self.view["remarks"])

    def refresh(self) -> None:
        self.view = self.get("")

    def share(self, username: str, role: Literal["owner", "editor", "viewer"] = "editor") -> None:
        self._connection.send("PUT", f"{self._path}/members/{quote(username, safe='')}", role=role)

    def add(self, source: str, target: str, note: str | None = None) -> None:
        self.change("POST", "/edits", op="add", source=source, target=target, note=note)

    def remove(self, source: str, target: str, note: str | None = None) -> None:
        self.change("POST", "/edits", op="remove", source=source, target=target, note=note)

    def reverse(self, source: str, target: str, note: str | None = None) -> None:
        self.change("POST", "/edits", op="reverse", source=source, target=target, note=note)

    def undo(self) -> None:
        self.change("POST", "/undo")

    def set_graph(self, graph: "DiGraph[str] | Iterable[Edge]") -> None:
        """Replace the graph with a networkx graph, in the form that `graph` has, or with a list of edges."""
        import networkx as nx

        if not isinstance(graph, nx.Graph):
            graph = nx.DiGraph(list(graph))
        if not graph.is_directed():
            raise TypeError("The graph is undirected. Give a networkx.DiGraph.")
        two_headed = [edge | {"kind": "two_headed"} for edge in _edges(graph.graph.get("two_headed", ()))]
        latent = [node for node, attributes in graph.nodes.items() if attributes.get("latent")]
        edges = _edges(graph.edges()) + two_headed
        self.change("PUT", "/graph", edges=edges, nodes=list(graph), latent=latent)

    def import_graph(self, text: str, format: str = "dagitty") -> None:
        self.change("PUT", "/graph", text=text, format=format)

    def set_data(self, dataset: "Dataset | None" = None, **specification: Any) -> None:
        """Change these parts of the data specification, or start a new one on another dataset."""
        data = specification if dataset else self.view["data"] | specification
        self.change("PUT", "/data", dataset_id=dataset and dataset.id, data=data)

    def set_knowledge(
        self,
        tiers: Sequence[Sequence[str]] = (),
        forbidden: Iterable[Edge] = (),
        required: Iterable[Edge] = (),
        exogenous: Sequence[str] = (),
    ) -> None:
        edges = {"forbidden": _edges(forbidden), "required": _edges(required)}
        self.change("PUT", "/knowledge", tiers=tiers, exogenous=exogenous, **edges)

    def neighbours(self, limit: int | None = None) -> "DataFrame":
        """Every legal edit with what it would do to the fit, best first."""
        return table(self.get("/neighbours", limit=limit)["neighbours"], "op", "source", "target")

    def associations(self, limit: int | None = None) -> "DataFrame":
        """The pairs with no edge, strongest first. `attrs` holds tau, rmsea and log_likelihood."""
        answer = self.get("/associations", limit=limit)
        pairs = table(answer["non_adjacent"], "x", "y", "given", "effect", "p_value")
        pairs.attrs = {name: answer[name] for name in ("tau", "rmsea", "log_likelihood")}
        return pairs

    def history(self) -> "DataFrame":
        events: list[Json] = []
        while page := self.get("/history", after=events[-1]["number"] if events else 0)["events"]:
            events += page
        return table(events, "number", "kind", "author", "at", "summary")

    def start_discovery(self, *algorithms: str | Json) -> Job:
        """Each algorithm is a name, or a dict with `name` and options. Default: the server's five."""
        chosen = [{"name": each} if isinstance(each, str) else each for each in algorithms]
        job = self._connection.send("POST", f"{self._path}/discoveries", algorithms=chosen or None)
        return Job(self._connection, job)

    def discover(self, *algorithms: str | Json, progress: bool = True) -> "DataFrame":
        self.start_discovery(*algorithms).wait(progress=progress)
        return self.candidates()

    def candidates(self) -> "DataFrame":
        """Lowest BIC first."""
        return table(self.get("/candidates")["candidates"], "id", "algorithm", "bic", "edges")

    def adopt(self, candidate_id: str) -> None:
        self.change("PUT", "/graph", candidate_id=candidate_id)

    def question(self) -> Question | None:
        asked = self.get("/question")["question"]
        return Question(*(asked[name] for name in Question._fields)) if asked else None

    def answer(self, x: str, y: str, answer: Answer, **details: str) -> None:
        """`details` are `cause`, `confidence` and `note`."""
        self._send("POST", "/answers", x=x, y=y, answer=answer, **details)

    def run_loop(
        self, expert: Callable[[str, str], Answer | Mapping[str, Any] | None], limit: int | None = None
    ) -> "DataFrame":
        """Put each question to `expert(x, y)` until none is left, and give the questions with their answers.

        The expert returns an answer, a dict with `answer` and its details, or None to stop.
        Answers alone draw no edge in a guided session, so there the loop ends by accepting the proposal.
        """
        asked: list[Json] = []
        while len(asked) != limit and (question := self.question()):
            if (said := expert(question.x, question.y)) is None:
                break
            reply: Mapping[str, Any] = {"answer": said} if isinstance(said, str) else said
            self.answer(question.x, question.y, **reply)
            asked.append({**question._asdict(), **reply})
        if asked and self.view["loop"]["strategy"] == "guided":
            self.accept_proposal()
        return table(asked, *Question._fields, "answer")

    def accept_proposal(self) -> None:
        """In guided mode answers change no edge: this takes the graph that they and the data support best."""
        self.change("POST", "/proposal/accept")

    def choose_effect(self, exposure: str, outcome: str) -> None:
        """The default of the methods below, and the effect that the report and the scripts are about."""
        self.change("PUT", "/query", exposure=exposure, outcome=outcome)

    def adjustment_sets(
        self, exposure: str | None = None, outcome: str | None = None, effect: EffectKind = "total"
    ) -> list[set[str]]:
        """All minimal sets: [] when none exists, [set()] when none is needed."""
        answer = self.get("/adjustment-sets", exposure=exposure, outcome=outcome, effect=effect)
        pass_on(answer["notices"])
        return list(map(set, answer["sets"]))

    def effect(
        self,
        exposure: str | None = None,
        outcome: str | None = None,
        effect: EffectKind = "total",
        adjust: Iterable[str] | None = None,
        level: str | None = None,
    ) -> "DataFrame":
        """A row for each contrast of the exposure, by default on the optimal set. `attrs` holds the rest."""
        chosen = None if adjust is None else [adjust] if isinstance(adjust, str) else list(adjust) or [""]
        answer = self.get(
            "/effect", exposure=exposure, outcome=outcome, effect=effect, adjust=chosen, level=level
        )
        pass_on(notice for notice in answer["notices"] if notice["code"] != "interval_trusts_graph")
        contrasts = table(
            answer.pop("contrasts"), "contrast", "adjusted_estimate", "adjusted_low", "adjusted_high"
        )
        contrasts.attrs = dict(answer.items())
        return contrasts

    def coefficients(self) -> "DataFrame":
        edges = [
            {name: each for name, each in edge.items() if each} for edge in self.get("/coefficients")["edges"]
        ]
        return table(
            edges, "source", "target", "raw_estimate", "raw_low", "raw_high", "standardised_estimate"
        )

    def export(self, format: str = "dagitty", path: str | Path | None = None, **options: Any) -> bytes:
        """Give a graph file, a script, a figure, the report or a bundle, and save it if there is a `path`."""
        response = self._connection.request(
            "GET", f"{self._path}/export", params={"format": format, **options}
        )
        pass_on(json.loads(response.headers.get("Edgewise-Notices", "[]")))
        if path is not None:
            Path(path).write_bytes(response.content)
        return response.content


def _edges(edges: Iterable[Edge]) -> list[Json]:
    return [{"source": source, "target": target} for source, target in edges]
