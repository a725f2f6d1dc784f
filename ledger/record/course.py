"""A deal's course through the gates: what was handed over, who was asked, and what came of it."""

from collections.abc import Sequence
from typing import Any, TypedDict

from ledger.events import Entry

COURSE_TYPES = frozenset({
    "handoff", "gate_regression", "gate_migrated", "reopened", "merge", "merged", "ownership_moved", "ack_request",
    "human_ack", "escalation", "unowned_escalation", "rep_notice", "concern_noted", "band_noted", "lead_opened",
    "seeded",
})  # fmt: skip


class Ask(TypedDict):
    role: str
    receiver: str | None
    asked_at: str
    manager_at: str
    md_at: str
    escalated_to: list[str]
    answer: str | None
    answered_by: str | None


class Course(TypedDict):
    """Of the present cycle, but for the merges, the concerns and the leads."""

    cycle: int
    began_us: int
    handoffs: dict[str, dict[str, Any]]
    pins: dict[str, int] | None  # The version of each gate that the deal goes by, once it has passed its first.
    regressed: list[str]
    moves: list[dict[str, Any]]
    asks: dict[str, Ask]
    concerns: dict[str, dict[str, Any]]  # By the name of the brief's escalation: the last word on each that stands.
    band: str | None  # The one from which a drop is measured.
    merge: dict[str, Any] | None  # The event that merged this deal into another.
    aliases: list[str]
    opened: dict[str, Any] | None  # The event by which it opened a new lead...
    seeded: dict[str, Any] | None  # ...and that by which another deal opened it.


def course_of(entries: Sequence[Entry]) -> Course:
    """The entries are sorted."""
    by_type: dict[str, list[Entry]] = {}
    for entry in entries:
        by_type.setdefault(entry.type, []).append(entry)
    cycle, began_us = max(((it.data["cycle"], it.at_us) for it in by_type.get("reopened", ())), default=(1, 0))

    def of_cycle(kind: str) -> list[dict[str, Any]]:
        """What comes from outside names no cycle, and goes by its time."""
        found = by_type.get(kind, ())
        return [it.data for it in found if it.data.get("cycle", cycle if it.at_us >= began_us else 0) == cycle]

    # A deal's own handoffs and questions come before those of a deal that was merged into it.
    merged, handoffs = of_cycle("merged"), of_cycle("handoff")
    pins = next((dict(it["pins"]) for it in (*handoffs, *merged) if it.get("pins")), None)
    for migrated in sorted(of_cycle("gate_migrated"), key=_order):
        pins = (pins or {}) | {migrated["gate_id"]: migrated["to_version"]}
    asks: dict[str, Ask] = {gate: ask.copy() for it in merged for gate, ask in it["asks"].items()}
    asks |= {it["gate_id"]: _ask(it) for it in sorted(of_cycle("ack_request"), key=_order)}
    for escalation in of_cycle("escalation"):
        if escalation["reason"] == "unanswered" and (ask := asks.get(escalation["gate_id"])):
            ask["escalated_to"] = [*ask["escalated_to"], escalation["to"]]
    for answer in of_cycle("human_ack"):
        if ask := asks.get(answer["gate_id"]):
            ask["answer"], ask["answered_by"] = answer["direction"], answer["by"]
    said = [it.data for kind in ("rep_notice", "concern_noted", "escalation") for it in by_type.get(kind, ())]
    concerns = {it["reason"]: it for it in sorted((it for it in said if "state" in it), key=_order)}
    return {
        "cycle": cycle,
        "began_us": began_us,
        "handoffs": {it["gate_id"]: it for it in (*(it for marker in merged for it in marker["handoffs"]), *handoffs)},
        "pins": pins,
        "regressed": sorted({it["gate_id"] for it in of_cycle("gate_regression")}),
        "moves": sorted(of_cycle("ownership_moved"), key=_order),
        "asks": asks,
        "concerns": {name: it for name, it in concerns.items() if it["state"] != "cleared"},
        "band": max((it.data for it in by_type.get("band_noted", ())), key=_order, default={}).get("band"),
        "merge": by_type["merge"][0].data if "merge" in by_type else None,
        "aliases": [it.data["merged_from"] for it in by_type.get("merged", ())],
        "opened": min((it.data for it in by_type.get("lead_opened", ())), key=_is_a_copy, default=None),
        "seeded": next((it.data for it in by_type.get("seeded", ()) if it.data["parent"] != it.data["deal"]), None),
    }


def unowned(course: Course) -> int:
    return sum("md" in ask["escalated_to"] and not ask["answer"] for ask in course["asks"].values())


def _ask(request: dict[str, Any]) -> Ask:
    return {
        "role": request["role"],
        "receiver": request["receiver"],
        "asked_at": request["asked_at"],
        "manager_at": request["manager_at"],
        "md_at": request["md_at"],
        "escalated_to": [],
        "answer": None,
        "answered_by": None,
    }


def _is_a_copy(data: dict[str, Any]) -> bool:
    return "merged_from" in data


def _order(decided: dict[str, Any]) -> int:
    """The agent numbers what it decides, since several decisions can share a moment."""
    number: int = decided["number"]
    return number


NOT_BEGUN = course_of([])
