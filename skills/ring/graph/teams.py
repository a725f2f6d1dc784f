"""Chats, channels and transcripts. Microsoft's terms let each be polled once a day, however often a scout sweeps."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from html import unescape
from typing import Any
from urllib.parse import quote

from ledger.times import DAY_US, iso, parse_us
from skills.ring.graph.api import PAGE, body_of, path
from skills.ring.items import Batch, Item, Party
from skills.ring.pace import Pace
from skills.ring.rounds import pages
from skills.ring.source_settings import Channel
from skills.services.http import Refused, Service
from skills.services.source import Cursor

PAUSE_S = 1  # A chat or a channel takes one request a second.
_VOICE = re.compile(r"<v ([^<>\n]*)>([^<]*)")
Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Teams:
    service: Service
    pace: Pace
    back_us: int
    now_us: int

    def chats(self, user: str, cursor: Cursor) -> Iterator[Batch]:
        params = {"$filter": f"lastModifiedDateTime gt {self._since(cursor)}"}
        first = path("users", user, "chats", "getAllMessages", "delta")
        return self._daily(cursor, first, params, lambda rows: self._messages(rows, cursor, ""))

    def channel(self, where: Channel, cursor: Cursor) -> Iterator[Batch]:
        """The list takes no filter and keeps no sure order, so every page is read."""
        first = path("teams", where.team, "channels", where.channel, "messages")
        params = {"$top": PAGE, "$expand": "replies"}
        return self._daily(
            cursor, first, params, lambda rows: self._messages(self._threads(rows), cursor, where.channel)
        )

    def transcripts(self, user: str, cursor: Cursor) -> Iterator[Batch]:
        organiser = quote(user.replace("'", "''"), safe="")
        call = f"getAllTranscripts(meetingOrganizerUserId='{organiser}',startDateTime={self._since(cursor)})"
        first = f"{path('users', user, 'onlineMeetings')}/{call}/delta"

        def items(rows: Rows) -> list[Item]:
            return [self._transcript(user, it) for it in rows if self._is_recent(it.get("createdDateTime"), cursor)]

        return self._daily(cursor, first, {}, items)

    def _daily(
        self, cursor: Cursor, first: str, params: Mapping[str, Any], items: Callable[[Rows], list[Item]]
    ) -> Iterator[Batch]:
        """A round that was cut off goes on at the next sweep, as part of the same poll."""
        if not cursor.get("is_unfinished") and self.now_us < cursor.get("polled_us", 0) + DAY_US:
            return
        unfinished = {"since_us": self._since_us(cursor), "is_unfinished": True}
        for page in pages(self.service, cursor.get("link"), first, params):
            finished = {"since_us": self.now_us - self.back_us, "polled_us": self.now_us}
            yield Batch(items(page.rows), {"link": page.link, **(finished if page.is_last else unfinished)})
            if not page.is_last:
                self.pace.sleep(PAUSE_S)

    def _threads(self, roots: Rows) -> Rows:
        found = []
        for root in roots:
            found += [root, *(root.get("replies") or ())]
            link = root.get("replies@odata.nextLink")
            while link:
                self.pace.sleep(PAUSE_S)
                more = self.service.json("GET", self.service.own(link))
                found, link = found + more["value"], more.get("@odata.nextLink")
        return found

    def _messages(self, rows: Rows, cursor: Cursor, channel: str) -> list[Item]:
        written = (it for it in rows if it.get("messageType") == "message" and not it.get("deletedDateTime"))
        return [_message(it, channel) for it in written if self._is_recent(it.get("lastModifiedDateTime"), cursor)]

    def _transcript(self, user: str, row: dict[str, Any]) -> Item:
        where = path("users", user, "onlineMeetings", row["meetingId"], "transcripts", row["id"], "content")
        try:
            text, remark = self.service.fetch("GET", where, **{"$format": "text/vtt"}).decode(errors="replace"), ""
        except Refused as refused:
            if refused.status not in (404, 410):
                raise
            text, remark = "", "Its text has expired, so it has no tags"
        turns = [(unescape(who), unescape(words)) for who, words in _VOICE.findall(text)]
        return Item(
            "transcript",
            "graph",
            [row["id"]],
            [row["meetingId"]],
            parse_us(row["createdDateTime"]),
            body="\n".join(words for _, words in turns),
            speakers=[Party(who) for who in dict(turns)],
            remark=remark,
            ref=row["id"],
        )

    def _since_us(self, cursor: Cursor) -> int:
        return int(cursor.get("since_us", self.now_us - self.back_us))

    def _since(self, cursor: Cursor) -> str:
        return iso(self._since_us(cursor) // 10**6 * 10**6)

    def _is_recent(self, at: str | None, cursor: Cursor) -> bool:
        return at is not None and parse_us(at) >= self._since_us(cursor)


def _message(row: dict[str, Any], channel: str) -> Item:
    """A reaction changes a message's time and not its words, so it makes no new signal. An edit does."""
    where, body, user = channel or row.get("chatId"), body_of(row), (row.get("from") or {}).get("user")
    return Item(
        "chat",
        "graph",
        [where, row["id"], body],
        [where, (row.get("replyToId") or row["id"]) if channel else None],
        parse_us(row.get("lastEditedDateTime") or row["createdDateTime"]),
        row.get("subject") or "",
        body,
        Party(user.get("displayName") or "", login=user.get("id") or "") if user else None,
        is_bulk=not user,
        label="Channel post" if channel else "Chat message",
        ref=row["id"],
        link=row.get("webUrl"),
    )
