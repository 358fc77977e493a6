"""A fork is a new session that starts from another as it was at one step."""

from contextlib import suppress

from pydantic import Field
from sqlalchemy import select

from edgewise.problems import NotFound, Notice
from edgewise.services.data.datasets import require_dataset
from edgewise.services.editing.steps import changes_since, with_graph_of
from edgewise.services.inputs import Input
from edgewise.services.lab import Lab
from edgewise.services.people.accounts import Account
from edgewise.services.session.diffs import ANSWERS, applied, diff_between, inverse, part
from edgewise.services.session.events import announce, dataset_in_place, last_event_of
from edgewise.services.session.fields import Step, Title
from edgewise.services.session.members import Member
from edgewise.services.session.session_view import SessionView, view_of
from edgewise.services.session.sessions import insert_session
from edgewise.services.session.state import State
from edgewise.services.session.workspace import Workspace
from edgewise.store.models.sessions import AnswerRow, SessionRow
from edgewise.store.schema import new_id


class NewFork(Input):
    name: Title | None = None
    step: Step | None = Field(None, description="Default: the latest")


def fork(lab: Lab, member: Member, request: NewFork) -> SessionView:
    """It takes the data, the knowledge, the graph, the layout and the answers that the member may see."""
    step, account = request.step or last_event_of(lab, member.session_id), member.account
    with lab.db.reading() as tx:
        positions = tx.scalar(select(SessionRow.positions).where(SessionRow.id == member.session_id))
        answers = {
            row.key: row.content
            for row in tx.scalars(select(AnswerRow).filter_by(session_id=member.session_id))
        }
    present, since = changes_since(lab, member.session_id, step)
    answers |= {key: before for key, (before, _) in part(since, ANSWERS).items()}
    owner, state, remarks = Member(new_id(), account, "owner"), applied(present, inverse(since)), []
    if (
        state.dataset_id
        and state.dataset_id != present.dataset_id
        and not _may_use(lab, account, state.dataset_id)
    ):
        state = with_graph_of(Workspace(lab, owner.session_id, 0, present), state).state
        message = "That step's table is deleted or not shared with you, so the fork has the present data and knowledge."
        remarks.append(Notice("present_data", message))
    state = state.but(name=request.name or f"{present.name[:190]} (fork)", blind=False)
    forked = Workspace(lab, owner.session_id, 0, state)
    forked.knowledge.check_obeyed_by(forked.graph)
    view = view_of(forked, owner, remarks)
    diff = diff_between(State(name=state.name), state) | {
        f"{ANSWERS}/{key}": [None, content]
        for key, content in answers.items()
        if content and (not present.blind or content["voice"] == account.id)
    }
    with dataset_in_place(), lab.db.writing() as tx:
        insert_session(tx, owner, state, forked_from=member.session_id, positions=positions)
        summary = f"Forked from {present.name} at step {step}"
        announce(
            tx, owner.session_id, "created", summary, author=account.username, author_id=account.id, diff=diff
        )
    return view


def _may_use(lab: Lab, account: Account, dataset_id: str) -> bool:
    """Membership opens the session's present table, not one that was replaced, perhaps to be rid of a secret."""
    with suppress(NotFound):
        require_dataset(lab, account, dataset_id)
        return True
    return False
