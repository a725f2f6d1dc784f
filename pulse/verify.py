"""Checks the hash chains, and replays every deal against its stored record and its row on the board."""

from collections.abc import Callable
from dataclasses import dataclass, field

from actors.board.audit import Audit
from actors.config import Config
from actors.stored_deals import deal_lengths, entries_of
from ledger import cache
from ledger.events import canonical
from ledger.store import Store
from predicates.replay import replay


@dataclass
class Verdict:
    events: int = 0
    deals: int = 0
    records: int = 0  # Stored records compared.
    board_rows: int = 0
    faults: list[str] = field(default_factory=list)


def check_chains(store: Store) -> Verdict:
    verdict = Verdict()
    for stream in store.streams():
        verdict.events += sum(head.position for head in store.heads(stream).values())
        verdict.faults += store.chain_faults(stream)
    return verdict


def check_records(store: Store, config: Config, verdict: Verdict, progress: Callable[[int, int], None]) -> None:
    rules, board = config.rules, Audit(store, config)
    stored = cache.load(store, rules.digest)  # First, so that a writer at work cannot get it ahead of the events.
    deals = deal_lengths(store)
    for deal, entries in entries_of(store, deals):
        row = stored.pop(deal, None)
        snapshot = replay(rules, entries[: row.length] if row else entries).snapshot
        replayed = canonical(snapshot)
        board.check(deal, entries, None if row and row.length < len(entries) else snapshot)
        verdict.deals += 1
        verdict.records += row is not None
        if row and (row.length > len(entries) or row.snapshot != replayed):
            verdict.faults.append(
                f"the stored record of {deal!r} differs from its replay. Delete its row in `records`."
            )
        progress(verdict.deals, len(deals))
    verdict.faults += [f"there is a stored record of {deal!r}, which has no events." for deal in stored]
    verdict.faults += board.faults()
    verdict.board_rows = board.compared
