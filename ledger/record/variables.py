"""Everything about a deal that a predicate can read, with its type and what it depends on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import methodcaller
from typing import Any, Literal, get_args

from ledger.inputs import Band, SourceKind
from ledger.record.course import unowned
from ledger.record.facts import SIGNALS, Facts
from ledger.record.figures import has_amount
from ledger.record.history import ATTRIBUTED, CONTACT, COURSE, CRM, MEETINGS
from ledger.record.normalise import normalise
from ledger.record.params import RecordParams
from ledger.record.schema import DEADLINE, FIELDS, SPICED

Type = Literal["boolean", "number", "text", "date", "list of text", "list of number"]
_TYPES: dict[str, Type] = {
    "fact": "boolean", "milestone": "boolean", "score": "number", "day": "date", "deadline": "date",
    "list": "list of text",
}  # fmt: skip
_RATIONAL = "impact.projected.rationalImpact"


@dataclass(frozen=True)
class Variable:
    type: Type
    get: Callable[[Any], Any]  # None is unknown.
    tracks: frozenset[str] = frozenset()  # It can change only when one of these does...
    clocked: bool = False  # ...or, if this is set, as time passes.
    choices: tuple[str, ...] = ()


def tracks_of(*names: str) -> frozenset[str]:
    """The tracks behind fields or signals. Any field can be filled from the CRM, unattested."""
    return frozenset({CRM, *(SIGNALS.get(name, name) for name in names)})


def quantified(facts: Facts) -> bool | None:
    values = facts.values(_RATIONAL)
    return None if values is None else any(has_amount(normalise(value)) for value in values)


def deal_variables(params: RecordParams) -> dict[str, Variable]:
    return _record_variables(params) | _crm_variables() | _activity_variables()


def _record_variables(params: RecordParams) -> dict[str, Variable]:
    found = {}
    for name, spec in FIELDS.items():
        tracks = tracks_of(name)
        read = partial(Facts.value, name=name)
        found[name] = Variable(_TYPES.get(spec.kind, "text"), read, tracks, name == DEADLINE, spec.choices)
        if spec.holds_many:
            found[f"count.{name}"] = Variable("number", partial(Facts.count, name=name), tracks)
            found[f"attributed.{name}"] = Variable("boolean", partial(_attributed, name), tracks)
    for name in SIGNALS:
        found[name] = Variable("number", partial(Facts.count, name=name), tracks_of(name))
    for index, terms in params.indices.items():
        found[index] = Variable("number", partial(Facts.index, index=index), tracks_of(*terms))
    for namespace in SPICED:
        found[f"{namespace}.confidence"] = _clocked("number", methodcaller("confidence", namespace))
    return found | {
        "impact.projected.quantified": Variable("boolean", quantified, tracks_of(_RATIONAL)),
        "criticalEvent.daysAway": _clocked("number", lambda facts: facts.days_until(facts.value(DEADLINE))),
        "decision.rolesMissing": Variable("list of text", Facts.roles_missing, tracks_of("decision.rolesPresent")),
        "decision.threadCount": _clocked("number", methodcaller("thread_count")),
        "decision.singleThreadedRisk": _clocked("boolean", lambda facts: facts.thread_count() == 1),
        "deal.unowned_handoffs": Variable("number", lambda facts: unowned(facts.course), frozenset({COURSE})),
        "deal.contradictions": Variable("number", Facts.contradictions, tracks_of(*FIELDS)),
    }


def _crm_variables() -> dict[str, Variable]:
    def from_crm(kind: Type, get: Callable[[Facts], Any], *choices: str) -> Variable:
        return Variable(kind, get, tracks_of(), choices=choices)

    def attribute(name: str, kind: Type = "text", *choices: str) -> Variable:
        return from_crm(kind, lambda facts: facts.crm["attributes"].get(name), *choices)

    return {
        **{
            f"deal.{name}": attribute(name)
            for name in ("name", "currency", "crm_stage", "pipeline", "owner", "lost_reason")
        },
        "deal.amount": attribute("amount", "number"),
        "deal.close_date": attribute("close_date", "date"),
        "deal.forecast_category": attribute("forecast_category", "text", *get_args(Band)),
        "deal.outcome": from_crm("text", lambda facts: facts.outcome() or "open", "open", "won", "lost"),
        "deal.close_date_pushes": from_crm("number", lambda facts: facts.crm["close_date_pushes"]),
        "deal.stage_mapped": from_crm(
            "boolean", lambda facts: facts.crm_stage() is not None if "crm_stage" in facts.crm["attributes"] else None
        ),
        "deal.days_to_close": _clocked("number", lambda it: it.days_until(it.crm["attributes"].get("close_date"))),
        "deal.days_in_stage": _clocked("number", lambda facts: facts.days_since(facts.crm["stage_since_us"])),
        "deal.median_stage_days": _clocked("number", methodcaller("stage_days")),
        "deal.age_days": _clocked("number", lambda facts: facts.days_since(facts.first_us)),
    }


def _activity_variables() -> dict[str, Variable]:
    def contact(name: str, kind: Type = "number") -> Variable:
        return Variable(kind, lambda facts: facts.contact[name], frozenset({CONTACT}))

    return {
        "activity.calls": contact("calls"),
        "activity.met_or_booked": Variable("boolean", lambda it: bool(it.parts[MEETINGS]), frozenset({MEETINGS})),
        "activity.topics": contact("topics", "list of text"),
        "activity.unanswered_mails": contact("unanswered_mails"),
        "activity.calls_without_news": Variable("number", _calls_without_news, tracks_of(CONTACT, *FIELDS)),
        "activity.quiet_days": _clocked("number", lambda it: it.days_since(it.contact["last_buyer_us"] or it.first_us)),
        "activity.meeting_ahead": _clocked("boolean", lambda it: it.next_meeting_us() is not None),
        "activity.days_since_broken_silence_began": _clocked(
            "number", lambda facts: facts.days_since(facts.contact["broken_silence_from_us"])
        ),
        **{
            f"covered_days.{kind}": _clocked("number", methodcaller("covered_days", kind))
            for kind in (*get_args(SourceKind), "activity")
        },
    }


def _clocked(kind: Type, get: Callable[[Facts], Any]) -> Variable:
    """`get` has to go through the facts' own methods, which shelf_life.py overrides."""
    return Variable(kind, get, clocked=True)


def _attributed(name: str, facts: Facts) -> bool:
    if not facts.known(name):
        return facts.attested(name)
    return facts.attested(name) and bool(facts.parts[ATTRIBUTED + name])


def _calls_without_news(facts: Facts) -> int:
    if not facts.contact["calls"]:
        return 0
    novel_us = max((known["novel_us"] for name in FIELDS if (known := facts.known(name))), default=0)
    return sum(at_us > novel_us for at_us in facts.contact["recent_calls_us"])
