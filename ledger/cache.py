"""Stored records. They only save replaying: deleting them loses nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from ledger.database import transaction
from ledger.store import Store
from ledger.tables import records


class Cached(NamedTuple):
    deal: str
    length: int
    rules: str
    snapshot: str


def save(store: Store, rows: Sequence[Cached]) -> None:
    """Needs no fence: a row is true of its first `length` events whoever wrote it, and readers check the length."""
    with transaction(store.engine) as connection:
        connection.execute(records.delete().where(records.c.deal.in_([row.deal for row in rows])))
        connection.execute(records.insert(), [row._asdict() for row in rows])


def load(store: Store, rules: str) -> dict[str, Cached]:
    with transaction(store.engine) as connection:
        found = connection.execute(records.select().where(records.c.rules == rules))
        return {row.deal: Cached._make(row) for row in found}
