"""A CRM's deals export as typed rows. What could be read two ways is refused with its cause, never guessed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, date, datetime, tzinfo
from decimal import Decimal
from itertools import islice
from typing import Any, Literal

from ledger.errors import InvalidInput, Problem, TooLarge
from ledger.record.schema import FIELDS
from skills.files.cells import shown
from skills.files.crm_columns import Layout, find_layout, is_deal_like, nearest_layout
from skills.files.crm_names import ENTERED
from skills.files.crm_records import read_body
from skills.files.crm_rows import Rows, Values
from skills.files.crm_values import ForecastCategory, Person, company_of, contacts_of, distinct
from skills.files.date_cells import DateOrder
from skills.files.table import HEADER_WITHIN_CHARACTERS, records

_ATTRIBUTE_OF = {
    **dict.fromkeys(("is_won", "is_lost"), "outcome"),
    **dict.fromkeys(("company.id", "company.name", "company.domain"), "company"),
    "contact_email": "contacts",
    "closed_amount": "amount",
    "closed": "close_date",
}


@dataclass(frozen=True)
class DealRow:
    line: int
    id: str  # Empty if the export has no such column.
    name: str | None
    crm_stage: str
    pipeline: str | None
    amount: Decimal | None
    currency: str | None
    close_date: date | None
    created: date | None
    owner: str | None
    forecast_category: ForecastCategory | None
    lost_reason: str | None
    outcome: Literal["won", "lost"] | None  # From columns such as "Is Closed Won", never from the stage.
    deleted: Literal[True] | None = None
    contacts: list[Person] | None = None
    company: dict[str, Any] | None = None
    properties: dict[str, Any] = field(default_factory=dict)  # None for an empty cell.
    dated: dict[str, datetime] = field(default_factory=dict)  # By role: when it entered a stage, or closed.
    closed_amount: Decimal | None = None


@dataclass(frozen=True)
class Export:
    rows: tuple[DealRow, ...]
    problems: tuple[Problem, ...]  # In line order. A row with a problem is not in `rows`.
    columns: frozenset[str]  # Attributes that have a column: there None means cleared, elsewhere not said.
    notes: tuple[Problem, ...] = ()


def looks_like_export(text: str) -> bool:
    """Whether the text starts with a table from a CRM, even one that its reader will refuse."""
    head = text[:HEADER_WITHIN_CHARACTERS]
    layout = None if re.match(r'\s*\[?\s*\{\s*"', head) else nearest_layout(head)
    if layout is None or not (is_deal_like(layout.header) or (layout.kind != "deals" and not layout.missing)):
        return False
    header = layout.header
    if header.line == 1 and ": " not in header.names[0]:
        return True
    # People list columns aloud in calls too, but what they say next is not a table.
    try:
        widths = [len(record[1]) for record in islice(records(head, header, ""), 5) if isinstance(record, tuple)]
    except TooLarge:
        return True
    if not widths:
        return ": " not in header.names[0]
    needed = len(widths) if ": " in header.names[0] else (len(widths) + 1) // 2
    return sum(width >= header.named_width for width in widths) >= needed


def read_export(
    text: str, file: str, layout: Layout | None = None, *, date_order: DateOrder | None = None, zone: tzinfo = UTC
) -> Export:
    """Raises InvalidInput for a fault of the whole file, and TooLarge past a limit."""
    layout = layout or find_layout(text, file)
    if layout.kind != "deals":
        raise InvalidInput(
            [Problem(f"this is a table of {layout.kind}, not a list of deals.", file, layout.header.line)]
        )
    table = Rows(read_body(text, layout, file), layout, file, date_order, zone)
    properties = [role for role in layout.index if role in FIELDS]
    dated = [role for role in layout.index if role.startswith(ENTERED) or role in ("closed", "stage_since")]

    by_id: dict[str | int, list[tuple[int, DealRow | None]]] = {}
    for line, values, is_sound in table:
        if contradiction := _contradiction(values):
            table.refuse(line, *contradiction)
        row = _row(line, values, properties, dated) if is_sound and not contradiction else None
        by_id.setdefault(values.get("id", line), []).append((line, row))

    rows = []
    for deal_id, ((line, row), *repeats) in by_id.items():
        if repeats and (conflicts := list(_conflicts(str(deal_id), line, row, repeats))):
            for at, fault in conflicts:
                table.refuse(at, "id", fault)
        elif row and repeats:  # A report with contact roles has a row for each contact.
            people = [person for _, it in [(line, row), *repeats] if it for person in it.contacts or ()]
            rows.append(replace(row, contacts=distinct(people) or None))
        elif row:
            rows.append(row)
    columns = {_ATTRIBUTE_OF.get(role, role) for role in layout.index} & {it.name for it in fields(DealRow)}
    return Export(tuple(rows), table.in_line_order(), frozenset(columns), tuple(table.notes))


def _contradiction(values: Mapping[str, Any]) -> tuple[str, str] | None:
    if values.get("is_won") and values.get("is_lost"):
        return "is_lost", "the deal is marked both won and lost. Correct one of them."
    if values.get("is_closed") is False and (values.get("is_won") or values.get("is_lost")):
        return "is_closed", "the deal is marked open, but also won or lost. Correct one of them."
    return None


def _row(line: int, values: Values, properties: Sequence[str], dated: Sequence[str]) -> DealRow:
    get = values.get
    # Salesforce has no flag for lost: it is closed and not won.
    lost = get("is_lost", get("is_closed") and get("is_won") is False)
    return DealRow(
        line=line,
        id=get("id", ""),
        name=get("name"),
        crm_stage=values["crm_stage"],
        pipeline=get("pipeline"),
        amount=get("closed_amount") or get("amount", get("closed_amount")),
        currency=get("currency"),
        close_date=values["closed"].date() if "closed" in values else get("close_date"),
        created=get("created"),
        owner=get("owner"),
        forecast_category=get("forecast_category"),
        lost_reason=get("lost_reason"),
        outcome="won" if get("is_won") else "lost" if lost else get("outcome"),
        deleted=get("deleted") or None,
        contacts=contacts_of(values) or None,
        company=company_of(values) or None,
        properties={name: get(name) for name in properties},
        dated={role: values[role] for role in dated if role in values},
        closed_amount=get("closed_amount"),
    )


def _conflicts(
    deal_id: str, line: int, row: DealRow | None, repeats: list[tuple[int, DealRow | None]]
) -> Iterator[tuple[int, str]]:
    """Nothing says which of two differing rows is current, so neither is taken."""
    for other_line, other in repeats:
        if (other and replace(other, line=line, contacts=row.contacts if row else None)) != row:
            yield other_line, f"{shown(deal_id)} is on lines {line} and {other_line} with different content. Keep one."
