"""What the supervisor should do next, given what it wants and the actors that it has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from actors.batches import Lane
from actors.config import Supervision
from actors.shell import Assignment
from ledger.database import LOCK_WAIT_S
from ledger.events import PARTITIONS

START_S = 120
STALLS_AFTER_DEADLINES = 3
# A wait for the database looks like no progress, and is not the shard's fault.
MIN_STALL_S = LOCK_WAIT_S + 10


@dataclass(frozen=True)
class Seen:
    has_answered: bool = True
    assignment: Assignment | None = None  # What it was last told to take.
    is_taking: bool = False
    is_serving: bool = False
    silent_s: float = 0
    stalled_s: float = 0
    is_understudy: bool = False  # Spawned for one rotation, and for nothing else.


@dataclass(frozen=True)
class Assign:
    actor: str
    assignment: Assignment


@dataclass(frozen=True)
class End:
    actor: str
    crashed: bool


@dataclass(frozen=True)
class Spawn:
    pass


@dataclass(frozen=True)
class Escalate:
    crashes: int


Action = Assign | End | Spawn | Escalate


def slot_of(partition: int, slots: int) -> int:
    return partition % slots


def assignments(slots: Mapping[str, int], config: str, generation: int) -> list[Assignment]:
    return [
        Assignment((stream, slot), tuple(range(slot, PARTITIONS.get(stream, 1), count)), config, generation)
        for stream, count in slots.items()
        for slot in range(count)
    ]


def reconcile(
    wanted: Sequence[Assignment],
    seen: Mapping[str, Seen],
    limits: Supervision,
    crash_ages_s: Sequence[float],
    escalated: bool,
) -> list[Action]:
    hung = [name for name, actor in seen.items() if _is_hung(actor, limits)]
    plan: list[Action] = [End(name, crashed=True) for name in hung]
    holders: dict[Lane, str] = {}
    lanes = {it.lane for it in wanted}
    spare = []
    for name, actor in sorted(seen.items(), key=lambda pair: (not pair[1].has_answered, pair[0])):
        if name in hung or (actor.is_understudy and not actor.assignment):
            continue
        if not actor.assignment:
            spare.append(name)
        elif actor.assignment.lane not in lanes or holders.setdefault(actor.assignment.lane, name) != name:
            plan.append(End(name, crashed=False))
    vacant = 0
    for assignment in wanted:
        holder = holders.get(assignment.lane) or (spare.pop(0) if spare and seen[spare[0]].has_answered else None)
        if not holder:
            vacant += 1
        elif not seen[holder].is_taking and (seen[holder].assignment != assignment or not seen[holder].is_serving):
            plan.append(Assign(holder, assignment))
    plan += [End(name, crashed=False) for name in spare[vacant + limits.standbys :]]
    lacking = vacant + limits.standbys - len(spare)
    # Once escalated it waits for a person; otherwise the window would slide and the crash loop resume.
    if lacking > 0 and not escalated:
        crashes = len(hung) + sum(age_s <= limits.restart_window_s for age_s in crash_ages_s)
        plan += [Escalate(crashes)] if crashes > limits.restarts else [Spawn()] * lacking
    return plan


def _is_hung(actor: Seen, limits: Supervision) -> bool:
    if not actor.has_answered:
        return actor.silent_s > START_S
    stall_s = max(MIN_STALL_S, limits.hung_after_s * STALLS_AFTER_DEADLINES)
    return actor.silent_s > limits.hung_after_s or actor.stalled_s > stall_s
