"""A receiver of webhooks, on loopback."""

import json
import time
from http.server import BaseHTTPRequestHandler
from typing import NamedTuple

from actors.config import Config
from tests.support.deals import edited
from tests.support.local_server import LocalServer

VARIABLE = "OPS_WEBHOOK_URL"


class Request(NamedTuple):
    key: str
    event: dict
    at_s: float


def webhook_setting(extra="per_minute: 60000", events="handoff, supervisor_escalation"):
    """What to replace in pulse.yaml, and by what."""
    hook = f"{{name: ops, url_from: {VARIABLE}, events: [{events}], {extra}}}"
    return "\nwebhooks: []", f"\nwebhooks: [{hook}]"


def with_team():
    """A manager, an MD, a PM and an AM, and a webhook that takes whatever is meant for a person."""
    people = "[{name: Ana, email: ana@x.example}, {name: Bo}, {name: Mo, role: manager}, {name: Max, role: md}, "
    people += "{name: Pat, role: pm}, {name: Amy, role: am}]"
    kinds = "handoff, ack_request, rep_notice, escalation, owner_changed, ownership_moved, observer_finding"
    texts = edited("pulse.yaml", *webhook_setting(events=kinds)).texts
    return Config({**texts, "pulse.yaml": texts["pulse.yaml"].replace("\npeople: []", f"\npeople: {people}")})


def with_webhook(*extra):
    return edited("pulse.yaml", *webhook_setting(*extra))


class Receiver(LocalServer):
    """Gives the `answers` in turn, and then 200. An answer is a status and headers, or None to hang up."""

    def __init__(self):
        self.requests, self.answers = [], []
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                length = int(self.headers["Content-Length"])
                if len(body := self.rfile.read(length)) < length:
                    return  # Its sender was killed.
                receiver.requests.append(Request(self.headers["Idempotency-Key"], json.loads(body), time.monotonic()))
                if answer := receiver.answers.pop(0) if receiver.answers else (200, {}):
                    self.send_response(answer[0])
                    for name, value in answer[1].items():
                        self.send_header(name, value)
                    self.end_headers()

        super().__init__(Handler, "/secret-path")

    def keys(self):
        return [request.key for request in self.requests]
