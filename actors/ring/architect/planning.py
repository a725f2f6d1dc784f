"""Fills one pod's sprint by priority. An item goes in with all that it needs, or stays out with the reason."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from actors.agents import Asked, Fact, Refused
from actors.ring.architect.concerns import Outcome, shared_risk, spelt
from actors.ring.architect.drafting import PODS, Desk
from actors.ring.architect.register import Register
from ledger.signals import opaque_id

PLANNED = "architect.planned"
Item = Mapping[str, Any]


def plan(desk: Desk, plans: Mapping[str, Mapping[str, Any]], asked: Asked) -> Outcome:
    params, capacity = desk.rules.own, asked.data["capacity"]
    (pod,) = spelt([asked.data["pod"]], desk.pods, "pod", PODS)
    items = {it["ref"]: it | _pod_of(it, pod, desk) for it in asked.data["items"]}
    for ref, count in Counter(it["ref"] for it in asked.data["items"]).most_common(1):
        if count > 1:
            raise Refused(f"Two items have the id {ref!r}. Give each its own.")
    ours = {ref: it for ref, it in items.items() if it["pod"] == pod and not it["done"]}
    promised = {it["ref"] for name, other in plans.items() if name != pod for it in other["planned"]}
    blocked, order = _blocked(ours, items, promised, desk.register)
    room = round(capacity * (1 - params.reserve), 6)
    planned: dict[str, Item] = {}
    for adr in (it for it in desk.register.values() if it.is_open and pod in it.text["pods"]):
        if params.adr_points and _points(planned.values()) + params.adr_points <= room:
            planned[adr.id] = {"ref": adr.id, "title": f"Settle {adr.text['title']}", "points": params.adr_points}
    left_out, free = [], room - _points(planned.values())
    for item in sorted(ours.values(), key=lambda it: math.inf if it["priority"] is None else it["priority"]):
        if item["ref"] in planned:
            continue
        why = blocked.get(item["ref"])
        group = [] if why else sorted(_with_needs(item, ours, planned), key=lambda it: order[it["ref"]])
        if (cost := _points(group)) > round(free, 6):
            why = f"It takes {cost:g} points{' with what it needs' * (len(group) > 1)}, and {free:g} were left."
        if why:
            left_out.append(_shown(item) | {"why": why})
        else:
            planned |= {it["ref"]: _shown(it) for it in group}
            free -= cost
    sums = {"capacity": capacity, "reserve": round(capacity - room, 6), "points": _points(planned.values())}
    made = {"cause": asked.key, "pod": pod, **sums, "planned": [*planned.values()], "left_out": left_out}
    yield Fact(PLANNED, f"{asked.key} planned", made)
    yield from _waits_on_other_pods(pod, ours, items, promised)


def _waits_on_other_pods(
    pod: str, ours: Mapping[str, Item], items: Mapping[str, Item], promised: Collection[str]
) -> Outcome:
    waits: dict[str, list[tuple[str, str]]] = {}
    for ref, need in ((ref, items[it]) for ref, item in ours.items() for it in item["needs"] if it in items):
        if need["pod"] != pod and not need["done"] and need["ref"] not in promised:
            waits.setdefault(need["pod"], []).append((ref, need["ref"]))
    for other, pairs in waits.items():
        risk = f"{'; '.join(f'{ref} needs {need}' for ref, need in pairs[:10])}, which {other} has not planned."
        yield shared_risk(opaque_id(pod, other, sorted(pairs)), [pod, other], risk)


def _pod_of(item: Item, pod: str, desk: Desk) -> dict[str, str]:
    return {"pod": spelt([item["pod"] or pod], desk.pods, "pod", PODS)[0]}


def _blocked(
    ours: Mapping[str, Item], items: Mapping[str, Item], promised: Collection[str], register: Register
) -> tuple[dict[str, str], dict[str, int]]:
    """Why each item that cannot start cannot, and an order in which needs come first."""
    graph = {ref: [it for it in item["needs"] if it in ours] for ref, item in ours.items()}
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        raise Refused(f"These items need one another: {', '.join(error.args[1][:20])}. Remove one link.") from None
    blocked: dict[str, str] = {}
    for ref in order:
        waits = (f"It needs {it}, which cannot start." for it in graph[ref] if it in blocked)
        if why := _obstacle(ours[ref], items, promised, register) or next(waits, None):
            blocked[ref] = why
    return blocked, {ref: number for number, ref in enumerate(order)}


def _obstacle(item: Item, items: Mapping[str, Item], promised: Collection[str], register: Register) -> str | None:
    for its_id in item["adrs"]:
        if not (adr := register.get(its_id)):
            return f"It rests on {its_id}, which does not exist."
        if adr.status != "accepted":
            return f"It rests on {its_id}, which is {'not ratified yet' if adr.status == 'proposed' else adr.status}."
    for ref in item["needs"]:
        if not (need := items.get(ref)):
            return f"It needs {ref}, which is not in the backlog."
        if need["pod"] != item["pod"] and not need["done"] and ref not in promised:
            return f"It needs {ref}, which {need['pod']} has not planned."
    return "It has no estimate." if item["points"] is None else None


def _with_needs(item: Item, ours: Mapping[str, Item], planned: Collection[str]) -> list[Item]:
    group, seen = [item], {item["ref"]}
    for member in group:  # It grows as it is walked.
        new = [it for it in dict.fromkeys(member["needs"]) if it in ours and it not in planned and it not in seen]
        seen.update(new)
        group += map(ours.__getitem__, new)
    return group


def _points(items: Iterable[Item]) -> float:
    return round(float(sum(it["points"] for it in items)), 6)


def _shown(item: Item) -> dict[str, Any]:
    return {name: item[name] for name in ("ref", "title", "points")}
