"""Each system under test, in processes of its own and on a database of its own."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson

from benchmarks.peers.clients import post_until_taken
from tests.support.commands import Pulse, Served, wait_until
from tests.support.postgres import free_port


class OnPulse:
    def __init__(self, folder: Path, url: str) -> None:
        self.pulse = Pulse(folder, url, forks=False)

    @contextmanager
    def serving(self) -> Iterator[int]:
        with Served(self.pulse) as self._served:
            self.settle()
            yield int(self._served.url.rpartition(":")[2])

    def settle(self) -> None:
        """Until a standby waits, and what is written behind has been."""

        def is_settled() -> bool:
            time.sleep(0.5)
            writers = [*self._served.actors("active"), *self._served.actors("active", "coaching")]
            return bool(self._served.actors("standby")) and all(it["records_behind"] == 0 for it in writers)

        wait_until(is_settled, 1_800)
        self._writers = self._served.actors("active")

    def kill(self, partition: int) -> None:
        os.kill(next(it["pid"] for it in self._writers if partition in it["partitions"]), signal.SIGKILL)

    def replay(self) -> None:
        self.pulse.ok("verify")

    def records(self) -> dict[str, list[object]]:
        return {
            it["id"]: [it["record_hash"], sorted(name for name, gate in it["gates"].items() if gate["passed"])]
            for it in self.pulse.json("deals")
        }


class OnPeer:
    def __init__(self, name: str, url: str) -> None:
        self._command, self._port = [sys.executable, "-m", "benchmarks.peers.peer", name, url], free_port()

    @contextmanager
    def serving(self) -> Iterator[int]:
        self._start()
        try:
            self.settle()
            yield self._port
        finally:
            self._process.kill()
            self._process.wait()

    def settle(self) -> None:
        post_until_taken(self._port, b"")

    def kill(self, partition: int) -> None:
        """It is started again at once, which no process manager could better."""
        self._process.kill()
        self._process.wait()
        self._start()

    def replay(self) -> None:
        self._rebuilt = subprocess.run(self._command, stdout=subprocess.PIPE, check=True).stdout

    def records(self) -> dict[str, list[object]]:
        return orjson.loads(self._rebuilt)

    def _start(self) -> None:
        self._process = subprocess.Popen([*self._command, str(self._port)])
