"""Which writer each event goes to."""

from actors.batches import Batch
from ledger.events import DEAL_STREAM, STREAM_OF, Event, partition_of
from supervisor.plan import slot_of

WORKSPACE_LANE = -1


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
