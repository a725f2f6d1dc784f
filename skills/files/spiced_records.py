"""SPICED records in JSON, as Level 1 values for deals."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ledger.errors import InvalidInput, Problem, did_you_mean
from ledger.intake import check_property
from ledger.record.schema import FIELDS, GROUPS, INDICES, SPICED, Record
from skills.files.cells import BadCell
from skills.files.date_cells import DateOrder, read_date, settle_order
from skills.files.event_lines import parse_events

_IDS = ("deal", "dealId", "deal_id", "id")
_WRAPPERS = ("record", "spiced")
_NAMESPACE = re.compile(rf'"(?:{"|".join(SPICED)})"\s*:\s*\{{')
_EVENT = re.compile(r'"key"\s*:|"type"\s*:\s*"(?:deal|evidence)"')
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)  # Records are often written by a model, in Markdown.
_SNIFFED_CHARS = 32_000
_DERIVED = {
    *INDICES,
    *(f"{namespace}.confidence" for namespace in SPICED),
    *("impact.projected.quantified", "renewalRisk.recommendedPlay"),
    *("decision.rolesMissing", "decision.threadCount", "decision.singleThreadedRisk"),
}


@dataclass
class Imported:
    records: list[tuple[int, str, dict[str, Any]]] = field(default_factory=list)  # Place, deal and properties.
    problems: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)
    derived: set[str] = field(default_factory=set)  # Those that were given, and are ignored.


def looks_like_records(text: str) -> bool:
    head = _FENCE.sub("", text[:_SNIFFED_CHARS])
    return head.lstrip()[:1] in ("{", "[") and bool(_NAMESPACE.search(head)) and not _EVENT.search(head)


def read_records(text: str, file: str, deal: str | None, date_order: DateOrder | None = None) -> Imported:
    """One record, an array or JSON lines of them, or an object that maps deals to them."""
    found, imported = list(_records(text)), Imported()
    places: dict[str, int] = {}
    leaves = ((number, *leaf) for number, _, it in found if isinstance(it, dict) for leaf in _leaves(it, ""))
    order = settle_order((leaf for leaf in leaves if _is_date(*leaf[1:])), (), date_order, file)
    for number, own_id, record in found:
        problems, notes = list[Problem](), list[Problem]()
        of = deal if deal and len(found) == 1 else own_id
        if isinstance(record, InvalidInput):
            problems += record.problems
        elif not (isinstance(record, dict) and record.keys() & Record.model_fields.keys()):
            problems.append(Problem(f"this is not a SPICED record, which has the keys {', '.join(SPICED)}."))
        elif deal and own_id not in (None, deal):
            problems.append(Problem(f"this record is of deal {own_id!r}, not {deal!r}. Leave out --deal, or the ID."))
        elif not of:
            remedy = "Pass --deal." if len(found) == 1 else 'Give each record a "deal".'
            problems.append(Problem(f"this SPICED record does not say which deal it is of. {remedy}"))
        elif of in places:
            problems.append(Problem(f"deal {of!r} has a record at {places[of]} already. Keep one."))
        else:
            places[of] = number
            properties = _properties(record, order, problems, notes, imported.derived)
            if not problems:
                imported.records.append((number, of, properties))
        imported.problems += [Problem(it.message, file, number, it.field) for it in problems]
        imported.notes += [Problem(it.message, file, number, it.field) for it in notes]
    return imported


def _records(text: str) -> Iterator[tuple[int, str | None, Any]]:
    for number, value in parse_events(_FENCE.sub("", text).encode(), {}):
        if not isinstance(value, dict):
            yield number, None, value
            continue
        record = next((value[name] for name in _WRAPPERS if isinstance(value.get(name), dict)), value)
        if record is value and value and not value.keys() & {*_IDS, *Record.model_fields}:
            yield from ((place, deal, it) for place, (deal, it) in enumerate(value.items(), 1))
            continue
        ids = (str(value[name]).strip() for name in _IDS if type(value.get(name)) in (str, int))
        yield number, next(ids, None), record


def _properties(
    record: Mapping[str, Any], order: DateOrder, problems: list[Problem], notes: list[Problem], derived: set[str]
) -> dict[str, Any]:
    properties = {}
    for name, value in _leaves({name: it for name, it in record.items() if name not in (*_IDS, "$schema")}, ""):
        if name in _DERIVED:
            derived.add(name)
        elif name in GROUPS:
            problems.append(Problem("this should be an object.", field=name))
        elif name not in FIELDS:
            notes.append(Problem(f"this is not a field of the record.{did_you_mean(name, FIELDS)}", field=name[:100]))
        else:
            try:
                day = read_date(value, order).isoformat() if _is_date(name, value) else None
                properties[name] = check_property(name, day or value, name)
            except BadCell as error:  # The published schema lets a date be any words, such as "Q3".
                notes.append(Problem(str(error), field=name))
            except InvalidInput as invalid:
                problems += invalid.problems
    return {name: value for name, value in properties.items() if value is not None}


def _is_date(name: str, value: object) -> bool:
    return name in FIELDS and FIELDS[name].kind in ("day", "deadline") and isinstance(value, str)


def _leaves(part: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in part.items():
        if isinstance(value, dict) and prefix + name in GROUPS:
            yield from _leaves(value, f"{prefix}{name}.")
        elif value is not None and value != "":
            yield prefix + name, value
