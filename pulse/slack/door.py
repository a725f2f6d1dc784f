"""The two ways in from Slack, a signed route and a socket, under whichever settings are in force."""

import asyncio
import math
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from fastapi import Request, Response

from ledger.errors import InvalidInput, Problem
from ledger.logs import log
from pulse.reading import Reader
from pulse.sources.hooks import body_of
from pulse.writing import Sender
from skills.services.source import Forged
from skills.slack.settings import SlackSettings

if TYPE_CHECKING:
    from slack_bolt import App
    from slack_bolt.adapter.socket_mode.builtin import SocketModeHandler

WATCH_S = 0.25
RECONNECT_S = 30
# Each tap may wait a moment for its commit, and must not wait for a thread as well.
THREADS = 64


class Door:
    """Slack's libraries are imported only once `pulse.yaml` names Slack."""

    def __init__(self, reader: Reader, destination: Sender) -> None:
        self._reader, self._destination = reader, destination
        self._app: App | None = None
        self._closed, self._opened = threading.Event(), threading.Event()
        self._threads = ThreadPoolExecutor(THREADS)
        threading.Thread(target=self._watch, daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    async def receive(self, request: Request) -> Response:
        settings = self._reader.config.settings.slack
        if not settings or settings.mode != "http":
            raise Forged("pulse.yaml does not take Slack's requests over HTTP.")
        body, headers = await body_of(request), dict(request.headers)
        return await asyncio.get_running_loop().run_in_executor(self._threads, self.dispatch, settings, body, headers)

    def dispatch(self, settings: SlackSettings, body: bytes, headers: dict[str, str]) -> Response:
        from slack_bolt import BoltRequest
        from slack_sdk.signature import SignatureVerifier

        from skills.slack.api import Failed, needed

        try:
            verifier = SignatureVerifier(needed(settings.signing_secret_from))
        except Failed as unset:
            raise Forged(f"No signature can be checked: {unset}.") from None
        if not verifier.is_valid_request(body, headers):
            raise Forged("Slack's signature is missing, wrong or more than five minutes old.")
        try:
            request = BoltRequest(body=body.decode(), headers={**headers})
        except (ValueError, TypeError, AttributeError):
            raise InvalidInput([Problem("this is not a request that Slack would send.")]) from None
        if not (self._opened.wait(2) and self._app):
            return Response(status_code=503)
        answer = self._app.dispatch(request)
        return Response(answer.body, answer.status, media_type=answer.first_headers().get("content-type"))

    def _watch(self) -> None:
        while not (settings := self._reader.config.settings.slack):
            if self._closed.wait(WATCH_S):
                return
        from pulse.slack.listening import Listener

        listener = Listener(self._reader, self._destination)
        self._app = app = listener.app(settings)
        self._opened.set()
        while not self._closed.is_set():
            settings = self._reader.config.settings.slack
            wants_socket = settings and settings.mode == "socket"
            socket = _connect(app, settings) if settings and wants_socket else None
            self._wait_for_change(settings, RECONNECT_S if wants_socket and not socket else math.inf)
            if socket:
                socket.client.close()
        listener.close()

    def _wait_for_change(self, settings: SlackSettings | None, at_most_s: float) -> None:
        while at_most_s > 0 and not self._closed.wait(WATCH_S) and self._reader.config.settings.slack == settings:
            at_most_s -= WATCH_S


def _connect(app: "App", settings: SlackSettings) -> "SocketModeHandler | None":
    """Once it has connected, the SDK reconnects by itself."""
    from slack_bolt.adapter.socket_mode.builtin import SocketModeHandler

    from skills.slack.api import SILENT, Api, Failed, needed, web_client

    try:
        token, url = needed(settings.app_token_from), Api(settings).socket_url()
    except Failed as failed:
        log.warning("slack_not_connected", cause=str(failed))
        return None
    handler = SocketModeHandler(app, token, SILENT, web_client(settings), concurrency=THREADS)
    handler.client.wss_uri = url
    handler.client.connect()
    if handler.client.is_connected():
        log.info("slack_connected")
    else:
        log.warning("slack_not_connected", cause="its socket did not open")
    return handler
