"""Stored records. They only save replaying: deleting them loses nothing."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

import sqlalchemy as sa

from ledger.database import transaction
from ledger.events import DEAL_STREAM, partition_of
from ledger.store import Lease, Store
from ledger.tables import records


class Cached(NamedTuple):
    deal: str
    length: int
    rules: str
    snapshot: str
    wake_us: int | None
    terms: str


def save(store: Store, lease: Lease, rows: Sequence[Cached]) -> None:
    """Fenced, because after a restore an old writer's events are not the ledger's."""
    with store.holding(lease) as connection:
        connection.execute(records.delete().where(records.c.deal.in_([row.deal for row in rows])))
        connection.execute(
            records.insert(), [row._asdict() | {"partition": partition_of(DEAL_STREAM, row.deal)} for row in rows]
        )


def load(store: Store, rules: str, deals: Collection[str] | None = None) -> dict[str, Cached]:
    wanted = sa.and_(records.c.rules == rules, sa.true() if deals is None else records.c.deal.in_(deals))
    with transaction(store.engine) as connection:
        found = connection.execute(sa.select(*(records.c[name] for name in Cached._fields)).where(wanted))
        return {row.deal: Cached._make(row) for row in found}


def due(store: Store, partitions: Collection[int], now_us: int, limit: int) -> list[str]:
    query = sa.select(records.c.deal).where(records.c.wake_us <= now_us, records.c.partition.in_(partitions))
    with transaction(store.engine) as connection:
        return list(connection.scalars(query.order_by(records.c.wake_us).limit(limit)))


def snooze(fence: AbstractContextManager[sa.Connection], deals: Collection[str]) -> None:
    """Until each is next saved. One whose review fails would otherwise be tried without end."""
    with fence as connection:
        connection.execute(records.update().where(records.c.deal.in_(deals)).values(wake_us=None))


def terms(store: Store, rules: str) -> Sequence[sa.Row[str, int, str]]:
    query = sa.select(records.c.deal, records.c.length, records.c.terms).where(records.c.rules == rules)
    with transaction(store.engine) as connection:
        return connection.execute(query).all()


def lengths(store: Store, rules: str) -> dict[str, int]:
    with transaction(store.engine) as connection:
        found = connection.execute(sa.select(records.c.deal, records.c.length).where(records.c.rules == rules))
        return {row.deal: row.length for row in found}
