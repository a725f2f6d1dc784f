"""Where a deal stands at a moment: its plays, stage, gates, flags and forecast band."""

from collections.abc import Iterable
from copy import copy
from typing import Any, get_args

from ledger.inputs import Band
from ledger.record.facts import Facts, Parts, World
from ledger.record.history import SNOOZES
from ledger.record.params import STAGES, Profile
from ledger.times import iso
from predicates.desk import desk_verdict
from predicates.replay import Snapshot
from predicates.rules import Clause, Flag, Gate, Play, Rules, failing
from predicates.sale import after_sale, delivery

BANDS: tuple[str, ...] = get_args(Band)
_SHOWN = ("name", "amount", "currency", "close_date", "crm_stage", "pipeline", "owner", "lost_reason", "channel")


def facts_of(rules: Rules, snapshot: Snapshot, now_us: int, world: World) -> Facts:
    return Facts(Parts(snapshot["parts"]), rules.basis, snapshot["first_us"], now_us, world)


def assess(rules: Rules, snapshot: Snapshot, now_us: int, world: World) -> Facts:
    return judged(rules, snapshot, facts_of(rules, snapshot, now_us, world))


def judged(rules: Rules, snapshot: Snapshot, facts: Facts) -> Facts:
    """The facts, with every verdict that a predicate can read."""
    crm_stage, outcome = facts.crm_stage(), facts.outcome()
    profile = rules.basis.stages.profile(facts.crm["attributes"])

    # Each step leaves its verdict on the facts, for the predicates of the steps after it.
    plays = facts.verdicts["plays"] = {}
    for play in rules.plays:
        if not play.shape.edge:
            plays[play.shape.id] = _play_state(play, play.shape.id in snapshot["exited"], facts, profile, outcome)
    stage = facts.verdicts["stage"] = _furthest(
        it.shape.stage for it in rules.plays if plays.get(it.shape.id, "not_due") != "not_due"
    )
    furthest = facts.verdicts["furthest_stage"] = _furthest([stage, crm_stage.stage if crm_stage else None])
    raised = (
        []
        if outcome or facts.is_gone()
        else [flag for flag in rules.flags if _is_raised(flag, facts, profile, furthest)]
    )
    facts.verdicts["flags"] = {flag.shape.id for flag in raised}
    for play in rules.plays:
        if play.shape.edge:
            plays[play.shape.id] = _play_state(play, play.has_exit(facts), facts, profile, outcome)
    band = (forecast := _forecast(rules, snapshot, facts, outcome))["band"]
    regressed = [it for it in rules.gates_of(facts) if it.id in facts.course["regressed"] and it.lapsed(facts)]
    drop = BANDS.index(facts.course["band"] or band) - BANDS.index(band)
    facts.verdicts |= {"forecast": forecast, "band_drop": max(0, drop), "regressed_gates": len(regressed)}
    return facts


def standing(deal: str, rules: Rules, snapshot: Snapshot, now_us: int, world: World) -> dict[str, Any]:
    facts = assess(rules, snapshot, now_us, world)
    attributes, outcome, course, verdicts = facts.crm["attributes"], facts.outcome(), facts.course, facts.verdicts
    plays, stage, furthest = verdicts["plays"], verdicts["stage"], verdicts["furthest_stage"]
    raised = [flag for flag in rules.flags if flag.shape.id in verdicts["flags"]]
    snoozed = snoozes(facts)
    shown = [flag.shape for flag in raised if flag.shape.id not in snoozed]
    gates, handoffs = rules.gates_of(facts), course["handoffs"]
    passed = [handoffs[gate.id] for gate in gates if gate.id in handoffs]
    due = [play for play in rules.plays if plays[play.shape.id] == "due"]
    return {
        "id": deal,
        **{name: attributes.get(name) for name in _SHOWN},
        "outcome": outcome,
        "deleted": attributes.get("deleted", False),
        "stage": stage,
        "edge": _edge(facts, due, outcome),
        "crm_ahead": not outcome and furthest != stage,
        "team": passed[-1]["to_team"] if passed else (gates or rules.gates)[0].from_team,
        "record_hash": facts.record_hash(),
        "gates": {gate.id: _gate(gate, handoffs.get(gate.id), facts) for gate in gates},
        "next_gate": None if outcome == "lost" else next((gate.id for gate in gates if gate.id not in handoffs), None),
        "plays": plays,
        "due": [
            {"id": it.shape.id, "name": it.shape.name, "missing": _sentences(failing(it.exits, facts))} for it in due
        ],
        "risks": [flag.id for flag in shown if flag.kind == "risk"],
        "hygiene": [flag.id for flag in shown if flag.kind == "hygiene"],
        "flags": {flag.id: {"severity": flag.severity, "says": flag.says, "clears": flag.clears} for flag in shown},
        "snoozed": {flag.shape.id: iso(snoozed[flag.shape.id]) for flag in raised if flag.shape.id in snoozed},
        "contradictions": facts.contradictions(),
        "forecast": verdicts["forecast"],
        "cycle": course["cycle"],
        "holder": next(({"role": it["role"], "person": it["receiver"]} for it in reversed(course["moves"])), None),
        "asks": course["asks"],
        "concerns": {name: it["state"] for name, it in course["concerns"].items()},
        "aliases": course["aliases"],
        "desk": desk_verdict(rules.desk, facts),
        "billing": after_sale(facts),
        "delivery": delivery(facts),
        "opened_lead": course["opened"] and course["opened"]["lead"],
        "parent": course["seeded"] and course["seeded"]["parent"],
    }


