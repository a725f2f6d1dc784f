"""The team: who takes a deal over, whom silence is escalated to, and which days count."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from hashlib import sha256
from typing import Literal, get_args
from zoneinfo import ZoneInfo

from ledger.editable import Editable, Zone
from ledger.record.persons import person_id
from ledger.times import from_us, to_us
from predicates.playbook import QuietHours

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
SERVING_ROLES = ("manager", "md", "pm", "am", "deal_desk")
OPERATOR = "operator"  # Whoever can run commands in the workspace. They could edit the ledger's file too.


def pseudonym(name: str) -> str:
    """What stands for a person where nothing can be erased, such as an event's author."""
    return f"person:{sha256(person_id(name).encode()).hexdigest()[:16]}"


class Person(Editable):
    name: str
    email: str | None = None
    role: Literal["rep", "manager", "md", "pm", "am", "deal_desk", "operator", "principal"] = "rep"
    time_zone: Zone | None = None
    quiet_hours: QuietHours | None = None
    # Who fills each role on this person's deals, where it is not the first person listed with that role.
    manager: str | None = None
    md: str | None = None
    pm: str | None = None
    am: str | None = None
    deal_desk: str | None = None


@dataclass(frozen=True)
class Team:
    people: Sequence[Person]
    working_days: Collection[str]
    holidays: Collection[date]
    zone: ZoneInfo
    principal: str | None = None  # The one whom the ring serves.

    @cached_property
    def _by_name(self) -> dict[str, Person]:
        return {person_id(name): it for it in self.people for name in (it.name, it.email) if name}

    def find(self, name: str | None) -> Person | None:
        """A CRM may give an owner's name or their address."""
        return self._by_name.get(person_id(name or ""))

    @cached_property
    def _by_pseudonym(self) -> dict[str, Person]:
        return {pseudonym(it.name): it for it in self.people}

    def behind(self, pseudonym: str) -> Person | None:
        return self._by_pseudonym.get(pseudonym)

    def is_same(self, one: str | None, other: str | None) -> bool:
        return bool(one and other) and self._id(one or "") == self._id(other or "")

    def filling(self, role: str, owner: str | None) -> str | None:
        """Who has that role on a deal with this owner."""
        known = self.find(owner)
        if role == "owner":
            return known.name if known else owner
        found = self.find(getattr(known, role, None)) or next((it for it in self.people if it.role == role), None)
        return found.name if found else None

    def objection(self, by: str, asked: Sequence[str | None], owner: str | None) -> str | None:
        """Why this person may not answer for those asked. With no team, or nobody asked, anyone may."""
        names = list(dict.fromkeys(filter(None, asked)))
        above = (self.filling(role, it) for role in ("manager", "md") for it in (*names, owner))
        allowed = list(dict.fromkeys(filter(None, (*names, *above))))
        if not (self.people and names) or any(self.is_same(by, it) for it in allowed):
            return None
        return f"{by!r} was not asked, and is not the manager of someone who was. It is for {' or '.join(allowed)}."

    def after_working_days(self, at_us: int, days: int) -> int:
        """The same time on the clock, that many working days later."""
        moment = from_us(at_us).astimezone(self.zone)
        while days:
            moment += timedelta(days=1)
            days -= self.is_working_day(moment.date())
        return to_us(moment)

    def is_working_day(self, day: date) -> bool:
        return get_args(Weekday)[day.weekday()] in self.working_days and day not in self.holidays

    def _id(self, name: str) -> str:
        return person_id(known.name if (known := self.find(name)) else name)
