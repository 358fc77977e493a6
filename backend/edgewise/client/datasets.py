"""Tables on their way in: from a DataFrame or a file to a dataset."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from edgewise.client.connection import Connection, Json
from edgewise.client.errors import Invalid, pass_on
from edgewise.client.frames import frame_of
from edgewise.client.jobs import Job

if TYPE_CHECKING:
    from pandas import DataFrame, Series

_LARGE_FILE = 20 * 2**20


@dataclass(frozen=True)
class Dataset:
    """An uploaded table. Give it as the `data` of any number of sessions."""

    id: str
    view: Json = field(repr=False)

    @property
    def columns(self) -> "DataFrame":
        """A row for each column, with its type and its number of missing values."""
        return frame_of(self.view["columns"], "name", "type", "n_missing")


Data: TypeAlias = "Dataset | DataFrame | str | os.PathLike[str]"


def as_dataset(
    connection: Connection, data: Data, name: str = "table", options: Json | None = None
) -> Dataset:
    """Upload a DataFrame, under `name`, or a file."""
    if isinstance(data, Dataset):
        return data
    dataset = _uploaded(connection, data, name, options)
    pass_on(dataset.view["notices"])
    return dataset


def send_with_table(connection: Connection, data: "Data | None", send: Callable[[str | None], Json]) -> Json:
    """Give the view that `send` gets for the dataset's id. An upload's notices are told unless it repeats them."""
    if data is None or isinstance(data, Dataset):
        return send(data.id if data else None)
    dataset, repeated = _uploaded(connection, data), set()
    try:
        view = send(dataset.id)
        repeated = {notice["code"] for notice in view["notices"]}
    finally:
        pass_on(notice for notice in dataset.view["notices"] if notice["code"] not in repeated)
    return view


def _uploaded(
    connection: Connection,
    data: "DataFrame | str | os.PathLike[str]",
    name: str = "table",
    options: Json | None = None,
) -> Dataset:
    if not isinstance(data, str | os.PathLike):
        return _upload(connection, f"{name}.parquet", _as_parquet(data), options)
    with Path(data).open("rb") as file:
        return _upload(connection, Path(data).name, file, options)


def accepted_size(connection: Connection, file: IO[bytes]) -> int:
    """Raises TooLarge before the file is sent."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    connection.request("GET", "/upload-check", params={"size": size})
    return size


def _upload(connection: Connection, filename: str, file: IO[bytes], options: Json | None) -> Dataset:
    headers = {"Prefer": "respond-async"} if accepted_size(connection, file) > _LARGE_FILE else {}
    form = {"options": json.dumps(options)} if options else None
    response = connection.request(
        "POST", "/datasets", files={"file": (filename, file)}, data=form, headers=headers
    )
    view = response.json()
    if response.status_code == 202:
        view = connection.get(f"/datasets/{Job(connection, view).wait()['dataset_id']}")
    return Dataset(view["id"], view)


def _as_parquet(frame: "DataFrame") -> BytesIO:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        detail = f"The data are of the type {type(frame).__name__}. Give a pandas DataFrame, or the path of a file."
        raise Invalid("not_a_table", detail)
    names = set(frame.index.names) - {None}
    # An index that was set with drop=False is among the columns already.
    if names - set(frame.columns) or (not names and frame.index.dtype.kind == "M"):
        frame = frame.reset_index()
    frame = frame.rename(columns=str).infer_objects()
    if not frame.columns.is_unique:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise Invalid("name_taken", f"The DataFrame has two columns called {twice}. Rename or drop one.")
    return BytesIO(
        pd.DataFrame({name: _storable(cells) for name, cells in frame.items()}).to_parquet(index=False)
    )


def _storable(cells: "Series[Any]") -> "Series[Any]":
    import pandas as pd

    if isinstance(cells.dtype, pd.PeriodDtype):
        return pd.Series(cells.dt.to_timestamp())
    # Parquet keeps only categories of text, which those of `pandas.cut` are not. Ordered numbers keep their unit.
    if isinstance(kind := cells.dtype, pd.CategoricalDtype) and not (
        kind.ordered and kind.categories.dtype.kind in "if"
    ):
        # 1 and "1" are one level as text.
        levels = pd.CategoricalDtype(kind.categories.map(str).unique(), kind.ordered)
        return cells.astype(object).map(str, na_action="ignore").astype(levels)
    if kind.kind == "c":
        detail = (
            f"{cells.name} holds complex numbers. Give their real part or their size, or drop the column."
        )
        raise Invalid("unusable_column", detail)
    try:
        # Parquet refuses a column that mixes numbers and text; as text, the reader makes sense of it.
        return cells.astype("string") if str(kind) == "object" else cells
    except UnicodeError:
        detail = f"{cells.name} holds bytes that are not UTF-8. Decode them with `.str.decode`, or drop the column."
        raise Invalid("unusable_column", detail) from None
