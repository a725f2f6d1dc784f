"""What is known about a deal, a namespace at a time."""

from typing import Any, NamedTuple

from ledger.record.claims import from_rep
from ledger.record.history import History
from ledger.record.render import provenance
from ledger.record.schema import FIELDS, RISK_INDEX, SPICED
from pulse.web.deal.words import NAMESPACES, value_of
from pulse.web.filters import plain

FEW_VALUES = 5
VALUES_A_PAGE = 100


class Value(NamedTuple):
    text: str
    said: dict[str, Any] | None  # Its latest statement, or the latest with a quote. None if it is unattested.
    times: int


class Field(NamedTuple):
    name: str
    label: str
    is_absent: bool
    values: list[Value]  # The latest first.
    more: int
    contradictions: list[dict[str, str]]


class Namespace(NamedTuple):
    name: str
    label: str
    score: int | None
    is_decayed: bool
    known: list[Field]
    unknown: list[str]


class Dispute(NamedTuple):
    key: str  # Of the evidence.
    field: str
    value: str
    by: list[dict[str, Any]]
    needs_manager: bool  # Only the rep's side disputes it, which lifts no cap.


def namespaces(deal: dict[str, Any]) -> list[Namespace]:
    """The five of SPICED, and the others once something is known of them."""
    found = []
    for name in NAMESPACES:
        own = {it: deal["fields"][it] for it in FIELDS if it.startswith(f"{name}.")}
        known = [field_of(it, told) for it, told in own.items() if told["status"] != "unknown"]
        unknown = [plain(it) for it, told in own.items() if told["status"] == "unknown"]
        score = deal["record"].get(name, {}).get(SPICED.get(name, RISK_INDEX).partition(".")[2])
        if known or name in SPICED:
            found.append(Namespace(name, plain(name), score, name in deal["decayed"], known, unknown))
    return found


def field_of(name: str, told: dict[str, Any], skip: int = 0, most: int = FEW_VALUES) -> Field:
    facts = (told["facts"] or [{"value": None, "said": [], "conviction": 0}])[::-1]
    values = [
        Value(value_of(name, it["value"]), max(reversed(it["said"]), key=_has_source, default=None), it["conviction"])
        for it in facts[skip : skip + most]
    ]
    is_absent, more = told["status"] == "verified_absent", max(0, len(facts) - skip - most)
    return Field(name, plain(name), is_absent, values, more, told["contradictions"][-FEW_VALUES:])


def disputes(history: History, only: str | None = None) -> list[Dispute]:
    """The latest first."""
    latest = sorted(history.disputes.items(), key=lambda it: max(it[1]), reverse=True)
    return [
        Dispute(key, field, value_of(field, it.data.get("value")), list(map(provenance, by)), all(map(from_rep, by)))
        for key, by in latest
        if only in (None, key) and (it := history.evidence.get(key)) and (field := it.data["field"])
    ]


def choices() -> dict[str, dict[str, str]]:
    """For the form: each field under its namespace, with what it takes."""
    takes = {"day": " (a date)", "deadline": " (a date)", "score": " (0 to 100)"}
    return {
        plain(name): {
            field: plain(field)
            + (
                " (yes or no)"
                if it.is_yes_no
                else f" ({', '.join(it.choices)})"
                if it.choices
                else takes.get(it.kind, "")
            )
            for field, it in FIELDS.items()
            if field.startswith(f"{name}.")
        }
        for name in NAMESPACES
    }


def _has_source(said: dict[str, Any]) -> tuple[bool, bool]:
    return "start" in said, "quote" in said
