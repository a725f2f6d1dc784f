"""What has happened on a deal, and how each thing moved its scores."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import Any, NamedTuple

from actors.alerts import CONCERNS
from ledger.events import DERIVED, Entry
from ledger.record.contact import is_call
from ledger.record.crm import ATTRIBUTES, patch
from ledger.record.schema import INDICES, RISK_INDEX
from ledger.times import iso
from pulse.reading import Opened
from pulse.web.deal.words import value_of, written_day
from pulse.web.filters import money, plain

MOMENTS_A_PAGE = 40
_FEW_LINES = 8
Attributes = dict[str, dict[str, Any]]  # By the key of a CRM update.
_ACTIVITIES = {
    "meeting": "Meeting", "booking": "Meeting booked", "cancellation": "Meeting called off", "email": "Email",
    "signature": "Contract",
}  # fmt: skip
_TITLES: dict[str, Callable[[dict[str, Any]], str]] = {
    "deal": lambda it: "CRM update",
    "document": lambda it: "Transcript",
    "activity": lambda it: f"{_ACTIVITIES[it['kind']]} {it.get('state', '')}".strip(),
    "evidence": lambda it: f"{'Disputed' if 'retracts' in it else 'Evidence'}{_from(it)}",
    "handoff": lambda it: (
        f"{it['gate_id']} {'inherited from the CRM stage' if it['inherited'] else 'passed'}: "
        f"{plain(it['from_team'])} to {plain(it['to_team'])}"
    ),
    "gate_regression": lambda it: f"{it['gate_id']} no longer holds: {', '.join(map(plain, it['failing']))}",
    "gate_migrated": lambda it: f"{it['gate_id']} moved to version {it['to_version']}",
    "waiver": lambda it: f"{it['by']} waived “{plain(it['clause'])}” at {it['gate_id']}",
    "ack_request": lambda it: f"{it['receiver'] or 'The ' + plain(it['role'])} was asked to take the deal",
    "human_ack": lambda it: f"{it['by']} {'took' if it['direction'] == 'ack' else 'contested'} the handoff",
    "escalation": lambda it: f"Escalated to the {'MD' if it['to'] == 'md' else 'manager'}: {plain(it['reason'])}",
    "unowned_escalation": lambda it: "Nobody has taken the handoff",
    "rep_notice": lambda it: f"Raised with the owner. {CONCERNS.get(it['reason'], plain(it['reason']))}",
    "ownership_moved": lambda it: f"Moved to {it['receiver'] or 'the ' + plain(it['role'])}",
    "owner_changed": lambda it: f"New owner: {it['to']}, from {it['from']}",
    "note": lambda it: f"Note from {it['by']}",
    "snooze": lambda it: f"“{plain(it['flag'])}” snoozed until {it['until'][:10]}",
    "quote": lambda it: "Quote drawn up",
    "approval": lambda it: f"{it['by']} approved an exception",
    "invoice": lambda it: f"Invoice {it['invoice']} {it['state']}",
    "reading": lambda it: f"{plain(it['metric'])}: {it['value']:,} {it.get('unit', '')}".strip(),
    "reopened": lambda it: "Reopened",
    "merged": lambda it: f"{it['merged_from']} was merged into it",
    "lead_opened": lambda it: f"Opened the lead {it['lead']}",
    "seeded": lambda it: f"Opened by {it['parent']}",
}


class Line(NamedTuple):
    text: str
    key: str | None = None  # Of the evidence that it opens.
    is_out: bool = False


class Move(NamedTuple):
    label: str
    points: int
    because: list[str]
    is_bad: bool


class Moment(NamedTuple):
    at: str
    title: str
    document: str | None  # A transcript.
    lines: list[Line]
    more: int
    moves: list[Move]


def moments(opened: Opened, page: int, persona: str = "") -> tuple[list[Moment], bool]:
    """The latest first, and whether there are older ones. A call and its findings are one moment."""
    groups: dict[tuple[object, ...], list[Entry]] = {}
    sliced = {key for key, it in opened.history.evidence.items() if "retracts" not in it.data}
    for entry in (it for it in opened.entries if it.type in _TITLES and (not persona or it.key in sliced)):
        groups.setdefault((entry.at_us, entry.data.get("document") or entry.key), []).append(entry)
    ordered = sorted(groups.values(), key=lambda its: its[0].at_us)[::-1]  # Ledger order breaks ties.
    caused: dict[str, list[dict[str, Any]]] = {}
    stored = {it.key for it in opened.entries}
    for delta in opened.deal["deltas"]:
        # Evidence that a reading gives is not among the entries.
        cause = delta["cause"] if delta["cause"] in stored else delta["cause"].rpartition(DERIVED)[0]
        caused.setdefault(cause, []).append(delta)
    end, before = page * MOMENTS_A_PAGE, _crm_before(opened.entries)
    return [_moment(it, caused, opened, before) for it in ordered[end - MOMENTS_A_PAGE : end]], len(ordered) > end


def scores(deal: dict[str, Any], day_of: Callable[[str], date]) -> dict[str, dict[date, int]]:
    """Each index at the end of every day on which it moved, and now."""
    found = {}
    for index in INDICES:
        moves = [it for it in deal["deltas"] if it["index"] == index]
        if days := {day_of(it["at"]): it["to"] for it in moves}:
            found[plain(index.partition(".")[0])] = days | {day_of(deal["as_of"]): moves[-1]["to"]}
    return found


def _crm_before(entries: Sequence[Entry]) -> Attributes:
    """What the CRM had said until each of its updates, since an export repeats what has not changed."""
    found: Attributes = {}
    attributes: dict[str, Any] = {}
    for entry in sorted(it for it in entries if it.type == "deal"):
        found[entry.key], attributes = attributes, patch(attributes, entry.data)
    return found


def _moment(
    entries: Sequence[Entry], caused: dict[str, list[dict[str, Any]]], opened: Opened, before: Attributes
) -> Moment:
    first = next((it for it in entries if it.type == "activity"), entries[0])
    text = next((it.data["document"] for it in entries if it.type == "document"), None)
    title = "Call" if text and is_call(first) else _TITLES[first.type](first.data)
    if people := first.data.get("people"):
        title += f" with {', '.join(people[:_FEW_LINES])}"
    lines = sorted((line for it in entries for line in _lines(it, opened, before)), key=lambda it: it.is_out)
    moves = list(_moves([delta for it in entries for delta in caused.get(it.key, ())]))
    return Moment(iso(first.at_us), title, text, lines[:_FEW_LINES], max(0, len(lines) - _FEW_LINES), moves)


def _lines(entry: Entry, opened: Opened, before: Attributes) -> Iterator[Line]:
    data = entry.data
    if entry.type == "deal":
        was = before[entry.key]
        for name in (it for it in ATTRIBUTES if isinstance(data.get(it), str | int | float)):
            if data[name] != was.get(name):
                old = f"{_attribute(name, was[name])} → " if name in was else ""
                yield Line(f"{plain(name)}: {old}{_attribute(name, data[name])}")
        yield from (Line(f"{plain(it)}: cleared") for it in data.get("clears", ()) if it in was)
    elif entry.type == "evidence":
        target = opened.history.evidence.get(data.get("retracts", entry.key))
        if target and (field := target.data["field"]):
            text = f"{plain(field)}: {value_of(field, target.data.get('value'))}"
            yield Line(
                text + " (unconfirmed)" * bool(data.get("unsure")), target.key, not opened.history.is_live(target)
            )
        if "retracts" in data and "quote" in data:
            yield Line(data["quote"])
    elif entry.type in ("note", "human_ack", "waiver", "approval", "activity"):
        yield from (Line(data[it]) for it in ("title", "note", "reason") if data.get(it))


def _moves(deltas: list[dict[str, Any]]) -> Iterator[Move]:
    """Falls are kept apart from rises, so that a rise cannot hide one."""

    def way(delta: dict[str, Any]) -> tuple[int, bool]:
        return INDICES.index(delta["index"]), delta["delta"] < 0

    for (index, _), group in groupby(sorted(deltas, key=way), key=way):
        its = list(group)
        because = dict.fromkeys(name for it in its for name in it["because"])
        name, points = INDICES[index], sum(it["delta"] for it in its)
        yield Move(
            plain(name.partition(".")[0]), points, list(map(plain, because)), (points > 0) == (name == RISK_INDEX)
        )


def _attribute(name: str, value: Any) -> str:
    if name == "close_date":
        return written_day(value)
    return (
        money(value) if name == "amount" else plain(value) if name in ("forecast_category", "outcome") else str(value)
    )


def _from(data: dict[str, Any]) -> str:
    return f" {'by' if 'retracts' in data else 'from'} {data.get('speaker') or data['source']}"
