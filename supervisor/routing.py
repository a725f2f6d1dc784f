"""Which writer each event goes to."""

from collections.abc import Mapping

from actors.batches import Batch, Lane, Receipt
from ledger.errors import InvalidInput, Problem, PulseError, did_you_mean
from ledger.events import DEAL_STREAM, PARTITIONS, WORKSPACE_STREAM, Event, partition_of, stream_of
from supervisor.plan import slot_of

WORKSPACE_LANE: Lane = (WORKSPACE_STREAM, 0)
MAX_MERGE_HOPS = 50


def split(batch: Batch, slots: Mapping[str, int]) -> dict[Lane, Batch]:
    """`slots` gives the number of shards of each stream that has any."""
    lanes: dict[Lane, list[Event]] = {}
    for event in batch.events:
        stream = stream_of(event.type)
        if stream not in slots and stream != WORKSPACE_STREAM:
            raise _not_running(event, stream, slots)
        lane = (
            (stream, slot_of(partition_of(stream, event.scope), slots[stream])) if stream in slots else WORKSPACE_LANE
        )
        lanes.setdefault(lane, []).append(event)
    # The skills that read files are deal-health's.
    return {
        lane: batch._replace(events=events, skills=batch.skills if lane[0] == DEAL_STREAM else ())
        for lane, events in lanes.items()
    }


def onward(batch: Batch, receipt: Receipt, hops: int) -> list[Batch]:
    """To send in turn. A survivor learns first which gates have passed, or the evidence would pass them again."""
    if not receipt.onward:
        return []
    if hops >= MAX_MERGE_HOPS:
        raise PulseError(f"{receipt.onward[0].scope!r} is in a ring of merges, or a chain of over {MAX_MERGE_HOPS}.")
    stages = [[it for it in receipt.onward if (it.type == "merged") == first] for first in (True, False)]
    return [Batch(events, batch.author, batch.backfill, first_wins=True) for events in stages if events]


def _not_running(event: Event, stream: str, slots: Mapping[str, int]) -> InvalidInput:
    if stream in PARTITIONS:
        cause = "the deal agents are off in this workspace. Add deals to `agents` in pulse.yaml."
    else:
        hint = did_you_mean(stream, slots) or " Is the ring among the `agents` in pulse.yaml, or its brief in roles/?"
        cause = f"no agent named {stream!r} takes events here.{hint}"
    return InvalidInput([Problem(cause, field=f"type {event.type}")])
