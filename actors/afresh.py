"""A deal's news, decided again from nothing and written nowhere: for golden cases and for what-if."""

from collections.abc import Iterable
from typing import Any

from actors.deal import Policy
from actors.deal_health import DealHealth
from ledger.events import NEWS, Arrival, Entry, Event, canonical
from ledger.record.facts import World
from predicates.replay import replay
from predicates.standing import standing

# What people were asked and answered did happen, whatever the rules.
_KEPT = frozenset({"ack_request", "human_ack", "escalation"})


def standing_afresh(policy: Policy, name: str, entries: Iterable[Entry], now_us: int, world: World) -> dict[str, Any]:
    agent, arrival = DealHealth(policy, lambda: world), Arrival(now_us, is_history=True)
    deal = agent.replay(name, [])
    for at_us, key, kind, data, _ in entries:
        if kind in NEWS or kind == "merged":
            unpinned = data | {"pins": None} if kind == "merged" else data
            agent.apply(deal, Event(at_us, name, key, kind, canonical(unpinned)), arrival)
        elif kind in _KEPT:
            deal.take_in(Entry(at_us, key, kind, data))
    snapshot = replay(policy.rules, deal.entries).snapshot
    return standing(name, policy.rules, snapshot, max(now_us, snapshot["last_us"]), world)


def verdicts(deal: dict[str, Any], policy: Policy) -> dict[str, Any]:
    """What the rules say of a deal, in the form of a golden case's `expect`."""
    raised = {*deal["flags"], *deal["snoozed"]}
    return {
        "gates": {name: gate["passed"] for name, gate in deal["gates"].items()},
        "plays": deal["plays"],
        "flags": {flag.shape.id: flag.shape.id in raised for flag in policy.rules.flags},
        "band": deal["forecast"]["band"],
    }
