"""A backup is a SQLite ledger in one file, whatever it was taken from. It migrates as any ledger does."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import sqlalchemy as sa

from ledger.database import insert_new, insert_rows, sqlite_url, transaction
from ledger.errors import PulseError, Unavailable
from ledger.events import DEAL_STREAM, PARTITIONS, WORKSPACE_STREAM
from ledger.outbox import AT_A_RESTORE
from ledger.store import Store
from ledger.tables import BOARD, events, leases, outbox, posts, records

_ROWS_AT_ONCE = 5_000
# Deals, and the stream of any agent with `code`.
_IS_WORK = leases.c.stream.not_in([it for it in PARTITIONS if it != DEAL_STREAM])


def back_up(store: Store, path: Path) -> int:
    """One consistent moment, while writers go on. Returns the number of events."""
    with transaction(store.engine) as source:
        is_sqlite = source.dialect.name == "sqlite"
        source.exec_driver_sql("BEGIN" if is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        return _write_file(source, path)


def faults_of(path: Path) -> list[str]:
    with closing(Store(sqlite_url(path))) as backup:
        return [fault for stream in backup.streams() for fault in backup.chain_faults(stream)]


@contextmanager
def opened(path: Path, despite_faults: bool = False) -> Iterator[Store]:
    """A checked and migrated copy. The backup itself is only read."""
    with tempfile.TemporaryDirectory(prefix="pulse-restore-") as folder:
        copy = Path(shutil.copyfile(path, Path(folder, "backup.db")))
        try:
            faults = faults_of(copy)
            with closing(Store(sqlite_url(copy))) as backup:
                is_a_ledger = any(head.position for head in backup.heads(WORKSPACE_STREAM).values())
        except Unavailable as error:
            raise PulseError(f"{path} is not a whole Pulse backup: {str(error).rpartition('failed: ')[2]}.") from None
        if not is_a_ledger:
            raise PulseError(f"{path} is not a Pulse backup: it holds no ledger.")
        if faults and not despite_faults:
            raise PulseError(f"{path} is not a sound Pulse backup: {faults[0]}. --despite-faults restores it as it is.")
        with closing(Store(sqlite_url(copy))) as backup:
            yield backup


def restore(store: Store, backup: Store, now_us: int, keep_replaced_at: Path | None) -> int:
    """One transaction, which fences every writer. A ledger with work is replaced only if it may be kept in a file."""
    with transaction(backup.engine) as source, transaction(store.engine) as target:
        store.end_other_transactions(target)
        target.execute(leases.update().values(epoch=leases.c.epoch))  # From here on nobody else can commit.
        if keep_replaced_at:
            _write_file(target, keep_replaced_at)
        elif stream := target.scalar(sa.select(leases.c.stream).where(_IS_WORK, leases.c.position > 0).limit(1)):
            what = "deals" if stream == DEAL_STREAM else f"the work of {stream}"
            raise PulseError(f"This workspace already has {what}. To put the backup in its place, add --replace.")
        generations = [
            connection.scalar(sa.select(sa.func.max(leases.c.generation))) or 0 for connection in (source, target)
        ]
        with _unguarded(target, "events_stay"):
            # What this ledger has sent, or may have, stays on record so that it is not sent again.
            target.execute(outbox.delete().where(outbox.c.state.in_(("pending", "held"))))
            for cache in (records, *BOARD):
                target.execute(cache.delete())
            count = _replace(source, target)
        target.execute(leases.update().values(generation=max(now_us, max(generations) + 1), holder=""))
        waiting = outbox.c.state.in_(("pending", "sending"))
        target.execute(outbox.update().where(waiting).values(state="held", note=AT_A_RESTORE))
        return count


def _write_file(source: sa.Connection, path: Path) -> int:
    if path.exists():
        raise PulseError(f"{path} already exists, and a backup overwrites nothing. Choose another name.")
    with tempfile.TemporaryDirectory(prefix=".pulse-backup-", dir=path.parent) as folder:
        draft = Path(folder, "draft.db")
        draft.touch(mode=0o600)
        with closing(Store(sqlite_url(draft))) as copy, transaction(copy.engine) as target:
            target.exec_driver_sql("PRAGMA journal_mode=DELETE")
            count = _replace(source, target)
        draft.rename(path)
    directory = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(directory)
    finally:
        os.close(directory)
    return count


def _replace(source: sa.Connection, target: sa.Connection) -> int:
    """Stored records are left behind: they are only a cache."""
    streaming = {"yield_per": _ROWS_AT_ONCE}
    # Updated in place, so that a writer waiting on a lease row finds it changed and not gone.
    kept = [dict(it) for it in source.execute(leases.select()).mappings()]
    target.execute(leases.update().values(position=0, head=b""))  # Of an agent that the source never had.
    insert_new(target, leases, kept)
    for lease in kept:
        same = sa.and_(leases.c.stream == lease["stream"], leases.c.partition == lease["partition"])
        target.execute(leases.update().where(same).values(**lease))
    for table in (outbox, posts):
        for found in source.execute(table.select(), execution_options=streaming).mappings().partitions():
            insert_new(target, table, [dict(row) for row in found])
    target.execute(events.delete())
    count = 0
    with _unguarded(target, "events_staged"):  # Rows come in no order.
        for rows in source.execute(events.select(), execution_options=streaming).partitions():
            insert_rows(target, events, list(map(tuple, rows)))
            count += len(rows)
    return count


@contextmanager
def _unguarded(connection: sa.Connection, trigger: str) -> Iterator[None]:
    """Lifts one of the triggers on events for this transaction alone. On an error, the rollback puts it back."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"ALTER TABLE events DISABLE TRIGGER {trigger}")
        yield
        connection.exec_driver_sql(f"ALTER TABLE events ENABLE TRIGGER {trigger}")
        return
    definition = connection.exec_driver_sql("SELECT sql FROM sqlite_master WHERE name = ?", (trigger,)).scalar()
    connection.exec_driver_sql(f"DROP TRIGGER IF EXISTS {trigger}")
    yield
    if definition:
        connection.exec_driver_sql(definition)
