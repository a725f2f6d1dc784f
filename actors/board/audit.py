"""Checks the board against replay. What is only behind is no fault: a page knows that, and says so."""

from collections.abc import Iterator, Mapping
from typing import Literal

from actors.board.outlook import outlook_at
from actors.board.upkeep import Derived, Lister
from actors.config import Config
from ledger.board import rows
from ledger.board.queries import reading
from ledger.board.rows import Mark, Row
from ledger.events import DEAL_STREAM, Entry, partition_of
from ledger.store import Store
from ledger.tables import board
from ledger.times import now_us
from predicates.replay import Snapshot, replay

Finding = Literal["same", "wrong", "unlisted", "out_of_date"]
_REMEDY = "After `DELETE FROM board` the board is rebuilt."


class Audit:
    """Made before the events are read, so that a writer at work cannot get the board ahead of them."""

    def __init__(self, store: Store, config: Config) -> None:
        self._store, self._rules, self._lister = store, config.rules, Lister(store, config)
        with reading(store.engine) as connection:
            found = [] if (is_torn := rows.is_torn(connection)) else connection.execute(board.select()).all()
            self._rows = {it.deal: Row._make(it) for it in found}
            self._marks = {} if is_torn else rows.marks(connection)
            self._miscounted = [] if is_torn else list(rows.miscounted(connection, self._rows.values()))
        self._outlook = outlook_at(store, config, now_us())  # The time is read last, so no row is of a later one.

    def check(self, deal: str, entries: list[Entry], replayed: Snapshot | None) -> Finding:
        """`replayed` is of all the entries, if the caller has it."""
        row, outlook = self._rows.get(deal), self._outlook
        if not row or row.rules != self._lister.digest or row.length != len(entries):
            return "unlisted"
        if row.world not in ("", outlook.digest) or outlook.now_us >= row.until_us:
            return "out_of_date"
        derived = Derived(deal, entries, replayed or replay(self._rules, entries).snapshot)
        return "same" if rows.content(row) == rows.content(self._lister.of_entries(derived, outlook)) else "wrong"

    def faults(self, found: Mapping[str, Finding]) -> Iterator[str]:
        """Once every deal has been checked."""
        heads = self._store.heads(DEAL_STREAM).items()
        caught_up = {it for it, head in heads if self._marks.get(it) == Mark(head.position, self._lister.digest)}
        missed = (it for it in found if found[it] == "unlisted" and partition_of(DEAL_STREAM, it) in caught_up)
        wrong, strays = [it for it in found if found[it] == "wrong"], [it for it in self._rows if it not in found]
        yield from (f"the board's row of {it!r} differs from its replay. {_REMEDY}" for it in wrong)
        yield from (f"the board has missed events of {it!r}. {_REMEDY}" for it in missed)
        yield from (f"the board has a row of {it!r}, which has no events. {_REMEDY}" for it in strays)
        yield from (f"`{it}` is not what the board's rows add up to. {_REMEDY}" for it in self._miscounted)
