"""Which writer each event goes to."""

from actors.batches import Batch, Receipt
from ledger.errors import PulseError
from ledger.events import DEAL_STREAM, STREAM_OF, Event, partition_of
from supervisor.plan import slot_of

WORKSPACE_LANE = -1
MAX_MERGE_HOPS = 50


def split(batch: Batch, slots: int) -> dict[int, Batch]:
    """A lane is a shard's slot, or the workspace's."""
    lanes: dict[int, list[Event]] = {}
    for event in batch.events:
        on_deal = STREAM_OF[event.type] == DEAL_STREAM
        lane = slot_of(partition_of(DEAL_STREAM, event.scope), slots) if on_deal else WORKSPACE_LANE
        lanes.setdefault(lane, []).append(event)
    # The skills that read files are deal-health's.
    return {
        lane: batch._replace(events=events, skills=() if lane == WORKSPACE_LANE else batch.skills)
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
