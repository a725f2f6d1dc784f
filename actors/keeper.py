"""The writer of the workspace stream: heartbeats, CRM exports, the configuration, and the supervisor's notes."""

import math
import threading
import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import orjson

from actors.announce import Announcer
from actors.batches import Batch, Results, receipt_of
from actors.config import Config, recorded_texts
from actors.memory import Scope
from actors.writer import Commit, Writer
from ledger.events import RESERVED, STREAM_OF, WORKSPACE_STREAM, Entry, Event, make_event
from ledger.store import Store
from roles.handle import Handle

ROLE = "supervisor"


class _KeepOnly:
    reads = frozenset(kind for kind, stream in STREAM_OF.items() if stream == WORKSPACE_STREAM)

    def replay(self, scope: str, entries: list[Entry]) -> None:
        return None

    def apply(self, state: None, event: Event) -> list[Event]:
        return []


class _Stateless(Writer[None]):
    """It decides nothing, so it looks up only the keys that it is sent. A source has years of heartbeats."""

    def __init__(self, handle: Handle, announcer: Announcer) -> None:
        super().__init__(handle, _KeepOnly(), announcer, budget_bytes=0, max_events_a_scope=math.inf)

    def _recall(self, batches: Sequence[Batch], names: set[str], commit: Commit) -> None:
        keys = defaultdict(list)
        for batch in batches:
            for event in batch.events:
                keys[event.scope].append(event.key)
        for name in names:
            scope = self.scopes[name] = Scope()
            for stored in self.handle.find(_KeepOnly.reads, name, keys[name]):
                scope.note(stored.key, stored.body)


class Keeper:
    """Making one takes the lease. Several threads may use it."""

    def __init__(self, store: Store, config: Config, clock_us: Callable[[], int]) -> None:
        self.store, self.config = store, config
        self.handle = Handle(config.briefs[ROLE], store, WORKSPACE_STREAM, [0], clock_us)
        self._writer = _Stateless(self.handle, Announcer(config.settings.webhooks))
        self._lock = threading.Lock()

    def put_in_force(self) -> bool:
        """Records the configuration, so that replay needs nothing but the ledger. Returns whether it was new."""
        if recorded_texts(self.store) == self.config.texts:
            return False
        versions = {name: brief.version for name, brief in self.config.briefs.items()}
        self.note("configured", {"files": dict(self.config.texts), "briefs": versions})
        return True

    def submit(self, batches: Sequence[Batch]) -> Results:
        with self._lock:
            return self._writer.submit(batches)

    def require(self, verb: str, name: str) -> None:
        with self._lock:
            self.handle.require(verb, [name])

    def note(self, kind: str, data: dict[str, Any]) -> None:
        # Never dated before the last one, so that the latest is the one in force even if the clock is set back.
        earlier = self.store.latest(WORKSPACE_STREAM, kind, body=False, scope=f"{RESERVED}{kind}")
        at_us = max([self.handle.clock_us(), *(event.at_us for event in earlier)])
        event = make_event(kind, f"{RESERVED}{uuid.uuid4().hex}", at_us, {"source": f"{RESERVED}{kind}", **data})
        receipt_of(self.submit([Batch([event], ROLE)]))


def last_note(store: Store, kind: str, until_us: int | None = None) -> dict[str, Any]:
    found = store.latest(WORKSPACE_STREAM, kind, until_us, scope=f"{RESERVED}{kind}")
    return {**orjson.loads(found[0].body), "position": found[0].position} if found and found[0].body else {}
