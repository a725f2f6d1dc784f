"""Grain and a calendar's host, on loopback, and what DocuSign posts."""

import base64
import hmac
import json
from datetime import datetime
from http.server import BaseHTTPRequestHandler

from tests.support.desk import contacts
from tests.support.local_server import LocalServer

GRAIN_TOKEN = "grain-token"
CONNECT_KEY = "test-secret"


class Vendors(LocalServer):
    """`troubles` are answered first, in turn: a status and headers, or None to let that request through."""

    def __init__(self):
        self.feeds, self.recordings, self.transcripts, self.troubles, self.asked = {}, {}, {}, [], []
        vendors = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
                vendors.asked.append(self.path)
                status, headers = (vendors.troubles and vendors.troubles.pop(0)) or (None, {})
                status, answer = (
                    (status, "no") if status else vendors.answer(self.command, self.path, self.headers, body)
                )
                data = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
                self.send_response(status)
                for name, value in {**headers, "Content-Length": len(data)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(data)

            do_POST = do_GET

        super().__init__(Handler)

    def record(self, name, start, lines, people, deals=()):
        """`lines` are `Name: words`. With none, the transcript is still being made."""
        listed = [
            it | {"id": f"p-{n}", "confirmed_attendee": True, "scope": _scope(it["email"])}
            for n, it in enumerate(contacts(*people))
        ]
        ids = {it["name"]: it["id"] for it in listed}
        self.recordings[name] = {
            "id": name,
            "title": f"Call {name}",
            "start_datetime": start.isoformat().replace("+00:00", "Z"),
            "duration_ms": 1_800_000,
            "participants": listed,
            "hubspot": {"hubspot_company_ids": [], "hubspot_deal_ids": list(deals)},
        }
        self.transcripts[name] = [
            {"participant_id": ids.get(who), "speaker": who, "start": n * 9000, "end": n * 9000 + 8000, "text": words}
            for n, (who, words) in enumerate(line.split(": ", 1) for line in lines)
        ]

    def answer(self, method, path, headers, body):
        if path in self.feeds:
            return 200, self.feeds[path]
        if headers["Authorization"] != f"Bearer {GRAIN_TOKEN}":
            return 401, "Unauthorized"
        if headers["Public-Api-Version"] != "2025-10-31":
            return 400, "Bad Request"
        match method, path.split("/")[1:]:
            case "POST", ["teams"]:
                return 200, {"teams": []}
            case "POST", ["recordings"]:
                return 200, self._page(body)
            case "POST", ["recordings", name] if name in self.recordings:
                return 200, _included(self.recordings[name], body)
            case "GET", ["recordings", name, "transcript"] if name in self.recordings:
                return 200, self.transcripts[name]
        return 404, "Not Found"

    def _page(self, body):
        wanted, first = body.get("filter", {}), int(body.get("cursor", 0))
        after = datetime.fromisoformat(wanted.get("after_datetime", "2000-01-01T00:00:00Z"))
        found = [
            _included(it, body)
            for it in reversed(self.recordings.values())
            if datetime.fromisoformat(it["start_datetime"]) > after
            and any(each["scope"] == wanted.get("participant_scope", each["scope"]) for each in it["participants"])
        ]
        return {"cursor": str(first + 3) if first + 3 < len(found) else None, "recordings": found[first : first + 3]}


def _included(recording, body):
    left_out = {"participants", "hubspot"} - body.get("include", {}).keys()
    return {name: value for name, value in recording.items() if name not in left_out}


def _scope(email):
    return "internal" if email.endswith("@seller.example") else "external"


def connect_notice(event, moment, *signers, envelope="e-1", subject="Order form", deal=None, key=CONNECT_KEY):
    """The body, and its headers. The first signature is by a key that Pulse does not have."""
    summary = {"emailSubject": subject, "recipients": {"signers": contacts(*signers)}}
    if deal:
        summary["customFields"] = {"textCustomFields": [{"name": "Deal_ID", "value": deal}]}
    data = {"accountId": "a-1", "envelopeId": envelope, "envelopeSummary": summary}
    body = json.dumps({"event": event, "generatedDateTime": f"{moment:%Y-%m-%dT%H:%M:%S.%f}7Z", "data": data}).encode()
    signed = [base64.b64encode(hmac.digest(it.encode(), body, "sha256")).decode() for it in ("another", key)]
    return body, {f"x-docusign-signature-{n}": it for n, it in enumerate(signed, 1)}
