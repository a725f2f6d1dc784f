"""Quotes, invoices and delivery, as lines for a terminal."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from ledger.record.money import shown
from pulse.cli.text import count, table

_PER = {"once": "", "month": " a month", "year": " a year"}


def quote_lines(quote: dict[str, Any]) -> Iterator[str]:
    rows = [
        (it["name"], it["quantity"], f"{Decimal(it['unit_price']):,f}{_PER[it['billing']]}", f"{it['discount']}%",
         shown(it["total"], quote["currency"]))
        for it in quote["lines"]
    ]  # fmt: skip
    header = ("Product", "Quantity", "Price", "Discount", "Total")
    yield from table(header, rows, right=header[1:])
    yield (
        f"{shown(quote['total'], quote['currency'])} over {count(quote['term_months'], 'month')}, "
        f"payable in {count(quote['payment_days'], 'day')}."
    )
