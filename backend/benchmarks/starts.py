"""Starts and their stability, from request to result over HTTP, beside bnlearn and the plain library calls.

The plain calls get the very rows that Edgewise hands to lingam (its order and units of the columns) and the
same seed. They run on one thread as our tasks do, since FastICA's path depends on the last digits.
To stay short, bnlearn's bootstrap is timed on 10 of its 200 like runs, and the plain calls are stopped once they have
taken ten times as long as ours. `--full` runs all 200, and gives the calls ten minutes.
`tabu` and `hc` take turns on five new uploads, and their times are medians.
"""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import numpy as np
import pandas as pd
from causallearn.search.ConstraintBased.PC import pc
from causallearn.search.ScoreBased.GES import ges
from lingam import ICALiNGAM
from threadpoolctl import threadpool_limits

from benchmarks.server import running_server
from edgewise.causal.critic import Critic
from edgewise.causal.equivalence import Pdag
from edgewise.causal.graph import Graph, pair, shd
from edgewise.causal.knowledge import Knowledge
from edgewise.causal.simulation import random_dag, simulate, uniform
from edgewise.causal.statistics.arrays import Floats
from edgewise.discovery.causal_learn import marks_of
from edgewise.discovery.checking import checked
from edgewise.discovery.ica_lingam import in_residual_units
from edgewise.discovery.lingam_fitting import standardised_rows
from edgewise.discovery.options import Algorithm, Ges, IcaLingam, Pc
from edgewise.discovery.search_problem import SearchProblem, SearchResult
from edgewise.experiments.bnlearn_peer import run_bnlearn

FULL = "--full" in sys.argv
ROWS, RUNS, SEED = 10_000, 200, 2027
FOUR: list[Algorithm] = [IcaLingam(), Pc(alpha=0.01), Pc(alpha=0.1), Ges()]


class Case:
    """A session on a random graph with two edges a variable. The noise is uniform, for LiNGAM's sake."""

    def __init__(self, client: httpx.Client, folder: Path, variables: int, rows: int = ROWS) -> None:
        rng = np.random.default_rng(SEED)
        self.client, self.size = client, f"{variables} x {rows:,}"
        self.truth = random_dag(variables, 4 / (variables - 1), rng)
        sample = simulate(self.truth, rows, rng, noise=uniform)
        self.critic, self.file = Critic.of(sample), folder / f"{variables}-{rows}.csv"
        self._table = pd.DataFrame(sample.values, columns=sample.names)
        dataset = client.post("/datasets", files={"file": ("table.parquet", self._table.to_parquet())}).json()
        session = client.post("/sessions", json={"dataset_id": dataset["id"], "name": self.size}).json()
        self.url = f"/sessions/{session['id']}"

    def timed(self, path: str, **body: Any) -> tuple[float, list[dict[str, Any]]]:
        """Seconds until the job has ended and its candidates have been read, and those."""
        start = time.perf_counter()
        job = self.client.post(self.url + path, json=body).raise_for_status().json()
        while job["status"] in ("queued", "running"):
            time.sleep(min(0.5, 0.02 + (time.perf_counter() - start) / 50))
            job = self.client.get(f"/jobs/{job['id']}").json()
        assert not job["notices"], job["notices"]
        candidates = self.client.get(f"{self.url}/candidates").json()["candidates"]
        return time.perf_counter() - start, candidates

    def bnlearn(self, call: str) -> tuple[float, Graph]:
        """Seconds for the call alone, with R started and the table read, and the `arcs` that it sets."""
        self._table.to_csv(self.file, index=False)
        seconds, arcs = run_bnlearn(f"list(system.time({{ {call} }})[['elapsed']], arcs)", self.file)
        return seconds, Graph.of(self.truth.nodes, map(tuple, arcs))

    def graph_of(self, candidate: dict[str, Any]) -> Graph:
        return Graph.of(self.truth.nodes, [(edge["source"], edge["target"]) for edge in candidate["edges"]])


def row(work: str, peer: str, ours: float, theirs: float, result: str) -> None:
    print(f"| {work} | {peer} | {ours:.2f} | {theirs:.1f} | {theirs / ours:.1f} | {result} |", flush=True)


def tabu(cases: list[Case]) -> None:
    runs = [
        (*case.timed("/discoveries", algorithms=[{"name": "tabu"}]), *case.bnlearn("arcs <- arcs(hc(rows))"))
        for case in cases
    ]
    ours, theirs = median(run[0] for run in runs), median(run[2] for run in runs)
    case, (_, candidates, _, climbed) = cases[0], runs[0]
    found = case.graph_of(candidates[0])
    lower = case.critic.bic(climbed) - case.critic.bic(found)
    result = f"BIC lower by {lower:,.0f}; SHD {shd(found, case.truth)} against {shd(climbed, case.truth)}"
    row(f"`tabu`, {case.size}", "bnlearn's `hc`", ours, theirs, result)


