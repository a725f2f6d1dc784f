"""Checks the hash chains, and replays every deal against its stored record and its row on the board."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import starmap
from typing import TypeVar

from actors.board.audit import Audit, Finding
from actors.config import Config
from actors.stored_deals import deal_lengths, entries_of
from ledger import cache
from ledger.events import Entry, canonical
from ledger.store import Store
from predicates.replay import replay
from pulse.spreading import spread, workers_for

T = TypeVar("T")
_EVENTS_A_PART = 5_000


@dataclass
class Verdict:
    events: int = 0
    deals: int = 0
    records: int = 0  # Stored records compared.
    board_rows: int = 0
    faults: list[str] = field(default_factory=list)


def check_chains(store: Store) -> Verdict:
    heads = {stream: store.heads(stream) for stream in store.streams()}
    verdict = Verdict(sum(head.position for its in heads.values() for head in its.values()))
    workers = workers_for(verdict.events)
    shares = [(stream, some) for stream, its in heads.items() for some in _in_parts(sorted(its), workers)]
    for faults in spread(store, workers, lambda share: [*store.chain_faults(*share)], shares):
        verdict.faults += faults
    return verdict


def check_records(store: Store, config: Config, verdict: Verdict, progress: Callable[[int, int], None]) -> None:
    rules, board = config.rules, Audit(store, config)
    stored = cache.load(store, rules.digest)  # First, so that a writer at work cannot get it ahead of the events.
    lengths = deal_lengths(store)

    def check(deal: str, entries: list[Entry]) -> tuple[str, bool, Finding]:
        row = stored.get(deal)
        snapshot = replay(rules, entries[: row.length] if row else entries).snapshot
        differs = bool(row and (row.length > len(entries) or row.snapshot != canonical(snapshot)))
        return deal, differs, board.check(deal, entries, None if row and row.length < len(entries) else snapshot)

    events, found = sum(lengths.values()), {}
    parts = _in_parts([*lengths], 1 + events // _EVENTS_A_PART)
    for checked in spread(store, workers_for(events), lambda some: [*starmap(check, entries_of(store, some))], parts):
        for deal, differs, finding in checked:
            found[deal] = finding
            if differs:
                verdict.faults.append(
                    f"the stored record of {deal!r} differs from its replay. Delete its row in `records`."
                )
        progress(len(found), len(lengths))
    verdict.deals, verdict.records = len(found), len(found.keys() & stored)
    verdict.faults += [f"there is a stored record of {it!r}, which has no events." for it in stored if it not in found]
    verdict.faults += board.faults(found)
    verdict.board_rows = sum(it in ("same", "wrong") for it in found.values())


def _in_parts(items: list[T], parts: int) -> list[list[T]]:
    size = max(1, math.ceil(len(items) / parts))
    return [items[start : start + size] for start in range(0, len(items), size)]
