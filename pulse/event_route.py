"""POST /v1/events."""

import asyncio
from collections.abc import Mapping, Sequence

from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from actors.batches import Batch
from ledger.errors import Conflict, InvalidInput, Problem, TooLarge
from ledger.times import now_us
from pulse.access.viewers import COMMANDS, EVERYONE, Forbidden, Viewer, allow
from pulse.access.writes import objector
from pulse.client import ON_BEHALF
from pulse.ingest.rep_streams import is_of_a_rep, placed
from pulse.json_answers import json_answer
from pulse.monitoring.metrics import Metrics
from pulse.reading import Reader
from pulse.refusals import LISTED_PROBLEMS, Busy, NotYours, check_options, json_refusal
from skills.files.event_lines import Line, Reading, conflict, parse_events
from skills.manifest import SKILLS
from supervisor.router import Router

MAX_REQUEST_BYTES = 64 * 2**20
MAX_REQUEST_EVENTS = 100_000
MAX_BYTES_IN_FLIGHT = 256 * 2**20
# What a request counts for before its body, so that many small ones are bounded too.
_REQUEST_BYTES = 128 * 2**10
_PARSED_INLINE_BYTES = 2**20


class Intake:
    def __init__(self, reader: Reader, router: Router, metrics: Metrics) -> None:
        self._reader, self._router, self._metrics = reader, router, metrics
        self._bytes_in_flight = 0
        metrics.bytes_in_flight.set_function(lambda: self._bytes_in_flight)

    @allow(*EVERYONE)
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
        template = _options(request.query_params, request.user.author)
        # What a short-lived agent submits must not pass for the word of the operator who ran it.
        if request.user == COMMANDS and request.headers.get(ON_BEHALF) in self._reader.config.short_lived:
            template = template._replace(author=request.headers[ON_BEHALF], first_wins=True)
        reading = self._read(body) if len(body) < _PARSED_INLINE_BYTES else await asyncio.to_thread(self._read, body)
        if request.user.role == "operator":  # Its loads are large, and there is little that it may not send.
            kinds = {
                it
                for it in {line.event.type for line in reading.lines}
                if it in ("offer_answer", "backtest") or "." in it
            }
            self._check(request.user, [it for it in reading.lines if it.event.type in kinds] if kinds else [])
        elif template.backfill or template.skills:
            raise Forbidden("`backfill` and `skills` are for the operator. Leave them out.")
        else:
            await asyncio.to_thread(self._check, request.user, reading.lines)
        # A command has placed its own, and may be taking a call back from a stream that the roster has left.
        if request.user != COMMANDS and any(map(is_of_a_rep, reading.lines)):
            reading.lines = await asyncio.to_thread(placed, reading.lines, self._reader)
        receipt = await self._router.send(template._replace(events=[line.event for line in reading.lines]))
        if taken := set(receipt.conflicts):
            problems = [conflict(line) for line in reading.lines if (line.event.scope, line.event.key) in taken]
            return json_refusal(Conflict(problems), conflicts=sorted(taken))
        if not template.dry_run:
            self._metrics.accepted.inc(receipt.accepted)
            self._metrics.duplicates.inc(receipt.duplicates)
        return json_answer(receipt.counts())

    def _check(self, viewer: Viewer, lines: Sequence[Line]) -> None:
        object_to = objector(viewer, self._reader)
        if problems := [line.problem(why, field) for line in lines for field, why in object_to(line.event)]:
            raise NotYours(problems)

    def _read(self, body: bytes) -> Reading:
        reading, rules = Reading(), self._reader.config.rules
        for count, raw in enumerate(parse_events(body.removeprefix(b"\xef\xbb\xbf"), {})):
            if count == MAX_REQUEST_EVENTS:
                raise _too_large()
            reading.admit([raw], "", rules, now_us())
            if len(reading.problems) >= LISTED_PROBLEMS:
                break
        if reading.problems:
            raise InvalidInput(reading.problems)
        return reading


def _options(query: Mapping[str, str], author: str) -> Batch:
    check_options(query, ("backfill", "dry_run", "skills"))  # A misspelt dry_run must not write.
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
