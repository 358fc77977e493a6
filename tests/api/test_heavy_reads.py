"""A slow read stops when nobody waits for it, and never holds up health, edits or other people."""

import socket
import threading
import time
from contextlib import ExitStack, contextmanager

import httpx
import numpy as np
import pandas as pd
import pytest
import uvicorn

from edgewise.api import serving, threads
from edgewise.api.app import create_app
from edgewise.causal.critic import Critic
from edgewise.causal.graph import Graph
from edgewise.checkpoints import Abandoned, checkpoint, supervised_by
from tests.discovery.searching import mixed_rows
from tests.jobs import until
from tests.sessions import Session, ok, start


class EndlessWork:
    def __init__(self):
        self.begun, self.stopped, self.over = [], [], threading.Event()

    def __call__(self, *_):
        self.begun.append(True)
        try:
            while not self.over.is_set():
                checkpoint()
                time.sleep(0.01)
        finally:
            self.stopped.append(True)


@pytest.fixture
def endless(monkeypatch):
    """Makes the associations of any session take for ever."""
    work = EndlessWork()
    monkeypatch.setattr(Critic, "associations", work)
    return work


@pytest.fixture
def web_server(lab, monkeypatch):
    """A real server in this process, since only a socket can be dropped."""
    monkeypatch.setattr(serving, "READS_GRACE_SECONDS", 0)
    return serving.StoppingServer(uvicorn.Config(create_app(lab), log_config=None), lambda: False)


@pytest.fixture
def address(web_server, endless):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=web_server.run, args=([listener],))
        thread.start()
        try:
            yield listener.getsockname()
        finally:
            web_server.should_exit = True
            endless.over.set()
            thread.join()


def client_at(address, user):
    url = "http://{}:{}/api/v1".format(*address)
    return httpx.Client(base_url=url, headers=user.headers, timeout=60, trust_env=False)


@contextmanager
def asking(address, session, route="GET /associations"):
    """Send a request, and hang up when the block ends."""
    method, path = route.split()
    authorization = session.client.headers["Authorization"]
    request = f"{method} /api/v1{session.url}{path} HTTP/1.1\r\nHost: lab\r\nAuthorization: {authorization}"
    with socket.create_connection(address) as connection:
        connection.sendall(f"{request}\r\n\r\n".encode())
        yield


def test_piled_up_reads_leave_room_for_everything_else_and_end_with_their_listeners(
    api, sign_in, address, endless
):
    session = start(api, "a -> b")
    colleagues = session.shared_with(sign_in("bea"))
    with ExitStack() as stack:
        for _ in range(60):
            stack.enter_context(asking(address, session))
        until(lambda: len(endless.begun) == threads.THREADS_A_ROUTE)
        ada = stack.enter_context(client_at(address, api))
        ok(ada.get("/health"))
        ok(Session(ada, session.id).edit("add", "a", "b"))
        assert ok(ada.get(session.url))["revision"] == 1
        assert (len(endless.begun), endless.stopped) == (threads.THREADS_A_ROUTE, [])

        stack.enter_context(asking(address, colleagues))
        until(lambda: len(endless.begun) == threads.THREADS_A_ROUTE + 1)
    until(lambda: len(endless.stopped) == len(endless.begun))
    assert len(endless.begun) < 30, "Those that were dropped while they waited must never begin."


def test_one_users_slow_writes_leave_threads_for_others(api, sign_in, address, endless, monkeypatch):
    monkeypatch.setattr("edgewise.services.together.comments.delete_comment", endless)
    session, bea = start(api, "a -> b"), sign_in("bea")
    session.shared_with(bea)
    with ExitStack() as stack, client_at(address, bea) as served:
        for _ in range(60):
            stack.enter_context(asking(address, session, "DELETE /comments/1"))
        until(lambda: len(endless.begun) >= threads.THREADS_A_USER)
        ok(Session(served, session.id).edit("add", "a", "b"))
        assert len(endless.begun) == threads.THREADS_A_USER


def test_a_stop_ends_the_reads_that_somebody_still_waits_for(api, web_server, address, endless):
    with asking(address, start(api, "a -> b")):
        until(lambda: endless.begun)
        web_server.should_exit = True
        until(lambda: endless.stopped)


def test_tests_on_categories_can_be_abandoned_and_taken_up_again():
    sample = mixed_rows(300)
    graph, critic, turns = Graph.of(sample.names), Critic.of(sample), iter(range(3))

    def give_up_soon():
        if next(turns, None) is None:
            raise Abandoned

    with pytest.raises(Abandoned), supervised_by(give_up_soon):
        critic.associations(graph)
    assert critic.associations(graph).tau == Critic.of(sample).associations(graph).tau


def test_a_long_list_comes_in_parts_that_end_in_the_whole(api):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.choice(list("pqr"), (300, 5)), columns=list("abcde"))
    table["e"] = table.d.where(rng.random(300) < 0.7, table.e)
    parts, session = [], start(api, table)
    while not parts or parts[-1]["n_pending"]:
        parts.append(session.get("/associations", within=0))
    assert [part["n_pending"] for part in parts] == list(range(9, -1, -1))
    assert [(each["x"], each["y"]) for each in parts[0]["non_adjacent"]] == [("d", "e")]
    assert not any(part["notices"] for part in parts)
    whole = start(api, table).get("/associations")
    assert parts[-1] == whole
