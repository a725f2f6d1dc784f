"""Which outbox messages an event causes. Keys come from the event, so replaying or resending cannot double one."""

from collections.abc import Sequence
from hashlib import sha256

import orjson

from actors.config import Webhook
from ledger.events import Event
from ledger.store import Message

# The destination of scheduled jobs. No webhook can have this name.
JOBS = "pulse:jobs"


class Announcer:
    def __init__(self, webhooks: Sequence[Webhook]) -> None:
        self._destinations: dict[str, list[str]] = {"trigger_fired": [JOBS]}
        for webhook in webhooks:
            for kind in set(webhook.events):
                self._destinations.setdefault(kind, []).append(webhook.name)

    def about(self, event: Event) -> list[Message]:
        destinations = self._destinations.get(event.type)
        if not destinations or orjson.loads(event.body).get("inherited"):
            return []
        return [
            Message(
                sha256(f"{name}\n{event.scope}\n{event.key}".encode()).hexdigest()[:24], name, event.body, event.at_us
            )
            for name in destinations
        ]

    def skills_for(self, messages: Sequence[Message]) -> list[str]:
        return ["post_webhook"] if any(message.destination != JOBS for message in messages) else []
