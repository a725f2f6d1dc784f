"""A CRM's deals export as typed rows. What could be read two ways is refused with its cause, never guessed."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from datetime import date
from decimal import Decimal
from functools import lru_cache, partial
from itertools import islice
from typing import Any, Literal

from ledger.errors import Problem, TooLarge, did_you_mean
from skills.files.amount_cells import AmountStyle, amount_style, read_amount, read_currency
from skills.files.cells import BadCell, fold, plain, shown
from skills.files.crm_columns import REQUIRED, Layout, find_header, find_layout, is_deal_like
from skills.files.crm_records import Body, Record, read_body
from skills.files.date_cells import DateOrder, read_date, settle_order
from skills.files.table import HEADER_WITHIN_CHARACTERS, check_size, records

ForecastCategory = Literal["omitted", "pipeline", "best_case", "commit", "closed"]

_FORECAST_CATEGORIES: dict[str, ForecastCategory] = {
    **dict.fromkeys(("omitted", "omit", "notforecasted"), "omitted"),
    "pipeline": "pipeline",
    "bestcase": "best_case",
    **dict.fromkeys(("commit", "forecast"), "commit"),  # Salesforce stores Commit as "Forecast".
    **dict.fromkeys(("closed", "closedwon"), "closed"),
}
_FLAGS = {
    **dict.fromkeys(("true", "yes", "y", "1", "1.0", "sí", "verdadero", "wahr", "vrai"), True),
    **dict.fromkeys(("false", "no", "n", "0", "0.0", "falso", "falsch", "faux"), False),
}
_DATES = ("close_date", "created")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+e\+?|e\+)\d+", re.IGNORECASE)
_FORMATTED_ID = re.compile(r"""(?:="|')?(\d+|\d{1,3}(?:[, ]\d{3})+|\d{1,3}(?:\.\d{3}){2,})(?:[.,]00?)?"?""")
_DEACTIVATED = re.compile(r"\(deactivated(?: user)?\)$", re.IGNORECASE)


@dataclass(frozen=True)
class DealRow:
    line: int
    id: str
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


@dataclass(frozen=True)
class Export:
    rows: tuple[DealRow, ...]
    problems: tuple[Problem, ...]  # In line order. A row with a problem is not in `rows`.
    columns: frozenset[str]  # Attributes that have a column: there None means cleared, elsewhere not said.


def looks_like_export(text: str) -> bool:
    """Whether the text starts with a table about deals, even one that `read_export` will refuse."""
    head = text[:HEADER_WITHIN_CHARACTERS]
    header = None if re.match(r'\s*\[?\s*\{\s*"', head) else find_header(head)
    if header is None or not is_deal_like(header):
        return False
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


def read_export(text: str, file: str, *, date_order: DateOrder | None = None) -> Export:
    """Raises InvalidInput for a fault of the whole file, and TooLarge past a limit."""
    check_size(text, file)
    text = text.removeprefix("\ufeff")
    layout = find_layout(text, file)
    body = read_body(text, layout, file)
    style = amount_style(filter(None, (record.cells.get("amount") for record in body.records)), layout.header.separator)
    readers = _cell_readers(layout, _date_order(body, layout, date_order, file))

    problems = list(body.problems)
    by_id: dict[str, list[tuple[int, DealRow | None]]] = {}
    for record in body.records:
        values, faults = _read_cells(record, readers, style, layout.currency)
        problems += [Problem(fault, file, record.line, layout.name(role)) for role, fault in faults.items()]
        if "id" in values:
            by_id.setdefault(values["id"], []).append((record.line, None if faults else _row(record.line, values)))

    rows = []
    for deal_id, ((line, row), *repeats) in by_id.items():
        if repeats and (conflicts := list(_conflicts(deal_id, line, row, repeats))):
            problems += [Problem(fault, file, at, layout.name("id")) for at, fault in conflicts]
        elif row:
            rows.append(row)
    return Export(tuple(rows), tuple(sorted(problems, key=lambda problem: problem.line or 0)), _columns(layout))


def _date_order(body: Body, layout: Layout, given: DateOrder | None, file: str) -> DateOrder:
    dated = [(role, layout.name(role)) for role in _DATES if role in layout.index]
    own = ((record.line, name, record.cells[role]) for record in body.records for role, name in dated)
    others = (
        (record.line, name, cell.strip())
        for record in body.records
        for name, cell in zip(body.other_date_columns, record.other_dates, strict=True)
    )
    return settle_order(own, others, given, file)


def _cell_readers(layout: Layout, order: DateOrder) -> dict[str, Callable[[str], object]]:
    readers: dict[str, Callable[[str], object]] = {
        "id": _read_id,
        "currency": read_currency,
        "owner": _read_owner,
        "forecast_category": _read_forecast_category,
        **dict.fromkeys(_DATES, partial(read_date, order=order)),
        **dict.fromkeys(("is_won", "is_lost", "is_closed", "is_deleted"), _read_flag),
    }
    return {role: reader for role, reader in readers.items() if role in layout.index}


def _read_cells(
    record: Record, readers: dict[str, Callable[[str], object]], style: AmountStyle, currency: str | None
) -> tuple[dict[str, Any], dict[str, str]]:
    """The value of each filled cell that can be read, and the fault of each that cannot, both by role."""
    values: dict[str, Any] = {}
    faults = {role: "is empty. Every deal needs one." for role in REQUIRED if not record.cells[role]}
    for role, cell in record.cells.items():
        if cell:
            try:
                values[role] = readers[role](cell) if role in readers else cell
            except BadCell as error:
                faults[role] = str(error)
    if "amount" in values:
        try:
            stated = values.get("currency") or currency
            values["amount"], values["currency"] = read_amount(values["amount"], style, stated)
        except BadCell as error:
            faults["amount"] = str(error)
    if values.get("is_won") and values.get("is_lost"):
        faults["is_lost"] = "the deal is marked both won and lost. Correct one of them."
    elif values.get("is_closed") is False and (values.get("is_won") or values.get("is_lost")):
        faults["is_closed"] = "the deal is marked open, but also won or lost. Correct one of them."
    if values.get("is_deleted"):
        faults["is_deleted"] = "the deal is deleted in the CRM. Leave deleted records out of the export."
    return values, faults


def _row(line: int, values: dict[str, Any]) -> DealRow:
    get = values.get
    # Salesforce has no flag for lost: it is closed and not won.
    lost = get("is_lost", get("is_closed") and get("is_won") is False)
    return DealRow(
        line=line,
        id=values["id"],
        name=get("name"),
        crm_stage=values["crm_stage"],
        pipeline=get("pipeline"),
        amount=get("amount"),
        currency=get("currency"),
        close_date=get("close_date"),
        created=get("created"),
        owner=get("owner"),
        forecast_category=get("forecast_category"),
        lost_reason=get("lost_reason"),
        outcome="won" if get("is_won") else "lost" if lost else None,
    )


def _conflicts(
    deal_id: str, line: int, row: DealRow | None, repeats: list[tuple[int, DealRow | None]]
) -> Iterator[tuple[int, str]]:
    """Nothing says which of two differing rows is current, so neither is taken."""
    for other_line, other in repeats:
        if (other and replace(other, line=line)) != row:
            yield other_line, f"{shown(deal_id)} is on lines {line} and {other_line} with different content. Keep one."


def _columns(layout: Layout) -> frozenset[str]:
    columns = {field.name for field in fields(DealRow)} & layout.index.keys()
    return frozenset(columns | {"outcome"} if layout.index.keys() & {"is_won", "is_lost"} else columns)


def _read_id(cell: str) -> str:
    """The ID without a spreadsheet's number format, which would otherwise make a second deal of the same one."""
    if cell.isascii() and cell.isdigit():
        return cell
    if _SCIENTIFIC.fullmatch(cell):
        raise BadCell(
            cell,
            "is an ID that a spreadsheet has rounded to scientific notation, so its digits are lost. "
            "Export again and load the file without saving it in Excel, or format the column as text.",
        )
    if cell.startswith("#") and not any(map(str.isdigit, cell.removeprefix("#DIV/0"))):
        raise BadCell(cell, "is a spreadsheet error, not an ID. Put the deal's ID back.")
    found = _FORMATTED_ID.fullmatch(plain(cell))
    return re.sub(r"\D", "", found[1]) if found else cell


@lru_cache(maxsize=1024)
def _read_owner(cell: str) -> str | None:
    return _DEACTIVATED.sub("", cell).strip() or None


@lru_cache(maxsize=1024)
def _read_forecast_category(cell: str) -> ForecastCategory:
    if category := _FORECAST_CATEGORIES.get(fold(cell)):
        return category
    labels = ("Not forecasted", "Pipeline", "Best case", "Commit", "Closed won")
    raise BadCell(cell, f"is not a forecast category.{did_you_mean(cell, labels)} Use one of: {', '.join(labels)}.")


def _read_flag(cell: str) -> bool:
    if (flag := _FLAGS.get(cell.lower())) is None:
        raise BadCell(cell, "is neither true nor false. Use true, false, yes or no.")
    return flag
