"""A table of companies, and which of them a deal's company is."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ledger.errors import Problem
from skills.files.cells import fold
from skills.files.crm_columns import Layout
from skills.files.crm_identity import short_id
from skills.files.crm_records import read_body
from skills.files.crm_rows import Rows
from skills.files.crm_values import company_of

Company = dict[str, Any]


@dataclass(frozen=True)
class Companies:
    rows: tuple[Company, ...]
    problems: tuple[Problem, ...]
    notes: tuple[Problem, ...]


def read_companies(text: str, file: str, layout: Layout) -> Companies:
    table = Rows(read_body(text, layout, file), layout, file, None)
    rows = tuple(company_of(values) for _, values, is_sound in table if is_sound and not values.get("deleted"))
    if not any(role.startswith("company.revenue") for role in layout.index) and not layout.column_map:
        advice = f"its unit is not stated. To give one, run `pulse columns {file} --accept` and edit the map."
        table.notes += [Problem(advice, file, layout.header.line, it) for it in layout.unread if fold(it) == "revenue"]
    return Companies(rows, table.in_line_order(), tuple(table.notes))


def is_same(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """By the surest identifier that both have. With none in common, nothing says that they differ."""
    theirs = _identifiers(other)
    return next((value == theirs[kind] for kind, value in _identifiers(one).items() if kind in theirs), True)


def updated(before: Mapping[str, Any], said: Mapping[str, Any]) -> Company:
    """What is known of a company stays, until the deal is another company's."""
    return {**before, **said} if before and is_same(before, said) else dict(said)


def enriched(company: Company, listed: Company, overrules: bool) -> Company:
    """A new table corrects what deals say of a company, and an old one fills gaps. What finds the company stays."""
    finders = ("id",) if "id" in company else ("name", "domain")
    return company | listed | {name: it for name, it in company.items() if name in finders or not overrules}


class Directory:
    def __init__(self, tables: Iterable[Iterable[Company]]) -> None:
        """The oldest table comes first."""
        self._tables: list[dict[tuple[str, str], list[Company]]] = []
        for rows in tables:
            index = defaultdict(list)
            for company in {repr(sorted(it.items())): it for it in rows}.values():
                for identifier in _identifiers(company).items():
                    index[identifier].append(company)
            self._tables.append(index)

    def about(self, company: Mapping[str, Any]) -> Company:
        """Nothing, from a table in which several companies fit."""
        found: Company = {}
        for index in self._tables:
            for identifier in _identifiers(company).items():
                if len(fitting := index.get(identifier, [])) == 1 and is_same(fitting[0], company):
                    found |= fitting[0]
                    break
        return found


def _identifiers(company: Mapping[str, Any]) -> dict[str, str]:
    """The surest first."""
    found = {
        "id": short_id(company.get("id", "")),
        "domain": company.get("domain"),
        "name": fold(company.get("name", "")),
    }
    return {kind: value for kind, value in found.items() if value}
