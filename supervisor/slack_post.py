"""Delivers the outbox's Slack rows: letters, and what Pulse says back to a tap or a reply."""

import threading
import time
from collections.abc import Callable
from typing import Any

import orjson

from actors.announce import SENDER_OF
from actors.config import Config
from actors.letters import address_of, letter_of, outcomes_of
from ledger import outbox, posts
from ledger.errors import NotFound, Unavailable
from ledger.outbox import Row
from ledger.posts import Post
from ledger.store import Store
from skills.deliver.outcome import Outcome
from skills.slack.api import Api, Failed
from skills.slack.blocks import lay_out, notice
from skills.slack.settings import SKILL, SlackSettings

CHANNEL_GAP_S = 1.0


class SlackPost:
    """Two couriers share it, and with it each channel's limit."""

    def __init__(self, store: Store, config: Config, settings: SlackSettings) -> None:
        self._store, self._config, self._api = store, config, Api(settings)
        self._members: dict[str, str] = {}
        self._turns: dict[str, threading.Lock] = {}
        self._posted_s: dict[str, float] = {}
        self._began_s = time.monotonic()  # Its predecessor may have posted just now.

    def send_letter(self, row: Row) -> Outcome:
        return _tried(self._send_letter, row)

    def respond(self, row: Row) -> Outcome:
        return _tried(self._respond, row)

    def _send_letter(self, row: Row) -> None:
        event = orjson.loads(row.body)
        brief = self._config.briefs.get(sender := SENDER_OF[event["type"]])
        if not brief or SKILL not in brief.skills:
            raise Failed(Outcome("refused", f"the brief of {sender} does not grant {SKILL}"))
        letter = letter_of(self._store, self._config, event)
        email = address_of(self._store, self._config, letter["person"])
        member = self._members.get(email) or self._api.user_with(email)
        self._members[email] = member
        for part, message in enumerate(lay_out(row.key, letter)):
            if not ((earlier := posts.find(self._store, key=row.key, part=part)) and earlier.ts):
                # First without its `ts`, so that its buttons work even if Slack's answer is lost.
                posts.save(self._store, Post(row.key, part, member))
                channel, ts = self._post(member, member, message)
                try:
                    posts.save(self._store, Post(row.key, part, member, channel, ts))
                except Unavailable:
                    raise Failed(Outcome("uncertain", "the ledger failed just after it was posted")) from None

    def _respond(self, row: Row) -> None:
        it = orjson.loads(row.body)
        if it["type"] == "response":
            self._post(it["member"], it["channel"], notice(it["text"]), it["thread"])
            return
        key = it["key"]
        letter = letter_of(self._store, self._config, orjson.loads(outbox.under(self._store, [key])[key].body))
        parts = lay_out(key, letter, outcomes_of(self._store, key, letter))
        self._api.update(it["channel"], it["ts"], parts[it["part"]])

    def _post(self, member: str, to: str, message: dict[str, Any], thread: str | None = None) -> tuple[str, str]:
        with self._turns.setdefault(member, threading.Lock()):
            time.sleep(max(0, self._posted_s.get(member, self._began_s) + CHANNEL_GAP_S - time.monotonic()))
            try:
                return self._api.post(to, message, thread)
            finally:
                self._posted_s[member] = time.monotonic()


def _tried(send: Callable[[Row], None], row: Row) -> Outcome:
    try:
        send(row)
    except Failed as failed:
        return failed.outcome
    except NotFound as missing:
        return Outcome("refused", str(missing))
    except Unavailable:
        return Outcome("not_sent", "the ledger did not answer")
    except Exception as error:  # Only its kind is kept: its words might quote the letter.
        return Outcome("refused", f"it could not be laid out ({type(error).__name__})")
    return Outcome("sent")
