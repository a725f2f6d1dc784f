"""The events that bring the ledger up to date with one deal. Once they are stored, the same deal yields none."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ledger.events import Entry
from ledger.record.crm import is_sighting, patch
from ledger.times import iso
from skills.services.hubspot.account import Account
from skills.services.hubspot.attributes import attributes
from skills.services.hubspot.values import KEY, Record, Values, digest, given, moment_us

_CHANGE, _STATE, _MERGE = f"{KEY}:change:", f"{KEY}:state:", f"{KEY}:merge"

Event = dict[str, Any]  # Less its deal and source.


def is_own(entry: Entry) -> bool:
    return entry.key.startswith(f"{KEY}:")


def changes(deal: Record, account: Account, stored: Sequence[Entry], may_inherit: bool) -> list[Entry]:
    """One for each moment in the deal's history since the last that is stored."""
    since_us = max((it.at_us for it in stored if it.key.startswith(_CHANGE)), default=0)
    found, before = [], dict[str, Any]()
    for at_us, values in _past(deal):
        after = attributes(values, account)
        if (said := _difference(before, after, before)) and at_us > since_us:
            found.append(Entry(at_us, f"{_CHANGE}{at_us}", "deal", said))
        before = patch(before, said)
    if may_inherit and not any(is_own(it) and is_sighting(it.data) for it in stored):
        for earlier in [it for it in found if "crm_stage" in it.data][:-1]:
            earlier.data["past"] = True
    return found


def correction(now: Mapping[str, Any], fields: Mapping[str, Any], at_us: int, known: Sequence[Entry]) -> list[Entry]:
    """What history does not show: contacts, the company, mapped properties, new labels, and a restore."""
    known, mark = sorted(known), digest([now, fields])
    own = list(filter(is_own, known))
    # The mark tells that nothing has changed even where a name in the stored event has since been erased.
    if own and own[-1].key.endswith(mark):
        return []
    before, filled = _folded(known), _filled(known)
    said = _difference(before, now, _folded(own)) | ({"deleted": False} if before.get("deleted") else {})
    own_fields = _filled(own)
    wanted = dict.fromkeys(own_fields) | given(**fields)
    if differing := {field: value for field, value in wanted.items() if value != filled.get(field)}:
        said["properties"] = differing
    return [_state(said, at_us, known, mark)] if said or not own else []


def deletion(at_us: int, stored: Sequence[Entry]) -> list[Entry]:
    return [] if is_deleted(stored) else [_state({"deleted": True}, at_us, stored, "deleted")]


def is_deleted(stored: Iterable[Entry]) -> bool:
    return bool(_folded(sorted(stored)).get("deleted"))


def merger(old: str, survivor: Record, at_us: int, stored: Mapping[str, Sequence[Entry]]) -> list[Entry]:
    """`stored` has the `merge` and `merged` events of both."""

    def has_absorbed(deal: str, other: str) -> bool:
        return any(it.type == "merged" and it.data["merged_from"] == other for it in stored.get(deal, ()))

    if has_absorbed(survivor["id"], old) or has_absorbed(old, survivor["id"]):
        return []
    if merge := next((it for it in stored.get(old, ()) if it.type == "merge"), None):
        # A crash came between the merge and its copies. Sending it again delivers them.
        return [merge] if is_own(merge) and merge.data["into"] == survivor["id"] else []
    return [Entry(at_us, _MERGE, "merge", {"into": survivor["id"]})]


def to_event(entry: Entry, deal: str, source: str) -> Event:
    return {"type": entry.type, "key": entry.key, "at": iso(entry.at_us), "deal": deal, "source": source, **entry.data}


def _past(deal: Record) -> Iterator[tuple[int, Values]]:
    moments: dict[int, Values] = defaultdict(dict)
    for name, history in (deal.get("propertiesWithHistory") or {}).items():
        for it in reversed(history or ()):  # Of two values with one time, the newer is likely to come first.
            if at_us := moment_us(it.get("timestamp")):
                moments[at_us][name] = it.get("value")
    values: Values = {"createdate": deal["properties"].get("createdate")}
    for at_us in sorted(moments):
        yield at_us, (values := values | moments[at_us])


def _difference(before: Mapping[str, Any], after: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """Only what HubSpot itself has filled is emptied."""
    said = {name: value for name, value in given(**after).items() if value != before.get(name)}
    if "crm_stage" in said:  # A new stage drops the outcome.
        said |= given(outcome=after["outcome"])
    emptied = [name for name, value in after.items() if value is None and name in before and name in own]
    return said | ({"clears": emptied} if emptied else {})


def _state(said: dict[str, Any], at_us: int, known: Sequence[Entry], mark: str) -> Entry:
    at_us = max([at_us, *(it.at_us + 1 for it in known)])
    return Entry(at_us, f"{_STATE}{at_us}:{mark}", "deal", said)


def _folded(entries: Iterable[Entry]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for entry in entries:
        found = patch(found, entry.data)
    return found


def _filled(entries: Iterable[Entry]) -> dict[str, Any]:
    return given(**{field: value for it in entries for field, value in it.data.get("properties", {}).items()})
