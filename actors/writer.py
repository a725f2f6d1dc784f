"""The single-writer loop that every agent runs in: dedupe, decide, commit, and only then answer."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol

import structlog

from actors.announce import Announcer
from actors.batches import Batch, Receipt, Results
from actors.memory import Memory, Scope, State
from ledger.errors import PulseError, TooLarge, Unavailable
from ledger.events import DOCUMENTS, Entry, Event, to_entry
from ledger.times import DAY_US
from roles.handle import Handle

# What is this old on arrival is history, whoever sends it.
HISTORY_AFTER_US = 30 * DAY_US
log = structlog.get_logger()


class Behaviour(Protocol[State]):
    @property
    def reads(self) -> Collection[str]: ...

    def replay(self, scope: str, entries: list[Entry]) -> State: ...

    def apply(self, state: State, event: Event, /) -> list[Event]: ...


@dataclass
class Commit:
    events: list[tuple[Event, str, bool]] = field(default_factory=list)  # With the author, and whether it is history.
    dead: list[tuple[Event, str, bool, str]] = field(default_factory=list)  # The same, and the cause.


class Writer(Generic[State]):
    def __init__(
        self,
        handle: Handle,
        behaviour: Behaviour[State],
        announcer: Announcer,
        budget_bytes: float,
        max_events_a_scope: float,
    ) -> None:
        self.handle = handle
        self.scopes: Memory[State] = Memory(budget_bytes)
        self.touched: set[str] = set()  # Written to since its owner last cleared this.
        self.progress = 0  # Rises while it works, which tells a long batch from a hung one.
        self._behaviour = behaviour
        self._announcer = announcer
        self._max_events = max_events_a_scope
        self._unsure = False

    def submit(self, batches: Sequence[Batch]) -> Results:
        """The batches share one commit. Raises Unavailable if it may or may not have happened."""
        try:
            return list(self._commit(batches))
        except Unavailable:
            raise
        except PulseError as refusal:
            # One sender's refusal must not fail the others.
            return [refusal] if len(batches) == 1 else [self.submit([batch])[0] for batch in batches]

    def _commit(self, batches: Sequence[Batch]) -> list[Receipt]:
        if self._unsure:
            self.handle.refresh()
            self._unsure = False
        names = {event.scope for batch in batches for event in batch.events}
        commit = Commit()
        try:
            self._recall(batches, names, commit)
            receipts = [self._decide(batch, commit) for batch in batches]
            if not all(batch.dry_run for batch in batches):
                self._write(commit)
        except BaseException as error:
            # Memory may be ahead of the ledger, or behind it. The ledger is the truth.
            self._unsure = not isinstance(error, PulseError) or isinstance(error, Unavailable)
            self.scopes.forget(names)
            raise
        self.touched.update(event.scope for event, _, _ in commit.events)
        self.scopes.used(names, self.handle.clock_us())
        return receipts

    def _write(self, commit: Commit) -> None:
        messages = [
            message
            for event, _, is_history in commit.events
            if not is_history
            for message in self._announcer.about(event)
        ]
        self.handle.require("skill", self._announcer.skills_for(messages))
        self.handle.append(commit.events, messages)
        for letter in commit.dead:
            self.handle.dead_letter(*letter)

    def _recall(self, batches: Sequence[Batch], names: set[str], commit: Commit) -> None:
        self._load(names - self.scopes.keys(), commit)

    def _load(self, names: set[str], commit: Commit) -> None:
        """As the ledger has them, and as this commit has added to them so far."""
        if not names:
            return
        if not all(map(self.handle.holds, names)):
            raise Unavailable("These deals are moving to another writer. Send again.")
        scopes = {name: Scope[State]() for name in names}
        entries: dict[str, list[Entry]] = defaultdict(list)
        pending = [event for event, _, _ in commit.events if event.scope in names]
        for source in (self.handle.read(self._behaviour.reads, names), pending):
            for event in source:
                self.progress += 1
                entries[event.scope].append(to_entry(event))
                scopes[event.scope].note(event.key, event.body)
        for name, scope in scopes.items():
            self.progress += 1
            scope.state = self._behaviour.replay(name, entries.pop(name, []))
        self.scopes.update(scopes)

    def _decide(self, batch: Batch, commit: Commit) -> Receipt:
        self.handle.require("skill", batch.skills)
        self.handle.require("write", {event.type for event in batch.events})
        fresh, receipt = self._sift(batch.events)
        if receipt.conflicts or batch.dry_run:
            return receipt
        old_us = self.handle.clock_us() - HISTORY_AFTER_US
        dead = []
        for event in sorted(fresh):
            self.progress += 1
            scope = self.scopes[event.scope]
            following = (
                "it killed or hung the writers that tried it" if batch.lethal else self._apply(scope, event, commit)
            )
            if isinstance(following, str):
                commit.dead.append((event, batch.author, batch.backfill, following))
                dead.append(event)
                continue
            scope.note(event.key, event.body)
            commit.events.append((event, batch.author, batch.backfill))
            for decided in following:
                scope.note(decided.key, decided.body)
                commit.events.append((decided, self.handle.role, batch.backfill or event.at_us < old_us))
        uncounted = sum(event.type not in DOCUMENTS for event in dead)
        return receipt._replace(accepted=receipt.accepted - uncounted, dead_letters=len(dead))

    def _apply(self, scope: Scope[State], event: Event, commit: Commit) -> list[Event] | str:
        """What follows from the event, or else why it cannot be handled."""
        try:
            return self._behaviour.apply(scope.state, event)  # type: ignore[arg-type]
        except Exception as error:
            log.exception("handler_failed", role=self.handle.role, scope=event.scope, key=event.key)
            self.scopes.forget([event.scope])  # The handler may have left it half changed.
            self._load({event.scope}, commit)
            return repr(error)[:500]

    def _sift(self, events: Sequence[Event]) -> tuple[list[Event], Receipt]:
        fresh, conflicts, accepted, duplicates = [], [], 0, 0
        added: dict[str, dict[str, int]] = defaultdict(dict)
        for event in events:
            body, new = hash(event.body), added[event.scope]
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
