"""A whole lab at work, then faults, on both databases. Linux only.

50 users in 10 sessions each edit every 2 s, read what the page reads and watch the events, while discovery jobs
and large uploads follow one another.
"""

import argparse
import random
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from pathlib import Path

import httpx
import numpy as np

from benchmarks import faults
from benchmarks.crowd import Editor, audit, shared_session, table_as_csv, whole_history
from benchmarks.postgres import Postgres, running_postgres
from benchmarks.server import Server, running_server

SESSIONS, USERS_EACH, PAUSE_SECONDS = 10, 5, 2
UPLOAD_ROWS = 200_000


@dataclass
class Crowd:
    """Threads that repeat an action until they are stopped, and what went wrong for them."""

    stop: threading.Event = field(default_factory=threading.Event)
    threads: list[threading.Thread] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    seconds: dict[str, list[float]] = field(default_factory=dict)

    def repeat(self, action: Callable[[], object], name: str = "action") -> None:
        seconds = self.seconds.setdefault(name, [])

        def work() -> None:
            due = time.monotonic() + random.uniform(0, PAUSE_SECONDS)
            while not self.stop.wait(due - time.monotonic()):
                started = time.monotonic()
                due = started + PAUSE_SECONDS
                try:
                    action()
                    seconds.append(time.monotonic() - started)
                except Exception as error:
                    self.errors.append(repr(error))

        self.threads.append(threading.Thread(target=work))
        self.threads[-1].start()

    def disperse(self) -> None:
        self.stop.set()
        for thread in self.threads:
            thread.join()


def act(editor: Editor) -> None:
    editor.edit()
    for view in ("neighbours", "associations"):
        editor.client.get(f"{editor.path}/{view}", params={"limit": 50}).raise_for_status()


def watch(editor: Editor, seen: list[int]) -> None:
    """Collect the events' numbers, up to the note that ends the run."""
    last = False
    with editor.client.stream("GET", f"{editor.path}/events", params={"presence": True}) as stream:
        for line in stream.raise_for_status().iter_lines():
            if line.startswith("id: "):
                seen.append(int(line.removeprefix("id: ")))
            elif '"kind":"note"' in line:
                last = True
            elif not line and last:
                return


def discover(client: httpx.Client, path: str) -> None:
    if (job := faults.ended(client, client.post(f"{path}/discoveries", json={})))["status"] != "done":
        raise AssertionError(job)


def upload(client: httpx.Client, table: bytes) -> None:
    started = client.post(
        "/datasets", files={"file": ("large.csv", BytesIO(table))}, headers={"Prefer": "respond-async"}
    )
    client.delete(f"/datasets/{faults.ended(client, started)['result']['dataset_id']}").raise_for_status()


def resident_mb(server: Server) -> int:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) // 1024


def p95_ms(editors: list[Editor]) -> float:
    """Give the 95th percentile of the edits made since the last call."""
    seconds = [editor.seconds.pop() for editor in editors for _ in range(len(editor.seconds))]
    return float(np.percentile(seconds, 95)) * 1000


def measure(server: Server, postgres: Postgres | None, minutes: float) -> dict[str, str]:
    editors: list[Editor] = []
    for number in range(SESSIONS):
        names = [f"user{number}-{place}" for place in range(USERS_EACH)]
        path, clients = shared_session(server, names, table_as_csv(30, 10_000, seed=number))
        editors += [
            Editor(client, path, random.Random(name)) for name, client in zip(names, clients, strict=True)
        ]
    first, leaders, large = editors[0], editors[::USERS_EACH], table_as_csv(30, UPLOAD_ROWS)
    discover(first.client, first.path)
    for _ in ("warming", "measuring"):
        for editor in editors * 4:
            act(editor)
            time.sleep(0.02)
        idle = p95_ms(editors)

    seen: list[list[int]] = [[] for _ in editors]
    watchers = [
        threading.Thread(target=watch, args=pair, daemon=True) for pair in zip(editors, seen, strict=True)
    ]
    for watcher in watchers:
        watcher.start()
    crowd = Crowd()
    for editor in editors:
        crowd.repeat(partial(act, editor))
    crowd.repeat(partial(discover, first.client, first.path), "Searches")
    crowd.repeat(partial(upload, server.client("uploader"), large), "Uploads")
    memory = []
    for _ in range(4):
        time.sleep(minutes * 15)
        memory.append(resident_mb(server))
    crowd.disperse()
    edits, loaded = sum(len(editor.seconds) for editor in editors), p95_ms(editors)

    for leader in leaders:
        leader.client.post(f"{leader.path}/notes", json={"step": 1, "note": "The end"}).raise_for_status()
    for watcher in watchers:
        watcher.join(30)
    numbers = {
        each.path: [event["number"] for event in whole_history(each.client, each.path)] for each in leaders
    }
    missed = sum(got != numbers[editor.path] for editor, got in zip(editors, seen, strict=True))

    results = {
        "Edits under load": f"{edits:,}",
        "Errors": f"{len(crowd.errors)} {' '.join(crowd.errors[:1])}",
        "Watchers who missed an event": str(missed),
        "Edit, 95th percentile, idle": f"{idle:.1f} ms",
        "Edit, 95th percentile, under load": f"{loaded:.1f} ms ({loaded / idle:.1f} times)",
        "The same with its three reads": f"{np.percentile(crowd.seconds['action'], 95) * 1000:.0f} ms",
        **{
            name: f"{len(crowd.seconds[name])}, of {np.median(crowd.seconds[name]):.1f} s"
            for name in ("Searches", "Uploads")
        },
        "Server's memory after each quarter": f"{', '.join(map(str, memory))} MB",
        "A job's child is killed": faults.kill_a_jobs_child(server, first),
        "Postgres restarts": faults.restart_postgres(postgres, first) if postgres else "",
        "The disk is full": "" if postgres else faults.fill_the_disk(server, first),
    }
    promised = {
        path: [note for e in editors if e.path == path for note in e.acknowledged] for path in numbers
    }
    lost = [fault for each in leaders for fault in audit(each.client, each.path, promised[each.path])]
    return results | {"Lost or repeated, at the end": "; ".join(lost) or "nothing"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=0.5, help="of load on each database")
    minutes = parser.parse_args().minutes
    with running_server() as server:
        on_sqlite = measure(server, None, minutes)
    with running_postgres(durable=True) as postgres, running_server(postgres.url) as server:
        on_postgres = measure(server, postgres, minutes)
    print(f"| {minutes:g} minutes | SQLite | Postgres |\n|---|---|---|")
    for name, result in on_sqlite.items():
        print(f"| {name} | {result} | {on_postgres[name]} |")


if __name__ == "__main__":
    main()
