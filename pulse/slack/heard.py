"""Handles a stored tap or reply. Who did it, and to which letter, is read from what Pulse posted."""

import re
from typing import Any

import orjson

from actors.announce import SLACK_RESPONSES, key_of
from actors.letters import letter_of, outcome_key
from ledger import outbox, posts
from ledger.errors import PulseError, Unavailable
from ledger.events import canonical
from ledger.outbox import Row
from ledger.posts import Post
from pulse.reading import Reader
from pulse.slack.taps import Act, press
from pulse.slack.threads import take_reply
from pulse.writing import Sender
from skills.slack.blocks import choices_of
from skills.slack.replies import decode

_BUTTON = re.compile(r"([\w-]{1,64}):(\d{1,4}):(\d{1,4}):(\d{1,4})", re.ASCII)
_NOT_YOURS = "That was not asked of you, so nothing was recorded."
_UNKNOWN = "Pulse cannot tell which of its messages this answers, so nothing was saved. Use that message's thread."


class Heard:
    def __init__(self, reader: Reader, destination: Sender, row: Row, now_us: int) -> None:
        self._reader, self._store, self._destination = reader, reader.store, destination
        self._row, self._now_us = row, now_us
        self._it: dict[str, Any] = orjson.loads(row.body)

    def handle(self) -> None:
        """After Unavailable, call it again. Its words are dropped with the commit that queues the response."""
        try:
            responses = self._tap() if self._it["type"] == "tap" else self._reply()
        except Unavailable:
            raise
        except PulseError as refusal:
            responses = self._say(f"Nothing was recorded. {refusal}")
        outbox.add(self._store, responses, self._row._replace(state="sent", body="{}"))

    def _tap(self) -> list[Row]:
        it = self._it
        key, part, group, number = found.groups() if (found := _BUTTON.fullmatch(it["value"])) else ("", 0, 0, 0)
        post = posts.find(self._store, key=key, part=int(part))
        if not post or post.channel not in ("", it["channel"]) or not (row := self._letter_row(post)):
            return self._say(_UNKNOWN)
        event, is_theirs = orjson.loads(row.body), it["member"] == post.member
        choices = choices_of(letter_of(self._store, self._reader.config, event))
        if int(group) >= len(choices) or int(number) >= len(choices[int(group)].buttons):
            return self._say(_UNKNOWN)
        section, buttons = choices[int(group)]
        button, person = buttons[int(number)], event["person"] if is_theirs else self._person(it["member"])
        if not person or (button["action"] == "offer" and not is_theirs):
            return self._say(_NOT_YOURS, aside=True)
        if is_theirs and not post.ts:  # It did arrive.
            posts.save(self._store, post._replace(channel=it["channel"], ts=it["thread"]))
        if outbox.under(self._store, [once := outcome_key(key, int(group))]):
            return []
        act = self._act(person, once)
        try:
            text = press(act, button, section.get("deal", ""), row.due_us, event.get("reason") == "contested")
        except PulseError as refusal:
            if is_theirs or isinstance(refusal, Unavailable):
                raise
            return self._say(_NOT_YOURS, aside=True)
        where = {"key": key, "part": post.part, "channel": it["channel"], "ts": it["thread"]}
        return [self._response(once, {"type": "outcome", "text": text, **where})]

    def _reply(self) -> list[Row]:
        it = self._it
        post = posts.find(self._store, member=it["member"], channel=it["channel"], ts=it["thread"])
        if not post or not (row := self._letter_row(post)):
            return self._say(_UNKNOWN)
        if not (text := decode(it["text"])):
            return self._say("Pulse reads only text, so nothing was saved.")
        event = orjson.loads(row.body)
        act = self._act(event["person"], self._row.key)
        letter = letter_of(self._store, self._reader.config, event)
        return self._say(take_reply(act, letter, text, is_private=event["type"] == "letter"))

    def _act(self, person: str, key: str) -> Act:
        """Coaching knows people by their address, and the team by their name."""
        known = self._reader.config.policy.team.find(person)
        return Act(self._reader, self._destination, known.name if known else person, key, self._now_us)

    def _letter_row(self, post: Post) -> Row | None:
        """`pulse forget` may have emptied it."""
        row = outbox.under(self._store, [post.key]).get(post.key)
        return row if row and row.body != "{}" else None

    def _person(self, member: str) -> str | None:
        """Someone whom Pulse has written to."""
        row = self._letter_row(post) if (post := posts.find(self._store, member=member)) else None
        return orjson.loads(row.body)["person"] if row else None

    def _say(self, text: str, aside: bool = False) -> list[Row]:
        """In the thread, or else to someone who has no place in it."""
        it = self._it
        where = {"channel": it["member"] if aside else it["channel"], "thread": None if aside else it["thread"]}
        body = {"type": "response", "text": text.strip(), "member": it["member"], **where}
        return [self._response(key_of(SLACK_RESPONSES, self._row.key), body)]

    def _response(self, key: str, body: dict[str, Any]) -> Row:
        is_sent = self._reader.config.settings.sends_to_slack
        return Row(key, SLACK_RESPONSES, canonical(body), "pending" if is_sent else "dropped", 0, self._now_us, "")
