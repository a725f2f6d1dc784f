"""The HTTP API."""

import asyncio
from collections.abc import Collection, Mapping
from hmac import compare_digest
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from actors.batches import Batch
from ledger.errors import (
    Conflict,
    InvalidInput,
    NotAllowed,
    NotFound,
    Problem,
    PulseError,
    Refused,
    TooLarge,
    Unavailable,
    did_you_mean,
)
from ledger.intake import explain
from ledger.times import now_us
from pulse.artifact_routes import artifact_routes
from pulse.json_answers import json_answer
from pulse.loading import OPERATOR
from pulse.moments import parse_moment
from pulse.monitoring.metrics import Metrics
from pulse.monitoring.monitor import Monitor
from pulse.openapi import describe
from pulse.reading import Reader
from pulse.slack.door import Door
from pulse.sources import hooks
from pulse.sources.polling import Poller
from pulse.tap_routes import tap_routes
from roles.handle import CapDenied
from skills.files.event_lines import Reading, conflict, parse_events
from skills.manifest import SKILLS
from skills.services.source import Forged
from skills.slack.settings import EVENTS_PATH
from supervisor.router import Router

MAX_REQUEST_BYTES = 64 * 2**20
MAX_REQUEST_EVENTS = 100_000
MAX_BYTES_IN_FLIGHT = 256 * 2**20
# What a request counts for before its body, so that many small ones are bounded too.
_REQUEST_BYTES = 128 * 2**10
_PARSED_INLINE_BYTES = 2**20
_LISTED_PROBLEMS = 1_000


class Busy(Unavailable):
    """Too much is already waiting to be written."""


_STATUS = {
    Conflict: 409,
    Refused: 409,
    InvalidInput: 422,
    TooLarge: 413,
    NotFound: 404,
    CapDenied: 403,
    NotAllowed: 403,
    Forged: 401,
    Busy: 429,
    Unavailable: 503,
}


def build_app(monitor: Monitor, poller: Poller, slack: Door, authors: Mapping[str, str]) -> ASGIApp:
    """`authors` gives the name that is stamped on events, by token."""
    app = FastAPI(
        title="Pulse",
        version=version("pulse"),
        docs_url=None,
        redoc_url=None,
        dependencies=[Depends(_refuse_unknown_options)],
    )
    minder, metrics = monitor.minder, monitor.metrics
    reader, agents = minder.reader, minder.agents
    for kind in (PulseError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, lambda _, error: _refusal(error))
    app.add_route("/v1/events", _Intake(reader, minder.router, metrics).post, methods=["POST"])

    async def hook(request: Request) -> Response:
        return json_answer(await hooks.receive(request.path_params["name"], request, minder, poller))

    app.add_route(hooks.PREFIX + "{name}", hook, methods=["POST"])
    app.add_route(EVENTS_PATH, slack.receive, methods=["POST"])
    AsOf = Annotated[str | None, Query(description="A past moment, such as 2027-01-04")]

    def moment(as_of: str | None) -> int | None:
        return parse_moment(as_of, reader.config.rules.basis.zone, "as_of", end_of_day=True) if as_of else None

    @app.get("/v1/deals", summary="Every deal, as `pulse deals --json`")
    def deals(as_of: AsOf = None) -> Response:
        return json_answer(reader.deals(now_us(), moment(as_of)))

    @app.get("/v1/deals/{id:path}", summary="One deal, as `pulse deal --json`")
    def deal(id: str, as_of: AsOf = None) -> Response:
        return json_answer(reader.deal(id, now_us(), moment(as_of)))

    @app.get("/v1/status", summary="Actors, queues and sources, as `pulse status --json`")
    async def status() -> Response:
        return json_answer(await monitor.status())

    @app.post("/v1/reload", summary="Put the workspace's files in force, as `pulse reload`")
    async def reload() -> Response:
        await minder.reload()
        return json_answer({"config": reader.config.digest})

    @app.post("/v1/resume", summary="Start shards again after an escalation, as `pulse resume`")
    async def resume() -> Response:
        await agents.resume()
        return json_answer({"ok": True})

    @app.get("/healthz", summary="200 while every partition has a writer", openapi_extra={"security": []})
    async def health() -> Response:
        if not (await agents.status())["ready"]:
            raise Unavailable("Some partitions have no writer, or the database is not answering.")
        return json_answer({"ok": True})

    @app.get("/metrics", summary="Prometheus metrics", response_class=Response)
    async def prometheus() -> Response:
        return Response(metrics.text(await monitor.status()), media_type=CONTENT_TYPE_LATEST)

    app.include_router(tap_routes(minder))
    app.include_router(artifact_routes(reader))
    describe(app.openapi())
    return _Guard(app, authors)


