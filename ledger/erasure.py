"""The one way in which stored events change. Each changed row is vouched for by an event in the chain."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import orjson
import sqlalchemy as sa

from ledger import chain
from ledger.database import transaction
from ledger.events import RESERVED, WORKSPACE_STREAM, Stored, make_event
from ledger.store import Append, Store
from ledger.tables import BOARD, events, leases, outbox, records

AUTHOR = "operator"
Place = tuple[str, int]  # A stream and a partition.
Change = tuple[str, Stored, str | None]  # The stream, the event as it is, and its new body.


def tombstone_notes(store: Store) -> list[dict[str, Any]]:
    found = store.read(WORKSPACE_STREAM, [f"{RESERVED}forgotten"])
    return [orjson.loads(it.body) for it in found if it.body]


def bury(store: Store, tombstone: Mapping[str, Any], now_us: int) -> None:
    """Every writer is fenced in the same commit, and reads the tombstones when it starts again."""
    with transaction(store.engine) as connection:
        _fence_and_note(store, connection, "forgotten", tombstone, now_us)


def rewrite(store: Store, changes: Sequence[Change], redact: Callable[[str], str | None], now_us: int) -> None:
    """One commit, which also fences every writer: what they hold in memory is to be forgotten too."""
    rows = [{"of": stream, "part": it.partition, "place": it.position, "text": body} for stream, it, body in changes]
    same = [
        events.c[column] == sa.bindparam(name)
        for column, name in (("stream", "of"), ("partition", "part"), ("position", "place"))
    ]
    vouched = [
        [it["of"], it["part"], it["place"], chain.voucher(body)] for it, (*_, body) in zip(rows, changes, strict=True)
    ]
    with transaction(store.engine) as connection:
        _fence_and_note(store, connection, "erasure", {"rows": vouched}, now_us)
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("PRAGMA secure_delete=ON")
        if rows:
            connection.execute(events.update().where(*same).values(body=sa.bindparam("text"), salt=None), rows)
            deals = [{"id": scope} for scope in {it.scope for _, it, _ in changes}]
            connection.execute(records.delete().where(records.c.deal == sa.bindparam("id")), deals)
            for table in BOARD:  # Its totals and its search index hold names too.
                connection.execute(table.delete())
        messages = connection.execute(sa.select(outbox.c.key, outbox.c.body), execution_options={"yield_per": 2_000})
        for key, body in [(key, new) for key, old in messages if (new := redact(old)) != old]:
            gone = {} if body else {"state": "dropped"}
            connection.execute(outbox.update().where(outbox.c.key == key).values(body=body or "{}", **gone))


def events_after(store: Store, seen: dict[Place, int]) -> Iterator[tuple[str, Stored]]:
    """Moves `seen` on to each partition's head."""
    with transaction(store.engine) as connection:
        heads = connection.execute(sa.select(leases.c.stream, leases.c.partition, leases.c.position)).all()
    for stream, partition, head in heads:
        after, seen[stream, partition] = seen.get((stream, partition), 0), head
        yield from ((stream, it) for it in store.between(stream, partition, after, head))


def scrub(store: Store) -> None:
    """Old versions of rows stay in a database's files until their space is reclaimed."""
    with transaction(store.engine.execution_options(isolation_level="AUTOCOMMIT")) as connection:
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql("VACUUM events, records, board, board_tags, board_totals, outbox")
            return
        connection.exec_driver_sql("VACUUM")
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def _fence_and_note(store: Store, connection: sa.Connection, kind: str, data: Mapping[str, Any], now_us: int) -> None:
    store.end_other_transactions(connection)
    connection.execute(leases.update().values(epoch=leases.c.epoch + 1, holder=""))
    lease = store.lease(connection, WORKSPACE_STREAM)
    note = make_event(kind, f"{RESERVED}{lease.heads[0].position + 1}", now_us, {**data, "source": f"{RESERVED}{kind}"})
    store.append_in(connection, lease, [Append(0, note, AUTHOR)], now_us)
