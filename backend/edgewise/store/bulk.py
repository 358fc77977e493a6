"""Writing many large rows, a transaction each, at a pace that leaves the disk to those who are editing."""

import time
from collections.abc import Iterable
from datetime import timedelta
from math import inf
from typing import Any

from sqlalchemy import Executable, bindparam, select

from edgewise.store.database import Database
from edgewise.store.models.sessions import SessionRow
from edgewise.store.schema import now

LATELY = timedelta(seconds=1)
ROWS_SETTLED = 8
LONGEST_REST_SECONDS = 0.03

_CHANGED = select(SessionRow.id).where(SessionRow.updated_at > bindparam("since")).limit(1)


def write_in_bulk(db: Database, statement: Executable, rows: Iterable[dict[str, Any]]) -> None:
    """Run at full speed, but rest two thirds of the time while any session changes, through any server."""
    asked_at, giving_way, started = -inf, False, time.monotonic()
    for count, row in enumerate(rows, 1):
        with db.writing(flushed=False) as tx:
            tx.connection().execute(statement, row)
        if started - asked_at > LATELY.total_seconds() / 4:
            asked_at, giving_way = started, bool(db.rows(_CHANGED, since=now() - LATELY))
        if giving_way or count % ROWS_SETTLED == 0:
            db.settle()
        if giving_way:
            time.sleep(min(2 * (time.monotonic() - started), LONGEST_REST_SECONDS))
        started = time.monotonic()
