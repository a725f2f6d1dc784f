"""The SQL ledger: leases, fenced appends and reads."""

import os
import uuid
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa

from ledger import chain
from ledger.database import connect, end_transactions_of, insert_events, migrate, transaction
from ledger.errors import Fenced
from ledger.events import FORMAT_VERSION, Event, Stored
from ledger.tables import events, leases

_SCOPES_A_QUERY = 500
_ADVANCE = (
    leases.update()
    .where(leases.c.stream == sa.bindparam("of"), leases.c.partition == sa.bindparam("part"))
    # The position is checked too: a writer that is unsure whether its last commit landed must not fork the chain.
    .where(leases.c.epoch == sa.bindparam("held"), leases.c.position == sa.bindparam("was"))
    .values(position=sa.bindparam("now"), head=sa.bindparam("end"))
)


class Head(NamedTuple):
    epoch: int
    position: int
    chain: bytes


@dataclass
class Lease:
    """The right to append to some partitions of a stream, until someone else takes them."""

    stream: str
    heads: dict[int, Head]


class Append(NamedTuple):
    partition: int
    event: Event
    author: str
    backfill: bool = False


class Store:
    def __init__(self, url: str) -> None:
        self.holder = f"pulse-{os.getpid()}-{uuid.uuid4().hex[:8]}"
        self.engine = connect(url, self.holder)
        migrate(self.engine)

    def close(self) -> None:
        self.engine.dispose()

    def take(self, stream: str, partitions: Collection[int]) -> Lease:
        """Raises the epoch, which refuses every later commit of the previous holder."""
        wanted = sa.and_(leases.c.stream == stream, leases.c.partition.in_(partitions))
        with transaction(self.engine) as connection:
            end_transactions_of(
                connection, set(connection.scalars(sa.select(leases.c.holder).where(wanted))) - {self.holder, ""}
            )
            taken = connection.execute(
                leases.update()
                .where(wanted)
                .values(epoch=leases.c.epoch + 1, holder=self.holder)
                .returning(leases.c.partition, leases.c.epoch, leases.c.position, leases.c.head)
            )
            return Lease(stream, {partition: Head(*head) for partition, *head in taken})

    def heads(self, stream: str) -> dict[int, Head]:
        query = sa.select(leases.c.partition, leases.c.epoch, leases.c.position, leases.c.head)
        with transaction(self.engine) as connection:
            found = connection.execute(query.where(leases.c.stream == stream))
            return {partition: Head(*head) for partition, *head in found}

    def refresh(self, lease: Lease) -> None:
        """Learns how a commit of unknown outcome ended. Raises Fenced if the lease has gone meanwhile."""
        heads = self.heads(lease.stream)
        if any(heads[partition].epoch != held.epoch for partition, held in lease.heads.items()):
            raise _fenced(lease)
        lease.heads = {partition: heads[partition] for partition in lease.heads}

    def append(self, lease: Lease, appends: Sequence[Append], recorded_us: int) -> None:
        """All or nothing. Fenced: nothing was written. Unavailable: it may have been, so `refresh` and reread."""
        if not appends:
            return
        stream = lease.stream
        ends: dict[int, tuple[int, bytes]] = {}
        salts = os.urandom(chain.SALT_BYTES * len(appends))
        rows = []
        for number, (partition, event, author, backfill) in enumerate(appends):
            position, previous = ends.get(partition) or lease.heads[partition][1:]
            salt = salts[number * chain.SALT_BYTES : (number + 1) * chain.SALT_BYTES]
            row = (stream, partition, position + 1, *event, recorded_us, author, backfill, FORMAT_VERSION)
            digest = chain.digest_of(salt, event.body)
            link = chain.link(previous, row, digest)
            rows.append((*row, salt, digest, link))
            ends[partition] = (position + 1, link)
        moves = [
            {"of": stream, "part": part, "held": held.epoch, "was": held.position, "now": position, "end": end}
            for part, (position, end) in sorted(ends.items())
            for held in [lease.heads[part]]
        ]
        with transaction(self.engine) as connection:
            if connection.execute(_ADVANCE, moves).rowcount != len(moves):
                raise _fenced(lease)
            insert_events(connection, rows)
        for partition, end in ends.items():
            lease.heads[partition] = Head(lease.heads[partition].epoch, *end)

    def read(
        self, stream: str, scopes: Iterable[str] | None = None, types: Collection[str] | None = None, body: bool = True
    ) -> Iterator[Stored]:
        """The events of each scope come in ledger order."""
        query = _select(body).where(events.c.stream == stream)
        if types is not None:
            query = query.where(events.c.type.in_(types))
        if scopes is None:
            yield from map(Stored._make, self._stream(query.order_by(events.c.partition, events.c.position)))
            return
        wanted = list(scopes)
        for start in range(0, len(wanted), _SCOPES_A_QUERY):
            with transaction(self.engine) as connection:
                found = connection.execute(query.where(events.c.scope.in_(wanted[start : start + _SCOPES_A_QUERY])))
                # Sorted here: an ORDER BY would tempt SQLite to scan the whole stream by its primary key.
                batch = sorted(map(Stored._make, found.all()))
            yield from batch

    def latest(self, stream: str, kind: str, until_us: int | None = None, body: bool = True) -> list[Stored]:
        """For each scope, its most recent event of one type."""
        where = [events.c.stream == stream, events.c.type == kind]
        if until_us is not None:
            where.append(events.c.at_us <= until_us)
        rank = sa.func.row_number().over(
            partition_by=events.c.scope, order_by=(events.c.at_us.desc(), events.c.position.desc())
        )
        ranked = sa.select(events.c.partition, events.c.position, rank.label("rank")).where(*where).subquery()
        query = _select(body).where(
            events.c.stream == stream,
            events.c.partition == ranked.c.partition,
            events.c.position == ranked.c.position,
            ranked.c.rank == 1,
        )
        with transaction(self.engine) as connection:
            return [Stored._make(row) for row in connection.execute(query)]

    def lengths(self, stream: str) -> dict[str, int]:
        """How many events each scope has."""
        query = sa.select(events.c.scope, sa.func.count()).where(events.c.stream == stream).group_by(events.c.scope)
        with transaction(self.engine) as connection:
            return {scope: length for scope, length in connection.execute(query)}  # noqa: C416

    def chain_faults(self, stream: str) -> Iterator[str]:
        """Safe while writers append: each partition is checked up to the head that was read first."""
        for partition, head in sorted(self.heads(stream).items()):
            within = sa.and_(events.c.stream == stream, events.c.partition == partition)
            rows = self._stream(
                events.select().where(within, events.c.position <= head.position).order_by(events.c.position)
            )
            for fault in chain.faults(map(tuple, rows), head.position, head.chain):
                yield f"{stream} partition {partition}: {fault}"
        beyond = sa.select(leases.c.partition).where(
            leases.c.stream == stream,
            sa.exists().where(
                events.c.stream == stream,
                events.c.partition == leases.c.partition,
                events.c.position > leases.c.position,
            ),
        )
        for (partition,) in self._stream(beyond):
            yield f"{stream} partition {partition}: there are events beyond the recorded head"

    def _stream(self, query: sa.Select[*tuple[Any, ...]]) -> Iterator[Any]:
        with transaction(self.engine) as connection:
            for rows in connection.execution_options(yield_per=2_000).execute(query).partitions():
                yield from rows


def _select(body: bool) -> sa.Select[*tuple[Any, ...]]:
    return sa.select(*(events.c[name] if body or name != "body" else sa.null() for name in Stored._fields))


def _fenced(lease: Lease) -> Fenced:
    return Fenced(f"Another writer has taken over the {lease.stream} stream, so this one wrote nothing. Send again.")
