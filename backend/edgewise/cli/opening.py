"""Opening the lab that the environment describes."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import typer
from pydantic import ValidationError
from sqlalchemy import make_url, select

from edgewise.cli.logs import start_logging
from edgewise.cli.stopping import StopRequest
from edgewise.problems import Invalid, NotFound, Unavailable
from edgewise.services.lab import Lab
from edgewise.services.people.accounts import holds_accounts
from edgewise.settings import Settings
from edgewise.store.engines import is_missing_file, name_of
from edgewise.store.private_folders import sweep
from edgewise.store.requirements import lacking_rights, reporting_lacking_rights

_M_ARENA_MAX = -8


def read_settings() -> Settings:
    """The environment, over the `.env` of the current folder."""
    try:
        return Settings(_env_file=".env")
    except ValidationError as error:
        faults = (f"EDGEWISE_{str(fault['loc'][0]).upper()}: {fault['msg']}." for fault in error.errors())
        raise Invalid("bad_setting", "\n".join(faults)) from None


@contextmanager
def connected_lab(must_exist: bool = False) -> Iterator[Lab]:
    """Connect, and change nothing."""
    settings = read_settings()
    name = name_of(settings.database_url)
    if must_exist and is_missing_file(settings.database_url):
        raise _no_lab(name)
    try:
        lab = Lab.of(settings)
        lab.db.rows(select(1))
    except (Unavailable, OSError) as error:
        cause = str(getattr(error.__cause__, "orig", error))
        # A refused connection has no SQLSTATE, but this word is in every language's message.
        if "CONNECT" in cause:
            raise lacking_rights(make_url(settings.database_url), "it may not connect") from error
        raise Unavailable(
            "database_down", f"The database {name} cannot be opened. Check EDGEWISE_DATABASE_URL.\n{cause}"
        ) from error
    with closing(lab.db), reporting_lacking_rights(lab.db.engine):
        yield lab


@contextmanager
def _migrated_lab(must_exist: bool = False) -> Iterator[Lab]:
    from edgewise.store.migrations import migrate

    sweep()
    with connected_lab(must_exist) as lab:
        if must_exist and not holds_accounts(lab):
            raise _no_lab(lab.db.name)
        migrate(lab.db)
        yield lab


@contextmanager
def opened_lab(must_exist: bool = False) -> Iterator[Lab]:
    """Connect, migrate if needed, and name the database on standard error, where no script looks."""
    with _migrated_lab(must_exist) as lab:
        typer.echo(f"Database: {lab.db.name}", err=True)
        yield lab


def _no_lab(name: str) -> NotFound:
    return NotFound(
        "no_lab",
        f"The database {name} is empty: it holds no lab. Set EDGEWISE_DATABASE_URL, or run this in the "
        "folder that has the lab's .env.",
    )


def keep_one_heap() -> None:
    """With glibc's heap for each thread, every one would in time keep the free room of its largest request."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


@contextmanager
def running_lab(stop: StopRequest) -> Iterator[Lab]:
    """Open the lab for a process that logs, and runs until it is asked to `stop`."""
    keep_one_heap()
    stop.listen_for_signals()
    with suppress(KeyboardInterrupt), _migrated_lab() as lab:
        start_logging(lab.settings)
        yield lab
