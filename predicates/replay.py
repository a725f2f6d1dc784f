"""Walks a deal's events in the order in which they happened: that is what latches play exits and explains deltas."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypedDict

from ledger.events import Entry
from ledger.record.claims import from_rep
from ledger.record.facts import Facts
from ledger.record.history import History
from ledger.record.schema import DEADLINE, EXISTS, INDICES
from ledger.times import iso
from predicates.rules import Rules


class Snapshot(TypedDict):
    """All that a deal's standing needs, with nothing in it that depends on the clock. This is the stored record."""

    parts: dict[str, Any]
    # The same without what the rep alone says against other evidence, if they do. Caps read both.
    without_rep: dict[str, Any] | None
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
        "without_rep": _without_rep(history, ordered),
        "exited": exited,
        "first_us": history.first_us,
        "last_us": history.last_us,
    }
    return Replayed(history, snapshot, deltas.found)


def _without_rep(history: History, entries: list[Entry]) -> dict[str, Any] | None:
    """An entry that overrides someone else's is a dispute by other means, so both are left out."""
    own = [entry for entry in history.evidence.values() if from_rep(entry)]
    left_out = {it.key for disputes in history.disputes.values() if all(map(from_rep, disputes)) for it in disputes}
    if own:
        spoken_of = {_topic(entry) for entry in history.evidence.values() if not from_rep(entry)}
        left_out.update(entry.key for entry in own if _topic(entry) in spoken_of)
    if not left_out:
        return None
    return History(history.basis, (entry for entry in entries if entry.key not in left_out)).snapshot()


def _topic(entry: Entry) -> str:
    field: str = entry.data["field"]
    return EXISTS if field == DEADLINE else field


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
