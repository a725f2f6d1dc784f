"""The events that one meeting gives a deal. Each change is a new revision, which supersedes all that the last gave."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from ledger.events import Entry
from ledger.record.persons import one_each
from ledger.times import DAY_US, iso, parse_us
from predicates.shapes import SignShape
from skills.calendar.meeting import Attendee, Meeting, Series

# A series set up years ago did not book next week's meeting then.
_BOOKED_AT_MOST_US = 180 * DAY_US
_DROPPED_AFTER_US = 7 * DAY_US
_MAX_PEOPLE = 1_000
_FINDING = re.compile(r"(meeting-[^.]+)\.\d+:\w+:(\w+:\w+)")
_WORD = re.compile(r"[^\W_]+")


class Origin(NamedTuple):
    source: str
    is_current: bool  # A feed shows the calendar as it is now, where a file may be of any age.


@dataclass(frozen=True)
class OnDeal:
    """A deal's events, as a meeting needs them."""

    id: str
    entries: Sequence[Entry]

    @cached_property
    def editions(self) -> dict[str, list[Entry]]:
        """For each meeting, its booking or cancellation in every revision, the latest last."""
        found: dict[str, list[Entry]] = {}
        for entry in sorted(self.entries, key=lambda it: it.data.get("revision", 0)):
            if entry.data.get("kind") in ("booking", "cancellation") and "document" in entry.data:
                found.setdefault(entry.data["document"], []).append(entry)
        return found

    @cached_property
    def keys(self) -> set[str]:
        return {entry.key for entry in self.entries}

    @cached_property
    def deciders(self) -> list[str]:
        retracted = {entry.data.get("retracts") for entry in self.entries}
        return [
            data["speaker"]
            for _, key, _, data, _ in self.entries
            if (data.get("field"), data.get("value"), data.get("side")) == ("decision.rolesPresent", "decider", "buyer")
            and "speaker" in data
            and not data.get("unsure")
            and key not in retracted
        ]

    @cached_property
    def answers(self) -> dict[tuple[str, str], str]:
        """By meeting and sign. They hold for its later revisions too."""
        found = ((_FINDING.fullmatch(it.data.get("answers", "")), it) for it in sorted(self.entries))
        return {(key[1], key[2]): it.data["choice"] for key, it in found if key}

    def passed_us(self, gate: str) -> int | None:
        return max(
            (it.at_us for it in self.entries if it.type == "handoff" and it.data["gate_id"] == gate), default=None
        )


def meeting_events(
    meeting: Meeting, buyers: Sequence[Attendee], deal: OnDeal, origin: Origin, signs: Sequence[SignShape], now_us: int
) -> list[dict[str, Any]]:
    """Those that the deal already has are among them. An older copy of the invitation gives none."""
    editions, guests = deal.editions.get(meeting.id, []), sorted((it.email, it.answer) for it in buyers)
    said = (meeting.sequence, meeting.start_us, meeting.is_cancelled, meeting.title, guests)
    digest = sha256(repr(said).encode()).hexdigest()[:8]
    revision, at_us = 0, max(meeting.booked_us or meeting.start_us, meeting.start_us - _BOOKED_AT_MOST_US)
    if editions:
        last = editions[-1]
        revision, at_us = last.data.get("revision", 0), max(meeting.changed_us, last.at_us)
        if f":{digest}:" not in last.key:
            if not _supersedes(meeting, last, origin, was_seen=any(f":{digest}:" in it.key for it in editions)):
                return []
            revision += 1
    coming = [it for it in buyers if it.answer != "no"][:_MAX_PEOPLE]
    is_off = meeting.is_cancelled or (bool(buyers) and not coming)
    prefix = f"{meeting.id}.{revision}:{digest}"
    shared = {"deal": deal.id, "source": origin.source, "document": meeting.id, "revision": revision}
    about = {"type": "activity", "scheduled_for": iso(meeting.start_us), "title": meeting.title or None}
    booked = {"at": iso(min(at_us, meeting.start_us, now_us))}
    edition_said = {"sequence": meeting.sequence, "changed": iso(meeting.changed_us), "replies": meeting.replies}
    kind = "cancellation" if is_off else "booking"
    found = [about | booked | edition_said | _people(coming) | {"key": f"{prefix}:0", "kind": kind}]
    if not is_off:
        found += [it | booked for it in _shown(meeting, "booked", coming, deal, signs, prefix)]
    present = [it for it in coming if it.answer == "yes"]
    if not is_off and present and meeting.end_us <= now_us:
        held = {"at": iso(meeting.start_us)}
        found.append(about | held | _people(present) | {"key": f"{prefix}:1", "kind": "meeting"})
        found += [it | held for it in _shown(meeting, "held", present, deal, signs, prefix)]
    return [shared | event for event in found]


