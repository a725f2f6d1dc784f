"""Walks a deal's events in the order in which they happened: that is what latches play exits and explains deltas."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypedDict

from ledger.events import NEWS, Entry
from ledger.record.claims import from_rep
from ledger.record.facts import Facts
from ledger.record.history import History
from ledger.record.schema import DEADLINE, EXISTS, INDICES
from ledger.times import iso
from predicates.rules import Rules

# Showing an event's rise and its fall costs a fold of the deal, so only this many, the latest, are shown.
WITHDRAWALS_IN_DELTAS = 50


class Snapshot(TypedDict):
    """All that a deal's standing needs, with nothing in it that depends on the clock. This is the stored record."""

    parts: dict[str, Any]
    # The same without what the rep alone says against other evidence, if they do. Caps read both.
    without_rep: dict[str, Any] | None
    exited: list[str]
    first_us: int | None
    last_us: int  # Of its news.
    latest_us: int  # Of any event.
    is_quiet: bool  # The last news to arrive was history, and the deal has not been reviewed since.


class Replayed(NamedTuple):
    history: History
    snapshot: Snapshot
    deltas: list[dict[str, Any]]


def replay(rules: Rules, entries: Sequence[Entry], with_deltas: bool = False) -> Replayed:
    """The entries are in ledger order."""
    ordered = sorted(entries)
    history = History(rules.basis)
    exited = _exits(rules, history, ordered)
    if exited is None:
        # An exit latches against later news, but not on evidence that has been taken out of the record.
        live = [entry for entry in ordered if history.is_live(entry) and "retracts" not in entry.data]
        exited = _exits(rules, History(rules.basis, leaving_out=history.withdrawn), live)
    snapshot: Snapshot = {
        "parts": history.snapshot(),
        "without_rep": _without_rep(history, ordered),
        "exited": exited or [],
        "first_us": history.first_us,
        "last_us": history.last_us,
        "latest_us": ordered[-1].at_us if ordered else 0,
        "is_quiet": next((it.is_history for it in reversed(entries) if it.type in NEWS or it.type == "review"), False),
    }
    return Replayed(history, snapshot, _deltas(rules, ordered, history) if with_deltas else [])


def _exits(rules: Rules, history: History, ordered: list[Entry]) -> list[str] | None:
    """Adds every event to the history. None if any was taken out on the way, since an exit may have rested on it."""
    facts = Facts(history, rules.basis, None, 0)
    waiting = [play for play in rules.plays if not play.shape.edge]
    exited: list[str] = []
    changed: set[str] = set()
    for number, entry in enumerate(ordered, 1):
        changed.update(history.add(entry))
        if history.withdrawn:
            for later in ordered[number:]:
                history.add(later)
            return None
        facts.now_us, facts.first_us = entry.at_us, history.first_us or entry.at_us
        # Events of one moment, such as a call's findings, take effect together.
        if changed and (number == len(ordered) or ordered[number].at_us != entry.at_us):
            for play in tuple(waiting):
                if (play.exit_clocked or not changed.isdisjoint(play.exit_tracks)) and play.has_exit(facts):
                    exited.append(play.shape.id)
                    waiting = [other for other in waiting if other is not play]
            changed.clear()
    return exited


def _without_rep(history: History, entries: list[Entry]) -> dict[str, Any] | None:
    """An entry that overrides someone else's is a dispute by other means, so both are left out."""
    disputes = {it.key for found in history.disputes.values() if all(map(from_rep, found)) for it in found}
    own = [entry for entry in history.evidence.values() if from_rep(entry)]
    spoken_of = {_topic(entry) for entry in history.evidence.values() if not from_rep(entry)} if own else ()
    overriding = {entry.key for entry in own if _topic(entry) in spoken_of}
    if not disputes and not overriding:
        return None
    return History(history.basis, (entry for entry in entries if entry.key not in disputes), overriding).snapshot()


def _topic(entry: Entry) -> str:
    field: str = entry.data["field"]
    return EXISTS if field == DEADLINE else field


def _is_live_call(entry: Entry, history: History) -> bool:
    return entry.type == "activity" and "document" in entry.data and not from_rep(entry) and history.is_live(entry)


def _deltas(rules: Rules, ordered: list[Entry], final: History) -> list[dict[str, Any]]:
    withdrawn = [entry.key for entry in ordered if not final.is_live(entry)]
    # A replaced reading of a call was a mistake, perhaps in its date, and not a stage that the deal went through.
    revisions = {it.data["document"]: it.data.get("revision", 0) for it in ordered if _is_live_call(it, final)}
    replaced = [it.key for it in ordered if it.data.get("revision", 0) < revisions.get(it.data.get("document"), 0)]
    history = History(rules.basis, leaving_out={*withdrawn[:-WITHDRAWALS_IN_DELTAS], *replaced})
    facts = Facts(history, rules.basis, None, 0)
    found = []
    last: dict[str, tuple[int, dict[str, int]]] = {}
    for entry in ordered:
        tracks = history.add(entry)
        for index in INDICES:
            if rules.variables[index].tracks.isdisjoint(tracks):
                continue
            was, old_terms = last.get(index, (0, {}))
            now, terms = last[index] = facts.index(index), facts.terms(index)
            if now != was:
                moved = {name: points - old_terms.get(name, 0) for name, points in terms.items()}
                found.append(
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
    return found
