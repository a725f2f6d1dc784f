"""The rows of any CRM table as typed values, by role. Dates and amounts are settled for the table as a whole."""

from collections.abc import Callable, Iterator
from datetime import UTC, tzinfo
from functools import partial
from typing import Any

from ledger.errors import Problem
from ledger.record.schema import FIELDS
from skills.files import crm_values
from skills.files.amount_cells import amount_style, read_amount, read_currency
from skills.files.cells import BadCell
from skills.files.crm_columns import Layout
from skills.files.crm_names import ENTERED, SINCE
from skills.files.crm_records import Body, Record
from skills.files.date_cells import DateOrder, read_date, read_moment, settle_order

Values = dict[str, Any]
_DAYS = ("close_date", "created", "old close_date")
_MOMENTS = ("closed", "stage_since", "changed_at")
_AMOUNTS = ("amount", "closed_amount", "old amount")
_PLAIN_READERS: dict[str, Callable[[str], object]] = {
    "id": crm_values.read_id,
    "currency": read_currency,
    "owner": crm_values.read_owner,
    "forecast_category": crm_values.read_forecast_category,
    "outcome": crm_values.read_outcome,
    **dict.fromkeys(("is_won", "is_lost", "is_closed", "deleted"), crm_values.read_flag),
    **dict.fromkeys(("contacts", "contact_email"), crm_values.read_people),
    "company.id": crm_values.read_company_id,
    "company.domain": crm_values.read_domain,
    "company.employees": crm_values.read_count,
}


class Rows:
    """A row with a problem is left out. A company's detail that cannot be read is left out alone, with a note."""

    def __init__(self, body: Body, layout: Layout, file: str, date_order: DateOrder | None, zone: tzinfo = UTC) -> None:
        self.problems, self.notes = list(body.problems), list[Problem]()
        self._body, self._layout, self._file = body, layout, file
        self._currency, self._keys = layout.currency, layout.keys
        self._styles = {
            role: amount_style(filter(None, self._cells(role)), layout.header.separator)
            for role in layout.index
            if role in _AMOUNTS or role.startswith("company.revenue")
        }
        self._amounts = [role for role in _AMOUNTS if role in layout.index]
        order = self._date_order(date_order or (layout.column_map.date_order if layout.column_map else None))
        self._readers = {role: reader for role in layout.index if (reader := self._reader(role, order, zone))}

    def __iter__(self) -> Iterator[tuple[int, Values, bool]]:
        """Each row's line, the values of its filled cells, and whether it is free of problems."""
        for record in self._body.records:
            before = len(self.problems)
            values = self._read(record)
            yield record.line, values, len(self.problems) == before

    def refuse(self, line: int, role: str, fault: str) -> None:
        self.problems.append(Problem(fault, self._file, line, self._layout.name(role)))

    def in_line_order(self) -> tuple[Problem, ...]:
        return tuple(sorted(dict.fromkeys(self.problems), key=lambda problem: problem.line or 0))

    def _cells(self, role: str) -> Iterator[str | None]:
        return (record.cells.get(role) for record in self._body.records)

    def _read(self, record: Record) -> Values:
        values: Values = {}
        readers = self._readers
        for role in self._keys:
            if not record.cells[role]:
                self.refuse(record.line, role, "is empty. Every row needs one.")
        for role, cell in record.cells.items():
            if cell:
                try:
                    values[role] = readers[role](cell) if role in readers else cell
                except BadCell as error:
                    is_detail = role.startswith("company.") and role not in self._keys
                    problem = Problem(str(error), self._file, record.line, self._layout.name(role))
                    (self.notes if is_detail else self.problems).append(problem)
        for role in self._amounts:
            if role in values:
                try:
                    stated = values.get("currency") or self._currency
                    values[role], values["currency"] = read_amount(values[role], self._styles[role], stated)
                except BadCell as error:
                    self.refuse(record.line, role, str(error))
        return values

    def _reader(self, role: str, order: DateOrder, zone: tzinfo) -> Callable[[str], object] | None:
        if role in FIELDS:
            return partial(crm_values.read_property, field=role, order=order)
        if role in _DAYS:
            return partial(read_date, order=order)
        if _is_date(role):
            return partial(read_moment, order=order, zone=zone)
        if role.startswith("company.revenue"):
            return lambda cell: read_amount(cell, self._styles[role], None)[0]
        if role == "company.name" and self._layout.name(role).lower().startswith("associated"):
            return crm_values.first_of
        return _PLAIN_READERS.get(role)

    def _date_order(self, given: DateOrder | None) -> DateOrder:
        body = self._body
        dated = [(role, self._layout.name(role)) for role in self._layout.index if _is_date(role)]
        own = ((it.line, name, cell) for it in body.records for role, name in dated if (cell := it.cells.get(role)))
        others = (
            (record.line, name, cell.strip())
            for record in body.records
            for name, cell in zip(body.other_date_columns, record.other_dates, strict=True)
        )
        return settle_order(own, others, given, self._file)


def _is_date(role: str) -> bool:
    if role in FIELDS:
        return FIELDS[role].kind in ("day", "deadline")
    return role in _DAYS or role in _MOMENTS or role.startswith((ENTERED, SINCE))
