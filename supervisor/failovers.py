"""Times each lane from the loss of its writer until a successor holds the leases."""

from collections import deque
from collections.abc import Collection
from typing import Any, NamedTuple

from actors.batches import Lane
from ledger.events import RESERVED, Event, make_event

FAILOVER = "failover"
# While the ledger cannot be written, this many wait for it.
_UNRECORDED = 1_000


class Loss(NamedTuple):
    lane: Lane
    role: str
    pid: int | None
    cause: str
    at_us: int
    at_s: float  # The same moment on the monotonic clock, which measures the duration.


class Failovers:
    def __init__(self, run: str) -> None:
        self.count = 0
        self.open: list[Loss] = []
        self.unrecorded: deque[Event] = deque(maxlen=_UNRECORDED)
        self._run = run

    def lost(self, loss: Loss) -> None:
        self.count += 1
        self.open = [*self.open, loss]

    def taken(self, lane: Lane, pid: int, epoch: int | None, now_s: float) -> None:
        for loss in (it for it in self.open if it.lane == lane):
            data = {**described(loss, now_s), "run": self._run, "successor_pid": pid, "epoch": epoch}
            key = f"{RESERVED}{self._run}:{loss.pid}:{loss.at_us}"
            self.unrecorded.append(make_event(FAILOVER, key, loss.at_us, {"source": f"{RESERVED}{FAILOVER}", **data}))
        self.open = [it for it in self.open if it.lane != lane]

    def keep_to(self, lanes: Collection[Lane]) -> None:
        """A lane that a reload has taken away waits for nobody."""
        self.open = [it for it in self.open if it.lane in lanes]


def described(loss: Loss, now_s: float) -> dict[str, Any]:
    said = {"role": loss.role, "slot": loss.lane[1], "pid": loss.pid, "cause": loss.cause}
    return said | {"duration_s": round(now_s - loss.at_s, 4)}
