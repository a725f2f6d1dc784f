"""What an artifact may say about a deal: confirmed facts with their evidence, and the people on the buyer's side."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from ledger.record.persons import one_each
from ledger.record.schema import DEADLINE, EXISTS
from ledger.times import from_us, parse_us

ROLES = "decision.rolesPresent"


class Fact(NamedTuple):
    field: str
    value: Any  # None where it is verified absent.
    key: str | None  # None for a CRM property, which has no evidence to cite.
    speaker: str | None = None
    side: str | None = None
    persona: str | None = None
    day: str | None = None
    quote: str | None = None


@dataclass
class Stakeholder:
    name: str
    title: str | None = None
    roles: list[str] = field(default_factory=list)
    last_heard: str | None = None
    facts: list[Fact] = field(default_factory=list)


class Dossier(NamedTuple):
    deal: Mapping[str, Any]
    facts: Sequence[Fact]
    people: Sequence[Stakeholder]
    today: str
    commerce: Mapping[str, Any]  # Computed from the price list. No prompt holds any of it.

    @property
    def name(self) -> str:
        return str(self.deal["customer"])

    @property
    def place(self) -> dict[str, str | None]:
        """What files an event of the artifact stream under it."""
        return {"deal": self.deal["id"]}

    def offered(self) -> dict[str, Any]:
        """To a template."""
        return {"deal": self.deal, "people": self.people, **self.commerce}

    def names(self) -> list[str]:
        named = (*(it.speaker for it in self.facts), *(it.name for it in self.people), self.deal["owner"])
        return sorted({name for name in named if name})


def day_of(at_us: int, zone: ZoneInfo) -> str:
    return from_us(at_us).astimezone(zone).date().isoformat()


def facts_in(fields: Mapping[str, Any], zone: ZoneInfo) -> list[Fact]:
    """Each standing fact, as last said, and by the buyer if they have. Findings that wait for a tap are left out."""
    found = []
    for name, account in fields.items():
        # A date implies the event, and an earlier date that has slipped would come along as its evidence.
        if name == EXISTS and any(it["value"] for it in fields[DEADLINE]["facts"]):
            continue
        for fact in account["facts"]:
            if not fact["said"]:
                found.append(Fact(name, fact["value"], None))
                continue
            said = max(fact["said"], key=lambda it: (it.get("side") == "buyer", parse_us(it["at"])))
            who = said.get("speaker"), said.get("side"), said.get("persona")
            day = day_of(parse_us(said["at"]), zone)
            found.append(Fact(name, fact["value"], said["key"], *who, day, said.get("quote")))
    return found


def stakeholders(
    contacts: Sequence[Mapping[str, str]], heard: Iterable[tuple[str, str]], facts: Sequence[Fact]
) -> list[Stakeholder]:
    """`heard` has the name and day of each attendance and statement. An address joins the contact who has it."""
    named = {it["email"].casefold(): it["name"] for it in contacts if "email" in it and "name" in it}
    heard = [(named.get(name.casefold(), name), day) for name, day in heard]
    listed = [(name, it.get("title")) for it in contacts if (name := it.get("name") or it.get("email"))]
    who = one_each(name for name, _ in (*heard, *listed))
    people: dict[str, Stakeholder] = {}
    for name in sorted(who, key=lambda it: ("@" in it, -len(it), it)):
        people.setdefault(who[name], Stakeholder(name))
    for name, title in listed:
        people[who[name]].title = title or people[who[name]].title
    for name, day in heard:
        people[who[name]].last_heard = max(day, people[who[name]].last_heard or day)
    for fact in facts:
        speaker = named.get((fact.speaker or "").casefold(), fact.speaker or "")
        if fact.side == "buyer" and speaker in who:
            person = people[who[speaker]]
            person.facts.append(fact)
            if (role := fact.value if fact.field == ROLES else fact.persona) and role not in person.roles:
                person.roles.append(role)
    return sorted(people.values(), key=lambda it: (not it.roles, not it.last_heard, it.name))
