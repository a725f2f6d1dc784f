"""Invoices and delivery readings, as tables. A row gives the events of one document, which a later row can replace."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from hashlib import sha256
from typing import Any, NamedTuple
from unicodedata import category
from zoneinfo import ZoneInfo

from ledger.errors import Problem
from ledger.intake import metric_name
from ledger.times import iso, to_us
from skills.files.amount_cells import AmountStyle, amount_style, read_amount, read_currency
from skills.files.cells import BadCell, fold
from skills.files.date_cells import DateOrder, read_date, read_moment, settle_order
from skills.files.named_rows import header_with, named_rows

_STATES = {
    "issued": ("", "issued", "sent", "open", "unpaid", "due", "overdue", "pastdue", "authorised", "awaitingpayment"),
    "paid": ("paid",),
    "void": ("void", "voided", "cancelled", "canceled"),
    "draft": ("draft",),
}
_STATE_OF = {word: state for state, words in _STATES.items() for word in words}


class Row(NamedTuple):
    line: int
    deal: str
    document: str
    events: list[dict[str, Any]]


class Spelling(NamedTuple):
    """How one file writes its figures and dates."""

    amounts: AmountStyle
    order: DateOrder
    zone: ZoneInfo


@dataclass(frozen=True)
class Layout:
    kind: str
    names: dict[str, tuple[str, ...]]  # For each role, the other names of its column.
    needed: tuple[str, ...]
    dates: tuple[str, ...]
    figure: str
    read: Callable[[dict[str, str], Spelling], tuple[str, list[dict[str, Any]]]]  # What the row is of, and its events.


def read_rows(layout: Layout, text: str, file: str, zone: ZoneInfo, order: DateOrder | None) -> Iterator[Row | Problem]:
    role_of = {fold(name): role for role, names in layout.names.items() for name in (role, *names)}
    lacking = f"a table of {layout.kind}s needs these columns: {', '.join(layout.needed)}."
    found = list(named_rows(text, file, role_of, layout.needed, lacking))
    rows = [it for it in found if not isinstance(it, Problem)]
    yield from (it for it in found if isinstance(it, Problem))
    header = header_with(text, role_of, layout.needed)
    amounts = amount_style((row.get(layout.figure, "") for _, row in rows), header.separator if header else ",")
    days = [(line, name, row[name]) for line, row in rows for name in layout.dates if name in row]
    spelling = Spelling(amounts, settle_order(days, (), order, file), zone)
    for line, row in rows:
        if _STATE_OF.get(fold(row.get("status", ""))) == "draft":
            continue
        if empty := [name for name in layout.needed if name not in row]:
            yield Problem("this cell is empty. Fill it in, or take the row out.", file, line, empty[0])
            continue
        try:
            subject, events = layout.read(row, spelling)
        except BadCell as bad:
            yield Problem(str(bad), file, line)
        else:
            yield Row(line, row["deal"], f"{layout.kind}-{sha256(subject.encode()).hexdigest()[:16]}", events)


def _invoice(row: dict[str, str], spelling: Spelling) -> tuple[str, list[dict[str, Any]]]:
    def on(name: str) -> str:
        return iso(to_us(datetime.combine(read_date(row[name], spelling.order), time.min, spelling.zone)))

    stated = read_currency(row["currency"]) if "currency" in row else None
    amount, currency = read_amount(row["amount"], spelling.amounts, stated)
    if not currency:
        raise BadCell(row["amount"], "names no currency. Add a Currency column, with a code such as USD.")
    if not (state := _STATE_OF.get(fold(row.get("status", "")))):
        raise BadCell(row["status"], f"is not a status. Write one of: {', '.join(_STATES)}.")
    due = read_date(row["due"], spelling.order).isoformat()
    events = [{"state": "issued", "at": on("issued"), "amount": str(amount), "currency": currency, "due": due}]
    if ending := "void" if state == "void" or "void" in row else "paid" if state == "paid" or "paid" in row else None:
        # With no date of its own it is dated as the invoice is, so that loading the file again gives the same event.
        events.append({"state": ending, "at": on(ending if ending in row else "issued")})
    return row["invoice"], [{"invoice": row["invoice"], **it} for it in events]


def _reading(row: dict[str, str], spelling: Spelling) -> tuple[str, list[dict[str, Any]]]:
    at = iso(to_us(read_moment(row["date"], spelling.order, spelling.zone)))
    figure = row["value"].removesuffix("%").strip()
    size, currency = read_amount(unsigned := re.sub(r"^[-\u2212]", "", figure), spelling.amounts, None)
    value = float(size if unsigned == figure else -size)
    unit = row.get("unit") or currency or "".join(it for it in figure if category(it) == "Sc")  # `$` names no one code.
    reading = {"at": at, "metric": row["metric"], "value": value, "unit": unit or None}
    return f"{metric_name(row['metric'])} {at}", [reading]


_DEAL = ("deal id", "opportunity id")
INVOICES = Layout(
    "invoice",
    {
        "deal": _DEAL,
        "invoice": ("invoice number", "invoice no", "number"),
        "amount": ("total",),
        "currency": (),
        "issued": ("issue date", "invoice date", "date"),
        "due": ("due date",),
        "paid": ("paid date", "paid on", "date paid", "payment date"),
        "void": ("voided", "void date"),
        "status": ("state",),
    },
    ("deal", "invoice", "amount", "issued", "due"),
    ("issued", "due", "paid", "void"),
    "amount",
    _invoice,
)
READINGS = Layout(
    "reading",
    {"deal": _DEAL, "metric": (), "value": ("reading",), "unit": (), "date": ("at", "day", "time", "timestamp")},
    ("deal", "metric", "value", "date"),
    ("date",),
    "value",
    _reading,
)
