"""The proposal: what the data and the answers support best."""

from fastapi import APIRouter

from edgewise.api.access import Editor, Viewer
from edgewise.api.deps import LabDep
from edgewise.services.loop import accepting, proposal
from edgewise.services.session.session_view import SessionView

router = APIRouter(prefix="/sessions/{session_id}/proposal", tags=["answers"])


@router.get("")
def read(lab: LabDep, member: Viewer) -> proposal.Proposal:
    """Give the best-supported graph and each edge's probability: from your answers alone while the panel is blind."""
    return proposal.read_proposal(lab, member)


@router.post("/accept")
def accept(lab: LabDep, member: Editor, body: accepting.AcceptedChanges) -> SessionView:
    """Make the proposal's changes to the graph, all or some, as one step."""
    return accepting.accept_proposal(lab, member, body)
