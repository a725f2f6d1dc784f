"""An agent's only way to the ledger. It guards against bugs and model output, not against hostile code."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from hashlib import sha256

from sqlalchemy import Connection

from ledger import cache, erasure, tallies
from ledger.books import Books
from ledger.errors import Fenced, PulseError
from ledger.events import CAP_DENIED, DEAD_LETTER, RESERVED, Event, Stored, make_event, partition_of, stream_of
from ledger.logs import log
from ledger.store import Append, Lease, Message, Store
from ledger.tombstones import Tombstones
from roles.brief import RECORDS, RUN_TYPES, RUNS, Brief


class CapDenied(PulseError):
    """The brief does not grant it. The denial is in the ledger, and nothing else was written."""


class Handle:
    """Making one takes the lease on its partitions.

    A `shared` one only notes where they end. It can append as long as nobody else has, and is Fenced after that.
    """

    def __init__(
        self,
        brief: Brief,
        store: Store,
        stream: str,
        partitions: Collection[int],
        clock_us: Callable[[], int],
        shared: bool = False,
    ) -> None:
        self.role = brief.name
        self.clock_us = clock_us
        self._granted = brief.capabilities()
        self._store, self._is_shared = store, shared
        self.brief_version = brief.version
        self._lease = Lease(stream, store.heads(stream)) if shared else store.take(stream, partitions)

    @property
    def partitions(self) -> list[int]:
        return sorted(self._lease.heads)

    @property
    def epoch(self) -> int:
        return max(head.epoch for head in self._lease.heads.values())

    @property
    def position(self) -> int:
        """How many events its partitions have."""
        return sum(head.position for head in self._lease.heads.values())

    @property
    def generation(self) -> int:
        return self._lease.generation

    def positions(self) -> dict[int, int]:
        """As the ledger has them, which counts a commit of unknown outcome."""
        return {partition: head.position for partition, head in self._store.check(self._lease).items()}

    @property
    def books(self) -> Books:
        return Books(self._store, lambda types: self.require("read", types))

    def holds(self, scope: str) -> bool:
        return partition_of(self._lease.stream, scope) in self._lease.heads

    def may(self, verb: str, name: str) -> bool:
        return f"{verb}:{name}" in self._granted or (
            verb == "read" and name.partition(".")[2] in RUN_TYPES and self.may(verb, RUNS)
        )

    def require(self, verb: str, names: Iterable[str]) -> None:
        for name in sorted(names):
            if not self.may(verb, name):
                raise self._deny(f"{verb}:{name}", f"its brief does not grant {verb}:{name}")

    def read(self, types: Collection[str], scopes: Iterable[str] | None = None) -> Iterator[Stored]:
        """The types are of one stream."""
        self.require("read", types)
        (stream,) = {stream_of(kind) for kind in types}
        return self._store.read(stream, scopes, types)

    def since(self, kind: str, at_us: int, scope: str | None = None) -> list[Stored]:
        self.require("read", [kind])
        return self._store.since(stream_of(kind), kind, at_us, scope)

    def count(self, kind: str, scope: str, since_us: int, having: Mapping[str, str]) -> int:
        self.require("read", [kind])
        return tallies.count_since(self._store, stream_of(kind), kind, scope, since_us, having)

    def latest(self, kind: str, scope: str | None = None) -> list[Stored]:
        """For each scope, or the one given, its most recent event of one type."""
        self.require("read", [kind])
        return self._store.latest(stream_of(kind), kind, scope=scope)

    def own(self, scopes: Iterable[str], keys: Mapping[str, Sequence[str]]) -> list[Stored]:
        """For its writer, which has to know which keys are taken: all of some scopes, and some keys of others."""
        return [*self._store.read(self._lease.stream, scopes), *self._store.find(self._lease.stream, keys)]

    def follow(self, types: Collection[str], partition: int, after: int, until: int) -> Iterator[Stored]:
        """Between two positions of another role's stream."""
        self.require("read", types)
        (stream,) = {stream_of(kind) for kind in types}
        return self._store.between(stream, partition, after, until, types)

    def find(self, types: Collection[str], keys: Mapping[str, Sequence[str]]) -> Iterator[Stored]:
        """Events of its own stream, by scope and key."""
        self.require("read", types)
        return (it for it in self._store.find(self._lease.stream, keys) if it.type in types)

    def append(
        self, events: Sequence[tuple[Event, str, bool]], messages: Sequence[Message] = (), now_us: int = 0
    ) -> None:
        """Takes each event with its author and whether it is backfill. Fails as `Store.append` does."""
        stream = self._lease.stream
        types = {event.type for event, _, _ in events}
        self.require("write", types)
        for kind in types:
            if stream_of(kind) != stream:
                raise self._deny(f"write:{kind}", f"{kind} events belong to the {stream_of(kind)} stream")
        appends = [
            Append(partition_of(stream, event.scope), event, author, backfill) for event, author, backfill in events
        ]
        if appends:
            self._store.append(self._lease, appends, now_us or self.clock_us(), messages)
        else:  # "Already known" is an acknowledgement too, and only the holder may give it.
            self.check()

    def save_records(self, rows: Sequence[cache.Cached]) -> None:
        self.require("write", [RECORDS])
        cache.save(self._store, self._lease, rows)

    def tombstones(self) -> Tombstones:
        """These bind every agent, so they need no grant."""
        return Tombstones(erasure.tombstone_notes(self._store))

    def open_streams(self, names: Collection[str]) -> None:
        self._store.open_streams(self._lease, names)

    def holding(self) -> AbstractContextManager[Connection]:
        return self._store.holding(self._lease)

    def check(self) -> None:
        # Nobody raises the epoch to take a shared stream, and a rival's events may have the very keys that this would.
        if self._store.check(self._lease) != self._lease.heads and self._is_shared:
            self.refresh()

    def refresh(self) -> None:
        if self._is_shared:  # What has been added may be a rival's.
            raise Fenced(f"This run of {self.role} has lost its turn to write. Run it again.")
        self._store.refresh(self._lease)

    def dead_letter(self, event: Event, author: str, backfill: bool, cause: str) -> None:
        """Keeps an event that could not be handled, once however often it is sent."""
        key = f"{RESERVED}dead:{sha256(event.body.encode()).hexdigest()[:16]}"
        if self._store.has(self._lease.stream, f"{RESERVED}{self.role}", key):
            self.check()
        else:
            self._note(
                DEAD_LETTER, key, {"event": event.body, "sent_by": author, "as_history": backfill, "cause": cause}
            )
        log.error("dead_letter", role=self.role, scope=event.scope, key=event.key)

    def _note(self, kind: str, key: str, data: dict[str, object]) -> None:
        now_us = self.clock_us()
        event = make_event(
            kind, key, now_us, {"source": f"{RESERVED}{self.role}", "deal": None, "role": self.role, **data}
        )
        self._store.append(self._lease, [Append(min(self._lease.heads), event, self.role)], now_us)

    def _deny(self, capability: str, reason: str) -> CapDenied:
        partition, head = min(self._lease.heads.items())
        self._note(CAP_DENIED, f"{RESERVED}denied:{partition}:{head.position + 1}", {"capability": capability})
        log.warning("cap_denied", role=self.role, capability=capability)
        return CapDenied(f"{self.role} was refused: {reason}. To allow it, edit roles/{self.role}.yaml.")


class Onlooker(Handle):
    """Reads what a brief grants, beside that role's writer. It writes nothing, not even a denial."""

    def __init__(self, brief: Brief, store: Store, clock_us: Callable[[], int]) -> None:
        super().__init__(brief, store, brief.name, [0], clock_us, shared=True)

    def append(self, *_: object, **__: object) -> None:
        raise CapDenied(f"This is not the writer of {self.role}.")

    def _deny(self, capability: str, reason: str) -> CapDenied:
        return CapDenied(f"{self.role} was refused: {reason}.")
