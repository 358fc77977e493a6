"""Excel and OpenDocument workbooks. Cells become text, so that they meet the same rules as CSV."""

import re
from datetime import timedelta
from functools import partial
from zipfile import ZipFile, is_zipfile

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from edgewise.problems import Invalid
from edgewise.tables.reading.archives import ZIP_ERRORS
from edgewise.tables.reading.grid import raw_table
from edgewise.tables.reading.layout import HEAD_ROWS, find_layout
from edgewise.tables.reading.raw import RawTable, Source, damaged, no_rows
from edgewise.wording import did_you_mean, listing

CELL_BYTES = 64
FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>/]*>')


def read_workbook(source: Source) -> RawTable:
    with damaged("a workbook", CalamineError, *ZIP_ERRORS):
        if is_zipfile(source.path):
            _check_extent(source)
        with source.path.open("rb") as file:
            sheet = _choose(CalamineWorkbook.from_filelike(file), source)
        if sheet.start is None:
            raise no_rows()
        source.limits.check_shape(sheet.height, sheet.width, CELL_BYTES)
        rows = [[_as_text(cell) for cell in row] for row in sheet.to_python()]
    source.reading.format = "workbook"
    top = sheet.start[0] + 1
    head = rows[:HEAD_ROWS]
    layout = find_layout(head, list(range(top, top + len(head))), source)
    grid = [
        pa.chunked_array([[cell or None for cell in cells]], pa.string())
        for cells in zip(*rows[layout.first :], strict=True)
    ]
    return raw_table(grid, layout, lambda row: top + layout.first + row, source)


def _check_extent(source: Source) -> None:
    """Calamine allocates a sheet's whole rectangle, so one cell in a far corner could exhaust memory."""
    with ZipFile(source.path) as archive:
        source.limits.check_bytes(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/"):
                continue
            letters, height = {b"A"}, 0
            with archive.open(name) as part:
                while piece := part.read(2**22) + part.readline(200):
                    cells = FILLED_CELL.findall(piece)
                    letters.update(column for column, _ in cells)
                    height = max([height, *(int(row) for _, row in cells[-1:])])
                    source.limits.check_bytes(height * max(map(_column_number, letters)) * CELL_BYTES)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * int(26**k) for k, letter in enumerate(reversed(letters)))


def _choose(book: CalamineWorkbook, source: Source) -> CalamineSheet:
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = source.reading.sheets = [sheet.name for sheet in sheets]
    if (name := source.options.sheet) is not None:
        if name not in names:
            raise Invalid(
                "unknown_sheet",
                f"The workbook has no sheet {name}; it has {listing(names)}.{did_you_mean(name, names)}",
            )
        chosen = load(name)
    elif visible := [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]:
        chosen = max(map(load, visible), key=lambda sheet: sheet.height * sheet.width)
        if others := [other for other in names if other != chosen.name]:
            source.notice(
                "sheet",
                f"The largest sheet was read: {chosen.name}. The workbook also has {listing(others)}.",
                choices=[{"label": f"Read {other}", "options": {"sheet": other}} for other in others[:4]],
            )
    else:
        raise no_rows()
    source.reading.sheet = chosen.name
    return chosen


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A fourth decimal keeps 1.234 from being taken for a thousand and more.
        return f"{text}0" if text[-4:-3] == "." else text
    return str(cell.total_seconds() / 3600) if isinstance(cell, timedelta) else str(cell)
