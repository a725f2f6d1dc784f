"""The coming meetings, and what to know before each."""

from collections.abc import Sequence
from typing import Any

from actors.agents import Fact
from actors.artifacts.ordering import wanted
from actors.ring.chief_of_staff import kinds, notes, quiet, triage
from actors.ring.chief_of_staff.params import Part
from actors.ring.chief_of_staff.setting import Setting, short_id
from actors.ring.chief_of_staff.triage import Seen
from ledger.books import Books
from ledger.times import DAY_US, parse_us

TALKING_POINTS = "talking-points"


def start_us(meeting: Seen) -> int:
    return parse_us(meeting.start or "")


def id_of(meeting: Seen) -> str:
    """A meeting that moves is prepared for again."""
    return short_id("prep", meeting.thread, meeting.start)


def scope(prep: str) -> str:
    return f"prep {prep}"


def meetings(books: Books, setting: Setting, since_us: int, until_us: int) -> list[Seen]:
    """Those that start in that time, by the latest version of each."""
    dated = [it for it in books.since(kinds.MEETING, since_us) if it.at_us <= until_us]
    if not dated:
        return []
    # A later version is dated no earlier than it was made, wherever it moves the meeting to.
    versions = books.since(kinds.MEETING, min(since_us, *(it.data["changed_us"] for it in dated)))
    threads = {it.data["thread"] for it in dated}
    ordered = sorted((it.data for it in versions if it.data["thread"] in threads), key=lambda it: it["changed_us"])
    latest = {it["thread"]: it["signal"] for it in ordered}
    found = map(triage.seen, books.read(kinds.SIGNAL, scopes=latest.values()))
    live = (it for it in found if it.start and not setting.params.is_finished(it.state))
    return sorted((it for it in live if since_us <= start_us(it) <= until_us), key=start_us)


def due(books: Books, setting: Setting, now_us: int) -> list[Seen]:
    """Those for which the next tick would be too late, and those just begun that no tick came in time for."""
    lead_us = setting.params.prep.minutes_before * 60_000_000
    next_us = min(setting.slots("ring_tick", now_us), default=now_us + 1)
    coming = meetings(books, setting, now_us - (next_us - now_us), next_us + lead_us - 1)
    made = {it.data["id"] for it in books.read(kinds.PREP, scopes=[scope(id_of(it)) for it in coming])}
    return [it for it in coming if id_of(it) not in made]


def documents(coming: Sequence[Seen], books: Books, setting: Setting, now_us: int) -> list[dict[str, Any]]:
    if not coming:
        return []
    since_us = now_us - setting.params.prep.look_back_days * DAY_US
    recent = [it for it in map(triage.seen, books.arrived(*triage.READ, since_us=since_us)) if it.at_us >= since_us]
    items = triage.items((it for it in recent if it.kind not in ("meeting", "health")), setting, now_us)
    rhythms = quiet.rhythms(quiet.watched(books, setting, now_us), setting, now_us)
    decided = [it for it in recent if it.kind == "decision"]
    return [document(it, items, decided, rhythms, notes.health(books, setting), setting) for it in coming]


def document(
    meeting: Seen,
    items: Sequence[triage.Item],
    decided: Sequence[Seen],
    rhythms: Sequence[quiet.Rhythm],
    health: Sequence[dict[str, Any]],
    setting: Setting,
) -> dict[str, Any]:
    """A steering committee hears of the whole engagement, and any other meeting of its people and pods."""
    rules = setting.params.prep
    kind = next((it for it in ("steering", "sync") if it in meeting.tags), "meeting")
    pods = (it.pod for it in setting.ring.team if it.name in meeting.people and kind == "sync")
    about = {*meeting.people, *meeting.pods, *pods} or set(meeting.customers)
    theirs = [it for it in items if kind == "steering" or about.intersection(it.about)]
    bands = {it["who"]: it["band"] for it in health}
    lines: dict[Part, list[dict[str, Any]]] = {
        "people": [
            _line(it.name + (f" ({it.customer})" if it.customer else ""), _standing(it, bands, setting), it.last)
            for it in rhythms
            if it.name in meeting.people
        ],
        "health": [_line(f"{it['who']}: {it['band']}", it["note"]) for it in health],
        "decided": [_line(it.title, it.excerpt, it.source()) for it in decided[::-1]],
    }
    for it in theirs:
        if it.section != "know" or it.score >= setting.params.brief.worth_telling:
            says = " ".join([it.excerpt, *(f"{why}." for why in it.why)]).strip()
            lines.setdefault(it.section, []).append(_line(it.title, says, *it.sources) | {"words_of": it.words_of})
    parts = [
        {
            "holds": part,
            "heading": heading,
            "lines": lines[part][: rules.lines],
            "more": len(lines[part][rules.lines :]),
        }
        for part, heading in getattr(rules, kind).items()
        if lines.get(part)
    ]
    return {**outline(meeting), "kind": kind, "parts": parts}


def talking_points(prep: dict[str, Any]) -> Fact:
    """The order for them. It leaves out signed notes, whose words `pulse forget` could not trace there."""
    said = {
        part["holds"]: [f"{it['title']}. {it['says']}" for it in part["lines"] if not it.get("words_of")]
        for part in prep["parts"]
    }
    return wanted(kinds.ARTIFACT_WANTED, TALKING_POINTS, prep["id"], prep["title"], said)


def outline(meeting: Seen) -> dict[str, Any]:
    said = {"title": meeting.title, "start": meeting.start, "people": meeting.people, "link": meeting.link}
    return {"id": id_of(meeting), "signal": meeting.id, **said}


def _line(title: str, says: str, *sources: dict[str, Any] | None) -> dict[str, Any]:
    return {"title": title, "says": says, "sources": [it for it in sources if it]}


def _standing(person: quiet.Rhythm, bands: dict[str, str], setting: Setting) -> str:
    heard = f"Last heard {setting.said(parse_us(person.last['at']))}." if person.last else "Not heard from yet."
    return (person.says if person.is_quiet else heard) + (
        f" Health: {bands[person.name]}." if person.name in bands else ""
    )
