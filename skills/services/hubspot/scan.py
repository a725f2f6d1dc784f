"""Finds the records that have changed, and the deals that have been deleted."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from skills.services.hubspot.activities import WHEN
from skills.services.hubspot.api import ID, OBJECTS, SEARCH_PAGE, Api, Filter
from skills.services.hubspot.values import Record, digest, moment_us

# Each pass goes back this far before the last one began: search shows writes late, and clocks differ.
OVERLAP_MS = 15 * 60_000
_PAGES_REMEMBERED = 500
_BIN_PAGES_A_POLL = 2

State = dict[str, Any]


class Stream(NamedTuple):
    kind: str
    time: str = "hs_lastmodifieddate"


DEALS = Stream("deals")
OTHERS = {
    "contacts": Stream("contacts", "lastmodifieddate"),
    "companies": Stream("companies"),
    "emails": Stream("emails"),
    "calls": Stream("calls"),
    "meetings": Stream("meetings"),
    "begun": Stream("meetings", WHEN),  # A booking becomes a meeting with no edit.
}


def scan(api: Api, stream: Stream, state: State, now_ms: int) -> Iterator[tuple[list[str], State]]:
    """Each page's ids, and the state to go on from once they are dealt with.

    Pages follow ids, not times or offsets, so neither the cap on a search nor a shared time can lose a record.
    """
    while True:
        began_ms, after = min(state.get("began_ms", now_ms), now_ms), (ID, "GT", state.get("after", 0))
        until: list[Filter] = [(WHEN, "LTE", began_ms)] if stream.time == WHEN else []
        groups: list[list[Filter]] = [[(stream.time, "GTE", state["since_ms"]), after, *until]]
        if state.get("and_open"):
            groups.append([("hs_is_closed", "NEQ", "true"), after])
        records, total = api.search(stream.kind, groups, [stream.time])
        ids, times_us = [it["id"] for it in records], [moment_us(it["properties"].get(stream.time)) for it in records]
        # A page that the overlap shows again, with the same times, need not be read again.
        mark, seeing = digest([ids, times_us]), state.get("seeing", [])
        if ids and all((it or 0) >= (began_ms - OVERLAP_MS) * 1_000 for it in times_us):
            seeing = [*seeing, mark][:_PAGES_REMEMBERED]
        is_seen = mark in state.get("seen", ())
        if has_more := bool(ids) and (total > len(ids) or len(ids) == SEARCH_PAGE):
            state = state | {"began_ms": began_ms, "after": max(map(int, ids)), "seeing": seeing}
        else:
            state = {"since_ms": began_ms - OVERLAP_MS, "seen": seeing}
        yield [] if is_seen else ids, state
        if not has_more and began_ms == now_ms:  # A pass that was resumed is followed by one from its start.
            return


def binned(api: Api, state: State) -> Iterator[tuple[list[Record], State | None]]:
    """Search never shows a deletion, and the bin has no filter. It is read through when the count of older deals moves.

    Otherwise each poll takes the next few pages, since a deletion and a restore can cancel out.
    """
    last, total = api.search("deals", [], last=True)
    top = int(last[0]["id"]) if last else 0
    has_grown = top > state.get("top", top)
    older = api.search("deals", [[(ID, "LTE", state["top"])]], last=True).total if has_grown else total
    is_whole = older != state.get("total")
    pages = api.pages(f"{OBJECTS}/deals", None if is_whole else state["after"], limit=100, archived=True, properties=ID)
    for count, (records, after) in enumerate(pages, 1):
        is_last = not after or (not is_whole and count == _BIN_PAGES_A_POLL)
        yield records, {"top": top, "total": total, "after": after} if is_last else None
        if is_last:
            return
