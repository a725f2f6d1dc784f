"""What runs inside a Ray actor: a warm standby, until it is told to take a role, or a share of one."""

import gc
import os
import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from actors.agents.seat import Seat, onlooker, open_state_of
from actors.batches import Batch, Lane, Results
from actors.coaching.shard import CoachShard
from actors.config import Config
from actors.shard import Shard
from ledger.errors import Fenced, PulseError, Unavailable
from ledger.events import COACHING_STREAM, DEAL_STREAM
from ledger.logs import configure_logs, log
from ledger.store import Store
from ledger.times import now_us

TICK_S = 0.25
# Chores wait for a lull, so that they never delay an acknowledgement by much. If none comes, they take turns.
LULL_S = 0.2
CHORES_TURN_S = 1
# While requests keep coming, a backlog of records rests this many times as long as it works.
BUSY_REST = 2
FEW_RECORDS = FEW_EVENTS = 100
SWEEP_AFTER_S = 5
AnyShard = Shard | CoachShard | Seat
_SHARDS: dict[str, type[Shard | CoachShard]] = {DEAL_STREAM: Shard, COACHING_STREAM: CoachShard}


def role_of(stream: str) -> str:
    return _SHARDS[stream].role if stream in _SHARDS else stream


def take_stream(
    store: Store, config: Config, stream: str, partitions: Collection[int], clock_us: Callable[[], int]
) -> AnyShard:
    if stream in _SHARDS:
        return _SHARDS[stream](store, config, partitions, clock_us)
    return Seat(store, config, stream, clock_us)


class Assignment(NamedTuple):
    lane: Lane
    partitions: tuple[int, ...]
    config: str  # Its digest.
    generation: int


class Report(NamedTuple):
    pid: int
    config: str
    assignment: Assignment | None = None
    epoch: int | None = None
    brief_version: int | None = None
    deals_in_memory: int = 0
    stalled_s: float = 0
    records_behind: int | None = 0  # None until it has counted them.
    fenced_epoch: int | None = None  # Of the last lease that it found it had lost.
    understudies: str | None = None  # The role that it was spawned to succeed.
    followed: tuple[tuple[str, int], ...] = ()


