"""The writer of the workspace stream: heartbeats, CRM exports, the configuration in force, and measured medians."""

import math
import threading
import uuid
from collections.abc import Callable, Sequence
from typing import Any

import orjson

from actors.config import Config, recorded_texts
from actors.stored_deals import snapshots
from actors.writer import Batch, Receipt, Writer, receipt_of
from ledger.errors import PulseError
from ledger.events import RESERVED, STREAM_OF, WORKSPACE_STREAM, Entry, Event, make_event
from ledger.record.facts import NOTHING_KNOWN
from ledger.record.world import median_stage_days
from ledger.store import Store
from predicates.standing import facts_of
from roles.brief import RECORDS
from roles.handle import Handle

ROLE = "supervisor"


class _KeepOnly:
    reads = frozenset(kind for kind, stream in STREAM_OF.items() if stream == WORKSPACE_STREAM)

    def replay(self, scope: str, entries: list[Entry]) -> None:
        return None

    def apply(self, state: None, event: Event) -> list[Event]:
        return []


class Keeper:
    def __init__(self, store: Store, config: Config, clock_us: Callable[[], int]) -> None:
        """Takes the lease, and puts `config` in force: replay then needs nothing but the ledger."""
        self.handle = Handle(config.briefs[ROLE], store, WORKSPACE_STREAM, [0], clock_us)
        self._writer = Writer(self.handle, _KeepOnly(), math.inf)
        self._store, self._config = store, config
        self._lock = threading.Lock()
        if recorded_texts(store) != config.texts:
            self._note("configured", {"files": dict(config.texts)})

    def submit(self, batches: Sequence[Batch]) -> list[Receipt | PulseError]:
        with self._lock:
            return self._writer.submit(batches)

    def require(self, verb: str, name: str) -> None:
        with self._lock:
            self.handle.require(verb, [name])

    def measure_stages(self) -> None:
        """Reads every deal, so it leaves the lock free meanwhile."""
        self.require("read", RECORDS)
        rules = self._config.rules
        deals = (facts_of(rules, it, it["last_us"], NOTHING_KNOWN) for _, it in snapshots(self._store, rules))
        medians = median_stage_days(deals, rules.basis.params)
        if medians != stage_days_at(self._store, None):
            self._note("stage_durations", {"median_days": medians})

    def _note(self, kind: str, data: dict[str, Any]) -> None:
        # Never dated before the last one, so that the latest is the one in force even if the clock is set back.
        at_us = max(
            [self.handle.clock_us(), *(it.at_us for it in self._store.latest(WORKSPACE_STREAM, kind, body=False))]
        )
        event = make_event(kind, f"{RESERVED}{uuid.uuid4().hex}", at_us, {"source": f"{RESERVED}{kind}", **data})
        receipt_of(self.submit([Batch([event], ROLE)]))


def stage_days_at(store: Store, until_us: int | None) -> dict[str, float]:
    found = store.latest(WORKSPACE_STREAM, "stage_durations", until_us)
    return orjson.loads(found[0].body)["median_days"] if found and found[0].body else {}
