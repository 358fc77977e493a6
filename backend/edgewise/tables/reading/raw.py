"""What every format's reader takes and gives."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from edgewise.problems import Invalid, TooLarge
from edgewise.tables.description import Reading, ReadOptions, TableNotice

# pyarrow ships no types.
Array = Any

PARSING_SHARE = 0.5


@dataclass(frozen=True)
class Limits:
    max_unpacked_bytes: int = 2 * 2**30
    max_columns: int = 2000

    def check_bytes(self, size: int) -> None:
        if size > self.max_unpacked_bytes:
            raise TooLarge(
                "unpacked_too_large",
                f"Unpacked, the table is over this server's limit of {self.max_unpacked_bytes / 2**20:,.0f} MB. "
                "Upload fewer rows or columns, or ask the administrator to raise EDGEWISE_MAX_UNPACKED_BYTES.",
            )

    def check_shape(self, n_rows: int, n_columns: int, cell_bytes: int = 8) -> None:
        if n_columns > self.max_columns:
            raise TooLarge(
                "too_many_columns",
                f"The table has {n_columns:,} columns and this server's limit is {self.max_columns:,}. "
                "Upload fewer, or ask the administrator to raise EDGEWISE_MAX_COLUMNS.",
            )
        self.check_bytes(n_rows * n_columns * cell_bytes)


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
            return file.read(32)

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
    except errors as error:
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
