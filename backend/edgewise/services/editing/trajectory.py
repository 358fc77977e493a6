"""The scores of every step, all under the session's present data."""

from collections.abc import Generator
from contextlib import closing
from datetime import datetime
from itertools import groupby, islice
from threading import Lock

from cachetools import LRUCache, cached
from pydantic import BaseModel, Field
from sqlalchemy import select

from edgewise.services.editing.links import Link
from edgewise.services.editing.steps import state_at, with_graph_of
from edgewise.services.editing.undo import next_step
from edgewise.services.lab import Lab
from edgewise.services.session.diffs import applied, inverse, merged, part
from edgewise.services.session.members import Member
from edgewise.services.session.scores import Number, ScoreView
from edgewise.services.session.state import State
from edgewise.services.session.workspace import Workspace, no_such_session, open_workspace
from edgewise.store.models.sessions import EventRow, SessionRow


class Point(BaseModel):
    """`step` is the first event of the action that made this graph. The last three need `associations=true`."""

    step: int
    n_edges: int
    score: ScoreView
    tau: Number = None
    log_likelihood: Number = None
    rmsea: Number = None


class Trajectory(BaseModel):
    points: list[Point]
    earlier: bool = Field(description="Whether there are steps before the first point")
    undo: int | None = Field(description="The step that this user's undo would take back")
    redo: int | None


class StepView(BaseModel):
    step: int
    edges: list[Link]
    latent: list[str]
    score: ScoreView


def read_trajectory(lab: Lab, member: Member, limit: int, associations: bool) -> Trajectory:
    """A point for the start and for each of the last `limit` actions that changed the graph."""
    workspace = open_workspace(lab, member.session_id)
    with closing(_graphs_backwards(lab, member.session_id)) as backwards:
        graphs = list(islice(backwards, limit + 1))
    points = [_point(workspace, *graph, associations) for graph in reversed(graphs[:limit])]
    undo, redo = next_step(lab, member, "undo"), next_step(lab, member, "redo")
    return Trajectory(points=points, earlier=len(graphs) > limit, undo=undo, redo=redo)


def read_step(lab: Lab, member: Member, step: int) -> StepView:
    then = with_graph_of(open_workspace(lab, member.session_id), state_at(lab, member.session_id, step))
    edges = [Link(source=x, target=y, kind=kind) for x, y, kind in then.edges]
    return StepView(step=step, edges=edges, latent=sorted(then.graph.latent), score=then.score)


def _graphs_backwards(lab: Lab, session_id: str) -> Generator[tuple[int, datetime, State], None, None]:
    query = select(EventRow.action, EventRow.at, EventRow.diff).where(EventRow.session_id == session_id)
    with lab.db.reading() as tx:
        stored = tx.scalar(select(SessionRow.state).where(SessionRow.id == session_id))
        if stored is None:
            raise no_such_session()
        state = State.model_validate_json(stored)
        events = tx.execute(query.order_by(EventRow.number.desc()).execution_options(yield_per=200))
        for action, latest_first in groupby(events, key=lambda row: row.action):
            rows = list(latest_first)
            diff = merged(row.diff for row in reversed(rows))
            if action == 1 or any(None in change for change in part(diff, "edges").values()):
                yield action, rows[0].at, state
            state = applied(state, inverse(diff))


def _point_key(
    workspace: Workspace, step: int, at: datetime, _: State, associations: bool
) -> tuple[object, ...]:
    return workspace.id, step, at, workspace.has_data and workspace.analysis.key, associations


@cached(LRUCache(50_000), key=_point_key, lock=Lock())
def _point(workspace: Workspace, step: int, at: datetime, state: State, associations: bool) -> Point:
    then = with_graph_of(workspace, state)
    point = {"step": step, "n_edges": len(then.edges), "score": then.score}
    if associations and then.has_data:
        found = then.critic.associations(then.graph)
        point |= {"tau": found.tau, "log_likelihood": found.log_likelihood, "rmsea": found.rmsea}
    return Point.model_validate(point)
