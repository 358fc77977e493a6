"""The server behind `Study.open`. It runs in the study's folder, and answers its parent a line at a time."""

import json
import os
import pickle
import socket
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import TextIO

from edgewise.api.app import create_app
from edgewise.api.one_time_links import OneTimeLinks
from edgewise.api.serving import serve_until_stopped
from edgewise.cli.opening import running_lab
from edgewise.cli.stopping import StopRequest
from edgewise.problems import NotFound
from edgewise.services.handing_over import hand_back, take_in
from edgewise.services.people.tokens import TokenRequest, create_token
from edgewise.study.handover import HANDED_BACK, HANDED_OVER
from edgewise.workflows import running_jobs


def _answer_parent(answers: Mapping[str, Callable[[], str]], parent: TextIO, stop: StopRequest) -> None:
    try:
        for line in sys.stdin:
            print(answers[line.strip()](), file=parent, flush=True)
    finally:
        stop.make()


def main() -> None:
    # Nothing else that prints may be taken for an answer.
    parent = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    folder = Path.cwd()
    study = pickle.loads((folder / HANDED_OVER).read_bytes())
    stop = StopRequest()
    with socket.create_server(("127.0.0.1", 0)) as listener, running_lab(stop) as lab:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        account, app, url = (
            take_in(lab, study),
            create_app(lab),
            f"http://127.0.0.1:{listener.getsockname()[1]}",
        )
        ours, browsers = (
            create_token(lab, account, TokenRequest(name=name)).token for name in ("Notebook", "Page")
        )

        def close() -> str:
            back = study
            # A study that was deleted in the page goes back as it came.
            with suppress(NotFound):
                back = hand_back(lab, account, study, folder)
            (folder / HANDED_BACK).write_bytes(pickle.dumps(back))
            return "closed"

        answers = {
            "address": lambda: json.dumps({"url": url, "token": ours}),
            "link": OneTimeLinks(app, url, browsers, study.id).new,
            "close": close,
        }
        Thread(target=_answer_parent, args=(answers, parent, stop), daemon=True).start()
        with running_jobs(lab, warm=False):
            serve_until_stopped(app, listener, stop.is_made)


if __name__ == "__main__":
    main()
