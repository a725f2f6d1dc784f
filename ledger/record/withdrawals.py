"""Which of a deal's events are out of the record: disputed, or superseded by a later reading of their document."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from ledger.events import Entry
from ledger.record.normalise import normalise


class Run(NamedTuple):
    """One reading of a document, by one version of one extractor."""

    revision: int
    source: str
    model_version: str
    prompt_version: str

    def supersedes(self, other: "Run") -> bool:
        if self.revision != other.revision:
            return self.revision > other.revision and self.source != "rep"
        is_same_extractor = self.source == other.source and bool(self.model_version and other.model_version)
        return is_same_extractor and self._version() > other._version()

    def _version(self) -> list[list[Any]]:
        """Numbers compare as numbers, so x-10 follows x-9. Arrival cannot say which is newer: it has no order."""
        names = (self.model_version, self.prompt_version)
        return [[int(it) if n % 2 else it for n, it in enumerate(re.split(r"(\d+)", name))] for name in names]


Findings = dict[str, dict[Any, list[Entry]]]  # By field, then by value.


class Document:
    __slots__ = ("_findings", "current", "disputed", "runs")

    def __init__(self) -> None:
        self.runs: dict[Run, list[Entry]] = {}
        self.current: set[Run] = set()  # Those that no other supersedes.
        self.disputed: dict[Run, Findings] = {}
        self._findings: dict[Run, tuple[Findings, int]] = {}

    def findings(self, run: Run) -> Findings:
        """Indexed on demand, since most documents are never disputed."""
        found, indexed = self._findings.get(run, ({}, 0))
        for entry in self.runs[run][indexed:]:
            _put(found, entry)
        self._findings[run] = found, len(self.runs[run])
        return found


class Withdrawals:
    """Depends on the set of events added, and not on their order."""

    def __init__(self) -> None:
        self.evidence: dict[str, Entry] = {}
        self.disputes: dict[str, list[Entry]] = {}  # By the key that they retract.
        self.out: set[str] = set()
        self._documents: dict[str, Document] = {}

    def add(self, entry: Entry) -> list[Entry]:
        """Returns the events added earlier that this one takes out, or puts back."""
        data = entry.data
        if "retracts" in data:
            disputes = self.disputes.setdefault(data["retracts"], [])
            disputes.append(entry)
            target = self.evidence.get(data["retracts"])
            return self._settle(self._bind(target)) if target and len(disputes) == 1 else []
        touched, may_be_out = self._file(entry) if "document" in data else ([], False)
        if entry.type == "evidence":
            self.evidence[entry.key] = entry
            if entry.key in self.disputes:
                touched += self._bind(entry)
        if (may_be_out or entry.key in self.disputes) and self._is_out(entry):
            self.out.add(entry.key)
        return self._settle(touched) if touched else touched

    def _file(self, entry: Entry) -> tuple[list[Entry], bool]:
        """Returns the events whose standing this one may change, and whether its own is in doubt."""
        name, run = entry.data["document"], _run(entry)
        document = self._documents.get(name) or self._documents.setdefault(name, Document())
        touched = []
        if run not in document.runs:
            document.runs[run] = []
            if not any(other.supersedes(run) for other in document.current):
                old = {other for other in document.current if run.supersedes(other)}
                document.current = document.current - old | {run}
                touched = [it for other in old for it in document.runs[other]]
        document.runs[run].append(entry)
        if run in document.disputed and entry.data.get("field") in document.disputed[run]:
            touched += _found_again(document, entry)
        return touched, bool(document.disputed) or run not in document.current

    def _bind(self, disputed: Entry) -> list[Entry]:
        """A dispute holds against the finding and not just its event, so extracting again does not undo it."""
        data = disputed.data
        if "document" not in data:
            return [disputed]
        document, run = self._documents[data["document"]], _run(disputed)
        _put(document.disputed.setdefault(run, {}), disputed)
        twins = [it for it in document.findings(run)[data["field"]][data.get("value")] if _overlap(it.data, data)]
        return [disputed, *twins, *(it for twin in twins or [disputed] for it in _found_again(document, twin))]

    def _settle(self, entries: list[Entry]) -> list[Entry]:
        changed = []
        for entry in entries:
            if self._is_out(entry) != (entry.key in self.out):
                self.out ^= {entry.key}
                changed.append(entry)
        return changed

    def _is_out(self, entry: Entry) -> bool:
        if entry.key in self.disputes and entry.type == "evidence":
            return True
        if "document" not in entry.data:
            return False
        document, own = self._documents[entry.data["document"]], _run(entry)
        if own not in document.current:
            return True
        if not document.disputed or entry.type != "evidence":
            return False
        return self._is_disputed(entry, document) or any(
            self._repeats_disputed(entry, document, run) for run in document.disputed if run != own
        )

    def _is_disputed(self, entry: Entry, document: Document) -> bool:
        """One run may find two things in the same words, such as two competitors. They are disputed apart."""
        data = entry.data
        alike = document.disputed.get(_run(entry), {}).get(data["field"], {}).get(data.get("value"), ())
        return entry.key in self.disputes or any(_overlap(data, it.data) for it in alike)

    def _repeats_disputed(self, entry: Entry, document: Document, run: Run) -> bool:
        """Whether, of all that the other run found, this is most like something disputed."""
        field = entry.data["field"]
        best = max((_likeness(entry, it) for it in _of(document.disputed[run], field)), default=())
        return bool(best) and not any(
            _likeness(entry, it) > best and not self._is_disputed(it, document)
            for it in _of(document.findings(run), field)
        )


def _run(entry: Entry) -> Run:
    get = entry.data.get
    return _shared_run(get("revision", 0), get("source"), get("model_version", ""), get("prompt_version", ""))


@lru_cache(maxsize=1_000)
def _shared_run(revision: int, source: str, model_version: str, prompt_version: str) -> Run:
    return Run(revision, source.casefold(), model_version, prompt_version)


def _put(findings: Findings, entry: Entry) -> None:
    findings.setdefault(entry.data.get("field", ""), {}).setdefault(entry.data.get("value"), []).append(entry)


def _of(findings: Findings, field: str) -> Iterator[Entry]:
    return (entry for entries in findings.get(field, {}).values() for entry in entries)


def _found_again(document: Document, entry: Entry) -> list[Entry]:
    """What other current runs found that may be this same finding."""
    others = document.current - {_run(entry)}
    return [it for run in others for it in _of(document.findings(run), entry.data["field"]) if _likeness(it, entry)]


def _overlap(one: dict[str, Any], other: dict[str, Any]) -> bool:
    return "start" in one and "start" in other and one["start"] < other["end"] and other["start"] < one["end"]


def _likeness(entry: Entry, earlier: Entry) -> tuple[int, ...]:
    """Higher where two findings are more surely one, and empty if they are not. Offsets shift, so count least."""
    one, other = entry.data, earlier.data
    value = _shared(str(one.get("value", False)), str(other.get("value", False)))
    overlap = _overlap(one, other)
    if "quote" not in one or "quote" not in other:
        return (value, 0, overlap) if overlap or value == 2 else ()
    words = _shared(one["quote"], other["quote"])
    # Where the quote is the span's own text, the same quote is the same span wherever it has moved to.
    has_moved = words == 2 and len(one["quote"]) == one.get("end", 0) - one.get("start", 0)
    return (value, words, overlap) if overlap or has_moved or (value and words) else ()


def _shared(one: str, other: str) -> int:
    """2 if they say the same, 1 if one is part of the other, or else 0."""
    one, other = f" {normalise(one)} ", f" {normalise(other)} "
    return (one in other) + (other in one)
