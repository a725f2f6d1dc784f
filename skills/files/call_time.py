"""A call's title, date and length, from a transcript's header or its file's name."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from itertools import chain
from pathlib import PureWindowsPath

from dateutil.parser import parserinfo

from skills.files.turns import seconds_of

Moment = datetime | date

_MONTHS = parserinfo()
_MONTH = "(?P<month>" + "|".join(name for names in parserinfo.MONTHS for name in names) + r")(?![a-z])\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DATES = [
    re.compile(rf"(?<!\d){pattern}(?!\d)", re.I)
    for pattern in (
        rf"{_YEAR}[-_./](?P<month>\d\d?)[-_./]{_DAY}",
        rf"(?<![a-z]){_MONTH}[\s_-]{_DAY},?[\s_-]{_YEAR}",
        rf"{_DAY}(?: of)?[\s_-]{_MONTH},?[\s_-]{_YEAR}",
        rf"(?P<one>\d\d?)[-_./](?P<other>\d\d?)[-_./]{_YEAR}",
        r"(?<![a-z])(?P<year>20\d\d)(?P<month>\d\d)(?P<day>\d\d)",
    )
]
_ZOOM_NAME = re.compile(r"GMT(\d{8}-\d{6})")
_CLOCK = re.compile(
    r"(?:T|[\s,·|@–—-]*(?:at )?)(?P<hour>\d\d?)(?=:\d\d|\s?[ap]\.?m)(?::(?P<minute>\d\d))?(?::(?P<second>\d\d))?"
    r"(?:\.\d+)?\s?(?:(?P<half>[ap])\.?m\b\.?)?\s?\(?(?P<zone>[a-z]{1,4}\b)?(?P<offset>[+-]\d\d?(?::?\d\d)?(?![\d:]))?",
    re.I,
)
_ZONE_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EST": -5, "EDT": -4, "CDT": -5}
_ZONE_HOURS |= {"MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_DATE_HEADER = re.compile(
    r"(?:(?:call|meeting|recording|start) )?(?:date(?:\W+(?:and )?time)?|time|when|started|start|recorded(?: on| at)?)",
    re.I,
)
_UNIT_S = {"h": 3600, "m": 60, "s": 1}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+", re.I)
_TITLE_KEYS = ("call", "meeting", "title", "subject", "topic", "meeting title")
_NO_TITLE = re.compile(
    r"WEBVTT|\[|\d+$|[\da-f-]{36}|\W*(?i:transcript|notes|summary|attendees|participants|speakers)\b\W*$"
)
_DATED_LINES = 6  # Further down, a date is more likely part of someone's notes.
_LENGTH_LINE = re.compile(r"(?:\d{1,2}h ?)?(?:\d{1,2}m ?)?(?:\d{1,2}s)?")


def started(header_lines: Sequence[str], file: str) -> tuple[Moment, ...]:
    """As `moments`. A date that reads two ways is settled by another in the file or its name that agrees with one."""
    found = [readings for readings in _candidates(header_lines, file) if readings]
    if not found:
        return ()
    certain = {_day_of(readings[0]) for readings in found if len(readings) == 1}
    agreed = tuple(it for it in found[0] if _day_of(it) in certain)
    return agreed if len(agreed) == 1 else found[0]


def moments(text: str) -> tuple[Moment, ...]:
    """The first date in the text: one reading, or day-first and month-first. It has no zone unless one is written."""
    for pattern in _DATES:
        if match := pattern.search(text):
            clock = _clock(text[match.end() :])
            return tuple(datetime.combine(day, clock) if clock else day for day in _days(match.groupdict()))
    return ()


def is_date_line(line: str) -> bool:
    """A date on a line of its own, as Teams, Meet and Otter write it."""
    line = _WEEKDAY.sub("", line[:100].strip("#*_ "))
    match = next(filter(None, (pattern.match(line) for pattern in _DATES)), None)
    return match is not None and (match.end() == len(line) or _clock(line[match.end() :]) is not None)


def title(header_lines: Sequence[str]) -> str:
    if stated := next((value for key, value in _headers(header_lines) if key in _TITLE_KEYS and value), ""):
        return stated
    of_meet = (found[1] for line in header_lines if (found := re.fullmatch(r"(.+) [-–] Transcript[*_]*", line[:300])))
    opening = (it[:300] for it in header_lines[:1] if (it.startswith("#") or ": " not in it) and not is_date_line(it))
    heading = " ".join(next(chain(of_meet, opening), "").split()).strip("#*_ ")
    return "" if _NO_TITLE.match(heading) else heading


def _candidates(header_lines: Sequence[str], file: str) -> Iterator[tuple[Moment, ...]]:
    yield from (moments(value) for key, value in _headers(header_lines) if _DATE_HEADER.fullmatch(key))
    name = PureWindowsPath(file).name  # Parts the path at either kind of slash.
    if zoom := _ZOOM_NAME.search(name):
        with suppress(ValueError):
            yield (datetime.strptime(zoom[1], "%Y%m%d-%H%M%S").replace(tzinfo=UTC),)
    yield from (moments(line[:100]) for line in header_lines[:_DATED_LINES] if is_date_line(line))
    yield from map(moments, [name, title(header_lines)])


def _day_of(moment: Moment) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def stated_duration_s(header_lines: Sequence[str]) -> int | None:
    value = next((value for key, value in _headers(header_lines) if key in ("duration", "length")), "")
    value = value or next(filter(_LENGTH_LINE.fullmatch, header_lines), "")
    if re.fullmatch(r"\d{1,3}:\d\d(?::\d\d)?", value):
        return seconds_of(value)
    parts = re.findall(r"(\d{1,5}(?:\.\d+)?)\s?([hms])", value.lower())
    return round(sum(float(amount) * _UNIT_S[unit] for amount, unit in parts)) or None


def _headers(lines: Sequence[str]) -> list[tuple[str, str]]:
    parted = (line[:300].replace("*", "").partition(":") for line in lines)
    return [(" ".join(key.strip("#-_ ").lower().split()), " ".join(value.split())) for key, _, value in parted]


def _days(parts: dict[str, str]) -> list[date]:
    if "one" in parts:
        one, other = int(parts["one"]), int(parts["other"])
        readings = [(other, one), (one, other)]
    else:
        readings = [(_MONTHS.month(parts["month"]) or int(parts["month"]), int(parts["day"]))]
    days = []
    for month, day in dict.fromkeys(readings):
        with suppress(ValueError):
            days.append(date(int(parts["year"]), month, day))
    return days


def _clock(text: str) -> time | None:
    match = _CLOCK.match(text)
    if match is None:
        return None
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].lower() == "p")
    try:
        return time(hour, int(match["minute"] or 0), int(match["second"] or 0), tzinfo=_zone(match))
    except ValueError:
        return None


def _zone(clock: re.Match[str]) -> tzinfo | None:
    # In `14:00-15:00` the second figure is the end of the meeting; an offset follows seconds or a zone's name.
    if (offset := clock["offset"]) and (offset[0] == "+" or clock["second"] or clock["zone"]):
        digits = offset[1:].replace(":", "")
        hours, minutes = (digits, "0") if len(digits) <= 2 else (digits[:-2], digits[-2:])
        return timezone(int(offset[0] + "1") * timedelta(hours=int(hours), minutes=int(minutes)))
    known = _ZONE_HOURS.get((clock["zone"] or "").upper())
    return None if known is None else timezone(timedelta(hours=known))