def snoozes(facts: Facts) -> dict[str, int]:
    """Those that have not run out, and when each does."""
    return {flag: until_us for flag, until_us in (facts.parts[SNOOZES] or {}).items() if until_us > facts.now_us}


def _play_state(play: Play, exited: bool, facts: Facts, profile: Profile, outcome: str | None) -> str:
    if play.shape.id in profile.without_plays:
        return "not_due"
    if exited:
        return "exited"
    can_be_due = outcome is None or (outcome == "won" and play.shape.after_win)
    return "due" if can_be_due and play.due.run(facts) else "not_due"


def _furthest(stages: Iterable[str | None]) -> str:
    return max(filter(None, stages), key=STAGES.index, default=STAGES[0])


def _is_raised(flag: Flag, facts: Facts, profile: Profile, furthest: str) -> bool:
    applies = flag.shape.id not in profile.without_flags and STAGES.index(furthest) >= STAGES.index(
        flag.shape.from_stage
    )
    return applies and flag.when.run(facts) is True and not flag.clears_when.run(facts)


def _edge(facts: Facts, due: list[Play], outcome: str | None) -> str | None:
    crm_stage = facts.crm_stage()
    if crm_stage and crm_stage.edge:
        return crm_stage.edge
    if outcome:
        return "LOST" if outcome == "lost" else None
    return "NO_FIT" if facts.absent("situation.icpFit") else next((it.shape.edge for it in due if it.shape.edge), None)


def _gate(gate: Gate, handoff: dict[str, Any] | None, facts: Facts) -> dict[str, Any]:
    """Clauses that fail are listed for a passed gate too: they are the deal's gaps."""
    gaps = failing(gate.clauses, facts)
    return {
        "passed": handoff is not None,
        "version": handoff["gate_version"] if handoff else gate.version,
        "failing": [clause.name for clause in gaps],
        "missing": _sentences(gaps),
        "waived": {clause.name: why for clause in gaps if (why := gate.waiver(clause, facts))},
        "inherited": bool(handoff and handoff["inherited"]),
        "passed_at": handoff["at"] if handoff else None,
    }


def _sentences(clauses: list[Clause]) -> dict[str, str]:
    return {clause.name: clause.missing for clause in clauses}


def _cap_reasons(rules: Rules, snapshot: Snapshot, facts: Facts) -> dict[str, str]:
    reasons = {cap.shape.id: cap.shape.says for cap in rules.caps if cap.when.run(facts)}
    if snapshot["without_rep"] is None:
        return reasons
    # The rep's word lifts a cap only once someone else agrees.
    others = copy(facts)
    others.parts = Parts(snapshot["without_rep"])
    held = "The rep says otherwise; the manager has to agree."
    return {cap.shape.id: f"{cap.shape.says} {held}" for cap in rules.caps if cap.when.run(others)} | reasons


def _forecast(rules: Rules, snapshot: Snapshot, facts: Facts, outcome: str | None) -> dict[str, Any]:
    category, crm_stage = facts.crm["attributes"].get("forecast_category"), facts.crm_stage()
    reasons = {} if outcome else _cap_reasons(rules, snapshot, facts)
    caps = [cap.shape for cap in rules.caps if cap.shape.id in reasons]
    default = rules.stage_bands[(crm_stage and crm_stage.stage) or facts.verdicts["stage"]]
    # Only an outcome closes a deal. The forecast counts that band as won.
    start = next(it for it in (category, crm_stage and crm_stage.band, default) if it not in (None, "closed"))
    return {
        "band": "closed" if outcome else min([start, *(cap.band for cap in caps)], key=BANDS.index),
        "category": category,
        "caps": [cap.id for cap in caps],
        "reasons": {cap.id: reasons[cap.id] for cap in caps},
        "calibrated": False,
    }
