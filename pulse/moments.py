"""Times as people give them in an option or a query."""

from contextlib import suppress
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from ledger.errors import InvalidInput, Problem
from ledger.intake import YEARS
from ledger.times import to_us


def parse_moment(text: str, zone: ZoneInfo, option: str, end_of_day: bool = False) -> int:
    for read in (date.fromisoformat, datetime.fromisoformat):
        with suppress(ValueError):
            if (given := read(text.strip())).year not in YEARS:
                message = f"the year {given.year} is not from {YEARS[0]} to {YEARS[-1]}."
                raise InvalidInput([Problem(message, field=option)])
            return moment_us(given, zone, end_of_day)
    advice = "Write it as 2027-01-04, 2027-01-04T09:30 or 2027-01-04T09:30:00Z."
    raise InvalidInput([Problem(f"{text[:80]!r} is not a time. {advice}", field=option)])


def moment_us(given: date | datetime, zone: ZoneInfo, end_of_day: bool = False) -> int:
    """With no zone of its own, it is in the workspace's."""
    moment = given if isinstance(given, datetime) else datetime.combine(given, time.max if end_of_day else time.min)
    return to_us(moment if moment.tzinfo else moment.replace(tzinfo=zone))
