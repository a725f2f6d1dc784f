"""Writers of streams that are only kept, not folded: the workspace's, and the observer's."""

import math
import threading
import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import orjson

from actors.announce import Announcer
from actors.batches import Batch, Receipt, Results, keys_by_scope, receipt_of
from actors.config import Config, recorded_texts
from actors.memory import Scope
from actors.people import OPERATOR
from actors.writer import Commit, Writer
from ledger import credentials
from ledger.events import RESERVED, STREAM_OF, WORKSPACE_STREAM, Arrival, Entry, Event, make_event
from ledger.store import Store
from roles.handle import Handle

ROLE = "supervisor"


@dataclass(frozen=True)
class _KeepOnly:
    reads: frozenset[str]
    vetted: frozenset[str] = frozenset()

    def replay(self, scope: str, entries: list[Entry]) -> None:
        return None

    def vet(self, state: None, event: Event) -> None:
        return None

    def apply(self, state: None, event: Event, arrival: Arrival) -> list[Event]:
        return []

    def forward(self, state: None, keys: Iterable[str]) -> list[Event]:
        return []


class _Stateless(Writer[None]):
    """It decides nothing, so it looks up only the keys that it is sent. A source has years of heartbeats."""

    def _recall(self, batches: Sequence[Batch], names: set[str], commit: Commit) -> None:
        self.scopes.update({name: Scope(None) for name in names})
        for stored in self.handle.find(self._behaviour.reads, keys_by_scope(batches)):
            self.scopes[stored.scope].note(stored.key, stored.body, stored.redacted)


class Scribe:
    """Making one takes the lease. Several threads may use it."""

    def __init__(self, store: Store, config: Config, role: str, stream: str, clock_us: Callable[[], int]) -> None:
        self.store, self.config = store, config
        self.handle = Handle(config.briefs[role], store, stream, [0], clock_us)
        kept = _KeepOnly(frozenset(kind for kind, its in STREAM_OF.items() if its == stream))
        self._writer = _Stateless(self.handle, kept, Announcer(config.settings), 0, math.inf)
        self._lock = threading.Lock()

    def submit(self, batches: Sequence[Batch]) -> Results:
        with self._lock:
            self._writer.touched.clear()
            return self._writer.submit(batches)

    def write(self, batch: Batch) -> Receipt:
        return receipt_of(self.submit([batch]))

    def require(self, verb: str, name: str) -> None:
        with self._lock:
            self.handle.require(verb, [name])

    def note(self, kind: str, data: dict[str, Any]) -> None:
        # Never dated before the last one, so that the latest is the one in force even if the clock is set back.
        earlier = self.store.latest(STREAM_OF[kind], kind, body=False, scope=f"{RESERVED}{kind}")
        at_us = max([self.handle.clock_us(), *(event.at_us for event in earlier)])
        event = make_event(kind, f"{RESERVED}{uuid.uuid4().hex}", at_us, {"source": f"{RESERVED}{kind}", **data})
        self.write(Batch([event], self.handle.role))


class Keeper(Scribe):
    """Of heartbeats, CRM exports, the configuration, and the supervisor's notes."""

    def __init__(self, store: Store, config: Config, clock_us: Callable[[], int]) -> None:
        super().__init__(store, config, ROLE, WORKSPACE_STREAM, clock_us)

    def put_in_force(self) -> None:
        """Records the configuration if it is new, so that replay needs nothing but the ledger."""
        self.handle.open_streams([it.name for it in self.config.briefs.values() if it.code])
        team = self.config.policy.team  # Someone who is taken out and put back must not find an old token working.
        credentials.remove_holders(self.store, lambda holder: holder != OPERATOR and not team.behind(holder))
        if recorded_texts(self.store) != self.config.texts:
            versions = {name: brief.version for name, brief in self.config.briefs.items()}
            self.note("configured", {"files": dict(self.config.texts), "briefs": versions})


def last_note(store: Store, kind: str, until_us: int | None = None) -> dict[str, Any]:
    found = store.latest(STREAM_OF[kind], kind, until_us, scope=f"{RESERVED}{kind}")
    return {**orjson.loads(found[0].body), "position": found[0].position} if found and found[0].body else {}
