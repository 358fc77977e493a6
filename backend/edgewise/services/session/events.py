"""Appending to a session's history, which is numbered without gaps under the lock of the session's row."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Integer, Text, bindparam, delete, func, insert, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session as Transaction

from edgewise.problems import Invalid
from edgewise.services.lab import Lab
from edgewise.services.session.diffs import ANSWERS, Diff, merged, part
from edgewise.services.session.workspace import no_such_session
from edgewise.store.models.sessions import AnswerRow, EventRow, SessionRow
from edgewise.store.schema import now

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
_INSERT = insert(EventRow)
_FORGET = delete(AnswerRow).where(
    AnswerRow.session_id == bindparam("session"), AnswerRow.key == bindparam("answer")
)


def append_events(
    tx: Transaction,
    session_id: str,
    events: list[dict[str, Any]],
    expected_stamp: str | None = None,
    expected_event: int | None = None,
    **columns: Any,
) -> int | None:
    """Store one action's events, its answers and the session's new `columns`, and give its number.

    None, with nothing stored, if the session is not as expected.
    """
    connection = tx.connection()
    expected = {"session": session_id, "expected_stamp": expected_stamp, "expected_event": expected_event}
    last: int | None = connection.scalar(
        _ADVANCE, expected | columns | {"count": len(events), "updated_at": now()}
    )
    if last is None:
        return None
    first = last - len(events) + 1
    place = {"session_id": session_id, "action": first}
    connection.execute(_INSERT, [event | place | {"number": n} for n, event in enumerate(events, first)])
    if answers := part(merged(event["diff"] for event in events), ANSWERS):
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
    tx: Transaction,
    session_id: str,
    kind: str,
    summary: str,
    *,
    author: str,
    author_id: str | None = None,
    details: dict[str, Any] | None = None,
    note: str | None = None,
    refers_to: int | None = None,
    diff: Diff | None = None,
) -> int:
    """Add an event that changes no state, such as a finished job, in the transaction that it tells of.

    Only a session's first event has a `diff`: what the session began with.
    """
    event = {"kind": kind, "summary": summary, "author": author, "author_id": author_id, "note": note}
    facts = {"details": details or {}, "refers_to": refers_to, "diff": diff or {}}
    number = append_events(tx, session_id, [event | facts])
    if number is None:
        raise no_such_session()
    return number


def last_event_of(lab: Lab, session_id: str) -> int:
    with lab.db.reading() as tx:
        return tx.scalar(select(SessionRow.last_event).where(SessionRow.id == session_id)) or 0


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
