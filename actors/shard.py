"""A share of the deals and its one writer. The same class runs in a Ray actor and inside a one-shot command."""

from collections.abc import Callable, Collection, Sequence

from actors.deal_health import DealHealth
from actors.writer import Batch, Receipt, Writer
from ledger.cache import Cached
from ledger.errors import PulseError
from ledger.events import DEAL_STREAM, canonical
from ledger.store import Store
from predicates.replay import replay
from predicates.rules import Rules
from roles.brief import RECORDS, Brief
from roles.handle import Handle

MAX_EVENTS_A_DEAL = 50_000
_EVENTS_A_SAVE = 2_000


class Shard:
    def __init__(
        self, store: Store, rules: Rules, brief: Brief, partitions: Collection[int], clock_us: Callable[[], int]
    ) -> None:
        self.handle = Handle(brief, store, DEAL_STREAM, partitions, clock_us)
        self.writer = Writer(self.handle, DealHealth(rules), MAX_EVENTS_A_DEAL)
        self._rules = rules

    def submit(self, batches: Sequence[Batch]) -> list[Receipt | PulseError]:
        return self.writer.submit(batches)

    def save_some_records(self) -> bool:
        """A short step of writing records behind. Returns whether there is more to do."""
        touched, rows, replayed = self.writer.touched, [], 0
        if not self.handle.may("write", RECORDS):
            touched.clear()  # Readers replay instead.
        while touched and replayed < _EVENTS_A_SAVE:
            if scope := self.writer.scopes.get(touched.pop()):
                deal = scope.state
                snapshot = replay(self._rules, deal.entries).snapshot
                rows.append(Cached(deal.id, len(deal.entries), self._rules.digest, canonical(snapshot)))
                replayed += len(deal.entries) + 10
        if rows:
            self.handle.save_records(rows)
        return bool(touched)
