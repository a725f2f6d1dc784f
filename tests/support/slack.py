"""Slack on loopback: its Web API with its limits, signed requests, and Socket Mode.

with FakeSlack(["ana@x.example"]) as slack:
    # In pulse.yaml: slack.setting("http"). In the environment: ENVIRONMENT. For http: slack.pulse_url = served.url
    message = slack.wait_for("ana@x.example", "Acme")
    slack.tap(message, "Take it")
    slack.reply(message, "2 is wrong")
"""

import base64
import hashlib
import hmac
import html
import itertools
import json
import struct
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

import httpx

from tests.support.commands import wait_until

ENVIRONMENT = {"SLACK_BOT_TOKEN": "xoxb-fake", "SLACK_APP_TOKEN": "xapp-fake", "SLACK_SIGNING_SECRET": "test-secret"}
LOSE_ANSWER = "do it, and hang up"
_TEXT_LIMITS = {"section": 3_000, "header": 150, "button": 75}


@dataclass
class Message:
    to: str  # An address.
    channel: str
    ts: str
    sent: dict  # The last post or update, as it came.
    thread: str | None
    updates: int = 0

    @property
    def words(self):
        """As the person reads them."""
        texts = [it["text"]["text"] for it in self.sent["blocks"] if "text" in it]
        return html.unescape("\n".join(texts))

    @property
    def buttons(self):
        """Each with its label."""
        found = [(it, each) for it in self.sent["blocks"] if it["type"] == "actions" for each in it["elements"]]
        return [(html.unescape(it["text"]["text"]), it | {"block_id": block["block_id"]}) for block, it in found]


class Answered(NamedTuple):
    status: int | None  # None if Socket Mode had no acknowledgement in 3 s.
    seconds: float


def signed(body, secret=ENVIRONMENT["SLACK_SIGNING_SECRET"], at_s=None):
    stamp = str(int(time.time() if at_s is None else at_s))
    digest = hmac.new(secret.encode(), f"v0:{stamp}:{body}".encode(), hashlib.sha256).hexdigest()
    return {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": f"v0={digest}"}


def faults(message):
    """What Slack would refuse, and what it would take for markup."""
    blocks = message["blocks"]
    yield from ["blocks"] * (not 0 < len(blocks) <= 50)
    yield from ["text"] * (len(message["text"]) > 4_000 or "<" in message["text"])
    ids = [it["block_id"] for it in blocks if "block_id" in it]
    yield from ["block_id"] * (len(ids) != len(set(ids)))
    for block in blocks:
        yield from ["elements"] * (len(block.get("elements", ())) > (25 if block["type"] == "actions" else 10))
        for it in (block, *block.get("elements", ())):
            if it["type"] in _TEXT_LIMITS:
                text = it["text"]
                is_plain = text["type"] == "plain_text" and not {"<", ">"} & set(text["text"])
                yield from [it["type"]] * (not is_plain or not 0 < len(text["text"]) <= _TEXT_LIMITS[it["type"]])


class FakeSlack:
    def __init__(self, addresses, channel_gap_s=1.0):
        self.members = {address: f"U{n}" for n, address in enumerate(addresses, 1)}
        self.messages, self.calls, self.rate_limited = [], [], 0
        # By method, for its next calls: an HTTP status, an error's name, or LOSE_ANSWER.
        self.troubles = defaultdict(list)
        self.flowing = threading.Event()  # Clear it, and every post and update hangs.
        self.flowing.set()
        self.pulse_url = None  # With none, taps and replies go over the socket.
        self.sockets, self._acks = [], set()
        self._gap_s, self._posted_s, self._numbers = channel_gap_s, {}, itertools.count(1)
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"slack": self}))
        self.url = f"http://127.0.0.1:{self._server.server_port}/api/"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        self._http = httpx.Client(trust_env=False, timeout=30, verify=False)
        return self

    def __exit__(self, *_):
        self.flowing.set()
        self._http.close()
        self._server.shutdown()
        self._server.server_close()

    def setting(self, mode="http", send=True):
        """What to replace in pulse.yaml, and by what."""
        return "\nslack: null", f"\nslack: {{send: {json.dumps(send)}, mode: {mode}, url: '{self.url}'}}"

    def to(self, address):
        return [it for it in self.messages if it.to == address]

    def wait_for(self, address, words="", seconds=60):
        return wait_until(lambda: [it for it in self.to(address) if words in it.words], seconds)[-1]

    def click(self, message, label, by=None, nth=0):
        """The payload of a tap, to `deliver` now or later."""
        button = [it for its_label, it in message.buttons if its_label == label][nth]
        return {
            "type": "block_actions",
            "team": {"id": "T1"},
            "user": {"id": self.members[by or message.to]},
            "channel": {"id": message.channel},
            "api_app_id": "A1",
            "container": {"type": "message", "channel_id": message.channel, "message_ts": message.ts},
            "message": {"ts": message.ts, "blocks": message.sent["blocks"]},
            "actions": [button | {"action_ts": self._ts()}],
        }

    def typed(self, message, text, by=None, **more):
        """The payload of a reply in the message's thread."""
        event = {"type": "message", "channel": message.channel, "channel_type": "im", "ts": self._ts()}
        event |= {"user": self.members[by or message.to], "text": html.escape(text, quote=False)}
        about = {"type": "event_callback", "team_id": "T1", "api_app_id": "A1", "event_id": f"Ev{next(self._numbers)}"}
        return about | {"event": event | {"thread_ts": message.thread or message.ts} | more}

    def tap(self, message, label, by=None, nth=0):
        return self.deliver(self.click(message, label, by, nth))

    def reply(self, message, text, by=None):
        return self.deliver(self.typed(message, text, by))

    def deliver(self, payload, **signing):
        is_tap, began_s = payload["type"] == "block_actions", time.monotonic()
        if self.pulse_url:
            body = urlencode({"payload": json.dumps(payload)}) if is_tap else json.dumps(payload)
            kind = {"Content-Type": "application/x-www-form-urlencoded" if is_tap else "application/json"}
            url, headers = f"{self.pulse_url}/v1/slack/events", signed(body, **signing) | kind
            return Answered(self._http.post(url, content=body, headers=headers).status_code, time.monotonic() - began_s)
        envelope = f"e{next(self._numbers)}"
        self.push({"type": "interactive" if is_tap else "events_api", "envelope_id": envelope, "payload": payload})
        while envelope not in self._acks and time.monotonic() < began_s + 3:
            time.sleep(0.002)
        return Answered(200 if envelope in self._acks else None, time.monotonic() - began_s)

    def push(self, frame):
        self.sockets[-1].send_frame(1, json.dumps(frame).encode())

    def _ts(self):
        return f"{int(time.time())}.{next(self._numbers):06}"

    def _api(self, method, token, given):
        if token != f"Bearer {ENVIRONMENT['SLACK_APP_TOKEN' if method.startswith('apps.') else 'SLACK_BOT_TOKEN']}":
            return "invalid_auth"
        if method == "auth.test":
            return {"user_id": "UBOT", "bot_id": "B1", "team_id": "T1", "team": "Fake"}
        if method == "apps.connections.open":
            return {"url": f"ws://127.0.0.1:{self._server.server_port}/link"}
        if method == "users.lookupByEmail":
            return (
                {"user": {"id": self.members[given["email"]]}} if given["email"] in self.members else "users_not_found"
            )
        if method not in ("chat.postMessage", "chat.update"):
            return "unknown_method"
        self.flowing.wait()
        if any(faults(given)):
            return "invalid_blocks"
        with self._lock:
            return self._post(given) if method == "chat.postMessage" else self._update(given)

    def _post(self, given):
        to = next((address for address, member in self.members.items() if member[1:] == given["channel"][1:]), None)
        if not to:
            return "channel_not_found"
        if self._gap_s and time.monotonic() < self._posted_s.get(to, 0) + self._gap_s:
            self.rate_limited += 1
            return 429
        self._posted_s[to] = time.monotonic()
        self.messages.append(it := Message(to, f"D{given['channel'][1:]}", self._ts(), given, given.get("thread_ts")))
        return {"channel": it.channel, "ts": it.ts}

    def _update(self, given):
        for it in self.messages:
            if (it.channel, it.ts) == (given["channel"], given["ts"]):
                it.sent, it.updates = given, it.updates + 1
                return {"channel": it.channel, "ts": it.ts}
        return "message_not_found"


