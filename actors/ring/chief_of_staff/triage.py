"""Groups signals into matters, and says what each is to the principal and how much it counts. No model is asked."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from actors.ring.chief_of_staff.kinds import DECIDED, NOTED, SIGNAL
from actors.ring.chief_of_staff.params import Section
from actors.ring.chief_of_staff.setting import Setting
from ledger.events import Entry
from ledger.times import DAY_US, HOUR_US, iso, parse_us

READ = (SIGNAL, NOTED, DECIDED)
TALK = ("mail", "chat", "transcript")
_PRESSING = ("regulatory", "risk", "decision", "action")
_REPLY = re.compile(r"^(?:(?:re|fwd?|aw|wg|sv)\b\s*:?\s+)+", re.I)
_LINKED = 10


class Seen(NamedTuple):
    """A stored signal. It is not checked again, since `pulse forget` may have masked part of it."""

    id: str
    at_us: int
    kind: str
    title: str
    thread: str
    excerpt: str = ""
    weight: int = 1
    tags: Sequence[str] = ()
    terms: Sequence[str] = ()
    route: str = "queue"
    pods: Sequence[str] = ()
    customers: Sequence[str] = ()
    people: Sequence[str] = ()
    sender: str | None = None
    speakers: Sequence[str] = ()
    owner: str | None = None
    from_principal: bool = False
    to_principal: bool = False
    state: str | None = None
    due: str | None = None
    start: str | None = None
    link: str | None = None
    words_of: str | None = None  # Who wrote its title and excerpt, for `pulse forget`. A scout's are summaries.
    is_note: bool = False  # A person or the chief of staff put it here for the principal.

    def source(self) -> dict[str, Any]:
        return {"id": self.id, "at": iso(self.at_us), "kind": self.kind, "sender": self.sender, "link": self.link}


class Item(NamedTuple):
    """One matter: a thread, or several that say the very same."""

    threads: list[str]
    section: Section
    score: float
    title: str
    excerpt: str
    words_of: str | None
    why: list[str]
    tags: list[str]
    signals: list[str]
    sources: list[dict[str, Any]]  # The latest of them.
    at: str
    state: str | None
    due: str | None
    start: str | None
    owner: str | None
    about: list[str]  # Its people, pods and customers.
    asked: list[str]  # The signals in which someone weighty, or a note, pressed the principal.
    is_settled: bool  # Answered, decided or finished.
    change: str | None = None  # Since a brief last had it.


def seen(entry: Entry) -> Seen:
    given = {name: it for name, it in entry.data.items() if name in Seen._fields}
    given |= {"id": entry.key, "at_us": entry.at_us, "is_note": entry.type != SIGNAL}
    return Seen(**given)


def why_routed(signal: Seen) -> str | None:
    if "regulatory" in signal.tags:
        return "regulatory"
    if signal.route == "architect":
        return "intake"
    # A thread that only mentions a database is not the architect's.
    if "technical" in signal.tags and {"decision", "risk"} & set(signal.tags):
        return "technical"
    return "reuse" if signal.kind in ("commit", "pull_request") else None  # Only to match drafts against.


def items(signals: Iterable[Seen], setting: Setting, now_us: int) -> list[Item]:
    """The weightiest first. What only the principal wrote is no news to them, and nor is bulk mail."""
    threads: dict[str, list[Seen]] = {}
    for it in signals:
        if "bulk" not in it.tags or "regulatory" in it.tags:
            threads.setdefault(it.thread, []).append(it)
    matters: dict[tuple[object, ...], list[Seen]] = {}
    for thread, its in threads.items():
        # Alerts come each in a thread of its own. What may need an answer is never folded into another.
        is_plain = len(its) == 1 and not set(_PRESSING) & set(its[0].tags) and not its[0].owner
        same = (bare(its[0].title), its[0].excerpt, its[0].start, its[0].from_principal) if is_plain else (thread,)
        matters.setdefault(same, []).extend(its)
    found = (
        _item(sorted(its, key=lambda it: it.at_us), setting, now_us)
        for its in matters.values()
        if not all(it.from_principal for it in its)
    )
    return sorted(found, key=lambda it: (-it.score, it.at, it.threads))


def for_its_age(at_us: int, setting: Setting, now_us: int) -> float:
    return setting.params.brief.points.a_day_old * min((now_us - at_us) // DAY_US, 3)


def bare(title: str) -> str:
    return _REPLY.sub("", title) or title


def _item(signals: list[Seen], setting: Setting, now_us: int) -> Item:
    if signals[-1].kind == "health":  # Only how it stands now is news.
        signals = signals[-1:]
    last, theirs = signals[-1], [it for it in signals if not it.from_principal]
    answers = [n for n, it in enumerate(signals) if it.from_principal and it.kind in (*TALK, "decision")]
    # What was asked before the principal's last answer has been dealt with. A risk outlives a reply.
    unanswered = [it for it in signals[max(answers, default=-1) + 1 :] if not it.from_principal]
    is_finished = setting.params.is_finished(last.state)
    asking = [] if is_finished else [it for it in unanswered if it.kind != "meeting"]
    tags = {tag for it in theirs for tag in it.tags} - {"action", "decision", *(["risk"] if is_finished else [])}
    tags |= {tag for it in asking for tag in it.tags}
    owner, due = (
        next((getattr(it, name) for it in signals[::-1] if getattr(it, name)), None) for name in ("owner", "due")
    )
    is_owned = setting.is_principal(owner) and bool(asking)
    put = [it for it in asking if it.to_principal or is_owned or it.kind == "intake"]
    lead = max(unanswered or theirs, key=lambda it: (len(set(_PRESSING) & set(it.tags)), it.weight, it.at_us))
    lead = theirs[-1] if last.kind not in TALK and not last.from_principal else lead  # Of versions, the latest stands.
    routed = any(why_routed(it) not in (None, "reuse") for it in theirs)
    points, weight = setting.params.brief.points, max(it.weight for it in theirs)
    is_pressing = due and asking and parse_us(due) - now_us < setting.params.brief.due_soon_hours * HOUR_US
    is_as_planned = last.kind == "meeting" and not last.state and len({it.start for it in signals}) == 1
    is_routine = is_as_planned and not tags & {"steering", "risk", "regulatory"}
    earned = [
        (points.regulatory, "regulatory" in tags, "Regulatory"),
        (points.risk, "risk" in tags, ""),
        (points.decision, "decision" in tags, ""),
        (points.action, "action" in tags and put, ""),
        (points.customer, "customer" in tags, ""),
        (points.owned, is_owned, "You own it"),
        (points.due_soon, is_pressing, ""),
        (0, due and asking, due and f"{'Was due' if parse_us(due) < now_us else 'Due'} {setting.said(parse_us(due))}"),
        (0, last.start, last.start and f"Set for {setting.said(parse_us(last.start))}"),
        (points.to_principal, any(it.to_principal for it in asking), ""),
        (points.finished, is_finished, (last.state or "").capitalize()),
        (points.routine_meeting, is_routine, ""),
        (points.note, lead.is_note, ""),
        (0, answers and not unanswered, "You have answered"),
        (0, routed, "With the architect"),
    ]
    score = points.weight * weight + sum(worth for worth, holds, _ in earned if holds)
    score += points.more_signals * min(len({it.sender for it in theirs}) - 1, 3)
    score += for_its_age(theirs[-1].at_us, setting, now_us)
    pressed = (it for it in put if set(_PRESSING) & set(it.tags))
    return Item(
        threads=sorted({it.thread for it in signals}),
        section=_section(tags, put, is_owned, is_finished),
        score=round(score, 2),
        title=bare(lead.title),
        excerpt=lead.excerpt,
        words_of=lead.words_of,
        why=[str(says) for _, holds, says in earned if holds and says],
        tags=sorted(tags),
        signals=[it.id for it in signals],
        sources=[it.source() for it in signals[-_LINKED:]],
        at=iso(theirs[-1].at_us),
        state=last.state,
        due=due,
        start=last.start,
        owner=owner,
        about=sorted({name for it in signals for name in (*it.people, *it.pods, *it.customers)}),
        asked=[it.id for it in pressed if it.is_note or it.weight >= setting.params.high_weight],
        is_settled=is_finished or not unanswered,
    )


def _section(tags: set[str], put: Sequence[Seen], is_owned: bool, is_finished: bool) -> Section:
    """`put` are the unanswered signals that were put to the principal. A technical decision is the architect's."""
    if not is_finished and tags & {"risk", "regulatory"}:
        return "risk"
    if any("decision" in it.tags for it in put):
        return "know" if "technical" in tags else "decision"
    is_asked = any("action" in it.tags or (it.kind == "intake" and it.route == "queue") for it in put)
    return "action" if is_asked or is_owned else "know"
