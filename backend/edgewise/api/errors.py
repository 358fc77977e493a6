"""Every failure, as `application/problem+json`."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from edgewise.problems import Invalid, Problem, lacks_room
from edgewise.store.outages import disk_full, outage

MEDIA_TYPE = "application/problem+json"
BODY_PROBLEM = "edgewise.body_problem"
_MOST_FAULTS = 5


def problem_response(problem: Problem, headers: Mapping[str, str] | None = None) -> Response:
    headers = dict(headers or {})
    if problem.status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    if "retry_after" in problem.facts:
        headers["Retry-After"] = str(problem.facts["retry_after"])
    body = {
        **problem.facts,
        "title": HTTPStatus(problem.status).phrase,
        "status": problem.status,
        "code": problem.code,
        "detail": problem.detail,
    }
    content = orjson.dumps(body, default=str, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)
    return Response(content, problem.status, headers, MEDIA_TYPE)


def _fault(error: Mapping[str, Any]) -> dict[str, str]:
    field = ".".join(str(step)[:80] for step in error["loc"][1:]) or str(error["loc"][0])
    message = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        message = "There is no such field; check its spelling"
    elif isinstance(error.get("input"), bytes):
        message = "Send JSON, with the header `Content-Type: application/json`"
    return {"field": field, "message": message.rstrip(".")[:500]}


def _invalid_request(request: Request, error: RequestValidationError) -> Problem:
    if BODY_PROBLEM in request.scope:
        problem: Problem = request.scope[BODY_PROBLEM]
        return problem
    faults = [_fault(fault) for fault in error.errors()[:_MOST_FAULTS]]
    detail = " ".join(f"{fault['field']}: {fault['message']}." for fault in faults)
    return Invalid("invalid_request", detail, errors=faults)


def _refused_by_framework(request: Request, error: HTTPException) -> Problem:
    match error.status_code:
        case HTTPStatus.BAD_REQUEST:
            return Invalid("unreadable_body", f"The request's body cannot be read. {error.detail}")
        case HTTPStatus.NOT_FOUND:
            problem = Problem(
                "unknown_route", "There is nothing at this address. /api/v1/docs lists the routes."
            )
        case HTTPStatus.METHOD_NOT_ALLOWED:
            problem = Problem(
                "wrong_method", f"This route takes no {request.method}. /api/v1/docs lists the routes."
            )
        case _:
            problem = Problem(HTTPStatus(error.status_code).name.lower(), str(error.detail))
    problem.status = error.status_code
    return problem


def _as_problem(request: Request, error: Exception) -> Problem | None:
    match error:
        case Problem():
            return error
        case RequestValidationError():
            return _invalid_request(request, error)
        case HTTPException(__cause__=OSError() | Problem() as cause):
            # FastAPI calls whatever goes wrong while an upload is received a parsing error.
            return _as_problem(request, cause)
        case HTTPException():
            return _refused_by_framework(request, error)
        case OSError() if lacks_room(error):
            return disk_full()
    return outage(error)


async def _answer(request: Request, error: Exception) -> Response:
    problem = _as_problem(request, error)
    if problem is None:
        raise error
    request.scope["problem"] = problem.code
    return problem_response(problem, error.headers if isinstance(error, HTTPException) else None)


async def _apologise(request: Request, error: Exception) -> Response:
    detail = "Edgewise failed, through no fault of yours. Tell the administrator when; the log says where."
    return problem_response(Problem("internal_error", detail))


def answer_with_problems(app: FastAPI) -> None:
    app.add_exception_handler(Exception, _apologise)
    for kind in (Problem, RequestValidationError, HTTPException, OperationalError, OSError):
        app.add_exception_handler(kind, _answer)
