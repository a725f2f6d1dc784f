"""How evidence settles one field: novelty, conviction and contradiction. Each fold sees live events in time order."""

from abc import ABC, abstractmethod
from bisect import bisect_left, insort
from typing import Any, TypedDict

from ledger.events import Entry
from ledger.record.figures import split_figures
from ledger.record.normalise import normalise
from ledger.record.schema import Evidence


class Known(TypedDict):
    present: bool
    count: int  # Distinct items; 1 for a field that holds one value.
    buyer: bool
    at_us: int
    novel_us: int
    contradictions: int


def is_present(entry: Entry) -> bool:
    return entry.data.get("value", False) is not False


def has_source(entry: Entry, source: str) -> bool:
    return bool(entry.data["source"].casefold() == source)


def from_buyer(entry: Entry) -> bool:
    """A rep's own entry is never buyer-verified, whatever side it names."""
    return entry.data.get("side") == "buyer" and entry.data["source"].casefold() != "rep"


def from_rep(entry: Entry) -> bool:
    """Anything from the seller's side is the rep's word unless it is the manager's, so hiding a name is no use."""
    return has_source(entry, "rep") or (entry.data.get("side") == "seller" and not has_source(entry, "manager"))


class Claims(ABC):
    def __init__(self, spec: Evidence) -> None:
        self.spec = spec
        self.facts: dict[Any, list[Entry]] = {}  # Each standing fact, and the events that state it.
        self.denials: list[Entry] = []
        self.contradictions: list[tuple[Entry, Entry]] = []
        self.ever_denied = False
        self.buyer = False
        self.at_us = 0
        self.novel_us = 0

    def step(self, entry: Entry) -> None:
        if is_present(entry):
            self.affirm(entry)
        else:
            self.deny(entry)
        self.at_us = max(self.at_us, entry.at_us)
        if entry.data.get("confirms"):
            self.contradictions.clear()

    def drop(self, entry: Entry) -> bool:
        """Takes a statement back, if the result is what folding again without it would give."""
        return False

    @abstractmethod
    def affirm(self, entry: Entry) -> None: ...

    def deny(self, entry: Entry) -> None:
        if not self.denials:
            if self.facts and self.flips(entry):
                self.contradictions.append((max(map(max, self.facts.values())), entry))
            self.facts, self.buyer, self.novel_us = {}, False, entry.at_us
        self.denials.append(entry)
        self.ever_denied = True

    def end_denial(self, entry: Entry) -> None:
        if self.denials and self.spec.kind != "milestone" and self.flips(entry):
            self.contradictions.append((self.denials[-1], entry))
        self.denials = []

    def flips(self, entry: Entry) -> bool:
        """Whether going between present and absent is a contradiction, or only an update."""
        return self.spec.kind in ("fact", "milestone", "list", "figure") and not self.spec.telemetry

    def known(self) -> Known | None:
        if not self.facts and not self.denials:
            return None
        return {
            "present": bool(self.facts),
            "count": len(self.facts),
            "buyer": self.buyer,
            "at_us": self.at_us,
            "novel_us": self.novel_us,
            "contradictions": len(self.contradictions),
        }

    def support(self) -> list[list[Entry]]:
        """The standing facts in the order first stated, each with its events in time order."""
        return sorted(map(sorted, self.facts.values()))

    def values(self) -> list[Any]:
        return [True if self.spec.is_yes_no else entries[0].data["value"] for entries in self.support()]


class OneValue(Claims):
    """The most recent value wins."""

    def affirm(self, entry: Entry) -> None:
        if self.facts and entry.data.get("unless_known"):  # Only the first reading dates the first value.
            return
        self.end_denial(entry)
        value = entry.data["value"]
        said = True if self.spec.is_yes_no else normalise(value) if self.spec.kind == "prose" else value
        if said not in self.facts:
            self.facts, self.buyer, self.novel_us = {said: []}, False, entry.at_us
        self.facts[said].append(entry)
        self.buyer = self.buyer or from_buyer(entry)

    def drop(self, entry: Entry) -> bool:
        if not self.spec.is_yes_no or self.ever_denied or len(stated := self.facts[True]) == 1:
            return False
        _remove(stated, entry)
        self.novel_us, self.at_us = stated[0].at_us, stated[-1].at_us
        self.buyer = self.buyer and (not from_buyer(entry) or any(map(from_buyer, stated)))
        return True


