"""CSV and its kin. The first rows give the dialect and the layout; Arrow then reads the rest."""

import csv
import re
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from edgewise.problems import Invalid
from edgewise.tables.column_names import names_label
from edgewise.tables.description import ReadOptions
from edgewise.tables.reading.covariances import refuse_triangle
from edgewise.tables.reading.dialect import LONGEST_LINE, Dialect, find_dialect, remove_padding, too_long
from edgewise.tables.reading.grid import raw_table
from edgewise.tables.reading.layout import HEAD_ROWS, find_layout, is_comment
from edgewise.tables.reading.raw import PARSING_SHARE, Array, RawTable, Source
from edgewise.wording import counted, listing

PARSED_AT_ONCE = 3 * LONGEST_LINE
"""Bytes. Each block makes a piece of every column, so small ones are slow on a wide table."""

MOST_SKIPPED = 100_000
SHOWN_LINES = 6
PLAIN_NUMBERS = re.compile(r"(?:(?:-?[0-9]{1,15}+(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?)?,)*+")


@dataclass
class _Lines:
    """Which line of the file each row is on, though some lines make no row and some rows take several."""

    first: int
    # The rows of another width than the header's, each with the number of good rows before it.
    rows_before: list[int] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    with_breaks: list[Array] = field(default_factory=list)

    def of_row(self, row: int) -> int:
        return self._line(row, bisect_right(self.rows_before, row))

    def of_skipped(self, place: int) -> int:
        return self._line(self.rows_before[place], place)

    def _line(self, n_rows: int, n_skipped: int) -> int:
        breaks = sum(
            pc.sum(pc.count_substring(cells[:n_rows], "\n")).as_py() or 0 for cells in self.with_breaks
        )
        return (
            self.first
            + n_rows
            + n_skipped
            + breaks
            + sum(text.count("\n") for text in self.skipped[:n_skipped])
        )


def read_delimited(source: Source) -> RawTable:
    dialect, first_lines = find_dialect(source)
    reader, head, starts = dialect.rows(first_lines), [], [1]
    try:
        for row in islice(reader, HEAD_ROWS):
            head.append(row or [""])
            starts.append(reader.line_num + 1)
    except csv.Error:
        raise _open_quote(f"on line {starts[-1]:,}") from None
    if not source.options.plain:
        refuse_triangle(first_lines)
    layout = find_layout(head, starts[:-1], source)
    if dialect.padded:
        dialect = remove_padding(source, dialect)

    lines = _Lines(starts[layout.first])
    kinds = _likely_kinds(head[layout.first :], layout.names, dialect, source.options)
    grid = _parse(source, dialect, kinds, lines, fmean(map(len, first_lines)))
    if dialect.has_quotes:
        lines.with_breaks = [cells for cells in grid if pc.any(pc.match_substring(cells, "\n")).as_py()]
        _refuse_swallowed_rows(len(grid), dialect, lines)
    _tell_ragged(layout.names, len(grid[0]), dialect, lines, source)
    table = raw_table(grid, layout, lines.of_row, source)
    for column in table.columns:
        column.literal = dialect.literal
    return table


def _likely_kinds(
    rows: list[list[str]], names: list[str], dialect: Dialect, options: ReadOptions
) -> list[Any]:
    """Arrow's types. Numbers are quicker to read as such than by way of text, where their spelling cannot matter.

    The first column stays text, since comments begin there. So do labels such as 1.1, which is not 1.10.
    """
    width = len(names)
    overruled = options.decimal or options.read_as or options.missing or options.not_missing
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    if overruled or dialect.separator != "," or dialect.has_quotes or not columns:
        return [pa.string()] * width
    texts = (",".join(cells) + "," for cells in columns[1:])
    plain = (
        text.strip(",") and PLAIN_NUMBERS.fullmatch(text) and not ("." in text and names_label(name))
        for name, text in zip(names[1:], texts, strict=True)
    )
    return [pa.string(), *(pa.float64() if is_plain else pa.string() for is_plain in plain)]


