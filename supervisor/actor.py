"""The supervisor actor. It keeps one writer on every partition, and writes the workspace stream itself."""

import os
import threading
import time
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ray
import structlog
from ray.exceptions import RayError

from actors import deal_health, keeper
from actors.config import Config
from actors.shell import Report, Shell
from actors.writer import Batch, Receipt
from ledger.errors import Fenced, PulseError, Unavailable
from ledger.logs import configure_logs
from ledger.store import Store
from ledger.times import now_us
from supervisor.plan import Promote, partitions_of, reconcile

TICK_S = 0.1
TAKEOVER_S = 35
MEASURE_EVERY_S = 24 * 3600
log = structlog.get_logger()


@dataclass
class _Member:
    handle: Any
    probe: Any = None  # The tick that it has yet to answer.
    report: Report | None = None


class Supervisor:
    def __init__(self, url: str, texts: Mapping[str, str], readable_logs: bool) -> None:
        configure_logs(readable_logs)
        self._url, self._readable_logs = url, readable_logs
        self._config = Config(texts)
        self._slots = self._config.settings.shards
        self._store = Store(url)
        self._keeper = keeper.Keeper(self._store, self._config, now_us)
        self._failovers = 0
        self._changed = threading.Condition()
        # Shards outlive a supervisor, so a restarted one adopts them.
        names = [str(name) for name in ray.util.list_named_actors() if str(name).startswith(deal_health.ROLE)]
        self._members = {name: _Member(ray.get_actor(name)) for name in names}
        self._unheard = set(names)
        self._keeper.require("spawn", deal_health.ROLE)
        threading.Thread(target=self._watch, daemon=True).start()
        threading.Thread(target=self._measure, daemon=True).start()

    def writer_of(self, slot: int, failed: str | None = None) -> tuple[str, Any] | None:
        """The name and handle of the slot's writer. A caller that saw one fail says so, which beats the next tick."""
        with self._changed:
            if failed in self._members:
                self._drop(failed)
                self._reconcile()
            name = self._changed.wait_for(lambda: self._writer_name(slot), TAKEOVER_S)
            return (name, self._members[name].handle) if name else None

    def submit(self, batches: Sequence[Batch]) -> list[Receipt | PulseError] | Unavailable:
        try:
            try:
                return self._keeper.submit(batches)
            except Fenced:
                self._keeper = keeper.Keeper(self._store, self._config, now_us)
                return self._keeper.submit(batches)
        except Unavailable as error:
            return error

    def status(self) -> dict[str, Any]:
        own = Report(os.getpid(), 0, self._keeper.handle.epoch)
        reports = [member.report for member in list(self._members.values()) if member.report]
        reports.sort(key=lambda report: self._slots if report.slot is None else report.slot)
        return {
            "ready": {report.slot for report in reports} >= set(range(self._slots)),
            "failovers": self._failovers,
            "actors": [_described(keeper.ROLE, own), *(_described(deal_health.ROLE, report) for report in reports)],
        }

    def _watch(self) -> None:
        while True:
            try:
                with self._changed:
                    self._probe()
                    self._reconcile()
                    busy = [it.probe for it in self._members.values() if it.report and it.report.has_chores]
            except Exception:  # Nothing else would restart this thread.
                log.exception("supervision_failed")
                busy = []
            if busy:
                ray.wait(busy, timeout=TICK_S)
            else:
                time.sleep(TICK_S)

    def _probe(self) -> None:
        for name, member in list(self._members.items()):
            if member.probe is not None:
                if not ray.wait([member.probe], timeout=0)[0]:
                    continue
                try:
                    member.report = ray.get(member.probe)
                except RayError as error:
                    log.warning("actor_lost", actor=name, cause=str(error).strip().splitlines()[-1][:200])
                    self._drop(name)
                    continue
                self._unheard.discard(name)
            member.probe = member.handle.tick.remote()

    def _reconcile(self) -> None:
        if self._unheard:  # An adopted actor may hold a slot that only looks vacant.
            return
        ready = {name: member.report.slot for name, member in self._members.items() if member.report}
        for action in reconcile(self._slots, ready, self._members.keys() - ready.keys()):
            if isinstance(action, Promote):
                self._promote(action)
            else:
                name = f"{deal_health.ROLE}-{uuid.uuid4().hex[:8]}"
                shell = ray.remote(Shell).options(name=name, lifetime="detached", num_cpus=0)
                self._members[name] = _Member(shell.remote(self._url, self._readable_logs))
        self._changed.notify_all()

    def _promote(self, action: Promote) -> None:
        member = self._members[action.actor]
        taking = member.handle.take.remote(action.slot, partitions_of(action.slot, self._slots))
        try:
            report: Report = ray.get(taking, timeout=TAKEOVER_S)
        except RayError as error:
            log.warning("takeover_failed", actor=action.actor, cause=str(error).strip().splitlines()[-1][:200])
            self._drop(action.actor)
            return
        member.report, member.probe = report, None  # A tick from before the takeover would still say standby.
        log.info("writer_started", slot=action.slot, pid=report.pid, epoch=report.epoch)

    def _drop(self, name: str) -> None:
        member = self._members.pop(name)
        self._unheard.discard(name)
        self._failovers += bool(member.report and member.report.slot is not None)
        ray.kill(member.handle)  # If it is only fenced or stuck, it may still hold SQLite's lock.

    def _writer_name(self, slot: int) -> str | None:
        return next((name for name, it in self._members.items() if it.report and it.report.slot == slot), None)

    def _measure(self) -> None:
        while True:
            try:
                self._keeper.measure_stages()
            except PulseError as error:
                log.warning("stages_not_measured", cause=str(error))
            time.sleep(MEASURE_EVERY_S)


def _described(role: str, report: Report) -> dict[str, Any]:
    state = "standby" if report.slot is None else "active"
    return {
        "role": role,
        "pid": report.pid,
        "state": state,
        "epoch": report.epoch,
        "partitions": list(report.partitions),
    }
