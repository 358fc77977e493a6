"""The way in: a server, its datasets and its sessions."""

import os
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal, Self

from edgewise.client.connection import Connection, Json, table
from edgewise.client.errors import pass_on
from edgewise.client.jobs import Job
from edgewise.client.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

_LARGE_FILE = 20 * 2**20


@dataclass(frozen=True)
class Dataset:
    id: str
    view: Json = field(repr=False)

    @property
    def columns(self) -> "DataFrame":
        return table(self.view["columns"], "name", "type", "n_missing")


class Client:
    """`url` and `token` default to the environment's EDGEWISE_URL and EDGEWISE_TOKEN."""

    def __init__(self, url: str | None = None, token: str | None = None, timeout: float = 300) -> None:
        url = url or os.environ.get("EDGEWISE_URL", "http://127.0.0.1:8000")
        self.connection = Connection(url, token or os.environ.get("EDGEWISE_TOKEN", ""), timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.http.close()

    def upload(self, data: "DataFrame | str | Path", name: str = "table") -> Dataset:
        """Upload a DataFrame, under `name`, or a file. An index becomes a column if it is named or holds times."""
        if not isinstance(data, str | Path):
            return self._upload(f"{name}.parquet", _as_parquet(data))
        with Path(data).open("rb") as file:
            return self._upload(Path(data).name, file)

    def _upload(self, filename: str, file: IO[bytes]) -> Dataset:
        large = self._accepted_size(file) > _LARGE_FILE
        headers = {"Prefer": "respond-async"} if large else {}
        view = self.connection.request(
            "POST", "/datasets", files={"file": (filename, file)}, headers=headers
        ).json()
        if large:
            view = self.connection.get(f"/datasets/{Job(self.connection, view).wait()['dataset_id']}")
        pass_on(view["notices"])
        return Dataset(view["id"], view)

    def _accepted_size(self, file: IO[bytes]) -> int:
        """Raises TooLarge before the file is sent."""
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        self.connection.request("GET", "/upload-check", params={"size": size})
        return size

    def create_session(
        self,
        data: "Dataset | DataFrame | str | Path | None" = None,
        name: str = "Untitled",
        strategy: Literal["ranked", "guided"] = "guided",
        **specification: Any,
    ) -> Session:
        """Without data it is a drawing. `specification` is the API's `data`: variables, filters and so on."""
        dataset = data if data is None or isinstance(data, Dataset) else self.upload(data)
        body = {"name": name, "dataset_id": dataset and dataset.id, "loop": {"strategy": strategy}}
        view = self.connection.send("POST", "/sessions", data=specification, **body)
        pass_on(view["notices"])
        return Session(self.connection, view)

    def session(self, id: str) -> Session:
        return Session(self.connection, self.connection.get(f"/sessions/{id}"))

    def sessions(self) -> "DataFrame":
        return table(self.connection.get("/sessions")["sessions"], "id", "name", "role")

    def import_bundle(self, path: str | Path, dataset: Dataset | None = None) -> Session:
        """`dataset` is your copy of the table, for a bundle that has none."""
        with Path(path).open("rb") as file:
            self._accepted_size(file)
            form = {"dataset_id": dataset.id} if dataset else None
            view = self.connection.request("POST", "/bundles", files={"file": file}, data=form).json()
        pass_on(view["remarks"])
        return Session(self.connection, view)


def _as_parquet(frame: "DataFrame") -> BytesIO:
    names = set(frame.index.names) - {None}
    # An index that was set with drop=False is among the columns already.
    if names - set(frame.columns) or (not names and frame.index.dtype.kind == "M"):
        frame = frame.reset_index()
    frame = frame.rename(columns=str).infer_objects()
    # Parquet refuses a column that mixes numbers and text; as text, the server makes sense of it.
    mixed = {name: "string" for name, kind in frame.dtypes.items() if str(kind) == "object"}
    return BytesIO(frame.astype(mixed).to_parquet(index=False))
