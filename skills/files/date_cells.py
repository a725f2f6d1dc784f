"""Dates in a table's cells. `1/2/2026` alone could be either of two days, so a file is read as a whole.

dateutil is not used: it swaps day and month cell by cell, and fills what is missing from today's date.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import Literal

from babel.dates import get_month_names

from ledger.errors import InvalidInput, Problem
from skills.files.cells import BadCell, fold, plain, shown

DateOrder = Literal["dmy", "mdy"]
DateCell = tuple[int, str, str]  # Line, column name, text.

_ORDERS: dict[DateOrder, str] = {"dmy": "day first", "mdy": "month first"}
_CHOOSE = "pass `--date-order dmy` or `--date-order mdy`."
_TIME = re.compile(
    r"(?:T|,? (?:at )?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.? ?m\.?)? ?[a-z]{0,4} ?(?:[+-]\d\d?(?::?\d\d)?)?$",
    re.IGNORECASE,
)
_CLOCK = re.compile(
    r"(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.? ?m\.?)? ?([a-z]*) ?(?:([+-])(\d\d?):?(\d\d)?)?$",
    re.IGNORECASE,
)
_DAY_AND_MINUTE = re.compile(r"([-0-9/.]+) \d\d?:\d\d(?::\d\d)?")  # Several times quicker than searching for _TIME.
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)")
_NAMED_MONTH = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?:(\d\d?)(?:st|nd|rd|th)?[-/. ]*([^\W\d]+)|([^\W\d]+)[-/. ]+(\d\d?)(?:st|nd|rd|th)?)[-/., ]+(\d{4}|\d\d)",
    re.IGNORECASE,
)
_EXCEL_SERIAL = re.compile(r"([2-7]\d{4})(?:[.,](\d+))?")
_EPOCH = re.compile(r"(\d{10})(?:\d{3})?(?:\.0)?")


def settle_order(
    cells: Iterable[DateCell], others: Iterable[DateCell], given: DateOrder | None, file: str
) -> DateOrder:
    """The order of day and month in `cells`. The file's `others` dates are consulted only if those leave it open."""
    proofs, unsettled = _survey(cells)
    if given:
        if proofs and given not in proofs:
            [(order, proof)] = proofs.items()
            raise _refusal(proof, f"is {_ORDERS[order]}, not {_ORDERS[given]}. Pass `--date-order {order}`.", file)
        return given
    if unsettled and not proofs:
        proofs, _ = _survey(others)
    if len(proofs) > 1:
        line, _, text = proofs["mdy"]
        fault = f"is day first, but {shown(text)} on line {line} is month first. Write them all one way, or {_CHOOSE}"
        raise _refusal(proofs["dmy"], fault, file)
    if unsettled and not proofs:
        raise _refusal(unsettled, f"could be day first or month first. No other date settles it, so {_CHOOSE}", file)
    return next(iter(proofs), "dmy")  # With no proof and nothing unsettled, both orders give the same dates.


def read_date(cell: str, order: DateOrder) -> date:
    """The calendar day as written; a time and its zone are dropped."""
    readings = _readings(cell)
    if order in readings:
        return readings[order]
    if readings:
        raise BadCell(cell, f"is not {_ORDERS[order]}, as the file's other dates are. Write it as YYYY-MM-DD.")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell):
        raise BadCell(cell, "is a timestamp that a spreadsheet has rounded. Load the export without saving it again.")
    raise BadCell(cell, "is not a date between 1900 and 2199. Write it as YYYY-MM-DD, or leave the cell empty.")


def read_moment(cell: str, order: DateOrder, zone: tzinfo) -> datetime:
    """To the second. A day alone means its start, and a time with no zone of its own is in `zone`."""
    start, text = datetime.combine(read_date(cell, order), time.min, zone), plain(cell)
    if found := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(found[1]), UTC)
    if found := _EXCEL_SERIAL.fullmatch(text):
        return start + timedelta(seconds=round(float(f"0.{found[2] or 0}") * 86_400))
    if not (found := _CLOCK.search(text)):
        return start
    hours, minutes, seconds, half, name, sign, east_hours, east_minutes = found.groups("")
    try:
        hour = int(hours) % 12 + 12 * (half in "pP") if half and int(hours) <= 12 else int(hours)
        moment = start.replace(hour=hour, minute=int(minutes), second=int(seconds or 0))
        if sign or name.upper() in ("Z", "UTC", "GMT"):
            east = timedelta(hours=int(east_hours or 0), minutes=int(east_minutes or 0))
            return moment.replace(tzinfo=timezone(-east if sign == "-" else east))
    except ValueError:
        raise BadCell(cell, "is not a time of day. Write it as YYYY-MM-DD HH:MM.") from None
    if name and name.upper() != moment.tzname():
        raise BadCell(cell, "names a time zone that is not the workspace's. Give an offset such as -05:00 instead.")
    return moment


def _survey(cells: Iterable[DateCell]) -> tuple[dict[DateOrder, DateCell], DateCell | None]:
    """The first cell that proves each order, and the first that depends on it."""
    proofs: dict[DateOrder, DateCell] = {}
    unsettled = None
    for cell in cells:
        if cell[2][4:5] == "-" and cell[2][:4].isdigit():  # Year first, as HubSpot writes it.
            continue
        readings = _readings(cell[2])
        if len(readings) == 1:
            proofs.setdefault(next(iter(readings)), cell)
        elif readings and not unsettled and readings["dmy"] != readings["mdy"]:
            unsettled = cell
    return proofs, unsettled


def _refusal(cell: DateCell, fault: str, file: str) -> InvalidInput:
    line, column, text = cell
    return InvalidInput([Problem(f"{shown(text)} {fault}", file, line, column)])


def _readings(cell: str) -> Mapping[DateOrder, date]:
    # The time goes first because times seldom repeat, while a file's days are few enough to cache.
    if len(cell) > 60:
        return {}
    common = _DAY_AND_MINUTE.fullmatch(cell)
    return _day_readings(common[1] if common else _TIME.sub("", plain(cell)).strip())


@lru_cache(maxsize=16_384)
def _day_readings(text: str) -> Mapping[DateOrder, date]:
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = found.groups()
        both: dict[DateOrder, date | None] = {"dmy": _day(year, second, first), "mdy": _day(year, first, second)}
        return {order: day for order, day in both.items() if day}
    day = _certain_day(text)
    return dict.fromkeys(_ORDERS, day) if day else {}


def _certain_day(text: str) -> date | None:
    if found := _YEAR_FIRST.fullmatch(text):
        return _day(*filter(None, found.groups()))
    if found := _NAMED_MONTH.fullmatch(text):
        return _day(found[5], _months().get(fold(found[2] or found[3]), 0), found[1] or found[4])
    if found := _EXCEL_SERIAL.fullmatch(text):
        return date(1899, 12, 30) + timedelta(days=int(found[1]))
    if (found := _EPOCH.fullmatch(text)) and int(found[1]) < 5_000_000_000:
        return date(1970, 1, 1) + timedelta(seconds=int(found[1]))
    return None


def _day(year: str, month: str | int, day: str) -> date | None:
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900  # The pivot that POSIX gives.
    with suppress(ValueError):
        if 1900 <= century + int(year) < 2200:
            return date(century + int(year), int(month), int(day))
    return None


@cache
def _months() -> dict[str, int]:
    widths: tuple[Literal["wide", "abbreviated"], ...] = ("wide", "abbreviated")
    return {
        fold(name): number
        for locale in ("es", "fr", "de", "pt", "en_GB", "en")
        for width in widths
        for number, name in get_month_names(width, locale=locale).items()
    }
