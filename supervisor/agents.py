"""The supervisor and its shards as their callers see them."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from typing import Any

import ray
from ray.exceptions import ActorDiedError, RayError

from actors.batches import Batch, Lane, Receipt, Results, receipt_of, total
from ledger.errors import Fenced, Frozen, PulseError, Unavailable

ASK_S = 60
STATUS_S = 3
TRIES = 4
FROZEN_POLL_S = 0.1


class Superseded(Unavailable):
    """The supervisor has been ended for good, which is how a later run takes over."""


class Silent(Unavailable):
    """The supervisor is restarting, or hung."""


class _Lethal(Unavailable):
    """Two writers in a row died with these batches in hand."""


class Agents:
    def __init__(self, supervisor: Any) -> None:
        self._supervisor = supervisor
        self._writers: dict[Lane, tuple[str, Any]] = {}
        self._suspects: dict[Lane, tuple[str, bool]] = {}

    async def status(self) -> dict[str, Any]:
        status: dict[str, Any] = await self._ask(self._supervisor.status.remote(), STATUS_S)
        return status

    async def reload(self, texts: Mapping[str, str]) -> None:
        self._writers.clear()
        await self._ask(self._supervisor.reload.remote(dict(texts)))

    async def resume(self) -> None:
        await self._ask(self._supervisor.resume.remote())

    async def kill(self, pid: int) -> bool:
        """False if that is no writer, or an earlier failover is not over."""
        return bool(await self._ask(self._supervisor.kill.remote(pid), STATUS_S))

    def restart_supervisor(self) -> None:
        ray.kill(self._supervisor, no_restart=False)

    async def to_workspace(self, batches: Sequence[Batch]) -> Results:
        results: Results = await self._ask(self._supervisor.submit.remote(batches))
        return results

    async def to_shard(self, lane: Lane, batches: Sequence[Batch]) -> Results:
        until_s = time.monotonic() + ASK_S
        while True:
            try:
                return await self._send(lane, batches)
            except _Lethal:
                return [await self._one_by_one(lane, batch) for batch in batches]
            except Frozen:  # A rotation takes a few seconds, and its senders only wait.
                if time.monotonic() > until_s:
                    raise
                await asyncio.sleep(FROZEN_POLL_S)

    async def _one_by_one(self, lane: Lane, batch: Batch) -> Receipt | PulseError:
        """Finds the event that kills writers, and has it set aside unhandled."""
        (checked,) = await self._send(lane, [batch._replace(dry_run=True)])
        if batch.dry_run or isinstance(checked, PulseError) or checked.conflicts:
            return checked
        receipts = []
        for event in sorted(batch.events):
            alone = batch._replace(events=[event])
            try:
                receipts.append(receipt_of(await self._send(lane, [alone])))
            except _Lethal:
                receipts.append(receipt_of(await self._send(lane, [alone._replace(lethal=True)])))
        return total(receipts)

    async def _send(self, lane: Lane, batches: Sequence[Batch]) -> Results:
        """Sends again to the successor of a writer that fails. What the first one did commit counts as duplicates."""
        deaths = 0
        for _ in range(TRIES):
            was_known = lane in self._writers
            name, writer = await self._writer(lane)
            try:
                # No time limit: the supervisor ends a writer that hangs, and that fails this call.
                answer: Results | Unavailable = await writer.submit.remote(batches)
            except RayError:
                self._writers.pop(lane, None)
                self._suspects[lane] = (name, True)
                deaths += 1
                if deaths == 2:
                    raise _Lethal("Writers keep failing on these deals. Send again.") from None
                continue
            if not isinstance(answer, Unavailable):
                return answer
            self._writers.pop(lane, None)  # It may have been given other partitions.
            if isinstance(answer, Fenced):
                self._suspects[lane] = (name, False)
            elif not was_known:
                raise answer
        raise Unavailable("Another writer keeps taking these deals over. Send again.")

    async def _writer(self, lane: Lane) -> tuple[str, Any]:
        if lane not in self._writers:
            failed, crashed = self._suspects.pop(lane, (None, False))
            self._writers[lane] = await self._ask(self._supervisor.writer_of.remote(lane, failed, crashed))
        return self._writers[lane]

    async def _ask(self, call: Any, limit_s: float = ASK_S) -> Any:
        try:
            answer = await asyncio.wait_for(call, limit_s)
        except ActorDiedError:
            raise Superseded("A later `pulse serve` has taken over. Send again, to that one.") from None
        except (RayError, TimeoutError):
            raise Silent("The supervisor is not answering. Try again shortly.") from None
        if isinstance(answer, PulseError):
            raise answer
        return answer
