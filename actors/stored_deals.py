"""Reads deals straight from the ledger: from a stored record where it is current, and by replay where not."""

from collections.abc import Iterable, Iterator
from itertools import islice

import orjson

from ledger import cache
from ledger.events import DEAL_STREAM, RESERVED, Entry, to_entry
from ledger.store import Store
from predicates.replay import Snapshot, replay
from predicates.rules import Rules

_DEALS_AT_ONCE = 200


def deal_lengths(store: Store) -> dict[str, int]:
    return {deal: length for deal, length in store.lengths(DEAL_STREAM).items() if not deal.startswith(RESERVED)}


def entries_of(store: Store, deals: Iterable[str]) -> Iterator[tuple[str, list[Entry]]]:
    """Each deal's events in ledger order, a few deals at a time."""
    remaining = iter(deals)
    while entries := {deal: list[Entry]() for deal in islice(remaining, _DEALS_AT_ONCE)}:
        for stored in store.read(DEAL_STREAM, entries):
            entries[stored.scope].append(to_entry(stored))
        yield from entries.items()


def up_to(entries: list[Entry], until_us: int | None) -> list[Entry]:
    """What had happened by then. A call whose date was corrected to a later one had not."""
    if until_us is None:
        return entries
    revised: dict[str, int] = {}
    for at_us, _, kind, data in entries:
        if at_us > until_us and kind == "activity" and "document" in data and data["source"].casefold() != "rep":
            revised[data["document"]] = max(data.get("revision", 0), revised.get(data["document"], 0))
    return [
        entry
        for entry in entries
        if entry.at_us <= until_us and entry.data.get("revision", 0) >= revised.get(entry.data.get("document", ""), 0)
    ]


def snapshots(store: Store, rules: Rules, until_us: int | None = None) -> Iterator[tuple[str, Snapshot]]:
    stored = cache.load(store, rules.digest)
    stale = []
    for deal, length in deal_lengths(store).items():
        row = stored.pop(deal, None)
        snapshot: Snapshot | None = orjson.loads(row.snapshot) if row and row.length == length else None
        if snapshot and (until_us is None or snapshot["last_us"] <= until_us):
            yield deal, snapshot
        else:
            stale.append(deal)
    for deal, entries in entries_of(store, stale):
        if happened := up_to(entries, until_us):
            yield deal, replay(rules, happened).snapshot