def bootstrap(case: Case) -> None:
    ours, candidates = case.timed("/stability", runs=RUNS)
    runs = RUNS if FULL else 10
    theirs, averaged = case.bnlearn(
        f"arcs <- arcs(averaged.network(boot.strength(rows, R = {runs}, algorithm = 'hc'), 0.5))"
    )
    found = case.graph_of(next(each for each in candidates if each["algorithm"] == "bootstrap"))
    result = f"averaged graph's SHD {shd(found, case.truth)} against {shd(averaged, case.truth)}"
    peer = "`boot.strength`" + ("" if FULL else f", {runs} runs x {RUNS // runs}")
    row(f"{RUNS} bootstraps, {case.size}", peer, ours, theirs * RUNS / runs, result)


def plain_call(options: Algorithm, rows: Floats) -> Any:
    if isinstance(options, IcaLingam):
        return ICALiNGAM(options.seed).fit(rows).adjacency_matrix_.T != 0
    if isinstance(options, Pc):
        return marks_of(pc(rows, options.alpha, show_progress=False).G)
    return marks_of(ges(rows)["G"])


def four_starts(case: Case) -> None:
    ours, candidates = case.timed("/discoveries", algorithms=[options.model_dump() for options in FOUR])
    problem, theirs, results = SearchProblem(case.critic, Knowledge()), 0.0, []
    patience = 600 if FULL else max(10 * ours, 30)
    with threadpool_limits(1):
        rows = in_residual_units(standardised_rows(problem, "The benchmark"))
        for options in FOUR:
            candidate = next(each for each in candidates if each["label"] == options.label)
            result, start = f"SHD {shd(case.graph_of(candidate), case.truth)}", time.perf_counter()
            with suppress(TimeoutError), _stopped_after(patience - theirs):
                marks = plain_call(options, rows)
                # PC can return a cycle, so its pattern is compared after the repair that ours gets.
                plain = checked(problem, SearchResult((problem.pdag(marks),))).pdags[0]
                result += f", {_compared(plain, candidate)}"
            theirs += time.perf_counter() - start
            results.append(f"{options.label}: {result}")
    peer = "the plain calls in turn" + (", stopped" if theirs >= patience else "")
    row(f"four starts, {case.size}", peer, ours, theirs, "; ".join(results))


@contextmanager
def _stopped_after(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, max(seconds, 0.01), 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _compared(plain: Pdag, candidate: dict[str, Any]) -> str:
    edges = {(edge["source"], edge["target"]): edge["undecided"] for edge in candidate["edges"]}
    differing = {pair(*edge) for edge in plain.directed ^ {edge for edge in edges if not edges[edge]}}
    differing |= plain.undirected ^ {pair(*edge) for edge in edges if edges[edge]}
    return f"differs on {len(differing)} pairs" if differing else "the same"


def tenfold(client: httpx.Client, folder: Path) -> None:
    print("\n| Work | Ours (s) | Ten times the rows (s) | Times as long |\n|---|--:|--:|--:|")
    four = [options.model_dump() for options in FOUR]
    for work, variables, algorithms in (
        ("`tabu`", 100, [{"name": "tabu"}]),
        *(("four starts", each, four) for each in (30, 100)),
    ):
        cases = (Case(client, folder, variables, rows) for rows in (ROWS, 10 * ROWS))
        few, many = (case.timed("/discoveries", algorithms=algorithms)[0] for case in cases)
        print(f"| {work}, {variables} variables | {few:.2f} | {many:.2f} | {many / few:.1f} |", flush=True)


def main() -> None:
    with TemporaryDirectory() as folder, running_server() as server, server.client("bench") as client:
        small, large = (Case(client, Path(folder), variables) for variables in (30, 100))
        # The worker loads the libraries in the first seconds after it starts.
        small.timed("/discoveries", algorithms=[{"name": "tabu"}])
        print("| Work | Peer | Ours (s) | Peer (s) | Times faster | Result |\n|---|---|---:|---:|---:|---|")
        tabu([large, *(Case(client, Path(folder), 100) for _ in range(4))])
        bootstrap(small)
        four_starts(small)
        four_starts(large)
        tenfold(client, Path(folder))


if __name__ == "__main__":
    main()
