"""Carries out the rotations that the steward has opened, a step at a time. Each step may be done twice."""

from typing import Any

import ray
from ray.exceptions import GetTimeoutError, RayError

from actors.agents import Fact
from actors.agents.pen import event_of
from actors.batches import Batch, receipt_of
from actors.keeper import ROLE, Keeper
from actors.people import OPERATOR
from actors.ring.steward import ROLE as STEWARD
from actors.ring.steward import log
from ledger.errors import PulseError, Unavailable
from ledger.events import to_entry
from ledger.logs import log as logger
from ledger.times import now_us
from supervisor.crew import Crew, Posted

ANSWER_S = 60


class Conductor:
    def __init__(self, keeper: Keeper, crew: Crew) -> None:
        self._keeper, self._crew, self._config = keeper, crew, keeper.config
        self._idle_at = -1

    def step(self) -> bool:
        store = self._keeper.store
        if (position := store.heads(STEWARD)[0].position) == self._idle_at:
            return False
        stored = [it for it in store.read(STEWARD, [log.SCOPE], log.TYPES) if it.body]
        by_operator = {it.key for it in stored if it.type == log.REQUEST and it.author == OPERATOR}
        for rotation in log.folded(map(to_entry, stored)).under_way():
            is_granted = rotation.role in self._config.briefs[STEWARD].rotates
            if rotation.role in self._config.peers and (
                is_granted or rotation.opened.data.get("request") in by_operator
            ):
                self._keeper.handle.check()
                try:
                    return self._advance(rotation)
                except RayError:  # An actor died. The next step sees who is there now.
                    return False
        self._idle_at = position
        return False

    def _advance(self, rotation: log.Rotation) -> bool:
        role, at_us = rotation.role, rotation.opened.at_us
        if not (writer := self._crew.posted_to(role)):
            return False
        has_taken_over = writer.pid == rotation.pid_at("spawn")
        found = None if rotation.is_cold or has_taken_over else self._freeze(writer, at_us)
        successor = self._crew.understudy(role, rotation.id)
        step = log.next_step(rotation, found, writer.pid, successor and successor.pid)
        done: dict[str, Any] = {"pid": writer.pid, "cold": found is None and not has_taken_over}
        if step == "spawn":
            if not successor:
                self._crew.spawn_understudy(role, rotation.id)
                return False
            done["pid"] = successor.pid
        elif step == "smoke_test" and successor:
            done |= {"pid": successor.pid, "failure": self._smoke_test(successor, role, found, at_us)}
            if done["failure"]:  # Before the note: after it, nothing would come back to do this.
                writer.handle.thaw.remote()
        elif step == "archive" and successor:
            self._crew.promote(successor, role)
            return True  # It is noted once the successor is seen to hold the lease.
        self._record(rotation, step, done, found)
        return True

    def _freeze(self, writer: Posted, at_us: int) -> log.OpenState | None:
        """What the peer has open, or None if it does not answer. That is known before it would count as hung."""
        try:
            answer = ray.get(
                writer.handle.freeze.remote(at_us), timeout=self._config.settings.supervision.hung_after_s / 2
            )
        except GetTimeoutError:
            return None
        if isinstance(answer, Unavailable):
            raise Unavailable(str(answer))
        return None if isinstance(answer, PulseError) else dict(answer)

    def _smoke_test(self, successor: Posted, role: str, expected: log.OpenState | None, at_us: int) -> str | None:
        try:
            found = ray.get(successor.handle.audition.remote(role, dict(self._config.texts), at_us), timeout=ANSWER_S)
        except GetTimeoutError:
            return f"it did not answer in {ANSWER_S} s"
        if isinstance(found, Unavailable):
            raise found
        if isinstance(found, PulseError):
            return str(found)
        differing = [
            it for it in {*found, *(expected or ())} if expected is not None and found.get(it) != expected.get(it)
        ]
        return f"it found other open {', '.join(sorted(differing))} than the snapshot has" if differing else None

    def _record(
        self, rotation: log.Rotation, step: log.Step, done: dict[str, Any], found: log.OpenState | None
    ) -> None:
        key = f"{rotation.id} {len(rotation.steps) + 1}"
        facts = [Fact(log.SNAPSHOT, f"{key} 1", {"id": rotation.id, "open": found})] if step == "snapshot" else []
        facts.append(Fact(log.STEP, f"{key} 2", {"id": rotation.id, "step": step, **done}))
        at_us = now_us()
        batch = Batch([event_of(it, ROLE, ROLE, at_us) for it in facts], ROLE, first_wins=True)
        if not (steward := self._crew.posted_to(STEWARD)):
            raise Unavailable("The steward has no writer.")
        answer = ray.get(steward.handle.submit.remote([batch]), timeout=ANSWER_S)
        if isinstance(answer, Unavailable):
            raise Unavailable(str(answer))  # Not Fenced, which would be taken for this supervisor's own lease.
        receipt_of(answer)
        logger.info("rotation_step", rotation=rotation.id, step=step, **done)
