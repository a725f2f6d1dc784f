"""Proposes a column map for a layout that Pulse does not know, from its headings and its cells."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from ledger.record.params import StageMap
from skills.files import crm_values
from skills.files.amount_cells import amount_style, read_amount, read_currency
from skills.files.cells import BadCell, fold, tidy
from skills.files.crm_columns import Layout, is_like_an_id, layout_of, nearest_layout
from skills.files.crm_map import IGNORE, ColumnMap
from skills.files.crm_names import NAMES, Kind, kind_of
from skills.files.date_cells import read_date
from skills.files.table import HEADER_WITHIN_CHARACTERS, Header, header_candidates, records

SAMPLED_ROWS = 200
Cells = Sequence[str]
Test = Callable[[Cells], bool]
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_OF_ANOTHER = r"(?!.*\b(?:ids?|weighted|probability|previous|last|next|days|count|number|type|source)\b)"
_COMPANY = r"(?:company|account|organi[sz]ation|org|customer|client|kunde|firma|empresa|société)"


@dataclass(frozen=True)
class Proposal:
    column_map: ColumnMap
    missing: list[str]  # The roles that the map needs before it can be used.
    cells: dict[str, list[str]]  # Some of each column's, by heading.


def propose(text: str, stages: StageMap, kind: Kind | None = None, known: Layout | None = None) -> Proposal | None:
    """None if the text is no table. What Pulse would read anyway keeps its meaning."""
    head = text[:HEADER_WITHIN_CHARACTERS]
    if not (header := known.header if known else _header(head)):
        return None
    rows = _sample(head, header)
    cells = {name: [it for row in rows if (it := tidy(row[at]))] for at, name in enumerate(header.names) if name}
    plain = known or layout_of(header, kind or kind_of(header.names))
    held = {header.names[at]: role for role, at in plain.index.items()}
    for role, fits in () if plain.column_map else _rules(stages, len(rows), plain.kind):
        if (role in NAMES[plain.kind]) and role not in held.values():
            free = (
                name
                for name, found in cells.items()
                if name not in held and len(name) <= 200 and "%" not in name and fits(name, found)
            )
            held |= dict.fromkeys(islice(free, 1), role)
    column_map = plain.column_map or ColumnMap(
        table=plain.kind, columns={name: held.get(name, IGNORE) for name in cells}
    )
    return Proposal(column_map, layout_of(header, plain.kind, column_map).missing, cells)


def _rules(stages: StageMap, rows: int, kind: Kind) -> Iterator[tuple[str, Callable[[str, Cells], bool]]]:
    """In the order in which they take columns. Each asks something of the heading, or of the cells, or both."""

    def rule(pattern: str, test: Test = lambda _: True) -> Callable[[str, Cells], bool]:
        words = re.compile(pattern)
        return lambda name, cells: bool(words.search(" ".join(_WORD_BREAK.split(name)).lower().strip())) and test(cells)

    def said(pattern: str, test: Test = lambda _: True) -> Callable[[str, Cells], bool]:
        return rule(rf"^{_OF_ANOTHER}.*\b(?:{pattern})", test)

    def are_ids(cells: Cells) -> bool:
        return len(cells) >= 0.9 * rows and (kind == "history" or len(set(cells)) >= 0.9 * len(cells))

    def are_stages(cells: Cells) -> bool:
        return sum(bool(stages.find({"crm_stage": cell})) for cell in cells) * 2 > len(cells)

    def are_outcomes(cells: Cells) -> bool:
        return "open" in map(fold, cells) and _all(crm_values.read_outcome, cells)

    def are_words(cells: Cells) -> bool:
        return not (_are_dates(cells) or _are_amounts(cells))

    emails = partial(_most, crm_values.EMAIL.search)
    yield "id", lambda name, cells: is_like_an_id(name) and are_ids(cells)
    yield "crm_stage", said(r"stage|phase|etapa|étape|fase", are_words)
    yield "outcome", rule("", are_outcomes)
    yield "crm_stage", rule("", are_stages)
    yield "crm_stage", said(r"status|state\b|step|milestone", are_words)
    yield "outcome", said("status|outcome|result", partial(_all, crm_values.read_outcome))
    yield "criticalEvent.date", said("critical event|compelling event|deadline", _are_dates)
    yield "criticalEvent.consequence", said("consequence", are_words)
    yield "decision.criteria", said("criteria", are_words)
    yield "decision.process", said("decision process", are_words)
    yield "decision.competitors", said("competit", are_words)
    yield "pain.risksSurfaced", said(r"pains?\b", are_words)
    yield "situation.keyMoments", said("situation", are_words)
    yield "impact.projected.emotionalImpact", said("emotional", are_words)
    yield "impact.projected.rationalImpact", said("impact", are_words)
    yield "changed_at", rule("date|time|when|chang|modif", _are_dates)
    yield "closed", said("actual.* clos|closed (?:on|at|time)", _are_dates)
    yield "close_date", said("clos|expected|abschluss|cierre|clôture", _are_dates)
    yield "created", said("creat|opened|added|erstellt|creación|création", _are_dates)
    yield "company.revenue_millions", said(r"revenue.*\b(?:m|mm|millions?)\b", lambda cells: kind == "companies")
    yield "company.revenue", said("annual revenue$", _are_amounts)
    yield "company.employees", rule("employees|headcount|staff", partial(_most, _reads(crm_values.read_count)))
    yield "closed_amount", said("(?:actual|closed?|won) (?:value|amount|revenue)", _are_amounts)
    money = r"amount|value|[at]cv\b|arr\b|est\w* revenue|deal size|worth|betrag|wert|importe|montant"
    yield (
        "amount",
        rule(rf"^(?!.*\b(?:k|m|000s?|thousands|millions|currency)\b){_OF_ANOTHER}.*\b(?:{money})", _are_amounts),
    )
    yield "currency", said("currency|ccy|währung|devise", partial(_all, read_currency))
    yield "pipeline", said("pipeline$", are_words)
    yield "forecast_category", said("forecast", partial(_all, crm_values.read_forecast_category))
    yield "lost_reason", said("(?:lost|loss).* reason|reason.* (?:lost|loss)", are_words)
    yield (
        "owner",
        said(r"owner|rep\b|sales ?(?:person|agent)|seller|assigned|account exec|ae$|verantwortlich", are_words),
    )
    yield "contact_email", rule("^(?!.*(?:owner|rep))", emails)
    yield "contacts", said("(?:contact|person|buyer)s?(?: person| name)?$", are_words)
    yield "company.domain", said("domain|web ?site|url", partial(_most, crm_values.DOMAIN.fullmatch))
    yield "company.industry", said("industry|sector|vertical|branche", are_words)
    yield "company.country", said("country", are_words)
    yield "company.name", said(rf"{_COMPANY}(?: name)?$", are_words)
    yield "name", said(r"(?:name|title|topic|subject|deal|opp|opportunity|project|titel|projekt|nombre)$", are_words)


def _header(head: str) -> Header | None:
    """The first of the widest lines that hold only words, unless one has headings that Pulse knows."""
    if (nearest := nearest_layout(head)) and len(nearest.index) > 1:
        return nearest.header
    worded = (it for it in header_candidates(head) if not any(_are_amounts([name]) for name in it.names if name))
    return max(worded, key=lambda it: sum(map(bool, it.names)), default=None)


def _sample(head: str, header: Header) -> list[list[str]]:
    found = (record[1] for record in islice(records(head, header, ""), SAMPLED_ROWS) if isinstance(record, tuple))
    return [row for row in found if len(row) >= header.named_width]


def _reads(read: Callable[[str], object]) -> Callable[[str], bool]:
    def can_read(cell: str) -> bool:
        try:
            read(cell)
        except BadCell:
            return False
        return True

    return can_read


def _all(read: Callable[[str], object], cells: Cells) -> bool:
    return bool(cells) and all(map(_reads(read), cells))


def _most(fits: Callable[[str], object], cells: Cells) -> bool:
    return sum(map(bool, map(fits, cells))) * 3 > len(cells) * 2


def _are_dates(cells: Cells) -> bool:
    return _most(_reads(partial(read_date, order="dmy")), cells) or _most(
        _reads(partial(read_date, order="mdy")), cells
    )


def _are_amounts(cells: Cells) -> bool:
    return _most(_reads(partial(read_amount, style=amount_style(cells, ","), stated_currency=None)), cells)
