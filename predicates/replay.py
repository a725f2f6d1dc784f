"""Walks a deal's events in the order in which they happened: that is what latches play exits and explains deltas."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypedDict

from ledger.events import Entry
from ledger.record.facts import Facts
from ledger.record.history import History
from ledger.record.schema import INDICES
from ledger.times import iso
from predicates.rules import Rules


class Snapshot(TypedDict):
    """All that a deal's standing needs, with nothing in it that depends on the clock. This is the stored record."""

    parts: dict[str, Any]
    # The same with a rep's own disputes ignored, if there are any that nobody else has agreed to.
    undisputed: dict[str, Any] | None
    exited: list[str]
    first_us: int | None
    last_us: int


class Replayed(NamedTuple):
    history: History
    snapshot: Snapshot
    deltas: list[dict[str, Any]]


def replay(rules: Rules, entries: Iterable[Entry], with_deltas: bool = False) -> Replayed:
    ordered = sorted(entries)
    history = History(rules.basis)
    facts = Facts(history, rules.basis, None, 0)
    waiting = [play for play in rules.plays if not play.shape.edge]
    exited: list[str] = []
    deltas = _Deltas(rules, facts)
    changed: set[str] = set()
    for number, entry in enumerate(ordered, 1):
        tracks = history.add(entry)
        changed.update(tracks)
        facts.now_us, facts.first_us = entry.at_us, history.first_us or entry.at_us
        if with_deltas:
            deltas.note(entry, tracks)
        # Events of one moment, such as a call's findings, take effect together.
        if changed and (number == len(ordered) or ordered[number].at_us != entry.at_us):
            for play in tuple(waiting):
                if (play.exit_clocked or not changed.isdisjoint(play.exit_tracks)) and play.has_exit(facts):
                    exited.append(play.shape.id)
                    waiting = [other for other in waiting if other is not play]
            changed.clear()
    snapshot: Snapshot = {
        "parts": history.snapshot(),
        "undisputed": _undisputed(history, ordered),
        "exited": exited,
        "first_us": history.first_us,
        "last_us": history.last_us,
    }
    return Replayed(history, snapshot, deltas.found)


def _undisputed(history: History, entries: list[Entry]) -> dict[str, Any] | None:
    by_rep_alone = {
        dispute.key
        for disputes in history.disputes.values()
        if all(dispute.data["source"] == "rep" for dispute in disputes)
        for dispute in disputes
    }
    if not by_rep_alone:
        return None
    return History(history.basis, (entry for entry in entries if entry.key not in by_rep_alone)).snapshot()


class _Deltas:
    def __init__(self, rules: Rules, facts: Facts) -> None:
        self.found: list[dict[str, Any]] = []
        self._rules, self._facts = rules, facts
        self._last: dict[str, tuple[int, dict[str, int]]] = {}

    def note(self, entry: Entry, tracks: list[str]) -> None:
        for index in INDICES:
            if self._rules.variables[index].tracks.isdisjoint(tracks):
                continue
            was, old_terms = self._last.get(index, (0, {}))
            now, terms = self._last[index] = self._facts.index(index), self._facts.terms(index)
            if now != was:
                moved = {name: points - old_terms.get(name, 0) for name, points in terms.items()}
                self.found.append(
                    {
                        "at": iso(entry.at_us),
                        "index": index,
                        "from": was,
                        "to": now,
                        "delta": now - was,
                        "cause": entry.key,
                        "because": {name: points for name, points in moved.items() if points},
                    }
                )
