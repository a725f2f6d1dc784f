"""One calendar entry: who is on it, and which of several requests, replies and cancellations stands."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, Literal

from icalendar import Component, vDDDTypes

from ledger.intake import YEARS
from ledger.times import to_us
from skills.calendar.meeting import Attendee

_ANSWERS: dict[str, Literal["no", "unanswered"]] = {
    "DECLINED": "no", "DELEGATED": "no", "NEEDS-ACTION": "unanswered", "TENTATIVE": "unanswered",
}  # fmt: skip
_LINK = re.compile(
    r"hubspot\.com/contacts/\d+/(?:deal|record/0-3)/(\d+)|force\.com/(?:lightning/r/Opportunity/)?(006\w{12,15})\b"
    r"|\bPulse[ -]deal: *([^\s<]{1,200})",
    re.I,
)


def first(component: Component, name: str) -> Any:
    """A line that should come once may be repeated."""
    return next(iter(_every(component, name)), None)


def edition_of(event: Component) -> tuple[int, int]:
    """The later edition is the greater. A feed's DTSTAMP is often just the time of asking."""
    sequence = first(event, "SEQUENCE")
    changed_us = stamp_us(event, "LAST-MODIFIED") or stamp_us(event, "DTSTAMP")
    return min(max(0, sequence), 2**31) if isinstance(sequence, int) else 0, changed_us


def stamp_us(event: Component, name: str) -> int:
    """0 if it makes no sense, as when Google says that an entry was created in the year 0."""
    moment = stamp.dt if isinstance(stamp := first(event, name), vDDDTypes) else None
    if not isinstance(moment, datetime) or moment.year not in YEARS:
        return 0
    return max(0, to_us(moment.replace(tzinfo=moment.tzinfo or UTC)))


def attendees_of(event: Component) -> tuple[Attendee, ...]:
    """People, and not rooms or those only copied in. The organiser is one of them."""
    found: dict[str, Attendee] = {}
    for line in (*_every(event, "ATTENDEE"), *_every(event, "ORGANIZER")):
        said = {name: str(line.params.get(name, "")).strip() for name in ("CN", "CUTYPE", "ROLE", "PARTSTAT")}
        is_person = said["CUTYPE"].upper() not in ("ROOM", "RESOURCE") and said["ROLE"].upper() != "NON-PARTICIPANT"
        if is_person and "@" in (email := _address(line)):
            name = " ".join(said["CN"].split()) if "@" not in said["CN"] else None
            found.setdefault(email, Attendee(email, name or None, _ANSWERS.get(said["PARTSTAT"].upper(), "yes")))
    return tuple(found.values())


def replies_in(event: Component) -> int:
    answers = (str(line.params.get("PARTSTAT", "")).strip().upper() for line in _every(event, "ATTENDEE"))
    return sum(answer not in ("", "NEEDS-ACTION") for answer in answers)


def is_cancelled(event: Component) -> bool:
    return str(first(event, "STATUS")).strip().upper() == "CANCELLED"


def linked_deals(event: Component) -> Iterator[str]:
    """An entry with a CRM's link and no guests is a note to oneself."""
    for name in ("DESCRIPTION", "LOCATION", "URL"):
        for match in _LINK.finditer(str(first(event, name) or "")):
            if match[3] or "ATTENDEE" in event:
                yield next(filter(None, match.groups())).rstrip(".,;)")


def settled(messages: Sequence[tuple[str, Component]]) -> tuple[list[Component], bool]:
    """Given one UID's entries with their METHOD: those that stand, and whether the series' own entry is among them."""
    standing: dict[Any, Component] = {}
    for method, event in sorted(messages, key=lambda message: (edition_of(message[1]), message[0] == "CANCEL")):
        instance = (mark := first(event, "RECURRENCE-ID")) and mark.dt
        if method == "CANCEL":
            event["STATUS"] = "CANCELLED"
            if instance is None:
                standing.clear()
            elif "DTSTART" not in event:
                event["DTSTART"] = mark
            standing[instance] = event
        elif method == "REPLY" and instance in standing and edition_of(standing[instance])[0] <= edition_of(event)[0]:
            answers = {_address(it): it.params.get("PARTSTAT") for it in _every(event, "ATTENDEE")}
            for line in _every(standing[instance], "ATTENDEE"):
                if answer := answers.get(_address(line)):
                    line.params["PARTSTAT"] = answer
        elif method in ("", "PUBLISH", "REQUEST", "ADD"):  # A counter-proposal changes nothing by itself.
            standing[instance] = event
    if None in standing and is_cancelled(standing[None]):
        return [standing[None]], True
    return list(standing.values()), None in standing


def _every(component: Component, name: str) -> list[Any]:
    found = component.get(name, [])
    return found if isinstance(found, list) else [found]


def _address(line: Any) -> str:
    """Apple puts an id of its own in the value, and the address beside it."""
    return str(line.params.get("EMAIL") or line).strip().lower().removeprefix("mailto:")[:320]
