"""Connections and transactions, alike on SQLite and Postgres."""

import fcntl
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import URL, Connection, Engine, Select, create_engine, event, func, make_url, select
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.orm import Session

from edgewise.problems import Invalid, Unavailable
from edgewise.store.schema import all_tables

WAIT_SECONDS = 30


class Database:
    """One lab's database. A transaction commits when its block ends, and rolls back when it raises."""

    def __init__(self, url: str, connections: int = 20) -> None:
        all_tables()
        address = _parse(url)
        self.url = address.render_as_string(hide_password=False)
        self.is_sqlite = address.get_backend_name() == "sqlite"
        if self.is_sqlite:
            self.engine = _sqlite_engine(address, connections)
            self._readers = self.engine
        else:
            self.engine = _postgres_engine(address, connections)
            self._readers = self.engine.execution_options(isolation_level="REPEATABLE READ")
            self._lookups = self.engine.execution_options(isolation_level="AUTOCOMMIT")
        self._turn = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Read one consistent snapshot, without holding up any writer."""
        with _reporting_outages(), self._readers.connect() as connection:
            self._on_sqlite(connection, "BEGIN")
            with Session(connection, autoflush=False) as tx:
                yield tx

    @contextmanager
    def writing(self, flushed: bool = True) -> Iterator[Session]:
        """Write. SQLite admits one writer, so these do not nest; on Postgres, lock the rows that you read.

        One that is not `flushed` does not wait for the disk. The next one that is takes it along.
        """
        with _reporting_outages(), self._writers_turn(), self.engine.connect() as connection:
            self._on_sqlite(connection, f"PRAGMA synchronous = {'FULL' if flushed else 'NORMAL'}")
            self._on_sqlite(connection, "BEGIN IMMEDIATE")
            with Session(connection, expire_on_commit=False) as tx:
                if not (flushed or self.is_sqlite):
                    tx.execute(select(func.set_config("synchronous_commit", "off", True)))
                yield tx
                tx.commit()

    def lookup(self, query: Select[*tuple[Any, ...]], **key: str | int) -> tuple[Any, ...] | None:
        """Read one row by its key, with no transaction: for what every request asks.

        The query is a module's constant whose `bindparam`s are named in `key`. On SQLite it goes straight to
        the driver, which takes a tenth of the time and never waits for a writer.
        """
        with _reporting_outages():
            if not self.is_sqlite:
                with self._lookups.connect() as connection:
                    found = connection.execute(query, key).first()
                return found and tuple(found)
            sql, converters = _for_sqlite(query)
            with closing(self.engine.raw_connection()) as driver, closing(driver.cursor()) as cursor:
                cursor.execute(sql, key)
                row = cursor.fetchone()
            return row and tuple(
                convert(cell) if convert else cell for convert, cell in zip(converters, row, strict=True)
            )

    def lock(self, tx: Session, name: str) -> None:
        """Keep out other writers that take this lock, where there is no row to lock, until `tx` ends."""
        if not self.is_sqlite:
            tx.execute(select(func.pg_advisory_xact_lock(func.hashtext(name))))

    def settle(self) -> None:
        """Move what a bulk writer has put in SQLite's log on to the database, holding up no other writer.

        Left alone, the next edit would wait for all of it to reach the disk.
        """
        if self.is_sqlite:
            with _reporting_outages(), self.engine.connect() as connection:
                self._on_sqlite(connection, "PRAGMA wal_checkpoint(PASSIVE)")

    def close(self) -> None:
        self.engine.dispose()

    def _on_sqlite(self, connection: Connection, statement: str) -> None:
        # We say BEGIN ourselves: sqlite3 would only at the first write, after the reads that the write relies on.
        if self.is_sqlite:
            connection.connection.cursor().execute(statement)

    @contextmanager
    def _writers_turn(self) -> Iterator[None]:
        # SQLite's own waiting sleeps for up to 100 ms at a time; locks wake the next writer at once.
        # The file's lock is for other processes, such as a job that stores an upload chunk after chunk.
        if not self.is_sqlite:
            yield
            return
        if not self._turn.acquire(timeout=WAIT_SECONDS):
            raise _busy()
        try:
            with Path(f"{self.engine.url.database}-turn").open("ab") as turn:
                fcntl.flock(turn, fcntl.LOCK_EX)
                yield
        finally:
            self._turn.release()


@cache
def _for_sqlite(query: Select[*tuple[Any, ...]]) -> tuple[str, list[Callable[[Any], Any] | None]]:
    dialect = sqlite.dialect(paramstyle="named")
    types = [column.type.dialect_impl(dialect) for column in query.selected_columns]
    return str(query.compile(dialect=dialect)), [kind.result_processor(dialect, None) for kind in types]


def _parse(url: str) -> URL:
    try:
        address = make_url(url)
    except (ArgumentError, ValueError):
        address = URL.create("unknown")
    if address.get_backend_name() in ("postgresql", "postgres"):
        return address.set(drivername="postgresql+psycopg")
    if address.get_backend_name() == "sqlite" and address.database not in (None, "", ":memory:"):
        return address
    raise Invalid(
        "bad_database_url",
        "EDGEWISE_DATABASE_URL must be like sqlite:////path/to/lab.db or postgresql://user:password@host/name.",
    )


def _to_json(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS).decode()


def _engine(address: URL, **options: Any) -> Engine:
    # Parameters are users' data: keep them out of errors, and so out of the logs.
    return create_engine(
        address, json_serializer=_to_json, json_deserializer=orjson.loads, hide_parameters=True, **options
    )


def _postgres_engine(address: URL, connections: int) -> Engine:
    return _engine(
        address,
        pool_size=connections,
        max_overflow=0,
        pool_timeout=WAIT_SECONDS,
        pool_pre_ping=True,
        pool_use_lifo=True,
        # A server that vanishes without a word must not hang requests for minutes.
        connect_args={"connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": WAIT_SECONDS * 1000},
    )


def _sqlite_engine(address: URL, connections: int) -> Engine:
    file = Path(str(address.database))
    file.parent.mkdir(parents=True, exist_ok=True)
    if not file.exists():
        file.touch(mode=0o600)
    engine = _engine(
        address,
        pool_size=connections,
        max_overflow=-1,
        pool_use_lifo=True,
        connect_args={"timeout": WAIT_SECONDS},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in (
            # Only a new file takes this. Uploads are stored twice as fast as on pages of 4 kB.
            "page_size = 16384",
            "journal_mode = WAL",
            "synchronous = FULL",
            "foreign_keys = ON",
            f"journal_size_limit = {2**26}",
        ):
            connection.execute(f"PRAGMA {pragma}")

    return engine


@contextmanager
def _reporting_outages() -> Iterator[None]:
    try:
        yield
    except (DBAPIError, PoolTimeout, sqlite3.OperationalError) as error:
        if problem := outage(error):
            raise problem from error
        raise


def outage(error: Exception) -> Unavailable | None:
    """Say why the database cannot serve, or give None if the error is a fault of the query."""
    if isinstance(error, PoolTimeout):
        return _busy()
    cause = error.orig if isinstance(error, DBAPIError) else error
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "53100")):
        return disk_full()
    if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED", "40")):
        return _busy()
    on_postgres = isinstance(error, OperationalError) and not isinstance(cause, sqlite3.Error)
    if on_postgres or code.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY")):
        return Unavailable(
            "database_down",
            "The database cannot be reached. Try again in a moment; if this lasts, tell the administrator.",
        )
    return None


def disk_full() -> Unavailable:
    return Unavailable(
        "disk_full",
        "The server's disk is full or cannot be written, so this was not saved. "
        "Ask the administrator to free some space, then try again.",
    )


def _busy() -> Unavailable:
    return Unavailable("database_busy", "The database is too busy, so nothing was changed. Try again.")
