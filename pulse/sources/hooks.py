"""Webhooks. They carry no token of ours, so each source checks its vendor's own proof."""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from fastapi import Request

from ledger.errors import PulseError, TooLarge
from ledger.logs import log
from ledger.times import now_us
from pulse.reloading import Minder, ThroughRouter
from pulse.sources.connections import open_source
from pulse.sources.known import Ledger
from pulse.sources.polling import Poller
from pulse.sources.sync import Sync
from skills.services.settings import Connection
from skills.services.source import Forged, Hook, Listener, Page

PREFIX = "/v1/hooks/"
MAX_HOOK_BYTES = 5 * 2**20


class _Turns:
    """Of one kind of webhook. Each is read against what the last one wrote."""

    def __init__(self) -> None:
        self._writing, self._following = threading.Lock(), threading.Lock()
        self._unfinished: Sync | None = None

    def commit(self, sync: Sync, page: Page) -> None:
        """Trying the whole inbox again can take longer than a sender waits, so that comes after the answer."""
        with self._writing:
            sync.commit(page)
            if earlier := self._unfinished:
                sync.teaches, sync.settled = sync.teaches or earlier.teaches, sync.settled | earlier.settled
            self._unfinished = sync
        if not earlier:
            threading.Thread(target=self._finish, daemon=True).start()

    def _finish(self) -> None:
        with self._following:
            with self._writing:
                sync, self._unfinished = self._unfinished, None
            try:
                if sync:
                    sync.finish()
            except PulseError as error:  # Nothing is lost: the next load or poll tries again.
                log.warning("inbox_not_tried", cause=str(error))


_turns = {"docusign": _Turns(), "leads": _Turns()}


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
        _turns[connection.kind].commit(sync := Sync(connection, minder.reader, writer), page)
        return asdict(sync.done)
    if ids := set(source.cues(hook, now_us())):
        cue(ids)
    return {"ok": True}
