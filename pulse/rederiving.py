"""Reads stored calls again with this extractor. What is left to do is worked out from the ledger, so it resumes."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from actors.batches import Batch
from actors.stored_deals import deal_lengths, entries_of
from ledger import cache
from ledger.errors import InvalidInput, TooLarge
from ledger.events import Entry, to_entry
from ledger.intake import admit
from pulse.ingest.adherence import adherence_of
from pulse.ingest.call_revisions import read_again
from pulse.ingest.stored_calls import stored_call
from pulse.loading import OPERATOR
from pulse.reading import Reader
from pulse.writing import Destination

# One batch is in flight at a time, and a live request waits for at most one.
EVENTS_A_BATCH = 200
_COUNT_EVERY_S = 10  # Counting reads every stored record.
Progress = Callable[[int, int], None]


@dataclass
class Rederived:
    calls: int = 0
    records: int = 0
    unread: list[str] = field(default_factory=list)  # Their evidence stays as it was.


def reextract(reader: Reader, destination: Destination, now_us: int, progress: Progress) -> Rederived:
    done, deals, waiting = Rederived(), deal_lengths(reader.store), []
    for number, (deal, entries) in enumerate(entries_of(reader.store, deals), 1):
        for events in _readings(deal, entries, reader, done, now_us):
            waiting += [admit(raw, now_us) for raw in events]
        if waiting and (len(waiting) >= EVENTS_A_BATCH or number == len(deals)):
            # As history: a better reading of an old call is no reason to message anyone.
            receipt = destination.send(Batch(waiting, OPERATOR, True, ["extract_evidence", "read_transcript"]))
            done.unread += [f"{key} of {scope}: the key is taken by other content." for scope, key in receipt.conflicts]
            waiting = []
        progress(number, len(deals))
    return done


def await_records(reader: Reader, step: Callable[[], bool], progress: Progress) -> int:
    """The writers rebuild stale records by themselves. `step` lets them, and returns whether they have more to do."""
    digest, lengths = reader.config.rules.digest, deal_lengths(reader.store)

    def left() -> int:
        stored = cache.lengths(reader.store, digest)
        return sum(stored.get(deal, 0) < length for deal, length in lengths.items())

    stale = remaining = left()
    while remaining:
        until_s, has_more = time.monotonic() + _COUNT_EVERY_S, True
        while has_more and time.monotonic() < until_s:
            has_more = step()
        progress(stale - (remaining := left()), stale)
        if not has_more:
            break
    return stale - remaining


def _readings(
    deal: str, entries: list[Entry], reader: Reader, done: Rederived, now_us: int
) -> Iterator[list[dict[str, Any]]]:
    if any(entry.type == "merge" for entry in entries):
        return  # The survivor has copies.
    for document in {
        it.data["document"] for it in entries if it.type == "document" and it.data["source"] == "transcript"
    }:
        stored = stored_call(document, entries)
        if stored and stored.meeting and stored.text and stored.is_outdated:
            try:
                events = read_again(stored, document, deal, reader.config)
                then = [*entries, *(to_entry(admit(dict(it), now_us)) for it in events)]
                yield events + adherence_of(deal, document, then, reader)
                done.calls += 1
            except (InvalidInput, TooLarge) as error:
                done.unread.append(f"{document} of {deal}: {error}")
