"""Each main route once, on small and large sessions; then the client, the library, and the commands' start-up.

A time is that of the first such request on its session, though it may find what an earlier route
computed. The server is warm: it has done the whole round on another session.
"""

import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from typing import Annotated, Any

import httpx
import typer

import edgewise
from benchmarks.server import Server, running_server
from benchmarks.studies import Study, copy_session, lengthen_history
from edgewise.client import Client, EdgewiseNotice, Session

EVENTS, SESSIONS = 10_000, 1_000
OLD_LAB = f"30 x 2,000, {EVENTS:,} events, {SESSIONS:,} sessions"
STUDIES: dict[str, Callable[[], Study]] = {
    "6 x 100": lambda: Study.simulated(6, 100),
    "30 x 1,000,000": lambda: Study.simulated(30, 1_000_000),
    "300 x 10,000": lambda: Study.simulated(300, 10_000),
    "60 x 5,000, dense": lambda: Study.simulated(60, 5_000, edges_each=12),
    "20 x 50,000, mixed": lambda: Study.simulated(20, 50_000, mixed=True),
    OLD_LAB: lambda: Study.simulated(30, 2_000),
}
COMMANDS = ("--help", "health", "user list", "token create ada")


class Times(dict[str, float]):
    @contextmanager
    def of(self, work: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self[work] = time.perf_counter() - start


class TimedSession:
    """A ranked session at its study's graph, but for one edge, with the time of each request."""

    def __init__(self, client: httpx.Client, study: Study) -> None:
        self.client, self.times, self.url = client, Times(), ""
        file = BytesIO(study.table.to_parquet())
        dataset = self.send("upload", "POST", "/datasets", files={"file": file}).json()
        new = {"name": "Forest", "dataset_id": dataset["id"], "loop": {"strategy": "ranked"}}
        self.id = self.send("new session", "POST", "/sessions", json=new).json()["id"]
        self.url = f"/sessions/{self.id}"
        edges = [{"source": source, "target": target} for source, target in study.graph.sorted_edges]
        self.change("whole graph", "PUT", "/graph", edges=edges)

    def send(self, work: str, method: str, path: str, **options: Any) -> httpx.Response:
        """A path that starts with `…` is under the session."""
        with self.times.of(work):
            response = self.client.request(method, path.replace("…", self.url), **options)
        if response.is_error:
            raise RuntimeError(f"{work}: {response.text}")
        return response

    def read(self, work: str, path: str, **query: str | int) -> httpx.Response:
        return self.send(work, "GET", f"…{path}", params=query)

    def change(self, work: str, method: str, path: str, **body: object) -> None:
        revision = self.client.get(self.url).json()["revision"]
        self.send(work, method, f"…{path}", json={"base_revision": revision, **body})


def through_the_api(session: TimedSession) -> Times:
    read, change, send = session.read, session.change, session.send
    edges = read("session", "").json()["edges"]
    edge = {end: edges[len(edges) // 2][end] for end in ("source", "target")}
    x, y = edge.values()
    change("edit", "POST", "/edits", op="remove", **edge)
    for path in (
        "neighbours",
        "associations",
        "diagnosis",
        "independences",
        "coefficients",
        "curves",
        "question",
    ):
        read(path, f"/{path}")
    read("pair", "/pair", x=x, y=y)
    send("answer", "POST", "…/answers", json={"x": x, "y": y, "answer": "x_causes_y"})
    read("panel", "/panel")
    change("undo", "POST", "/undo")
    read("history", "/history", last=500)
    read("trajectory", "/trajectory")
    change("redo", "POST", "/redo")
    read("trajectory, a step later", "/trajectory")
    read("compare with step 2", "/comparison", other_step=2)
    send("fork", "POST", "…/forks", json={})
    change("restore step 2", "POST", "/restore", step=2)
    read("adjustment sets", "/adjustment-sets", exposure=x, outcome=y)
    read("effect", "/effect", exposure=x, outcome=y)
    for format in ("dagitty", "svg", "pdf", "report"):
        read(f"export {format}", "/export", format=format)
    bundle = read("export bundle", "/export", format="bundle").content
    send("import bundle", "POST", "/bundles", files={"file": bundle})
    send("session list", "GET", "/sessions")
    return session.times


def through_python(begin: Callable[..., Session | edgewise.Study], study: Study) -> Times:
    times, (x, y) = Times(), study.graph.sorted_edges[0]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", EdgewiseNotice)
        with times.of("from a table to a session"):
            session = begin(study.table, strategy="ranked")
        calls: dict[str, Callable[[], object]] = {
            "set_graph": lambda: session.set_graph(study.graph.sorted_edges),
            "remove": lambda: session.remove(x, y),
            "neighbours": session.neighbours,
            "associations": session.associations,
            "run_loop, 3 questions": lambda: session.run_loop(lambda x, y: "unsure", limit=3),
            "effect": lambda: session.effect(y, x, adjust=[]),
            "graph": lambda: session.graph,
            "export": session.export,
        }
        for work, call in calls.items():
            with times.of(work):
                call()
    return times


def through_the_commands(server: Server) -> Times:
    times = Times()
    for command in COMMANDS:
        with times.of(f"edgewise {command}"):
            arguments = [sys.executable, "-m", "edgewise", *command.split()]
            subprocess.run(arguments, env=server.environment, check=True, capture_output=True)
    server.kill()
    with times.of("edgewise serve, until it answers"):
        server.start()
    return times


def print_table(title: str, columns: Mapping[str, Times]) -> None:
    print(f"| {title} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for work in next(iter(columns.values())):
        print(f"| {work} | {' | '.join(f'{1000 * times[work]:,.0f}' for times in columns.values())} |")
    print(flush=True)


def main(only: Annotated[str, typer.Option(help="Only the cases with this in their name.")] = "") -> None:
    api, served, in_process = {}, {}, {}
    with running_server() as server, Client(server.url, server.token("bea")) as python:
        client, warming = server.client("ada"), Study.simulated(8, 200, mixed=True)
        through_the_client = partial(through_python, python.create_session)
        through_the_library = partial(through_python, edgewise.Study)
        through_the_api(TimedSession(client, warming))
        through_the_client(warming)
        through_the_library(warming)
        for name in (name for name in STUDIES if only in name):
            session = TimedSession(client, study := STUDIES[name]())
            if name == OLD_LAB:
                lengthen_history(server, session.id, EVENTS)
                copy_session(server, session.id, SESSIONS)
            else:
                served[name], in_process[name] = through_the_client(study), through_the_library(study)
            api[name] = through_the_api(session)
        print_table("REST API, ms", api)
        if served:
            print_table("Python client, ms", served)
            print_table("Library, ms", in_process)
        print_table("Command", {"ms": through_the_commands(server)})


if __name__ == "__main__":
    typer.run(main)
