"""Requests to one server, and tables from their answers."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import httpx

from edgewise.client.errors import Unavailable, error_for

if TYPE_CHECKING:
    from pandas import DataFrame

Json = dict[str, Any]


class Connection:
    def __init__(self, url: str, token: str, timeout: float) -> None:
        self.url = url.rstrip("/").removesuffix("/api/v1")
        headers = {"Authorization": f"Bearer {token.strip()}"} if token.strip() else {}
        self.http = httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=timeout)

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        try:
            response = self.http.request(method, path, **options)
        except httpx.TransportError as error:
            detail = f"No answer from {self.url} ({error}). Check the address, and that the server runs."
            raise Unavailable("unreachable", detail) from error
        if response.is_success:
            return response
        if response.headers.get("content-type", "").startswith("application/problem+json"):
            raise error_for(response.status_code, response.json())
        detail = (
            f"{response.url} answered {response.status_code} {response.reason_phrase}. Check the address."
        )
        raise error_for(response.status_code, {"code": "unexpected_answer", "detail": detail})

    def get(self, path: str, **query: Any) -> Json:
        answer: Json = self.request("GET", path, params=_given(query)).json()
        return answer

    def send(self, method: str, path: str, /, **body: Any) -> Json:
        response = self.request(method, path, json=_given(body))
        return response.json() if response.content else {}


def table(rows: Sequence[Mapping[str, Any]], *columns: str) -> "DataFrame":
    """Nested objects become columns such as `raw_low`. An empty table still has `columns`."""
    import pandas as pd

    frame = pd.DataFrame(rows)
    # Flattening costs many times as much, and the longest tables are flat.
    if any(dict in map(type, column) for _, column in frame.items() if str(column.dtype) == "object"):
        frame = pd.json_normalize([dict(row) for row in rows], sep="_")
    return frame.reindex(columns=[*columns, *(name for name in frame.columns if name not in columns)])


def _given(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
