"""Each stated limit at its default, just under and far over, on a server whose memory is capped.

Just under must work. Far over must be refused, promptly, with 413, 422 or 429 and a message that gives the limit.
A job's time and memory are tried on a second server with lower limits, since the default is half an hour.
The peak is the server's own: a file is read in a child process, which has the same cap.
"""

import re
import resource
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import httpx
import typer
from httpx import Request

from benchmarks import oversized
from benchmarks.oversized import csv, noise
from benchmarks.server import Server, running_server
from benchmarks.sized_requests import Requests
from edgewise.settings import GB, MB, Settings

DEFAULTS = Settings()
MEMORY_CAP, SECONDS_CAP, REFUSAL_SECONDS = DEFAULTS.job_memory_bytes, 180, 15
JOB_SECONDS, JOB_MEMORY_BYTES = 3, 2 * GB


class Limit(NamedTuple):
    """`request` makes a request of a given size. A refusal must hold `named`. A job may be `awaited`."""

    name: str
    under: int
    over: int
    named: str
    request: Callable[[int], Request]
    awaited: bool = False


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
        Limit("Cells, millions", cells, 4 * cells, "UNPACKED", make.cells),
        Limit(
            "Stata's cells, millions", 66, 400, "UNPACKED", lambda n: make.upload(oversized.stata_cells(n))
        ),
        Limit(
            "A sheet's cells, millions",
            33,
            100,
            "UNPACKED",
            lambda n: make.upload(oversized.workbook_cells(n)),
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
        Limit(
            "Its nodes", 2000, 500_000, "2,000", lambda n: make.preview(" ".join(f"X{i}" for i in range(n)))
        ),
        Limit("Its characters", 4_999_000, 8_000_000, "5,000,000", lambda n: make.preview("a -> b".ljust(n))),
        Limit("Levels", 100, 10_000, "100", make.levels),
        Limit("Columns that levels make", 1980, 29_700, "2,000", make.columns_of_levels),
        Limit("Steps of a lag", 1000, 10**9, "1000", make.lag),
        Limit("Blocks", 100, 10**9, "100", lambda n: make.session(validation={"kind": "blocks", "count": n})),
        Limit("Conditions", 1000, 100_000, "1,000", make.conditions),
        Limit("A note, characters", 10_000, 8_000_000, "10000", lambda n: make.graph(edges=[], note="x" * n)),
        Limit("A comment, characters", 10_000, 8_000_000, "10000", make.comment),
        Limit("A session's name, characters", 200, 8_000_000, "200", make.name),
        Limit("A bundle's session, MB", 63, 1000, "64 MB", make.bundle),
        Limit("Adjustment sets", 10_000, 10**9, "10000", make.adjustment_sets),
        Limit("Points of a trajectory", 2000, 10**9, "2000", make.trajectory),
        Limit("Algorithms in a job", 20, 100_000, "20", make.algorithms),
        # Last, since their jobs go on until the server stops.
        Limit("Runs of a bootstrap", 2000, 10**9, "2000", lambda n: make.post("stability", runs=n)),
        Limit("Open jobs", 50, 500, "50", make.open_jobs),
    ]


def job_limits(make: Requests) -> list[Limit]:
    megabytes = f"{JOB_MEMORY_BYTES // MB:,} MB"
    return [
        Limit(f"A job of {JOB_SECONDS} s, variables", 10, 300, f"{JOB_SECONDS} s", make.search, awaited=True),
        Limit(f"A job of {megabytes}, million cells", 10, 250, megabytes, make.cells),
    ]


def outcome(client: httpx.Client, response: httpx.Response) -> httpx.Response:
    """Wait for a job, and give its failure as a request's refusal."""
    while response.is_success and response.json()["status"] in ("queued", "running"):
        time.sleep(0.1)
        response = client.get(f"/jobs/{response.json()['id']}")
    problem = response.json().get("problem")
    return httpx.Response(problem["status"], json=problem) if problem else response


def attempt(
    server: Server, client: httpx.Client, request: Request, awaited: bool
) -> tuple[httpx.Response, float, int]:
    """The answer, its seconds, and the server's peak memory meanwhile in MB."""
    process = Path(f"/proc/{server.process.pid}")
    (process / "clear_refs").write_text("5")
    start = time.perf_counter()
    try:
        response = outcome(client, client.send(request)) if awaited else client.send(request)
    except httpx.TransportError as error:
        response = httpx.Response(599, text=repr(error))
    seconds = time.perf_counter() - start
    return response, seconds, int((process / "status").read_text().partition("VmHWM:")[2].split()[0]) // 1024


def faults_of(server: Server, listed: Callable[[Requests], list[Limit]], only: str) -> Iterator[str]:
    """Print a row for each limit on the way."""
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    client = server.client("ada")
    client.timeout = httpx.Timeout(SECONDS_CAP)
    for limit in (each for each in listed(Requests(server, client)) if re.match(only, each.name)):
        cells = [limit.name]
        for size in (limit.under, limit.over):
            response, seconds, peak = attempt(server, client, limit.request(size), limit.awaited)
            cells += [f"{size:,}", str(response.status_code), f"{seconds:.2f}", f"{peak:,}"]
            refused = response.status_code in (413, 422, 429) and limit.named in response.json()["detail"]
            if not (response.is_success if size == limit.under else refused and seconds < REFUSAL_SECONDS):
                yield f"{limit.name}, at {size:,}: {response.text[:400]}"
        print(f"| {' | '.join(cells)} |", flush=True)


def main(
    only: Annotated[str, typer.Option(help="Only the limits that start with this pattern.")] = "",
) -> None:
    print("| Limit | Just under | Status | s | Peak, MB | Far over | Status | s | Peak, MB |")
    print("|---|" + "--:|" * 8)
    with running_server() as server:
        faults = list(faults_of(server, limits, only))
    with running_server(job_seconds=JOB_SECONDS, job_memory_bytes=JOB_MEMORY_BYTES) as server:
        faults += faults_of(server, job_limits, only)
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    typer.run(main)
