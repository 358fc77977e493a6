"""Packing a session, as far as the member may see it."""

from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import Row, select

from edgewise.problems import Notice
from edgewise.services.data.dataset_library import StoredUpload, stored_upload
from edgewise.services.editing.history import event_view, hidden_from
from edgewise.services.exchange.bundles import (
    SESSION_FILE,
    TABLE_FILE,
    Bundle,
    BundledComment,
    BundledEvent,
    BundledTable,
)
from edgewise.services.lab import Lab
from edgewise.services.loop.answers import all_answers
from edgewise.services.session.diffs import ANSWERS
from edgewise.services.session.members import Member
from edgewise.services.session.state import State
from edgewise.services.session.workspace import Workspace, no_such_session
from edgewise.store.models.sessions import CommentRow, EventRow, SessionRow

_CHUNK = 2**20


def pack_session(lab: Lab, member: Member, *, with_data: bool) -> tuple[Iterator[bytes], list[Notice]]:
    id = member.session_id
    with lab.db.reading() as tx:
        row = tx.get(SessionRow, id)
        events = tx.execute(select(EventRow.__table__).filter_by(session_id=id).order_by("number")).all()
        comments = tx.scalars(select(CommentRow).filter_by(session_id=id).order_by(CommentRow.at)).all()
    if row is None:
        raise no_such_session()
    workspace = Workspace(lab, id, row.revision, State.model_validate_json(row.state))
    upload = stored_upload(lab, member.account, row.dataset_id) if with_data and row.dataset_id else None
    blind_answers = all_answers(workspace) if workspace.state.blind else []
    bundle = Bundle(
        answers_left_out=sum(given.voice != member.account.id for given in blind_answers),
        state=workspace.state,
        positions=row.positions,
        events=[_as_seen(workspace, member, event) for event in events],
        comments=[BundledComment.model_validate(comment, from_attributes=True) for comment in comments],
        table=BundledTable(filename=upload.filename, options=upload.options) if upload else None,
    )
    return _zipped(bundle, upload), bundle.notices


def _as_seen(workspace: Workspace, member: Member, row: Row[Any]) -> BundledEvent:
    fields = {name: getattr(row, name) for name in BundledEvent.model_fields}
    if workspace.state.blind:
        own = f"{ANSWERS}/{member.account.id}/"
        fields["diff"] = {
            path: change
            for path, change in row.diff.items()
            if path.startswith(own) or not path.startswith(ANSWERS)
        }
    if hidden_from(member, workspace, row):
        fields |= event_view(workspace, member, row).model_dump(include={"summary", "note", "details"})
    return BundledEvent(**fields)


def _zipped(bundle: Bundle, upload: StoredUpload | None) -> Iterator[bytes]:
    with TemporaryFile() as file:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(SESSION_FILE, bundle.model_dump_json())
            if upload:
                with archive.open(TABLE_FILE, "w", force_zip64=True) as table:
                    table.writelines(upload.chunks)
        file.seek(0)
        yield from iter(lambda: file.read(_CHUNK), b"")
