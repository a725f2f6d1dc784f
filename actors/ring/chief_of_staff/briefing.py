"""Chooses what a brief says. An important matter is told, held for the next brief, or named as it lapses."""

from collections.abc import Mapping, Sequence
from typing import Any

from actors.ring.chief_of_staff import kinds
from actors.ring.chief_of_staff.params import Section
from actors.ring.chief_of_staff.setting import Setting
from actors.ring.chief_of_staff.triage import Item, Seen, for_its_age, items
from ledger.books import Books
from ledger.events import Entry
from ledger.times import DAY_US, HOUR_US, midnight_us, parse_us

KEPT_US = 30 * DAY_US  # How far back briefs are listed.
Told = Mapping[str, Any]  # An Item, as a brief stores it.
# In the order in which they are filled. What misses its own section may take a place in a later one.
_TAKES: dict[Section, tuple[Section, ...]] = {
    "risk": ("risk",),
    "decision": ("decision",),
    "action": ("action", "decision"),
    "know": ("know", "risk"),
}
_NEWLY = {
    "regulatory": "Now regulatory",
    "risk": "Now a risk",
    "decision": "Now a decision",
    "action": "Now asks for something",
}


def slot_us(setting: Setting, now_us: int) -> int:
    """The last time at which a brief was due."""
    return max(setting.slots("daily_brief", now_us, back=True), default=midnight_us(now_us, setting.zone, 0))


def scope(brief: str) -> str:
    return f"brief {brief}"


def listed(books: Books, now_us: int) -> list[dict[str, Any]]:
    """Oldest first."""
    read = {it.data["id"] for it in books.since(kinds.BRIEF_READ, now_us - KEPT_US)}
    return [
        {"id": it.data["id"], "slot": it.data["slot"], "at": it.data["at"], "read": it.data["id"] in read}
        for it in books.since(kinds.BRIEF_MADE, now_us - KEPT_US)
    ]


def earlier(books: Books, setting: Setting, made: Sequence[Mapping[str, Any]], since_us: int) -> list[Entry]:
    """Oldest first: the last few, and any more that were made from signals still in view."""
    first = len(made) - max(setting.params.brief.no_echo_of, 1)
    wanted = [scope(it["id"]) for n, it in enumerate(made) if n >= first or parse_us(it["at"]) >= since_us]
    return books.read(kinds.BRIEF, scopes=wanted)


def compose(
    signals: Sequence[Seen], new: Sequence[Seen], before: Sequence[Entry], setting: Setting, now_us: int
) -> dict[str, Any]:
    """`signals` are all that are in view, and `new` those that have arrived since the last of `before`."""
    rules, arrived = setting.params.brief, {it.id for it in new}
    matters = items((it for it in signals if now_us - it.at_us <= rules.stale_days * DAY_US), setting, now_us)
    told: dict[object, Told] = {mark: it for brief in before for it in told_in(brief.data) for mark in _marks(it)}
    was_held: list[Told] = before[-1].data["held"] if before else []
    owed = {thread for it in was_held for thread in it["threads"]}

    def matters_much(it: Item) -> bool:
        is_open = not it.is_settled or it.section == "risk"
        return is_open and (it.section != "know" or it.score >= rules.important or not owed.isdisjoint(it.threads))

    waiting = []
    for it in matters:
        last = next((told[mark] for mark in _marks(it._asdict()) if mark in told), None)
        change = _change(last, it) if last else None
        is_late = before and not arrived.isdisjoint(it.signals)  # No brief has had the chance to tell it.
        is_fresh = is_late or now_us - parse_us(it.at) <= rules.fresh_hours * HOUR_US
        worth = it.score - for_its_age(parse_us(it.at), setting, now_us)  # Age lowers its rank, and no more.
        is_news = is_fresh and worth >= rules.worth_telling and "You have answered" not in it.why
        if (change or not last) and (matters_much(it) or is_news):
            waiting.append(it._replace(change=change))
    chosen: dict[Section, list[Item]] = {}
    for section, takes in _TAKES.items():
        size = sum(it.size for it in rules.form if it.holds == section)
        chosen[section] = [it for it in waiting if it.section in takes][:size]
        waiting = [it for it in waiting if it not in chosen[section]]
    held = [it for it in waiting if matters_much(it)]
    kept = [*held, *(it for its in chosen.values() for it in its), *(it for it in matters if it.is_settled)]
    accounted = {thread for it in kept for thread in it.threads}
    shown = {name for its in chosen.values() for it in its for name in it.signals}
    return {
        "parts": [
            {
                "holds": it.holds,
                "heading": it.heading,
                "items": [chosen[it.holds].pop(0)._asdict() for _ in chosen[it.holds][: it.size]],
            }
            for it in rules.form
        ],
        "held": [it._asdict() for it in held],
        "lapsed": [it for it in was_held if accounted.isdisjoint(it["threads"])],
        "counts": {"signals": sum(not it.is_note for it in new), "told": len(shown & arrived)},
    }


def told_in(brief: Mapping[str, Any]) -> list[Told]:
    return [it for part in brief["parts"] for it in part["items"]]


def _marks(item: Told) -> list[object]:
    """Plain news in the very same words is the same news, whichever thread brings it."""
    is_plain = item["section"] == "know" and not _NEWLY.keys() & item["tags"]
    return [*item["threads"], *([(item["title"], item["excerpt"], item["start"])] if is_plain else [])]


def _change(told: Told, item: Item) -> str | None:
    """A thank-you, or one more voice in the thread, is no change."""
    if set(item.signals) <= set(told["signals"]):
        return None
    changes = [
        *(says for tag, says in _NEWLY.items() if tag in item.tags and tag not in told["tags"]),
        item.state != told["state"] and item.state and f"Now {item.state.lower()}",
        item.start != told["start"] and "Moved",
        item.due != told["due"] and item.due and "New due date",
        item.owner != told["owner"] and item.owner and "New owner",
        set(item.asked) - set(told["signals"]) and "Raised again",
    ]
    return next((str(it) for it in changes if it), None)
