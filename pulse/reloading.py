"""What the web process keeps an eye on: the workspace's files, and the supervisor."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from actors.batches import Batch, Receipt
from actors.changes import successor
from actors.config import Config, recorded_texts
from ledger.errors import PulseError, Unavailable
from ledger.logs import log
from pulse.reading import Reader
from pulse.workspace import Workspace
from supervisor.agents import Agents, Silent, Superseded
from supervisor.router import Router

WATCH_S = 0.5
# Files must have stood still this long, so that an edit over several of them is taken as one.
SETTLE_S = 1


class Minder:
    def __init__(self, workspace: Workspace, reader: Reader, agents: Agents) -> None:
        self.reader, self.agents = reader, agents
        self.router = Router(agents, reader.config.slots)
        self.refused_edit: str | None = None
        self.workspace = workspace
        self._reloading = asyncio.Lock()

    async def reload(self) -> None:
        """A bad edit raises, and changes nothing."""
        async with self._reloading:
            try:
                config = await asyncio.to_thread(self._edited)
                if config.digest != self.reader.config.digest:
                    await self._put_in_force(config)
                    log.info("reloaded", config=config.digest)
            except Unavailable:
                raise
            except (PulseError, OSError) as error:
                self.refused_edit = str(error)
                log.error("edit_refused", cause=self.refused_edit)
                raise error if isinstance(error, PulseError) else PulseError(str(error)) from None
            self.refused_edit = None

    async def watch_files(self) -> None:
        handled = None
        while True:
            before = self.workspace.stamps()
            await asyncio.sleep(SETTLE_S)
            if handled != before == self.workspace.stamps():
                try:
                    await self.reload()
                except Unavailable:
                    continue
                except PulseError:  # Logged, and shown by `pulse status` until the next edit.
                    pass
                handled = before

    async def watch_supervisor(self, stop: Callable[[], None]) -> None:
        silent_s = 0.0
        while True:
            asked_s = time.monotonic()
            try:
                status = await self.agents.status()
            except Superseded:
                log.info("superseded", by="a later `pulse serve` on the same ledger")
                return stop()
            except Silent:
                silent_s += min(time.monotonic() - asked_s, 5)
                # Starting a process may take longer than answering, so it is given more time than a shard.
                if silent_s > self.reader.config.settings.supervision.hung_after_s + 10:
                    log.warning("supervisor_hung")
                    self.agents.restart_supervisor()
                    silent_s = 0
            else:
                silent_s = 0
                # A restore, or a reload whose answer was lost, can leave the ledger under other files than these.
                if status["config"] not in (None, self.reader.config.digest) and not self._reloading.locked():
                    with suppress(PulseError):
                        async with self._reloading:
                            await self._put_in_force(Config(await asyncio.to_thread(self._in_force)))
                        await self.reload()
            await asyncio.sleep(WATCH_S)

    def _in_force(self) -> Mapping[str, str]:
        return recorded_texts(self.reader.store) or self.reader.config.texts

    def _edited(self) -> Config:
        in_force = self._in_force()
        return successor(self.workspace.config(in_force), in_force)

    async def _put_in_force(self, config: Config) -> None:
        async with self.router.paused():
            await self.agents.reload(config.texts)
            self.router.resize(config.slots)
            self.reader.config = config


class ThroughRouter:
    """For a thread beside the web server's loop."""

    def __init__(self, minder: Minder, author: str) -> None:
        self._router, self._author, self._loop = minder.router, author, asyncio.get_running_loop()

    def send(self, batch: Batch) -> Receipt:
        sending = self._router.send(batch._replace(author=self._author))
        return asyncio.run_coroutine_threadsafe(sending, self._loop).result()
