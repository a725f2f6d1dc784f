"""A share of the reps and its one writer. Sharding by rep keeps each one's budget in one place."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from hashlib import sha256
from itertools import count, islice
from typing import Any

from actors.announce import Announcer
from actors.batches import Batch, Results, receipt_of
from actors.coaching import ROLE, agenda, cards
from actors.coaching.deals import DEAL_TYPES, Deals
from actors.coaching.following import FOLLOWED, Notice, names_an_owner, notices
from actors.coaching.rep import Rep
from actors.coaching.roster import Roster
from actors.config import Config
from actors.world import WORLD_TYPES, stale_sources_for, world_at
from actors.writer import Writer
from ledger.errors import InvalidInput, Problem, PulseError
from ledger.events import (
    COACHING_STREAM,
    DEAL_STREAM,
    RESERVED,
    STREAM_OF,
    Arrival,
    Entry,
    Event,
    Stored,
    make_event,
    partition_of,
    rep_scope,
    to_entry,
)
from ledger.logs import log
from ledger.record.crm import owner_of
from ledger.store import Store
from roles.handle import CapDenied, Handle

TYPES = frozenset(kind for kind, stream in STREAM_OF.items() if stream == COACHING_STREAM)
_CACHE_BYTES = 128 * 2**20
_POSITIONS_A_STEP = 2_000
_CALLS_A_STEP = 100
_CURSOR_EVERY_US = 600_000_000
_CURSOR_AFTER_POSITIONS = 500
# A call's adherence can arrive a moment before the call is on its deal.
_AWAIT_CALL_US, _AWAIT_CALL_FOR_US = 1_000_000, 600_000_000


@dataclass(frozen=True)
class _Keeping:
    """The state of a rep is their events. All deciding is done in chores, where the clock and the deals are at hand."""

    reads: frozenset[str] = TYPES
    vetted: frozenset[str] = frozenset({"offer_answer"})

    def replay(self, scope: str, entries: list[Entry]) -> list[Entry]:
        return entries

    def vet(self, entries: list[Entry], event: Event) -> None:
        if f"offer:{to_entry(event).data['gap']}" not in Rep(entries).covered:
            raise InvalidInput([Problem("no such offer has been made to this rep.", field="gap")])

    def apply(self, entries: list[Entry], event: Event, arrival: Arrival) -> list[Event]:
        entries.append(to_entry(event, arrival.is_history))
        return []

    def forward(self, entries: list[Entry], keys: Iterable[str]) -> list[Event]:
        return []


class CoachShard:
    role = ROLE

    def __init__(self, store: Store, config: Config, partitions: Collection[int], clock_us: Callable[[], int]) -> None:
        self._store, self._config = store, config
        self.handle = Handle(config.briefs[ROLE], store, COACHING_STREAM, partitions, clock_us)
        self.writer = Writer(self.handle, _Keeping(), Announcer(config.settings), _CACHE_BYTES, float("inf"))
        self.backlog: dict[str, int] = {}  # Reps not yet looked at since this writer came.
        self._wake_us: dict[str, int] = {}
        self._waiting_since_us: dict[str, int] = {}
        self._cursor: dict[int, int] | None = None
        self._saved = (0, 0)  # When the cursor was last stored, and its sum.

    def submit(self, batches: Sequence[Batch]) -> Results:
        return self.writer.submit(batches)

    def close(self) -> None:
        self.writer.scopes.forget(list(self.writer.scopes))

    def stale_records(self) -> dict[str, int]:
        reps = self._store.lengths(COACHING_STREAM).items()
        return {rep: length for rep, length in reps if not rep.startswith(RESERVED) and self.handle.holds(rep)}

    def do_some_chores(self) -> bool:
        """A step of following the deals, then one rep. True if there is more."""
        if not self._may_work:
            return False
        is_behind, now_us, touched = self._follow(), self.handle.clock_us(), self.writer.touched
        touched -= {it for it in touched if it.startswith(RESERVED)}
        touched.update(rep for rep, wake_us in self._wake_us.items() if wake_us <= now_us)
        if scope := touched.pop() if touched else self.backlog.popitem()[0] if self.backlog else None:
            self._wake_us[scope] = now_us + _AWAIT_CALL_FOR_US  # Should this fail.
            try:
                self._attend(scope)
            except PulseError:
                raise
            except Exception:  # One rep's trouble must not stop the coaching of the others.
                log.exception("rep_not_coached")
            touched.discard(scope)
        return bool(is_behind or touched or self.backlog)

    @cached_property
    def _may_work(self) -> bool:
        """Under a brief that grants too little, the denial is recorded once, and it only keeps what it is sent."""
        try:
            self.handle.require("read", {*DEAL_TYPES, *WORLD_TYPES, *TYPES})
            self.handle.require("write", ["notice", "coaching_cursor"])
        except CapDenied:
            return False
        return True

    def _attend(self, scope: str) -> None:
        deals, now_us = self._deals(), self.handle.clock_us()

        def rep() -> Rep:
            held = self.writer.scopes.get(scope)
            return Rep(list(held.state) if held else list(map(to_entry, self.handle.read(TYPES, [scope]))))

        if not (name := rep().name):
            return
        roster = Roster.of(self._store, self._config)
        hours, brief = roster.hours_of(name), self._config.briefs[ROLE]
        setting = agenda.Setting(
            deals,
            hours,
            self._config.gap_steps,
            lambda person: roster.is_same(person, name),
            roster.spelling(name),
            roster.name_of(name),
            roster.manager_of(name),
            lambda: cards.banner(stale_sources_for(self._store, self._config, roster.spelling(name), now_us), hours),
        )
        write = partial(self._write, name, roster)
        if "score_calls" in brief.skills:
            write(scored := list(islice(agenda.scores(rep(), deals), _CALLS_A_STEP)))
            if len(scored) == _CALLS_A_STEP:  # Requests and other reps get their turn, and then it goes on.
                self.backlog = {scope: 0} | self.backlog
                return
            write(agenda.closings(rep(), deals))
        if "write_letters" in brief.skills:
            write(agenda.letters(rep(), setting))
        self._wake_us[scope] = hours.next_morning_us(now_us)
        if not rep().unscored():
            self._waiting_since_us.pop(scope, None)
        elif now_us - self._waiting_since_us.setdefault(scope, now_us) < _AWAIT_CALL_FOR_US:
            self._wake_us[scope] = now_us + _AWAIT_CALL_US

    def _follow(self) -> bool:
        """Reading an event again gives a notice with the same key, so the cursor need not be stored at every step."""
        cursor = self._cursor = self._stored_cursor() if self._cursor is None else self._cursor
        heads = {part: head.position for part, head in self._store.heads(DEAL_STREAM).items()}
        budget, moved, now_us, found = _POSITIONS_A_STEP, dict[int, int](), self.handle.clock_us(), list[Notice]()
        owned = set[str]()
        for part, head in heads.items():
            if budget and head > (after := cursor.get(part, 0)):
                moved[part] = min(head, after + budget)
                budget -= moved[part] - after
                for stored in self.handle.follow(FOLLOWED, part, after, moved[part]):
                    found += notices(stored, now_us)
                    owned |= {stored.scope} if names_an_owner(stored) else set()
        for stored in self.handle.read(["activity"], owned):
            found += (it for it in notices(stored, now_us) if it.kind == "booking")
        if found:
            self._note(found)
        cursor |= moved
        self.writer.followed[DEAL_STREAM] = sum(cursor.values())
        saved_us, saved = self._saved
        unsaved = sum(cursor.values()) - saved
        is_due = unsaved >= _CURSOR_AFTER_POSITIONS or (unsaved and now_us - saved_us > _CURSOR_EVERY_US)
        if is_due and cursor == {part: head for part, head in heads.items() if head}:
            data = {"positions": [cursor.get(part, 0) for part in sorted(heads)]}
            key = f"{RESERVED}{sum(cursor.values())}"
            scopes = map(_cursor_scope, self.handle.partitions)
            self._submit([make_event("coaching_cursor", key, now_us, {"source": it, **data}) for it in scopes])
            self._saved = (now_us, sum(cursor.values()))
        return not budget

    def _note(self, found: list[Notice]) -> None:
        roster, now_us = Roster.of(self._store, self._config), self.handle.clock_us()
        changes: dict[str, list[Entry]] = {}
        for stored in self.handle.read(["deal"], {it.deal for it in found if not it.person}):
            changes.setdefault(stored.scope, []).append(to_entry(stored))
        owners = {deal: owner_of(entries) for deal, entries in changes.items()}
        events, kept_under = [], cache(roster.kept_under)
        for person, name, kind, deal, about in found:
            if (rep := person or owners.get(deal)) and self.handle.holds(rep_scope(rep := kept_under(rep))):
                about = about | {"from": roster.name_of(about["from"])} if "from" in about else about
                due = agenda.Due("notice", name, {"kind": kind, "deal": deal, "about": about})
                events.append(_event(rep, roster, due, now_us))
        self._submit(events)

    def _stored_cursor(self) -> dict[int, int]:
        """The least of its partitions', since they may have had different writers."""
        found = [
            self._store.latest(COACHING_STREAM, "coaching_cursor", scope=_cursor_scope(it))
            for it in self.handle.partitions
        ]
        positions = [to_entry(it[0]).data["positions"] for it in found] if all(found) else []
        cursor = {part: min(each) for part, each in enumerate(zip(*positions, strict=True)) if min(each)}
        self._saved = (self.handle.clock_us(), sum(cursor.values()))
        return cursor

    def _deals(self) -> Deals:
        now_us = self.handle.clock_us()
        world = cache(partial(world_at, self._store, self._config, now_us))
        return Deals(self._read_deals, self._config.rules, now_us, world)

    def _read_deals(self, types: Collection[str], deals: Iterable[str]) -> Iterator[Stored]:
        self.writer.progress += 1  # Or a plan over many deals would be taken for a hang.
        return self.handle.read(types, deals)

    def _write(self, rep: str, roster: Roster, due: Iterable[agenda.Due]) -> None:
        self._submit([_event(rep, roster, it, self.handle.clock_us()) for it in due])

    def _submit(self, events: list[Event]) -> None:
        if events:
            receipt_of(self.writer.submit([Batch(events, ROLE, first_wins=True)]))


def _event(rep: str, roster: Roster, due: agenda.Due, now_us: int) -> Event:
    key = f"{RESERVED}{due.type}:{sha256(due.name.encode()).hexdigest()[:16]}"
    # By this pair `pulse forget NAME` finds their address, once they have been taken out of `pulse.yaml`.
    known_as = {"name": roster.name_of(rep), "email": roster.spelling(rep)}
    data: dict[str, Any] = {"rep": rep, "known_as": known_as, "source": ROLE, **due.data}
    return make_event(due.type, key, due.at_us or now_us, data)


@cache
def _cursor_scope(partition: int) -> str:
    scopes = (f"{RESERVED}cursor-{number}" for number in count())
    return next(it for it in scopes if partition_of(COACHING_STREAM, it) == partition)
