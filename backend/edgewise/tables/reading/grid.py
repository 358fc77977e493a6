"""From a grid of text, or of numbers where it was plain, to raw columns: rows that are not data are taken out."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from edgewise.tables.reading.layout import Layout, is_comment
from edgewise.tables.reading.numbers import Numbers
from edgewise.tables.reading.raw import Array, RawColumn, RawTable, Source, no_rows
from edgewise.tables.table import Rows
from edgewise.wording import listing

TOTAL = re.compile(r"(grand )?(totals?|sums?|means?|averages?|summe|gesamt):?", re.IGNORECASE)
LONGEST_UNIT = 30


def raw_table(grid: list[Array], layout: Layout, line_of: Callable[[int], int], source: Source) -> RawTable:
    keep = np.ones(len(grid[0]), dtype=bool)
    bare = _matching(grid, [None] + [""] * (len(grid) - 1))
    for row, cell in zip(bare, grid[0].take(bare).to_pylist(), strict=True):
        keep[row] = bool(text := (cell or "").strip()) and not is_comment([text])
    repeats = _matching(grid, list(layout.names))
    keep[repeats] = False
    if len(repeats):
        lines = listing(f"{line_of(int(row)):,}" for row in repeats[:5])
        source.notice(
            "repeated_header", f"The header is repeated further down and was skipped there (line {lines})."
        )
    if not source.options.keep_last_lines and (footer := _footer(grid, np.flatnonzero(keep))):
        keep[footer] = False
        source.notice(
            "footer",
            f"The table ends before line {line_of(footer[-1]):,}: from there on it holds totals or notes.",
            choices=[{"label": "They are data", "options": {"keep_last_lines": True}}],
        )
    kept = np.flatnonzero(keep)
    if not len(kept):
        raise no_rows()
    # A survey's export has the questions where a logger has the units.
    described = any(len(note) > LONGEST_UNIT and len(note.split()) > 4 for note in layout.units)
    columns = []
    for name, note in zip(layout.names, layout.units, strict=True):
        cells = grid.pop(0)
        cells = cells[: len(kept)] if kept[-1] == len(kept) - 1 else cells.filter(keep)
        if described:
            columns.append(RawColumn(name, cells, description=note or None))
        else:
            unit = note[1:-1] if re.fullmatch(r"\[.*\]|\([^()]*\)", note) else note
            columns.append(RawColumn(name, cells, unit=None if unit in ("", "-", "#") else unit))
    return RawTable(columns, lambda row: f"line {line_of(int(kept[row])):,}")


def _matching(grid: list[Array], texts: list[str | None]) -> Rows:
    """Find the rows that hold these texts; None matches any cell."""
    rows = np.arange(len(grid[0]))
    for cells, text in zip(grid, texts, strict=True):
        if text is not None and len(rows):
            candidates = cells if len(rows) == len(cells) else cells.take(rows)
            if text or pa.types.is_string(candidates.type):
                found = pc.equal(pc.utf8_trim_whitespace(candidates.cast(pa.string()).fill_null("")), text)
            else:
                found = candidates.is_null()
            rows = rows[found.to_numpy()]
    return rows


def _footer(grid: list[Array], rows: Rows) -> list[int]:
    """Find the totals and footnotes below the data, last first."""
    footer = []
    for row in map(int, rows[:1:-1][:20]):
        filled = [(cells, text) for cells in grid if (text := _text(cells, row))]
        is_note = len(filled) == 1 and len(grid) > 2 and len(filled[0][1].split()) > 2
        labels = [(cells, text) for cells, text in filled if is_note or TOTAL.fullmatch(text)]
        is_labelled = any(pc.sum(pc.equal(cells, text)).as_py() <= 1 for cells, text in labels)
        if not (is_labelled or _sums_up([cells for cells, _ in filled], row)):
            break
        footer.append(row)
    return footer


def _text(cells: Array, row: int) -> str:
    cell = cells[row].as_py()
    return "" if cell is None else str(cell).strip()


def _sums_up(columns: list[Array], row: int) -> bool:
    """Whether a row with no label holds the sums of the rows above it. Only short tables are summed by hand."""
    if not 10 <= row <= 20_000:
        return False
    last = Numbers.of(pa.array([_text(cells, row) for cells in columns], pa.string())).read(".")
    matches = []
    for place in np.flatnonzero(np.abs(last) > 0)[-3:]:
        numbers = Numbers.of(columns[place][: row + 1].cast(pa.string()))
        values = numbers.read(numbers.mark or ".")
        matches.append(
            np.count_nonzero(values[:-1] > 0) > 5 and np.isclose(np.nansum(values[:-1]), values[-1], 1e-5, 0)
        )
    return bool(2 * sum(matches) > len(matches))
