"""The last gate opens a new lead. The parent decides that once, and the lead's events can be sent again."""

from collections.abc import Collection, Iterator
from hashlib import sha256
from typing import Any

from actors.deal import Deal, Decision
from ledger.events import LEAD_PREFIX, RESERVED, Event, make_event
from ledger.record.facts import Facts
from ledger.times import from_us, parse_us
from predicates.rules import Rules

SOURCE = "expansion"
# The observer sends these again, which finishes an opening that a crash cut short.
_RESENT = ("review", "merge")


def opening(rules: Rules, deal: Deal, handoff: dict[str, Any], at_us: int) -> Iterator[Decision]:
    """Once for a deal and not for each cycle: a reopened deal passes its gates again on the same evidence."""
    if handoff["to_team"] != rules.gates[0].from_team or handoff["inherited"] or deal.course["opened"]:
        return
    # Seeds name their evidence and hold none of its words, so that forgetting a speaker leaves nothing here.
    seeds = [
        {"key": stated[-1].key, "field": seed.field, "says": seed.says}
        for seed in rules.seeds
        if deal.history[seed.from_field]
        for stated in deal.history.fold(seed.from_field).support()
    ]
    lead = f"{LEAD_PREFIX}{sha256(f'{SOURCE} {deal.id}'.encode()).hexdigest()[:12]}"
    data = {"lead": lead, "gate_id": handoff["gate_id"], "cause": handoff["cause"], "seeds": seeds}
    yield Decision("lead_opened", at_us, data, handoff["gate_id"])


def seeding(deal: Deal, keys: Collection[str]) -> list[Event]:
    """The lead's events, if these keys are of what opened it or of a resend. They are one deal's, so one commit."""
    if not (opened := deal.course["opened"]) or "merged_from" in opened:
        return []
    if opened["cause"] not in keys and not any(it.type in _RESENT and it.key in keys for it in deal.entries):
        return []
    at_us, facts = parse_us(opened["at"]), deal.facts()
    said = [
        ("seeded", "parent", {"parent": deal.id, "bought": sorted(facts.bought())}),
        ("deal", "lead", _attributes(facts, deal.id, at_us)),
        *(("evidence", str(n), it) for n, seed in enumerate(opened["seeds"]) for it in _seed(deal, seed)),
    ]
    return [
        make_event(kind, f"{RESERVED}seed:{name}", at_us, {"deal": opened["lead"], "source": SOURCE, **data})
        for kind, name, data in said
    ]


def _attributes(facts: Facts, parent: str, at_us: int) -> dict[str, Any]:
    known = facts.crm["attributes"]
    return {
        **{name: known[name] for name in ("company", "contacts", "owner", "currency") if name in known},
        "name": f"{known.get('company', {}).get('name') or known.get('name') or parent} expansion",
        "channel": SOURCE,
        "created": from_us(at_us).astimezone(facts.basis.zone).date().isoformat(),
    }


def _seed(deal: Deal, seed: dict[str, str]) -> Iterator[dict[str, Any]]:
    """It has no side: the buyer has said nothing on the new lead yet."""
    if origin := deal.history.evidence.get(seed["key"]):
        data = origin.data
        yield {
            "field": seed["field"],
            "value": seed["says"].replace("{value}", str(data["value"])),
            "seeded_from": {name: data[name] for name in ("deal", "key", "field", "source", "at")},
            **{name: data[name] for name in ("speaker", "quote") if name in data},
        }
