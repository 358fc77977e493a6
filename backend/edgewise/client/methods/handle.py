"""The graph as it is, its files, and any route."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from edgewise.client.connection import Connection, Json, without_none
from edgewise.client.errors import pass_on
from edgewise.client.frames import frame_of

if TYPE_CHECKING:
    from pandas import DataFrame

    from edgewise.client.graph import CausalGraph

Edge = tuple[str, str]


class Handle:
    def __init__(self, connection: Connection, view: Json) -> None:
        self._connection, self._view = connection, view
        self.id: str = view["id"]
        self._path = f"/sessions/{self.id}"

    def _repr_svg_(self) -> str | None:
        return self.export("svg").decode() if self.view["variables"] else None

    @property
    def view(self) -> Json:
        """The study as it was last seen, in the API's form."""
        return self._view

    @property
    def score(self) -> Json:
        """The graph's fit (`train`) and held-out fit (`validation`), as Melkas et al. (2021) define them."""
        return dict(self.view["score"])

    @property
    def edges(self) -> "DataFrame":
        """A row for each edge, with its origin and its author."""
        return frame_of(self.view["edges"], "source", "target", "kind")

    @property
    def graph(self) -> "CausalGraph":
        """A networkx copy. It draws itself in a notebook for as long as the study has the same edges."""
        from edgewise.client.graph import CausalGraph

        def draw(graph: CausalGraph) -> str | None:
            present = CausalGraph.of(self.get(""))
            return self._repr_svg_() if (present.adj, present.graph) == (graph.adj, graph.graph) else None

        return CausalGraph.of(self.view, draw)

    def get(self, path: str, **query: Any) -> Json:
        """Read any of the study's routes.

        Parameters
        ----------
        path : what follows /sessions/{session_id} in the REST API.
        **query : the route's parameters. Those that are None are left out.

        Examples
        --------
        >>> import edgewise
        >>> study = edgewise.Study()
        >>> study.import_graph("rain -> soil -> growth")
        >>> study.get("/separation", x="rain", y="growth", given="soil")["separated"]
        True
        """
        return self._connection.get(self._path + path, **query)

    def change(self, method: str, path: str, /, **body: Any) -> None:
        """Call any of the study's routes that takes `base_revision` and answers with the study.

        Parameters
        ----------
        method, path : as in the REST API, after /sessions/{session_id}.
        **body : the other fields of the request.

        Examples
        --------
        >>> import edgewise
        >>> study = edgewise.Study()
        >>> study.change("POST", "/variables", name="fertility", latent=True)
        >>> list(study.graph)
        ['fertility']
        """
        self._send(method, path, base_revision=self.view["revision"], **body)

    def refresh(self) -> None:
        """Take in what colleagues have changed."""
        self._view = self.get("")

    def export(
        self, format: str = "dagitty", path: str | os.PathLike[str] | None = None, **options: Any
    ) -> bytes:
        """Give a graph file, a script, a figure, the report or a bundle.

        Parameters
        ----------
        format : such as "dagitty", "r", "pdf", "report" or "bundle". docs/exchange.md lists them.
        path : where to save it too.
        **options : for a figure `figure`, `colours`, `labels`, `unexplained` and `part`; for a bundle `data`.

        Examples
        --------
        >>> import edgewise
        >>> study = edgewise.Study()
        >>> study.set_graph([("rain", "soil")])
        >>> b"rain -> soil" in study.export("dagitty")
        True
        """
        response = self._connection.request(
            "GET", f"{self._path}/export", params={"format": format, **options}
        )
        pass_on(json.loads(response.headers.get("Edgewise-Notices", "[]")))
        if path is not None:
            Path(path).write_bytes(response.content)
        return response.content

    def _read(self, path: str, **query: Any) -> Json:
        """As `get`, and its notices are warnings."""
        answer = self.get(path, **query)
        pass_on(answer.get("notices", ()))
        return answer

    def _send(self, method: str, path: str, /, **body: Any) -> None:
        self._take_in(self._connection.send(method, self._path + path, **body))

    def _edit_with_lists(self, **edit: Any) -> Json:
        body = without_none(edit | {"base_revision": self.view["revision"]})
        answer = self._connection.columns("POST", f"{self._path}/edits/with-lists", json=body)
        self._take_in(answer["session"])
        return answer

    def _take_in(self, view: Json) -> None:
        told, self._view = self._view["notices"], view
        pass_on(notice for notice in view["notices"] if notice in view["remarks"] or notice not in told)
