"""Carries requests to their writers. Those that arrive together share a commit."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial

from actors.batches import Batch, Lane, Receipt, Results, total
from supervisor.agents import Agents
from supervisor.routing import WORKSPACE_LANE, onward, split

EVENTS_A_COMMIT = 10_000
# Told of each commit: its stream, how long its writer took to answer, and all the events then waiting.
Meter = Callable[[str, float, int], None]


class Queue:
    """One call to its writer at a time, which keeps order. What comes meanwhile goes in the next."""

    def __init__(self, send: Callable[[Sequence[Batch]], Awaitable[Results]], timed: Callable[[float], None]) -> None:
        self.depth = 0  # Events that wait, or are with the writer.
        self._send, self._timed = send, timed
        self._waiting: list[tuple[Batch, asyncio.Future[Receipt]]] = []
        self._draining: asyncio.Task[None] | None = None

    def submit(self, batch: Batch) -> asyncio.Future[Receipt]:
        answer: asyncio.Future[Receipt] = asyncio.get_running_loop().create_future()
        self._waiting.append((batch, answer))
        self.depth += len(batch.events)
        if not self._draining or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return answer

    async def _drain(self) -> None:
        while self._waiting:
            count = events = 0
            while count < len(self._waiting) and events < EVENTS_A_COMMIT:
                events += len(self._waiting[count][0].events)
                count += 1
            group, self._waiting = self._waiting[:count], self._waiting[count:]
            results: Sequence[Receipt | Exception]
            began_s = time.monotonic()
            try:
                results = await self._send([batch for batch, _ in group])
            except Exception as error:
                results = [error] * count
            if not all(batch.dry_run for batch, _ in group):
                self._timed(time.monotonic() - began_s)
            self.depth -= events
            for (_, answer), result in zip(group, results, strict=True):
                if answer.cancelled():
                    continue
                if isinstance(result, Exception):
                    answer.set_exception(result)
                else:
                    answer.set_result(result)


class Router:
    def __init__(self, agents: Agents, slots: Mapping[str, int]) -> None:
        self.meter: Meter = lambda stream, seconds, depth: None
        self._agents = agents
        self._in_flight: list[tuple[set[tuple[str, str]], asyncio.Event]] = []
        self._pause: asyncio.Event | None = None
        self.resize(slots)

    def resize(self, slots: Mapping[str, int]) -> None:
        """Only while paused."""
        self._slots = slots
        lanes = [(stream, slot) for stream, count in slots.items() for slot in range(count)]
        self._lanes = {lane: Queue(partial(self._agents.to_shard, lane), partial(self._timed, lane)) for lane in lanes}
        self._lanes[WORKSPACE_LANE] = Queue(self._agents.to_workspace, partial(self._timed, WORKSPACE_LANE))

    def depths(self) -> dict[str, int]:
        """By stream."""
        depths: dict[str, int] = {}
        for (stream, _), queue in self._lanes.items():
            depths[stream] = depths.get(stream, 0) + queue.depth
        return depths

    def _timed(self, lane: Lane, seconds: float) -> None:
        self.meter(lane[0], seconds, sum(it.depth for it in self._lanes.values()))

    @asynccontextmanager
    async def paused(self) -> AsyncIterator[None]:
        """Requests under way finish first, and new ones wait."""
        self._pause = pause = asyncio.Event()
        try:
            while self._in_flight:
                await self._in_flight[0][1].wait()
            yield
        finally:
            self._pause = None
            pause.set()

    async def send(self, batch: Batch, hops: int = 0) -> Receipt:
        receipt = await self._send(batch)
        for following in onward(batch, receipt, hops):
            await self.send(following, hops + 1)
        return receipt

    async def _send(self, batch: Batch) -> Receipt:
        """A batch for several writers is checked by all of them before any writes."""
        keys = {event[1:3] for event in batch.events}
        # Another request with one of these keys could land between that check and the write, so it waits its turn.
        while rival := self._pause or next(
            (done for taken, done in self._in_flight if not keys.isdisjoint(taken)), None
        ):
            await rival.wait()
        parts = split(batch, self._slots)
        claim = (keys, asyncio.Event())
        self._in_flight.append(claim)
        try:
            if len(parts) > 1 and not batch.dry_run:
                checked = await self._all({lane: part._replace(dry_run=True) for lane, part in parts.items()})
                if checked.conflicts:
                    return checked
            return await self._all(parts)
        finally:
            self._in_flight.remove(claim)
            claim[1].set()

    async def _all(self, parts: dict[Lane, Batch]) -> Receipt:
        answers = [self._lanes[lane].submit(part) for lane, part in parts.items()]
        results = await asyncio.gather(*answers, return_exceptions=True)  # Every lane ends before the claim does.
        for result in results:
            if isinstance(result, BaseException):
                raise result
        return total([result for result in results if isinstance(result, Receipt)])
