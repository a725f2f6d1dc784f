"""The rotation log, folded. The steward writes it, and the supervisor reads from it what to do next."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from ledger.events import Entry

SCOPE = "rotations"
OPENED, STEP, REQUEST = "steward.rotation_opened", "steward.step", "steward.rotation_request"
PHASE_PROPOSED, PHASE_ACKED, PHASE_BEGUN = "steward.phase_proposed", "steward.phase_acked", "steward.phase_begun"
SNAPSHOT, DISPOSAL, CORRECTION = "steward.snapshot", "steward.disposal", "steward.correction"
TYPES = (OPENED, STEP, REQUEST, PHASE_PROPOSED, PHASE_ACKED, PHASE_BEGUN, SNAPSHOT, DISPOSAL, CORRECTION)

Step = Literal["classify", "freeze", "snapshot", "spawn", "smoke_test", "archive"]
STEPS: tuple[Step, ...] = get_args(Step)
OpenState = Mapping[str, Sequence[str]]


@dataclass
class Rotation:
    id: str
    role: str
    opened: Entry  # The first step: why it was classified red.
    steps: list[Entry] = field(default_factory=list)
    snapshots: list[Entry] = field(default_factory=list)
    disposals: list[Entry] = field(default_factory=list)

    @property
    def last(self) -> Step:
        step: Step = self.steps[-1].data["step"] if self.steps else "classify"
        return step

    @property
    def state(self) -> Literal["under_way", "archived", "failed"]:
        if self.steps and self.steps[-1].data["failure"]:
            return "failed"
        return "archived" if self.last == "archive" else "under_way"

    @property
    def is_cold(self) -> bool:
        """Its peer did not answer."""
        return any(it.data["cold"] for it in self.steps)

    @property
    def snapshot(self) -> OpenState | None:
        state: OpenState | None = self.snapshots[-1].data["open"] if self.snapshots else None
        return state

    def pid_at(self, step: Step) -> int | None:
        return next((it.data["pid"] for it in reversed(self.steps) if it.data["step"] == step), None)

    def allows(self, step: Step) -> bool:
        """None can be skipped. One can be gone back to, when a crash has undone it."""
        return self.state == "under_way" and 0 < STEPS.index(step) <= STEPS.index(self.last) + 1


@dataclass
class Log:
    rotations: dict[str, Rotation] = field(default_factory=dict)
    notes: list[Entry] = field(default_factory=list)  # All that belongs to no one rotation.

    def under_way(self, role: str | None = None) -> list[Rotation]:
        return [it for it in self.rotations.values() if it.state == "under_way" and role in (None, it.role)]

    def last(self, kind: str, **having: Any) -> Entry | None:
        return next((it for it in reversed(self.notes) if it.type == kind and having.items() <= it.data.items()), None)

    def phase(self, phases: Sequence[str]) -> str:
        return str(begun.data["to"]) if (begun := self.last(PHASE_BEGUN)) else phases[0]

    def ended_us(self, role: str, *states: str) -> int:
        ended = (it for it in self.rotations.values() if it.role == role and it.state in states)
        return max((it.steps[-1].at_us for it in ended), default=0)


def folded(entries: Iterable[Entry]) -> Log:
    log = Log()
    for entry in entries:
        if entry.type == OPENED:
            log.rotations[entry.data["id"]] = Rotation(entry.data["id"], entry.data["role"], entry)
        elif rotation := log.rotations.get(entry.data.get("id", "")):
            {STEP: rotation.steps, SNAPSHOT: rotation.snapshots, DISPOSAL: rotation.disposals}[entry.type].append(entry)
        else:
            log.notes.append(entry)
    return log


def next_step(rotation: Rotation, found: OpenState | None, writer_pid: int | None, successor_pid: int | None) -> Step:
    """`found` is what the frozen peer says is open now. `successor_pid` is of the one that waits, if any does."""
    done, spawned = STEPS.index(rotation.last), rotation.pid_at("spawn")
    if rotation.last == "smoke_test" and writer_pid == spawned:
        return "archive"  # It has taken over already, and only the note of that was lost.
    if done >= STEPS.index("snapshot") and found is not None and found != rotation.snapshot:
        return "snapshot"  # A failover thawed the role, and it has worked since.
    if done >= STEPS.index("spawn") and successor_pid != spawned:
        return "spawn"
    return STEPS[done + 1]
