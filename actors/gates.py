"""Which gates pass after an event, and which no longer hold."""

from collections.abc import Collection
from typing import Any

from actors import asks, expansion
from actors.deal import Deal, Decision, Policy
from ledger.events import Arrival, Entry
from ledger.record.facts import Facts
from ledger.record.history import COURSE, CRM, History
from ledger.times import iso, parse_us
from predicates.rules import Gate, Rules, failing


def held_gates(rules: Rules, deal: Deal) -> dict[str, bool]:
    facts = deal.facts()
    return {gate.id: not gate.lapsed(facts) for gate in rules.gates_of(facts) if gate.id in deal.course["handoffs"]}


def try_gates(
    policy: Policy, deal: Deal, facts: Facts, cause: Entry, changed: Collection[str], arrival: Arrival
) -> frozenset[str] | None:
    """Returns the tracks that could change the outcome, or None if time alone can."""
    held = deal.held if deal.held is not None else {}
    watched = frozenset({CRM, COURSE})
    for gate in policy.rules.gates_of(facts):
        watched |= gate.tracks
        if handoff := deal.course["handoffs"].get(gate.id):
            if gate.id in held and gate.tracks.isdisjoint(changed):
                continue
            lapsed = gate.lapsed(facts)
            if lapsed and held.get(gate.id):
                data = {"gate_id": gate.id, "failing": lapsed, "cause": cause.key}
                deal.decide(Decision("gate_regression", max(cause.at_us, parse_us(handoff["at"])), data))
            held[gate.id] = not lapsed
        elif policy.rules.passes(gate, facts):
            data, at_us = _handoff(gate, policy.rules, facts, cause), _date(gate, policy.rules, deal, cause)
            asks.hand_over(policy, deal, data, at_us, arrival)
            deal.decide(*expansion.opening(policy.rules, deal, data, at_us))
            held[gate.id] = not gate.lapsed(facts)
        else:
            return None if gate.clocked else watched
    return watched


def migrate(rules: Rules, deal: Deal, request: Entry) -> None:
    pins = deal.course["pins"] or {}
    for gate in rules.drifted(deal.course):
        if request.data.get("gate_id", gate.id) == gate.id:
            data = {"gate_id": gate.id, "from_version": pins.get(gate.id), "to_version": gate.version}
            deal.decide(Decision("gate_migrated", request.at_us, data | {"by": request.data["by"]}))


def _handoff(gate: Gate, rules: Rules, facts: Facts, cause: Entry) -> dict[str, Any]:
    gaps = failing(gate.clauses, facts)
    data: dict[str, Any] = {
        "from_team": gate.from_team,
        "to_team": gate.to_team,
        "gate_id": gate.id,
        "gate_version": gate.version,
        "record_hash": facts.record_hash(),
        "ts": iso(cause.at_us),
        "cause": cause.key,
        "inherited": bool(gaps) and rules.is_inherited(gate, facts),
        "attestation": "none" if gaps or rules.basis.conformance == 1 else "evidence",
        "gaps": [clause.name for clause in gaps],
    }
    if not facts.course["pins"]:
        data["pins"] = rules.pins
    if rules.basis.conformance == 1:
        data["conformance_warning"] = "Level 1 workspace: a populated field counted as attested."
    return data


def _date(gate: Gate, rules: Rules, deal: Deal, cause: Entry) -> int:
    """Evidence can arrive late. A handoff is dated no earlier than its gate held, so `--as-of` never shows it early."""
    history, course = deal.history, deal.course
    floor_us = max([cause.at_us, course["began_us"], *(parse_us(it["at"]) for it in course["handoffs"].values())])
    read_us = [track.entries[-1].at_us for name in gate.tracks if (track := history.tracks.get(name)) and track.entries]
    for at_us in sorted({floor_us, *read_us}):
        if floor_us <= at_us < history.last_us:
            then = History(rules.basis, (entry for entry in deal.entries if entry.at_us <= at_us))
            if rules.passes(gate, Facts(then, rules.basis, then.first_us, at_us)):
                return at_us
    return max(floor_us, history.last_us)
