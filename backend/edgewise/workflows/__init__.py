"""The kinds of job, one to a file, and what runs them.

`workflows/KIND.py` has `run(lab, task)`, which is called in a child process for each task of a job of that
kind. It may return the job's result as a JSON object, and a `Problem` that it raises is shown to the user.

If the file also has `keep(lab, task, found)`, what `run` returns goes to that instead, to be stored. The worker
calls it: a child, at its low priority, would hold SQLite's write lock for long whenever the cores are busy.
"""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from importlib import import_module
from threading import Event
from types import ModuleType
from typing import Any

from edgewise.problems import Problem, Unavailable
from edgewise.queue.child import Limits, call_in_child, preload, stopped_by
from edgewise.services.lab import Lab
from edgewise.services.tasks import Task, claim, finish, is_wanted, note_progress
from edgewise.settings import Settings
from edgewise.tables.scratch import scratch_folder

MOST_ATTEMPTS = 5

logger = logging.getLogger(__name__)


@contextmanager
def running_jobs(lab: Lab, *, warm: bool = True) -> Iterator[None]:
    """Be a worker until the block ends. Unless `warm`, the libraries are loaded only when a job comes."""
    from edgewise.queue.worker import working

    preload(f"{__name__}._preloaded", at_once=warm)
    with working(lab.db, lab.settings.job_slots, partial(_supervise, lab)):
        yield


def _supervise(lab: Lab, task_id: str, stopping: Event) -> None:
    """Whatever leaves the task open here, a stop or an outage, has the patrol enqueue it again."""
    if stopping.is_set() or not (task := claim(lab, task_id)):
        return
    limits = Limits(lab.settings.job_seconds, lab.settings.job_memory_bytes)
    try:
        if task.attempt > MOST_ATTEMPTS:
            detail = f"{task.label} lost its worker or the database {MOST_ATTEMPTS} times. Start it again."
            raise Problem("job_abandoned", detail)
        with scratch_folder() as task.scratch:
            ended = call_in_child(
                partial(_perform, lab.settings, task),
                task.label,
                limits,
                lambda: not stopping.is_set() and is_wanted(lab, task),
                partial(note_progress, lab, task),
            )
            if ended is not None:
                _end(lab, task, ended["returned"])
    except Problem as problem:
        outage = problem.status == Unavailable.status and problem.code.startswith("database_")
        if not outage and not stopping.is_set():
            finish(lab, task, problem=problem)


def _kind_of(task: Task) -> ModuleType:
    return import_module(f"{__name__}.{task.kind}")


def _perform(settings: Settings, task: Task) -> dict[str, Any]:
    tempfile.tempdir = str(task.scratch)
    lab = Lab.of(settings)
    with closing(lab.db):
        return {"returned": _kind_of(task).run(lab, task)}


def _end(lab: Lab, task: Task, returned: dict[str, Any] | None) -> None:
    keep = getattr(_kind_of(task), "keep", finish)
    try:
        keep(lab, task, returned)
    except Problem:
        raise
    except Exception as error:
        logger.exception("A task's result could not be stored")
        raise stopped_by(error, task.label) from error
