"""What the CRM has said of each deal, in the ledger and so far in this load."""

from collections import defaultdict
from collections.abc import Iterable

from ledger.events import DEAL_STREAM, RESERVED, Entry, Event, Stored, to_entry
from pulse.ingest.job import Job
from skills.files.crm_identity import other_spelling


class KnownDeals:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._events: dict[str, dict[str, Stored | Event]] = defaultdict(dict)
        self._asked: set[str] = set()
        self._has_all = False
        self._lines_seen = 0

    def of(self, deals: Iterable[str]) -> dict[str, list[Entry]]:
        """The `deal` events, in order, of those that have any."""
        wanted = set(deals)
        if not self._has_all:
            self._fetch([deal for deal in wanted - self._asked if "\0" not in deal])
            self._asked |= wanted
        self._catch_up()
        return {deal: sorted(map(to_entry, self._events[deal].values())) for deal in wanted & self._events.keys()}

    def all(self) -> dict[str, list[Entry]]:
        if not self._has_all:
            self._fetch(None)
            self._has_all = True
        self._catch_up()
        return self.of(deal for deal in self._events if not deal.startswith(RESERVED))

    def merged(self, deals: Iterable[str]) -> set[str]:
        return {event.scope for event in self._job.reader.store.read(DEAL_STREAM, deals, ["merge"], body=False)}

    def respelt(self, deals: Iterable[str]) -> dict[str, str]:
        """For each ID that Pulse has only in its other spelling, that spelling."""
        others = {deal: other for deal in deals if (other := other_spelling(deal))}
        known = self.of([*others, *others.values()])
        return {deal: other for deal, other in others.items() if other in known and deal not in known}

    def _fetch(self, deals: list[str] | None) -> None:
        for event in self._job.reader.store.read(DEAL_STREAM, deals, ["deal"]):
            self._events[event.scope][event.key] = event

    def _catch_up(self) -> None:
        lines = self._job.reading.lines
        for line in lines[self._lines_seen :]:
            if line.event.type == "deal":
                self._events[line.event.scope].setdefault(line.event.key, line.event)
        self._lines_seen = len(lines)
