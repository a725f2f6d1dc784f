"""The SQL ledger: leases, fenced appends and reads."""

import os
import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from ledger import chain
from ledger.database import connect, end_transactions_of, insert_new, insert_rows, is_connected, migrate, transaction
from ledger.errors import Fenced
from ledger.events import DEAL_STREAM, FORMAT_VERSION, RESERVED, WORKSPACE_STREAM, Event, Stored
from ledger.tables import NOT_DEALS, events, leases, outbox

# A run of `pulse serve` holds its leases under this name and the run's id.
SERVE = "serve"
UNWRITTEN = {"partition": 0, "epoch": 0, "holder": "", "position": 0, "head": b""}
_NAMES_A_QUERY = 500
_HELD = sa.and_(
    leases.c.stream == sa.bindparam("of"),
    leases.c.partition == sa.bindparam("part"),
    leases.c.epoch == sa.bindparam("held"),
    leases.c.generation == sa.bindparam("since"),
)
# The position is checked too: a writer that is unsure whether its last commit landed must not fork the chain.
_ADVANCE = (
    leases.update()
    .where(_HELD, leases.c.position == sa.bindparam("was"))
    .values(position=sa.bindparam("now"), head=sa.bindparam("end"))
)
_HOLD = leases.update().where(_HELD).values(epoch=leases.c.epoch)
_HEAD = (leases.c.partition, leases.c.generation, leases.c.epoch, leases.c.position, leases.c.head)


class Head(NamedTuple):
    generation: int
    epoch: int
    position: int
    chain: bytes


@dataclass
class Lease:
    """The right to append to some partitions of a stream, until someone else takes them."""

    stream: str
    heads: dict[int, Head]

    @property
    def generation(self) -> int:
        return next(iter(self.heads.values())).generation

    def claim(self, partition: int) -> dict[str, Any]:
        head = self.heads[partition]
        return {"of": self.stream, "part": partition, "held": head.epoch, "since": head.generation}


class Append(NamedTuple):
    partition: int
    event: Event
    author: str
    backfill: bool = False


class Message(NamedTuple):
    """For the outbox. `at_us` is when its cause happened."""

    key: str
    destination: str
    body: str
    at_us: int


