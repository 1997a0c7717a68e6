"""Every error as an RFC 9457 problem that names the field."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

import psycopg
import structlog
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from tgu_bridge.db.connection import cause_of, is_refusal
from tgu_bridge.errors import UserError
from tgu_bridge.wire.text import clean_text

MEDIA_TYPE = "application/problem+json"

log = structlog.get_logger()


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    field: str | None = None


PROBLEM_RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"description": description, "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}
    for status, description in (("4XX", "The request is refused."), ("503", "The database is out of reach."))
}


def problem(status: int, detail: str, field: str | None = None, headers: Mapping[str, str] | None = None) -> Response:
    body = Problem(
        title=HTTPStatus(status).phrase, status=status, detail=clean_text(detail), field=field and clean_text(field)
    )
    return Response(body.model_dump_json(exclude_none=True), status, headers, MEDIA_TYPE)


def report_problems(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, headers=error.headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"][1:] or first["loc"]))
        return problem(422, f"{field}: {first['msg'].removeprefix('Value error, ')}", field)

    @app.exception_handler(UserError)
    async def outside_service_failed(_: Request, error: UserError) -> Response:
        return problem(502, str(error))

    @app.exception_handler(psycopg.Error)
    async def database_said(request: Request, error: psycopg.Error) -> Response:
        state = error.sqlstate or ""
        if is_refusal(error):
            return problem(
                int(state[2:]) if state.startswith("TG") else 422, cause_of(error), error.diag.column_name or None
            )
        log.error("database call failed", path=request.url.path, cause=cause_of(error))
        if isinstance(error, psycopg.errors.LockNotAvailable):
            return problem(503, "another transaction has locked what this would change", headers={"Retry-After": "5"})
        if isinstance(error, psycopg.OperationalError):
            return problem(503, "the database is out of reach or busy", headers={"Retry-After": "5"})
        return problem(500, "the database could not answer; the pod's log has the cause")
