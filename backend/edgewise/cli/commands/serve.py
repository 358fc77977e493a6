"""`edgewise serve`."""

import socket
from contextlib import nullcontext
from typing import Annotated

import typer

from edgewise.cli.addresses import serving_at
from edgewise.cli.opening import running_lab
from edgewise.cli.stopping import StopRequest
from edgewise.problems import Unavailable
from edgewise.services.people.invitations import first_account_link

app = typer.Typer()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise Unavailable(
            "cannot_listen", f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _local_address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    worker: Annotated[bool, typer.Option(help="Run jobs in this process too.")] = True,
) -> None:
    """Migrate, then serve the API and the page, and run jobs."""
    from edgewise.api.app import create_app
    from edgewise.api.serving import serve_until_stopped
    from edgewise.cli.pooling import running_pool
    from edgewise.workflows import running_jobs

    stop = StopRequest()
    with _listen(host, port) as listener, running_lab(stop) as lab:
        site = lab.settings.public_url or _local_address(listener)
        typer.echo(f"Edgewise is at {site}")
        typer.echo(f"Database: {lab.db.name}")
        if link := first_account_link(lab, site):
            typer.echo(
                f"Create the first account, the administrator's, with this one-time link:\n\n    {link}\n"
            )
        with serving_at(lab, site), running_pool(lab), running_jobs(lab) if worker else nullcontext():
            serve_until_stopped(create_app(lab), listener, stop.is_made)
