"""The one way in which a session changes: events and the state after them, committed together.

A change is worked out with no lock held, and commits only if the session is still at the revision that it
was made on. So a slow test or a large table never holds up anybody else's edit.
"""

from collections.abc import Callable
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session as Transaction

from edgewise.services.lab import Lab
from edgewise.services.session.callers import LabCaller
from edgewise.services.session.events import append_events, dataset_in_place, nudge
from edgewise.services.session.journals import StoredJournal
from edgewise.services.session.members import Member, require_still
from edgewise.services.session.snapshots import Stamped, open_snapshot, open_stamped, remember
from edgewise.store.models.sessions import SessionRow
from edgewise.store.schema import new_id
from edgewise.study.draft import Draft, StaleRevision, numbered

MAX_ATTEMPTS = 100


def changed(
    lab: Lab,
    member: Member,
    act: Callable[[Draft], None],
    base_revision: int | None = None,
    *,
    reads_answers: bool = False,
    model: str | None = None,
    consent: str | None = None,
    opened: Stamped | None = None,
) -> Draft:
    """Commit what `act` records, or nothing. With no base revision, work it out again if somebody came first.

    `opened` is the session as this request has just read it.
    """
    for _ in range(MAX_ATTEMPTS if base_revision is None else 1):
        last_event = StoredJournal(lab, member.session_id).last_event() if reads_answers else None
        # The state must be no older than that event.
        before, stamp = opened if opened and not reads_answers else open_stamped(lab, member.session_id)
        opened = None
        draft = Draft(before, LabCaller(lab, member), model)
        draft.require_revision(base_revision)
        act(draft)
        draft.conclude()
        if consent is not None:
            draft.require_consent(consent)
        if not (draft.events or draft.positions) or _commit(lab, member, draft, stamp, last_event):
            return draft
    raise StaleRevision(open_snapshot(lab, member.session_id).revision)


def _commit(lab: Lab, member: Member, draft: Draft, stamp: str, last_event: int | None) -> bool:
    after, columns = draft.snapshot, dict[str, Any]()
    if draft.changes_state:
        columns = {"revision": after.revision, "stamp": new_id(), "state": after.state.model_dump_json()}
        # Setting the dataset, even to itself, writes a page of its index.
        repeated = {name: getattr(after.state, name) for name in ("name", "dataset_id")}
        columns |= {name: new for name, new in repeated.items() if new != getattr(draft.before.state, name)}
    with dataset_in_place(), lab.db.writing() as tx:
        if draft.events:
            if (first := append_events(tx, after.id, draft.events, stamp, last_event, **columns)) is None:
                return False
            draft.events = numbered(draft.events, first)
        if draft.positions:
            _move(tx, after.id, draft.positions)
        require_still(tx, member)
    if draft.changes_state:
        remember(lab, Stamped(after, columns["stamp"]))
    return True


def _move(tx: Transaction, session_id: str, moved: dict[str, list[float] | None]) -> None:
    nudge(tx, session_id)
    stored = tx.scalar(select(SessionRow.positions).filter_by(id=session_id)) or {}
    placed = {id: at for id, at in (stored | moved).items() if at}
    tx.execute(update(SessionRow).filter_by(id=session_id).values(positions=placed))
