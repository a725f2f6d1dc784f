"""The supervisor and its shards as the web process sees them, from launch to shutdown."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import ray
from ray.exceptions import RayError

from actors.config import Config
from actors.writer import Batch, Receipt
from ledger.errors import Fenced, PulseError, Unavailable
from supervisor.actor import Supervisor

NAME = "supervisor"
START_S = 120
CALL_S = 90
TRIES = 3
Results = list[Receipt | PulseError]


class Agents:
    def __init__(self, supervisor: Any, slots: int) -> None:
        self.slots = slots
        self._supervisor = supervisor
        self._writers: dict[int, tuple[str, Any]] = {}

    async def status(self) -> dict[str, Any]:
        try:
            status: dict[str, Any] = await asyncio.wait_for(self._supervisor.status.remote(), 10)
        except (RayError, TimeoutError):
            raise Unavailable("The supervisor is not answering. Try again shortly.") from None
        return status

    async def to_workspace(self, batches: Sequence[Batch]) -> Results:
        try:
            return _unwrap(await asyncio.wait_for(self._supervisor.submit.remote(batches), CALL_S))
        except (RayError, TimeoutError):
            raise Unavailable("The supervisor is not answering. Send again.") from None

    async def to_shard(self, slot: int, batches: Sequence[Batch]) -> Results:
        """Sends again to the successor of a writer that fails. What the first one did commit counts as duplicates."""
        failed = None
        for _ in range(TRIES):
            name, writer = await self._writer(slot, failed)
            try:
                return _unwrap(await asyncio.wait_for(writer.submit.remote(batches), CALL_S))
            except (RayError, Fenced, TimeoutError):
                failed = name
        raise Unavailable(f"{TRIES} writers in a row failed on these events. Send again.")

    async def _writer(self, slot: int, failed: str | None) -> tuple[str, Any]:
        if failed or slot not in self._writers:
            self._writers.pop(slot, None)
            with suppress(RayError, TimeoutError):
                if found := await asyncio.wait_for(self._supervisor.writer_of.remote(slot, failed), CALL_S):
                    self._writers[slot] = found
        if slot not in self._writers:
            raise Unavailable("Some deals have no writer at the moment. Send again.")
        return self._writers[slot]


@contextmanager
def launch(url: str, config: Config, readable_logs: bool) -> Iterator[Agents]:
    """Returns once every partition has a writer."""
    _end_actors()  # Any that a killed `serve` left on a shared cluster would be running old code and rules.
    try:
        options = {"name": NAME, "lifetime": "detached", "num_cpus": 0, "max_restarts": -1, "max_task_retries": -1}
        slots = config.settings.shards
        # One thread for each slot that may be waiting for a writer, and some to spare.
        actor: Any = ray.remote(Supervisor).options(**options, max_concurrency=slots + 8)
        supervisor = actor.remote(url, dict(config.texts), readable_logs)
        deadline_s = time.monotonic() + START_S
        try:
            while not ray.get(supervisor.status.remote(), timeout=START_S)["ready"]:
                if time.monotonic() > deadline_s:
                    raise PulseError(f"The shards did not start within {START_S} s. The log above says why.")
                time.sleep(0.05)
        except RayError as error:
            raise PulseError(f"The supervisor did not start: {str(error).strip().splitlines()[-1]}") from None
        yield Agents(supervisor, slots)
    finally:
        _end_actors()


def _end_actors() -> None:
    """The supervisor goes first, or it would replace the others."""
    with suppress(ValueError):
        ray.kill(ray.get_actor(NAME))
    for name in ray.util.list_named_actors():
        with suppress(ValueError):
            ray.kill(ray.get_actor(str(name)))


def _unwrap(answer: Results | Unavailable) -> Results:
    if isinstance(answer, Unavailable):
        raise answer
    return answer
