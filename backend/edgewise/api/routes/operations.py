"""The engine's operations as routes: each authorises, loads the session, calls the operation and records."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Annotated, Any

from fastapi import APIRouter, Body, Header, Path, Query, Request, Response

from edgewise.api.access import Editor, Owner, Viewer
from edgewise.api.deps import lab_of
from edgewise.api.downloads import FILE, download
from edgewise.api.request_kinds import changes_nothing
from edgewise.operations import all_operations
from edgewise.operations.table import Operation
from edgewise.services.performing import perform
from edgewise.services.session.members import Member
from edgewise.study.exchange.exports import Export
from edgewise.study.jobs import Job, Plan

_MEMBER = {"viewer": Viewer, "editor": Editor, "owner": Owner}
_Consent = Annotated[
    str | None,
    Header(
        description="With this header, a change that would take away more than it is for is refused with 409 "
        "`would_lose`, which lists the `losses`. Send `none` first, and then that refusal's `consent`."
    ),
]

router = APIRouter(prefix="/sessions/{session_id}")


def _endpoint(operation: Operation) -> Callable[..., Any]:
    def endpoint(
        request: Request, member: Member, edgewise_consent: str | None = None, **arguments: Any
    ) -> Any:
        answer = perform(lab_of(request), member, operation, arguments, edgewise_consent)
        if isinstance(answer, Export):
            return download(**vars(answer))
        return Response(answer, operation.status, media_type="application/json")

    def placed(parameter: Parameter) -> Parameter:
        name = parameter.name
        place = Body() if name == "body" else Path() if f"{{{name}}}" in operation.path else Query()
        return parameter.replace(
            kind=Parameter.KEYWORD_ONLY, annotation=Annotated[parameter.annotation, place]
        )

    given = {"request": Request, "member": _MEMBER[operation.role]}
    parameters = [Parameter(name, Parameter.KEYWORD_ONLY, annotation=hint) for name, hint in given.items()]
    if operation.answer:
        parameters.append(
            Parameter("edgewise_consent", Parameter.KEYWORD_ONLY, annotation=_Consent, default=None)
        )
    vars(endpoint)["__signature__"] = Signature([*parameters, *map(placed, operation.parameters)])
    # The operation's id and description in the OpenAPI document come from these.
    for attribute in ("__module__", "__name__", "__doc__"):
        setattr(endpoint, attribute, getattr(operation.function, attribute))
    return endpoint if operation.answer or operation.returns is Plan else changes_nothing(endpoint)


def _add(operation: Operation) -> None:
    returns = Job if operation.returns is Plan else operation.returns
    router.add_api_route(
        operation.path,
        _endpoint(operation),
        methods=[operation.method],
        status_code=operation.status,
        tags=[operation.tag],
        **FILE if returns is Export else {"response_model": returns},
    )


for each in all_operations():
    _add(each)
