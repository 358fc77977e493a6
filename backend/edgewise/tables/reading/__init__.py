"""A file in, a typed table out. A format's reader gives raw columns; one set of rules then types them."""

from collections.abc import Callable
from pathlib import Path
from typing import IO

from edgewise.problems import Invalid
from edgewise.tables.description import ReadOptions
from edgewise.tables.limits import Limits
from edgewise.tables.reading.archives import GZIP, ZIP, screen_gzip, screen_zip, unpack
from edgewise.tables.reading.delimited import read_delimited
from edgewise.tables.reading.dialect import screen_lines
from edgewise.tables.reading.labelled import read_sas, read_sas_transport, read_spss, read_stata
from edgewise.tables.reading.parquet import read_parquet
from edgewise.tables.reading.raw import START_BYTES, RawTable, Source
from edgewise.tables.reading.understanding import understand
from edgewise.tables.reading.workbooks import read_workbook
from edgewise.tables.scratch import scratch_folder
from edgewise.tables.table import Table

__all__ = ["Limits", "is_text", "read_table", "screen"]

Reader = Callable[[Source], RawTable]

# By a file's first bytes, since names such as .dat and .xls say little of what is inside.
READERS: dict[tuple[bytes, ...], Reader] = {
    (b"PAR1\x15",): read_parquet,
    (b"\xd0\xcf\x11\xe0",): read_workbook,
    (b"$FL2", b"$FL3"): read_spss,
    (
        b"<stata_dta>",
        *(bytes([release, order, 1]) for release in range(104, 116) for order in (1, 2)),
    ): read_stata,
    (bytes(12) + b"\xc2\xea\x81\x60",): read_sas,
    (b"HEADER RECORD*******",): read_sas_transport,
}
OTHER_FILES = {
    (b"%PDF",): "a PDF document",
    (b"\x89HDF", b"CDF\x01", b"CDF\x02"): "NetCDF or HDF5",
    (b"RDX2", b"RDX3", b"X\n\0\0"): "an R data file",
    (b"<?xml", b"<!DOCTYPE", b"<!doctype", b"<html"): "a web page or XML",
    (b'{"', b"[{", b"{\n", b"[\n"): "JSON",
}


def read_table(
    path: Path,
    options: ReadOptions | None = None,
    limits: Limits | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Table:
    with scratch_folder() as scratch:
        source = Source(path, scratch, options or ReadOptions(), limits or Limits(), progress)
        unpack(source)
        return understand(_reader(source.start())(source), source)


def screen(file: IO[bytes], limits: Limits) -> None:
    """Refuse what shows quickly to be far over a limit, before time is spent on storing it. Rewinds the file."""
    start = file.read(START_BYTES)
    file.seek(0)
    if start.startswith(GZIP):
        screen_gzip(file, limits)
    elif start.startswith(ZIP):
        screen_zip(file, limits)
    elif _reader(start) is read_delimited:
        screen_lines(file)
    file.seek(0)


def is_text(start: bytes) -> bool:
    """Whether a file that begins so is read as text, and not by the parser of a binary format."""
    return not any(start.startswith(signs) for signs in (ZIP, GZIP, *READERS))


def _reader(start: bytes) -> Reader:
    if not start:
        raise Invalid("empty_file", "The file is empty. Check that the export finished, and upload it again.")
    for signs, kind in OTHER_FILES.items():
        if start.startswith(signs):
            raise Invalid(
                "not_a_table", f"The file is {kind}, which cannot be read here. Export its table as CSV."
            )
    if start.startswith(ZIP):
        return read_workbook
    return next((reader for signs, reader in READERS.items() if start.startswith(signs)), read_delimited)
