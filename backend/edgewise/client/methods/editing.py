"""Changing the graph, the data and the knowledge by hand."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from edgewise.client.connection import Json
from edgewise.client.datasets import Data, send_with_table
from edgewise.client.frames import frame_of
from edgewise.client.methods.handle import Edge, Handle

if TYPE_CHECKING:
    from networkx import DiGraph
    from pandas import DataFrame

EdgeKind = Literal["directed", "two_headed"]


class EditingMethods(Handle):
    def add(self, source: str, target: str, note: str | None = None, kind: EdgeKind = "directed") -> None:
        """Draw an edge. One that would close a cycle or break the knowledge raises `Invalid`.

        Parameters
        ----------
        source, target : the cause and its effect.
        note : why, for the history and the report.
        kind : "two_headed" draws a bidirected edge, which stands for an unmeasured cause of both.

        Examples
        --------
        >>> import edgewise
        >>> study = edgewise.Study(edgewise.simulate("rain -> soil -> growth"))
        >>> study.add("rain", "soil")
        >>> study.add("soil", "growth", kind="two_headed")
        >>> list(study.edges.kind)
        ['directed', 'two_headed']
        """
        self.change("POST", "/edits", op="add", source=source, target=target, note=note, kind=kind)

    def remove(self, source: str, target: str, note: str | None = None, kind: EdgeKind = "directed") -> None:
        """Remove an edge. The parameters are those of `add`."""
        self.change("POST", "/edits", op="remove", source=source, target=target, note=note, kind=kind)

    def reverse(self, source: str, target: str, note: str | None = None) -> None:
        """Turn round the edge that now runs from `source` to `target`. `note` is as for `add`."""
        self.change("POST", "/edits", op="reverse", source=source, target=target, note=note)

    def undo(self) -> None:
        """Take back your last change, with all that it led to."""
        self.change("POST", "/undo")

    def redo(self) -> None:
        """Make again the change that you last took back."""
        self.change("POST", "/redo")

    def set_graph(self, graph: "DiGraph[str] | Iterable[Edge]") -> None:
        """Replace the graph.

        Parameters
        ----------
        graph : a list of (cause, effect), or a networkx graph in the form that `graph` has.
        """
        import networkx as nx

        if isinstance(graph, str):
            raise TypeError("Give a list of (cause, effect). For a graph as text, use import_graph.")
        if not isinstance(graph, nx.Graph):
            graph = nx.DiGraph(list(graph))
        if not graph.is_directed():
            raise TypeError("The graph is undirected. Give a networkx.DiGraph.")
        two_headed = [edge | {"kind": "two_headed"} for edge in _edges(graph.graph.get("two_headed", ()))]
        latent = [node for node, attributes in graph.nodes.items() if attributes.get("latent")]
        edges = _edges(graph.edges()) + two_headed
        self.change("PUT", "/graph", edges=edges, nodes=list(graph), latent=latent)

    def import_graph(self, text: str, format: str | None = None) -> None:
        """Replace the graph with that of another tool.

        Parameters
        ----------
        text : the content of its file.
        format : such as "dagitty", "tetrad", "dot" or "edge_list". docs/exchange.md lists them.
            By default the text tells.
        """
        self.change("PUT", "/graph", text=text, format=format)

    def set_data(self, dataset: "Data | None" = None, **specification: Any) -> None:
        """Change parts of the data specification, or start a new one on another table. The graph stays.

        Parameters
        ----------
        dataset : another table, as a DataFrame, a file's path or an uploaded dataset.
        **specification : fields of the API's `data`, such as `variables`, `filters` or `lags`.

        Examples
        --------
        >>> import edgewise
        >>> study = edgewise.Study(edgewise.simulate("rain -> soil -> growth"))
        >>> study.set_data(variables=["rain", "soil"])
        >>> list(study.graph)
        ['rain', 'soil']
        """

        def send(dataset_id: str | None) -> Json:
            if dataset_id is None:
                self.change("PUT", "/data", data=self.view["data"] | specification)
            else:
                self.change("PUT", "/data", dataset_id=dataset_id, data=specification)
            return self._view

        send_with_table(self._connection, dataset, send)

    def set_knowledge(
        self,
        tiers: Sequence[Sequence[str]] = (),
        forbidden: Iterable[Edge] = (),
        required: Iterable[Edge] = (),
        exogenous: Sequence[str] = (),
    ) -> None:
        """Replace the background knowledge. Required edges are added, and those ruled out are removed.

        Parameters
        ----------
        tiers : groups of variables in order of time. No edge points to an earlier tier.
        forbidden, required : edges, as (cause, effect).
        exogenous : variables that nothing here causes.
        """
        edges = {"forbidden": _edges(forbidden), "required": _edges(required)}
        self.change("PUT", "/knowledge", tiers=tiers, exogenous=exogenous, **edges)

    def history(self) -> "DataFrame":
        """A row for each event, oldest first."""
        events: list[Json] = []
        while page := self.get("/history", after=events[-1]["number"] if events else 0)["events"]:
            events += page
        return frame_of(
            events, "number", "kind", "author", "at", "summary", nested={"score": ("train", "validation")}
        )


def _edges(edges: Iterable[Edge]) -> list[Json]:
    return [{"source": source, "target": target} for source, target in edges]
