"""A deal's way through the plays and the gates."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ledger.events import Entry
from ledger.record.params import STAGES
from predicates.rules import Gate, Rules


class Step(NamedTuple):
    id: str
    name: str
    state: str  # `exited`, `due` or `not_due`.


class ShownGate(NamedTuple):
    gate: Gate
    state: str  # `passed`, `inherited`, `next` or `ahead`.
    told: dict[str, Any]


def play_map(deal: dict[str, Any], rules: Rules) -> dict[str, list[Step]]:
    """By stage. A play on an edge is shown only while it is due."""
    stages: dict[str, list[Step]] = {stage: [] for stage in STAGES}
    for play in (it.shape for it in rules.plays):
        step = Step(play.id, play.name, deal["plays"][play.id])
        if play.stage or step.state == "due":
            stages.setdefault(play.stage or "Off track", []).append(step)
    return {stage: steps for stage, steps in stages.items() if steps}


def gates(deal: dict[str, Any], rules: Rules) -> list[ShownGate]:
    """Each in the version that the deal goes by."""
    versions = {**rules.retired, **{(it.id, it.version): it for it in rules.gates}}
    present = {it.id: it for it in rules.gates}
    return [
        ShownGate(versions.get((name, told["version"]), present[name]), _state(name, told, deal), told)
        for name, told in deal["gates"].items()
    ]


def objections(entries: Iterable[Entry]) -> dict[str, str | None]:
    """The reason given with the latest answer to each gate's handoff."""
    return {it.data["gate_id"]: it.data.get("note") for it in sorted(it for it in entries if it.type == "human_ack")}


def _state(name: str, told: dict[str, Any], deal: dict[str, Any]) -> str:
    if told["passed"]:
        return "inherited" if told["inherited"] else "passed"
    return "next" if name == deal["next_gate"] else "ahead"
