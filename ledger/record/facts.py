"""A deal at one moment: its parts, read under the workspace's conformance level and against the clock."""

from bisect import bisect
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from hashlib import sha256
from math import inf
from typing import Any

from ledger.events import canonical
from ledger.record.claims import Known
from ledger.record.commerce import QUOTE
from ledger.record.contact import ContactSummary
from ledger.record.course import Course
from ledger.record.crm import CrmSummary, outcome_of
from ledger.record.history import CONTACT, COURSE, CRM, SLIPS, UNCONFIRMED, VALUES
from ledger.record.normalise import normalise
from ledger.record.params import Basis, CrmStage
from ledger.record.persons import person_id
from ledger.record.prices import PricedQuote
from ledger.record.roles import role_name
from ledger.record.schema import DEADLINE, EXISTS, FIELDS, GROUPS, INDICES
from ledger.times import DAY_US, day_of

# What an index can count besides a field's items, and the track that each comes from.
SIGNALS = {"criticalEvent.slips": DEADLINE, "decision.people": CONTACT, "decision.lapsedPeople": CONTACT}


@dataclass(frozen=True)
class World:
    """What the workspace knew at a moment, beyond any one deal."""

    covered_days: Mapping[str, float] = field(default_factory=dict)
    stage_days: Mapping[str, float] = field(default_factory=dict)
    top_tenth_from: Mapping[str, float] = field(default_factory=dict)  # Of open deals' amounts, by currency.
    covered_days_of: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # For owners with own sources.


NOTHING_KNOWN = World()


