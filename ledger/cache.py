"""Stored records. They only save replaying: deleting them loses nothing."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from ledger.database import transaction
from ledger.store import Lease, Store
from ledger.tables import records


class Cached(NamedTuple):
    deal: str
    length: int
    rules: str
    snapshot: str


def save(store: Store, lease: Lease, rows: Sequence[Cached]) -> None:
    """Fenced, because after a restore an old writer's events are not the ledger's."""
    with store.holding(lease) as connection:
        connection.execute(records.delete().where(records.c.deal.in_([row.deal for row in rows])))
        connection.execute(records.insert(), [row._asdict() for row in rows])


def load(store: Store, rules: str) -> dict[str, Cached]:
    with transaction(store.engine) as connection:
        found = connection.execute(records.select().where(records.c.rules == rules))
        return {row.deal: Cached._make(row) for row in found}


def lengths(store: Store, rules: str) -> dict[str, int]:
    with transaction(store.engine) as connection:
        found = connection.execute(sa.select(records.c.deal, records.c.length).where(records.c.rules == rules))
        return {row.deal: row.length for row in found}
