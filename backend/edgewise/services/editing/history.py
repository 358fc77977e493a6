"""Reading a session's history, and the session as it was at any step."""

from datetime import datetime
from itertools import pairwise
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Row, select

from edgewise.causal.graph import Op
from edgewise.causal.loop import Answer
from edgewise.problems import Invalid
from edgewise.services.inputs import Input
from edgewise.services.lab import Lab
from edgewise.services.session.diffs import ANSWERS, Diff, applied, inverse, merged, part
from edgewise.services.session.events import announce, last_event_of
from edgewise.services.session.fields import Prose, Step
from edgewise.services.session.members import Member
from edgewise.services.session.scores import Number
from edgewise.services.session.state import EdgeKind, State
from edgewise.services.session.workspace import Workspace, open_workspace
from edgewise.store.models.sessions import EventRow, SessionRow

PAGE = 500


class Link(BaseModel):
    source: str
    target: str
    kind: EdgeKind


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
        raise _no_such_step(step)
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
            raise _no_such_step(request.step)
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


def changes_since(lab: Lab, session_id: str, step: int) -> tuple[State, Diff]:
    """The present state, and all that has changed since the action that `step` is part of."""
    of_session = EventRow.session_id == session_id
    with lab.db.reading() as tx:
        state = tx.scalar(select(SessionRow.state).where(SessionRow.id == session_id))
        action = tx.scalar(select(EventRow.action).where(of_session, EventRow.number == step))
        if state is None or action is None:
            raise _no_such_step(step)
        later = select(EventRow.diff).where(of_session, EventRow.number > step, EventRow.action > action)
        return State.model_validate_json(state), merged(tx.scalars(later.order_by(EventRow.number)))


def state_at(lab: Lab, session_id: str, step: int) -> State:
    state, since = changes_since(lab, session_id, step)
    return applied(state, inverse(since))


def with_graph_of(workspace: Workspace, earlier: State) -> Workspace:
    """Today's data and names, with the edges and the drawn variables of an earlier state."""
    variables = dict(workspace.state.variables)
    taken = {node.name for node in variables.values() if node.present}
    for id, node in earlier.variables.items():
        drawable = node.present and (node.latent or not workspace.has_data)
        if drawable and id not in workspace.names.present and node.name not in taken:
            variables[id] = node
    then = workspace.at(workspace.state.but(edges=earlier.edges, variables=variables))
    # Edges that were waiting for a variable at the time may close a cycle now that it is back.
    while cycle := then.graph.cycle():
        waiting = (
            (x, y)
            for x, y in pairwise(cycle)
            if not all(earlier.variables[then.names.id(name)].present for name in (x, y))
        )
        then = then.at(then.state_with(then.graph.changed(remove=[next(waiting)]), "drawn", ""))
    return then


def _no_such_step(step: int) -> Invalid:
    return Invalid("no_such_step", f"The history has no step {step}. Steps are the numbers of its events.")
