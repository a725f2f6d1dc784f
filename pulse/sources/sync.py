"""One poll of one connection: each page's events, then its cursor, and at the end a heartbeat."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from actors.batches import Batch
from actors.deal_health import ROLE
from ledger.errors import InvalidInput, PulseError
from ledger.intake import admit
from ledger.logs import log
from ledger.times import iso, now_us
from pulse.ingest.following import follow_up
from pulse.ingest.job import Job, Options
from pulse.ingest.placing import take_arrivals
from pulse.loading import OPERATOR, load
from pulse.reading import Reader
from pulse.sources.known import Ledger
from pulse.writing import Sender
from skills.services.settings import Connection
from skills.services.source import Coverage, Page, Reporter, Source


@dataclass
class Synced:
    accepted: int = 0
    duplicates: int = 0
    skipped: int = 0


class Sync:
    def __init__(self, connection: Connection, reader: Reader, destination: Sender) -> None:
        self._name, self._skill = connection.name, f"read_{connection.kind}"
        self._reader, self._destination = reader, destination
        self.done = Synced()
        self.teaches, self.settled = False, set[str]()
        # The writer checks this too, but only once the service has been called.
        if self._skill not in reader.config.briefs[ROLE].skills:
            raise PulseError(f"The brief of {ROLE} does not grant the skill {self._skill}.")

    def poll(
        self, source: Source, cues: Collection[str] = (), progress: Callable[[int], None] = lambda _: None
    ) -> None:
        started_us = now_us()
        cursor, noted_us = Ledger(self._reader).cursor(self._name)
        for page in source.poll(cursor, cues, Ledger(self._reader), started_us):
            self.commit(page)
            if page.cursor is not None and page.cursor != cursor:
                # Never dated before the last one, so that the latest counts even if the clock is set back.
                cursor, noted_us = dict(page.cursor), max(noted_us, now_us())
                self._note("source_cursor", noted_us, {"cursor": cursor})
            progress(self.done.accepted)
        self.finish()
        if (coverage := source.coverage).kinds:
            self._note("source_heartbeat", now_us(), self._heartbeat(coverage, started_us))
        if isinstance(source, Reporter) and (after := source.report(cursor, Ledger(self._reader), now_us())) != cursor:
            self._note("source_cursor", max(noted_us, now_us()), {"cursor": after})

    def commit(self, page: Page) -> None:
        """One record that cannot be stored must not stop the source for good, so it is reported and passed over."""
        job = Job(self._reader, Options(), now_us(), is_live=True, skills={self._skill})
        job.add([(None, event) for event in page.events], self._name)
        take_arrivals(page, self._name, job)
        self.teaches |= job.teaches
        self.settled |= job.settled
        options: dict[str, Any] = {"skills": sorted(job.skills), "backfill": page.is_history}
        try:
            loaded = load(job.reading, self._destination, **options)
        except InvalidInput:
            if page.is_strict:
                raise
            loaded = load(job.reading, self._destination, skip_invalid=True, **options)
        for problem in loaded.skipped:
            log.warning("skipped", why=str(problem))
        self.done.accepted += loaded.accepted
        self.done.duplicates += loaded.duplicates
        self.done.skipped += len(loaded.skipped)

    def finish(self) -> None:
        """Not after each page: half a CRM could make one deal look like the only match."""
        self.done.accepted += follow_up(self._reader, self._destination, self.teaches, self.settled)

    def _heartbeat(self, coverage: Coverage, until_us: int) -> dict[str, Any]:
        person = self._reader.config.policy.team.find(coverage.owner)
        owners = [person.name, person.email] if person else [coverage.owner]
        return {
            "covers": list(coverage.kinds),
            "covered_from": iso(coverage.from_us) if coverage.from_us else None,
            "covered_until": iso(until_us),
            "owners": [name for name in owners if name] or None,
        }

    def _note(self, kind: str, at_us: int, data: dict[str, Any]) -> None:
        raw = {"type": kind, "key": uuid4().hex, "at": iso(at_us), "source": self._name, **data}
        self._destination.send(Batch([admit(raw, at_us)], OPERATOR))
