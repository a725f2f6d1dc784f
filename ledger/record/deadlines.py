"""Critical events: which dates are the same event, and whether it has slipped."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from ledger.events import Entry
from ledger.record.claims import Claims, from_buyer, from_rep, is_present
from ledger.record.normalise import normalise
from ledger.record.schema import DEADLINE, Evidence
from ledger.times import from_us

# Matching compares every date of a call with every event, so both are bounded.
MAX_AT_ONCE = 100


@dataclass(frozen=True)
class Deadline:
    day: str
    subject: str
    stated: tuple[Entry, ...]
    slipped_from: str | None = None


class Deadlines(Claims):
    """Sees evidence for `criticalEvent.exists` too, since denying the event denies its date."""

    def __init__(self, spec: Evidence, lapse_after_days: float) -> None:
        super().__init__(spec)
        self._lapse_after_days = lapse_after_days
        self.deadlines: list[Deadline] = []
        # The dates of one call are matched together, so that their order within it does not matter.
        self._call: list[Entry] = []
        self._before_call: tuple[list[Deadline], int] = ([], 0)

    def step(self, entry: Entry) -> None:
        if entry.data["field"] != DEADLINE and is_present(entry):
            self.denials = [denial for denial in self.denials if denial.data["field"] == DEADLINE]
            return
        super().step(entry)
        if entry.data.get("confirms"):
            self._call = []

    def flips(self, entry: Entry) -> bool:
        # A flip of the event's existence is counted on that field.
        return all(flipped.data["field"] == DEADLINE for flipped in (entry, *self.denials[-1:]))

    def deny(self, entry: Entry) -> None:
        super().deny(entry)
        self.deadlines, self._call = [], []

    def affirm(self, entry: Entry) -> None:
        self.end_denial(entry)
        document = entry.data.get("document")
        if not (0 < len(self._call) < MAX_AT_ONCE and document and self._call[0].data.get("document") == document):
            self._call, self._before_call = [], (self.deadlines[-MAX_AT_ONCE:], len(self.contradictions))
        self._call.append(entry)
        before, standing = self._before_call
        self.deadlines, moved_earlier = _match(_unlapsed(before, self._call, self._lapse_after_days), self._call)
        self.contradictions[standing:] = moved_earlier
        self.facts = {number: list(deadline.stated) for number, deadline in enumerate(self.deadlines)}
        self.buyer = any(from_buyer(stated) for deadline in self.deadlines for stated in deadline.stated)
        self.novel_us = max(deadline.stated[0].at_us for deadline in self.deadlines)

    def slips(self) -> list[Any]:
        return [[deadline.slipped_from, deadline.day] for deadline in self.deadlines if deadline.slipped_from]


def _unlapsed(before: list[Deadline], call: list[Entry], lapse_after_days: float) -> list[Deadline]:
    """An event that passed long before this call is over, and cannot slip, unless the call names it or its day."""
    today = from_us(call[0].at_us).date()
    return [
        it
        for it in before
        if (today - date.fromisoformat(it.day)).days <= lapse_after_days
        or any(it.day == entry.data["value"] or (it.subject and it.subject == _subject(entry)) for entry in call)
    ]


def _match(before: list[Deadline], call: list[Entry]) -> tuple[list[Deadline], list[tuple[Entry, Entry]]]:
    """Dates of a named event first, then restatements; each other date moves the nearest event not yet spoken of."""
    deadlines = list(before)
    spoken_of: set[int] = set()
    moved_earlier = []
    days, subjects = {it.day for it in before}, {it.subject for it in before if it.subject}
    for entry in sorted(call, key=lambda it: (_subject(it) not in subjects, it.data["value"] not in days)):
        day, subject = entry.data["value"], _subject(entry)
        # A date with no subject may be of any event, and an event with none may be the one now named.
        named = [n for n, it in enumerate(deadlines) if subject and it.subject == subject]
        possible = named or [n for n, it in enumerate(deadlines) if "" in (it.subject, subject)]
        same = [n for n in possible if deadlines[n].day == day]
        movable = [n for n in possible if n not in spoken_of]
        if same:
            number = same[0]
            old = deadlines[number]
            new = replace(old, subject=old.subject or subject, stated=(*old.stated, entry))
        elif movable:
            number = min(movable, key=lambda n: abs(date.fromisoformat(deadlines[n].day) - date.fromisoformat(day)))
            old = deadlines[number]
            first = old.slipped_from or old.day
            new = Deadline(day, old.subject or subject, (entry,), first if day > first else None)
            if day < old.day:
                moved_earlier.append((old.stated[-1], entry))
        else:
            number, new = len(deadlines), Deadline(day, subject, (entry,))
            deadlines.append(new)
        # A slip caps the forecast, so the rep's word alone does not settle it.
        settled = entry.data.get("confirms") and not from_rep(entry)
        deadlines[number] = replace(new, slipped_from=None) if settled else new
        spoken_of.add(number)
    return deadlines, moved_earlier


def _subject(entry: Entry) -> str:
    return normalise(entry.data.get("subject", ""))
