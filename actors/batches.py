"""What is sent to a writer, and what it answers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ledger.errors import PulseError
from ledger.events import Event

Lane = tuple[str, int]  # One writer's place: a stream, and a slot among its shards.


class Batch(NamedTuple):
    """Written in one commit, or refused whole."""

    events: Sequence[Event]
    author: str
    backfill: bool = False
    skills: Sequence[str] = ()  # Those that produced the events.
    dry_run: bool = False
    lethal: bool = False  # Handling these has killed writers, so they go straight to the dead letters.
    first_wins: bool = False  # A key that is taken counts as a duplicate, whatever its content.


class Receipt(NamedTuple):
    accepted: int = 0
    duplicates: int = 0
    # The scope and key of each event whose key is taken by other content. If there are any, nothing was written.
    conflicts: Sequence[tuple[str, str]] = ()
    dead_letters: int = 0
    onward: Sequence[Event] = ()  # For other deals, which these were merged into. No answer is due before they land.

    def counts(self) -> dict[str, int]:
        set_aside = {"dead_letters": self.dead_letters} if self.dead_letters else {}
        return {"accepted": self.accepted, "duplicates": self.duplicates, **set_aside}


Results = list[Receipt | PulseError]


def total(receipts: Sequence[Receipt]) -> Receipt:
    return Receipt(
        sum(receipt.accepted for receipt in receipts),
        sum(receipt.duplicates for receipt in receipts),
        [conflict for receipt in receipts for conflict in receipt.conflicts],
        sum(receipt.dead_letters for receipt in receipts),
        tuple(event for receipt in receipts for event in receipt.onward),
    )


def receipt_of(results: Results) -> Receipt:
    """For a caller that submitted one batch."""
    if isinstance(results[0], PulseError):
        raise results[0]
    return results[0]


def keys_by_scope(batches: Iterable[Batch]) -> dict[str, list[str]]:
    keys = defaultdict(list)
    for batch in batches:
        for event in batch.events:
            keys[event.scope].append(event.key)
    return keys