class Shell:
    """Its calls run on threads, so that it answers ticks during a long batch. The lock keeps it a single writer."""

    def __init__(self, url: str, texts: Mapping[str, str], readable_logs: bool) -> None:
        configure_logs(readable_logs)
        self._store = Store(url, "shard", in_actor=True)
        self._config = Config(texts).checked()
        self._lock = threading.Lock()
        self._duty: tuple[Assignment, AnyShard] | None = None
        self._swept: AnyShard | None = None
        self._fenced: int | None = None
        self._last_write_s, self._is_lightly_loaded = 0.0, True
        self._progress = (0, time.monotonic())
        self._rehearse()
        # The deals in memory are long-lived, and scanning them for cycles is wasted time.
        gc.freeze()
        gc.set_threshold(100_000, 50, 100)
        threading.Thread(target=self._do_chores, daemon=True).start()

    def take(self, assignment: Assignment, texts: Mapping[str, str]) -> Report | Unavailable:
        """Each deal is replayed when it is first touched."""
        with self._turn():
            self._prepare(texts)
            self._stand_down()
            self._fenced, self._last_write_s = None, time.monotonic()
            try:
                shard = take_stream(self._store, self._config, assignment.lane[0], assignment.partitions, now_us)
            except Unavailable as error:
                return error
            self._duty = (assignment, shard)
        threading.Thread(target=self._sweep, args=[shard], daemon=True).start()
        return self._report()

    def submit(self, batches: Sequence[Batch]) -> Results | Unavailable:
        self._last_write_s = time.monotonic()
        self._is_lightly_loaded = sum(len(batch.events) for batch in batches) < FEW_EVENTS
        with self._turn():
            try:
                return self._duty[1].submit(batches) if self._duty else Fenced("This actor holds no deals. Send again.")
            except Unavailable as error:
                return error
            finally:
                self._last_write_s = time.monotonic()

    def freeze(self, at_us: int) -> dict[str, list[str]] | PulseError:
        """Once the turn in hand is over. Returns what the agent has open."""
        with self._turn():
            if not (self._duty and isinstance(seat := self._duty[1], Seat)):
                return Unavailable("This actor holds no agent.")
            seat.freeze()
            return open_state_of(lambda: seat.agent, at_us)

    def thaw(self) -> None:
        if self._duty and isinstance(seat := self._duty[1], Seat):
            seat.thaw()

    def audition(self, role: str, texts: Mapping[str, str], at_us: int) -> dict[str, list[str]] | PulseError:
        """What it finds open, as that role's successor. It takes no lease."""
        with self._turn():
            self._prepare(texts)
            return open_state_of(lambda: onlooker(self._store, self._config, role), at_us)

    def tick(self, texts: Mapping[str, str] | None, at_once: bool) -> Report:
        """Answers slowly on purpose: with a call always open, the supervisor learns of a death as it happens."""
        if texts and self._lock.acquire(blocking=False):
            try:
                self._prepare(texts)
            finally:
                self._lock.release()
        if not at_once:
            time.sleep(TICK_S)
        return self._report()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Each turn is progress, even one that the database fails."""
        with self._lock:
            self._progress = (self._progress[0], time.monotonic())
            yield

    def _sweep(self, shard: AnyShard) -> None:
        time.sleep(SWEEP_AFTER_S)
        while self._duty and self._duty[1] is shard:
            with suppress(Unavailable):
                stale = shard.stale_records()
                with self._lock:
                    shard.backlog, self._swept = stale, shard
                return
            time.sleep(SWEEP_AFTER_S)

    def _do_chores(self) -> None:
        turn_s, more = 0.0, False
        while True:
            began_s = time.monotonic()
            is_lull = began_s - self._last_write_s > LULL_S
            has_backlog = self._has_backlog() or (more and self._is_lightly_loaded)
            # A page waits for the board to show a small write.
            has_news = self._last_write_s > turn_s - CHORES_TURN_S and (is_lull or self._is_lightly_loaded)
            if (is_lull and more) or has_news or has_backlog or began_s > turn_s:
                with self._turn():
                    began_s = time.monotonic()
                    turn_s, more = began_s + CHORES_TURN_S, self._step()
            if more and has_backlog and not is_lull:
                time.sleep((time.monotonic() - began_s) * BUSY_REST)
            else:
                time.sleep(0.001 if more and is_lull else LULL_S)

    def _has_backlog(self) -> bool:
        """What a load leaves behind counts once the load is over, even if small requests leave no lull."""
        if not (duty := self._duty):
            return False
        return bool(duty[1].backlog) or (len(duty[1].writer.touched) > FEW_RECORDS and self._is_lightly_loaded)

    def _step(self) -> bool:
        if not self._duty:
            return False
        try:
            self._duty[1].handle.check()
            return self._duty[1].do_some_chores()
        except Fenced:  # Its deals may have been erased or restored. The supervisor says whether it starts again.
            self._fenced = self._duty[1].handle.epoch
            self._stand_down()
        except Unavailable:  # The supervisor reports the outage. Readers replay what has not been saved.
            pass
        except Exception:  # Nothing else would restart this thread.
            log.exception("chores_failed")
        return False

    def _stand_down(self) -> None:
        if self._duty:
            self._duty[1].close()
        self._duty = self._swept = None

    def _prepare(self, texts: Mapping[str, str]) -> None:
        if texts != self._config.texts:
            self._config = Config(texts).checked()

    def _rehearse(self) -> None:
        """Opens a connection and runs the read path once, so that a takeover has nothing slow left to do."""
        with suppress(Unavailable):
            self._store.heads(DEAL_STREAM)
            list(self._store.read(DEAL_STREAM, [""], ["deal"]))

    def _report(self) -> Report:
        duty, now_s = self._duty, time.monotonic()
        progress = duty[1].writer.progress if duty else -1
        if progress != self._progress[0] or not self._lock.locked():
            self._progress = (progress, now_s)
        report = Report(
            os.getpid(), self._config.digest, stalled_s=now_s - self._progress[1], fenced_epoch=self._fenced
        )
        if not duty:
            return report
        handle = duty[1].handle
        return report._replace(
            assignment=duty[0],
            epoch=handle.epoch,
            brief_version=handle.brief_version,
            deals_in_memory=len(duty[1].writer.scopes),
            followed=tuple(duty[1].writer.followed.items()),
            records_behind=len(duty[1].backlog) + len(duty[1].writer.touched) if self._swept is duty[1] else None,
        )
