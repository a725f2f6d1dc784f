"""The single-writer loop that every agent runs in: dedupe, decide, commit, and only then answer."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol

from actors.announce import Announcer
from actors.batches import Batch, Receipt, Results, keys_by_scope
from actors.memory import REDACTED, Memory, Scope, State
from actors.redaction import redact
from ledger.errors import PulseError, TooLarge, Unavailable
from ledger.events import DOCUMENTS, Arrival, Entry, Event, Stored, is_history, to_entry
from ledger.logs import log
from roles.handle import Handle

_LETHAL = "it killed or hung the writers that tried it"


class Behaviour(Protocol[State]):
    @property
    def reads(self) -> Collection[str]: ...

    def replay(self, scope: str, entries: list[Entry]) -> State: ...

    @property
    def vetted(self) -> Collection[str]:
        """The types that `vet` may refuse."""

    def vet(self, state: State, event: Event, /) -> None: ...

    def apply(self, state: State, event: Event, arrival: Arrival, /) -> list[Event]: ...

    def forward(self, state: State, keys: Iterable[str], /) -> list[Event]:
        """What other scopes need of the events under these keys."""


@dataclass
class Commit:
    now_us: int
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
        self.followed: dict[str, int] = {}  # How many events of each other stream its owner has gone through.
        self._behaviour = behaviour
        self._announcer = announcer
        self._max_events = max_events_a_scope
        self._unsure = False
        self._gone = handle.tombstones()  # After the lease was taken: a later tombstone fences this writer.

    def submit(self, batches: Sequence[Batch]) -> Results:
        """The batches share one commit. Raises Unavailable if it may or may not have happened."""
        try:
            return list(self._commit(batches))
        except Unavailable:
            raise
        except PulseError as refusal:
            # One sender's refusal must not fail the others.
            return [refusal] if len(batches) == 1 else [self.submit([batch])[0] for batch in batches]

    def make_sure(self) -> None:
        """Of where its stream ends, after a commit of unknown outcome."""
        if self._unsure:
            self.handle.refresh()
            self._unsure = False

    def _commit(self, batches: Sequence[Batch]) -> list[Receipt]:
        self.make_sure()
        names = {event.scope for batch in batches for event in batch.events}
        commit = Commit(self.handle.clock_us())
        try:
            self._recall(batches, names, commit)
            receipts = [self._decide(batch, commit) for batch in batches]
            if not all(batch.dry_run for batch in batches):
                self._write(commit)
        except BaseException as error:
            # Memory may be ahead of the ledger, or behind it. The ledger is the truth.
            self._unsure = not isinstance(error, PulseError) or isinstance(error, Unavailable)
            self.scopes.forget(names)
            self.touched.update(event.scope for event, _, _ in commit.events if self._unsure)
            raise
        self._wrote(commit)
        self.scopes.used(names, self.handle.clock_us())
        return receipts

    def _wrote(self, commit: Commit) -> None:
        self.touched.update(event.scope for event, _, _ in commit.events)

    def _write(self, commit: Commit) -> None:
        messages = [
            message for event, _, backfill in commit.events if not backfill for message in self._announcer.about(event)
        ]
        self.handle.require("skill", self._announcer.skills_for(messages))
        self.handle.append(commit.events, messages, commit.now_us)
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
        entries: dict[str, list[Entry]] = defaultdict(list)
        bodies: dict[str, list[tuple[str, str | None, bool]]] = defaultdict(list)
        stored = ((event, False) for event in self.handle.read(self._behaviour.reads, names))
        pending = [
            (it, is_history(it, commit.now_us, backfill)) for it, _, backfill in commit.events if it.scope in names
        ]
        for source in (stored, pending):
            for event, as_history in source:
                self.progress += 1
                entries[event.scope].append(to_entry(event, as_history))
                bodies[event.scope].append((event.key, event.body, isinstance(event, Stored) and event.redacted))
        for name in names:
            self.progress += 1
            scope = Scope(self._behaviour.replay(name, entries.pop(name, [])))
            for known in bodies.pop(name, ()):
                scope.note(*known)
            self.scopes[name] = scope

    def _decide(self, batch: Batch, commit: Commit) -> Receipt:
        self.handle.require("skill", batch.skills)
        self.handle.require("write", {event.type for event in batch.events})
        fresh, receipt = self._sift(batch)
        for event in fresh:
            if event.type in self._behaviour.vetted:
                self._behaviour.vet(self.scopes[event.scope].state, event)
        if receipt.conflicts or batch.dry_run:
            return receipt
        dead = []
        for event in sorted(fresh):
            self.progress += 1
            scope, arrival = (
                self.scopes[event.scope],
                Arrival(commit.now_us, is_history(event, commit.now_us, batch.backfill), batch.author),
            )
            following = _LETHAL if batch.lethal else self._apply(scope, event, arrival, commit)
            if isinstance(following, str):
                commit.dead.append((event, batch.author, batch.backfill, following))
                dead.append(event)
                continue
            scope.note(event.key, event.body)
            commit.events.append((event, batch.author, batch.backfill))
            for decided in following:
                scope.note(decided.key, decided.body)
                commit.events.append((decided, self.handle.role, arrival.is_history))
        uncounted = sum(event.type not in DOCUMENTS for event in dead)
        return receipt._replace(
            accepted=receipt.accepted - uncounted, dead_letters=len(dead), onward=self._onward(batch)
        )

    def _onward(self, batch: Batch) -> tuple[Event, ...]:
        """Of duplicates too: the sender may be trying again because these never landed."""
        keys = keys_by_scope([batch])
        return tuple(it for name, sent in keys.items() for it in self._behaviour.forward(self.scopes[name].state, sent))

    def _apply(self, scope: Scope[State], event: Event, arrival: Arrival, commit: Commit) -> list[Event] | str:
        """What follows from the event, or else why it cannot be handled."""
        try:
            return self._behaviour.apply(scope.state, event, arrival)
        except Exception as error:
            log.exception("handler_failed", role=self.handle.role, scope=event.scope, key=event.key)
            self.scopes.forget([event.scope])  # The handler may have left it half changed.
            self._load({event.scope}, commit)
            return repr(error)[:500]

    def _sift(self, batch: Batch) -> tuple[list[Event], Receipt]:
        fresh, conflicts, accepted, duplicates = [], [], 0, 0
        added: dict[str, dict[str, int]] = defaultdict(dict)
        for event in batch.events:
            new = added[event.scope]
            known = self.scopes[event.scope].bodies.get(event.key, new.get(event.key))
            if self._gone and known != hash(event.body) and event.type != "configured":  # That must equal the files.
                # What is all a forgotten person's is not stored, and counts as known.
                event, known = (
                    (event._replace(body=left), known)
                    if (left := redact(event.body, self._gone))
                    else (event, REDACTED)
                )
            body = hash(event.body)
            if known is None:
                new[event.key] = body
                fresh.append(event)
                accepted += event.type not in DOCUMENTS
            elif known in (body, REDACTED) or batch.first_wins:
                duplicates += event.type not in DOCUMENTS
            else:
                conflicts.append((event.scope, event.key))
        for name, new in added.items():
            if new and len(new) + len(self.scopes[name].bodies) > self._max_events:
                raise TooLarge(f"{name!r} would have more than {self._max_events:,} events, the limit for one deal.")
        return fresh, Receipt(accepted, duplicates, conflicts)
