"""A sample as a CSV file, with levels by name and gaps left empty. Rows in groups end with its number."""

from collections.abc import Iterator
from io import BytesIO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from edgewise.causal.sample import Sample, Variable
from edgewise.causal.statistics.arrays import Floats
from edgewise.formats.spreadsheet import as_text

_ROWS_A_CHUNK = 20_000


def write_sample(sample: Sample) -> Iterator[bytes]:
    names = [as_text(name) for name in sample.names] + (["(group)"] if sample.runs is not None else [])
    for start in range(0, len(sample.values), _ROWS_A_CHUNK):
        chunk = slice(start, start + _ROWS_A_CHUNK)
        columns = list(map(_column, sample.variables, sample.values[chunk].T))
        if sample.runs is not None:
            columns.append(pa.array(sample.runs[chunk] + 1))
        out = BytesIO()
        csv.write_csv(pa.table(columns, names), out, csv.WriteOptions(include_header=not start))
        yield out.getvalue()


def _column(variable: Variable, values: Floats) -> pa.Array:
    numbers = pa.array(values, mask=np.isnan(values))
    if variable.type == "continuous":
        return numbers
    return pa.array(map(as_text, variable.levels), pa.string()).take(numbers.cast(pa.int64()))
