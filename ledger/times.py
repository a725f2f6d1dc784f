"""Moments are whole microseconds since 1970 UTC: they sort, subtract and store the same everywhere."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

HOUR_US = 3_600_000_000
DAY_US = 24 * HOUR_US
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)


def to_us(moment: datetime) -> int:
    return (moment - _EPOCH) // _TICK


def from_us(at_us: int) -> datetime:
    return _EPOCH + at_us * _TICK


def day_of(at_us: int, zone: tzinfo) -> date:
    return from_us(at_us).astimezone(zone).date()


def midnight_us(at_us: int, zone: tzinfo, days_on: int) -> int:
    """When the day begins that is so many days after this moment's."""
    return to_us(datetime.combine(day_of(at_us, zone) + timedelta(days_on), time.min, zone))


def iso(at_us: int) -> str:
    return from_us(at_us).isoformat().replace("+00:00", "Z")


def parse_us(text: str) -> int:
    return to_us(datetime.fromisoformat(text))


def now_us() -> int:
    return to_us(datetime.now(UTC))
