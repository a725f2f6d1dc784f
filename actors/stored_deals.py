"""Reads deals straight from the ledger: from a stored record where it is current, and by replay where not."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import orjson

from ledger import cache
from ledger.events import DEAL_STREAM, RESERVED, Entry, to_entry
from ledger.record.contact import is_call
from ledger.record.history import COURSE, CRM
from ledger.store import Store
from predicates.replay import Snapshot, replay
from predicates.rules import Rules

_DEALS_AT_ONCE = 200


class Recorded(NamedTuple):
    id: str
    length: int
    latest_us: int
    snapshot: Snapshot | None
    failure: Exception | None = None  # Kept for the caller, so that one deal's trouble need not end a pass.

    def derived(self) -> Snapshot:
        if not self.snapshot:
            raise self.failure or LookupError(self.id)
        return self.snapshot


def deal_lengths(store: Store, only: Iterable[str] | None = None) -> dict[str, int]:
    lengths = (
        store.lengths(DEAL_STREAM)
        if only is None
        else Counter(it.scope for it in store.read(DEAL_STREAM, only, body=False))
    )
    return {deal: length for deal, length in lengths.items() if not deal.startswith(RESERVED)}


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
    for entry in entries:
        if entry.at_us > until_us and is_call(entry) and (data := entry.data)["source"].casefold() != "rep":
            revised[data["document"]] = max(data.get("revision", 0), revised.get(data["document"], 0))
    return [
        entry
        for entry in entries
        if entry.at_us <= until_us and entry.data.get("revision", 0) >= revised.get(entry.data.get("document", ""), 0)
    ]


def recorded(
    store: Store,
    rules: Rules,
    until_us: int | None = None,
    progress: Callable[[int, int], None] = lambda done, of: None,
    lengths: dict[str, int] | None = None,
) -> Iterator[Recorded]:
    """Every deal, or those in `lengths`, holding only a few in memory."""
    lengths = deal_lengths(store) if lengths is None else lengths
    deals = list(lengths)
    for start in range(0, len(deals), _DEALS_AT_ONCE):
        some = deals[start : start + _DEALS_AT_ONCE]
        stored, stale = cache.load(store, rules.digest, some), []
        for deal in some:
            row = stored.get(deal)
            snapshot: Snapshot | None = orjson.loads(row.snapshot) if row and row.length == lengths[deal] else None
            if snapshot and (until_us is None or snapshot["latest_us"] <= until_us):
                yield Recorded(deal, lengths[deal], snapshot["latest_us"], snapshot)
            else:
                stale.append(deal)
        for deal, entries in entries_of(store, stale):
            if happened := up_to(entries, until_us):
                yield _replayed(deal, rules, happened)
        progress(start + len(some), len(deals))


def snapshots(
    store: Store, rules: Rules, until_us: int | None = None, only: Iterable[str] | None = None
) -> Iterator[tuple[str, Snapshot]]:
    """Deals that have been deleted, or merged into another, are left out."""
    for deal in recorded(store, rules, until_us, lengths=deal_lengths(store, only)):
        if not survivor_of(snapshot := deal.derived()) and not snapshot["parts"][CRM]["attributes"].get("deleted"):
            yield deal.id, snapshot


def survivor_of(snapshot: Snapshot) -> str | None:
    survivor: str | None = (merge := snapshot["parts"][COURSE]["merge"]) and merge["into"]
    return survivor


def _replayed(deal: str, rules: Rules, entries: list[Entry]) -> Recorded:
    found = Recorded(deal, len(entries), max(entry.at_us for entry in entries), None)
    try:
        return found._replace(snapshot=replay(rules, entries).snapshot)
    except Exception as error:
        return found._replace(failure=error)
