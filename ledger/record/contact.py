"""Who on the buyer's side has been heard or met, and when."""

import unicodedata
from collections import deque
from typing import TypedDict

from ledger.events import Entry
from ledger.record.params import RecordParams
from ledger.times import DAY_US, parse_us

RECENT_CALLS = 50


class ContactSummary(TypedDict):
    people_us: list[int]  # When each buyer was last heard or met.
    lapsed: int
    last_buyer_us: int | None
    unanswered_mails: int
    next_meeting_us: int | None
    calls: int
    recent_calls_us: list[int]
    topics: list[str]
    broken_silence_from_us: int | None  # The start of the last long silence that the buyer ended.


class Contact:
    """Sees activity, and evidence from the buyer's side."""

    def __init__(self, params: RecordParams) -> None:
        self._params = params
        self._people_us: dict[str, int] = {}
        self._attended: dict[str, tuple[int, int]] = {}  # Meetings attended, and the number of the last one.
        self._meetings = 0
        self._calls = 0
        self._recent_calls_us: deque[int] = deque(maxlen=RECENT_CALLS)
        self._topics: set[str] = set()
        self._last_buyer_us: int | None = None
        self._unanswered_mails = 0
        self._next_meeting_us: int | None = None
        self._broken_silence_from_us: int | None = None

    def step(self, entry: Entry) -> None:
        data = entry.data
        if entry.type == "evidence":
            self._heard(entry.at_us, [data["speaker"]] if "speaker" in data else [])
            return
        self._topics.update(topic.casefold() for topic in data.get("topics", ()))
        if data["kind"] == "booking":
            self._next_meeting_us = max(self._next_meeting_us or 0, parse_us(data["scheduled_for"]))
        elif data["kind"] == "email" and data["side"] == "seller":
            self._unanswered_mails += 1
        else:
            self._heard(entry.at_us, data.get("people", ()))
        if data["kind"] == "meeting" and data.get("people"):
            self._meetings += 1
            for person in set(map(person_id, data["people"])):
                self._attended[person] = (self._attended.get(person, (0, 0))[0] + 1, self._meetings)
        if data["kind"] == "meeting" and "document" in data:
            self._calls += 1
            self._recent_calls_us.append(entry.at_us)

    def _heard(self, at_us: int, people: list[str]) -> None:
        last_us = self._last_buyer_us
        if last_us is not None and at_us - last_us >= self._params.revival_after_days * DAY_US:
            self._broken_silence_from_us = last_us
        self._last_buyer_us, self._unanswered_mails = at_us, 0
        for person in people:
            self._people_us[person_id(person)] = at_us

    @property
    def summary(self) -> ContactSummary:
        regular, missed = self._params.regular_after_meetings, self._params.lapsed_after_meetings
        return {
            "people_us": list(self._people_us.values()),
            "lapsed": sum(
                times >= regular and self._meetings - last >= missed for times, last in self._attended.values()
            ),
            "last_buyer_us": self._last_buyer_us,
            "unanswered_mails": self._unanswered_mails,
            "next_meeting_us": self._next_meeting_us,
            "calls": self._calls,
            "recent_calls_us": list(self._recent_calls_us),
            "topics": sorted(self._topics),
            "broken_silence_from_us": self._broken_silence_from_us,
        }


def is_with_buyer(activity: Entry) -> bool:
    """Whether it is a meeting with the buyer, held or booked."""
    return activity.data["kind"] == "booking" or (
        activity.data["kind"] == "meeting" and bool(activity.data.get("people"))
    )


def person_id(name: str) -> str:
    """The same however the name is cased or spaced, and whichever way its accents are encoded."""
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).split())
