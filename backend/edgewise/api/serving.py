"""Running the application under uvicorn."""

import asyncio
import gc
import socket
import sys
from collections.abc import Callable
from importlib import import_module
from threading import Thread
from typing import cast

import uvicorn
from fastapi import FastAPI
from threadpoolctl import threadpool_limits

from edgewise.api.request_kinds import Kind, RequestKinds
from edgewise.causal.posterior.inference import load_kernel
from edgewise.services.lab import Lab

_GRACE_SECONDS = 10
READS_GRACE_SECONDS = 5
_LOADED_EARLY = ("pandas", "edgewise.tables.reading", "edgewise.tables.stored")


class StoppingServer(uvicorn.Server):
    """At a stop, changes get to finish. An event stream never would, and a read may take minutes."""

    def __init__(self, config: uvicorn.Config, is_stopped: Callable[[], bool]) -> None:
        super().__init__(config)
        self._is_stopped = is_stopped

    async def on_tick(self, counter: int) -> bool:
        return self._is_stopped() or await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._hang_up_on("stream")
        asyncio.get_running_loop().call_later(READS_GRACE_SECONDS, self._hang_up_on, "read")
        await super().shutdown(sockets)

    def _hang_up_on(self, kind: Kind) -> None:
        kind_of = RequestKinds(cast(FastAPI, self.config.app).routes)
        for connection in list(self.server_state.connections):
            if (cycle := getattr(connection, "cycle", None)) and kind_of(cycle.scope) == kind:
                connection.transport.close()


def _warm_up(lab: Lab) -> None:
    """Load what a first upload needs. With no pool, a first question is worked out here too."""
    if not lab.pool.is_running:
        load_kernel()
    for module in _LOADED_EARLY:
        import_module(module)
    # What is loaded by now lives for ever. Walking it at each full collection would stall an edit.
    gc.freeze()


def serve_until_stopped(app: FastAPI, listener: socket.socket, is_stopped: Callable[[], bool]) -> None:
    """Serve until a signal comes, or `is_stopped` says so."""
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        forwarded_allow_ips=app.state.lab.settings.trusted_proxies,
        # Longer than nginx keeps an idle connection, so that it never reuses one that we are closing.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    # An edit gives up the GIL at each query, and by default would wait 5 ms for it whenever another thread computes.
    sys.setswitchinterval(0.0002)
    # The matrices here are small, and BLAS's threads would spin on the cores that the pool needs.
    threadpool_limits(1)
    Thread(target=_warm_up, args=(app.state.lab,), name="warm-up", daemon=True).start()
    StoppingServer(config, is_stopped).run([listener])
