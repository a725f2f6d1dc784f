"""The single-writer loop that every agent runs in: dedupe, decide, commit, and only then answer."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

import structlog

from ledger.errors import PulseError, TooLarge, Unavailable
from ledger.events import DOCUMENTS, Entry, Event, to_entry
from ledger.times import DAY_US
from roles.handle import Handle

# What is this old on arrival is history, whoever sends it.
HISTORY_AFTER_US = 30 * DAY_US
State = TypeVar("State")
log = structlog.get_logger()


class Behaviour(Protocol[State]):
    @property
    def reads(self) -> Collection[str]: ...

    def replay(self, scope: str, entries: list[Entry]) -> State: ...

    def apply(self, state: State, event: Event, /) -> list[Event]: ...


class Batch(NamedTuple):
    """Written whole or not at all."""

    events: Sequence[Event]
    author: str
    backfill: bool = False
    skills: Sequence[str] = ()  # Those that produced the events.
    dry_run: bool = False


class Receipt(NamedTuple):
    accepted: int = 0
    duplicates: int = 0
    # The scope and key of each event whose key is taken by other content. If there are any, nothing was written.
    conflicts: Sequence[tuple[str, str]] = ()


def total(receipts: Sequence[Receipt]) -> Receipt:
    conflicts = [conflict for receipt in receipts for conflict in receipt.conflicts]
    return Receipt(sum(it.accepted for it in receipts), sum(it.duplicates for it in receipts), conflicts)


def receipt_of(results: Sequence[Receipt | PulseError]) -> Receipt:
    """For a caller that submitted one batch."""
    if isinstance(results[0], PulseError):
        raise results[0]
    return results[0]


@dataclass
class Scope(Generic[State]):
    state: State
    bodies: dict[str, int]  # A hash of the content under each key.


class Writer(Generic[State]):
    def __init__(self, handle: Handle, behaviour: Behaviour[State], max_events_a_scope: float) -> None:
        self.handle = handle
        self.scopes: dict[str, Scope[State]] = {}
        self.touched: set[str] = set()  # Written to since its owner last cleared this.
        self._behaviour = behaviour
        self._max_events = max_events_a_scope
        self._unsure = False

    def submit(self, batches: Sequence[Batch]) -> list[Receipt | PulseError]:
        """The batches share one commit. Raises Unavailable if it may or may not have happened."""
        try:
            return list(self._commit(batches))
        except Unavailable:
            raise
        except Exception as error:
            if len(batches) > 1:  # One sender's trouble must not fail the others.
                return [self.submit([batch])[0] for batch in batches]
            if isinstance(error, PulseError):
                return [error]
            log.exception("batch_failed", role=self.handle.role)
            return [PulseError(f"{self.handle.role} failed on these events ({error!r}). Please report this fault.")]

    def _commit(self, batches: Sequence[Batch]) -> list[Receipt]:
        if self._unsure:
            self.handle.refresh()
            self._unsure = False
        names = {event.scope for batch in batches for event in batch.events}
        pending: list[tuple[Event, str, bool]] = []
        try:
            self._load(names - self.scopes.keys())
            receipts = [self._decide(batch, pending) for batch in batches]
            self.handle.append(pending)
        except BaseException as error:
            # Memory may be ahead of the ledger, or behind it. The ledger is the truth.
            self._unsure = not isinstance(error, PulseError) or isinstance(error, Unavailable)
            for name in names:
                self.scopes.pop(name, None)
            raise
        self.touched.update(event.scope for event, _, _ in pending)
        return receipts

    def _load(self, names: set[str]) -> None:
        if not names:
            return
        entries: dict[str, list[Entry]] = {name: [] for name in names}
        bodies: dict[str, dict[str, int]] = {name: {} for name in names}
        for stored in self.handle.read(self._behaviour.reads, names):
            entries[stored.scope].append(to_entry(stored))
            bodies[stored.scope][stored.key] = hash(stored.body)
        for name in names:
            self.scopes[name] = Scope(self._behaviour.replay(name, entries[name]), bodies[name])

    def _decide(self, batch: Batch, pending: list[tuple[Event, str, bool]]) -> Receipt:
        self.handle.require("skill", batch.skills)
        self.handle.require("write", {event.type for event in batch.events})
        fresh, receipt = self._sift(batch.events)
        if receipt.conflicts or batch.dry_run:
            return receipt
        old_us = self.handle.clock_us() - HISTORY_AFTER_US
        for event in sorted(fresh):
            scope = self.scopes[event.scope]
            scope.bodies[event.key] = hash(event.body)
            pending.append((event, batch.author, batch.backfill))
            for following in self._behaviour.apply(scope.state, event):
                scope.bodies[following.key] = hash(following.body)
                pending.append((following, self.handle.role, batch.backfill or event.at_us < old_us))
        return receipt

    def _sift(self, events: Sequence[Event]) -> tuple[list[Event], Receipt]:
        fresh, conflicts, accepted, duplicates = [], [], 0, 0
        added: dict[str, dict[str, int]] = {}
        for event in events:
            body, new = hash(event.body), added.setdefault(event.scope, {})
            known = self.scopes[event.scope].bodies.get(event.key, new.get(event.key))
            if known is None:
                new[event.key] = body
                fresh.append(event)
                accepted += event.type not in DOCUMENTS
            elif known == body:
                duplicates += event.type not in DOCUMENTS
            else:
                conflicts.append((event.scope, event.key))
        for name, new in added.items():
            if new and len(new) + len(self.scopes[name].bodies) > self._max_events:
                raise TooLarge(f"{name!r} would have more than {self._max_events:,} events, the limit for one deal.")
        return fresh, Receipt(accepted, duplicates, conflicts)
