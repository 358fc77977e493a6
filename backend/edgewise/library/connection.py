"""The client's connection, answered in this process by the engine."""

import json
from dataclasses import asdict
from getpass import getuser
from typing import Any

import httpx
import orjson

from edgewise.client.connection import Connection, Json
from edgewise.library.blas_threads import one_blas_thread
from edgewise.library.errors import as_client_errors
from edgewise.library.jobs import LocalJobs
from edgewise.operations.requests import arguments_for, checked_body, operation_at
from edgewise.operations.table import written
from edgewise.study.draft import Draft
from edgewise.study.editing.beginning import NewSession, begin
from edgewise.study.exchange.bundle_import import unpack_session
from edgewise.study.exchange.exports import Export
from edgewise.study.jobs import Plan
from edgewise.study.journal import Contents
from edgewise.study.memory import LocalCaller, MemoryStudy, blank_snapshot
from edgewise.study.memory_tables import MemoryTables
from edgewise.study.upload_size import check_upload_size
from edgewise.study.view import SessionView, view_after


class LocalConnection(Connection):
    """It holds one study, which its first request for a session or a bundle makes."""

    study: MemoryStudy

    def __init__(self) -> None:
        self.owner, self.jobs = LocalCaller(MemoryTables(), name=_login_name()), LocalJobs()

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        with as_client_errors():
            answer = self._answer(method, path, options)
            if isinstance(answer, Export):
                headers = {"Edgewise-Notices": json.dumps(list(map(asdict, answer.notices)))}
                return httpx.Response(200, headers=headers, content=b"".join(answer.chunks))
        return httpx.Response(200, content=written(answer))

    def _read(self, method: str, path: str, **options: Any) -> Json:
        with as_client_errors():
            return dict(orjson.loads(written(self._answer(method, path, options))))

    def columns(self, method: str, path: str, **options: Any) -> Json:
        with as_client_errors():
            return {
                name: orjson.loads(orjson.dumps(part)) if isinstance(part, orjson.Fragment) else part
                for name, part in self._answer(method, path, options).items()
            }

    def _answer(self, method: str, path: str, options: dict[str, Any]) -> Any:
        tables = self.owner.tables
        match path.split("/")[1:]:
            case ["upload-check"]:
                return check_upload_size(tables.settings, options["params"]["size"])
            case ["datasets"]:
                id = tables.add(*options["files"]["file"])
                return {"id": id, **tables.table(id).description.model_dump(mode="json")}
            case ["sessions"]:
                draft = Draft(blank_snapshot(tables), self.owner)
                return self._found(draft, begin(draft, checked_body(NewSession, options["json"])))
            case ["bundles"]:
                draft, limit = Draft(blank_snapshot(tables), self.owner), tables.settings.max_upload_bytes
                file, dataset_id = options["files"]["file"], (options["data"] or {}).get("dataset_id")
                return self._found(draft, unpack_session(draft, file, dataset_id, tables.add, limit))
            case ["jobs", id, *cancel]:
                return self.jobs.cancel(id) if cancel else self.jobs.view(id)
            case _:
                return self._perform(
                    method, path.removeprefix(f"/sessions/{self.study.snapshot.id}"), options
                )

    def _found(self, draft: Draft, contents: Contents) -> SessionView:
        self.study = MemoryStudy(self.owner, contents, draft.snapshot.id)
        return view_after(draft)

    @one_blas_thread()
    def _perform(self, method: str, path: str, options: dict[str, Any]) -> Any:
        path, _, in_address = path.partition("?")
        operation, in_path = operation_at(method.upper(), path)
        arguments = arguments_for(
            operation, in_path, options.get("params") or in_address, options.get("json")
        )
        if operation.answer:
            with self.study.changing(operation.base_revision(arguments)) as draft:
                operation.change(draft, arguments)
            return operation.answer(draft)
        answer = operation.read(self.study.snapshot, self.owner, arguments)
        return self.jobs.start(self.study, answer) if isinstance(answer, Plan) else answer


def _login_name() -> str:
    """The author in the history and the report. A container's user may have no name."""
    try:
        return getuser()
    except (KeyError, OSError):
        return "owner"