def confidence_after(silence_us: int, stage_days: float) -> float:
    """Halves with each median stage duration since the last evidence."""
    return round(float(0.5 ** (max(0, silence_us // DAY_US) / stage_days)), 3)


class Parts(dict[str, Any]):
    """A stored snapshot, read like a History."""

    def __missing__(self, name: str) -> None:
        return None


class Facts:
    __slots__ = ("basis", "first_us", "now_us", "parts", "verdicts", "world")

    def __init__(
        self, parts: Mapping[str, Any], basis: Basis, first_us: int | None, now_us: int, world: World = NOTHING_KNOWN
    ) -> None:
        self.parts = parts
        self.basis = basis
        self.first_us = now_us if first_us is None else first_us
        self.now_us = now_us
        self.world = world
        self.verdicts: dict[str, Any] = {}  # Plays, stage and flags, for the predicates that come after them.

    @property
    def crm(self) -> CrmSummary:
        summary: CrmSummary = self.parts[CRM]
        return summary

    @property
    def contact(self) -> ContactSummary:
        summary: ContactSummary = self.parts[CONTACT]
        return summary

    @property
    def course(self) -> Course:
        course: Course = self.parts[COURSE]
        return course

    @property
    def quote(self) -> PricedQuote | None:
        return quoted["quote"] if (quoted := self.parts[QUOTE]) else None

    def bought(self) -> set[str]:
        """The products on its quote, and those of the deal that opened it."""
        quoted = {line["product"] for line in self.quote["lines"]} if self.quote else set()
        return quoted.union(seeded["bought"] if (seeded := self.course["seeded"]) else ())

    def is_gone(self) -> bool:
        """Deleted in the CRM, or merged into another deal."""
        return bool(self.crm["attributes"].get("deleted") or self.course["merge"])

    def covered_days(self, kind: str) -> float | None:
        owner = person_id(self.crm["attributes"].get("owner", "")) if self.world.covered_days_of else ""
        return self.world.covered_days_of.get(owner, self.world.covered_days).get(kind)

    def is_in_top_tenth(self) -> bool:
        attributes = self.crm["attributes"]
        return bool(attributes.get("amount", 0) >= self.world.top_tenth_from.get(attributes.get("currency", ""), inf))

    def crm_stage(self) -> CrmStage | None:
        return self.basis.stages.find(self.crm["attributes"])

    def outcome(self) -> str | None:
        attributes = self.crm["attributes"]
        return outcome_of(attributes, self.crm_stage() if "crm_stage" in attributes else None)

    def today(self) -> date:
        return day_of(self.now_us, self.basis.zone)

    def days_since(self, at_us: int | None) -> float | None:
        return None if at_us is None else (self.now_us - at_us) / DAY_US

    def days_until(self, day: str | None) -> int | None:
        return None if day is None else (date.fromisoformat(day) - self.today()).days

    def known(self, name: str) -> Known | None:
        known: Known | None = self.parts[name]
        return known

    def unattested(self, name: str) -> Any:
        """The Level 1 value, which counts only where there is no evidence."""
        properties = self.crm["properties"]
        if name == "commercial.paperSigned" and self.outcome() == "won":
            return True
        if name == EXISTS and DEADLINE in properties:
            return True
        if name == DEADLINE and properties.get(EXISTS) is False and name not in properties:
            return None
        return properties.get(name)

    def attested(self, name: str, by_buyer: bool = False) -> bool:
        if known := self.parts[name]:
            return bool(known["buyer"] if by_buyer else known["present"])
        return self.basis.conformance == 1 and self.unattested(name) not in (None, False)

    def absent(self, name: str) -> bool:
        if known := self.parts[name]:
            return not known["present"]
        return self.basis.conformance == 1 and self.unattested(name) is False

    def count(self, name: str) -> int:
        """Distinct attested items of a field, or the size of a signal."""
        if name in SIGNALS:
            if SIGNALS[name] == DEADLINE:
                return len(self.parts[SLIPS] or ())
            return len(self.contact["people_us"]) if name == "decision.people" else self.contact["lapsed"]
        if known := self.parts[name]:
            return int(known["count"])
        if not self.attested(name):
            return 0
        return len(self.unattested(name)) if FIELDS[name].holds_many else 1

    def values(self, name: str) -> list[Any] | None:
        """Every standing value, whatever the time: None if unknown, empty if absent."""
        if self.parts[name]:
            return self.parts[VALUES + name] or []
        value = self.unattested(name)
        return None if value is None else [] if value is False else value if isinstance(value, list) else [value]

    def value(self, name: str) -> Any:
        """As the record shows it."""
        values, spec = self.values(name), FIELDS[name]
        if values is None or spec.kind == "list":
            return values
        if spec.is_yes_no:
            return bool(values)
        if not values:
            return None
        if spec.kind == "deadline":
            today = self.today().isoformat()
            return min((day for day in values if day >= today), default=max(values))
        return "; ".join(values) if spec.kind == "figure" else values[0]

    def unconfirmed(self) -> list[dict[str, Any]]:
        """The findings that are still worth a person's tap. Of several that say the same, the last."""
        found: dict[tuple[str, str], dict[str, Any]] = {}
        for finding in self.parts[UNCONFIRMED] or ():
            name, said = finding["field"], normalise(str(finding.get("value", False)))
            if known := self.known(name):
                standing = {normalise(str(it)) for it in self.values(name) or [False]}
                if said in standing or (known["at_us"] >= finding["at_us"] and not FIELDS[name].holds_many):
                    continue
            found[name, said] = finding
        return list(found.values())

    def terms(self, index: str) -> dict[str, int]:
        return {name: sum(points[: self.count(name)]) for name, points in self.basis.params.indices[index].items()}

    def index(self, index: str) -> int:
        return max(0, min(100, sum(self.terms(index).values())))

    def next_meeting_us(self) -> int | None:
        return next((at_us for at_us in self.contact["bookings_us"] if at_us >= self.now_us), None)

    def thread_count(self) -> int:
        since_us = self.now_us - self.basis.params.thread_window_days * DAY_US
        return sum(at_us >= since_us for at_us in self.contact["people_us"])

    def roles_missing(self) -> list[str]:
        present = self.values("decision.rolesPresent") or ()
        return [role for role in self.basis.params.roles_needed if role_name(role) not in present]

    def contradictions(self) -> int:
        return sum(known["contradictions"] for name in FIELDS if (known := self.parts[name]))

    def segment(self) -> str:
        attributes = self.crm["attributes"]
        size = bisect(sorted(self.basis.params.size_bands_from), attributes.get("amount", 0))
        return f"{attributes.get('pipeline', '').casefold()}/{size}"

    def stage_days(self) -> float:
        """The median time in a stage for deals like this one."""
        return self.world.stage_days.get(self.segment(), self.basis.params.default_stage_days)

    def heard_us(self, namespace: str) -> int | None:
        """When the namespace last had evidence."""
        return max((known["at_us"] for name in GROUPS[namespace] if (known := self.parts[name])), default=None)

    def confidence(self, namespace: str) -> float:
        heard_us = self.heard_us(namespace)
        return 0 if heard_us is None else confidence_after(self.now_us - heard_us, self.stage_days())

    def has_decayed(self, namespace: str) -> bool:
        return self.heard_us(namespace) is not None and self.confidence(namespace) < self.basis.params.grey_below

    def record_hash(self) -> str:
        """Covers values, attestation and indices. Nothing in it depends on the clock."""
        fields = {
            name: [values, bool(self.parts[name])] for name in FIELDS if (values := self.values(name)) is not None
        }
        return sha256(canonical(fields | {index: self.index(index) for index in INDICES}).encode()).hexdigest()
