"""One edit with all neighbours and all associations, through each interface, beside bnlearn and pgmpy.

The peers' time is one sweep of bnlearn's `hc` plus pgmpy's Pearson tests of all pairs, with pgmpy's cache
warm from the graph before the edit. Times are medians, and every edit leads to a graph not seen before.
"""

import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import numpy as np
import pandas as pd
import typer

import edgewise
from benchmarks.pgmpy_peer import as_frame, default_test, pair_tests
from benchmarks.server import Server, running_server
from edgewise.causal.graph import Edit, Graph
from edgewise.causal.sample import Sample
from edgewise.causal.simulation import random_dag, simulate
from edgewise.causal.statistics.neighbours import OPS
from edgewise.client import Client, Session
from edgewise.experiments.bnlearn_peer import run_bnlearn
from edgewise.experiments.guided_realism import shaped_sample
from edgewise.experiments.networks import drawn

Edited = edgewise.Study | Session

EDITS, PEER_EDITS, PAGE_LIMIT = 20, 3, 100
ROUNDS = {30: 21, 100: 9}
"""By the number of variables. A shared machine's speed drifts within seconds, so the peers and we take turns, on a
new upload each time, and each round gives a ratio of its own."""


def random_edits(graph: Graph, count: int, rng: np.random.Generator) -> Iterator[tuple[Edit, Graph]]:
    """Additions, removals and reversals in turn, each on a pair of its own, with the graph after each."""
    touched: set[frozenset[str]] = set()
    while len(touched) < count:
        op = OPS[len(touched) % len(OPS)]
        source, target = graph.sorted_edges[rng.integers(len(graph.edges))]
        if op == "add":
            source, target = (graph.nodes[each] for each in rng.choice(len(graph.nodes), 2, replace=False))
        edit, ends = Edit(op, source, target), frozenset((source, target))
        if ends in touched or graph.cycle_closed_by(edit) or (op == "add" and graph.adjacent(source, target)):
            continue
        touched.add(ends)
        graph = graph.after(edit)
        yield edit, graph


class EditedSession:
    """A session at a graph, with all its numbers looked at once."""

    def __init__(self, client: httpx.Client, table: bytes, graph: Graph, **data: Any) -> None:
        self.client = client
        dataset = client.post("/datasets", files={"file": BytesIO(table)}).raise_for_status().json()
        session = client.post("/sessions", json={"name": "Edits", "dataset_id": dataset["id"], "data": data})
        self.url = f"/sessions/{session.raise_for_status().json()['id']}"
        edges = [{"source": source, "target": target} for source, target in graph.sorted_edges]
        drawn = {"base_revision": session.json()["revision"], "edges": edges}
        self.revision = client.put(f"{self.url}/graph", json=drawn).raise_for_status().json()["revision"]
        for path in ("/neighbours", "/associations"):
            client.get(self.url + path).raise_for_status()

    def timed(self, edit: Edit, **query: int) -> float:
        """Seconds until the answers to three requests have arrived."""
        start = time.perf_counter()
        session = self.client.post(
            f"{self.url}/edits", json={"base_revision": self.revision, **edit._asdict()}
        )
        for path in ("/neighbours", "/associations"):
            self.client.get(self.url + path, params=query).raise_for_status()
        seconds = time.perf_counter() - start
        self.revision = session.raise_for_status().json()["revision"]
        return seconds

    def timed_at_once(self, edit: Edit) -> float:
        """The same in one request."""
        start, body = time.perf_counter(), {"base_revision": self.revision, **edit._asdict()}
        self.client.post(f"{self.url}/edits/with-lists", json=body).raise_for_status()
        self.revision += 1
        return time.perf_counter() - start


class Case:
    """A table at its true graph, and edits of that."""

    def __init__(self, server: Server, graph: Graph, sample: Sample, kind: str = "") -> None:
        self.name = f"{len(graph.nodes)} x {len(sample.values):,}{kind and ', '}{kind}"
        self.graph, self.sample, self.server = graph, sample, server
        self.edits = list(random_edits(graph, 3 * EDITS + 1, np.random.default_rng(0)))
        self.table = as_frame(sample)
        for variable in sample.variables:
            if variable.levels:
                self.table[variable.name] = "level " + self.table[variable.name].astype(str)
        self.data = {"rows": "time_series" if sample.time_series else "independent"}
        self.session = EditedSession(server.client("ada"), self.table.to_parquet(), graph, **self.data)
        self._waiting = (edit for edit, _ in self.edits)

    @classmethod
    def random(cls, server: Server, variables: int, rows: int, kind: str = "") -> "Case":
        """Two edges a variable."""
        rng = np.random.default_rng(variables)
        graph = random_dag(variables, 4 / (variables - 1), rng)
        sample = (shaped_sample if kind == "curved" else simulate)(graph, rows, rng)
        return cls(server, graph, replace(sample, time_series=kind == "time series"), kind)

    def next_edit(self, **query: int) -> float:
        return self.session.timed(next(self._waiting), **query)

    def in_three_requests(self, **query: int) -> float:
        return median(self.next_edit(**query) for _ in range(EDITS))

    def next_edit_at_once(self) -> float:
        return self.session.timed_at_once(next(self._waiting))

    def in_one_request(self) -> float:
        return median(self.next_edit_at_once() for _ in range(EDITS))

    def through(self, study: Edited, edit_and_read: Callable[[Edited, Edit], object]) -> float:
        """Until both lists are data frames."""
        study.set_graph(self.graph.sorted_edges)
        seconds = []
        for edit, _ in self.edits[: 2 * EDITS]:
            start = time.perf_counter()
            edit_and_read(study, edit)
            seconds.append(time.perf_counter() - start)
        return median(seconds)

    def bnlearn_seconds(self) -> float:
        script = (
            "sapply(given, function(edges) { start <- empty.graph(names(rows)); arcs(start) <- edges$arcs;"
            "system.time(hc(rows, start = start, max.iter = 1))[['elapsed']] })"
        )
        graphs = [{"arcs": graph.sorted_edges} for _, graph in self.edits[:PEER_EDITS]]
        with TemporaryDirectory() as folder:
            as_frame(self.sample).to_csv(table := Path(folder) / "table.csv", index=False)
            return float(median(run_bnlearn(script, table, graphs)))

    def pgmpy_seconds(self) -> float:
        test, seconds = default_test(self.sample), []
        for graph in (self.graph, *(graph for _, graph in self.edits[:PEER_EDITS])):
            start = time.perf_counter()
            for pair in pair_tests(graph):
                test(*pair)
            seconds.append(time.perf_counter() - start)
        return median(seconds[1:])


