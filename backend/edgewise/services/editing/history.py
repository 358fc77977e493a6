"""Reading a session's history, and adding notes to it."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Row, select

from edgewise.causal.graph import Op
from edgewise.causal.loop import Answer
from edgewise.services.editing.links import Link
from edgewise.services.editing.steps import no_such_step
from edgewise.services.inputs import Input
from edgewise.services.lab import Lab
from edgewise.services.session.diffs import ANSWERS, part
from edgewise.services.session.events import announce, last_event_of
from edgewise.services.session.fields import Prose, Step
from edgewise.services.session.members import Member
from edgewise.services.session.scores import Number
from edgewise.services.session.workspace import Workspace, open_workspace
from edgewise.store.models.sessions import EventRow

PAGE = 500


class ScoreThen(BaseModel):
    train: Number
    validation: Number


class Event(BaseModel):
    """Replaying `removed` and `added` from the first event gives the graph, in today's names."""

    number: int
    kind: str
    author: str
    by_model: bool
    at: datetime
    action: int = Field(description="The first of the events that were made together with this one")
    summary: str
    note: str | None = None
    refers_to: int | None = Field(None, description="The step that was undone, restored or annotated")
    added: list[Link] = []
    removed: list[Link] = []
    score: ScoreThen | None = Field(None, description="The score afterwards, on the data of that time")
    op: Op | None = None
    source: str | None = None
    target: str | None = None
    x: str | None = None
    y: str | None = None
    answer: Answer | None = None
    details: dict[str, Any] = {}


class History(BaseModel):
    events: list[Event]


class StepNote(Input):
    step: Step
    note: Prose = Field(min_length=1)


def read_history(lab: Lab, member: Member, after: int = 0, limit: int = PAGE) -> History:
    return _events(lab, member, EventRow.number > after, limit)


def latest_events(lab: Lab, member: Member, count: int) -> History:
    return read_history(lab, member, max(0, last_event_of(lab, member.session_id) - count), count)


def step_with_notes(lab: Lab, member: Member, step: int) -> History:
    is_note = (EventRow.kind == "note") & (EventRow.refers_to == step)
    history = _events(lab, member, (EventRow.number >= step) & ((EventRow.number == step) | is_note), PAGE)
    if not history.events:
        raise no_such_step(step)
    return history


def _events(lab: Lab, member: Member, chosen: ColumnElement[bool], limit: int) -> History:
    query = select(EventRow.__table__).where(EventRow.session_id == member.session_id, chosen)
    with lab.db.reading() as tx:
        rows = tx.execute(query.order_by(EventRow.number).limit(limit)).all()
    # Opened after the events were read, so that it knows of any blindness that covers them.
    workspace = open_workspace(lab, member.session_id)
    return History(events=[event_view(workspace, member, row) for row in rows])


def hidden_from(member: Member, workspace: Workspace, event: Row[Any]) -> bool:
    return workspace.state.blind and event.author_id != member.account.id and bool(part(event.diff, ANSWERS))


def event_view(workspace: Workspace, member: Member, row: Row[Any]) -> Event:
    def links(edges: list[dict[str, Any]]) -> list[Link]:
        name = workspace.names.name
        return [Link(source=name(e["source"]), target=name(e["target"]), kind=e["kind"]) for e in edges]

    changes = part(row.diff, "edges").values()
    fields = row._asdict() | {
        "added": links([after for before, after in changes if before is None]),
        "removed": links([before for before, after in changes if after is None]),
    }
    if hidden_from(member, workspace, row):
        return Event(
            **fields | {"summary": "Answered, hidden while the panel is blind", "note": None, "details": {}}
        )
    named = {key: row.details[key] for key in _NAMED_DETAILS if key in row.details}
    return Event(**fields | named | {"details": {k: v for k, v in row.details.items() if k not in named}})


_NAMED_DETAILS = ("score", "op", "source", "target", "x", "y", "answer")


def annotate(lab: Lab, member: Member, request: StepNote) -> Event:
    with lab.db.writing() as tx:
        if tx.get(EventRow, (member.session_id, request.step)) is None:
            raise no_such_step(request.step)
        number = announce(
            tx,
            member.session_id,
            "note",
            f"Added a note to step {request.step}",
            author=member.account.username,
            author_id=member.account.id,
            note=request.note,
            refers_to=request.step,
        )
    return read_history(lab, member, number - 1, 1).events[0]
