"""The shard actors of one run: watches them, and carries out the plan."""

import os
import signal
import threading
import time
import uuid
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import ray
from ray.exceptions import RayError

from actors.batches import Lane
from actors.config import Config
from actors.shell import TICK_S, Assignment, Report, Shell, role_of
from ledger.errors import Unavailable
from ledger.logs import log
from ledger.times import now_us
from supervisor.failovers import Failovers, Loss
from supervisor.plan import Assign, End, Escalate, Seen, Spawn, assignments, reconcile
from supervisor.run import Run, last_line

SHARD = "shard"  # In their names. A standby has no role yet: it takes whichever falls vacant.
WATCH_S = 0.2
RETRY_S = 0.25
TAKEOVER_WAIT_S = 30
# Starting a process takes a core for a second. A takeover and its first writes come before that.
SPAWN_AFTER_TAKEOVER_S = 0.3
HUNG = "it hung"
_CHANGING = ("deals_in_memory", "records_behind", "followed")  # Of a report, while its lease stays the same.


@dataclass
class _Member:
    handle: Any
    node: str | None = None
    is_adopted: bool = False
    heard_s: float = field(default_factory=time.monotonic)
    report: Report | None = None
    assignment: Assignment | None = None
    is_taking: bool = False
    serving: Report | None = None  # Its answer to the takeover.
    is_drilled: bool = False  # Killed on request, which says nothing of a crash loop.


class Posted(NamedTuple):
    name: str
    handle: Any
    pid: int


