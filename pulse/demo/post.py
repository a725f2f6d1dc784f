"""The principal's mail and calendar, as files that a mail program would export."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from random import Random
from typing import NamedTuple

from ledger.signals import opaque_id
from pulse.demo.engagement import (
    ANALYST,
    DATA,
    FIELD,
    FINANCE,
    HEARD,
    PORTAL,
    PRINCIPAL,
    QUALITY,
    QUIET,
    SPONSOR,
    address,
)


class Mail(NamedTuple):
    at: datetime
    sender: str | None  # With none, it is a mailing.
    subject: str
    text: str
    starts_thread: bool = False


# What matters before each of the two briefs, oldest first.
_MATTERS = (
    (
        (QUALITY, "Audit trail gaps before the inspection", "Our GxP review found gaps in the audit trail."),
        (DATA, "Migration rehearsal delayed by a week", "The rehearsal has slipped. Risk owner: Noor."),
        (SPONSOR, "Pilot scope for the second site", "We need your decision on the scope by tomorrow."),
        (SPONSOR, "Board summary of the pilot", "Could you send me one page by tomorrow?"),
        (FIELD, "Training dates for the field team", "Please confirm the two dates."),
        (SPONSOR, "New head of operations starts next month", "She will take over the second site."),
        (FIELD, "Field survey: most would recommend the portal", "The results are in the usual place."),
        (FINANCE, "Purchase order for the pilot is signed", "It went through this week."),
        (PORTAL, "Portal release went live", "All three regions have it."),
        (DATA, "Order history load finished early", "Every year is loaded."),
        (FIELD, "Re: Audit trail gaps before the inspection", "Thanks, noted."),
    ),
    (
        (PORTAL, "Re: Portal release went live", "Thanks, all."),
        (SPONSOR, "Re: Board summary of the pilot", "A reminder: please send it."),
        (FINANCE, "Budget for the next phase", "It needs your approval by tomorrow."),
        (FIELD, "Field team unhappy with the weekly report", "Two regions have made a complaint."),
        (QUALITY, "Adverse event reports from the portal form", "Could you show how they reach our safety team?"),
        (QUALITY, "Names for the inspection visit", "Please send the names of who will attend."),
        (PORTAL, "Contractor extension for the Portal team", "Can you confirm the extension?"),
        (SPONSOR, "Pilot was praised at the leadership meeting", "Well done to the team."),
        (FIELD, "Portal usage doubled last week", "The northern region leads."),
        (FINANCE, "Last invoice is paid", "It left us this morning."),
        (DATA, "Second analyst joins the Data team", "She starts next week."),
        (PORTAL, "Demo recording is ready", "It is in the usual place."),
    ),
)
_MAILINGS = ("Weekly newsletter", "Build passed", "Your order has shipped", "Webinar next week", "Office news")


def weeks_before(end: datetime) -> Iterator[Mail]:
    """These give each stakeholder a rhythm. One of them wrote daily, and stopped."""
    for days in range(13, 19):
        yield Mail(end - timedelta(days), QUIET, "Daily numbers", "As usual.")
    for n, name in enumerate(HEARD):
        for days in range(2, 18, 3 + n):
            yield Mail(end - timedelta(days, hours=n), name, "Notes from this week", "For your files.")


def before_brief(half: int, slot: datetime, many: int) -> Iterator[Mail]:
    """Within nine hours, so that none is from before the brief that came earlier."""
    chance, matters = Random(half), _MATTERS[half]
    for n, (sender, subject, text) in enumerate(matters):
        at = slot - timedelta(minutes=110 - 8 * n - chance.randrange(5))
        yield Mail(at, sender, subject, text, not subject.startswith("Re: "))
    for _ in range(many - len(matters)):
        yield Mail(slot - timedelta(seconds=chance.randrange(900, 32_000)), None, chance.choice(_MAILINGS), "Hello.")


def mbox(mails: Iterable[Mail]) -> str:
    return "".join(map(_message, mails))


def _message(it: Mail) -> str:
    thread = f"<{opaque_id(it.subject.removeprefix('Re: '))}@mail.example>"
    headers = {
        "From": f"{it.sender} <{address(it.sender)}>" if it.sender else "news@mailings.example",
        "To": address(PRINCIPAL),
        "Subject": it.subject,
        "Date": format_datetime(it.at),
        "Message-ID": thread if it.starts_thread else f"<{opaque_id(*it)}@mail.example>",
        "References": thread if it.subject.startswith("Re: ") else "",
        "List-Unsubscribe": "" if it.sender else "<mailto:leave@mailings.example>",
    }
    lines = "".join(f"{name}: {value}\n" for name, value in headers.items() if value)
    return f"From - {it.at.ctime()}\n{lines}\n{it.text}\n\n"


def calendar(booked: datetime, now: datetime) -> str:
    """The first meeting is near enough for its prep to be due."""
    first = now.replace(minute=now.minute // 15 * 15, second=0) + timedelta(minutes=30)
    meetings = {
        "Steering committee": (0, [SPONSOR, QUALITY, FINANCE, QUIET]),
        "Data team sync": (2, [DATA, ANALYST]),
        "Field training plan": (23, [FIELD, PORTAL]),
        "Inspection readiness review": (47, [QUALITY, DATA]),
    }
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Larkspur//Demo//EN"]
    for title, (hours, people) in meetings.items():
        start = first + timedelta(hours=hours)
        times = {"DTSTAMP": booked, "DTSTART": start, "DTEND": start + timedelta(hours=1)}
        lines += ["BEGIN:VEVENT", f"UID:{opaque_id(title)}", f"SUMMARY:{title}"]
        lines += [f"{name}:{at.astimezone(UTC):%Y%m%dT%H%M%SZ}" for name, at in times.items()]
        lines += [f"ATTENDEE;CN={it}:mailto:{address(it)}" for it in (PRINCIPAL, *people)]
        lines.append("END:VEVENT")
    return "\r\n".join([*lines, "END:VCALENDAR", ""])
