"""Requests to one server."""

from typing import Any

import httpx
import orjson

from edgewise.client.errors import Unavailable, error_for

Json = dict[str, Any]


class Connection:
    def __init__(self, url: str, token: str, timeout: float | None, **options: Any) -> None:
        self.url = url.rstrip("/").removesuffix("/api/v1")
        headers = {"Authorization": f"Bearer {token.strip()}"} if token.strip() else {}
        self.http = httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=timeout, **options)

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
        return self._read("GET", path, params=without_none(query))

    def columns(self, method: str, path: str, **options: Any) -> Json:
        """An answer in which a list may be a numpy array."""
        return self._read(method, path, **options)

    def send(self, method: str, path: str, /, **body: Any) -> Json:
        return self._read(method, path, json=without_none(body))

    def _read(self, method: str, path: str, **options: Any) -> Json:
        return dict(orjson.loads(self.request(method, path, **options).content or b"{}"))


def without_none(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
