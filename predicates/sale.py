"""Where a deal's paper, invoices and delivery stand. Closed deals raise no flags, so this is what watches them."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any

from ledger.record.commerce import INVOICES, READINGS
from ledger.record.facts import Facts
from ledger.record.money import rounded
from ledger.times import iso

ACCEPTED_GATE, DELIVERY_GATE = "G2", "G3"
_OUT = ("sent", "opened")
_TOTALS = ("invoiced", "paid", "outstanding", "overdue")


def after_sale(facts: Facts) -> dict[str, Any]:
    signature, invoices = _signature(facts), _invoices(facts)
    waiting = [] if facts.outcome() == "lost" else list(_waiting(facts, signature, invoices))
    # Money that is owed is owed whatever became of the deal.
    waiting += ["overdue"] * any(it["state"] == "overdue" for it in invoices)
    return {"waiting": waiting, "signature": signature, "invoices": invoices, "totals": totals(invoices)}


def delivery(facts: Facts) -> dict[str, Any]:
    return {
        "first_value": facts.value("impact.realized.firstValueDate"),
        "value": facts.value("impact.realized.realizedValue"),
        "signals": facts.values("renewalRisk.signals") or [],
        "readings": facts.parts[READINGS] or {},
    }


def totals(invoices: list[dict[str, Any]]) -> dict[str, dict[str, str]]:
    """By currency, and never across them."""
    sums: dict[str, dict[str, Decimal]] = {}
    for it in invoices:
        if it["state"] != "void" and "amount" in it:
            own = sums.setdefault(it["currency"], dict.fromkeys(_TOTALS, rounded(Decimal(0), it["currency"])))
            for name in {"invoiced", "paid" if it["state"] == "paid" else "outstanding", it["state"]} & own.keys():
                own[name] += Decimal(it["amount"])
    return {currency: {name: str(it) for name, it in own.items()} for currency, own in sorted(sums.items())}


def _signature(facts: Facts) -> dict[str, Any]:
    """Of the envelope that has been out longest or, if none is out, the last. One that is done may be other paper."""
    if facts.attested("commercial.paperSigned") or facts.outcome() == "won":
        return {"state": "signed", "out_since": None, "days_out": None}
    states, since_us = facts.contact["envelopes"], facts.contact["envelopes_since_us"]
    if out_us := [since_us[name] for name, state in states.items() if state in _OUT]:
        state = next(it for name, it in states.items() if it in _OUT and since_us[name] == min(out_us))
        return {"state": state, "out_since": iso(min(out_us)), "days_out": int(facts.days_since(min(out_us)) or 0)}
    last = max(states, key=lambda name: (since_us[name], name), default="")
    return {"state": states.get(last, "not_sent"), "out_since": None, "days_out": None}


def _invoices(facts: Facts) -> list[dict[str, Any]]:
    found = []
    for number, it in sorted((facts.parts[INVOICES] or {}).items()):
        late = (facts.today() - date.fromisoformat(it["due"])).days if it["state"] == "issued" else 0
        found.append({"invoice": number, **it, **({"state": "overdue", "days_overdue": late} if late > 0 else {})})
    return found


def _waiting(facts: Facts, signature: dict[str, Any], invoices: list[dict[str, Any]]) -> Iterator[str]:
    handoffs = facts.course["handoffs"]
    if signature["state"] != "signed":
        if signature["state"] != "not_sent" or ACCEPTED_GATE in handoffs:
            yield "unsigned"
    elif all(it["state"] == "void" for it in invoices):
        # A deal that was won before Pulse first saw it was billed without Pulse too.
        is_old = facts.crm["inherits"] == DELIVERY_GATE
        if facts.quote or invoices or not is_old:
            yield "uninvoiced"