def _row(name: str, cells: Iterable[str]) -> None:
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def _in_three_calls(study: Edited, edit: Edit) -> object:
    getattr(study, edit.op)(edit.source, edit.target)
    return study.neighbours(), study.associations()


def _in_one_call(study: Edited, edit: Edit) -> object:
    return study.edit_with_lists(*edit)


def _round(case: Case) -> dict[str, float]:
    server = case.server
    with Client(server.url, server.token("ada")) as client:
        # An upload each, or the second would find the first's results in the server's caches.
        served = [client.create_session(case.table, **case.data) for _ in range(2)]
        local = [edgewise.Study(case.table, **case.data) for _ in range(2)]
        server.wait_until_idle()
        return {
            "HTTP, one request": case.in_one_request(),
            "HTTP, three requests": case.in_three_requests(),
            "the client, one call": case.through(served[0], _in_one_call),
            "the client, three calls": case.through(served[1], _in_three_calls),
            "the library, one call": case.through(local[0], _in_one_call),
            "the library, three calls": case.through(local[1], _in_three_calls),
            "pgmpy": case.pgmpy_seconds(),
            "bnlearn": case.bnlearn_seconds(),
        }


def against_peers(server: Server) -> None:
    print("| Size | Through | ms | Times faster | The middle half of the rounds |\n|---|---|--:|--:|--:|")
    for variables, count in ROUNDS.items():
        rounds = pd.DataFrame([_round(Case.random(server, variables, 10_000)) for _ in range(count)])
        peers, size = rounds[["bnlearn", "pgmpy"]], f"{variables} x 10,000"
        _row(size, ["bnlearn + pgmpy", " + ".join(f"{1000 * each:,.0f}" for each in peers.median()), "", ""])
        for way, seconds in rounds.drop(columns=peers.columns).items():
            low, middle, high = np.percentile(peers.sum(axis=1) / seconds, [25, 50, 75])
            _row(
                size,
                [str(way), f"{1000 * seconds.median():.1f}", f"{middle:.0f}", f"{low:.0f} to {high:.0f}"],
            )


def by_kind(server: Server) -> None:
    print(
        "\n| Table | Requests | ms | Straight numbers of that size, ms | Times as long | Ten times the rows |"
    )
    print("|---|--:|--:|--:|--:|--:|")

    def alarm(rows: int) -> Case:
        return Case(server, *drawn("alarm", rows, np.random.default_rng(0)), "ALARM")

    def curved(rows: int) -> Case:
        return Case.random(server, 30, rows, "curved")

    for make in (partial(Case.random, server, 30), partial(Case.random, server, 100), curved, alarm):
        case = make(10_000)
        cases = case, Case.random(server, len(case.graph.nodes), 10_000), make(100_000)
        server.wait_until_idle()
        for requests, measure in ((1, Case.next_edit_at_once), (3, Case.next_edit)):
            in_turns = [[measure(each) for each in cases] for _ in range(EDITS)]
            ours, plain, more = np.median(in_turns, axis=0)
            figures = 1000 * ours, 1000 * plain, ours / plain, more / ours
            _row(case.name, [str(requests), *(f"{each:.1f}" for each in figures)])


def by_size(server: Server) -> None:
    print(
        f"\n| Size | Ours, ms | With `?limit={PAGE_LIMIT}`, ms | First after a restart, ms |\n|---|--:|--:|--:|"
    )
    for size in [(30, 1_000, ""), (30, 1_000_000, ""), (30, 100_000, "time series"), (300, 10_000, "")]:
        case = Case.random(server, *size)
        seconds = [case.in_three_requests(), case.in_three_requests(limit=PAGE_LIMIT)]
        server.kill()
        server.start()
        seconds.append(case.next_edit())
        _row(case.name, (f"{1000 * each:,.1f}" for each in seconds))
        server.wait_until_idle()


def main(peers: bool = True, kinds: bool = True, sizes: bool = True) -> None:
    warnings.simplefilter("ignore")
    with running_server() as server:
        server.wait_until_idle()
        for wanted, measure in ((peers, against_peers), (kinds, by_kind), (sizes, by_size)):
            if wanted:
                measure(server)


if __name__ == "__main__":
    typer.run(main)
