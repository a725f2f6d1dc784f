"""Writes what was read: all of it is checked, for conflicts too, before any of it is written."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from actors.batches import Batch, Receipt, total
from actors.people import OPERATOR as OPERATOR
from actors.shard import MAX_EVENTS_A_DEAL
from ledger.errors import Conflict, InvalidInput, Problem, PulseError, TooLarge
from ledger.events import DEAL_STREAM, Event, stream_of
from pulse.writing import Sender
from skills.files.event_lines import Line, Reading, conflict

EVENTS_A_CHUNK = 5_000
CHARS_A_CHUNK = 8_000_000


@dataclass(frozen=True)
class Loaded:
    accepted: int
    duplicates: int
    skipped: list[Problem]


def load(
    reading: Reading,
    destination: Sender,
    *,
    skills: Sequence[str] = (),
    backfill: bool = False,
    skip_invalid: bool = False,
    progress: Callable[[int, int], None] = lambda done, of: None,
) -> Loaded:
    lines, clashes = _without_clashes(reading.lines)
    if (reading.problems or clashes) and not skip_invalid:
        raise InvalidInput([*reading.problems, *clashes])
    chunks = [
        Batch(chunk, OPERATOR, is_history, skills)
        for is_history in (True, False)
        for chunk in _chunks(sorted(line.event for line in lines if (backfill or line.is_history) == is_history))
    ]
    if len(chunks) > 1 or skip_invalid:
        checked = total([destination.send(chunk._replace(dry_run=True)) for chunk in chunks])
        if taken := set(checked.conflicts):
            clashes += _conflicts(lines, checked)
            if not skip_invalid:
                raise Conflict(clashes)
            chunks = [
                chunk._replace(events=[it for it in chunk.events if (it.scope, it.key) not in taken])
                for chunk in chunks
            ]
    receipts = []
    for number, chunk in enumerate(chunks, 1):
        receipts.append(destination.send(chunk))
        if receipts[-1].conflicts:
            raise Conflict(_conflicts(lines, receipts[-1]))
        progress(number, len(chunks))
    written = total(receipts)
    if written.dead_letters:
        raise PulseError(
            f"Pulse could not handle {written.dead_letters:,} of the events, and has set them aside: see "
            f"`pulse dead-letters`. The rest are stored, of which {written.accepted:,} were new."
        )
    return Loaded(written.accepted, written.duplicates + reading.unchanged, [*reading.problems, *clashes])


def _without_clashes(lines: Sequence[Line]) -> tuple[list[Line], list[Problem]]:
    """Finds what no single chunk would show. Of two events with one key, the first is kept."""
    first: dict[tuple[str, str, str], Event] = {}
    kept, clashes = [], []
    for line in lines:
        event = line.event
        if first.setdefault((stream_of(event.type), event.scope, event.key), event).body == event.body:
            kept.append(line)
        else:
            clashes.append(conflict(line))
    for deal, count in Counter(scope for stream, scope, _ in first if stream == DEAL_STREAM).most_common(1):
        if count > MAX_EVENTS_A_DEAL:
            raise TooLarge(f"{deal!r} has {count:,} events here, and the limit for one deal is {MAX_EVENTS_A_DEAL:,}.")
    return kept, clashes


def _conflicts(lines: Sequence[Line], receipt: Receipt) -> list[Problem]:
    taken = set(receipt.conflicts)
    return [conflict(line) for line in lines if (line.event.scope, line.event.key) in taken]


def _chunks(events: Sequence[Event]) -> Iterator[list[Event]]:
    """A deal's events of one moment stay together, so a call is stored whole or not at all."""
    chunk: list[Event] = []
    chars = 0
    for event in events:
        if (len(chunk) >= EVENTS_A_CHUNK or chars >= CHARS_A_CHUNK) and event[:2] != chunk[-1][:2]:
            yield chunk
            chunk, chars = [], 0
        chunk.append(event)
        chars += len(event.body)
    if chunk:
        yield chunk
