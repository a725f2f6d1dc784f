"""The names and addresses that contacts, invitations, calls and settings give side by side."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import orjson

from actors.config import Settings
from ledger import erasure
from ledger.errors import InvalidInput, TooLarge
from ledger.store import Store
from ledger.tombstones import MASK, Tombstones
from predicates.files import EditableFile
from skills.files.transcript import read_transcript


def other_spellings(store: Store, gone: Tombstones) -> tuple[list[str], list[str]]:
    """The addresses that stand beside these names, and the names that stand beside these addresses."""
    addresses, names = set[str](), set[str]()
    for _, stored in erasure.events_after(store, {}):
        if stored.body and gone.may_be_in(stored.body):
            for name, address in _pairs_in(orjson.loads(stored.body)):
                if gone.is_one(name) and not gone.is_one(address):
                    addresses.add(address.casefold())
                elif gone.is_one(address) and not gone.is_one(name):
                    names.add(name)
    return sorted(it for it in addresses if "@" in it and MASK not in it), sorted(it for it in names if MASK not in it)


def _pairs_in(data: dict[str, Any]) -> Iterator[tuple[str, str]]:
    people, addresses = data.get("people", ()), data.get("addresses", ())
    # A meeting from a calendar lists both in one order. A call's addresses are in its text.
    if data.get("type") == "activity" and len(people) == len(addresses):
        yield from zip(people, addresses, strict=True) if "scheduled_for" in data or data["kind"] == "email" else ()
    if data.get("type") in ("document", "unplaced") and "text" in data:
        with suppress(InvalidInput, TooLarge):
            for it in read_transcript(data["text"], "").participants:
                yield from ((name, it.email) for name in (it.name, it.listed_as) if name and it.email)
    if data.get("type") == "configured":  # They have been taken out of pulse.yaml, and the ledger has the earlier ones.
        with suppress(InvalidInput):
            ring = EditableFile("pulse.yaml", data["files"]["pulse.yaml"]).load(Settings).ring
            yield from ((it.name, address) for it in (ring.everyone if ring else ()) for address in it.addresses)
    yield from _contacts_in(data)


def _contacts_in(value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and isinstance(value.get("name"), str) and isinstance(value.get("email"), str):
        yield value["name"], value["email"]
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _contacts_in(inner)
