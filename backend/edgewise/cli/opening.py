"""Opening the lab that the environment describes."""

import ctypes
import platform
import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from pydantic import ValidationError

from edgewise.cli.logs import start_logging
from edgewise.problems import Invalid, Unavailable
from edgewise.services.lab import Lab
from edgewise.settings import Settings

_M_ARENA_MAX = -8


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = (f"EDGEWISE_{str(fault['loc'][0]).upper()}: {fault['msg']}." for fault in error.errors())
        raise Invalid("bad_setting", "\n".join(faults)) from None


@contextmanager
def opened_lab() -> Iterator[Lab]:
    """Connect, and migrate if needed."""
    from edgewise.store.migrations import migrate

    try:
        lab = Lab.of(read_settings())
        migrate(lab.db)
    except (Unavailable, OSError) as error:
        cause = getattr(error.__cause__, "orig", error)
        raise Unavailable(
            "database_down", f"The database cannot be opened. Check EDGEWISE_DATABASE_URL.\n{cause}"
        ) from error
    with closing(lab.db):
        yield lab


def _keep_one_heap() -> None:
    """With glibc's heap for each thread, every one would in time keep the free room of its largest request."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


@contextmanager
def running_lab() -> Iterator[Lab]:
    """Open the lab for a process that logs, and runs until SIGTERM or Ctrl+C unwinds it."""
    _keep_one_heap()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), opened_lab() as lab:
        start_logging(lab.settings)
        yield lab
