"""Works through one destination's outbox rows, within its rate limit."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from actors.keeper import Keeper
from ledger import outbox
from ledger.logs import log
from ledger.outbox import Row
from skills.deliver.outcome import Outcome

MAX_ATTEMPTS = 16
FIRST_BACKOFF_S = 2
MAX_BACKOFF_S = 3_600
MAX_DRAIN_WAIT_S = 5


@dataclass(frozen=True)
class Destination:
    name: str
    send: Callable[[Row], Outcome]
    per_minute: float
    idempotent: bool  # It ignores a key that it has seen, so an uncertain try can be repeated.


def after_try(row: Row, outcome: Outcome, idempotent: bool, now_us: int) -> Row:
    row = row._replace(note=outcome.note)
    if outcome.result == "sent":
        return row._replace(state="sent")
    if outcome.result == "uncertain" and not idempotent:
        return row._replace(state="unknown")
    if outcome.result == "refused" or row.attempts >= MAX_ATTEMPTS:
        return row._replace(state="failed")
    wait_s = max(outcome.wait_s, min(MAX_BACKOFF_S, FIRST_BACKOFF_S * 2 ** (row.attempts - 1)))
    return row._replace(state="pending", due_us=now_us + int(wait_s * 1e6))


class Courier:
    def __init__(self, keeper: Keeper, destination: Destination) -> None:
        self._store, self._handle, self._destination = keeper.store, keeper.handle, destination
        self._gap_us = int(60e6 / destination.per_minute)
        self.free_us = self._handle.clock_us() + self._gap_us  # Its predecessor may have sent one just now.
        self._may_be_stranded = True
        self._unrecorded: Row | None = None

    def step(self) -> bool:
        """Makes at most one try, and returns whether it did. After Unavailable, call it again."""
        destination, clock_us = self._destination, self._handle.clock_us
        self._record()
        if self._may_be_stranded:
            outbox.recover(self._handle.holding(), destination.name, destination.idempotent)
            self._may_be_stranded = False
        if clock_us() < self.free_us or not (due := outbox.next_due(self._store, destination.name, clock_us())):
            return False
        self._may_be_stranded = True
        if row := outbox.claim(self._handle.holding(), due):
            began_us = clock_us()
            outcome = destination.send(row)
            self.free_us = max(began_us + self._gap_us, clock_us() + int(outcome.wait_s * 1e6))
            self._unrecorded = after_try(row, outcome, destination.idempotent, clock_us())
            if outcome.result != "sent":
                log.warning(
                    "not_delivered",
                    destination=destination.name,
                    key=row.key,
                    state=self._unrecorded.state,
                    cause=outcome.note,
                )
        self._may_be_stranded = False
        self._record()
        return True

    def drain(self) -> bool:
        """For a process that will not stay: tries each row that is due. Returns whether there was one."""
        self.free_us = 0
        tried = False
        while self.step():
            tried, wait_s = True, (self.free_us - self._handle.clock_us()) / 1e6
            if wait_s > MAX_DRAIN_WAIT_S or not outbox.next_due(self._store, self._destination.name, self.free_us):
                break
            time.sleep(max(wait_s, 0))
            self.free_us = 0
        return tried

    def _record(self) -> None:
        if self._unrecorded:
            outbox.settle(self._store, self._unrecorded)
            self._unrecorded = None
