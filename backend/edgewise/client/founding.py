"""The two requests that make a study. Each gives its view."""

import os
from pathlib import Path
from typing import Literal

from edgewise.client.connection import Connection, Json
from edgewise.client.datasets import Data, accepted_size, send_with_table
from edgewise.client.errors import pass_on

Strategy = Literal["ranked", "guided"]


def from_table(
    connection: Connection, data: "Data | None", name: str, strategy: Strategy, specification: Json
) -> Json:
    body = {"name": name, "loop": {"strategy": strategy}, "data": specification}
    view = send_with_table(
        connection, data, lambda id: connection.send("POST", "/sessions", dataset_id=id, **body)
    )
    pass_on(view["notices"])
    return view


def from_bundle(connection: Connection, path: str | os.PathLike[str], data: "Data | None") -> Json:
    def send(dataset_id: str | None) -> Json:
        form = {"dataset_id": dataset_id} if dataset_id else None
        with Path(path).open("rb") as file:
            accepted_size(connection, file)
            return dict(connection.request("POST", "/bundles", files={"file": file}, data=form).json())

    view = send_with_table(connection, data, send)
    pass_on(view["notices"])
    return view
