"""Telling a database that cannot serve from a query that is wrong."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from edgewise.problems import Unavailable

WAIT_SECONDS = 30


@contextmanager
def reporting_outages(engine: Engine) -> Iterator[None]:
    """Also for the errors of the bare driver, which SQLAlchemy has not wrapped."""
    bare: type[Exception] = engine.dialect.loaded_dbapi.OperationalError
    try:
        yield
    except (DBAPIError, PoolTimeout, bare) as error:
        if problem := outage(OperationalError(None, None, error) if isinstance(error, bare) else error):
            raise problem from error
        raise


def outage(error: Exception) -> Unavailable | None:
    """Say why the database cannot serve, or give None if the error is a fault of the query."""
    if isinstance(error, PoolTimeout):
        return busy()
    cause = error.orig if isinstance(error, DBAPIError) else error
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "53100")):
        return disk_full()
    if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED", "40")):
        return busy()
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


def busy() -> Unavailable:
    return Unavailable("database_busy", "The database is too busy, so nothing was changed. Try again.")
