"""`edgewise worker`."""

import typer

from edgewise.cli.opening import running_lab
from edgewise.cli.stopping import StopRequest

app = typer.Typer()


@app.command()
def worker() -> None:
    """Run jobs only. Any number of workers can share one Postgres."""
    from edgewise.workflows import running_jobs

    stop = StopRequest()
    with running_lab(stop) as lab, running_jobs(lab):
        typer.echo("Edgewise is waiting for jobs.")
        typer.echo(f"Database: {lab.db.name}")
        stop.wait()
