"""What every format's reader takes and gives."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from edgewise.problems import Invalid, lacks_room
from edgewise.tables.description import Reading, ReadOptions, TableNotice
from edgewise.tables.limits import Limits

# pyarrow ships no types.
Array = Any

PARSING_SHARE = 0.5
START_BYTES = 32
"""Enough to tell a file's format."""


@dataclass
class Source:
    """A file that is being read, and the record of what has been decided about it so far."""

    path: Path
    scratch: Path
    options: ReadOptions
    limits: Limits
    progress: Callable[[float], None]
    reading: Reading = field(default_factory=Reading)
    notices: list[TableNotice] = field(default_factory=list)

    def start(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(START_BYTES)

    def notice(self, code: str, message: str, **details: Any) -> None:
        self.notices.append(TableNotice(code=code, message=message, **details))


@dataclass
class RawColumn:
    """Cells as the file has them. In a `literal` column the file marks missing cells in a way of its
    own, so the word NA is a value."""

    name: str
    cells: Array
    unit: str | None = None
    description: str | None = None
    literal: bool = False
    value_labels: dict[Any, str] = field(default_factory=dict)
    ordered: bool = False
    declared_missing: list[tuple[Any, Any]] = field(default_factory=list)


@dataclass
class RawTable:
    """`place` says where in the file a row is, for messages."""

    columns: list[RawColumn]
    place: Callable[[int], str] = lambda row: f"row {row + 1:,}"


def holds_times(kind: Any) -> bool:
    return bool(pa.types.is_timestamp(kind) or pa.types.is_date(kind))


def is_measured(kind: Any) -> bool:
    """Whether an Arrow type holds numbers or times. Cells of any other type are read as text."""
    return (
        holds_times(kind)
        or pa.types.is_integer(kind)
        or pa.types.is_floating(kind)
        or pa.types.is_decimal(kind)
    )


@contextmanager
def damaged(kind: str, *errors: type[Exception]) -> Iterator[None]:
    """Turn a library's complaint about a file into a refusal."""
    try:
        yield
    except MemoryError:
        raise  # Arrow's is also one of its complaints.
    except errors as error:
        if lacks_room(error):
            raise
        cause = "".join(filter(str.isprintable, str(error)[:200])).rstrip(".")
        raise Invalid(
            "unreadable_file",
            f"The file looks like {kind} but cannot be read: {cause}. "
            "It may be cut short or protected by a password. Save it again and upload that.",
        ) from error


def no_rows() -> Invalid:
    return Invalid(
        "no_rows", "The file has no rows of data. Check that the export finished, and upload it again."
    )
