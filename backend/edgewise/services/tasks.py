"""Jobs as workers see them: one attempt at one task, which ends at most once."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, bindparam, select, update
from sqlalchemy.orm import Session as Transaction

from edgewise.problems import Conflict, Problem
from edgewise.queue.child import tell_parent
from edgewise.services.jobs import announce_job
from edgewise.services.lab import Lab
from edgewise.services.people.accounts import Account
from edgewise.store.models.accounts import User
from edgewise.store.models.jobs import JobRow, TaskRow
from edgewise.store.schema import now
from edgewise.study.jobs import OPEN, Status

REPORT_SECONDS = 0.25

_STANDING = select(TaskRow.attempt, TaskRow.status).where(TaskRow.id == bindparam("id"))


class Superseded(Conflict):
    def __init__(self) -> None:
        super().__init__("superseded", "The task has ended, was cancelled, or has gone to another worker.")


@dataclass
class Task:
    """A task starts again from the top if its worker dies, so it should write its results in `finishing`."""

    id: str
    attempt: int
    job_id: str
    kind: str
    label: str
    account: Account
    session_id: str | None
    arguments: dict[str, Any]
    scratch: Path = field(init=False)
    """A folder that the worker lends to the attempt, and deletes however that ends."""
    reported_at: float = 0.0

    @property
    def is_current(self) -> ColumnElement[bool]:
        return (TaskRow.id == self.id) & (TaskRow.attempt == self.attempt) & (TaskRow.status == "running")

    def report(self, progress: float, message: str | None = None, at_once: bool = False) -> None:
        """From the task's child: say how far it is, from 0 to 1. Call it as often as you like."""
        if at_once or time.monotonic() - self.reported_at >= REPORT_SECONDS:
            self.reported_at = time.monotonic()
            tell_parent(progress, message)


def claim(lab: Lab, task_id: str) -> Task | None:
    """Begin a new attempt, which supersedes any other. None if the task has ended."""
    with lab.db.writing() as tx:
        of_task = JobRow.id == select(TaskRow.job_id).where(TaskRow.id == task_id).scalar_subquery()
        job = tx.scalar(select(JobRow).where(of_task).with_for_update())
        row = tx.get(TaskRow, task_id)
        if not job or not row or row.status not in OPEN:
            return None
        job.status = row.status = "running"
        row.attempt += 1
        account = Account.of(tx.get_one(User, job.user_id))
        return Task(row.id, row.attempt, job.id, job.kind, row.label, account, job.session_id, row.arguments)


def is_wanted(lab: Lab, task: Task) -> bool:
    return lab.db.lookup(_STANDING, id=task.id) == (task.attempt, "running")


def came_to_nothing(lab: Lab, task: Task) -> bool:
    """Whether it failed or was cancelled, so that no other attempt will follow."""
    standing = lab.db.lookup(_STANDING, id=task.id)
    return standing is None or standing[1] in ("failed", "cancelled")


def note_progress(lab: Lab, task: Task, progress: float, message: str | None = None) -> None:
    statement = update(TaskRow).where(task.is_current).values(progress=progress, message=message)
    with lab.db.writing(flushed=False) as tx:
        tx.connection().execute(statement)


@contextmanager
def finishing(
    lab: Lab, task: Task, result: dict[str, Any] | None = None, problem: Problem | None = None
) -> Iterator[Transaction]:
    """End the task. What the block writes commits with that, so it is written exactly once, or never."""
    with lab.db.writing() as tx:
        job = tx.get(JobRow, task.job_id, with_for_update=True)
        row = tx.scalar(select(TaskRow).where(task.is_current))
        if not job or not row:
            raise Superseded
        yield tx
        row.status, row.progress, row.message = "failed" if problem else "done", 1.0, None
        if problem:
            row.problem = {"code": problem.code, "detail": problem.detail, "status": problem.status}
        if result is not None:
            job.result = result
        statuses = set(tx.scalars(select(TaskRow.status).where(TaskRow.job_id == job.id)))
        if statuses.isdisjoint(OPEN):
            status: Status = "done" if "done" in statuses else "failed"
            job.status, job.ended_at = status, now()
            announce_job(tx, job, task.account, status)


def finish(
    lab: Lab, task: Task, result: dict[str, Any] | None = None, problem: Problem | None = None
) -> None:
    """End the task, unless it has ended."""
    with suppress(Superseded), finishing(lab, task, result, problem):
        pass
