"""A session's history, and going back in it."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from edgewise.api.access import Editor, Viewer
from edgewise.api.deps import LabDep
from edgewise.services.editing import history, trajectory, undo
from edgewise.services.session.fields import MAX_NUMBER, Revised
from edgewise.services.session.session_view import SessionView

router = APIRouter(prefix="/sessions/{session_id}", tags=["history"])

StepInPath = Annotated[int, Path(ge=1, le=MAX_NUMBER)]


@router.get("/history")
def read(
    lab: LabDep,
    member: Viewer,
    after: Annotated[int, Query(ge=0, le=MAX_NUMBER)] = 0,
    limit: Annotated[int, Query(ge=1, le=history.PAGE)] = history.PAGE,
    last: Annotated[
        int | None, Query(ge=1, le=history.PAGE, description="Give the newest so many instead")
    ] = None,
) -> history.History:
    """Give the events after a number, oldest first. Ask again after the last until none comes."""
    if last is not None:
        return history.latest_events(lab, member, last)
    return history.read_history(lab, member, after, limit)


@router.get("/trajectory")
def read_trajectory(
    lab: LabDep, member: Viewer, limit: Annotated[int, Query(ge=1, le=2000)] = 200, associations: bool = False
) -> trajectory.Trajectory:
    """Score the graph of each of the last steps on the present data."""
    return trajectory.read_trajectory(lab, member, limit, associations)


@router.get("/steps/{step}")
def read_step(lab: LabDep, member: Viewer, step: StepInPath) -> trajectory.StepView:
    """Give the graph as it was after a step, scored on the present data."""
    return trajectory.read_step(lab, member, step)


@router.get("/steps/{step}/events")
def read_step_events(lab: LabDep, member: Viewer, step: StepInPath) -> history.History:
    """Give a step's event, then the notes on it."""
    return history.step_with_notes(lab, member, step)


@router.post("/notes", status_code=201)
def annotate(lab: LabDep, member: Editor, body: history.StepNote) -> history.Event:
    """Add a note to a step."""
    return history.annotate(lab, member, body)


@router.post("/undo")
def undo_last(lab: LabDep, member: Editor, body: Revised) -> SessionView:
    """Take back your own last change, with all that it led to."""
    return undo.step_back_or_forth(lab, member, "undo", body)


@router.post("/redo")
def redo_last(lab: LabDep, member: Editor, body: Revised) -> SessionView:
    """Make again the change that you last took back."""
    return undo.step_back_or_forth(lab, member, "redo", body)


@router.post("/restore")
def restore(lab: LabDep, member: Editor, body: undo.Restore) -> SessionView:
    """Bring back the graph of an earlier step."""
    return undo.restore(lab, member, body)
