"""Backlog rows, from proposed to written, and Friday's triage of the backlog."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from actors.agents import Asked, Fact
from actors.announce import effect_of, key_of
from actors.ring.chief_of_staff import kinds
from actors.ring.chief_of_staff.setting import Setting, counted, one_of, short_id
from actors.ring.chief_of_staff.triage import Seen
from ledger.books import Books
from ledger.errors import NotFound, Refused
from ledger.events import Entry
from ledger.times import DAY_US, parse_us

Status = Literal["proposed", "queued", "writing", "written", "failed", "dropped"]
_AFTER: dict[str, Status] = {kinds.QUEUE_ROW: "queued", kinds.DROP_ROW: "dropped", kinds.WRITE_ROW: "writing"}
_OF_ROW: dict[str, Status] = {"pending": "writing", "sending": "writing", "sent": "written", "dropped": "dropped"}
TYPES = (kinds.ROW, *_AFTER)
VIEW_US = 90 * DAY_US  # Of work items.


class Row(NamedTuple):
    id: str
    title: str
    text: str
    pod: str | None
    began_us: int
    status: Status = "proposed"
    note: str = ""  # The work item's id, or why it has not been written.

    @property
    def is_open(self) -> bool:
        return self.status not in ("written", "dropped")


def scope(row: str) -> str:
    return f"row {row}"


def proposal(row: str, title: str, text: str, pod: str | None) -> Fact:
    return Fact(kinds.ROW, "proposed", {"id": row, "title": title, "text": text, "pod": pod})


def writing(row: Row) -> Fact:
    return Fact(kinds.WRITE_ROW, "write", {"id": row.id})


def fold(entries: Iterable[Entry]) -> list[Row]:
    rows: dict[str, Row] = {}
    for it in entries:
        if it.type == kinds.ROW:
            rows[it.data["id"]] = Row(it.data["id"], it.data["title"], it.data["text"], it.data["pod"], it.at_us)
        elif it.type in _AFTER and it.data["id"] in rows:
            rows[it.data["id"]] = rows[it.data["id"]]._replace(status=_AFTER[it.type])
    return sorted(rows.values(), key=lambda it: it.began_us)


def named(books: Books, ids: Iterable[str]) -> list[Row]:
    folded = fold(books.read(*TYPES, scopes=map(scope, set(ids))))
    rows = {key_of(effect_of(kinds.WRITE_ROW), scope(it.id), writing(it).key): it for it in folded}
    for key, it in books.deliveries(kinds.WRITE_ROW, rows).items():
        rows[key] = rows[key]._replace(status=_OF_ROW.get(it.state, "failed"), note=it.note)
    return list(rows.values())


def since(books: Books, at_us: int) -> list[Row]:
    return named(books, (it.data["id"] for it in books.since(kinds.ROW, at_us)))


def decide(asked: Asked, past: Sequence[Entry], setting: Setting) -> list[Fact]:
    data = asked.data
    if asked.type == kinds.PROPOSE_ROW:
        pod = data["pod"] and one_of(data["pod"], (it.name for it in setting.ring.pods), "pod", "pods")
        return [proposal(short_id(asked.key), data["title"], data["text"], pod)]
    if not (found := fold(past)):
        raise NotFound(f"There is no backlog row {data['id']}. `pulse ring backlog` lists them.")
    if (status := found[0].status) != "proposed" and (status, asked.type) != ("queued", kinds.DROP_ROW):
        raise Refused(f"Row {data['id']} is {'with the scribe' if status == 'writing' else status} already.")
    return []


def from_intake(signals: Iterable[Seen]) -> list[Fact]:
    """One row for each request. One that mentions a customer is the architect's."""
    requests = [it for it in signals if it.kind == "intake" and "bulk" not in it.tags]
    routed = {it.thread for it in requests if it.route == "architect"}
    firsts = {it.thread: it for it in requests[::-1] if it.thread not in routed and not it.state}
    return [
        proposal(short_id(thread), it.title, f"{it.excerpt}\n{it.link or ''}".strip(), next(iter(it.pods), None))
        for thread, it in firsts.items()
    ]


def findings(signals: Iterable[Seen], setting: Setting, now_us: int) -> list[dict[str, Any]]:
    """The open work items that need a look, the worst first."""
    latest = {it.thread: it for it in sorted(signals, key=lambda it: it.at_us) if it.kind == "work_item"}
    found = []
    for it in latest.values():
        idle = (now_us - it.at_us) // DAY_US
        faults = [
            it.due and parse_us(it.due) < now_us and "overdue",
            "risk" in it.tags and "at risk",
            idle >= setting.params.idle_item_days and f"untouched for {counted(idle, 'day')}",
            not it.owner and "no owner on the team",
        ]
        if any(faults) and not setting.params.is_finished(it.state):
            said = {"signal": it.id, "title": it.title, "pods": it.pods, "owner": it.owner, "link": it.link}
            found.append(([not it for it in faults], said | {"faults": [it for it in faults if it]}))
    return [it for _, it in sorted(found, key=lambda it: it[0])]
