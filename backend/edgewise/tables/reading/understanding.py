"""From raw columns to a typed table: names, cells, a date joined to its time, and the notices."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from edgewise.problems import Invalid
from edgewise.tables.description import Column, Description
from edgewise.tables.reading.cells import ColumnReader, tidy
from edgewise.tables.reading.codes import find_codes
from edgewise.tables.reading.covariances import refuse_covariances
from edgewise.tables.reading.frequencies import ask_about_frequencies, one_row_a_case
from edgewise.tables.reading.notices import tell_of_columns
from edgewise.tables.reading.numbers import find_convention
from edgewise.tables.reading.profile import profile
from edgewise.tables.reading.raw import PARSING_SHARE, RawColumn, RawTable, Source, no_rows
from edgewise.tables.reading.times import clock_seconds
from edgewise.tables.reading.typed import TypedColumn
from edgewise.tables.table import DAY, THREADS, Cells, Table
from edgewise.wording import did_you_mean, listing

LONGEST_NAME = 120


def understand(raw: RawTable, source: Source) -> Table:
    raws = [column for column in raw.columns if column.name or _holds_anything(column)]
    if not raws or not len(raws[0].cells):
        raise no_rows()
    n_rows, unnamed = len(raws[0].cells), not raws[0].name
    source.limits.check_shape(n_rows, len(raws))
    _name(raws, source)
    convention = find_convention(raws, source)
    source.reading.decimal = convention.mark

    def read(place: int) -> TypedColumn:
        reader = ColumnReader(raws[place], source.options, convention)
        cells = reader.read()
        raws[place].cells = None  # Text takes more room than the numbers that it has become.
        raws[place].unit = reader.findings.unit or raws[place].unit
        column, suspects = profile(raws[place], cells, place, unnamed)
        if reader.findings.open_date:
            column = Column(name=column.name, type="text", n_missing=column.n_missing, set_aside="time")
        return TypedColumn(cells, reader.findings, column, suspects)

    columns = []
    with ThreadPoolExecutor(THREADS) as pool:
        for column in pool.map(read, range(len(raws))):
            columns.append(column)
            source.progress(PARSING_SHARE + (1 - PARSING_SHARE) * len(columns) / len(raws))
    if source.options.join_date_and_time:
        _join_date_and_time(columns, raws, source)
    if source.options.frequency:
        columns = one_row_a_case(columns, raws, source)
        n_rows = len(columns[0].cells.values)
    if not source.options.plain:
        refuse_covariances(columns)
        find_codes(columns, source)
        ask_about_frequencies(columns, source)
    tell_of_columns(columns, raw.place, source)
    pa.default_memory_pool().release_unused()
    notices = sorted(source.notices, key=lambda notice: ("question", "doubt", "decision").index(notice.kind))
    description = Description(
        n_rows=n_rows, columns=[each.column for each in columns], notices=notices, reading=source.reading
    )
    return Table(description, {each.column.name: each.cells for each in columns}.__getitem__)


def _holds_anything(column: RawColumn) -> bool:
    return bool(pc.any(pc.not_equal(pc.utf8_trim_whitespace(column.cells.cast(pa.string())), "")).as_py())


def _name(columns: list[RawColumn], source: Source) -> None:
    """Give every column a name of its own."""
    wanted = [" ".join(tidy(column.name).split())[:LONGEST_NAME].strip() for column in columns]
    taken: set[str] = set()
    repeated = []
    for place, (column, name) in enumerate(zip(columns, wanted, strict=True)):
        column.name = base = name or (f"column {place + 1}" if place else "row names")
        copy = 1
        while column.name in taken or (column.name != name and column.name in wanted):
            copy += 1
            column.name = f"{base} ({copy})"
        taken.add(column.name)
        if copy > 1:
            repeated.append(column.name)
    if repeated:
        source.notice(
            "repeated_names",
            f"The header repeats names, so these were numbered: {listing(repeated)}.",
            kind="doubt",
            columns=repeated,
        )
    options = source.options
    for name in {
        *options.read_as,
        *options.missing,
        *options.not_missing,
        *filter(None, [options.frequency]),
    } - taken:
        raise Invalid("unknown_column", f"The table has no column {name}.{did_you_mean(name, taken)}")


def _join_date_and_time(columns: list[TypedColumn], raws: list[RawColumn], source: Source) -> None:
    for place, date in enumerate(columns):
        if not date.cells.is_time or np.nansum(date.cells.values % DAY):
            continue
        for clock in columns[place + 1 : place + 2] + columns[max(0, place - 1) : place]:
            if (
                not clock.cells.levels
                or np.isnan(seconds := clock_seconds(pa.array(clock.cells.levels))).any()
            ):
                continue
            codes = np.nan_to_num(clock.cells.values, nan=-1).astype(np.int64)
            cells = Cells(date.cells.values + np.append(seconds, np.nan)[codes], is_time=True)
            joined = profile(replace(raws[place], unit=None), cells, place, unnamed=False)
            columns[place] = TypedColumn(cells, date.findings, *joined)
            clock.column.set_aside = "time"
            source.notice(
                "date_and_time",
                f"{date.column.name} now holds the time of day from {clock.column.name} too.",
                columns=[date.column.name, clock.column.name],
                choices=[{"label": "Keep them apart", "options": {"join_date_and_time": False}}],
            )
            break
