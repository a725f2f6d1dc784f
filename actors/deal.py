"""One deal as its writer holds it, and the policy that the writer decides by."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from actors.people import Team
from ledger.events import RESERVED, Entry, Event, make_event, to_entry
from ledger.record.course import Course
from ledger.record.facts import Facts
from ledger.record.history import COURSE, CRM, History
from predicates.language import Predicate
from predicates.rules import Rules


class Concern(NamedTuple):
    """One of the brief's `escalates`."""

    when: Predicate
    to: str


@dataclass(frozen=True)
class Policy:
    rules: Rules
    team: Team
    concerns: Mapping[str, Concern]


class Decision(NamedTuple):
    """An event yet to be written. With no `name`, its key is its number, so it can come any number of times."""

    type: str
    at_us: int
    data: dict[str, Any]
    name: str | None = None


@dataclass
class Deal:
    id: str
    history: History
    entries: list[Entry]
    # Whether each passed gate held after the last event. None until the first decision after a replay.
    held: dict[str, bool] | None = None
    # What the next decision has to look at again; None is everything.
    watched: frozenset[str] | None = None
    decided: list[Event] = field(default_factory=list)  # On the event in hand.

    @property
    def course(self) -> Course:
        course: Course = self.history[COURSE]
        return course

    @property
    def owner(self) -> str | None:
        owner: str | None = self.history[CRM]["attributes"].get("owner")
        return owner

    def facts(self, at_us: int = 0) -> Facts:
        """As at the deal's latest event, so that a decision does not depend on when it is made."""
        return Facts(self.history, self.history.basis, self.history.first_us, max(at_us, self.history.last_us))

    def take_in(self, entry: Entry) -> list[str]:
        self.entries.append(entry)
        return self.history.add(entry)

    def decide(self, *decisions: Decision) -> None:
        for kind, at_us, data, name in decisions:
            number, cycle = len(self.entries), self.course["cycle"]
            key = f"{RESERVED}{kind}:{f'{name}:{cycle}' if name else number}"
            self.decided.append(
                make_event(kind, key, at_us, {"deal": self.id, "cycle": cycle, "number": number, **data})
            )
            self.take_in(to_entry(self.decided[-1]))
