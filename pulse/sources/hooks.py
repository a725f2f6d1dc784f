"""Webhooks. They carry no token of ours, so each source checks its vendor's own proof."""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from fastapi import Request

from ledger.errors import TooLarge
from ledger.times import now_us
from pulse.reloading import Minder, ThroughRouter
from pulse.sources.connections import open_source
from pulse.sources.known import Ledger
from pulse.sources.polling import Poller
from pulse.sources.sync import Sync
from skills.services.settings import Connection
from skills.services.source import Forged, Hook, Listener

PREFIX = "/v1/hooks/"
MAX_HOOK_BYTES = 5 * 2**20
_one_at_a_time = threading.Lock()  # Each is read against what the last one wrote.


async def receive(name: str, request: Request, minder: Minder, poller: Poller) -> dict[str, Any]:
    settings = minder.reader.config.settings
    if not (connection := next((it for it in settings.connections if it.name == name), None)):
        raise Forged("No connection takes this webhook.")
    body = await body_of(request)
    base = (settings.public_url or str(request.base_url)).rstrip("/")
    hook = Hook(f"{base}{PREFIX}{name}{'?' * bool(request.url.query)}{request.url.query}", request.headers, body)
    loop = asyncio.get_running_loop()

    def cue(ids: set[str]) -> None:
        loop.call_soon_threadsafe(poller.cue, name, ids)

    return await asyncio.to_thread(_take, connection, hook, minder, ThroughRouter(minder, name), cue)


async def body_of(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_HOOK_BYTES:
            raise TooLarge(f"A webhook may hold {MAX_HOOK_BYTES // 2**20} MB. Leave documents out of it.")
    return bytes(body)


def _take(
    connection: Connection, hook: Hook, minder: Minder, writer: ThroughRouter, cue: Callable[[set[str]], None]
) -> dict[str, Any]:
    source = open_source(connection)
    if isinstance(source, Listener):
        page = source.receive(hook, Ledger(minder.reader), now_us())
        with _one_at_a_time:
            (sync := Sync(connection, minder.reader, writer)).commit(page)
            sync.finish()
        return asdict(sync.done)
    if ids := set(source.cues(hook, now_us())):
        cue(ids)
    return {"ok": True}
