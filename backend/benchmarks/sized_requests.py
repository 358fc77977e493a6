"""A request of any size for each limit."""

from io import BytesIO
from typing import IO, Any

import httpx
import numpy as np
import pandas as pd
from httpx import Request

from benchmarks import oversized
from benchmarks.oversized import csv, edges_among, noise
from benchmarks.server import Server
from benchmarks.studies import Study, lengthen_history
from edgewise.settings import MB


class Requests:
    """Requests that are ready to send, with all that they need in place."""

    def __init__(self, server: Server, client: httpx.Client) -> None:
        self.server, self.client = server, client
        self._small = self._dataset(csv(noise(4, 2000)))

    def _sent(self, request: Request) -> Any:
        return self.client.send(request).raise_for_status().json()

    def _dataset(self, table: bytes) -> str:
        return str(self._sent(self.upload(table))["id"])

    def upload(self, file: bytes | IO[bytes], name: str = "table.csv", path: str = "/datasets") -> Request:
        # httpx sends bytes as one piece, in a time that grows with the square of their length.
        stream = BytesIO(file) if isinstance(file, bytes) else file
        return self.client.build_request("POST", path, files={"file": (name, stream)})

    def long_upload(self, megabytes: int) -> Request:
        """As the page and the Python client do it, which ask first."""
        check = self.client.build_request("GET", "/upload-check", params={"size": megabytes * MB})
        return self.upload(oversized.long_csv(megabytes)) if self.client.send(check).is_success else check

    def session(self, table: bytes | None = None, **data: object) -> Request:
        dataset_id = self._dataset(table) if table else self._small
        return self.client.build_request(
            "POST", "/sessions", json={"name": "Limits", "dataset_id": dataset_id, "data": data}
        )

    def _drawing(self) -> str:
        return f"/sessions/{self.client.post('/sessions', json={'name': 'Limits'}).json()['id']}"

    def graph(self, **body: object) -> Request:
        return self.client.build_request("PUT", f"{self._drawing()}/graph", json={"base_revision": 0, **body})

    def json_body(self, megabytes: int) -> Request:
        if megabytes <= 8:
            return self.graph(edges=edges_among(300, megabytes * MB // 34))
        headers = {"Content-Type": "application/json"}
        return self.client.build_request(
            "POST", "/sessions", content=oversized.blanks(megabytes), headers=headers
        )

    def graph_file(self, edges: int) -> Request:
        links = edges_among(300 if edges < 45_000 else 1000, edges)
        return self.graph(
            format="dagitty", text="dag {\n" + "\n".join("->".join(edge.values()) for edge in links) + "}"
        )

    def preview(self, text: str) -> Request:
        body = {"format": "dagitty", "text": f"dag {{ {text} }}"}
        return self.client.build_request("POST", f"{self._drawing()}/import-preview", json=body)

    def levels(self, count: int) -> Request:
        table = noise(2, 10 * count).assign(site=[f"s{row % count}" for row in range(10 * count)])
        return self.session(csv(table), variables=list(table), columns={"site": {"type": "categorical"}})

    def conditions(self, count: int) -> Request:
        some = [{"column": "X0", "op": "ne", "value": value} for value in np.arange(count // 100).tolist()]
        return self.session(filters=[{"any": [some] * 100}])

    def bundle(self, megabytes: int) -> Request:
        url = self._drawing()
        self.client.put(f"{url}/graph", json={"base_revision": 0, "edges": edges_among(2, 1)})
        self.client.post(f"{url}/comments", json={"subject": ["X0"], "text": "Why?"})
        small = self.client.get(f"{url}/export", params={"format": "bundle"}).content
        return self.upload(oversized.long_bundle(small, megabytes), "session.zip", "/bundles")

    def adjustment_sets(self, count: int) -> Request:
        """Each of 20 back doors can be closed at either of two variables."""
        doors = (f"x <- a{door} <- b{door} -> y" for door in range(20))
        id = self._sent(self.graph(format="dagitty", text=f"dag {{ x -> y; {'; '.join(doors)} }}"))["id"]
        query = {"exposure": "x", "outcome": "y", "limit": str(count)}
        return self.client.build_request("GET", f"/sessions/{id}/adjustment-sets", params=query)

    def trajectory(self, points: int) -> Request:
        id = self._sent(self.session())["id"]
        self.client.put(f"/sessions/{id}/graph", json={"base_revision": 0, "edges": edges_among(4, 3)})
        lengthen_history(self.server, id, 2100)
        return self.client.build_request("GET", f"/sessions/{id}/trajectory", params={"limit": points})

    def algorithms(self, count: int) -> Request:
        chosen = [{"name": "pc", "alpha": 0.5 / (1 + number)} for number in range(count)]
        return self.post("discoveries", algorithms=chosen)

    def post(self, path: str, table: bytes | None = None, **body: object) -> Request:
        """To a new session."""
        url = f"/sessions/{self._sent(self.session(table))['id']}/{path}"
        return self.client.build_request("POST", url, json=body)

    def search(self, variables: int) -> Request:
        """GES takes a moment on 10 variables, and many minutes on 300."""
        return self.post(
            "discoveries", csv(Study.simulated(variables, 1000).table), algorithms=[{"name": "ges"}]
        )

    def open_jobs(self, count: int) -> Request:
        """The last of so many long searches, of a user who has no others."""
        theirs = Requests(self.server, self.server.client(f"user{count}"))
        request = theirs.search(100)
        for _ in range(count - 1):
            theirs.client.send(request)
        return request

    def columns_of_levels(self, count: int) -> Request:
        levels = np.random.default_rng(0).integers(100, size=(5000, count // 99))
        return self.session(csv("level " + pd.DataFrame(levels).add_prefix("X").astype(str)))

    def lag(self, steps: int) -> Request:
        return self.session(lags=[{"column": "X0", "steps": steps}])

    def name(self, length: int) -> Request:
        return self.client.build_request("POST", "/sessions", json={"name": "x" * length})

    def comment(self, length: int) -> Request:
        return self.post("comments", subject=["X0"], text="x" * length)

    def cells(self, millions: int) -> Request:
        return self.upload(oversized.many_cells(millions), "t.parquet")