def called_off(series: Series, deal: OnDeal, source: str, now_us: int) -> Iterator[dict[str, Any]]:
    """Bookings that a series no longer has. A calendar drops old meetings too, so those stand."""
    kept = {meeting.id for meeting in series.meetings}
    for document, editions in deal.editions.items() if series.is_whole else ():
        last = editions[-1]
        if document.partition("/")[0] != series.id or document in kept or last.data["kind"] != "booking":
            continue
        has_left = not (series.sequence or series.changed_us or series.meetings)  # A feed, without a word.
        edition = (_edition(last)[0], now_us) if has_left else (series.sequence, series.changed_us)
        is_believed = has_left or edition >= _edition(last)
        was_held = f"{last.key.removesuffix(':0')}:1" in deal.keys
        if is_believed and not was_held and parse_us(last.data["scheduled_for"]) > now_us - _DROPPED_AFTER_US:
            revision, (sequence, changed_us) = last.data["revision"] + 1, max(edition, _edition(last))
            yield {
                **{name: last.data[name] for name in ("type", "document", "scheduled_for")},
                "deal": deal.id,
                "source": source,
                "key": f"{document}.{revision}:{'left' if has_left else 'gone'}",
                "kind": "cancellation",
                "revision": revision,
                "sequence": sequence,
                "changed": iso(changed_us),
                "at": iso(max(last.at_us, min(series.changed_us or now_us, now_us))),
            }


def _supersedes(meeting: Meeting, last: Entry, origin: Origin, was_seen: bool) -> bool:
    edition, data = (meeting.sequence, meeting.changed_us), last.data
    if meeting.sequence == _edition(last)[0]:
        if last.key.endswith(":left") and origin.is_current:
            return True
        # Two people's copies have stamps of their own. The one that shows more of the answers knows better.
        is_copy = data["source"] != origin.source and parse_us(data["scheduled_for"]) == meeting.start_us
        if is_copy and not meeting.is_cancelled and meeting.replies != data.get("replies", meeting.replies):
            return bool(data["kind"] == "booking" and meeting.replies > data["replies"])
    return edition > _edition(last) or (edition == _edition(last) and (last.key.endswith(":gone") or not was_seen))


def _edition(entry: Entry) -> tuple[int, int]:
    return entry.data.get("sequence", 0), parse_us(entry.data["changed"]) if "changed" in entry.data else 0


def _people(attendees: Sequence[Attendee]) -> dict[str, Any]:
    return {"people": [(it.name or it.email)[:1_000] for it in attendees], "addresses": [it.email for it in attendees]}


def _shown(
    meeting: Meeting, when: str, buyers: Sequence[Attendee], deal: OnDeal, signs: Sequence[SignShape], prefix: str
) -> Iterator[dict[str, Any]]:
    def evidence(field: str, **more: Any) -> dict[str, Any]:
        key = f"{prefix}:{when}:{field.rpartition('.')[2]}"
        return {"type": "evidence", "key": key, "field": field, "value": True, "quote": meeting.title or None, **more}

    title, names = _plain(meeting.title), _people(buyers)["people"]
    for sign in signs:
        says = any(_plain(it) in title for it in sign.words) and not any(_plain(it) in title for it in sign.unless)
        answer = deal.answers.get((meeting.id, f"{when}:{sign.field.rpartition('.')[2]}"))
        if sign.when == when and says and answer != "no":
            passed_us = deal.passed_us(sign.after_gate) if sign.after_gate else 0
            is_sure = answer == "yes" or (sign.sure and passed_us is not None and passed_us <= meeting.start_us)
            # Once a person confirms it, it is what the buyer did in that meeting.
            theirs = {"side": "buyer", "speaker": names[0]} if not sign.sure and when == "held" else {}
            yield evidence(sign.field, unsure=not is_sure or None, **theirs)
    if when == "held" and deal.deciders:
        person = one_each([*names, *deal.deciders])
        if {person[name] for name in names} & {person[name] for name in deal.deciders}:
            yield evidence("decision.deciderMeetingHeld")


def _plain(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.casefold()))} "
