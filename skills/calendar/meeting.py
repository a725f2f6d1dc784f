"""A meeting, as any calendar gives it."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Literal


@dataclass(frozen=True)
class Attendee:
    email: str  # In lower case.
    name: str | None = None
    # `unanswered` is a maybe, or an invitation left alone. Where a calendar keeps no answers, everyone is `yes`.
    answer: Literal["yes", "no", "unanswered"] = "yes"


@dataclass(frozen=True)
class Meeting:
    id: str  # Its series' id and, if that recurs, a slash and the day that it was first set for.
    title: str
    start_us: int
    end_us: int
    attendees: tuple[Attendee, ...]
    is_cancelled: bool = False
    booked_us: int = 0
    changed_us: int = 0
    sequence: int = 0
    replies: int = 0  # How many answers this copy shows. A guest's copy may show only their own.


@dataclass(frozen=True)
class Series:
    """The meetings under one UID: often just one."""

    id: str
    meetings: tuple[Meeting, ...]
    # If so, a booking that is not among the meetings has been called off, as of `sequence` and `changed_us`.
    is_whole: bool = True
    deals: tuple[str, ...] = ()  # Those that the invitation links to.
    sequence: int = 0
    changed_us: int = 0


def series_id(uid: str) -> str:
    """A UID may hold a name, and ids outlive erasure."""
    return f"meeting-{sha256(uid.encode()).hexdigest()[:16]}"
