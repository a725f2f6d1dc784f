"""What runs inside a Ray actor: a warm standby, until it is told to take a share of the deals."""

import gc
import os
import time
from collections.abc import Sequence
from typing import NamedTuple

import structlog

from actors.config import Config, recorded_texts
from actors.deal_health import ROLE
from actors.shard import Shard
from actors.writer import Batch, Receipt
from ledger.errors import PulseError, Unavailable
from ledger.logs import configure_logs
from ledger.store import Store
from ledger.times import now_us

# Records are written behind only in a lull, so that they never delay an acknowledgement by much.
LULL_S = 0.2
log = structlog.get_logger()


class Report(NamedTuple):
    pid: int
    slot: int | None = None
    epoch: int | None = None
    partitions: Sequence[int] = ()
    has_chores: bool = False


class Shell:
    def __init__(self, url: str, readable_logs: bool) -> None:
        configure_logs(readable_logs)
        self._store = Store(url)
        self._config = Config(recorded_texts(self._store) or {})
        self._brief = self._config.briefs[ROLE]  # Compiled now, so that a takeover has nothing slow left to do.
        self._shard: Shard | None = None
        self._slot: int | None = None
        self._last_write_s = 0.0
        # The deals in memory are long-lived, and scanning them for cycles is wasted time.
        gc.freeze()
        gc.set_threshold(100_000, 50, 100)

    def take(self, slot: int, partitions: Sequence[int]) -> Report:
        """Each deal is replayed when it is first touched."""
        self._shard = Shard(self._store, self._config.rules, self._brief, partitions, now_us)
        self._slot = slot
        return self._report()

    def submit(self, batches: Sequence[Batch]) -> list[Receipt | PulseError] | Unavailable:
        try:
            return self._shard.submit(batches) if self._shard else Unavailable("This actor is a standby.")
        except Unavailable as error:
            return error
        finally:
            self._last_write_s = time.monotonic()

    def tick(self) -> Report:
        if not self._shard or time.monotonic() - self._last_write_s < LULL_S:
            return self._report()
        try:
            return self._report()._replace(has_chores=self._shard.save_some_records())
        except Unavailable as error:
            log.warning("records_not_saved", cause=str(error))  # Readers replay those deals instead.
            return self._report()

    def _report(self) -> Report:
        if not self._shard:
            return Report(os.getpid())
        return Report(os.getpid(), self._slot, self._shard.handle.epoch, self._shard.handle.partitions)
