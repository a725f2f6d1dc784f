"""HubSpot's values are all text. One that cannot be read is None, so that it costs no more than itself."""

from datetime import date, datetime
from hashlib import sha256
from typing import Any
from zoneinfo import ZoneInfo

from ledger.events import canonical
from ledger.intake import YEARS
from ledger.times import from_us, to_us

MERGED = "hs_merged_object_ids"
# Keys start with this and not with the connection's name, so that renaming it repeats nothing.
KEY = "hubspot"

Record = dict[str, Any]
Values = dict[str, str | None]


def is_id(name: str) -> bool:
    return name.isascii() and name.isdecimal() and len(name) < 20


def merged_ids(record: Record) -> list[str]:
    listed = (record["properties"].get(MERGED) or "").split(";")
    return [it for it in map(str.strip, listed) if is_id(it) and it != record["id"]]


def text(value: str | None, most: int = 1_000) -> str | None:
    return (value or "").strip()[:most].strip() or None


def number(value: str | None, most: float = 1e15) -> float | None:
    try:
        found = float(value or "")
    except ValueError:
        return None
    return found if 0 <= found <= most else None


def moment_us(value: str | None) -> int | None:
    """From ISO 8601 or, as in some histories, milliseconds."""
    try:
        moment = from_us(int(value) * 1_000) if value and value.isdecimal() else datetime.fromisoformat(value or "")
    except (ValueError, OverflowError):
        return None
    return to_us(moment) if moment.tzinfo and moment.year in YEARS else None


def day(value: str | None, zone: ZoneInfo) -> str | None:
    if at_us := moment_us(value):
        return from_us(at_us).astimezone(zone).date().isoformat()
    try:
        return date.fromisoformat(value or "").isoformat()
    except ValueError:
        return None


def someone(first: str | None, last: str | None, email: str | None, title: str | None = None) -> dict[str, str]:
    name = " ".join(f"{first or ''} {last or ''}".split())
    return given(name=text(name), email=text((email or "").lower()), title=text(title))


def given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def digest(value: object) -> str:
    return sha256(canonical({"": value}).encode()).hexdigest()[:10]
