"""A sample as a CSV file, with levels by name and gaps left empty. A row ends with any weight, group and time."""

from collections.abc import Iterator
from io import BytesIO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from edgewise.causal.dependence import Dependence
from edgewise.causal.estimation.trend import uneven_steps
from edgewise.causal.sample import Sample, Variable
from edgewise.causal.statistics.arrays import Floats
from edgewise.formats.spreadsheet import as_text

_ROWS_A_CHUNK = 20_000


def write_sample(sample: Sample) -> Iterator[bytes]:
    group, period = (
        None if each is None else each + 1 for each in (sample.runs, Dependence.among(sample).period_of_row)
    )
    roles = {"(weight)": sample.weights, "(group)": group, "(period)": period, "(time)": uneven_steps(sample)}
    further = {name: values for name, values in roles.items() if values is not None}
    names = [*map(as_text, sample.names), *further]
    for start in range(0, len(sample.values), _ROWS_A_CHUNK):
        chunk = slice(start, start + _ROWS_A_CHUNK)
        columns = list(map(_column, sample.variables, sample.values[chunk].T))
        columns += [pa.array(values[chunk]) for values in further.values()]
        out = BytesIO()
        csv.write_csv(pa.table(columns, names), out, csv.WriteOptions(include_header=not start))
        yield out.getvalue()


def _column(variable: Variable, values: Floats) -> pa.Array:
    numbers = pa.array(values, mask=np.isnan(values))
    if variable.type == "continuous":
        return numbers
    return pa.array(map(as_text, variable.levels), pa.string()).take(numbers.cast(pa.int64()))
