"""Appending to a session's history, which is numbered without gaps under the lock of the session's row."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Integer, Text, bindparam, delete, func, insert, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session as Transaction

from edgewise.problems import Invalid
from edgewise.services.people.accounts import Account
from edgewise.services.session.journals import no_such_session
from edgewise.store.driver import execute
from edgewise.store.models.sessions import AnswerRow, EventRow, SessionRow
from edgewise.store.schema import now
from edgewise.study.diffs import ANSWERS, merged, part
from edgewise.study.draft import numbered
from edgewise.study.journal import Json, StoredEvent

# Built once: building them anew would be a fifth of an edit's time.
_ADVANCE = (
    update(SessionRow)
    .where(
        SessionRow.id == bindparam("session"),
        SessionRow.stamp == func.coalesce(bindparam("expected_stamp", type_=Text), SessionRow.stamp),
        SessionRow.last_event
        == func.coalesce(bindparam("expected_event", type_=Integer), SessionRow.last_event),
    )
    .values(last_event=SessionRow.last_event + bindparam("count"))
    .returning(SessionRow.last_event)
)
_NUDGE = update(SessionRow).where(SessionRow.id == bindparam("session")).values(pulse=SessionRow.pulse + 1)
_INSERT = insert(EventRow).inline()
_FORGET = delete(AnswerRow).where(
    AnswerRow.session_id == bindparam("session"), AnswerRow.key == bindparam("answer")
)


def append_events(
    tx: Transaction,
    session_id: str,
    events: list[StoredEvent],
    expected_stamp: str | None = None,
    expected_event: int | None = None,
    **columns: Any,
) -> int | None:
    """Store one action's events, its answers and the session's new `columns`, and give its number.

    None, with nothing stored, if the session is not as expected.
    """
    expected = {"session": session_id, "expected_stamp": expected_stamp, "expected_event": expected_event}
    if not (advanced := execute(tx, _ADVANCE, **expected, **columns, count=len(events), updated_at=now())):
        return None
    first: int = advanced[0][0] - len(events) + 1
    for event in numbered(events, first):
        execute(tx, _INSERT, **event._asdict(), session_id=session_id)
    if answers := part(merged(event.diff for event in events), ANSWERS):
        connection = tx.connection()
        connection.execute(_FORGET, [{"session": session_id, "answer": key} for key in answers])
        rows = [
            {"session_id": session_id, "key": key, "number": first, "content": content}
            for key, (_, content) in answers.items()
            if content is not None
        ]
        if rows:
            connection.execute(insert(AnswerRow), rows)
    return first


def announce(
    tx: Transaction, session_id: str, kind: str, summary: str, author: Account, details: Json | None = None
) -> int:
    """Add an event that changes no state, such as a finished job, in the transaction that it tells of."""
    event = StoredEvent(0, 0, now(), kind, summary, author.username, author.id, details or {}, {})
    number = append_events(tx, session_id, [event])
    if number is None:
        raise no_such_session()
    return number


def nudge(tx: Transaction, session_id: str) -> None:
    """Wake the session's watchers for something that is not in the history. Takes the session's lock."""
    tx.connection().execute(_NUDGE, {"session": session_id})


@contextmanager
def dataset_in_place() -> Iterator[None]:
    """An earlier step, or a change under way, may name a dataset that its owner has since deleted."""
    try:
        yield
    except IntegrityError:
        raise Invalid("dataset_deleted", "That dataset has been deleted. Upload the file again.") from None
