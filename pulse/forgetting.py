"""Erases people from a ledger. Cut short at any point, it is finished by running it again."""

import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import orjson

from actors.redaction import redact
from ledger import erasure
from ledger.events import DEAL_STREAM, RESERVED
from ledger.store import Store
from ledger.tombstones import Tombstones, tombstone


@dataclass
class Plan:
    changes: list[erasure.Change] = field(default_factory=list)
    speakers: set[str] = field(default_factory=set)  # Whose evidence goes, as it spells them.

    def counts(self) -> dict[str, int]:
        erased = sum(body is None for *_, body in self.changes)
        deals = {
            it.scope for stream, it, _ in self.changes if stream == DEAL_STREAM and not it.scope.startswith(RESERVED)
        }
        return {"erased": erased, "masked": len(self.changes) - erased, "deals": len(deals)}


def tombstone_for(store: Store, names: Sequence[str]) -> dict[str, Any]:
    earlier = erasure.tombstone_notes(store)
    return tombstone(names, earlier[0]["salt"] if earlier else secrets.token_hex(16))


def is_buried(store: Store, note: Mapping[str, Any]) -> bool:
    return set(note["names"]) <= {name for it in erasure.tombstone_notes(store) for name in it["names"]}


def plan(store: Store, gone: Tombstones, seen: dict[erasure.Place, int]) -> Plan:
    found = Plan()
    spoken: dict[str, dict[str, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for stream, stored in erasure.events_after(store, seen):
        if stored.body and stored.type != "document" and (body := redact(stored.body, gone)) != stored.body:
            found.changes.append((stream, stored, body))
            if body is None and "speaker" in (data := orjson.loads(stored.body)):
                found.speakers.add(data["speaker"])
                if "start" in data and "document" in data:
                    spoken[stored.scope][data["document"]].append((data["start"], data["end"]))
        elif stored.body and stored.type == "document" and gone.may_be_in(stored.body):
            spoken.setdefault(stored.scope, defaultdict(list))  # It waits for the evidence that points into it.
    for stored in store.read(DEAL_STREAM, spoken, ["document"]):
        if stored.body:
            spans = spoken[stored.scope].get(orjson.loads(stored.body)["document"], ())
            if (body := redact(stored.body, gone, spans)) != stored.body:
                found.changes.append((DEAL_STREAM, stored, body))
    return found


def forget(store: Store, notes: Sequence[Mapping[str, Any]], now_us: int) -> Plan:
    """The tombstone goes first, so that nothing of theirs arrives behind the search."""
    for note in notes:
        if not is_buried(store, note):
            erasure.bury(store, note, now_us)
    gone, seen, whole = Tombstones(notes), dict[erasure.Place, int](), Plan()
    found = plan(store, gone, seen)
    while True:  # Until the rewrite, writers may decide from what they remember, and name the person again.
        erasure.rewrite(store, found.changes, partial(redact, gone=gone), now_us)
        whole.changes += found.changes
        whole.speakers |= found.speakers
        if not (found := plan(store, gone, seen)).changes:
            erasure.scrub(store)
            return whole
