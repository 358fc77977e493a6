"""A typed table's stored form: Parquet with one row group, so that each column lies in one stretch of bytes.

Measurements are mostly written with a few decimals. Where that gives back every value exactly, a column is kept as
32-bit multiples of its last decimal, which is smaller and several times as quick to write.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from edgewise.tables.description import Description
from edgewise.tables.table import THREADS, Cells, Floats, Table, evenly

SCALE = b"scale"
MISSING = -(2**31)
_SCALES = 10.0 ** np.arange(10)
_ROWS_TRIED = 500


def write_parquet(table: Table, file: Any) -> None:
    names = [column.name for column in table.description.columns]
    with ThreadPoolExecutor(THREADS) as pool:
        fields, arrays = zip(*pool.map(_packed, names, map(table.cells, names)), strict=True)
    pq.write_table(
        pa.Table.from_arrays(arrays, schema=pa.schema(fields)),
        file,
        row_group_size=2**40,
        write_batch_size=2**14,
        compression="lz4",
        use_dictionary=[field.name for field in fields if pa.types.is_dictionary(field.type)],
        write_statistics=False,
    )


def _packed(name: str, cells: Cells) -> tuple[Any, Any]:
    """The column's Arrow field and array."""
    values = cells.values
    if cells.levels is not None:
        codes = pa.array(np.nan_to_num(values).astype(np.int32), mask=np.isnan(values))
        array = pa.DictionaryArray.from_arrays(codes, pa.array(cells.levels, pa.string()))
        return pa.field(name, array.type), array
    some = values[evenly(len(values), _ROWS_TRIED), None]
    scale = _SCALES[np.argmax(_multiples(some, _SCALES)[1].all(axis=0))]
    multiples, exact = _multiples(values, scale)
    if not exact.all():
        return pa.field(name, pa.float64(), nullable=False), pa.array(values)
    array = pa.array(np.fmax(multiples, MISSING, out=multiples).astype(np.int32))
    return pa.field(name, array.type, nullable=False, metadata={SCALE: str(scale)}), array


def _multiples(values: Floats, scale: Any) -> tuple[Floats, Any]:
    """The nearest multiples of 1 / scale that 32 bits hold, and where they are exact. NaN stays NaN."""
    multiples = values * scale
    np.rint(multiples, out=multiples).clip(MISSING + 1, -MISSING - 1, out=multiples)
    return multiples, (multiples / scale == values) | np.isnan(values)


def parquet_table(file: IO[bytes], description: Description) -> Table:
    parquet = pq.ParquetFile(file, pre_buffer=False)
    places = {column.name: place for place, column in enumerate(description.columns)}
    schema = parquet.schema_arrow

    def cells(name: str) -> Cells:
        column, array = description.columns[places[name]], parquet.reader.read_column(places[name])
        if pa.types.is_dictionary(array.type):
            words = array.cast(pa.string())
            levels = pa.array(column.levels, pa.string()) if column.levels else pc.unique(words).drop_null()
            return Cells(pc.index_in(words, levels).cast(pa.float64()).to_numpy(), tuple(levels.to_pylist()))
        values = array.to_numpy()
        if scale := (schema.field(places[name]).metadata or {}).get(SCALE):
            values = np.where(values == MISSING, np.nan, values / float(scale))
        return Cells(values, is_time=column.type == "time")

    return Table(description, cells)
