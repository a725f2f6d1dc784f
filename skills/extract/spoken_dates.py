"""Dates as people say them, resolved against the day of the call."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.parser import parserinfo
from dateutil.relativedelta import relativedelta

# A day this recent, said without a year, is the one just gone and not the same day next year.
JUST_GONE = timedelta(days=31)

_MONTHS = parserinfo()
_MONTH = "(?P<month>" + "|".join(name.lower() for names in parserinfo.MONTHS for name in names) + r")\b\.?"
_NOT_A_COUNT = r"(?![\d:%]|[.,]\d| (?:percent|people|hours|days|weeks|months|times|thousand|million))"
_DAY = rf"(?P<day>\d\d?)(?:st|nd|rd|th)?\b{_NOT_A_COUNT}"
_YEAR = r"(?:,? (?:of |in )?(?P<year>20\d\d|(?:next|this|last) year)\b)?"
_PART = r"(?:(?P<part>end|start|beginning|middle|mid|early|late)(?: of)?[ -])?(?:the )?(?:(?P<which>next|this) )?"
_SPAN = r"(?:about |just |exactly |only )?(?P<count>\d{1,3}|a) (?P<unit>day|week|fortnight|month|year)s?\b"
_WEEKDAYS = [names[1].lower() for names in parserinfo.WEEKDAYS]
_WEEKDAY = "(?P<weekday>" + "|".join(_WEEKDAYS) + r")\b"
# Only those that fall on one day in every year and country. The longer name of a pair comes first.
_HOLIDAYS = {
    "christmas eve": ("12", "24"),
    "christmas": ("12", "25"),
    "new year's eve": ("12", "31"),
    "new year's day": ("1", "1"),
    "halloween": ("10", "31"),
}
# The first to claim some words keeps them, so the more exact come first.
_FORMS = [
    re.compile(rf"\b{form}")
    for form in (
        r"(?P<year>20\d\d)-(?P<month>\d\d)-(?P<day>\d\d)\b",
        r"(?P<one>\d\d?)/(?P<other>\d\d?)/(?P<year>20\d\d)\b",
        rf"{_MONTH} (?:the )?{_DAY}{_YEAR}",
        rf"{_DAY} (?:of )?{_MONTH}{_YEAR}",
        rf"{_DAY} of (?:the )?(?P<which>next|this) month\b",
        rf"(?P<holiday>{'|'.join(_HOLIDAYS)})\b{_YEAR}",
        rf"{_PART}{_MONTH}{_YEAR}",
        rf"{_PART}(?:q ?(?P<quarter>[1-4])\b|(?P<nth_quarter>[1-4])(?:st|nd|rd|th) quarter){_YEAR}",
        r"end of (?:the )?(?:(?P<which>next|this) )?(?:calendar )?(?P<period>month|quarter|year)\b",
        r"(?P<period>month|quarter|year)[ -]end\b(?! (?:close|report|process))",
        r"(?P<which>next) (?P<period>month|quarter)\b",
        r"end of (?P<whole_year>20\d\d)\b",
        rf"{_SPAN} (?:from|of) (?:today|now)\b",
        rf"(?:in|within|inside|(?:we have|got|given us|gave us|gives us)(?: only)?) {_SPAN}(?! (?:of|ago|a|per)\b)",
        rf"{_SPAN}(?:'s?)? (?:away|time|left|to go)\b",
        r"(?:by|on|before|until|till|is) the (?P<day>\d\d?)(?:st|nd|rd|th)(?=[,.?!]|$| (?:so|and|or|because|at the)\b)",
        rf"(?:by|before|until|till|this|this coming) {_WEEKDAY}(?!,? (?:(?:the )?\d|week|next|after|{_MONTH}))",
    )
]
# "May" and "march" are verbs too, and a short name such as "Jan" may be a person.
_BARE_MONTH_NEEDS = re.compile(r"\b(?:in|by|before|until|till|through|to|for|from|not|is|now) $")
_UNITS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "fortnight": relativedelta(weeks=2),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_PERIOD_MONTHS = {"month": 1, "quarter": 3, "year": 12}


@dataclass(frozen=True)
class Mention:
    start: int  # Offsets in the plain sentence.
    end: int
    day: date
    exact: bool  # False when only a month or a longer period was named.
    by_the_calendar: bool  # False for quarters and years, which a company may count its own way.
    monthless: bool = False  # "The 15th" or "by Friday", taken to be the next such day.


def mentions(plain: str, call_date: date) -> list[Mention]:
    return sorted(_mentions(plain, call_date), key=lambda mention: mention.start)


def _mentions(plain: str, call_date: date) -> Iterator[Mention]:
    claimed: set[int] = set()
    for form in _FORMS:
        for match in form.finditer(plain):
            parts = {name: value for name, value in match.groupdict().items() if value}
            if not claimed.isdisjoint(range(*match.span())) or _is_another_word(parts, plain[: match.start()]):
                continue
            claimed.update(range(*match.span()))
            try:
                day = _resolve(parts, call_date)
            except ValueError:  # No such day, or one that can be read two ways.
                continue
            exact = bool(parts.keys() & {"day", "one", "weekday"})
            yield Mention(
                match.start(),
                match.end(),
                day,
                exact,
                exact or bool(parts.keys() & {"month", "holiday"}),
                parts.keys() <= {"day", "weekday"},
            )


def _is_another_word(parts: dict[str, str], before: str) -> bool:
    month = parts.get("month", "")
    doubtful = month == "march" or 0 < len(month) <= 3
    return doubtful and parts.keys() == {"month"} and not _BARE_MONTH_NEEDS.search(before)


def _resolve(parts: dict[str, str], call_date: date) -> date:
    if "count" in parts:
        return call_date + _UNITS[parts["unit"]] * (1 if parts["count"] == "a" else int(parts["count"]))
    if "weekday" in parts:
        return call_date + relativedelta(days=1, weekday=_WEEKDAYS.index(parts["weekday"]))
    if "holiday" in parts:
        parts = parts | dict(zip(("month", "day"), _HOLIDAYS[parts["holiday"]], strict=True))
    if "day" in parts and "month" not in parts:
        day, which = int(parts["day"]), parts.get("which")
        return (call_date + relativedelta(months=int(which == "next" if which else day < call_date.day))).replace(
            day=day
        )
    if "whole_year" in parts:
        return date(int(parts["whole_year"]), 12, 31)
    if "period" in parts:
        months = _PERIOD_MONTHS[parts["period"]]
        to_end = -call_date.month % months + months * (parts.get("which") == "next")
        return call_date + relativedelta(months=to_end, day=31)
    if "one" in parts:
        month, day = sorted((int(parts["one"]), int(parts["other"])))
        if month != day and day <= 12:
            raise ValueError("the day and the month could be either way round")
        return date(int(parts["year"]), month, day)
    if year := parts.get("year"):
        named = {"next year": call_date.year + 1, "this year": call_date.year, "last year": call_date.year - 1}
        return _in_year(parts, named.get(year) or int(year))
    return _next_such_day(parts, call_date)


def _next_such_day(parts: dict[str, str], call_date: date) -> date:
    earliest = call_date - JUST_GONE if "day" in parts else call_date
    if parts.get("which") == "next":
        earliest = call_date + relativedelta(months=1, day=1)
    for year in range(call_date.year - 1, call_date.year + 2):
        try:
            if (day := _in_year(parts, year)) >= earliest:
                return day
        except ValueError:  # February 29th may yet fall in the next year.
            continue
    raise ValueError("no such day")


def _in_year(parts: dict[str, str], year: int) -> date:
    if quarter := parts.get("quarter") or parts.get("nth_quarter"):
        first, last = 3 * int(quarter) - 2, 3 * int(quarter)
    else:
        first = last = _MONTHS.month(parts["month"]) or int(parts["month"])
    if "day" in parts:
        return date(year, first, int(parts["day"]))
    if parts.get("part") in ("start", "beginning"):
        return date(year, first, 1)
    if parts.get("part") in ("mid", "middle"):
        return date(year, (first + last) // 2, 15)
    return date(year, last, 1) + relativedelta(day=31)
