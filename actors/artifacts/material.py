"""Gathers a deal's dossier from the deal stream and the configuration. No other agent's stream is read."""

from collections.abc import Iterator
from typing import Any

from actors.config import Config
from actors.stored_deals import entries_of, survivor_of
from actors.world import world_at
from ledger.errors import NotFound
from ledger.events import Entry
from ledger.record import render
from ledger.record.facts import Facts
from ledger.record.history import History
from ledger.store import Store
from ledger.times import from_us
from predicates.replay import replay
from predicates.standing import facts_of, standing
from skills.artifacts.dossier import Dossier, day_of, facts_in, stakeholders


def dossier_of(store: Store, config: Config, deal: str, now_us: int) -> tuple[Dossier, str]:
    """With the hash of its record."""
    ((_, entries),) = entries_of(store, [deal])
    rules, zone = config.rules, config.rules.basis.zone
    history, snapshot, _ = replay(rules, entries)
    if not entries or survivor_of(snapshot):
        raise NotFound(f"There is no deal {deal!r}, or it has been merged into another.")
    moment_us = max(now_us, snapshot["last_us"])
    world = world_at(store, config, moment_us)
    stands, facts = standing(deal, rules, snapshot, moment_us, world), facts_of(rules, snapshot, moment_us, world)
    known = facts_in(render.fields(facts, history), zone)
    heard = [(name, day_of(it.at_us, zone)) for it in entries for name in _buyers(it, history)]
    people = stakeholders(facts.crm["attributes"].get("contacts", []), heard, known)
    products = [
        {"id": name, "name": it.name, "price": str(it.price), "currency": rules.prices.currency, "billing": it.billing}
        | {"bought": name in facts.bought()}
        for name, it in rules.prices.products.items()
    ]
    commerce = {"quote": facts.quote, "products": products}
    return Dossier(_headline(stands, facts), known, people, day_of(now_us, zone), commerce), stands["record_hash"]


def _buyers(entry: Entry, history: History) -> Iterator[str]:
    data = entry.data
    if entry.type == "activity" and data["kind"] == "meeting" and history.is_live(entry):
        yield from data.get("people", ())
    elif "field" in data and data.get("side") == "buyer" and "speaker" in data and history.is_live(entry):
        yield data["speaker"]


def _headline(stands: dict[str, Any], facts: Facts) -> dict[str, Any]:
    company, next_us = facts.crm["attributes"].get("company", {}), facts.next_meeting_us()
    gate = stands["gates"].get(stands["next_gate"], {"missing": {}, "waived": {}})
    meeting = from_us(next_us).astimezone(facts.basis.zone) if next_us else None
    return {
        **{
            it: stands[it]
            for it in ("id", "owner", "amount", "currency", "close_date", "crm_stage", "stage", "outcome")
        },
        "name": stands["name"] or company.get("name") or stands["id"],
        "customer": company.get("name") or stands["name"] or stands["id"],
        "company": company,
        "next_meeting": meeting and {"day": meeting.date().isoformat(), "time": f"{meeting:%H:%M %Z}"},
        "due": [{"name": it["name"], "missing": list(it["missing"].values())} for it in stands["due"]],
        "next_gate": stands["next_gate"],
        "gaps": [says for clause, says in gate["missing"].items() if clause not in gate["waived"]],
        "risks": [stands["flags"][it]["says"] for it in stands["risks"]],
        "desk": list(stands["desk"]["failing"].values()) if stands["desk"] else [],
        "roles_missing": facts.roles_missing(),
    }
