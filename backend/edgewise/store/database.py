"""Transactions and lookups, alike on SQLite and Postgres."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Select, func, select
from sqlalchemy.orm import Session

from edgewise.store.driver import execute_on
from edgewise.store.engines import engine_for, name_of
from edgewise.store.outages import reporting_outages
from edgewise.store.schema import all_tables
from edgewise.store.write_lock import WriteLock

Query = Select[*tuple[Any, ...]]

# We say BEGIN ourselves. sqlite3 would only at the first write, after the reads that the write relies on, and
# psycopg would before every lookup too.
_BEGIN = {
    "sqlite": {
        "reading": ["BEGIN"],
        "flushed": ["PRAGMA synchronous = FULL", "BEGIN IMMEDIATE"],
        "unflushed": ["PRAGMA synchronous = NORMAL", "BEGIN IMMEDIATE"],
    },
    "postgresql": {
        "reading": ["BEGIN ISOLATION LEVEL REPEATABLE READ"],
        "flushed": ["BEGIN"],
        # Left to the kernel, an upload's pages reach the disk all at once, and every commit queues behind them.
        "unflushed": ["BEGIN; SET LOCAL synchronous_commit = off; SET LOCAL backend_flush_after = '256kB'"],
    },
}


class Database:
    """One lab's database. A transaction commits when its block ends, and rolls back when it raises."""

    def __init__(self, url: str, connections: int = 20) -> None:
        all_tables()
        self.engine = engine_for(url, connections)
        self.url = self.engine.url.render_as_string(hide_password=False)
        self.name = name_of(url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._turn = WriteLock(Path(str(self.engine.url.database))).taking if self.is_sqlite else nullcontext

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Read one consistent snapshot, without holding up any writer."""
        with self._begun("reading") as connection, Session(connection, autoflush=False) as tx:
            yield tx
            # At a rollback psycopg would forget its prepared statements.
            connection.connection.commit()

    @contextmanager
    def writing(self, flushed: bool = True) -> Iterator[Session]:
        """Write. SQLite admits one writer, so these do not nest; on Postgres, lock the rows that you read.

        One that is not `flushed` does not wait for the disk. The next one that is takes it along.
        """
        begun = self._begun("flushed" if flushed else "unflushed")
        with self._turn(), begun as connection, Session(connection, expire_on_commit=False) as tx:
            yield tx
            if tx.in_transaction():
                tx.commit()
            # The session knows nothing of what went straight to the driver.
            connection.connection.commit()

    def rows(self, query: Query, **values: Any) -> Sequence[Any]:
        """Read with one statement, which needs no transaction."""
        with reporting_outages(self.engine), self.engine.connect() as connection:
            return connection.execute(query, values).all()

    def lookup(self, query: Query, **key: str | int) -> tuple[Any, ...] | None:
        """Read one row by its key, as `lookup_all` does."""
        return next(iter(self.lookup_all(query, **key)), None)

    def lookup_all(self, query: Query, **key: str | int) -> list[tuple[Any, ...]]:
        """Read a few rows straight from the driver: for what every request or every edit asks.

        The query is a module's constant whose `bindparam`s are named in `key`. On SQLite it never waits.
        """
        with reporting_outages(self.engine), closing(self.engine.raw_connection()) as driver:
            return execute_on(driver, self.engine.dialect, query, key)

    def lock(self, tx: Session, name: str) -> None:
        """Keep out other writers that take this lock, where there is no row to lock, until `tx` ends."""
        if not self.is_sqlite:
            tx.execute(select(func.pg_advisory_xact_lock(func.hashtext(name))))

    def settle(self) -> None:
        """Move what a bulk writer has put in SQLite's log on to the database, holding up no other writer.

        Left alone, the next edit would wait for all of it to reach the disk.
        """
        if self.is_sqlite:
            with reporting_outages(self.engine), closing(self.engine.raw_connection()) as driver:
                driver.cursor().execute("PRAGMA wal_checkpoint(PASSIVE)")

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _begun(self, kind: str) -> Iterator[Connection]:
        with reporting_outages(self.engine), self.engine.connect() as connection:
            for statement in _BEGIN[self.engine.dialect.name][kind]:
                connection.connection.cursor().execute(statement)
            yield connection