class _Guard:
    """In front of the whole app, so that no route can be added without it."""

    def __init__(self, app: ASGIApp, authors: Mapping[str, str]) -> None:
        self._app = app
        self._authors = {token.encode(): author for token, author in authors.items()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, given = dict(scope["headers"]).get(b"authorization", b"").partition(b" ")
        known = [author for token, author in self._authors.items() if compare_digest(token, given.strip())]
        if known and scheme.lower() == b"bearer":
            scope["user"] = known[0]
        elif scope["path"] not in ("/healthz", EVENTS_PATH) and not scope["path"].startswith(hooks.PREFIX):
            advice = "Send `Authorization: Bearer` with PULSE_API_TOKEN, or with the workspace's api_token file."
            await json_answer({"error": advice}, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
            return
        await self._app(scope, receive, send)


class _Intake:
    def __init__(self, reader: Reader, router: Router, metrics: Metrics) -> None:
        self._reader, self._router, self._metrics = reader, router, metrics
        self._bytes_in_flight = 0
        metrics.bytes_in_flight.set_function(lambda: self._bytes_in_flight)

    async def post(self, request: Request) -> Response:
        if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
            raise _too_large()
        body = bytearray()
        self._bytes_in_flight += _REQUEST_BYTES
        try:
            async for chunk in request.stream():
                body += chunk
                self._bytes_in_flight += len(chunk)
                if len(body) > MAX_REQUEST_BYTES:
                    raise _too_large()
                if self._bytes_in_flight > MAX_BYTES_IN_FLIGHT:
                    raise Busy("Too much is waiting to be written. Nothing of this was; send it again shortly.")
            with self._metrics.request_seconds.time():
                return await self._write(bytes(body), request)
        except ClientDisconnect:
            return Response(status_code=400)
        finally:
            self._bytes_in_flight -= _REQUEST_BYTES + len(body)

    async def _write(self, body: bytes, request: Request) -> Response:
        template = _options(request.query_params, request.user)
        reading = self._read(body) if len(body) < _PARSED_INLINE_BYTES else await asyncio.to_thread(self._read, body)
        if request.user != OPERATOR and (found := [it for it in reading.lines if it.event.type == "offer_answer"]):
            raise InvalidInput([found[0].problem("only the rep can answer this, in Slack or by command.", "type")])
        receipt = await self._router.send(template._replace(events=[line.event for line in reading.lines]))
        if taken := set(receipt.conflicts):
            problems = [conflict(line) for line in reading.lines if (line.event.scope, line.event.key) in taken]
            return _refusal(Conflict(problems), conflicts=sorted(taken))
        if not template.dry_run:
            self._metrics.accepted.inc(receipt.accepted)
            self._metrics.duplicates.inc(receipt.duplicates)
        return json_answer(receipt.counts())

    def _read(self, body: bytes) -> Reading:
        reading, rules = Reading(), self._reader.config.rules
        for count, raw in enumerate(parse_events(body.removeprefix(b"\xef\xbb\xbf"), {})):
            if count == MAX_REQUEST_EVENTS:
                raise _too_large()
            reading.admit([raw], "", rules, now_us())
            if len(reading.problems) >= _LISTED_PROBLEMS:
                break
        if reading.problems:
            raise InvalidInput(reading.problems)
        return reading


async def _refuse_unknown_options(request: Request) -> None:
    """A misspelt as_of must not answer with today's figures."""
    _check_names(request.query_params, [option.alias for option in request.scope["route"].dependant.query_params])


def _check_names(query: Mapping[str, str], known: Collection[str]) -> None:
    for name in query:
        if name not in known:
            raise InvalidInput([Problem(f"there is no such option.{did_you_mean(name, known)}", field=name[:100])])


def _options(query: Mapping[str, str], author: str) -> Batch:
    _check_names(query, ("backfill", "dry_run", "skills"))  # A misspelt dry_run must not write.
    for name, value in query.items():
        allowed = SKILLS if name == "skills" else ("true", "false")
        if value and not set(value.lower().split(",")) <= set(allowed):
            raise InvalidInput([Problem(f"this takes {' or '.join(allowed)}.", field=name)])
    backfill, dry_run = (query.get(name, "false").lower() != "false" for name in ("backfill", "dry_run"))
    return Batch(
        (), author, backfill, [skill for skill in query.get("skills", "").lower().split(",") if skill], dry_run
    )


def _too_large() -> TooLarge:
    return TooLarge(f"A request may hold {MAX_REQUEST_BYTES // 2**20} MB and {MAX_REQUEST_EVENTS:,} events. Split it.")


def _refusal(error: Exception, **extra: Any) -> Response:
    if isinstance(error, HTTPException):
        return json_answer({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError) and isinstance(error.body, bytes):
        error = InvalidInput([Problem("send a JSON object, with `Content-Type: application/json`.")])
    elif isinstance(error, RequestValidationError):
        error = InvalidInput([Problem(explain(it), field=str(it["loc"][-1])[:100]) for it in error.errors()])
    status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 500)
    if isinstance(error, InvalidInput):
        listed = error.problems[:_LISTED_PROBLEMS]
        extra["problems"] = [{"line": it.line, "field": it.field, "message": it.message} for it in listed]
    return json_answer(
        {"error": str(error), **extra}, status, {"Retry-After": "1"} if isinstance(error, Unavailable) else None
    )