class Crew:
    def __init__(self, run: Run) -> None:
        self.failovers = Failovers(run.id)
        self.escalation: str | None = None
        self._run = run
        self._changed = threading.Condition()
        self._config: Config | None = None
        self._wanted: list[Assignment] = []
        self._crashes_s: deque[float] = deque(maxlen=10_000)
        self._last_crash = self._trouble = ""
        self._no_spawn_until_s = 0.0
        self._members: dict[str, _Member] = {}
        with self._changed:  # Shards outlive a supervisor, so a restarted one adopts them.
            for name, handle in run.actors(SHARD).items():
                self._enlist(name, _Member(handle, is_adopted=True))
        threading.Thread(target=self._watch, daemon=True).start()

    def want(self, config: Config | None, generation: int = 0) -> None:
        """With None it ends every shard, for good."""
        with self._changed:
            self._config = config
            self._wanted = assignments(config.slots, config.digest, generation) if config else []
            self.failovers.keep_to({it.lane for it in self._wanted})
            for name in [] if config else list(self._members):
                self._end(name, None)
            self._reconcile()

    def resume(self) -> None:
        with self._changed:
            self.escalation = None
            self._crashes_s.clear()

    def kill(self, pid: int) -> bool:
        """For the demo, whose actors are on this machine. Only a writer, and only while a standby is ready."""
        with self._changed:
            answering = {it.report.pid: it for it in self._members.values() if it.report}
            is_covered = self.is_ready() and any(not it.assignment for it in answering.values())
            if not (is_covered and pid in answering and answering[pid].serving):
                return False
            if any(it.is_drilled for it in answering.values()):
                return False
            answering[pid].is_drilled = True
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
            return True

    def writer_of(self, lane: Lane, failed: str | None, crashed: bool) -> tuple[str, Any] | Unavailable:
        """A caller that saw a writer fail says so. One that is only fenced takes its leases again."""
        with self._changed:
            if member := self._members.get(failed or ""):
                if crashed:
                    self._end(failed or "", "it died with a batch in hand")
                else:
                    member.serving = None
                self._reconcile()
            self._trouble = ""
            self._changed.wait_for(lambda: self._writer(lane) or self._is_hopeless(lane), TAKEOVER_WAIT_S)
            return self._writer(lane) or Unavailable(
                self._trouble or self.escalation or "Some deals have no writer at the moment. Send again."
            )

    def posted_to(self, role: str) -> Posted | None:
        with self._changed:
            return self._posted(found[0]) if (found := self._writer((role, 0))) else None

    def understudy(self, role: str, rotation: str) -> Posted | None:
        """Once it answers, and until it is promoted."""
        with self._changed:
            return next((self._posted(it) for it, its in self._understudies(role).items() if its == rotation), None)

    def spawn_understudy(self, role: str, rotation: str) -> None:
        """Unless it is starting. One that an earlier rotation left alive gives way."""
        with self._changed:
            waiting = self._understudies(role)
            for name in (it for it, its in waiting.items() if its != rotation):
                self._end(name, None)
            if self._config and rotation not in waiting.values() and not self.escalation:
                self._spawn(self._config, f"{SHARD} {role} {rotation} ")

    def promote(self, successor: Posted, role: str) -> None:
        """Its takeover raises the epoch, so the predecessor is fenced whether or not it has died by then."""
        with self._changed:
            if successor.name in self._members and (wanted := [it for it in self._wanted if it.lane == (role, 0)]):
                for name in [name for name, it in self._members.items() if it.assignment in wanted]:
                    self._end(name, None)
                self._members[successor.name].assignment = wanted[0]
                self._reconcile()

    def is_ready(self) -> bool:
        return bool(self._config) and all(self._writer(it.lane) for it in self._wanted)

    def reports(self) -> list[Report]:
        """Writers by slot, then standbys."""
        named = {name: member for name, member in list(self._members.items()) if member.report}
        members = named.values()
        writers = [
            it.serving._replace(**{name: getattr(it.report, name) for name in _CHANGING})
            for it in members
            if it.serving and it.report
        ]
        standbys = [
            Report(it.report.pid, it.report.config, understudies=next(iter(_understudied(name)), None))
            for name, it in named.items()
            if it.report and not it.assignment
        ]
        order: dict[object, int] = {it.lane: number for number, it in enumerate(self._wanted)}
        return sorted(writers, key=lambda it: order.get(it.assignment and it.assignment.lane, len(order))) + standbys

    def _posted(self, name: str) -> Posted | None:
        member = self._members[name]
        return member.report and Posted(name, member.handle, member.report.pid)

    def _understudies(self, role: str) -> dict[str, str]:
        """The rotation of each, by name."""
        named = ((name, _understudied(name)) for name, it in self._members.items() if not it.assignment)
        return {name: its[1] for name, its in named if its[:1] == [role]}

    def _writer(self, lane: Lane) -> tuple[str, Any] | None:
        for name, it in list(self._members.items()):
            # Until the ledger has said what is wanted, an adopted shard serves on as it was.
            is_current = it.assignment in self._wanted or not self._wanted
            if it.serving and it.assignment and it.assignment.lane == lane and is_current:
                return name, it.handle
        return None

    def _is_hopeless(self, lane: Lane) -> bool:
        has_candidate = any(not it.assignment or it.assignment.lane == lane for it in self._members.values())
        return bool(self._trouble or (self.escalation and not has_candidate))

    def _watch(self) -> None:
        while True:
            before_s = time.monotonic()
            time.sleep(WATCH_S)
            try:
                with self._changed:
                    if time.monotonic() - before_s > 1:  # It was this process that stood still, not the shards.
                        for member in self._members.values():
                            member.heard_s = time.monotonic()
                    self._reconcile()
            except Exception:  # Nothing else would restart this thread.
                log.exception("supervision_failed")

    def _enlist(self, name: str, member: _Member) -> None:
        self._members[name] = member
        threading.Thread(target=self._listen, args=(name, member), daemon=True).start()

    def _listen(self, name: str, member: _Member) -> None:
        while name in self._members:
            config, last = self._config, member.report
            texts = dict(config.texts) if config and last and last.config != config.digest else None
            try:
                report: Report = ray.get(member.handle.tick.remote(texts, last is None))
            except RayError as error:
                with self._changed:
                    self._end(name, last_line(error))
                    self._reconcile()
                return
            with self._changed:
                member.report, member.heard_s = report, time.monotonic()
                if member.serving and member.serving.epoch == report.fenced_epoch:
                    member.serving = None
                if last is None:
                    member.assignment, member.serving = report.assignment, report if report.assignment else None
                    self._reconcile()

    def _reconcile(self) -> None:
        self._changed.notify_all()
        if not self._config:
            return
        now_s, limits = time.monotonic(), self._config.settings.supervision
        seen = {
            name: Seen(
                bool(it.report) or now_s - it.heard_s > limits.hung_after_s if it.is_adopted else bool(it.report),
                it.assignment,
                it.is_taking,
                bool(it.serving),
                now_s - it.heard_s,
                it.report.stalled_s if it.report else 0,
                bool(_understudied(name)),
            )
            for name, it in self._members.items()
        }
        if any(it.is_adopted and not seen[name].has_answered for name, it in self._members.items()):
            return  # It may hold a slot that only looks vacant.
        ages_s = [now_s - at_s for at_s in self._crashes_s]
        for action in reconcile(self._wanted, seen, limits, ages_s, bool(self.escalation)):
            match action:
                case Assign(name, assignment):
                    member = self._members[name]
                    member.assignment, member.is_taking, member.serving = assignment, True, None
                    taking = member.handle.take.remote(assignment, dict(self._config.texts))
                    self._no_spawn_until_s = now_s + SPAWN_AFTER_TAKEOVER_S if not self._trouble else 0
                    threading.Thread(target=self._await_takeover, args=(name, member, taking), daemon=True).start()
                case End(name, crashed):
                    self._end(name, HUNG if crashed else None)
                case Spawn() if now_s >= self._no_spawn_until_s:
                    self._spawn(self._config)
                case Escalate(crashes):
                    self.escalation = (
                        f"Shards failed {crashes} times in {limits.restart_window_s:g} s, so no more are started. "
                        f"The last cause: {self._last_crash}. Fix it, then run `pulse resume`."
                    )
                    log.error("escalated", reason=self.escalation)

    def _spawn(self, config: Config, prefix: str = f"{SHARD}-") -> None:
        """On the node with the fewest, so that losing one leaves a standby. Ray's own spreading is only a hint."""
        load = Counter(it.node for it in self._members.values())
        alive = [it["NodeID"] for it in ray.nodes() if it["Alive"]]  # type: ignore[no-untyped-call]
        name, node = self._run.name(f"{prefix}{uuid.uuid4().hex[:8]}"), min(alive, key=load.__getitem__)
        shell = self._run.actor(Shell, name, node, max_concurrency=4)
        self._enlist(name, _Member(shell.remote(self._run.url, dict(config.texts), self._run.readable_logs), node))

    def _await_takeover(self, name: str, member: _Member, taking: Any) -> None:
        try:
            answer: Report | Unavailable = ray.get(taking)
        except RayError as error:
            with self._changed:
                self._end(name, last_line(error))
                self._reconcile()
            return
        if isinstance(answer, Unavailable):  # The database's trouble, so it costs the actor nothing.
            with self._changed:
                self._trouble = str(answer)
                self._changed.notify_all()
            time.sleep(RETRY_S)
        with self._changed:
            member.is_taking = False
            if isinstance(answer, Report):
                member.serving, self._trouble = answer, ""
                if answer.assignment and name in self._members:
                    self.failovers.taken(answer.assignment.lane, answer.pid, answer.epoch, time.monotonic())
            self._reconcile()
        if isinstance(answer, Report):
            log.info(
                "writer_started", pid=answer.pid, epoch=answer.epoch, lane=answer.assignment and answer.assignment.lane
            )

    def _end(self, name: str, crash: str | None) -> None:
        if not (member := self._members.pop(name, None)):
            return
        if crash:
            if member.is_drilled:
                crash = "it was killed from the dashboard"
            else:
                self._crashes_s.append(time.monotonic())
                self._last_crash = crash.rstrip(".")
            if member.assignment:
                self.failovers.lost(_loss(member, member.assignment.lane, crash))
            log.warning("actor_lost", pid=member.report and member.report.pid, cause=crash)
        # A frozen one may hold SQLite's lock, which only its death frees. A takeover does not wait for Ray's answer.
        threading.Thread(target=ray.kill, args=(member.handle,), daemon=True).start()


def _understudied(name: str) -> list[str]:
    """The role and the rotation. They are in its name, which is all that a restarted supervisor finds."""
    return name.split(" ")[1:-1]


def _loss(member: _Member, lane: Lane, cause: str) -> Loss:
    """The time that it took to notice counts: since its answer was due, or since it last made progress."""
    now_s, last = time.monotonic(), member.report
    ago_s = max(0, now_s - member.heard_s - TICK_S, last.stalled_s if last and cause == HUNG else 0)
    return Loss(lane, role_of(lane[0]), last and last.pid, cause, now_us() - int(ago_s * 1e6), now_s - ago_s)
