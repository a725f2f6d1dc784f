"""iCalendar text in, series of meetings out."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, tzinfo
from typing import Any

import icalendar
import recurring_ical_events
from icalendar import Calendar, Component

from ledger.errors import InvalidInput, Problem, TooLarge
from ledger.times import DAY_US, from_us, to_us
from skills.calendar.invitations import (
    attendees_of,
    edition_of,
    first,
    is_cancelled,
    linked_deals,
    replies_in,
    settled,
    stamp_us,
)
from skills.calendar.meeting import Attendee, Meeting, Series, series_id

MAX_CHARS = 64_000_000
MAX_MEETINGS = 200_000
AHEAD_DAYS = 180
_OPENS = re.compile(r"[\s\ufeff]*BEGIN:VCALENDAR", re.I)
# Exchange sometimes closes the zone's quotes after the time.
_TIME_IN_ZONE = re.compile(r'^([A-Z-]+;TZID="[^":\r\n]*):(\d{8}T\d{6})"(?=\r?$)', re.M)
_TRAILING_SPACE = re.compile(r"(?<![ \t])[ \t]++(?=\r?\n[^ \t]|\r?\n?\Z)")  # Before a fold it is part of the text.
_FINER_THAN_A_DAY = ("BYMINUTE", "BYSECOND", "BYHOUR")
Wanted = Callable[[Sequence[Attendee], Sequence[str]], bool]  # Given its attendees, and the deals it links to.


@dataclass
class Diary:
    entries: int = 0  # VEVENTs.
    attendees: int = 0
    series: list[Series] = field(default_factory=list)
    passed_over: int = 0  # Series that were not wanted.
    unread: set[str] = field(default_factory=set)  # The series that the problems are about.
    unknown_zones: set[str] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)  # Each series' description. It is never stored.


def looks_like_calendar(text: str) -> bool:
    return _OPENS.match(text) is not None


def read_calendar(text: str, file: str, zone: tzinfo, wanted: Wanted, since_us: int, now_us: int) -> Diary:
    """A time with no zone, or one that the file does not define, is in the calendar's own zone or else in `zone`."""
    diary, count = Diary(), 0
    by_uid: dict[str, list[tuple[str, Component]]] = defaultdict(list)
    for calendar in _calendars(text, file):
        zone = icalendar.timezone.tzp.timezone(str(first(calendar, "X-WR-TIMEZONE") or "?")) or zone
        for event in calendar.walk("VEVENT"):
            diary.entries += 1
            uid = first(event, "UID") or f"{first(event, 'SUMMARY')} {_raw(event, 'DTSTART')}"
            by_uid[str(uid).strip()].append((str(first(calendar, "METHOD") or "").strip().upper(), event))
    for uid, messages in by_uid.items():
        try:
            events, is_whole = settled(messages)
            people = [person for event in events for person in attendees_of(event)]
            deals = tuple(dict.fromkeys(deal for event in events for deal in linked_deals(event)))
            diary.attendees += len(people)
            # A cancellation need not list the guests.
            if not events or not (wanted(people, deals) or all(map(is_cancelled, events))):
                diary.passed_over += 1
                continue
            span = from_us(max(since_us, DAY_US)), from_us(now_us + AHEAD_DAYS * DAY_US)
            meetings = tuple(_meetings(series_id(uid), events, zone, span))
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
            title = str(first(messages[0][1], "SUMMARY") or uid)[:80]
            diary.problems.append(Problem(f"the entry {title!r} cannot be read: {str(error)[:200]}", file))
            diary.unread.add(series_id(uid))
            continue
        if (count := count + len(meetings)) > MAX_MEETINGS:
            raise TooLarge(f"{file}: the limit is {MAX_MEETINGS:,} meetings in one calendar. Export fewer years.")
        diary.unknown_zones.update(filter(None, map(_unknown_zone, events)))
        diary.notes[series_id(uid)] = str(first(events[0], "DESCRIPTION") or "")
        diary.series.append(Series(series_id(uid), meetings, is_whole, deals, *max(map(edition_of, events))))
    return diary


