"""Under `pulse serve`, each poll is a `pulse sync` of its own, so that a long or failing one slows no request."""

import asyncio
import os
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from itertools import islice

from ledger.logs import log
from pulse.reading import Reader
from pulse.workspace import Workspace
from skills.services.settings import Polled

TICK_S = 0.25
# Any beyond these are found by the poll itself.
MAX_CUES = 1_000


class Poller:
    def __init__(self, workspace: Workspace, reader: Reader) -> None:
        self._reader = reader
        self._environment = os.environ | {"PULSE_HOME": str(workspace.home)}
        self._environment.pop("PULSE_URL", None)
        self._polled_s: dict[str, float] = {}
        self._cues: dict[str, set[str]] = {}

    def cue(self, name: str, ids: Collection[str]) -> None:
        waiting = self._cues.setdefault(name, set())
        waiting.update(islice((it for it in ids if it.isprintable() and len(it) <= 200), MAX_CUES - len(waiting)))

    async def run(self) -> None:
        """Connections of one kind take turns, so fifty calendars are one process."""
        running: dict[str, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as polls:
            while True:
                for kind, names in self._due().items():
                    if kind not in running or running[kind].done():
                        running[kind] = polls.create_task(self._sync(names))
                await asyncio.sleep(TICK_S)

    def _due(self) -> dict[str, list[str]]:
        due: dict[str, list[str]] = {}
        for it in self._reader.config.settings.connections:
            if isinstance(it, Polled):
                idle_s = time.monotonic() - self._polled_s.get(it.name, -float("inf"))
                if it.name in self._cues or idle_s >= it.every_minutes * 60:
                    due.setdefault(it.kind, []).append(it.name)
        return due

    async def _sync(self, names: list[str]) -> None:
        cues = [f"--cue={name}={it}" for name in names for it in self._cues.pop(name, ())]
        try:
            command = (sys.executable, "-m", "pulse", "sync", "--for-serve", *cues, *names)
            child = await asyncio.create_subprocess_exec(*command, env=self._environment)
            try:
                await child.wait()
            finally:
                with suppress(ProcessLookupError):
                    child.kill()  # A poll can stop anywhere, since its cursor follows its commits.
        except OSError as error:
            log.error("sync_not_started", cause=str(error))
        self._polled_s |= dict.fromkeys(names, time.monotonic())
