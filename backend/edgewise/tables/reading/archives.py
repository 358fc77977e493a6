"""gzip and zip, unpacked to a scratch file within the limit."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import IO, cast
from zipfile import BadZipFile, ZipFile, ZipInfo

from isal import igzip, isal_zlib

from edgewise.problems import Invalid
from edgewise.tables.limits import Limits
from edgewise.tables.reading.raw import Source, damaged
from edgewise.wording import did_you_mean, listing

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
GZIP = (b"\x1f\x8b",)
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
GZIP_ERRORS = (cast(type[Exception], isal_zlib.error), *ZIP_ERRORS)
NOT_TABLES = {".pdf", ".doc", ".docx", ".html", ".xml", ".json", ".md", ".png", ".jpg", ".zip", ".nc"}
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}

_open_gzip: Callable[[Path | IO[bytes]], IO[bytes]] = igzip.open
"""Five times as fast as zlib, and without types."""


def unpack(source: Source) -> None:
    """Point the source at the table inside it, if it is an archive."""
    if source.start().startswith(ZIP):
        with damaged("a zip archive", *ZIP_ERRORS), ZipFile(source.path) as archive:
            if WORKBOOK_PARTS.isdisjoint(archive.namelist()):
                member = _choose(archive, source)
                source.limits.check_bytes(member.file_size)
                with archive.open(member) as packed:
                    _copy(packed, source, "unzipped")
    if source.start().startswith(GZIP):
        with damaged("a gzip file", *GZIP_ERRORS), _open_gzip(source.path) as packed:
            _copy(packed, source, "gunzipped")


def screen_gzip(file: IO[bytes], limits: Limits) -> None:
    """Unpack it to nowhere, as it does not reliably state its size. Damage is left for `unpack` to report."""
    with suppress(*GZIP_ERRORS), _open_gzip(file) as packed:
        for _ in _pieces(packed, limits):
            pass


def screen_zip(file: IO[bytes], limits: Limits) -> None:
    """Of several files, the one that will be read is not known yet."""
    with suppress(*ZIP_ERRORS), ZipFile(file) as archive:
        members = archive.infolist()
        if len(members) == 1 or not WORKBOOK_PARTS.isdisjoint(archive.namelist()):
            limits.check_bytes(sum(member.file_size for member in members))


def _choose(archive: ZipFile, source: Source) -> ZipInfo:
    members = {
        member.filename: member
        for member in archive.infolist()
        if member.file_size
        and not any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(member.filename).parts)
        and PurePosixPath(member.filename).suffix.lower() not in NOT_TABLES
    }
    if not members:
        raise Invalid("no_table", "The zip archive holds no table. Upload the table's own file.")
    name = source.options.member or max(members, key=lambda name: members[name].file_size)
    if name not in members:
        raise Invalid(
            "unknown_member",
            f"The archive has no {name}; it has {listing(members)}.{did_you_mean(name, members)}",
        )
    source.reading.members, source.reading.member = list(members)[:200], name
    if len(members) > 1 and not source.options.member:
        source.notice("member", f"Of the {len(members)} files in the archive the largest was read: {name}.")
    return members[name]


def _copy(packed: IO[bytes], source: Source, name: str) -> None:
    source.path = source.scratch / name
    with source.path.open("wb") as plain:
        plain.writelines(_pieces(packed, source.limits))


def _pieces(packed: IO[bytes], limits: Limits) -> Iterator[bytes]:
    size = 0
    while piece := packed.read(2**22):
        limits.check_bytes(size := size + len(piece))
        yield piece
