"""An agent's only way to the ledger. It guards against bugs and model output, not against hostile code."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

import structlog

from ledger import cache
from ledger.errors import PulseError
from ledger.events import CAP_DENIED, RESERVED, STREAM_OF, Event, Stored, make_event, partition_of
from ledger.store import Append, Store
from roles.brief import RECORDS, Brief

log = structlog.get_logger()


class CapDenied(PulseError):
    """The brief does not grant it. The denial is in the ledger, and nothing else was written."""


class Handle:
    """Making one takes the lease on its partitions."""

    def __init__(
        self, brief: Brief, store: Store, stream: str, partitions: Collection[int], clock_us: Callable[[], int]
    ) -> None:
        self.role = brief.name
        self.clock_us = clock_us
        self._granted = brief.capabilities()
        self._store = store
        self._lease = store.take(stream, partitions)

    @property
    def partitions(self) -> list[int]:
        return sorted(self._lease.heads)

    @property
    def epoch(self) -> int:
        return max(head.epoch for head in self._lease.heads.values())

    def may(self, verb: str, name: str) -> bool:
        return f"{verb}:{name}" in self._granted

    def require(self, verb: str, names: Iterable[str]) -> None:
        for name in sorted(names):
            if not self.may(verb, name):
                raise self._deny(f"{verb}:{name}", f"its brief does not grant {verb}:{name}")

    def read(self, types: Collection[str], scopes: Iterable[str] | None = None) -> Iterator[Stored]:
        """The types are of one stream."""
        self.require("read", types)
        (stream,) = {STREAM_OF[kind] for kind in types}
        return self._store.read(stream, scopes, types)

    def append(self, events: Sequence[tuple[Event, str, bool]]) -> None:
        """Takes each event with its author and whether it is backfill. Fails as `Store.append` does."""
        stream = self._lease.stream
        types = {event.type for event, _, _ in events}
        self.require("write", types)
        for kind in types:
            if STREAM_OF[kind] != stream:
                raise self._deny(f"write:{kind}", f"{kind} events belong to the {STREAM_OF[kind]} stream")
        appends = [
            Append(partition_of(stream, event.scope), event, author, backfill) for event, author, backfill in events
        ]
        self._store.append(self._lease, appends, self.clock_us())

    def save_records(self, rows: Sequence[cache.Cached]) -> None:
        self.require("write", [RECORDS])
        cache.save(self._store, rows)

    def refresh(self) -> None:
        self._store.refresh(self._lease)

    def _deny(self, capability: str, reason: str) -> CapDenied:
        partition, head = min(self._lease.heads.items())
        now_us = self.clock_us()
        data = {"source": f"{RESERVED}{self.role}", "deal": None, "role": self.role, "capability": capability}
        event = make_event(CAP_DENIED, f"{RESERVED}denied:{partition}:{head.position + 1}", now_us, data)
        self._store.append(self._lease, [Append(partition, event, self.role)], now_us)
        log.warning("cap_denied", role=self.role, capability=capability)
        return CapDenied(f"{self.role} was refused: {reason}. To allow it, edit roles/{self.role}.yaml.")
