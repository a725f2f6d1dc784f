"""Asks the supervisor and the ledger how things stand, and answers even when they do not."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from ledger import tallies
from ledger.errors import Unavailable
from ledger.times import now_us
from pulse.ingest.inbox import InboxCount
from pulse.monitoring.history import SAMPLE_S, Followers, History
from pulse.monitoring.metrics import Metrics
from pulse.reloading import Minder
from pulse.status import NOT_SERVING, of_ledger, unread

LEDGER_S = 5
T = TypeVar("T")


class Monitor:
    def __init__(self, minder: Minder, may_kill: bool = False) -> None:
        self.minder, self.may_kill = minder, may_kill
        self.metrics, self.history = Metrics(), History()
        self._followers, self._inbox = Followers(), InboxCount(minder.reader.store)
        self._overdue: asyncio.Future[Any] | None = None
        minder.router.meter = self._committed

    async def status(self) -> dict[str, Any]:
        supervisor, ledger = await asyncio.gather(self._of_supervisor(), self._of_ledger())
        lags, queues = self._followers.lags(ledger["streams"]), self.minder.router.depths()
        own = {"refused_edit": self.minder.refused_edit, "queues": queues, "follower_lag": lags}
        return {"serving": True, **supervisor, **own, **ledger}

    async def read(self, reading: Callable[[], T]) -> T:
        """A database that hangs is Unavailable too. Until that read ends no other begins, so threads cannot pile up."""
        if not self._overdue or self._overdue.done():
            running = asyncio.ensure_future(asyncio.to_thread(reading))
            running.add_done_callback(lambda it: it.cancelled() or it.exception())  # Nobody may be waiting by then.
            if (await asyncio.wait([running], timeout=LEDGER_S))[0]:
                return running.result()
            self._overdue = running
        raise Unavailable(f"The ledger has not answered a query in {LEDGER_S} s.")

    async def run(self) -> None:
        while True:
            await self.sample()
            await asyncio.sleep(SAMPLE_S)

    async def sample(self) -> None:
        await self._of_supervisor()
        try:
            lengths = await self.read(lambda: tallies.stream_lengths(self.minder.reader.store))
        except Unavailable:
            lengths = {}
        lag = max((it["events"] for it in self._followers.lags(lengths)), default=None)
        depth = sum(self.minder.router.depths().values())
        self.history.sample(now_us(), sum(lengths.values()) if lengths else None, depth, lag)

    async def _of_supervisor(self) -> dict[str, Any]:
        try:
            said = await self.minder.agents.status()
        except Unavailable as error:
            return NOT_SERVING | {"escalation": None, "database_trouble": None, "supervisor_trouble": str(error)}
        self._followers.hear(said)
        return said | {"supervisor_trouble": None}

    async def _of_ledger(self) -> dict[str, Any]:
        try:
            return await self.read(lambda: of_ledger(self.minder.reader, self._inbox, now_us()))
        except Unavailable as error:
            return unread(self.minder.reader, str(error))

    def _committed(self, stream: str, seconds: float, depth: int) -> None:
        self.metrics.commit_seconds(stream).observe(seconds)
        self.history.committed(seconds, depth)
