"""Each stated limit at its default, just under and far over, on a server whose memory is capped.

Just under must work. Far over must be refused, promptly, with 413 or 422 and a message that gives the limit.
The peak is the server's own: a file is read in a child process, which has the same cap.
"""

import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Annotated, Any, NamedTuple

import httpx
import numpy as np
import typer
from httpx import Request

from benchmarks import oversized
from benchmarks.oversized import csv, edges_among, noise
from benchmarks.server import Server, running_server
from benchmarks.studies import lengthen_history
from edgewise.settings import MB, Settings

DEFAULTS = Settings()
MEMORY_CAP, SECONDS_CAP, REFUSAL_SECONDS = DEFAULTS.job_memory_bytes, 90, 15


class Limit(NamedTuple):
    """`request` makes a request of a given size. A refusal must hold `named`."""

    name: str
    under: int
    over: int
    named: str
    request: Callable[[int], Request]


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
        return self.client.build_request("POST", path, files={"file": (name, file)})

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
        url = f"/sessions/{self._sent(self.session())['id']}/discoveries"
        return self.client.build_request("POST", url, json={"algorithms": chosen})


def limits(make: Requests) -> list[Limit]:
    upload, unpacked = DEFAULTS.max_upload_bytes // MB, DEFAULTS.max_unpacked_bytes // MB
    cells = DEFAULTS.max_unpacked_bytes // (8 * 10**7) * 10
    return [
        Limit("A JSON body, MB", 8, 1000, "8 MB", make.json_body),
        Limit("An upload, MB", upload - 4, 10 * upload, f"{upload:,} MB", make.long_upload),
        Limit(
            "Unpacked, MB",
            unpacked - 4,
            10 * unpacked,
            f"{unpacked:,} MB",
            lambda n: make.upload(oversized.packed_csv(n), "t.gz"),
        ),
        Limit(
            "Cells, millions",
            cells,
            4 * cells,
            "UNPACKED",
            lambda n: make.upload(oversized.many_cells(n), "t.parquet"),
        ),
        Limit("A line, kB", 2000, 200_000, "2 MB", lambda n: make.upload(oversized.long_line(1024 * n))),
        Limit("Columns", 2000, 50_000, "2,000", lambda n: make.upload(csv(noise(n, 10)))),
        Limit("Variables", 300, 2000, "300", lambda n: make.session(csv(noise(n, 400)))),
        Limit(
            "Drawn variables",
            300,
            100_000,
            "300",
            lambda n: make.graph(edges=[], latent=[f"U{i}" for i in range(n)]),
        ),
        Limit("Edges in a graph file", 44_850, 450_000, "200,000", make.graph_file),
        Limit("Levels", 100, 10_000, "100", make.levels),
        Limit("Blocks", 100, 10**9, "100", lambda n: make.session(validation={"kind": "blocks", "count": n})),
        Limit("Conditions", 1000, 100_000, "1,000", make.conditions),
        Limit("A note, characters", 10_000, 8_000_000, "10000", lambda n: make.graph(edges=[], note="x" * n)),
        Limit("A bundle's session, MB", 63, 1000, "64 MB", make.bundle),
        Limit("Adjustment sets", 10_000, 10**9, "10000", make.adjustment_sets),
        Limit("Points of a trajectory", 2000, 10**9, "2000", make.trajectory),
        Limit("Algorithms in a job", 20, 100_000, "20", make.algorithms),
    ]


def attempt(server: Server, client: httpx.Client, request: Request) -> tuple[httpx.Response, float, int]:
    """The answer, its seconds, and the server's peak memory meanwhile in MB."""
    process = Path(f"/proc/{server.process.pid}")
    (process / "clear_refs").write_text("5")
    start = time.perf_counter()
    try:
        response = client.send(request)
    except httpx.TransportError as error:
        response = httpx.Response(599, text=repr(error))
    seconds = time.perf_counter() - start
    return response, seconds, int((process / "status").read_text().partition("VmHWM:")[2].split()[0]) // 1024


def main(only: Annotated[str, typer.Option(help="Only the limits that start with this.")] = "") -> None:
    faults = []
    with running_server() as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        client = server.client("ada")
        client.timeout = httpx.Timeout(SECONDS_CAP)
        print("| Limit | Just under | Status | s | Peak, MB | Far over | Status | s | Peak, MB |")
        print("|---|" + "--:|" * 8)
        for limit in (each for each in limits(Requests(server, client)) if each.name.startswith(only)):
            cells = [limit.name]
            for size in (limit.under, limit.over):
                response, seconds, peak = attempt(server, client, limit.request(size))
                cells += [f"{size:,}", str(response.status_code), f"{seconds:.2f}", f"{peak:,}"]
                refused = response.status_code in (413, 422) and limit.named in response.json()["detail"]
                if not (
                    response.is_success if size == limit.under else refused and seconds < REFUSAL_SECONDS
                ):
                    faults.append(f"{limit.name}, at {size:,}: {response.text[:400]}")
            print(f"| {' | '.join(cells)} |", flush=True)
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    typer.run(main)
