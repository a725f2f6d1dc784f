"""People at the gates: who is asked to take a deal, and what follows when they contest it or say nothing."""

from collections.abc import Iterator
from typing import Any

from actors.deal import Deal, Decision, Policy
from ledger.events import Arrival, Entry
from ledger.record.facts import Facts
from ledger.times import iso, parse_us
from predicates.rules import failing
from predicates.shapes import MoveShape


def hand_over(policy: Policy, deal: Deal, handoff: dict[str, Any], at_us: int, arrival: Arrival) -> None:
    people, team, gate = policy.rules.people, policy.team, handoff["gate_id"]
    move = next((it for it in people.moves if it.on and it.gate == gate), None)
    roles = [move.to_role] if move else people.receivers.get(gate, ["owner"])
    role = next((it for it in roles if team.filling(it, deal.owner)), roles[-1])
    receiver = team.filling(role, deal.owner)
    if arrival.is_history or handoff["inherited"]:
        ack = "none"
    else:
        ack = "asked" if gate in people.always_ask or not _has_it(policy, deal, receiver) else "automatic"
    deal.decide(Decision("handoff", at_us, handoff | {"role": role, "receiver": receiver, "ack": ack}, gate))
    if move:
        deal.decide(_moved(move, receiver, at_us, inherited=handoff["inherited"]))
    if ack == "asked":
        deal.decide(_request(policy, gate, role, receiver, arrival.now_us))


def try_moves(policy: Policy, deal: Deal, facts: Facts, arrival: Arrival) -> None:
    """Those that wait on a condition, and not on a gate."""
    for move, when in policy.rules.moves:
        if all(it["move"] != move.id for it in deal.course["moves"]) and when.run(facts) and facts.outcome() != "lost":
            receiver = policy.team.filling(move.to_role, deal.owner)
            needs_answer = not (arrival.is_history or _has_it(policy, deal, receiver))
            deal.decide(_moved(move, receiver, facts.now_us, inherited=False))
            if needs_answer:
                deal.decide(_request(policy, move.id, move.to_role, receiver, arrival.now_us))


def on_answer(policy: Policy, deal: Deal, answer: Entry, arrival: Arrival) -> None:
    if answer.data["direction"] == "contest":
        about = {name: answer.data.get(name) for name in ("gate_id", "by", "note")}
        whom = {"to": "manager", "person": policy.team.filling("manager", deal.owner)}
        deal.decide(Decision("escalation", arrival.now_us, {"reason": "contested", **about, **whom}))


def on_new_owner(policy: Policy, deal: Deal, former: str | None, cause: Entry, arrival: Arrival) -> None:
    """Open questions keep their deadlines, or passing a deal around would put off its escalation for ever."""
    facts, moved = deal.facts(), []
    for gate, ask in deal.course["asks"].items():
        receiver = policy.team.filling(ask["role"], deal.owner)
        if ask["answer"] or not receiver or policy.team.is_same(receiver, ask["receiver"]):
            continue
        if not former and ask["role"] == "owner" and gate not in policy.rules.people.always_ask:
            # It was asked only because the deal had no owner yet.
            answer = {"gate_id": gate, "by": receiver, "direction": "ack", "automatic": True}
            deal.decide(Decision("human_ack", arrival.now_us, answer))
        else:
            times = {"asked_at": ask["asked_at"], "manager_at": ask["manager_at"], "md_at": ask["md_at"]}
            data = {"gate_id": gate, "role": ask["role"], "receiver": receiver, **times}
            moved.append(Decision("ack_request", arrival.now_us, data))
    if former and deal.owner and not arrival.is_history:
        ahead = policy.rules.next_gate(facts)
        brief = {
            "name": facts.crm["attributes"].get("name"),
            "next_gate": ahead and ahead.id,
            "needs": [clause.missing for clause in failing(ahead.clauses, facts)] if ahead else [],
            "questions": [it.data["gate_id"] for it in moved],
            "concerns": list(deal.course["concerns"]),
        }
        deal.decide(Decision("owner_changed", cause.at_us, {"from": former, "to": deal.owner, "brief": brief}))
    deal.decide(*moved)


def timeouts(policy: Policy, facts: Facts) -> Iterator[Decision]:
    """Every step of the ladder that is still to come, each dated when it falls due."""
    owner = facts.crm["attributes"].get("owner")
    for gate, ask in facts.course["asks"].items():
        if ask["answer"] or facts.outcome() == "lost":
            continue
        about = {"gate_id": gate, "receiver": ask["receiver"]}
        for to, at in (("manager", ask["manager_at"]), ("md", ask["md_at"])):
            if to not in ask["escalated_to"]:
                whom = {"reason": "unanswered", "to": to, "person": policy.team.filling(to, owner)}
                yield Decision("escalation", parse_us(at), about | whom, f"{gate}:{to}")
                if to == "md":
                    told = {"person": policy.team.filling("manager", owner)}
                    yield Decision("unowned_escalation", parse_us(at), about | told, gate)


def _has_it(policy: Policy, deal: Deal, person: str | None) -> bool:
    holders = [deal.owner, *(move["receiver"] for move in deal.course["moves"][-1:])]
    return any(policy.team.is_same(person, holder) for holder in holders)


def _moved(move: MoveShape, receiver: str | None, at_us: int, inherited: bool) -> Decision:
    data = {"move": move.id, "from_role": move.from_role, "role": move.to_role, "receiver": receiver}
    return Decision("ownership_moved", at_us, data | {"inherited": inherited}, move.id)


def _request(policy: Policy, gate: str, role: str, receiver: str | None, now_us: int) -> Decision:
    people, later = policy.rules.people, policy.team.after_working_days
    times = {
        "asked_at": iso(now_us),
        "manager_at": iso(later(now_us, people.manager_after_working_days)),
        "md_at": iso(later(now_us, people.md_after_working_days)),
    }
    return Decision("ack_request", now_us, {"gate_id": gate, "role": role, "receiver": receiver, **times})
