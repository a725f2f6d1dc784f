"""A share of the deals and its one writer. The same class runs in a Ray actor and inside a one-shot command."""

from collections.abc import Callable, Collection, Sequence

import structlog

from actors.announce import Announcer
from actors.batches import Batch, Results
from actors.config import Config
from actors.deal_health import ROLE, TYPES, DealHealth
from actors.stored_deals import deal_lengths
from actors.writer import Writer
from ledger import cache
from ledger.events import DEAL_STREAM, Entry, canonical, to_entry
from ledger.store import Store
from predicates.replay import replay
from roles.brief import RECORDS
from roles.handle import Handle

MAX_EVENTS_A_DEAL = 50_000
IDLE_AFTER_US = 15 * 60 * 1_000_000
_EVENTS_A_SAVE = 500
log = structlog.get_logger()


class Shard:
    def __init__(self, store: Store, config: Config, partitions: Collection[int], clock_us: Callable[[], int]) -> None:
        settings = config.settings
        self._store, self._rules = store, config.rules
        self.handle = Handle(config.briefs[ROLE], store, DEAL_STREAM, partitions, clock_us)
        self.writer = Writer(
            self.handle,
            DealHealth(config.rules),
            Announcer(settings.webhooks),
            settings.deal_cache_mb * 2**20,
            MAX_EVENTS_A_DEAL,
        )

    def submit(self, batches: Sequence[Batch]) -> Results:
        return self.writer.submit(batches)

    def stale_records(self) -> set[str]:
        """Left by an earlier writer, other rules or a restore. It only reads, so it can run beside `submit`."""
        stored = cache.lengths(self._store, self._rules.digest)
        return {
            deal
            for deal, length in deal_lengths(self._store).items()
            if stored.get(deal) != length and self.handle.holds(deal)
        }

    def do_some_chores(self) -> bool:
        """A short step of writing records behind, and of dropping idle deals. Returns whether there is more to do."""
        touched, rows, replayed = self.writer.touched, [], 0
        if not (self.handle.may("write", RECORDS) and all(self.handle.may("read", kind) for kind in TYPES)):
            touched.clear()  # Readers replay instead.
        while touched and replayed < _EVENTS_A_SAVE:
            entries = self._entries(deal := touched.pop())
            replayed += len(entries) + 5
            try:
                rows.append(
                    cache.Cached(
                        deal, len(entries), self._rules.digest, canonical(replay(self._rules, entries).snapshot)
                    )
                )
            except Exception:  # One deal's trouble must not stop the writer of the others.
                log.exception("record_not_derived", deal=deal)
        if rows:
            self.handle.save_records(rows)
        self.writer.scopes.forget_idle(self.handle.clock_us() - IDLE_AFTER_US)
        return bool(touched)

    def _entries(self, deal: str) -> list[Entry]:
        if (scope := self.writer.scopes.get(deal)) and scope.state:
            return scope.state.entries
        return [to_entry(stored) for stored in self.handle.read(TYPES, [deal])]