class Store:
    def __init__(self, url: str, owner: str = "command", in_actor: bool = False) -> None:
        """An actor's store does not connect yet: its driver has migrated, and the database may be down."""
        self.holder = f"pulse-{owner}-{os.getpid()}-{uuid.uuid4().hex[:8]}"
        self.engine = connect(url, self.holder, in_actor)
        if not in_actor:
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
                leases.update().where(wanted).values(epoch=leases.c.epoch + 1, holder=self.holder).returning(*_HEAD)
            )
            return Lease(stream, {partition: Head(*head) for partition, *head in taken})

    def streams(self) -> list[str]:
        with transaction(self.engine) as connection:
            return sorted(connection.scalars(sa.select(leases.c.stream).distinct()))

    def open_streams(self, lease: Lease, names: Collection[str]) -> None:
        """Each gets one empty partition, unless it is there."""
        if new := set(names) - set(self.streams() if names else ()):
            with self.holding(lease) as connection:
                insert_new(
                    connection, leases, [{**UNWRITTEN, "stream": it, "generation": lease.generation} for it in new]
                )

    def end_other_transactions(self, connection: sa.Connection) -> None:
        """Those of every lease's holder, before a change that fences them all."""
        end_transactions_of(connection, set(connection.scalars(sa.select(leases.c.holder))) - {self.holder, ""})

    def heads(self, stream: str) -> dict[int, Head]:
        with transaction(self.engine) as connection:
            return self.lease(connection, stream).heads

    def lease(self, connection: sa.Connection, stream: str) -> Lease:
        """As it stands. It is the caller's only if this transaction has raised its epoch."""
        found = connection.execute(sa.select(*_HEAD).where(leases.c.stream == stream))
        return Lease(stream, {partition: Head(*head) for partition, *head in found})

    def holder_of(self, stream: str, partition: int) -> tuple[str, bool]:
        """Who last took the lease, and whether they are known to be connected still."""
        query = sa.select(leases.c.holder).where(leases.c.stream == stream, leases.c.partition == partition)
        with transaction(self.engine) as connection:
            holder: str = connection.execute(query).scalar_one()
            return holder, is_connected(connection, holder)

    def check(self, lease: Lease) -> dict[int, Head]:
        """Raises Fenced if the lease has gone."""
        heads = self.heads(lease.stream)
        if any(heads[partition][:2] != held[:2] for partition, held in lease.heads.items()):
            raise _fenced(lease)
        return {partition: heads[partition] for partition in lease.heads}

    def refresh(self, lease: Lease) -> None:
        """Learns how a commit of unknown outcome ended."""
        lease.heads = self.check(lease)

    @contextmanager
    def holding(self, lease: Lease) -> Iterator[sa.Connection]:
        """A transaction that only the lease's holder can commit."""
        with transaction(self.engine) as connection:
            if not connection.execute(_HOLD, lease.claim(min(lease.heads))).rowcount:
                raise _fenced(lease)
            yield connection

    def append(
        self, lease: Lease, appends: Sequence[Append], recorded_us: int, messages: Sequence[Message] = ()
    ) -> None:
        """All or nothing. Fenced: nothing was written. Unavailable: it may have been, so `refresh` and reread."""
        with transaction(self.engine) as connection:
            heads = self.append_in(connection, lease, appends, recorded_us, messages)
        lease.heads |= heads

    def append_in(
        self,
        connection: sa.Connection,
        lease: Lease,
        appends: Sequence[Append],
        recorded_us: int,
        messages: Sequence[Message] = (),
    ) -> dict[int, Head]:
        """Returns the heads as they will be once the transaction commits."""
        stream, heads = lease.stream, lease.heads
        ends: dict[int, tuple[int, bytes]] = {}
        salts = os.urandom(chain.SALT_BYTES * len(appends))
        rows = []
        for number, (partition, event, author, backfill) in enumerate(appends):
            head = heads[partition]
            position, previous = ends.get(partition) or head[2:]
            salt = salts[number * chain.SALT_BYTES : (number + 1) * chain.SALT_BYTES]
            row = (stream, partition, position + 1, *event, recorded_us, author, backfill, FORMAT_VERSION, head.epoch)
            digest = chain.digest_of(salt, event.body)
            link = chain.link(previous, row, digest)
            rows.append((*row, salt, digest, link))
            ends[partition] = (position + 1, link)
        moves = [
            lease.claim(partition) | {"was": heads[partition].position, "now": position, "end": end}
            for partition, (position, end) in sorted(ends.items())
        ]
        if connection.execute(_ADVANCE, moves).rowcount != len(moves):
            raise _fenced(lease)
        insert_rows(connection, events, rows)
        insert_new(connection, outbox, [_queued(message, lease.generation, recorded_us) for message in messages])
        return {it: heads[it]._replace(position=position, chain=end) for it, (position, end) in ends.items()}

    def between(
        self, stream: str, partition: int, after: int, until: int, types: Collection[str] = ()
    ) -> Iterator[Stored]:
        within = (
            events.c.stream == stream,
            events.c.partition == partition,
            events.c.position.between(after + 1, until),
            events.c.type.in_(types) if types else sa.true(),
        )
        return map(Stored._make, self._stream(_select(True).where(*within).order_by(events.c.position)))

    def find(self, stream: str, keys: Mapping[str, Sequence[str]]) -> Iterator[Stored]:
        """By scope and key."""
        pairs = [(scope, key) for scope, its in keys.items() for key in its]
        for start in range(0, len(pairs), _NAMES_A_QUERY):
            wanted = set(pairs[start : start + _NAMES_A_QUERY])
            # Two lists use the index on both databases, where a list of pairs does not.
            scopes, names = map(set, zip(*wanted, strict=True))
            query = _select(True).where(events.c.stream == stream, events.c.scope.in_(scopes), events.c.key.in_(names))
            with transaction(self.engine) as connection:
                found = connection.execute(query).all()
            yield from (Stored._make(row) for row in found if (row.scope, row.key) in wanted)

    def has(self, stream: str, scope: str, key: str) -> bool:
        return any(self.find(stream, {scope: [key]}))

    def has_scope_like(self, stream: str, prefix: str) -> bool:
        """The range is for the index. The order of text in PostgreSQL goes by its letters first."""
        near = events.c.scope.between(prefix, f"{prefix}zzzz"), events.c.scope.startswith(prefix)
        with transaction(self.engine) as connection:
            return bool(connection.scalar(sa.select(sa.exists().where(events.c.stream == stream, *near))))

    def scopes_near(self, stream: str, name: str, each_way: int) -> list[str]:
        """Its neighbours in the index."""
        scope, query = events.c.scope, sa.select(events.c.scope).where(events.c.stream == stream).distinct()
        ways = query.where(scope < name).order_by(scope.desc()), query.where(scope >= name).order_by(scope)
        with transaction(self.engine) as connection:
            return [it for way in ways for it in connection.scalars(way.limit(each_way))]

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
        for start in range(0, len(wanted), _NAMES_A_QUERY):
            with transaction(self.engine) as connection:
                found = connection.execute(query.where(events.c.scope.in_(wanted[start : start + _NAMES_A_QUERY])))
                # Sorted here: an ORDER BY would tempt SQLite to scan the whole stream by its primary key.
                batch = sorted(map(Stored._make, found.all()))
            yield from batch

    def latest(
        self, stream: str, kind: str, until_us: int | None = None, body: bool = True, scope: str | None = None
    ) -> list[Stored]:
        """For each scope, or the one given, its most recent event of one type."""
        # A planner uses the partial index only if it sees that index's own condition.
        indexed = sa.true() if stream == DEAL_STREAM else NOT_DEALS
        of_kind = sa.and_(indexed, events.c.stream == stream, events.c.type == kind)
        newest = _select(body).where(of_kind, sa.true() if until_us is None else events.c.at_us <= until_us)
        newest = newest.order_by(events.c.at_us.desc(), events.c.position.desc()).limit(1)
        with transaction(self.engine) as connection:
            scopes = [scope] if scope else list(_scopes(connection, of_kind))
            return [
                Stored._make(row) for it in scopes for row in connection.execute(newest.where(events.c.scope == it))
            ]

    def since(self, stream: str, kind: str, at_us: int, scope: str | None = None) -> list[Stored]:
        """Events of one type, in no order. Not for the deal stream, which has no index for this."""
        wanted = NOT_DEALS, events.c.stream == stream, events.c.type == kind, events.c.at_us >= at_us
        query = _select(True).where(*wanted, events.c.scope == scope if scope else sa.true())
        return list(map(Stored._make, self._stream(query)))

    def last(self, stream: str, kind: str) -> list[Stored]:
        """By position, whatever the clock said. It searches one partition from its end, so the type must be common."""
        # The concatenation keeps the planner from the index on types, which would have it sort them all.
        wanted = events.c.stream == stream, events.c.partition == 0, events.c.type.concat("") == kind
        with transaction(self.engine) as connection:
            found = connection.execute(_select(True).where(*wanted).order_by(events.c.position.desc()).limit(1))
            return list(map(Stored._make, found))

    def position_at(self, stream: str, partition: int, recorded_us: int) -> int:
        """Where a partition ended at that time. It is searched from its end."""
        before = events.c.stream == stream, events.c.partition == partition, events.c.recorded_us < recorded_us
        query = sa.select(events.c.position).where(*before).order_by(events.c.position.desc()).limit(1)
        with transaction(self.engine) as connection:
            return connection.scalar(query) or 0

    def live_scopes(self, stream: str, partition: int, after: int, until: int) -> list[str]:
        """Those with an event between two positions that is not backfill."""
        within = events.c.stream == stream, events.c.partition == partition, events.c.position.between(after + 1, until)
        return [
            scope for (scope,) in self._stream(sa.select(events.c.scope).where(*within, ~events.c.backfill).distinct())
        ]

    def lengths(self, stream: str) -> dict[str, int]:
        """How many events each scope has."""
        query = sa.select(events.c.scope, sa.func.count()).where(events.c.stream == stream).group_by(events.c.scope)
        with transaction(self.engine) as connection:
            return {scope: length for scope, length in connection.execute(query)}  # noqa: C416

    def chain_faults(self, stream: str, only: Collection[int] | None = None) -> Iterator[str]:
        """Safe while writers append: each partition is checked up to the head that was read first."""
        vouched: dict[tuple[str, int], dict[int, str]] = defaultdict(dict)
        for erasure in self.read(WORKSPACE_STREAM, [f"{RESERVED}erasure"]):
            with suppress(ValueError, LookupError, TypeError):  # The chain reports one that has been tampered with.
                for of, partition, position, voucher in (
                    [] if erasure.redacted else orjson.loads(erasure.body or "")["rows"]
                ):
                    vouched[of, partition][position] = voucher
        heads = {it: head for it, head in self.heads(stream).items() if only is None or it in only}
        for partition, head in sorted(heads.items()):
            within = sa.and_(events.c.stream == stream, events.c.partition == partition)
            rows = self._stream(
                events.select().where(within, events.c.position <= head.position).order_by(events.c.position)
            )
            for fault in chain.faults(map(tuple, rows), head.position, head.chain, vouched[stream, partition]):
                yield f"{stream} partition {partition}: {fault}"
        beyond = sa.select(leases.c.partition).where(
            leases.c.stream == stream,
            leases.c.partition.in_(heads),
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


def serving_run(holder: str) -> str | None:
    """The id of the run of `pulse serve` that a lease's holder belongs to."""
    return holder.split("-")[2] if holder.startswith(f"pulse-{SERVE}-") else None


def _scopes(connection: sa.Connection, where: sa.ColumnElement[bool]) -> Iterator[str]:
    """One index lookup each. DISTINCT would go through years of heartbeats."""
    following, scope = sa.select(events.c.scope).where(where).order_by(events.c.scope).limit(1), ""
    while scope := connection.scalar(following.where(events.c.scope > scope)) or "":
        yield scope


def _queued(message: Message, restored_us: int, now_us: int) -> dict[str, Any]:
    # What happened before a restore may have been announced from the part of the ledger that was lost.
    state, note = ("held", "its cause happened before a restore") if message.at_us < restored_us else ("pending", "")
    where = {"key": message.key, "destination": message.destination, "body": message.body}
    return where | {"state": state, "note": note, "attempts": 0, "due_us": now_us}


def _select(body: bool) -> sa.Select[*tuple[Any, ...]]:
    columns = (events.c[name] if body or name != "body" else sa.null() for name in Stored._fields[:-1])
    return sa.select(*columns, events.c.salt.is_(None))


def _fenced(lease: Lease) -> Fenced:
    return Fenced(f"Another writer has taken over the {lease.stream} stream, so this one wrote nothing. Send again.")
