"""How a command reaches the writer: through the running `serve`, or else by hosting the shard itself."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from typing import TYPE_CHECKING, Protocol

from filelock import FileLock, Timeout

from actors.agents.errand import run_errand
from actors.agents.runner import Order
from actors.agents.runs import Run
from actors.agents.seat import Seat
from actors.batches import Batch, Receipt, receipt_of, total
from actors.coaching.shard import CoachShard
from actors.config import Config
from actors.jobs import measure_stages
from actors.keeper import Keeper
from actors.shard import Shard
from ledger import outbox
from ledger.errors import PulseError
from ledger.events import COACHING_STREAM, DEAL_STREAM, PARTITIONS, WORKSPACE_STREAM
from ledger.logs import log
from ledger.store import Store, serving_run
from ledger.times import now_us
from pulse.reading import Reader
from pulse.workspace import Workspace
from supervisor.courier import Courier
from supervisor.effects import agents_destinations
from supervisor.routing import onward, split

if TYPE_CHECKING:
    from pulse.client import Client

SERVING = "serve.json"
_EVER_US = 2**62
_LEFT_WAITING = (
    "not everything has gone out. The rest waits in `pulse outbox` for `pulse serve`, or a command that writes"
)


class Sender(Protocol):
    def send(self, batch: Batch) -> Receipt: ...


class Destination(Sender, Protocol):
    def reload(self) -> None: ...

    def catch_up(self) -> None:
        """Has coaching look at every rep, and not only at those with news."""

    def record_builder(self) -> Callable[[], bool]:
        """A step of rebuilding stale records, which returns whether there is more to do."""


class Host:
    """The shards of `serve`, in this process, holding every partition."""

    def __init__(self, store: Store, config: Config, clock_us: Callable[[], int] = now_us) -> None:
        self.keeper = Keeper(store, config, clock_us)
        self.reload()
        self.shard = Shard(store, config, range(PARTITIONS[DEAL_STREAM]), clock_us)
        self.shard.board.is_thorough = False
        self.coach = CoachShard(store, config, range(PARTITIONS[COACHING_STREAM]), clock_us)
        self.seats = {role: Seat(store, config, role, clock_us) for role in config.peers}
        self.has_new_export = False

    def send(self, batch: Batch, hops: int = 0) -> Receipt:
        parts = split(batch, dict.fromkeys(self.keeper.config.slots, 1))
        if len(parts) > 1 and not batch.dry_run and (checked := self.send(batch._replace(dry_run=True))).conflicts:
            return checked
        self.has_new_export |= not batch.dry_run and any(event.type == "crm_export" for event in batch.events)
        submit = {
            WORKSPACE_STREAM: self.keeper.submit,
            DEAL_STREAM: self.shard.submit,
            COACHING_STREAM: self.coach.submit,
            **{role: seat.submit for role, seat in self.seats.items()},
        }
        receipt = total([receipt_of(submit[stream]([part])) for (stream, _), part in parts.items()])
        for following in onward(batch, receipt, hops):
            self.send(following, hops + 1)
        return receipt

    def reload(self) -> None:
        self.keeper.put_in_force()

    def catch_up(self) -> None:
        self.coach.backlog = self.coach.stale_records()

    def record_builder(self) -> Callable[[], bool]:
        self.shard.backlog, self.shard.board.is_thorough = self.shard.stale_records(), True
        return self.shard.do_some_chores

    def finish(self) -> None:
        while self.shard.do_some_chores() or self.coach.do_some_chores():
            pass
        if self.has_new_export:  # With nothing serving, no trigger fires.
            measure_stages(self.keeper)
        if self.keeper.config.agents:
            self.settle_agents()

    def settle_agents(self) -> None:
        """Until none has anything to hear, and no spawn or effect is due."""
        keeper = self.keeper

        def spawn(role: str, order: Order) -> Run:
            keeper.require("spawn", role)
            return run_errand(keeper.store, keeper.config, role, order, self.send, keeper.handle.clock_us)

        destinations = agents_destinations(keeper, spawn)
        couriers = [Courier(keeper, it) for it in destinations]
        while any(it.do_some_chores() for it in self.seats.values()) or any(it.drain() for it in couriers):
            pass
        if left := [it.name for it in destinations if outbox.next_due(keeper.store, it.name, _EVER_US)]:
            log.warning(_LEFT_WAITING, destinations=", ".join(left))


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
    if workspace.served_at:
        return _client(workspace)
    if not (workspace.home / SERVING).exists():
        return None
    try:
        with FileLock(workspace.home / "writer.lock", mode=0o600, timeout=0):
            return None
    except Timeout:
        return _client(workspace)


@contextmanager
def writing(workspace: Workspace) -> Iterator[tuple[Reader, Destination]]:
    with nullcontext(_client(workspace)) if workspace.served_at else turn_to_write(workspace) as client:
        if client:
            yield Reader.of(workspace), client
            return
        with closing(Store(workspace.url)) as store:
            if is_served(store):
                raise PulseError(
                    "A `pulse serve` elsewhere is the writer of this ledger. "
                    "Set PULSE_URL to its address and PULSE_API_TOKEN to its token."
                )
            host = Host(store, config := workspace.next_config(store))
            yield Reader(store, config), host
            host.finish()


def is_served(store: Store) -> bool:
    holder, is_connected = store.holder_of(WORKSPACE_STREAM, 0)
    return is_connected and bool(serving_run(holder))


def _client(workspace: Workspace) -> "Client | None":
    from pulse.client import Client  # Only commands that find a server pay for importing httpx.

    if workspace.served_at:
        return Client(workspace.served_at, workspace.api_token())
    try:
        serving = json.loads((workspace.home / SERVING).read_text())
    except FileNotFoundError:
        return None
    if serving["ledger"] != workspace.identity:
        raise PulseError(
            f"The `pulse serve` of this workspace, at {serving['url']}, writes another ledger than this command would "
            "read. Give both the same PULSE_DATABASE_URL."
        )
    return Client(serving["url"], serving["token"])
