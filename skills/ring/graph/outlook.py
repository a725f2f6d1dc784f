"""A mail folder, and the calendar."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ledger.signals import opaque_id
from ledger.times import DAY_US, iso, parse_us
from skills.ring.diary import AHEAD_US, changes
from skills.ring.graph.api import body_of, path
from skills.ring.items import Batch, Item, Party
from skills.ring.rounds import pages
from skills.services.http import Service
from skills.services.source import Cursor

# A round with a filter stops at this many messages, and does not say so.
FILTER_CAP = 5_000
_FIELDS = (
    "internetMessageId,conversationId,subject,body,from,sender,toRecipients,ccRecipients,receivedDateTime,isDraft,"
    "webLink,inferenceClassification"
)


def read_folder(service: Service, user: str, folder: str, back_us: int, now_us: int, cursor: Cursor) -> Iterator[Batch]:
    """After an expired link it reads from `back_us` before the last whole round, so a long pause leaves no gap."""
    state = {"link": None, "since_us": now_us - back_us, "is_filtered": True, "count": 0, **cursor}
    params = {"$select": _FIELDS, "changeType": "created"}
    if state["is_filtered"]:
        params["$filter"] = f"receivedDateTime ge {iso(state['since_us'] // 10**6 * 10**6)}"
    for page in pages(service, state["link"], path("users", user, "mailFolders", folder, "messages", "delta"), params):
        # Removals, and updates that hold only what changed, have no time.
        found = [_mail(it) for it in page.rows if "receivedDateTime" in it and not it.get("isDraft")]
        items = [it for it in found if it.at_us >= state["since_us"]]
        state = state | {"link": page.link, "count": len(page.rows) + (0 if page.is_fresh else state["count"])}
        if page.is_last and state["is_filtered"] and state["count"] >= FILTER_CAP:
            state |= {"link": None, "is_filtered": False}
            yield Batch(items, state)
            yield from read_folder(service, user, folder, back_us, now_us, state)
        else:
            yield Batch(items, state | {"since_us": now_us - back_us, "count": 0} if page.is_last else state)


def read_meetings(service: Service, user: str, now_us: int, cursor: Cursor) -> Iterator[Batch]:
    """Each sweep makes a first round, since a delta link keeps the window that it began with."""
    since_us, until_us = ((it // 10**6) * 10**6 for it in (now_us - DAY_US, now_us + AHEAD_US))
    window = {"startDateTime": iso(since_us), "endDateTime": iso(until_us)}
    rows: dict[str, dict[str, Any]] = {}
    for page in pages(service, None, path("users", user, "calendarView", "delta"), window):
        for row in page.rows:
            rows[row["id"]] = rows.get(row["id"], {}) | row
    meetings = [
        _meeting(rows.get(it.get("seriesMasterId") or "", {}) | it)
        for it in rows.values()
        if "start" in it and "@removed" not in it and it.get("type") != "seriesMaster"
    ]
    yield changes(meetings, cursor, since_us, now_us, lambda name: True)


def _mail(row: dict[str, Any]) -> Item:
    name = row.get("internetMessageId") or row["id"]  # The first is also what a saved copy goes by.
    return Item(
        "mail",
        "graph",
        [name],
        [row.get("conversationId") or name],
        parse_us(row["receivedDateTime"]),
        row.get("subject") or "",
        body_of(row),
        _party(row.get("from") or row.get("sender")),
        _parties(row.get("toRecipients")),
        _parties(row.get("ccRecipients")),
        is_bulk=row.get("inferenceClassification") == "other",
        ref=row["id"],
        link=row.get("webLink"),
    )


def _meeting(row: dict[str, Any]) -> Item:
    start_us, end_us = (parse_us(f"{row[key]['dateTime'].removesuffix('Z')}Z") for key in ("start", "end"))
    guests = [
        it
        for it in row.get("attendees") or ()
        if it.get("type") != "resource" and (it.get("status") or {}).get("response") != "declined"
    ]
    changed_us = parse_us(row["lastModifiedDateTime"]) if row.get("lastModifiedDateTime") else 0
    item = Item("meeting", "graph", (), [opaque_id(row["id"])], changed_us, row.get("subject") or "", body_of(row))
    return replace(
        item,
        sender=_party(row.get("organizer")),
        to=_parties(guests),
        start_us=start_us,
        end_us=end_us,
        state="cancelled" if row.get("isCancelled") else None,
        ref=row["id"],
        link=row.get("webLink"),
    )


def _party(given: Any) -> Party | None:
    found = (given or {}).get("emailAddress")
    return Party(found.get("name") or "", found.get("address") or "") if found else None


def _parties(given: Any) -> list[Party]:
    return [it for it in map(_party, given or ()) if it]
