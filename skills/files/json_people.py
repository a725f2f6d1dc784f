"""The people of a call in JSON: Grain's participants, Gong's parties, Fireflies' attendees, and the like."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from skills.files.json_fields import Fields, fields_of, first_text, objects_in, text_of
from skills.files.json_turns import ID_KEYS, NAME_KEYS
from skills.files.participants import Participant, Side, email_in, listed_in, side_of

_LISTS = ("parties", "meetingattendees", "attendees", "participants", "calendarinvitees", "speakers")
_SIDE_KEYS = ("scope", "affiliation", "side", "speakertype", "speakerrole", "role", "speaker")
_SIDE_IN_ID = re.compile(r"(?:speaker[_-])?(internal|external)(?:[_-]?\d+)?", re.I)


class Roster:
    """Gives each turn its speaker, and learns from the turns what the lists leave out."""

    def __init__(self, holders: Sequence[Fields]) -> None:
        self._by_id: dict[str, Participant] = {}
        self._listed: list[Participant] = []
        self._absent: set[Participant] = set()
        self._speakers: dict[str, Participant] = {}
        self._labels: dict[tuple[str, Participant], str] = {}
        self._heard: set[Participant] = set()
        joined = {first_text(it, "name") for holder in holders for it in objects_in(holder.get("meetingattendance"))}
        for key, entry, person in _entries(holders):
            # A party of Gong's has an `id` too, which no turn refers to.
            if id_ := text_of(entry.get("speakerid", entry.get("participantid", entry.get("id")))):
                self._by_id.setdefault(id_, person)
            if key != "speakers" or person.email or person.side:
                self._listed.append(person)
            # Fireflies lists who joined by name alone, so an invitee with no name may be any of them.
            never_joined = (
                key == "meetingattendees" and joined and person.name not in joined and person.name != person.email
            )
            if never_joined or _is_absent(entry):
                self._absent.add(person)

    def speaker_of(self, turn: Fields) -> str:
        inner = next((fields_of(turn[key]) for key in NAME_KEYS if isinstance(turn.get(key), dict)), {})
        name = first_text(turn, *NAME_KEYS) or first_text(inner, *NAME_KEYS, "email")
        id_ = first_text(turn, *ID_KEYS) or first_text(inner, "id")
        known = self._by_id.get(id_ or name)
        if known and (not name or name in self._by_id):
            name = known.name
        name = name or id_ or first_text(turn, "role")
        if not name:
            return ""
        if known:
            self._heard.add(known)
        about = {**turn, **inner}
        person = known or Participant(name)
        person = replace(person, email=person.email or _email(about), side=person.side or _side(about, id_ or name))
        return self._label(f"Speaker {name}" if name.isdecimal() else name, person)

    def participants(self) -> list[Participant]:
        people = [replace(it, name=name) for name, it in self._speakers.items() if it.email or it.side]
        gone = self._absent | self._heard
        emails = {it.email for it in [*people, *self._absent]}
        names = {it.name for it in people}
        for person in self._listed:
            if person not in gone and (person.email not in emails if person.email else person.name not in names):
                people.append(person)
                emails.add(person.email)
                names.add(person.name)
        return people

    def _label(self, name: str, person: Participant) -> str:
        """Two people with one name stay two, or a seller's words could pass for a buyer's."""
        if (name, person) not in self._labels:
            label, known = name, self._speakers.get(name, person)
            if _differ(known.side, person.side) or _differ(known.email, person.email):
                label, known = f"{name} #{len(self._speakers) + 1}", person
            self._speakers[label] = replace(known, email=known.email or person.email, side=known.side or person.side)
            self._labels[name, person] = label
        return self._labels[name, person]


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and one != other)


def _entries(holders: Sequence[Fields]) -> Iterator[tuple[str, Fields, Participant]]:
    for key in _LISTS:
        for listed in (holder[key] for holder in holders if key in holder):
            if isinstance(listed, dict):  # Names by id.
                listed = [{"id": id_, **(fields_of(it) or {"name": it})} for id_, it in listed.items()]
            for item in listed if isinstance(listed, list) else [listed]:
                entry = fields_of(item)
                email = _email(entry)
                name = first_text(entry, "name", "displayname", "fullname") or email or first_text(entry, *ID_KEYS)
                if name:
                    yield key, entry, Participant(name, email, _side(entry, ""))
                yield from ((key, entry, person) for person in listed_in([f"Attendees: {text_of(item)}"]))


def _email(fields: Fields) -> str | None:
    return email_in(first_text(fields, "email", "emailaddress", "speakeremail", "matchedcalendarinviteeemail")[:400])


def _side(fields: Fields, id_: str) -> Side | None:
    roles = [text_of(fields[key])[:100] for key in _SIDE_KEYS if key in fields]
    if isinstance(is_external := fields.get("isexternal"), bool):
        roles.append("external" if is_external else "internal")
    if marked := _SIDE_IN_ID.fullmatch(id_):
        roles.append(marked[1])
    return next(filter(None, map(side_of, roles)), None)


def _is_absent(entry: Fields) -> bool:
    only_invited = entry.get("methods") == ["Invitee"] and not entry.get("speakerid")
    return only_invited or any(entry.get(key) is False for key in ("confirmedattendee", "attended"))
