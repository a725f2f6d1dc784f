"""When a call took place and how long it ran, from a transcript's header or its file's name."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from pathlib import PureWindowsPath

from dateutil.parser import parserinfo

from skills.files.turns import seconds_of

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


def started(header_lines: Sequence[str], file: str) -> datetime | date | None:
    """A datetime has no zone unless the file gives one. A date that could be read two ways is no date."""
    headers = _headers(header_lines)
    for key, value in headers:
        if _DATE_HEADER.fullmatch(key) and (found := _moment(value)):
            return found
    name = PureWindowsPath(file).name  # Parts the path at either kind of slash.
    if zoom := _ZOOM_NAME.search(name):
        try:
            return datetime.strptime(zoom[1], "%Y%m%d-%H%M%S").replace(tzinfo=UTC)
        except ValueError:
            return None
    titles = [value for key, value in headers if key in ("call", "meeting", "title")]
    titles += [line[:300] for line in header_lines[:1] if line.startswith("#") or ": " not in line]
    return next(filter(None, map(_moment, [name, *titles])), None)


def stated_duration_s(header_lines: Sequence[str]) -> int | None:
    value = next((value for key, value in _headers(header_lines) if key in ("duration", "length")), "")
    if re.fullmatch(r"\d{1,3}:\d\d(?::\d\d)?", value):
        return seconds_of(value)
    parts = re.findall(r"(\d{1,5}(?:\.\d+)?)\s?([hms])", value.lower())
    return round(sum(float(amount) * _UNIT_S[unit] for amount, unit in parts)) or None


def _headers(lines: Sequence[str]) -> list[tuple[str, str]]:
    parted = (line[:300].replace("*", "").partition(":") for line in lines)
    return [(" ".join(key.strip("#-_ ").lower().split()), " ".join(value.split())) for key, _, value in parted]


def _moment(text: str) -> datetime | date | None:
    for pattern in _DATES:
        if match := pattern.search(text):
            day = _day(match.groupdict())
            clock = _clock(text[match.end() :])
            return datetime.combine(day, clock) if day and clock else day
    return None


def _day(parts: dict[str, str]) -> date | None:
    if "one" in parts:
        month, day = sorted((int(parts["one"]), int(parts["other"])))
        if month != day and day <= 12:
            return None
    else:
        month, day = _MONTHS.month(parts["month"]) or int(parts["month"]), int(parts["day"])
    try:
        return date(int(parts["year"]), month, day)
    except ValueError:
        return None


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
