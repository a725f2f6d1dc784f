"""How a command reaches the writer: through the running `serve`, or else by hosting the shard itself."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Protocol

import structlog
from filelock import FileLock, Timeout

from actors.config import Config
from actors.deal_health import ROLE
from actors.keeper import Keeper
from actors.shard import Shard
from actors.writer import Batch, Receipt, receipt_of, total
from ledger.events import DEAL_STREAM, PARTITIONS
from ledger.store import Store
from ledger.times import now_us
from pulse.reading import Reader
from pulse.workspace import Workspace
from supervisor.routing import WORKSPACE_LANE, split

if TYPE_CHECKING:
    from pulse.client import Client

SERVING = "serve.json"
log = structlog.get_logger()


class Destination(Protocol):
    def send(self, batch: Batch) -> Receipt: ...


class Host:
    """The shard of `serve`, in this process, holding every partition."""

    def __init__(self, store: Store, config: Config) -> None:
        self.keeper = Keeper(store, config, now_us)
        self.shard = Shard(store, config.rules, config.briefs[ROLE], range(PARTITIONS[DEAL_STREAM]), now_us)
        self.has_new_export = False

    def send(self, batch: Batch) -> Receipt:
        parts = split(batch, 1)
        if len(parts) > 1 and not batch.dry_run and (checked := self.send(batch._replace(dry_run=True))).conflicts:
            return checked
        self.has_new_export |= not batch.dry_run and any(event.type == "crm_export" for event in batch.events)
        writers = {lane: self.keeper if lane == WORKSPACE_LANE else self.shard for lane in parts}
        return total([receipt_of(writers[lane].submit([part])) for lane, part in parts.items()])

    def finish(self) -> None:
        while self.shard.save_some_records():
            pass
        if self.has_new_export:  # With nothing serving there is no daily pass.
            self.keeper.measure_stages()


@contextmanager
def turn_to_write(workspace: Workspace) -> Iterator["Client | None"]:
    """Yields a client of the running `serve`, or None while this process is the workspace's only writer."""
    workspace.create()
    lock = FileLock(workspace.home / "writer.lock", mode=0o600)
    started_s, told = time.monotonic(), False
    while True:
        try:
            lock.acquire(timeout=0.05)
            break
        except Timeout:
            if client := _client(workspace):
                yield client
                return
        if not told and time.monotonic() - started_s > 2:
            log.info("waiting for another command that is writing to this workspace")
            told = True
    try:
        (workspace.home / SERVING).unlink(missing_ok=True)  # Left by a `serve` that was killed.
        yield None
    finally:
        lock.release()


def running_serve(workspace: Workspace) -> "Client | None":
    if not (workspace.home / SERVING).exists():
        return None
    try:
        with FileLock(workspace.home / "writer.lock", mode=0o600, timeout=0):
            return None
    except Timeout:
        return _client(workspace)


@contextmanager
def writing(workspace: Workspace) -> Iterator[tuple[Reader, Destination]]:
    with turn_to_write(workspace) as client:
        if client:
            yield Reader.of(workspace), client
            return
        config = workspace.config()
        _ = config.briefs  # A bad edit is refused before anything is opened.
        store = Store(workspace.url)
        try:
            host = Host(store, config)
            yield Reader(store, config), host
            host.finish()
        finally:
            store.close()


def _client(workspace: Workspace) -> "Client | None":
    from pulse.client import Client  # Only commands that find a server pay for importing httpx.

    try:
        return Client(**json.loads((workspace.home / SERVING).read_text()))
    except FileNotFoundError:
        return None