def _calendars(text: str, file: str) -> list[Component]:
    if len(text) > MAX_CHARS:
        raise TooLarge(f"{file}: the limit for one calendar is {MAX_CHARS:,} characters. Export fewer years.")
    if not looks_like_calendar(text):
        raise InvalidInput([Problem("this is not a calendar: it does not start with BEGIN:VCALENDAR.", file)])
    if not text.rstrip().upper().endswith("END:VCALENDAR"):  # The parser would drop the unfinished part unsaid.
        raise InvalidInput([Problem("the calendar is cut off: it does not end with END:VCALENDAR.", file)])
    # This empties the parser's cache of zones: each Outlook has a "Customized Time Zone" of its own.
    icalendar.timezone.tzp.use_zoneinfo()
    text = _TIME_IN_ZONE.sub(r'\1":\2', _TRAILING_SPACE.sub("", text.lstrip("\ufeff \t\r\n")))
    try:
        return list(Calendar.from_ical(text.encode(), multiple=True))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InvalidInput([Problem(f"not a valid calendar: {str(error)[:200]}", file)]) from None


def _meetings(series: str, events: list[Component], zone: tzinfo, span: tuple[datetime, datetime]) -> Iterator[Meeting]:
    calendar = Calendar()
    for event in events:
        _check(event)
        if "DTSTART" in event:  # A cancellation needs none.
            calendar.add_component(event)
    recurs = any(name in event for event in events for name in ("RRULE", "RDATE", "RECURRENCE-ID"))
    # A single meeting counts however far ahead it is.
    found: Any = recurring_ical_events.of(calendar).between(*span) if recurs else calendar.events
    own_zone = next((getattr(it.start, "tzinfo", None) for it in calendar.events if "RRULE" in it), None)
    for event in found:
        start_us, end_us = (_moment_us(it, zone) for it in (event.start, event.end))
        sequence, changed_us = edition_of(event)
        if end_us >= to_us(span[0]):
            yield Meeting(
                f"{series}/{_day(event['RECURRENCE-ID'].dt, own_zone)}" if recurs else series,
                " ".join(str(first(event, "SUMMARY") or "").split())[:1_000],
                start_us,
                max(start_us, end_us),
                attendees_of(event),
                is_cancelled(event),
                stamp_us(event, "CREATED") or changed_us,
                changed_us,
                sequence,
                replies_in(event),
            )


def _check(event: Component) -> None:
    for name, why in event.errors:
        if name is None or name.upper() in ("DTSTART", "DTEND", "RRULE", "EXDATE", "RECURRENCE-ID", "ATTENDEE"):
            raise ValueError(f"{name or 'a line'}: {why}")
    if "DTSTART" not in event and not is_cancelled(event):
        raise ValueError("it has no DTSTART.")
    rules = event.get("RRULE", [])
    for rule in rules if isinstance(rules, list) else [rules]:
        if "FREQ" not in rule:
            raise ValueError("its RRULE has no FREQ.")
        is_finer = any(len(rule.get(part, ())) > 1 for part in _FINER_THAN_A_DAY)
        if is_finer or rule["FREQ"][0] in ("SECONDLY", "MINUTELY", "HOURLY"):
            raise ValueError("it repeats more often than daily, which is the limit.")
        if min(rule.get("INTERVAL", [1])) < 1:
            raise ValueError("its INTERVAL is less than 1.")


def _day(instance: date | datetime, zone: tzinfo | None) -> str:
    """A moved instance may be named in UTC, where it is already the next day."""
    if zone and isinstance(instance, datetime) and instance.tzinfo:
        instance = instance.astimezone(zone)
    return f"{instance:%Y%m%d}"


def _moment_us(given: date | datetime, zone: tzinfo) -> int:
    moment = given if isinstance(given, datetime) else datetime.combine(given, time.min)
    return to_us(moment if moment.tzinfo else moment.replace(tzinfo=zone))


def _unknown_zone(event: Component) -> str | None:
    start = first(event, "DTSTART")
    return start.params.get("TZID") if start and isinstance(start.dt, datetime) and not start.dt.tzinfo else None


def _raw(event: Component, name: str) -> str:
    return str(found.to_ical()) if (found := first(event, name)) else ""
