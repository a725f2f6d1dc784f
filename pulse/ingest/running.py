"""Writes what a job has read, for a command or an upload, and says how that went."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from pulse.ingest.following import follow_up
from pulse.ingest.inbox import Inbox
from pulse.ingest.job import Job
from pulse.loading import Loaded, load
from pulse.writing import Sender


class Outcome(NamedTuple):
    loaded: Loaded  # With what had been waiting for it.
    waiting: int  # Of its calls and meetings, those that found no deal.
    tally: dict[str, int]

    def lines(self) -> Iterator[str]:
        accepted, tally = self.loaded.accepted, self.tally
        yield f"Accepted {accepted:,} event{'s' * (accepted != 1)}; {self.loaded.duplicates:,} already known."
        if tally:
            yield (
                f"Calendar entries: {tally['entries']:,}. Meetings with guests: {tally['meetings']:,}. "
                f"Left out, with nobody from outside: {tally['passed_over']:,}."
            )
        if self.waiting:
            yield f"{self.waiting:,} found no deal: see `pulse inbox`."


def commit(
    job: Job,
    destination: Sender,
    *,
    backfill: bool = False,
    skip_invalid: bool = False,
    progress: Callable[[int, int], None] = lambda done, of: None,
) -> Outcome:
    loaded = load(
        job.reading,
        destination,
        skills=sorted(job.skills),
        backfill=backfill or job.is_first_sync,
        skip_invalid=skip_invalid,
        progress=progress,
    )
    placed = follow_up(job.reader, destination, job.teaches, job.settled)
    waiting = len(job.queued and job.queued & Inbox(job.reader.store).shown)
    return Outcome(replace(loaded, accepted=loaded.accepted + placed), waiting, job.tally)
