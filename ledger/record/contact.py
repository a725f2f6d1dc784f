"""Who on the buyer's side has been heard or met, and when."""

from collections import deque
from typing import Any, TypedDict

from ledger.events import Entry
from ledger.record.params import RecordParams
from ledger.record.persons import one_each
from ledger.times import DAY_US, parse_us

RECENT_CALLS = 50
# An envelope only moves on, whatever order its news comes in.
ENVELOPE_STATES = ("sent", "opened", "declined", "voided", "completed")


class ContactSummary(TypedDict):
    people_us: list[int]  # When each buyer was last heard or met.
    lapsed: int
    last_buyer_us: int | None
    unanswered_mails: int
    bookings_us: list[int]  # When its meetings are set for, but for those that are surely over.
    calls: int
    recent_calls_us: list[int]
    topics: list[str]
    broken_silence_from_us: int | None  # The start of the last long silence that the buyer ended.
    known_as: list[str]  # The buyers' names and addresses.
    holds: list[str]  # The ids of its calls, series of meetings and envelopes.
    envelopes: dict[str, str]
    envelopes_since_us: dict[str, int]  # When each was first heard of.


class Contact:
    """Sees activity, and evidence from the buyer's side."""

    def __init__(self, params: RecordParams) -> None:
        self._params = params
        self._people_us: dict[str, int] = {}
        self._attended: dict[str, set[int]] = {}  # The numbers of the meetings.
        self._meetings = 0
        self._meeting_us, self._meeting_sources = 0, set[str]()
        self._calls = 0
        self._recent_calls_us: deque[int] = deque(maxlen=RECENT_CALLS)
        self._topics: set[str] = set()
        self._last_buyer_us: int | None = None
        self._unanswered_mails = 0
        self._bookings_us: set[int] = set()
        self._broken_silence_from_us: int | None = None
        self._known_as: set[str] = set()
        self._holds: set[str] = set()
        self._envelopes: dict[str, str] = {}
        self._envelopes_since_us: dict[str, int] = {}

    def step(self, entry: Entry) -> None:
        data = entry.data
        if entry.type == "evidence":
            self._heard(entry.at_us, [data["speaker"]] if "speaker" in data else [])
            return
        self._topics.update(topic.casefold() for topic in data.get("topics", ()))
        self._known_as.update(data.get("people", ()), data.get("addresses", ()))
        if "document" in data:
            self._holds.add(data["document"].partition("/")[0])
        if (kind := data["kind"]) == "booking":
            self._bookings_us.add(parse_us(data["scheduled_for"]))
        elif kind == "signature":
            self._envelopes_since_us.setdefault(data["document"], entry.at_us)
            known = self._envelopes.get(data["document"], data["state"])
            self._envelopes[data["document"]] = max(known, data["state"], key=ENVELOPE_STATES.index)
        elif kind == "email" and data["side"] == "seller":
            self._unanswered_mails += 1
        elif kind != "cancellation":
            self._heard(entry.at_us, data.get("people", ()))
        if kind == "meeting" and data.get("people"):
            self._met(entry.at_us, data)
        if is_call(entry):
            self._calls += 1
            self._recent_calls_us.append(entry.at_us)

    def _met(self, at_us: int, data: dict[str, Any]) -> None:
        """The calendar, the recorder and the CRM each report one meeting, and a transcript may have only its day."""
        if data["source"] in self._meeting_sources or at_us - self._meeting_us >= DAY_US:
            self._meetings += 1
            self._meeting_us, self._meeting_sources = at_us, set()
        self._meeting_sources.add(data["source"])
        for person in data["people"]:
            self._attended.setdefault(person, set()).add(self._meetings)

    def _heard(self, at_us: int, people: list[str]) -> None:
        last_us = self._last_buyer_us
        if last_us is not None and at_us - last_us >= self._params.revival_after_days * DAY_US:
            self._broken_silence_from_us = last_us
        self._last_buyer_us, self._unanswered_mails = at_us, 0
        for person in people:
            self._people_us[person] = at_us

    @property
    def summary(self) -> ContactSummary:
        regular, missed = self._params.regular_after_meetings, self._params.lapsed_after_meetings
        heard_us: dict[str, int] = {}
        attended: dict[str, set[int]] = {}
        for name, person in one_each(self._people_us).items():
            heard_us[person] = max(heard_us.get(person, 0), self._people_us[name])
            attended.setdefault(person, set()).update(self._attended.get(name, ()))
        return {
            "people_us": sorted(heard_us.values()),
            "lapsed": sum(len(it) >= regular and self._meetings - max(it) >= missed for it in attended.values()),
            "last_buyer_us": self._last_buyer_us,
            "unanswered_mails": self._unanswered_mails,
            "bookings_us": sorted(it for it in self._bookings_us if it >= (self._last_buyer_us or 0)),
            "calls": self._calls,
            "recent_calls_us": list(self._recent_calls_us),
            "topics": sorted(self._topics),
            "broken_silence_from_us": self._broken_silence_from_us,
            "known_as": sorted(self._known_as),
            "holds": sorted(self._holds),
            "envelopes": dict(self._envelopes),
            "envelopes_since_us": dict(self._envelopes_since_us),
        }


def is_with_buyer(activity: Entry) -> bool:
    """Whether it is a meeting with the buyer, held or booked."""
    return activity.data["kind"] == "booking" or (
        activity.data["kind"] == "meeting" and bool(activity.data.get("people"))
    )


def is_call(entry: Entry) -> bool:
    """A meeting with a transcript, as against one that only a calendar tells of."""
    data = entry.data
    return entry.type == "activity" and data["kind"] == "meeting" and "document" in data and "scheduled_for" not in data
