"""A deal's way through the plays and the gates."""

from typing import Any, NamedTuple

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


def _state(name: str, told: dict[str, Any], deal: dict[str, Any]) -> str:
    if told["passed"]:
        return "inherited" if told["inherited"] else "passed"
    return "next" if name == deal["next_gate"] else "ahead"
