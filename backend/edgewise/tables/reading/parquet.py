"""Parquet, with the level order of its dictionaries."""

import pyarrow as pa
import pyarrow.parquet as pq

from edgewise.tables.reading.numbers import floats
from edgewise.tables.reading.raw import Array, RawColumn, RawTable, Source, damaged, is_measured
from edgewise.tables.table import DAY
from edgewise.wording import listing

_TICKS_A_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


def read_parquet(source: Source) -> RawTable:
    source.reading.format = "parquet"
    with damaged("Parquet", pa.ArrowException, OSError, ValueError), pq.ParquetFile(source.path) as file:
        shape = file.metadata
        source.limits.check_shape(shape.num_rows, shape.num_columns)
        source.limits.check_bytes(
            sum(shape.row_group(k).total_byte_size for k in range(shape.num_row_groups))
        )
        table = file.read()
        flat = [field for field in table.schema if not pa.types.is_nested(field.type)]
        if nested := [field.name for field in table.schema if field not in flat]:
            source.notice(
                "nested_columns", f"Left out, since their cells are lists or records: {listing(nested)}."
            )
        return RawTable(
            [
                _column(field.name, cells, source.options.plain)
                for field, cells in zip(table.schema, table.columns, strict=True)
                if field in flat
            ]
        )


def _column(name: str, cells: Array, plain: bool) -> RawColumn:
    column = RawColumn("" if name.startswith("__index_level_") else name, cells, literal=True)
    if pa.types.is_dictionary(cells.type):
        levels = cells.unify_dictionaries().combine_chunks().dictionary.cast(pa.string()).to_pylist()
        column.cells, column.ordered = cells.cast(pa.string()), cells.type.ordered
        column.value_labels = {level: level for level in levels}
    elif pa.types.is_duration(cells.type) and not plain:
        seconds = floats(cells.cast(pa.int64())) / _TICKS_A_SECOND[cells.type.unit]
        column.unit, length = ("days", DAY) if (abs(seconds) >= DAY).any() else ("s", 1)
        column.cells = pa.chunked_array([seconds / length])
    elif not is_measured(cells.type):
        column.cells = cells.cast(pa.string())
    return column