class _Handler(BaseHTTPRequestHandler):
    slack: FakeSlack

    def do_POST(self):
        body, method = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(), self.path.split("/")[-1]
        method, _, query = method.partition("?")
        given = json.loads(body) if body.startswith("{") else dict(parse_qsl(body or query))
        self.slack.calls.append(method)
        trouble = self.slack.troubles[method].pop(0) if self.slack.troubles[method] else None
        answer = (
            trouble
            if trouble not in (None, LOSE_ANSWER)
            else self.slack._api(method, self.headers["Authorization"], given)
        )
        if trouble == LOSE_ANSWER:
            return
        status = answer if isinstance(answer, int) else 200
        said = {"ok": True, **answer} if isinstance(answer, dict) else {"ok": False, "error": answer}
        with suppress(OSError):
            self.send_response(status)
            if status == 429:
                self.send_header("Retry-After", "1" if trouble is None else "30")
            self.end_headers()
            self.wfile.write(json.dumps(said).encode() if status == 200 else b"trouble")

    def do_GET(self):
        """A WebSocket."""
        proof = hashlib.sha1(f"{self.headers['Sec-WebSocket-Key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11".encode())
        lines = [b"HTTP/1.1 101 Switching Protocols", b"Upgrade: websocket", b"Connection: Upgrade"]
        self.wfile.write(b"\r\n".join([*lines, b"Sec-WebSocket-Accept: " + base64.b64encode(proof.digest()), b"", b""]))
        self._sending = threading.Lock()
        self.send_frame(1, b'{"type":"hello","num_connections":1}')
        self.slack.sockets.append(self)
        with suppress(OSError, ValueError):
            while (frame := self._read_frame())[0] != 8:
                if frame[0] == 9:
                    self.send_frame(10, frame[1])
                elif frame[0] == 1:
                    self.slack._acks.add(json.loads(frame[1])["envelope_id"])
        self.slack.sockets.remove(self)

    def send_frame(self, opcode, data):
        size = len(data)
        length = bytes([size]) if size < 126 else struct.pack(*(("!BH", 126) if size < 2**16 else ("!BQ", 127)), size)
        with self._sending:
            self.wfile.write(bytes([0x80 | opcode]) + length + data)

    def _read_frame(self):
        first, second = self.rfile.read(2)
        size = second & 127
        size = size if size < 126 else int.from_bytes(self.rfile.read(2 if size == 126 else 8))
        mask = self.rfile.read(4)
        return first & 15, bytes(it ^ mask[n % 4] for n, it in enumerate(self.rfile.read(size)))

    def log_message(self, *_):
        pass
