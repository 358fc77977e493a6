"""Carrying out one of the engine's operations on a stored session."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from edgewise.operations import operation_named
from edgewise.operations.table import Operation, written
from edgewise.services.jobs import start_job
from edgewise.services.lab import Lab
from edgewise.services.session.callers import LabCaller
from edgewise.services.session.changes import changed
from edgewise.services.session.members import Member
from edgewise.services.session.snapshots import Stamped, open_stamped
from edgewise.study.exchange.exports import Export
from edgewise.study.jobs import Plan


def perform(
    lab: Lab, member: Member, operation: Operation, arguments: Mapping[str, Any], consent: str | None = None
) -> bytes | Export:
    """Give JSON or a file. A session's heavy work all goes to one process of the pool, which has its caches."""
    call = partial(_perform, lab, member, operation.name, arguments, consent)
    opened = None if operation.quick is False else open_stamped(lab, member.session_id)
    if opened and operation.is_quick(opened.snapshot, arguments):
        return call(opened)
    return lab.pool.run(call, home=member.session_id)


def _perform(
    lab: Lab,
    member: Member,
    name: str,
    arguments: Mapping[str, Any],
    consent: str | None,
    opened: Stamped | None = None,
) -> bytes | Export:
    operation = operation_named(name)
    if operation.answer:
        act, base_revision = (
            partial(operation.change, arguments=arguments),
            operation.base_revision(arguments),
        )
        answer = operation.answer(
            changed(
                lab,
                member,
                act,
                base_revision,
                reads_answers=operation.reads_answers,
                consent=consent,
                opened=opened,
            )
        )
    else:
        snapshot = (opened or open_stamped(lab, member.session_id)).snapshot
        answer = operation.read(snapshot, LabCaller(lab, member), arguments)
    if isinstance(answer, Plan):
        answer = start_job(lab, member.account, answer, member.session_id)
    return answer if isinstance(answer, Export) else written(answer)
