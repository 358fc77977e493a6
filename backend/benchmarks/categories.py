"""All pairs of many categories, through the library, beside bnlearn's `ci.test` on the same pairs and sets.

Each table is a linear Gaussian one with two edges a variable, cut into levels of equal size. bnlearn takes its
default test, and is timed on an even sample of the pairs. Given all parents, its tables of 20 levels would not fit
in memory, so there only we are timed.
"""

import time
import warnings
from math import nan
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import typer

import edgewise
from benchmarks.pgmpy_peer import pair_tests
from benchmarks.studies import Study
from edgewise.causal.graph import Graph
from edgewise.experiments.bnlearn_peer import run_bnlearn

PEER_PAIRS = 100
TURNS = 5
"""On the sparse graphs, whose short times drift with the machine's speed. Times are medians."""


def in_levels(variables: int, levels: int, rows: int) -> Study:
    """Five levels are the points of a scale, and more are names."""
    study = Study.simulated(variables, rows)
    labels = list(range(1, 6)) if levels == 5 else [f"kind {chr(97 + each)}" for each in range(levels)]
    return Study(study.graph, study.table.apply(lambda column: pd.qcut(column, levels, labels).tolist()))


def _first_parents(graph: Graph) -> Graph:
    return Graph.of(graph.nodes, [(parents[0], child) for child, parents in graph.parents.items() if parents])


def our_seconds(table: pd.DataFrame, graph: Graph) -> float:
    study = edgewise.Study(table)
    study.set_graph(graph.sorted_edges)
    start = time.perf_counter()
    study.associations()
    return time.perf_counter() - start


def bnlearn_seconds(table: pd.DataFrame, graph: Graph) -> float:
    tests = pair_tests(graph)
    timed = tests[:: len(tests) // PEER_PAIRS]
    script = (
        "rows[] <- lapply(rows, function(column) factor(column, ordered = is.numeric(column)));"
        "test <- function(t) if (length(t$z)) ci.test(t$x, t$y, unlist(t$z), data = rows) "
        "else ci.test(t$x, t$y, data = rows); system.time(for (t in given) test(t))[['elapsed']]"
    )
    with TemporaryDirectory() as folder:
        table.to_csv(file := Path(folder) / "table.csv", index=False)
        seconds = run_bnlearn(script, file, [{"x": x, "y": y, "z": given} for x, y, given in timed])
    return float(seconds) * len(tests) / len(timed)


def main(rows: int = 5000, tenfold: bool = True) -> None:
    warnings.simplefilter("ignore")
    our_seconds((small := in_levels(4, 5, 200)).table, small.graph)
    print("| Table | Graph | Ours, s | bnlearn, s | Times faster | Ten times the rows, times as long |")
    print("|---|---|--:|--:|--:|--:|")
    for variables, levels in ((100, 5), (30, 20)):
        study = in_levels(variables, levels, rows)
        for name, graph in (
            ("no edges", Graph.of(study.graph.nodes)),
            ("one parent each", _first_parents(study.graph)),
            ("two edges a variable", study.graph),
        ):
            is_dense = graph is study.graph
            peer = (lambda *_: nan) if is_dense and levels > 5 else bnlearn_seconds
            turns = range(1 if is_dense else TURNS)
            ours, theirs = np.median(
                [(our_seconds(study.table, graph), peer(study.table, graph)) for _ in turns], axis=0
            )
            longer = in_levels(variables, levels, 10 * rows).table if tenfold and not is_dense else None
            more = nan if longer is None else our_seconds(longer, graph) / ours
            cells = f"{ours:.2f} | {theirs:.1f} | {theirs / ours:.2g} | {more:.1f}"
            print(f"| {variables} x {rows:,}, {levels} levels | {name} | {cells} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
