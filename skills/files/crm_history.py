"""A CRM's history of stages, amounts and close dates, as what changed on each deal and when."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, tzinfo
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from ledger.errors import InvalidInput, Problem
from ledger.times import to_us
from skills.files.cells import fold, stored_form
from skills.files.crm_columns import Layout
from skills.files.crm_names import SINCE, TRACKED, WAS, roles, tracked
from skills.files.crm_records import Body, Record, read_body
from skills.files.crm_rows import Rows, Values
from skills.files.date_cells import DateOrder

_SHARED = ("id", "name", "currency", "deleted", "changed_at")
_CREATED = "created"  # The row of a field history that marks a deal's creation.
_WHICH = (
    "this column suggests a history, but each deal has one row. Say which it is, with `pulse columns FILE --accept` "
    "and `--table deals` or `--table history`."
)


class Move(NamedTuple):
    """What the CRM came to say of a deal at one moment."""

    line: int
    deal: str
    at_us: int
    said: dict[str, Any]


class _Change(NamedTuple):
    line: int
    at_us: int
    new: dict[str, Any]  # None for a value that was cleared.
    old: dict[str, Any]


@dataclass(frozen=True)
class History:
    moves: tuple[Move, ...]
    problems: tuple[Problem, ...]
    by_name: bool  # The file has no IDs, so each `deal` is a name.


def read_history(
    text: str, file: str, layout: Layout, *, date_order: DateOrder | None = None, zone: tzinfo = UTC
) -> History:
    body = read_body(text, layout, file)
    if _may_list_deals(body, layout):
        raise InvalidInput([Problem(_WHICH, file, layout.header.line, layout.name("changed_at"))])
    one_a_row, layout = _one_change_a_row(body, layout)
    table = Rows(one_a_row, layout, file, date_order, zone)
    changes: dict[str, list[_Change]] = defaultdict(list)
    for record, (line, values, is_sound) in zip(one_a_row.records, table, strict=True):
        if is_sound and not values.get("deleted"):
            changes[values[layout.keys[0]]].append(_change(line, values, record))
    is_newest_first = _is_newest_first(list(changes.values()))
    moves = [move for deal, its in changes.items() for move in _moves(deal, its[::-1] if is_newest_first else its)]
    return History(tuple(moves), table.in_line_order(), "id" not in layout.index)


def _may_list_deals(body: Body, layout: Layout) -> bool:
    """A list of deals may have a "Date entered" too. As a history it would lose its names and owners."""
    if layout.column_map or "changed_at" not in layout.index or layout.index.keys() & {"from_stage", "field"}:
        return False
    if fold(layout.name("changed_at")) not in ("dateentered", "enteredat", "changedate", "changedat"):
        return False
    deals = [record.cells[layout.keys[0]] for record in body.records]
    describes = roles(layout.header.names, "deals") & {"name", "owner", "created", "company.name", "contacts"}
    return bool(describes and deals) and len(set(deals)) == len(deals)


def _one_change_a_row(body: Body, layout: Layout) -> tuple[Body, Layout]:
    """Every layout as the simplest one: a deal, a time, and new and old values under their own roles."""
    index = {role: at for role, at in layout.index.items() if role in _SHARED}
    past = [role for role in layout.index if role.startswith(WAS)]
    if past:
        index["changed_at"] = layout.index[past[0].replace(WAS, SINCE, 1)]
        index |= {role.split()[1]: layout.index[role] for role in past}
        found = [change for record in body.records for change in _past_values(record, past)]
    elif "field" in layout.index and "new_value" in layout.index:
        index |= dict.fromkeys(TRACKED, layout.index["new_value"])
        if "old_value" in layout.index:
            index |= {f"old {role}": layout.index["old_value"] for role in TRACKED}
        found = [change for record in body.records for change in _field_change(record)]
    else:
        return body, layout
    return replace(body, records=found), replace(layout, index=index)


def _past_values(record: Record, past: Sequence[str]) -> Iterator[Record]:
    """HubSpot lists a property's values side by side, from the current one back."""
    shared = {role: cell for role, cell in record.cells.items() if role in _SHARED}
    for role in sorted(past, key=lambda role: -int(role.split()[2])):
        value, since = record.cells[role], record.cells[role.replace(WAS, SINCE, 1)]
        if value or since:
            yield record._replace(cells=shared | {"changed_at": since, role.split()[1]: value})


def _field_change(record: Record) -> Iterator[Record]:
    cells = record.cells
    shared = {role: cell for role, cell in cells.items() if role in _SHARED}
    if role := tracked(cells["field"]):
        yield record._replace(cells=shared | {role: cells["new_value"], f"old {role}": cells.get("old_value", "")})
    elif fold(cells["field"]) == _CREATED:
        yield record._replace(cells=shared)


def _change(line: int, values: Values, record: Record) -> _Change:
    new = {role: stored_form(values.get(role)) for role in TRACKED if role in record.cells}
    old = {role: stored_form(values[f"old {role}"]) for role in TRACKED if f"old {role}" in values}
    if "from_stage" in values:
        old["crm_stage"] = values["from_stage"]
    if new.get("amount") is not None and values.get("currency"):
        new["currency"] = values["currency"]
    if new.get("crm_stage", "") is None:  # A deal is always in some stage.
        del new["crm_stage"]
    return _Change(line, to_us(values["changed_at"]), new, old)


def _is_newest_first(deals: Sequence[Sequence[_Change]]) -> bool:
    steps = [(a.at_us > b.at_us) - (a.at_us < b.at_us) for its in deals for a, b in pairwise(its) if a.line != b.line]
    return sum(steps) > 0


def _moves(deal: str, changes: list[_Change]) -> Iterator[Move]:
    """Of the changes in one minute, or on one day where no time is given, only the result can be dated."""
    changes = sorted(changes, key=lambda it: it.at_us)
    moments = [(at_us, list(its)) for at_us, its in groupby(changes, key=lambda it: it.at_us)]
    created_us = next((it.at_us for it in changes if not (it.new or it.old)), None)
    state: dict[str, Any] = {}
    said: dict[int, dict[str, Any]] = defaultdict(dict)
    for at_us, together in moments:
        for role in dict.fromkeys(role for it in together for role in it.new):
            steps = [(it.old.get(role), it.new[role]) for it in together if role in it.new]
            first, state_after = _ends(steps, state.get(role))
            # With no creation to date it from, a first stage would seem to have lasted no time.
            if role not in state and first is not None and (created_us is not None or role != "crm_stage"):
                said[min(at_us - 1, at_us if created_us is None else created_us)][role] = first
            said[at_us][role] = state[role] = state_after
    lines = {it.at_us: it.line for it in changes}
    for at_us, values in said.items():
        cleared = sorted(role for role, value in values.items() if value is None)
        filled = {role: value for role, value in values.items() if value is not None}
        yield Move(lines.get(at_us, changes[0].line), deal, at_us, filled | ({"clears": cleared} if cleared else {}))


def _ends(steps: Sequence[tuple[Any, Any]], before: Any) -> tuple[Any, Any]:
    """The value before and after steps of one moment. Their old values order them, or else the file does."""
    if len(steps) == 1:
        return steps[0]
    balance: dict[Any, int] = defaultdict(int)
    for old, new in steps:
        balance[old] -= 1
        balance[new] += 1
    ends = [value for value, count in balance.items() if count > 0]
    starts = [value for value, count in balance.items() if count < 0]
    if len(ends) == len(starts) == 1:
        return starts[0], ends[0]
    return steps[0][0], before if not ends and before in balance else steps[-1][1]
