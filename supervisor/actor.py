"""The supervisor actor. It holds the workspace lease, and keeps one writer on every other partition."""

import os
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import ray

from actors import deal_health, keeper
from actors.batches import Batch, Lane, Results
from actors.config import Config, recorded_texts
from actors.jobs import JOB_OF, Jobs
from actors.ring.steward import ROLE as STEWARD
from actors.shell import Report, role_of
from ledger.errors import Fenced, PulseError, Unavailable
from ledger.events import WORKSPACE_STREAM
from ledger.logs import configure_logs, log
from ledger.store import Store, serving_run
from supervisor.crew import SHARD, Crew
from supervisor.errands import observe, spawn
from supervisor.failovers import described
from supervisor.office import Office, take_office
from supervisor.rotation import Conductor
from supervisor.run import Run

ATTEND_S = 0.5


class Supervisor:
    def __init__(self, run: Run) -> None:
        """Touches no database: Ray never restarts an actor whose constructor fails."""
        configure_logs(run.readable_logs)
        self._run = run
        self._store = Store(run.url, run.owner, in_actor=True)
        self._crew = Crew(run)
        self._actor = ray.get_runtime_context().current_actor
        self._jobs: Jobs = {**JOB_OF, "observe": partial(observe, run, self._actor)}
        self._lock = threading.Lock()
        self._office: Office | None = None
        self._recorded_escalation: str | None = None
        self._database_trouble: str | None = None
        threading.Thread(target=self._attend_always, daemon=True).start()

    def writer_of(self, lane: Lane, failed: str | None, crashed: bool) -> tuple[str, Any] | Unavailable:
        return self._crew.writer_of(lane, failed, crashed)

    def submit(self, batches: Sequence[Batch]) -> Results | Unavailable:
        try:
            with suppress(Fenced):
                return (self._office or self._attend()).keeper.submit(batches)
            return self._attend().keeper.submit(batches)
        except Unavailable as error:
            return error

    def reload(self, texts: Mapping[str, str]) -> PulseError | None:
        """Shards take their leases again under the new configuration. If it is refused, the old one stays."""
        try:
            self._attend(Config(texts))
        except PulseError as error:
            return error
        return None

    def resume(self) -> PulseError | None:
        try:
            self._attend()  # The escalation is on record before its end is.
            self._crew.resume()
            self._attend()
        except PulseError as error:
            return error
        return None

    def kill(self, pid: int) -> bool:
        return self._crew.kill(pid)

    def status(self) -> dict[str, Any]:
        office = self._office
        own = {"role": keeper.ROLE, "pid": os.getpid(), "state": "active", "epoch": None, "partitions": []}
        if office:
            own |= {"epoch": office.keeper.handle.epoch, "brief_version": office.keeper.handle.brief_version}
        return {
            "ready": self._crew.is_ready() and not self._database_trouble,
            "run": self._run.id,
            "config": office.config.digest if office else None,
            "failovers": self._crew.failovers.count,
            "vacancies": [described(it, time.monotonic()) for it in self._crew.failovers.open],
            "escalation": self._crew.escalation,
            "database_trouble": self._database_trouble,
            "actors": [own, *map(_described, self._crew.reports())],
        }

    def _attend_always(self) -> None:
        while True:
            try:
                self._attend()
                trouble = None
            except Exception as error:  # Nothing else would restart this thread.
                trouble = str(error) if isinstance(error, PulseError) else repr(error)
            if bool(trouble) != bool(self._database_trouble):
                log.warning("ledger_unavailable" if trouble else "ledger_available", cause=trouble)
            self._database_trouble = trouble
            time.sleep(ATTEND_S)

    def _attend(self, config: Config | None = None) -> Office:
        """Makes sure of the lease. Unless given a configuration, it works under the ledger's."""
        with self._lock:
            office = self._office
            try:
                if office and not config:
                    office.keeper.handle.check()
                    self._record_escalation(office)
                    self._record_failovers(office)
                    return office
            except Fenced:
                pass
            return self._take_office(config)

    def _take_office(self, config: Config | None) -> Office:
        if serving_run(self._store.holder_of(WORKSPACE_STREAM, 0)[0]) not in (None, self._run.id):
            log.warning("superseded", by="a later `pulse serve` on the same ledger")
            self._crew.want(None)
            for shard in self._run.actors(SHARD).values():
                ray.kill(shard)
            ray.kill(self._actor)
            raise Unavailable("A later `pulse serve` has taken over. Send again, to that one.")
        if not self._office:
            self._restore_escalation()
        config = config or Config(recorded_texts(self._store) or {})
        its_keeper = take_office(self._store, config.checked())
        new = Office(its_keeper, self._jobs, partial(spawn, self._run, self._actor, its_keeper))
        if STEWARD in config.peers:
            new.repeat(Conductor(its_keeper, self._crew).step)
        old, self._office = self._office, new
        if old:
            old.close()
        self._crew.want(config, new.keeper.handle.generation)
        return new

    def _restore_escalation(self) -> None:
        """Restarting the supervisor must not restart a crash loop."""
        raised, ended = (keeper.last_note(self._store, f"supervisor_{it}") for it in ("escalation", "resumed"))
        if raised.get("run") == self._run.id and raised["position"] > ended.get("position", 0):
            self._crew.escalation = self._recorded_escalation = raised["reason"]

    def _record_escalation(self, office: Office) -> None:
        reason = self._crew.escalation
        if reason != self._recorded_escalation:
            said = {"run": self._run.id, "to": "operator", "reason": reason} if reason else {"run": self._run.id}
            office.keeper.note("supervisor_escalation" if reason else "supervisor_resumed", said)
            self._recorded_escalation = reason

    def _record_failovers(self, office: Office) -> None:
        waiting = self._crew.failovers.unrecorded
        while waiting:
            office.keeper.write(Batch([waiting[0]], keeper.ROLE))
            waiting.popleft()


def _described(report: Report) -> dict[str, Any]:
    return {
        "role": role_of(report.assignment.lane[0]) if report.assignment else report.understudies or deal_health.ROLE,
        "pid": report.pid,
        "state": "active" if report.assignment else "standby",
        "epoch": report.epoch,
        "partitions": list(report.assignment.partitions) if report.assignment else [],
        "brief_version": report.brief_version,
        "deals_in_memory": report.deals_in_memory,
        "records_behind": report.records_behind,
        "slot": report.assignment.lane[1] if report.assignment else None,
        "followed": dict(report.followed),
    }
