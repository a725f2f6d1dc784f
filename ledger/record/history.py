"""One deal's events, arranged so that what is derived depends on the set of them and not on their arrival."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Container, Iterable
from typing import Any

from ledger.events import Entry
from ledger.record.claims import Claims, Figures, Items, OneValue, Signals, from_buyer, has_source, is_present
from ledger.record.commerce import INVOICES, QUOTE, READINGS, SUMMARIES
from ledger.record.contact import Contact, is_with_buyer
from ledger.record.course import COURSE_TYPES, NOT_BEGUN, course_of
from ledger.record.crm import Crm
from ledger.record.deadlines import Deadlines
from ledger.record.params import Basis
from ledger.record.schema import DEADLINE, EXISTS, FIELDS
from ledger.record.withdrawals import Withdrawals
from ledger.times import parse_us

# Events are filed on tracks: one for each field, and these.
CRM, CONTACT, COURSE, WAIVERS, SNOOZES = "crm", "contact", "course", "waivers", "snoozes"
MEETINGS = "meetings"  # Apart from CONTACT, which nearly every event moves, so that a gate can watch it cheaply.
DISPUTED = "disputed"  # The fields of which something has been.
UNCONFIRMED = "unconfirmed"  # Findings that wait for a person, and the confirmations of them.
_TRACK_OF = {"deal": CRM, "activity": CONTACT, "waiver": WAIVERS, "snooze": SNOOZES}
_TRACK_OF |= {"quote": QUOTE, "approval": QUOTE, "invoice": INVOICES, "reading": READINGS}
_ASKED_WITH = ("field", "value", "quote", "speaker")
_FOLDS: dict[str, type[Claims]] = {"list": Items, "figure": Figures}
# Parts that are not a track's own summary.
VALUES, SLIPS, ATTRIBUTED = "values:", "slips", "attributed:"
_DEPENDENT = {field: (field, VALUES + field, ATTRIBUTED + field) for field in FIELDS}
_DEPENDENT[DEADLINE] += (SLIPS,)  # type: ignore[assignment]


class Track:
    """Sorted events, folded lazily: an event that arrives in order costs one step, and only once someone asks."""

    __slots__ = ("entries", "fold", "folded")

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.fold: Any = None
        self.folded = 0


class History(dict[str, Any]):
    """Maps the name of a part to its clock-free summary, worked out on first use. Parts are plain JSON."""

    def __init__(self, basis: Basis, entries: Iterable[Entry] = (), leaving_out: Container[str] = ()) -> None:
        """Events in `leaving_out` never count, though they still supersede others and can be disputed."""
        self.basis = basis
        self.tracks: dict[str, Track] = defaultdict(Track)
        self._withdrawals = Withdrawals()
        self.evidence = self._withdrawals.evidence
        self.disputes = self._withdrawals.disputes
        self.withdrawn = self._withdrawals.out
        self.first_us: int | None = None
        self.last_us = 0
        self._leaving_out = leaving_out
        for entry in sorted(entries):
            self.add(entry)

    def add(self, entry: Entry) -> list[str]:
        """Returns the tracks whose summary may have changed."""
        if entry.type != "evidence" and entry.type not in _TRACK_OF:
            if entry.type not in COURSE_TYPES:
                return []
            self._file(COURSE, entry)  # It is no news of the deal, so it moves neither `first_us` nor `last_us`.
            return [COURSE]
        if entry.at_us > self.last_us:
            self.last_us = entry.at_us
        if self.first_us is None or entry.at_us < self.first_us:
            self.first_us = entry.at_us
        names = []
        for other in self._withdrawals.add(entry):
            if other.key not in self._leaving_out:
                for name in _tracks_of(other):
                    self._reconsider(name, other)
                    names.append(name)
        if "retracts" not in entry.data and entry.key not in self._leaving_out:
            for name in _tracks_of(entry):
                self._file(name, entry)
                names.append(name)
        if entry.type == "reading":
            names += [name for found in self.basis.evidence_in(entry) for name in self.add(found)]
        return names

    def is_live(self, entry: Entry) -> bool:
        return entry.key not in self.withdrawn

    def fold(self, name: str) -> Any:
        track = self.tracks[name]
        if track.fold is None:
            track.fold, track.folded = self._start(name), 0
        for entry in track.entries[track.folded :]:
            if self.is_live(entry):
                track.fold.step(entry)
        track.folded = len(track.entries)
        return track.fold

    def snapshot(self) -> dict[str, Any]:
        """Every part that holds something."""
        names = [part for track in list(self.tracks) for part in _DEPENDENT.get(track, (track,))]
        return {name: self[name] for name in sorted({CRM, CONTACT, COURSE, DISPUTED, *names}) if self[name]}

    def __missing__(self, name: str) -> Any:
        if name == DISPUTED:  # No track stands behind it, so it is not kept.
            return sorted({self.evidence[key].data["field"] for key in self.disputes if key in self.evidence})
        part = self[name] = self._summarise(name)
        return part

    def _summarise(self, name: str) -> Any:
        if name in FIELDS:
            return self.fold(name).known() if name in self.tracks else None
        if name in (CRM, CONTACT):
            return self.fold(name).summary
        if name == COURSE:
            return course_of(self.tracks[name].entries) if name in self.tracks else NOT_BEGUN
        if name == MEETINGS:
            return name in self.tracks and any(map(self.is_live, self.tracks[name].entries))
        if name == UNCONFIRMED:
            return self._unconfirmed() if name in self.tracks else []
        if name in SUMMARIES:
            return SUMMARIES[name]([*filter(self.is_live, self.tracks[name].entries)]) if name in self.tracks else None
        if name == SLIPS:
            return self.fold(DEADLINE).slips() if self[DEADLINE] else None
        if name.startswith((VALUES, ATTRIBUTED)):
            field = name.partition(":")[2]
            if not self[field]:
                return None
            claims: Claims = self.fold(field)
            if name.startswith(VALUES):
                return claims.values()
            return all(any(from_buyer(it) and "speaker" in it.data for it in fact) for fact in claims.facts.values())
        found = [entry.data for entry in self.tracks[name].entries] if name in self.tracks else []
        if name == WAIVERS:
            return {f"{data['gate_id']} {data['clause']}": f"{data['by']}: {data['reason']}" for data in found}
        return {data["flag"]: parse_us(data["until"]) for data in found}

    def _unconfirmed(self) -> list[dict[str, Any]]:
        entries = self.tracks[UNCONFIRMED].entries
        answered = {entry.data.get("finding") for entry in entries}
        return [
            {"key": entry.key, "at_us": entry.at_us} | {it: entry.data[it] for it in _ASKED_WITH if it in entry.data}
            for entry in entries
            if "finding" not in entry.data and entry.key not in answered and self.is_live(entry)
        ]

    def _start(self, name: str) -> Claims | Crm | Contact:
        if name == DEADLINE:
            return Deadlines(FIELDS[name], self.basis.params.deadline_lapses_after_days)
        if name in FIELDS and FIELDS[name].telemetry:
            return Signals(FIELDS[name])
        if name in FIELDS:
            return _FOLDS.get(FIELDS[name].kind, OneValue)(FIELDS[name])
        return Crm(self.basis.stages) if name == CRM else Contact(self.basis.params)

    def _file(self, name: str, entry: Entry) -> None:
        track = self.tracks[name]
        entries = track.entries
        if not entries or entries[-1] < entry:
            entries.append(entry)
        else:
            place = bisect(entries, entry)
            entries.insert(place, entry)
            if place < track.folded:
                if not self.is_live(entry):
                    track.folded += 1
                elif isinstance(track.fold, Items) and track.fold.takes_late(entry):
                    track.fold.step(entry)
                    track.folded += 1
                else:
                    track.fold, track.folded = None, 0
        self._forget(name)

    def _reconsider(self, name: str, entry: Entry) -> None:
        """After an event on this track has been taken out, or put back."""
        track = self.tracks[name]
        if track.folded and entry <= track.entries[track.folded - 1]:
            can_drop = isinstance(track.fold, Claims) and not self.is_live(entry)
            if not (can_drop and track.fold.drop(entry)):
                track.fold, track.folded = None, 0
        self._forget(name)

    def _forget(self, track: str) -> None:
        if track in self:
            for part in _DEPENDENT.get(track, (track,)):
                self.pop(part, None)


def _tracks_of(entry: Entry) -> list[str]:
    if entry.type == "activity" and is_with_buyer(entry):
        return [CONTACT, MEETINGS]
    if entry.type != "evidence":
        return [_TRACK_OF[entry.type]]
    field = entry.data["field"]
    # A date implies that the event exists; having no date does not deny that it does.
    names = [EXISTS, DEADLINE] if field == EXISTS or (field == DEADLINE and is_present(entry)) else [field]
    if awaits_confirmation(entry):
        names = [UNCONFIRMED]
    elif "finding" in entry.data:
        names.append(UNCONFIRMED)
    if from_buyer(entry):
        names.append(CONTACT)
    return names


def awaits_confirmation(entry: Entry) -> bool:
    """Words misheard on a call must not accept a proposal or sign a contract."""
    data = entry.data
    if data.get("unsure"):
        return True
    if not data["field"].startswith("commercial.") or data.get("confirms"):
        return False
    return has_source(entry, "transcript") or ("document" in data and "model_version" in data)
