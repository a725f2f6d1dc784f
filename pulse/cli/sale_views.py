"""Quotes, invoices and delivery, as lines for a terminal."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from ledger.record.money import shown
from pulse.cli.text import count, shorten, table

_PER = {"once": "", "month": " a month", "year": " a year"}
_PAPER = {"not_sent": "no contract has been sent", "completed": "an envelope is signed: see `pulse questions`"}


def quote_lines(quote: dict[str, Any]) -> Iterator[str]:
    rows = [
        (it["name"], it["quantity"], f"{Decimal(it['unit_price']):,f}{_PER[it['billing']]}", f"{it['discount']}%",
         shown(it["total"], quote["currency"]))
        for it in quote["lines"]
    ]  # fmt: skip
    header = ("Product", "Quantity", "Price", "Discount", "Total")
    yield from table(header, rows, right=header[1:])
    yield f"{_terms(quote)} [{quote['id']}]"


def desk_lines(desk: dict[str, Any]) -> Iterator[str]:
    yield from (f"Deal desk, {name}: {sentence}" for name, sentence in desk["failing"].items())
    yield from (f"Deal desk, {name}: approved by {it['by']}: {it['reason']}" for name, it in desk["approved"].items())
    if not (desk["failing"] or desk["approved"]):
        yield "It passes the deal desk's checks."


def sale_sections(deal: dict[str, Any]) -> dict[str, Iterable[str]]:
    """For a deal's story, by title."""
    billing, delivery = deal["billing"], deal["delivery"]
    links = {"It opened the lead": deal["opened_lead"], "It was opened by": deal["parent"]}
    return {
        "Quote": [_terms(deal["quote"]), *desk_lines(deal["desk"])] if deal["quote"] else [],
        "Paper and invoices": [
            *(f"{what}: {_why(what, billing)}" for what in billing["waiting"] if what != "overdue"),
            *map(_invoice, billing["invoices"]),
        ],
        "Readings": (
            f"{name}: {it['value']:,} {it['unit'] or ''}".strip() for name, it in delivery["readings"].items()
        ),
        "Expansion": (f"{words} {other}." for words, other in links.items() if other),
    }


def desk_listing(deals: list[dict[str, Any]]) -> list[str]:
    rows = [(it["id"], shorten(it["name"], 28), it["owner"], *each) for it in deals for each in it["failing"].items()]
    if not rows:
        return ["No quote fails a check."]
    advice = "Allow an exception with `pulse approve DEAL --by WHO --reason TEXT`."
    return [*table(("Deal", "Name", "Owner", "Check", "Needs"), rows), "", advice]


def billing_listing(deals: list[dict[str, Any]], sums: dict[str, dict[str, str]]) -> Iterator[str]:
    rows = [(it["id"], shorten(it["name"], 28), it["owner"], on, _why(on, it)) for it in deals for on in it["waiting"]]
    yield from (
        table(("Deal", "Name", "Owner", "Is", ""), rows) if rows else ["Nothing is unsigned, uninvoiced or overdue."]
    )
    if sums:
        header = ("Currency", "Invoiced", "Paid", "Outstanding", "Overdue")
        totals = [(code, *(f"{Decimal(it[name.lower()]):,f}" for name in header[1:])) for code, it in sums.items()]
        yield from ("", *table(header, totals, right=header[1:]))


def delivery_listing(deals: list[dict[str, Any]]) -> list[str]:
    rows = [
        (it["id"], shorten(it["name"], 28), it["first_value"], shorten(it["value"], 40), it["opened_lead"],
         "; ".join(it["signals"]))
        for it in deals
    ]  # fmt: skip
    header = ("Deal", "Name", "First value", "Result", "New lead", "Renewal risks")
    return table(header, rows) if rows else ["There are no readings yet. Load some with `pulse telemetry FILE`."]


def _terms(quote: dict[str, Any]) -> str:
    return (
        f"{shown(quote['total'], quote['currency'])} over {count(quote['term_months'], 'month')}, "
        f"payable in {count(quote['payment_days'], 'day')}."
    )


def _why(waiting: str, billing: dict[str, Any]) -> str:
    if waiting == "overdue":
        return "; ".join(_invoice(it) for it in billing["invoices"] if it["state"] == "overdue")
    state, days = billing["signature"]["state"], billing["signature"]["days_out"]
    return _PAPER.get(state, state) + ("" if days is None else f", out for {count(days, 'day')}")


def _invoice(invoice: dict[str, Any]) -> str:
    if "amount" not in invoice:
        return f"{invoice['invoice']}: {invoice['state']}, but never issued here"
    states = {"issued": f"due {invoice['due']}", "overdue": f"{count(invoice.get('days_overdue', 0), 'day')} overdue"}
    state = states.get(invoice["state"], invoice["state"])
    return f"{invoice['invoice']}: {shown(invoice['amount'], invoice['currency'])}, {state}"