class Items(Claims):
    """Statements add up, and a restatement adds conviction only."""

    def __init__(self, spec: Evidence) -> None:
        super().__init__(spec)
        # What `drop` needs, so that it looks through nothing. Good only until something is denied.
        self._said_us: list[int] = []
        self._first_said_us: list[int] = []
        self._from_buyer = 0

    def affirm(self, entry: Entry) -> None:
        self.end_denial(entry)
        self.state(normalise(entry.data["value"]), entry)

    def state(self, identity: str, entry: Entry) -> None:
        if identity not in self.facts:
            self.facts[identity] = []
            self.novel_us = max(self.novel_us, entry.at_us)
            insort(self._first_said_us, entry.at_us)
        insort(self.facts[identity], entry)
        insort(self._said_us, entry.at_us)
        if from_buyer(entry):
            self.buyer = True
            self._from_buyer += 1

    def drop(self, entry: Entry) -> bool:
        if self.spec.kind != "list" or self.ever_denied or len(self._said_us) == 1:
            return False
        identity = normalise(entry.data["value"])
        stated = self.facts[identity]
        _remove(self._first_said_us, stated[0].at_us)
        _remove(self._said_us, entry.at_us)
        _remove(stated, entry)
        if stated:
            insort(self._first_said_us, stated[0].at_us)
        else:
            del self.facts[identity]
        self._from_buyer -= from_buyer(entry)
        self.novel_us, self.at_us, self.buyer = self._first_said_us[-1], self._said_us[-1], self._from_buyer > 0
        return True

    def takes_late(self, entry: Entry) -> bool:
        """A new statement can join out of turn when nothing was ever denied, which saves folding the field again."""
        if self.spec.kind != "list" or self.ever_denied or not is_present(entry):
            return False
        stated = self.facts.get(normalise(entry.data["value"]))
        return stated is None or stated[0] < entry


class Signals(Items):
    """A metric that recovers ends its own signal, and leaves the others."""

    def deny(self, entry: Entry) -> None:
        if "ends" in entry.data:
            if self.facts.pop(normalise(entry.data["ends"]), None):
                self.buyer = any(from_buyer(stated) for entries in self.facts.values() for stated in entries)
            self.ever_denied = True
            if self.facts:
                return
        super().deny(entry)


class Figures(Items):
    """Two figures are for the same thing if they share a `subject`, or differ in nothing but their amounts."""

    def __init__(self, spec: Evidence) -> None:
        super().__init__(spec)
        self._by_words: dict[str, str] = {}
        self._by_subject: dict[str, str] = {}
        self._named: set[str] = set()

    def affirm(self, entry: Entry) -> None:
        self.end_denial(entry)
        words, amounts = split_figures(normalise(entry.data["value"]))
        identity = self._identify(words, normalise(entry.data.get("subject", "")))
        if before := self.facts.get(identity):
            old = split_figures(normalise(before[0].data["value"]))[1]
            if not _among(amounts, old):
                if not _among(old, amounts):  # Adding a detail replaces the statement and contradicts nothing.
                    self.contradictions.append((before[-1], entry))
                del self.facts[identity]
                self.buyer = any(from_buyer(stated) for entries in self.facts.values() for stated in entries)
        self.state(identity, entry)

    def _identify(self, words: str, subject: str) -> str:
        """Words with no subject belong to whatever was first said in those words."""
        if not subject:
            return self._by_words.setdefault(words, words)
        if subject not in self._by_subject:
            is_unnamed = self._by_words.get(words) == words and words not in self._named
            self._by_subject[subject] = words if is_unnamed else f"subject: {subject}"
            self._named.add(self._by_subject[subject])
        self._by_words.setdefault(words, self._by_subject[subject])
        return self._by_subject[subject]


def _remove(ordered: list[Any], item: Any) -> None:
    del ordered[bisect_left(ordered, item)]


def _among(some: tuple[str, ...], others: tuple[str, ...]) -> bool:
    """Whether all of them come up, in the same order."""
    rest = iter(others)
    return all(amount in rest for amount in some)
