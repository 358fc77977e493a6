"""The stored form gives back every value."""

import io
from dataclasses import replace

import numpy as np
import pyarrow.parquet as pq
from hypothesis import given, settings
from hypothesis import strategies as st

from edgewise.tables.stored import parquet_table, write_parquet
from edgewise.tables.table import Cells
from tests.tables.files import noise, read, spelled

ONE_COLUMN = read("a\n1.5\n2.5\n")
DECIMALS = st.builds(
    lambda digits, places: digits / 10**places, st.integers(-(2**32), 2**32), st.integers(0, 10)
)
EDGES = st.sampled_from([np.nan, -(2.0**31), 2.0**31, 2.0**31 - 1, 1 - 2.0**31, 0.1 + 0.2])


def stored(table):
    file = io.BytesIO()
    write_parquet(table, file)
    return file


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(DECIMALS | EDGES | st.floats(-1e150, 1e150), min_size=1, max_size=3), st.sampled_from([0, 2000])
)
def test_numbers_come_back_exactly_even_among_many_plain_ones(numbers, plain):
    values = np.concatenate([np.arange(plain) / 4, numbers])
    table = replace(ONE_COLUMN, cells=lambda _: Cells(values))
    assert np.array_equal(
        parquet_table(stored(table), table.description).cells("a").values, values, equal_nan=True
    )


def test_decimals_take_32_bits_and_levels_and_times_come_back():
    frame = noise(4, "a", third=np.arange(4) / 3, tree=["oak", "", "oak", "elm"], day="2040-01-02")
    table = read(frame)
    kinds = [str(kind) for kind in pq.read_schema(stored(table)).types]
    assert kinds[:2] == ["int32", "double"]
    assert spelled(parquet_table(stored(table), table.description)) == spelled(table)
