"""The deal desk's checks on a quote, and what they can read of it."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from ledger.record.commerce import QUOTE
from ledger.record.facts import Facts
from ledger.record.prices import PricedQuote
from ledger.record.variables import Type, Variable
from predicates.rules import Clause, failing


def _of_quote(kind: Type, get: Callable[[Any], Any]) -> Variable:
    return Variable(kind, lambda facts: get(facts.quote) if facts.quote else None, frozenset({QUOTE}))


def _figure(name: str) -> Variable:
    return _of_quote("number", lambda quote: float(quote[name]))


def _discount(quote: PricedQuote) -> float:
    """The lines' own percentages, weighted, so that rounding to cents cannot tip 15% over 15%."""
    listed = Decimal(quote["list_total"])
    weighted = sum(Decimal(it["list_total"]) * Decimal(it["discount"]) for it in quote["lines"])
    return float(weighted / listed) if listed else 0


QUOTE_VARIABLES = {
    **{
        f"quote.{name}": _figure(name)
        for name in ("total", "list_total", "one_off_total", "recurring_total", "term_months", "payment_days")
    },
    "quote.discount": _of_quote("number", _discount),
    "quote.largest_discount": _of_quote("number", lambda quote: max(float(it["discount"]) for it in quote["lines"])),
    "quote.currency": _of_quote("text", lambda quote: quote["currency"]),
    "quote.products": _of_quote("list of text", lambda quote: [it["product"] for it in quote["lines"]]),
}


def desk_verdict(checks: Sequence[Clause], facts: Facts) -> dict[str, Any] | None:
    """None with no quote. A check that has been approved is not among the failing."""
    if not (quoted := facts.parts[QUOTE]):
        return None
    failed, approved = failing(checks, facts), quoted["approved"]
    return {
        "quote_id": quoted["quote"]["id"],
        "failing": {it.name: it.missing for it in failed if it.name not in approved},
        "approved": {it.name: approved[it.name] for it in failed if it.name in approved},
    }


def cleared(checks: Sequence[Clause]) -> Variable:
    """For a gate, play or flag that is to wait for the desk."""
    return Variable(
        "boolean",
        lambda facts: not verdict["failing"] if (verdict := desk_verdict(checks, facts)) else None,
        frozenset({QUOTE}).union(*(it.when.tracks for it in checks)),
        any(it.when.clocked for it in checks),
    )
