"""The Bolt app. A listener only stores what came, so neither Slack, a model nor a shard can make it late."""

import re
import threading
from contextlib import suppress
from typing import Any

from slack_bolt import Ack, App
from slack_bolt.authorization import AuthorizeResult

from actors.announce import SLACK_HEARD, key_of
from ledger import outbox
from ledger.errors import Unavailable
from ledger.events import canonical
from ledger.logs import log
from ledger.times import now_us
from pulse.reading import Reader
from pulse.slack.heard import Heard
from pulse.writing import Sender
from skills.slack.api import SILENT, web_client
from skills.slack.settings import SlackSettings

# Of Slack's three seconds. A tap that takes longer is already stored, and is written once its shard is back.
TAP_WAIT_S = 1.5
POLL_S = 1
_TYPED = (None, "thread_broadcast", "file_share")


class Listener:
    """One thread handles what is stored, in order, so a second tap sees the first one's answer."""

    def __init__(self, reader: Reader, destination: Sender) -> None:
        self._reader, self._destination = reader, destination
        self._news, self._is_closed = threading.Event(), False
        self._handled: dict[str, threading.Event] = {}
        threading.Thread(target=self._work, daemon=True).start()

    def close(self) -> None:
        self._is_closed = True
        self._news.set()

    def app(self, settings: SlackSettings) -> App:
        app = App(
            name="pulse",
            logger=SILENT,
            client=web_client(settings),
            authorize=_without_asking_slack,
            process_before_response=True,  # Else Slack is answered first, and five shared threads do the rest.
            request_verification_enabled=False,  # The route checks the signature, before anything is parsed.
            ssl_check_enabled=False,
            attaching_conversation_kwargs_enabled=False,
        )
        app.action({"type": "block_actions", "action_id": re.compile("")})(self._on_tap)
        app.event("message")(self._on_message)
        app.error(_log_failure)
        return app

    def _on_tap(self, ack: Ack, body: dict[str, Any], action: dict[str, Any]) -> None:
        it = {"type": "tap", "member": body["user"]["id"], "channel": body["channel"]["id"], "value": action["value"]}
        it["thread"] = body["container"]["message_ts"]
        key = key_of(SLACK_HEARD, *it.values(), action["action_ts"])
        handled = self._handled.setdefault(key, threading.Event())
        try:
            self._store(key, it)
            if outbox.under(self._reader.store, [key])[key].state == "pending":
                handled.wait(TAP_WAIT_S)
        finally:
            self._handled.pop(key, None)
        ack()

    def _on_message(self, event: dict[str, Any]) -> None:
        if event.get("channel_type") == "im" and event.get("subtype") in _TYPED and not event.get("bot_id"):
            it = {"type": "reply", "member": event["user"], "channel": event["channel"], "text": event.get("text", "")}
            # By the message and not by `event_id`, which need not be the same on a second delivery.
            key = key_of(SLACK_HEARD, event["channel"], event["ts"])
            self._store(key, it | {"thread": event.get("thread_ts", event["ts"])})

    def _store(self, key: str, it: dict[str, Any]) -> None:
        outbox.add(self._reader.store, [outbox.Row(key, SLACK_HEARD, canonical(it), "pending", 0, now_us(), "")])
        self._news.set()

    def _work(self) -> None:
        while not self._is_closed:
            self._news.clear()
            with suppress(Unavailable):  # The supervisor reports an outage.
                while row := outbox.next_due(self._reader.store, SLACK_HEARD, now_us()):
                    self._handle(row)
            self._news.wait(POLL_S)

    def _handle(self, row: outbox.Row) -> None:
        try:
            Heard(self._reader, self._destination, row, now_us()).handle()
        except Unavailable:
            raise
        except Exception as error:
            if self._is_closed:  # The next run takes it up.
                raise Unavailable("Pulse is stopping.") from None
            _log_failure(error)
            failed = row._replace(state="failed", note=f"it could not be handled ({type(error).__name__})")
            outbox.add(self._reader.store, [], failed)
        if waiting := self._handled.get(row.key):
            waiting.set()


def _without_asking_slack(enterprise_id: str | None, team_id: str | None) -> AuthorizeResult:
    """Bolt would call `auth.test` inside the first request."""
    return AuthorizeResult(enterprise_id=enterprise_id, team_id=team_id)


def _log_failure(error: Exception) -> None:
    """Only its kind: its words might quote a private thread."""
    log.error("slack_not_handled", cause=type(error).__name__)
