"""What one load was asked for, what it has read so far, and what it needs to know of the ledger."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from actors.stored_deals import entries_of
from ledger.errors import NotFound
from ledger.events import Entry, to_entry
from ledger.logs import log
from pulse.ingest.inbox import Inbox
from pulse.reading import Reader
from skills.files.event_lines import Reading

if TYPE_CHECKING:
    from actors.directory import Directory
    from skills.files.sides import Sellers

_SAYS_WHO = ('"contacts"', '"company"', '"addresses"', '"people"', '"crm_stage"', '"into"')


@dataclass(frozen=True)
class Options:
    deal: str | None = None
    at_us: int | None = None
    reps: tuple[str, ...] = ()
    date_order: Literal["dmy", "mdy"] | None = None
    replace: bool = False
    encoding: str | None = None


@dataclass
class Job:
    reader: Reader
    options: Options
    now_us: int
    home: Path | None = None  # The workspace, for its column maps.
    is_live: bool = False  # Nobody is there to ask, so a call whose sellers are unknown waits in the inbox.
    takes_events: bool = True
    reading: Reading = field(default_factory=Reading)
    skills: set[str] = field(default_factory=set)
    is_first_sync: bool = False  # A CRM's first export is history.
    calls: set[tuple[str, str]] = field(default_factory=set)  # The deals and documents that this load writes.
    speakers: list[tuple[str, ...]] = field(default_factory=list)  # Of each call, when there are several files.
    settled: set[str] = field(default_factory=set)  # The calls, series and envelopes that have their deal.
    queued: set[str] = field(default_factory=set)
    tally: Counter[str] = field(default_factory=Counter)  # Of what calendars held.
    progress: Callable[[int, int], None] = lambda done, of: None
    _pending: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    _indexed: int = 0

    def add(self, raws: Iterable[tuple[int | None, Any]], file: str, is_history: bool = False) -> None:
        self.reading.admit(raws, file, self.reader.config.rules, self.now_us, is_history)

    def add_new(self, events: list[dict[str, Any]], stored: Container[str], file: str, line: int | None = None) -> None:
        self.add([(line, event) for event in events if event["key"] not in stored], file)
        self.reading.unchanged += sum(event["key"] in stored for event in events)

    def wait(self, item: str, said: dict[str, Any], file: str, is_off: bool = False) -> None:
        if event := self.inbox.entering(item, said, self.now_us, is_off):
            self.add([(None, event)], file)
        else:
            self.reading.unchanged += 1
        self.queued.add(item)

    def warn_of_new(self, deal: str, what: str) -> None:
        """Its id may have been mistyped."""
        try:
            self.reader.entries(deal)
        except NotFound as unknown:
            log.warning(f"this {what} starts a new deal", note=str(unknown))

    def forget_since(self, lines: int) -> None:
        """Takes back what was read after that many lines."""
        del self.reading.lines[lines:]
        self._pending.clear()
        self._indexed = 0

    def entries(self, deal: str) -> list[Entry]:
        """In the ledger, or earlier in this load."""
        lines = self.reading.lines
        for number in range(self._indexed, len(lines)):
            self._pending[lines[number].event.scope].append(number)
        self._indexed = len(lines)
        # An id that cannot be stored is refused when its events are checked.
        stored = next(entries_of(self.reader.store, [deal]))[1] if deal.isprintable() else []
        return [*stored, *(to_entry(lines[number].event) for number in self._pending.get(deal, ()))]

    @property
    def teaches(self) -> bool:
        """Whether the load says anything by which a waiting call or meeting might find its deal."""
        events = (line.event for line in self.reading.lines if line.event.type != "unplaced")
        return any(word in event.body for event in events if event.type != "evidence" for word in _SAYS_WHO)

    @cached_property
    def inbox(self) -> Inbox:
        return Inbox(self.reader.store)

    @cached_property
    def directory(self) -> "Directory":
        from actors.directory import Directory

        return Directory(self.reader.store, self.reader.config.rules, self.now_us)

    @cached_property
    def sellers(self) -> "Sellers":
        return self.reader.sellers()

    @cached_property
    def all_sellers(self) -> "Sellers":
        """With every deal's owner."""
        return self.sellers.with_people([*self.directory.owners(), *self.options.reps])
