"""One deal's events, arranged so that what is derived depends on the set of them and not on their arrival."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ledger.events import Entry
from ledger.record.claims import Claims, Figures, Items, OneValue, from_buyer, is_present
from ledger.record.contact import Contact, is_with_buyer
from ledger.record.crm import Crm
from ledger.record.deadlines import Deadlines
from ledger.record.params import Basis
from ledger.record.schema import DEADLINE, EXISTS, FIELDS
from ledger.times import parse_us

# Events are filed on tracks: one for each field, and these.
CRM, CONTACT, HANDOFFS, WAIVERS, SNOOZES = "crm", "contact", "handoffs", "waivers", "snoozes"
MEETINGS = "meetings"  # Apart from CONTACT, which nearly every event moves, so that a gate can watch it cheaply.
_TRACK_OF = {"deal": CRM, "activity": CONTACT, "handoff": HANDOFFS, "waiver": WAIVERS, "snooze": SNOOZES}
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

    def __init__(self, basis: Basis, entries: Iterable[Entry] = ()) -> None:
        self.basis = basis
        self.tracks: dict[str, Track] = defaultdict(Track)
        self.evidence: dict[str, Entry] = {}
        self.disputes: dict[str, list[Entry]] = {}  # By the key that they retract.
        self.first_us: int | None = None
        self.last_us = 0
        self._disputed_in: dict[tuple[str, str], list[Entry]] = {}  # By document and field.
        self._revisions: dict[str, int] = {}
        for entry in sorted(entries):
            self.add(entry)

    def add(self, entry: Entry) -> list[str]:
        """Returns the tracks whose summary may have changed."""
        data = entry.data
        if entry.type != "evidence" and entry.type not in _TRACK_OF:
            return []
        if entry.at_us > self.last_us:
            self.last_us = entry.at_us
        if self.first_us is None or entry.at_us < self.first_us:
            self.first_us = entry.at_us
        if "retracts" in data:
            self.disputes.setdefault(data["retracts"], []).append(entry)
            target = self.evidence.get(data["retracts"])
            return self._bind(target) if target else []
        names = _tracks_of(entry)
        for name in names:
            self._file(name, entry)
        if entry.type == "evidence":
            self.evidence[entry.key] = entry
            if entry.key in self.disputes:
                names = self._bind(entry)
        if "revision" in data and "document" in data and data["revision"] > self._revisions.get(data["document"], 0):
            self._revisions[data["document"]] = data["revision"]
            return self._refold(list(self.tracks))
        return names

    def is_live(self, entry: Entry) -> bool:
        data = entry.data
        if entry.type == "evidence" and entry.key in self.disputes:
            return False
        if "document" not in data:
            return True
        if data.get("revision", 0) < self._revisions.get(data["document"], 0):
            return False
        disputed = self._disputed_in.get((data["document"], data.get("field", "")))
        return not disputed or not any(_same_finding(data, other.data) for other in disputed)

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
        return {name: self[name] for name in sorted({CRM, CONTACT, *names}) if self[name]}

    def __missing__(self, name: str) -> Any:
        part = self[name] = self._summarise(name)
        return part

    def _summarise(self, name: str) -> Any:
        if name in FIELDS:
            return self.fold(name).known() if name in self.tracks else None
        if name in (CRM, CONTACT):
            return self.fold(name).summary
        if name == MEETINGS:
            return name in self.tracks and any(map(self.is_live, self.tracks[name].entries))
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
        if name == HANDOFFS:
            return {data["gate_id"]: data for data in found}
        if name == WAIVERS:
            return {f"{data['gate_id']} {data['clause']}": f"{data['by']}: {data['reason']}" for data in found}
        return {data["flag"]: parse_us(data["until"]) for data in found}

    def _start(self, name: str) -> Claims | Crm | Contact:
        if name == DEADLINE:
            return Deadlines(FIELDS[name], self.basis.params.deadline_lapses_after_days)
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
                if isinstance(track.fold, Items) and track.fold.takes_late(entry) and self.is_live(entry):
                    track.fold.step(entry)
                    track.folded += 1
                else:
                    track.fold, track.folded = None, 0
        self._forget(name)

    def _bind(self, disputed: Entry) -> list[str]:
        """A dispute holds against the document, field and span, so extracting again does not undo it."""
        data = disputed.data
        if "document" in data and "start" in data:
            self._disputed_in.setdefault((data["document"], data["field"]), []).append(disputed)
        related = [EXISTS, DEADLINE] if data["field"] in (EXISTS, DEADLINE) else [data["field"]]
        return self._refold([*related, CONTACT])

    def _refold(self, names: list[str]) -> list[str]:
        for name in names:
            if track := self.tracks.get(name):
                track.fold, track.folded = None, 0
            self._forget(name)
        return names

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
    if from_buyer(entry):
        names.append(CONTACT)
    return names


def _same_finding(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """One extraction may find two things in the same words, such as two competitors. They are disputed apart."""
    if "start" not in one or one["start"] >= other["end"] or other["start"] >= one["end"]:
        return False
    same_run = all(one.get(name) == other.get(name) for name in ("revision", "model_version", "prompt_version"))
    return not same_run or one.get("value") == other.get("value")
