"""What the observer finds. A finding's key names what was found, so finding it again adds nothing."""

from collections.abc import Iterable, Iterator
from typing import Any

from ledger.events import RESERVED, Event, make_event
from ledger.record.facts import Facts
from ledger.record.world import Source
from ledger.times import iso, parse_us
from predicates.rules import Rules


def of_sources(rules: Rules, sources: Iterable[Source], now_us: int) -> Iterator[Event]:
    for source in sources:
        if rules.is_stale(source, now_us):
            data = {"source": source.name, "covered_until": iso(source.until_us), "covers": source.covers}
            yield _finding("ingest_silence", iso(source.until_us), now_us, data)


def of_deal(rules: Rules, deal: str, facts: Facts, now_us: int) -> Iterator[Event]:
    course, outcome = facts.course, facts.outcome()
    if outcome != "lost":
        for name, ask in course["asks"].items():
            if not ask["answer"] and parse_us(ask["manager_at"]) <= now_us:
                data = {"deal": deal, "gate_id": name, "asked_at": ask["asked_at"]}
                yield _finding("unacknowledged_handoff", f"{name}:{course['cycle']}", now_us, data)
        for gate in rules.drifted(course):
            versions = {"pinned": (course["pins"] or {}).get(gate.id), "current": gate.version}
            name = f"{gate.id}:{course['cycle']}:{gate.version}"
            yield _finding("pin_drift", name, now_us, {"deal": deal, "gate_id": gate.id, **versions})
    if not outcome and (count := facts.contradictions()) >= rules.contradictions_from:
        yield _finding("contradiction_trend", str(count), now_us, {"deal": deal, "contradictions": count})
    if due := rules.gate_due(facts):
        name = f"{due.id}:{course['cycle']}:{due.version}"
        yield _finding("gate_never_evaluated", name, now_us, {"deal": deal, "gate_id": due.id})


def _finding(kind: str, name: str, now_us: int, data: dict[str, Any]) -> Event:
    return make_event("observer_finding", f"{RESERVED}{kind}:{name}", now_us, {"kind": kind, **data})
