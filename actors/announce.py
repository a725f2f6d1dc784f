"""Which outbox messages an event causes. Keys come from the event, so replaying or resending cannot double one."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

import orjson

from actors.config import AGENT_ESCALATION, Settings
from actors.people import Person
from ledger.events import RESERVED, Event, canonical
from ledger.store import Message
from skills.slack.settings import SKILL

# No webhook can have these names.
JOBS = "pulse:jobs"
DRAFTS = "pulse:drafts"  # Apart from JOBS, which must not wait for a model.
SLACK = "pulse:slack"
SLACK_HEARD = "pulse:slack-heard"  # Taps and replies, stored before Slack is answered.
SLACK_RESPONSES = "pulse:slack-responses"  # What came of them. Apart, so that they do not wait behind a day's digests.
# Slack has two senders and no third. The observer finds a stale source, and deal-health tells the manager.
SENDER_OF = {
    "letter": "coaching",
    "escalation": "deal-health",
    "unowned_escalation": "deal-health",
    "observer_finding": "deal-health",
    "forecast_digest": "deal-health",
}


class Announcer:
    def __init__(self, settings: Settings, role: str = "", effects: Mapping[str, str] | None = None) -> None:
        """An agent with `code` gives its role, and the skill behind each of its types that has an effect."""
        self._spawned, self._skills = f"{role}.spawned", {effect_of(kind): it for kind, it in (effects or {}).items()}
        self._people = settings.people
        # While sending is off nothing is queued, so there is no backlog for switching it on to flush.
        self._to_slack = SENDER_OF if settings.sends_to_slack else {}
        self._destinations: dict[str, list[str]] = {"trigger_fired": [JOBS]}
        self._destinations |= {kind: [effect_of(kind)] for kind in effects or ()}
        for webhook in settings.webhooks:
            for kind in {f"{role}.escalation" if it == AGENT_ESCALATION else it for it in webhook.events}:
                self._destinations.setdefault(kind, []).append(webhook.name)

    def about(self, event: Event) -> list[Message]:
        destinations, is_for_slack = self._destinations.get(event.type, ()), event.type in self._to_slack
        if event.type == self._spawned:
            destinations = [spawner_of(orjson.loads(event.body)["role"])]
        if not (destinations or is_for_slack) or orjson.loads(event.body).get("inherited"):
            return []
        messages = [
            Message(key_of(name, event.scope, event.key), name, event.body, event.at_us) for name in destinations
        ]
        return messages + (for_slack(event, self._people) if is_for_slack else [])

    def skills_for(self, messages: Sequence[Message]) -> list[str]:
        """Those that the writer needs. The courier checks the sender's brief again."""
        return sorted(
            {skill for message in messages if (skill := self._skills.get(message.destination) or _skill_for(message))}
        )


def for_slack(event: Event, people: Sequence[Person]) -> list[Message]:
    """Each body names its `person`."""
    data = orjson.loads(event.body)
    if event.type != "observer_finding":
        return [Message(key_of(SLACK, event.scope, event.key), SLACK, event.body, event.at_us)]
    if data["kind"] != "ingest_silence":
        return []
    managers = [it.name for it in people if it.role == "manager"] or [it.name for it in people if it.role == "md"]
    return [
        Message(key_of(SLACK, event.scope, event.key, n), SLACK, canonical({**data, "person": name}), event.at_us)
        for n, name in enumerate([*managers] or [None])
    ]


def shown(destination: str, body: str) -> dict[str, Any]:
    """What an operator may see of a message. A rep's letters, and what passes in their threads, are the rep's."""
    data: dict[str, Any] = orjson.loads(body)
    is_private = destination in (SLACK_HEARD, SLACK_RESPONSES) or data.get("type") == "letter"
    return {"type": data.get("type"), "private": True} if is_private else data


def effect_of(kind: str) -> str:
    return f"{RESERVED}{kind}"


def spawner_of(role: str) -> str:
    """A destination for each role, so that a long sweep holds up no review."""
    return f"{RESERVED}spawn:{role}"


def key_of(*parts: object) -> str:
    return sha256("\n".join(map(str, parts)).encode()).hexdigest()[:24]


def _skill_for(message: Message) -> str | None:
    if message.destination == SLACK:
        return None if orjson.loads(message.body)["type"] in ("observer_finding", "forecast_digest") else SKILL
    return None if message.destination.startswith(RESERVED) else "post_webhook"
