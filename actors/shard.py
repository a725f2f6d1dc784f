"""A share of the deals and its one writer. The same class runs in a Ray actor and inside a one-shot command."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from actors.announce import Announcer
from actors.batches import Batch, Results
from actors.board.upkeep import Derived, Upkeep
from actors.config import Config
from actors.deal_health import ROLE, TYPES, DealHealth
from actors.listings import terms_of
from actors.reviews import agenda, review_of
from actors.stored_deals import deal_lengths
from actors.world import WORLD_TYPES, world_at
from actors.writer import Writer
from ledger import cache
from ledger.errors import Unavailable
from ledger.events import DEAL_STREAM, Entry, canonical, to_entry
from ledger.logs import log
from ledger.record.facts import NOTHING_KNOWN, World
from ledger.store import Store
from predicates.replay import replay
from roles.brief import RECORDS
from roles.handle import Handle

MAX_EVENTS_A_DEAL = 50_000
IDLE_AFTER_US = 15 * 60 * 1_000_000
# A live request waits for the step in hand, so steps are short.
_EVENTS_A_STEP = 300
_REVIEWS_A_STEP = 10
_WORLD_KEPT_US = 5_000_000


class Shard:
    role = ROLE

    def __init__(self, store: Store, config: Config, partitions: Collection[int], clock_us: Callable[[], int]) -> None:
        settings = config.settings
        self._store, self._config, self._rules = store, config, config.rules
        self.handle = Handle(config.briefs[ROLE], store, DEAL_STREAM, partitions, clock_us)
        behaviour, budget_bytes = DealHealth(config.policy, self._world), settings.deal_cache_mb * 2**20
        self.writer = Writer(self.handle, behaviour, Announcer(settings), budget_bytes, MAX_EVENTS_A_DEAL)
        self.board = Upkeep(store, config, self.handle)
        self._backlog: dict[str, int] = {}
        self._known: tuple[int, World] | None = None

    @property
    def backlog(self) -> dict[str, int]:
        """Deals whose records were stale before this writer came, with their lengths."""
        return self._backlog

    @backlog.setter
    def backlog(self, stale: dict[str, int]) -> None:
        self._backlog, self.board.is_swept = stale, True

    def submit(self, batches: Sequence[Batch]) -> Results:
        if any(batch.events[0].type in DealHealth.vetted for batch in batches if batch.events):
            self._known = None  # The observer may have just measured something.
        return self.writer.submit(batches)

    def close(self) -> None:
        """Frees its deals now. Left to the collector, which seldom runs here, they would outlast a reload."""
        self.writer.scopes.forget(list(self.writer.scopes))

    def stale_records(self) -> dict[str, int]:
        """Left by an earlier writer, other rules or a restore. It only reads, so it can run beside `submit`."""
        stored, listed = cache.lengths(self._store, self._rules.digest), self.board.lengths()
        return {
            deal: length
            for deal, length in deal_lengths(self._store).items()
            if not stored.get(deal) == listed.get(deal) == length and self.handle.holds(deal)
        }

    def do_some_chores(self) -> bool:
        """A short step of writing records behind, of timeouts, and of dropping idle deals. True if there is more."""
        self.writer.scopes.forget_idle(self.handle.clock_us() - IDLE_AFTER_US)
        if not (self.handle.may("write", RECORDS) and all(self.handle.may("read", kind) for kind in TYPES)):
            self.writer.touched, self._backlog = set(), {}  # Readers replay instead, and the observer keeps the time.
            return False
        if self.board.was_deleted():
            self.backlog = self.stale_records()
        deals = self._next_deals()
        try:
            is_out_of_date = self.board.step(self._save(deals), self.writer.touched, self.backlog)
        except Unavailable:
            self.writer.touched.update(deals)  # Their timeouts wait on these records.
            raise
        self._wake()
        return bool(self.writer.touched or self.backlog or is_out_of_date)

    def _next_deals(self) -> list[str]:
        deals, events, touched = [], 0, self.writer.touched
        while (touched or self.backlog) and events < _EVENTS_A_STEP:
            deal, length = (touched.pop(), _EVENTS_A_STEP // 10) if touched else self.backlog.popitem()
            events += 5 + (len(scope.bodies) if (scope := self.writer.scopes.get(deal)) else length)
            deals.append(deal)
        return deals

    def _save(self, deals: list[str]) -> list[Derived]:
        if not deals:
            return []
        derived = []
        rows, now_us, world = [], self.handle.clock_us(), self._world()
        for deal, entries in self._entries(deals).items():
            try:
                snapshot = replay(self._rules, entries).snapshot
                wake_us = agenda(self._config.policy, snapshot, now_us, world).wake_us
                terms = terms_of(deal, self._rules, snapshot)
                rows.append(cache.Cached(deal, len(entries), self._rules.digest, canonical(snapshot), wake_us, terms))
                derived.append(Derived(deal, entries, snapshot))
            except Exception:  # One deal's trouble must not stop the writer of the others. The observer reports it.
                log.exception("record_not_derived", deal=deal)
                derived.append(Derived(deal, entries, None))
        if rows:
            self.handle.save_records(rows)
        return derived

    def _wake(self) -> None:
        """A stored record says when its deal is next due, so this is one index lookup."""
        due = cache.due(self._store, self.handle.partitions, self.handle.clock_us(), _REVIEWS_A_STEP)
        if due and self.handle.may("write", "review"):
            reviews = [
                review_of(deal, len(found), max(it.at_us for it in found)) for deal, found in self._entries(due).items()
            ]
            self.submit([Batch([review], ROLE) for review in reviews])
            cache.snooze(self.handle.holding(), due)

    def _entries(self, deals: list[str]) -> dict[str, list[Entry]]:
        held = {deal: scope.state.entries for deal in deals if (scope := self.writer.scopes.get(deal))}
        read = defaultdict(list)
        for stored in self.handle.read(TYPES, set(deals) - held.keys()):
            read[stored.scope].append(to_entry(stored))
        return held | read

    def _world(self) -> World:
        now_us = self.handle.clock_us()
        if not all(self.handle.may("read", kind) for kind in WORLD_TYPES):
            return NOTHING_KNOWN
        if not self._known or abs(now_us - self._known[0]) > _WORLD_KEPT_US:
            self._known = (now_us, world_at(self._store, self._config, now_us))
        return self._known[1]
