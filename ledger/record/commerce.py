"""A deal's quote, invoices and readings. Each function sees one track's live events, in time order."""

from collections.abc import Callable, Sequence
from typing import Any, TypedDict

from ledger.events import Entry
from ledger.record.prices import PricedQuote, priced, quote_id

QUOTE, INVOICES, READINGS = "quote", "invoices", "readings"


class Quoted(TypedDict):
    quote: PricedQuote
    approved: dict[str, dict[str, str]]  # By check: who made the exception, when and why.


def _quoted(entries: Sequence[Entry]) -> Quoted | None:
    latest: dict[str, Any] | None = None
    approved: dict[str, dict[str, dict[str, str]]] = {}
    for _, _, kind, data, _ in entries:
        if kind == "approval":
            said = {name: data[name] for name in ("by", "at", "reason")}
            approved.setdefault(data["quote_id"], {}).update(dict.fromkeys(data["checks"], said))
            continue
        if latest and quote_id(latest) != quote_id(data):
            approved.pop(quote_id(latest), None)
        latest = data
    return {"quote": priced(latest), "approved": approved.get(quote_id(latest), {})} if latest else None


def _invoices(entries: Sequence[Entry]) -> dict[str, dict[str, Any]]:
    """Issuing one again corrects its figures. It does not undo a payment, whose date may have no time of day."""
    found: dict[str, dict[str, Any]] = {}
    for entry in entries:
        data = entry.data
        invoice = found.setdefault(data["invoice"], {"state": "issued"})
        if data["state"] == "issued":
            invoice |= {name: data[name] for name in ("amount", "currency", "due")}
            invoice.setdefault("issued_at", data["at"])
        else:
            invoice |= {"state": data["state"], "settled_at": data["at"]}
    return found


def _readings(entries: Sequence[Entry]) -> dict[str, dict[str, Any]]:
    return {it.data["metric"]: {name: it.data.get(name) for name in ("value", "unit", "at")} for it in entries}


SUMMARIES: dict[str, Callable[[Sequence[Entry]], Any]] = {QUOTE: _quoted, INVOICES: _invoices, READINGS: _readings}
