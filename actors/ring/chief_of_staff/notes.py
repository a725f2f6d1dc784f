"""What people tell the chief of staff: pod notes, health snapshots and decisions. Each takes a signal's shape."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from actors.agents import Asked, Fact
from actors.ring.chief_of_staff import kinds
from actors.ring.chief_of_staff.setting import Setting, one_of, short_id
from actors.ring.chief_of_staff.triage import Seen
from ledger.books import Books
from ledger.events import Entry
from ledger.record.persons import person_id
from ledger.signals import MAX_EXCERPT_CHARS, MAX_TITLE_CHARS, Tag

NOTE_WEIGHT = 3
_TAGS: tuple[Tag, ...] = ("regulatory", "technical", "risk", "decision", "action")


def fact(kind: str, note: Seen) -> Fact:
    data = {name: it for name, it in note._asdict().items() if name not in ("id", "at_us", "is_note")}
    return Fact(kind, note.id, data, note.at_us)


def pod_note(asked: Asked, setting: Setting) -> Seen:
    data, ring = asked.data, setting.ring
    pod = one_of(data["pod"], (it.name for it in ring.pods), "pod", "pods")
    names = [it.name for it in ring.everyone]
    by, owner = (data[it] and one_of(data[it], names, it, "people") for it in ("by", "owner"))
    note = _tagged(asked, "pod_note", data["note"], "", setting)
    tags = [it for it in note.tags if not data["kind"] or it in ("regulatory", "technical")]
    tags += [data["kind"]] if data["kind"] not in (None, "know") else []
    is_whole = note.title == " ".join(data["note"].split())
    said = f"{pod} pod{f', from {by}' if by else ''}.{f' Owner: {owner}.' if owner else ''}"
    return note._replace(
        excerpt=said if is_whole else _cut(f"{said} {data['note']}", MAX_EXCERPT_CHARS),
        tags=tags,
        pods=[pod],
        sender=by,
        words_of=by,
        owner=owner,
        to_principal=not owner or setting.is_principal(owner),
    )


def decision(asked: Asked, asking: Seen | None, setting: Setting) -> Seen:
    """It is technical if the principal says so, or its words do, or the signal that asked for it was."""
    note = _tagged(asked, "decision", asked.data["title"], asked.data["note"], setting)
    is_technical = asked.data["technical"] or "technical" in (*note.tags, *(asking.tags if asking else ()))
    tags = ["decision", *(["technical"] if is_technical else []), *(it for it in note.tags if it == "regulatory")]
    note = note._replace(tags=tags, from_principal=True)
    return note._replace(thread=asking.thread, pods=asking.pods) if asking else note


def health_scope(who: str) -> str:
    return f"health {short_id(person_id(who))}"


def health_change(asked: Asked, past: Sequence[Entry], setting: Setting) -> tuple[Seen | None, int]:
    """And by how many bands it fell. With no earlier snapshot it is measured from the best band."""
    ring, bands = setting.ring, setting.params.bands
    who = one_of(asked.data["who"], _watched(setting), "who", "stakeholders or customers")
    band = one_of(asked.data["band"], bands, "band", "health bands")
    last = _latest(past)
    was = _band(last, setting) if last else bands[0]
    if band == was or (last and last.at_us > asked.at_us):
        return None, 0
    fell = bands.index(band) - bands.index(was) if was in bands else 0
    theirs = [it for it in ring.stakeholders if who in (it.name, it.customer)]
    title = (
        f"The relationship with {who} {'fell' if fell > 0 else 'rose'} from {was} to {band}"
        if last and fell
        else f"The relationship with {who} is {band}"
    )
    weight = max((it.weight for it in theirs), default=NOTE_WEIGHT)
    excerpt, thread = _cut(asked.data["note"], MAX_EXCERPT_CHARS), short_id(health_scope(who))
    note = Seen(short_id(asked.type, asked.key), asked.at_us, "health", title, thread, excerpt, weight, is_note=True)
    return note._replace(tags=["customer", *(["risk"] if fell > 0 else [])], people=[who], state=band), fell


def health(books: Books, setting: Setting) -> list[dict[str, Any]]:
    """The latest snapshot of each, the worst first."""
    names, bands = {health_scope(it): it for it in _watched(setting)}, setting.params.bands
    pasts: dict[str, list[Entry]] = {}
    for it in books.read(kinds.HEALTH, scopes=names):
        pasts.setdefault(health_scope(it.data["who"]), []).append(it)
    found = [
        {"who": names[scope], "band": _band(last, setting), "note": last.data["note"], "at": last.data["at"]}
        for scope, past in pasts.items()
        if scope in names and (last := _latest(past))
    ]
    return sorted(found, key=lambda it: (-bands.index(it["band"]) if it["band"] in bands else 0, it["who"]))


def _watched(setting: Setting) -> list[str]:
    return [*(it.name for it in setting.ring.stakeholders), *(it.name for it in setting.ring.customers)]


def _latest(past: Sequence[Entry]) -> Entry | None:
    return max((it for it in past[::-1] if it.type == kinds.HEALTH), key=lambda it: it.at_us, default=None)


def _band(snapshot: Entry, setting: Setting) -> str:
    given: str = snapshot.data["band"]
    return next((it for it in setting.params.bands if person_id(it) == person_id(given)), given)


def _tagged(asked: Asked, kind: str, title: str, text: str, setting: Setting) -> Seen:
    """By the scouts' own word lists."""
    from skills.ring.vocabulary import Phrases, lists, words_in

    words, name = words_in(f"{title}\n{text}"), short_id(asked.type, asked.key)
    terms = {it: Phrases([*lists("tags")[it], *setting.ring.tag_words.get(it, ())]).found_in(words) for it in _TAGS}
    note = Seen(name, asked.at_us, kind, _cut(title, MAX_TITLE_CHARS), name, _cut(text, MAX_EXCERPT_CHARS), NOTE_WEIGHT)
    found = list(dict.fromkeys(term for its in terms.values() for term in its))
    return note._replace(tags=[tag for tag, its in terms.items() if its], terms=found, is_note=True)


def _cut(text: str, width: int) -> str:
    """At a word, since half a name could not be found and erased."""
    short = shorten(text, width, placeholder="…", break_on_hyphens=False)
    return short if short != "…" else f"{' '.join(text.split())[: width - 1]}…"
