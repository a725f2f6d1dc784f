"""Which line of a CRM's table is the header, what the table lists, and which column holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ledger.errors import InvalidInput, Problem, did_you_mean
from skills.files.amount_cells import read_currency
from skills.files.cells import fold
from skills.files.crm_map import IGNORE, ColumnMap
from skills.files.crm_names import ENTERED, NAMES, SINCE, TRACKED, WAS, Kind, amount_unit, kind_of, recognise, roles
from skills.files.table import HEADER_WITHIN_LINES, Header, header_candidates

_ONLY_DEALS_HAVE = frozenset({"crm_stage", "pipeline", "amount", "close_date", "forecast_category"})
_LIKE_AN_ID = re.compile(r"#|(?:\b|_)(?:id|no|nr|number|ref|reference|key)\.?$|[a-z](?-i:I[Dd])$", re.IGNORECASE)
_OF_SOMETHING_ELSE = re.compile(r"account|company|contact|owner|phone|user|\bof\b", re.IGNORECASE)


class UnknownLayout(InvalidInput):
    """No line of the file has the headings that its kind of table needs. A column map may supply them."""


@dataclass(frozen=True)
class Layout:
    header: Header
    kind: Kind
    index: Mapping[str, int]  # By role.
    column_map: ColumnMap | None = None
    faults: tuple[str, ...] = ()

    def name(self, role: str) -> str:
        return self.header.names[self.index[role]]

    @property
    def currency(self) -> str | None:
        """From a heading such as "Amount (EUR)"."""
        unit = amount_unit(self.name("amount")) if "amount" in self.index else None
        return read_currency(unit) if unit else None

    @property
    def keys(self) -> tuple[str, ...]:
        """The roles that every row fills. The first says which deal or company it is."""
        if self.kind == "companies":
            return (self._first_of("company.id", "company.name", "company.domain"),)
        if self.kind == "deals":
            return self._first_of("id", "name", "company.name"), "crm_stage"
        has_past_values = any(role.startswith(WAS) for role in self.index)
        return self._first_of("id", "name"), *(() if has_past_values else ("changed_at",))

    @property
    def missing(self) -> list[str]:
        held = self.index.keys()
        wanted = list(self.keys)
        if self.kind == "deals" and "id" not in held and not self.column_map and any(map(is_like_an_id, self.unread)):
            wanted[0] = "id"  # Made-up IDs would double every deal once that column is mapped.
        if held & {"field", "old_value"}:
            wanted += ["field", "new_value"]
        elif "changed_at" in wanted and not held & set(TRACKED):
            wanted.append("crm_stage")
        wanted += [role.replace(WAS, SINCE, 1) for role in held if role.startswith(WAS)]
        return [role for role in wanted if role not in held]

    @property
    def unread(self) -> list[str]:
        read = set(self.index.values())
        return [name for at, name in enumerate(self.header.names) if name and at not in read]

    def _first_of(self, *wanted: str) -> str:
        return next((role for role in wanted if role in self.index), wanted[0])


def is_like_an_id(heading: str) -> bool:
    return bool(_LIKE_AN_ID.search(heading)) and not _OF_SOMETHING_ELSE.search(heading)


def is_deal_like(header: Header) -> bool:
    found = roles(header.names, "deals")
    about_deals = sum(fold(name).startswith(("deal", "opportunity")) for name in header.names)
    return max(len(found), about_deals) >= 2 and bool(about_deals or found & _ONLY_DEALS_HAVE)


def nearest_layout(text: str, maps: Sequence[ColumnMap] = ()) -> Layout | None:
    """By the first line with the columns that are needed, or else by the line that comes nearest."""
    nearest = None
    for header in header_candidates(text):
        layout = _layout_under(header, maps)
        if not layout.missing:
            return layout
        if len(layout.index) > (len(nearest.index) if nearest else 0):
            nearest = layout
    return nearest


def find_layout(text: str, file: str, maps: Sequence[ColumnMap] = ()) -> Layout:
    layout = nearest_layout(text, maps)
    if layout is None:
        fault = (
            f"no header that Pulse knows in the first {HEADER_WITHIN_LINES} lines"
            if text.strip()
            else "the file is empty"
        )
        raise UnknownLayout([Problem(f"{fault}. A deals export has the columns 'Record ID' and 'Deal Stage'.", file)])
    if layout.missing:
        raise UnknownLayout([Problem(_lacks(role, layout), file, layout.header.line) for role in layout.missing])
    if layout.faults:
        raise InvalidInput([Problem(fault, file, layout.header.line) for fault in layout.faults])
    return layout


def layout_of(header: Header, kind: Kind, column_map: ColumnMap | None = None) -> Layout:
    """A heading that the map does not list keeps its usual meaning, unless the map gives that to another."""
    known = []
    for at, name in enumerate(header.names):
        role = column_map.role_of(name) if column_map else None
        if role != IGNORE and (found := (role, -1) if role else recognise(name, kind)):
            known.append((found, at))
    known.sort()
    index: dict[str, int] = {}
    faults = []
    for position, (found, at) in enumerate(known):
        first = index.setdefault(found[0], at)
        if position and known[position - 1] == (found, first):
            faults.append(
                f"columns {first + 1} and {at + 1} both hold {_usual(found[0], kind)!r}. Remove or rename one."
            )
    # Beside the day a deal was engaged, or its value at the close, the close date is a fact and not a forecast.
    is_fact = index.keys() & {"closed_amount", f"{ENTERED}Engaging"} and "closed" not in index
    if is_fact and (date_at := index.get("close_date")) is not None:
        name = header.names[date_at]
        if fold(name) == "closedate" and not (column_map and column_map.role_of(name)):
            index["closed"] = index.pop("close_date")
    # In a report this is the deal's creation. Only the history table's own `CreatedDate` is the change's.
    when = header.names[index["changed_at"]].lower() if "changed_at" in index and not column_map else ""
    if when == "created date" and "id" not in map(fold, header.names):
        del index["changed_at"]
    return Layout(header, kind, index, column_map, tuple(faults))


def _layout_under(header: Header, maps: Sequence[ColumnMap]) -> Layout:
    plain = layout_of(header, kind_of(header.names))
    fitting = [it for it in maps if it.overlap(header.names)]
    for column_map in sorted(fitting, key=lambda it: (-it.overlap(header.names), len(it.columns))):
        # A history shares most headings with its deals, and must not be taken for them.
        is_whole = all(column_map.role_of(name) for name in header.names if name)
        if column_map.table == plain.kind or is_whole or (plain.missing and plain.kind != "history"):
            layout = layout_of(header, column_map.table, column_map)
            lost_its_id = "id" in column_map.columns.values() and "id" not in layout.index
            if not (layout.missing or lost_its_id):
                return layout
    return plain


def _usual(role: str, kind: Kind) -> str:
    return (NAMES[kind].get(role) or (role,))[0]


def _lacks(role: str, layout: Layout) -> str:
    wanted = _usual(role, layout.kind)
    seems = "this seems to be a history of changes to deals, but it has " if layout.kind == "history" else ""
    hint = did_you_mean(wanted, layout.unread)
    return f"{seems}no {wanted!r} column.{hint} Add it to the export, or rename the column that holds it."
