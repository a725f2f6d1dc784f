"""An error as an HTTP status and a JSON answer."""

from collections.abc import Collection, Mapping
from typing import Any

from fastapi import Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from ledger.errors import (
    Conflict,
    InvalidInput,
    NotAllowed,
    NotFound,
    Problem,
    Refused,
    TooLarge,
    Unavailable,
    did_you_mean,
)
from ledger.intake import explain
from pulse.access.guard import NotSignedIn, WrongHost
from pulse.access.throttle import WINDOW_US, TooManyTries
from pulse.access.viewers import Forbidden
from pulse.json_answers import json_answer
from roles.handle import CapDenied
from skills.services.source import Forged

LISTED_PROBLEMS = 1_000


class Busy(Unavailable):
    """Too much is already waiting to be written."""


class NotYours(InvalidInput):
    """Events that this person may not write, each with its line."""


_STATUS = {
    Conflict: 409,
    Refused: 409,
    NotYours: 403,
    InvalidInput: 422,
    TooLarge: 413,
    NotFound: 404,
    CapDenied: 403,
    NotAllowed: 403,
    Forbidden: 403,
    Forged: 401,
    NotSignedIn: 401,
    WrongHost: 400,
    Busy: 429,
    TooManyTries: 429,
    Unavailable: 503,
}


def in_our_words(error: Exception) -> Exception:
    if not isinstance(error, RequestValidationError):
        return error
    if isinstance(error.body, bytes):
        return InvalidInput([Problem("send a JSON object, with `Content-Type: application/json`.")])
    return InvalidInput([Problem(explain(it), field=str(it["loc"][-1])[:100]) for it in error.errors()])


def status_of(error: Exception) -> int:
    if isinstance(error, HTTPException):
        return error.status_code
    return next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 500)


def json_refusal(error: Exception, **extra: Any) -> Response:
    if isinstance(error, HTTPException):
        return json_answer({"error": error.detail}, error.status_code, error.headers)
    error, headers = in_our_words(error), {}
    if isinstance(error, InvalidInput):
        listed = error.problems[:LISTED_PROBLEMS]
        extra["problems"] = [{"line": it.line, "field": it.field, "message": it.message} for it in listed]
    if isinstance(error, Unavailable):
        headers["Retry-After"] = str(WINDOW_US // 10**6 if isinstance(error, TooManyTries) else 1)
    if isinstance(error, NotSignedIn):
        headers["WWW-Authenticate"] = "Bearer"
    return json_answer({"error": str(error), **extra}, status_of(error), headers)


def check_options(query: Mapping[str, str], known: Collection[str]) -> None:
    for name in query:
        if name not in known:
            raise InvalidInput([Problem(f"there is no such option.{did_you_mean(name, known)}", field=name[:100])])
