"""A merged deal keeps its events, and passes a copy of each to the survivor, which may have another writer."""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from actors.deal import Deal
from ledger.events import DERIVED, NEWS, RESERVED, Entry, Event, make_event
from ledger.times import parse_us

# The survivor's own CRM attributes stand, so `deal` events stay behind.
_CARRIED = frozenset({*NEWS, "note", "merged", "lead_opened", "seeded"} - {"deal"})


def carried_over(deal: Deal, keys: Iterable[str]) -> list[Event]:
    """Copies of the events under these keys or, if the merge is among them, of everything."""
    course = deal.course
    if not (merge := course["merge"]):
        return []
    if merge["key"] not in (wanted := set(keys)):
        return list(_copies(deal, merge["into"], [entry for entry in deal.entries if entry.key in wanted]))
    passed = {"handoffs": list(course["handoffs"].values()), "pins": course["pins"], "asks": course["asks"]}
    about = {"deal": merge["into"], "merged_from": deal.id, "by": merge.get("by"), **passed}
    marker = make_event("merged", f"{RESERVED}merged:{deal.id}", parse_us(merge["at"]), about)
    return [marker, *_copies(deal, merge["into"], deal.entries)]


def _copies(deal: Deal, survivor: str, entries: list[Entry]) -> Iterator[Event]:
    # A call's keys name the call, so they stay, and a call that is on both deals counts once.
    kept = {
        it.key for it in deal.entries if "merged_from" in it.data or it.key.startswith(it.data.get("document", "\0"))
    }
    prefix = sha256(deal.id.encode()).hexdigest()[:8]

    def renamed(key: str) -> str:
        return key if key in kept or key.rpartition(DERIVED)[0] in kept else f"{prefix}/{key}"

    for at_us, key, kind, data, _ in entries:
        if kind in _CARRIED and data.get("merged_from") != survivor:
            named: dict[str, str] = {name: renamed(data[name]) for name in ("retracts", "finding") if name in data}
            yield make_event(kind, renamed(key), at_us, {"merged_from": deal.id, **data, "deal": survivor, **named})
