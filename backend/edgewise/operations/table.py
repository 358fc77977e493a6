"""Declaring operations.

A function asks by name for the `snapshot` or the `draft`, and for the `caller`. Its other parameters are the request's:
`body` is the JSON body, `query` a model of the whole query string, and any other is in the path or the query.
A read is taken to be heavy and a change to be quick, unless `quick` says otherwise.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from inspect import Parameter, signature
from typing import Any, Literal, TypeVar

from pydantic import BaseModel
from pydantic_core import to_json

from edgewise.operations.costs import Quick
from edgewise.study.caller import Caller, Role
from edgewise.study.draft import Draft
from edgewise.study.evidence.json_rows import as_json
from edgewise.study.snapshot import Snapshot
from edgewise.study.view import view_after

Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
Function = TypeVar("Function", bound=Callable[..., Any])

_GIVEN = ("snapshot", "draft", "caller")


@dataclass(frozen=True)
class Operation:
    """`path` follows /sessions/{session_id}."""

    function: Callable[..., Any]
    tag: str
    method: Method
    path: str
    role: Role
    status: int = 200
    answer: Callable[[Draft], Any] | None = None
    """Of a change, and of nothing else: what it answers with once it is committed."""
    reads_answers: bool = False
    """The change must be worked out again if any event comes first, even one that leaves the state as it is."""
    written_as: type | None = None
    """The model of an answer that the function gives as bytes of JSON, or as a dict with arrays."""
    quick: Quick = False

    @cached_property
    def name(self) -> str:
        return f"{self.function.__module__}.{self.function.__name__}"

    def is_quick(self, snapshot: Snapshot, arguments: Mapping[str, Any]) -> bool:
        return self.quick(snapshot, arguments) if callable(self.quick) else self.quick

    @cached_property
    def parameters(self) -> list[Parameter]:
        """The request's."""
        return [each for each in signature(self.function).parameters.values() if each.name not in _GIVEN]

    @cached_property
    def _wanted(self) -> list[str]:
        return [name for name in signature(self.function).parameters if name in _GIVEN]

    @property
    def returns(self) -> Any:
        return self.written_as or signature(self.answer or self.function).return_annotation

    def base_revision(self, arguments: Mapping[str, Any]) -> int | None:
        in_body: int | None = getattr(arguments.get("body"), "base_revision", None)
        return int(arguments["base_revision"]) if "base_revision" in arguments else in_body

    def read(self, snapshot: Snapshot, caller: Caller, arguments: Mapping[str, Any]) -> Any:
        return self._call({"snapshot": snapshot, "caller": caller}, arguments)

    def change(self, draft: Draft, arguments: Mapping[str, Any]) -> None:
        self._call({"draft": draft}, arguments)

    def _call(self, given: Mapping[str, Any], arguments: Mapping[str, Any]) -> Any:
        return self.function(**{name: given[name] for name in self._wanted}, **arguments)


@dataclass(frozen=True)
class Operations:
    tag: str
    listed: list[Operation] = field(default_factory=list)

    def read(
        self,
        path: str,
        method: Method = "GET",
        role: Role = "viewer",
        written_as: type | None = None,
        quick: Quick = False,
    ) -> Callable[[Function], Function]:
        """The function takes the `snapshot`, and returns a model or an `Export`."""
        return self._adding(method, path, role, written_as=written_as, quick=quick)

    def change(
        self,
        method: Method,
        path: str,
        role: Role = "editor",
        status: int = 200,
        answer: Callable[[Draft], Any] = view_after,
        reads_answers: bool = False,
        quick: Quick = True,
        written_as: type | None = None,
    ) -> Callable[[Function], Function]:
        """The function records events on the `draft`. Without a `base_revision` it may be called again."""
        return self._adding(
            method,
            path,
            role,
            status=status,
            answer=answer,
            reads_answers=reads_answers,
            quick=quick,
            written_as=written_as,
        )

    def start(self, path: str) -> Callable[[Function], Function]:
        """The function takes the `snapshot` and returns a `Plan`. The answer is the job that carries it out."""
        return self._adding("POST", path, "editor", status=202, quick=True)

    def _adding(self, method: Method, path: str, role: Role, **more: Any) -> Callable[[Function], Function]:
        def add(function: Function) -> Function:
            self.listed.append(Operation(function, self.tag, method, path, role, **more))
            return function

        return add


def written(answer: BaseModel | bytes | dict[str, Any] | None) -> bytes:
    """An operation's answer as JSON."""
    if isinstance(answer, bytes):
        return answer
    return to_json(answer) if isinstance(answer, BaseModel) else as_json(answer)