def _parse(
    source: Source, dialect: Dialect, kinds: list[Any], lines: _Lines, line_length: float
) -> list[Array]:
    def skip(row: Any) -> str:
        lines.rows_before.append(row.number - lines.first - len(lines.skipped))
        lines.skipped.append(row.text)
        return "skip" if len(lines.skipped) < MOST_SKIPPED else "error"

    width = len(kinds)
    schema = pa.schema([(str(place), pa.string()) for place in range(width)])
    reading = pyarrow.csv.ReadOptions(
        block_size=PARSED_AT_ONCE,
        skip_rows=lines.first - 1,
        column_names=schema.names,
        encoding=dialect.encoding.replace("utf_8", "utf8"),
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=dialect.separator,
        escape_char=dialect.escape or False,
        newlines_in_values=dialect.has_quotes,
        ignore_empty_lines=False,
    )
    converting = pyarrow.csv.ConvertOptions(
        column_types=schema,
        check_utf8=False,
        null_values=["", "NA"] if dialect.literal else [""],
        strings_can_be_null=True,
        quoted_strings_can_be_null=False,
    )
    size, batches, n_rows = source.path.stat().st_size, [], 0
    # All cores parse a file that has no ragged row and, by its first lines, is within the limit.
    if 8 * width * size / line_length <= source.limits.max_unpacked_bytes:
        # A word among the numbers ends the first try, and then all is read as text.
        for tried in dict.fromkeys([tuple(kinds), tuple(schema.types)]):
            converting.column_types = dict(zip(schema.names, tried, strict=True))
            with suppress(pa.ArrowInvalid), pa.OSFile(str(source.path)) as file:
                return list(pyarrow.csv.read_csv(file, reading, parsing, converting).columns)

    # On one thread Arrow numbers the rows that it skips, and can stop early.
    reading.use_threads, parsing.invalid_row_handler = False, skip
    try:
        with pa.OSFile(str(source.path)) as file:
            for batch in pyarrow.csv.open_csv(file, reading, parsing, converting):
                batches.append(batch)
                n_rows += len(batch)
                source.limits.check_shape(n_rows, width)
                source.progress(PARSING_SHARE * min(1, len(batches) * PARSED_AT_ONCE / size))
    except pa.ArrowInvalid:
        if len(lines.skipped) < MOST_SKIPPED:
            near = f"near line {lines.of_row(n_rows):,}"
            raise (_open_quote(near) if dialect.has_quotes else too_long(f"A line {near}")) from None
        raise Invalid(
            "ragged_rows",
            f"From line {lines.of_skipped(0):,} on, {MOST_SKIPPED:,} rows or more do not have the header's "
            f"{width} fields. If the file holds several tables, upload them one by one.",
        ) from None
    return list(pa.Table.from_batches(batches, schema).columns)


def _open_quote(where: str) -> Invalid:
    return Invalid(
        "open_quote",
        f"A field {where} runs on through the rows after it, as it does when a quote is never closed. "
        "Close or remove the quote, and upload the file again.",
    )


def _refuse_swallowed_rows(width: int, dialect: Dialect, lines: _Lines) -> None:
    """Look for quoted text that holds whole rows: one of a wide table, or a few of a narrow one."""
    if width == 1 or dialect.separator == " ":
        return
    other = f"[^\\n{dialect.separator}]*"
    needed = min(width - 1, 500)
    rows = rf"(\n({other}[{dialect.separator}]){{{needed}}}{other}){{{-(-6 // width)}}}"
    for cells in lines.with_breaks:
        if (row := pc.index(pc.match_substring_regex(cells, rows), True).as_py()) >= 0:
            raise _open_quote(f"on line {lines.of_row(row):,}")
    for place, text in enumerate(lines.skipped):
        if re.search(rows, text):
            raise _open_quote(f"on line {lines.of_skipped(place):,}")


def _tell_ragged(names: list[str], n_rows: int, dialect: Dialect, lines: _Lines, source: Source) -> None:
    def fields(place: int) -> list[str]:
        text = " ".join(lines.skipped[place][: csv.field_size_limit() - 1].splitlines())
        return [cell.strip() for cell in next(dialect.rows([text]), [])]

    ragged = [
        place for place in range(len(lines.skipped)) if any(row := fields(place)) and not is_comment(row)
    ]
    if not ragged:
        return
    first, *others = (f"{lines.of_skipped(place):,}" for place in ragged[:SHOWN_LINES])
    found = len(fields(ragged[0]))
    where = f"ends before column {names[found]}" if found < len(names) else f"goes on past column {names[-1]}"
    message = f"Line {first} has {counted(found, 'field')} where the header has {len(names)}: it {where}."
    if others:
        message += f" Ragged too: line {listing(others)}{', among others' if ragged[SHOWN_LINES:] else ''}."
    if len(ragged) > max(1, n_rows / 10) and not source.options.skip_ragged:
        raise Invalid(
            "ragged_rows",
            f"{message} Look there for a separator inside a value, or choose to leave out all "
            f"{len(ragged):,} ragged rows (skip_ragged).",
        )
    source.notice("ragged_rows", f"{message} {counted(len(ragged), 'row')} had to be left out.", kind="doubt")
