"""An item in, a signal out. Tags are set from the whole text, and the text then goes no further."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any, get_args

from ledger.intake import YEARS
from ledger.signals import MAX_EXCERPT_CHARS, MAX_LINK_CHARS, Scout, Signal, Tag, opaque_id
from ledger.times import from_us, iso, to_us
from skills.extract.spoken_dates import mentions
from skills.ring.cast import Cast
from skills.ring.items import Item
from skills.ring.settings import Member, RingSettings, Stakeholder
from skills.ring.titles import Titles
from skills.ring.vocabulary import Phrases, even, lists, words_in

INTAKE_WEIGHT = 2
CLOSE_OF_DAY = time(17)
_QUOTING = re.compile(r"^[ \t]*(?:>|On [^\n]{1,200}\n?[^\n]{0,200}wrote:|-+ ?Original Message|From: \S)", re.M)
_DUE = re.compile(r"\b(?:by|before|due(?: on| by)?|deadline(?: is)?):? (?=([^\n]{1,40}))", re.I)
_SOON = {"today": 0, "eod": 0, "tonight": 0, "end of day": 0, "close of business": 0, "tomorrow": 1}
_LINK = re.compile(rf"https?://[!-?A-~]{{1,{MAX_LINK_CHARS - 8}}}")
_SHOWN = 6


class Summariser:
    def __init__(self, settings: RingSettings, zone: tzinfo) -> None:
        self._principal, self._zone, self._cast = settings.principal, zone, Cast(settings)
        shipped, own = lists("tags"), settings.tag_words
        self._tags = {tag: Phrases([*shipped.get(tag, ()), *own.get(tag, ())]) for tag in get_args(Tag)}
        names = [it.name for it in settings.everyone]
        names += [name for it in settings.customers for name in (it.name, *it.aliases)]
        theirs = [*settings.title_words, *(word for it in settings.pods for word in (it.name, *it.words))]
        self._titles = Titles(names, [*theirs, *(word for entries in own.values() for word in entries)])

    def signal(self, item: Item, scout: Scout, now_us: int) -> Signal:
        item = replace(item, at_us=min(max(item.at_us, 0), now_us))  # A sender's clock can say anything.
        cast, is_intake = self._cast, scout == "intake-triage"
        fresh = even(f"{item.title}\n{_unquoted(item)}")
        whole, said = words_in(f"{item.title}\n{item.body}"), words_in(fresh)
        parties = [it for it in (item.sender, *item.to, *item.copied, *item.speakers, item.owner) if it]
        people = _distinct([cast.find(it) for it in parties])
        sender, owner = cast.find(item.sender), cast.find(item.owner) or cast.owner_in(fresh)
        # Quoted history would ask for the same action again, but a forwarded regulatory matter is still one.
        terms = {tag: it.found_in(whole if tag == "regulatory" else said) for tag, it in self._tags.items()}
        customers = list(dict.fromkeys([*cast.customers_named(whole), *cast.customers_among(parties)]))
        implied = {"customer": customers, "bulk": item.is_bulk}
        tags = [tag for tag, found in terms.items() if found or implied.get(tag)]
        strangers = [it for it in parties if not cast.find(it)]
        label = item.label or item.kind.replace("_", " ").capitalize()
        title = self._titles.kept(item.title, (it.name for it in strangers))
        facts: dict[str, Any] = {
            "terms": list(dict.fromkeys(term for found in terms.values() for term in found)),
            "customers": customers,
            "people": [it.name for it in people if it is not self._principal],
            "sender": sender and sender.name,
            "owner": owner and owner.name,
            "state": self._titles.kept(item.state or "") or None,
            "due": _when(item.due_us or self._due_us(fresh, item.at_us)),
        }
        return Signal(
            id=opaque_id(is_intake, item.kind, *item.identity),
            at=iso(item.at_us),
            scout=scout,
            source=item.source,
            kind="intake" if is_intake else item.kind,
            title=title or _heading(label, facts),
            excerpt=_excerpt(label, facts, len({it.address or it for it in strangers}), item.remark),
            thread=opaque_id(*item.thread),
            weight=INTAKE_WEIGHT if is_intake else self._weight(item, sender, people),
            tags=tuple(tags),
            route="architect" if is_intake and customers else "queue",
            pods=tuple(cast.pods(item, said, (sender, owner))),
            speakers=tuple(it.name for it in _distinct([cast.find(it) for it in item.speakers])),
            from_principal=sender is self._principal,
            to_principal=any(cast.find(it) is self._principal for it in item.to),
            start=_when(item.start_us),
            end=_when(item.end_us),
            ref=item.ref[:MAX_LINK_CHARS],
            link=item.link if item.link and _LINK.fullmatch(item.link) else None,
            **facts,
        )

    def _weight(self, item: Item, sender: Member | None, people: Sequence[Member]) -> int:
        """That of the stakeholder who wrote it or, for a meeting, of the weightiest who is in it."""
        counted = people if item.kind in ("meeting", "transcript") else [sender] if sender else []
        return (
            1 if item.is_bulk else max((it.weight if isinstance(it, Stakeholder) else 2 for it in counted), default=1)
        )

    def _due_us(self, text: str, at_us: int) -> int | None:
        today = from_us(at_us).astimezone(self._zone).date()
        days = (day for match in _DUE.finditer(text) if (day := _day_named(match[1].lower(), today)))
        return to_us(datetime.combine(day, CLOSE_OF_DAY, self._zone)) if (day := next(days, None)) else None


def _day_named(after_by: str, today: date) -> date | None:
    """A day gone by is no deadline, and may be a date of birth."""
    text = f"by {after_by.removeprefix('eod ').removeprefix('end of day ')}"
    named = [it.day for it in mentions(text, today) if it.exact and it.start <= len("by the ") and it.day >= today]
    soon = [days for word, days in _SOON.items() if text.startswith(f"by {word}") or after_by.startswith(word)]
    return named[0] if named else today + timedelta(days=max(soon)) if soon else None


def _unquoted(item: Item) -> str:
    """A message that only forwards another has nothing else to say."""
    own = _QUOTING.split(item.body, maxsplit=1)[0] if item.kind == "mail" else item.body
    return own if own.strip() and not re.match(r"\s*fwd?:", item.title, re.I) else item.body


def _distinct(people: Sequence[Member | None]) -> list[Member]:
    return list({it.name: it for it in people if it}.values())


def _when(at_us: int | None) -> str | None:
    return iso(at_us) if at_us is not None and from_us(at_us).year in YEARS else None


def _heading(label: str, facts: dict[str, Any]) -> str:
    """For an item with no subject, or one of which nothing may be kept."""
    who = f" from {facts['sender'][:50]}" if facts["sender"] else ""
    topics = [it for it in facts["terms"] if it not in lists("tags")["action"]]
    return f"{label[:30]}{who}{f': {topics[0][:30]}' if topics else ''}"


def _excerpt(label: str, facts: dict[str, Any], strangers: int, remark: str) -> str:
    others = [it for it in facts["people"] if it != facts["sender"]]
    if unnamed := strangers + len(others[_SHOWN:]):
        others = [*others[:_SHOWN], f"{unnamed} not named here"]
    topics = [it for it in facts["terms"] if it not in lists("tags")["action"]]
    sentences = [
        label + (f" from {facts['sender']}" if facts["sender"] else ""),
        facts["state"] and f"State: {facts['state']}",
        topics and f"Mentions {', '.join(topics[:_SHOWN])}",
        len(topics) < len(facts["terms"]) and "Asks for something",
        facts["owner"] and f"Owner: {facts['owner']}",
        facts["customers"] and f"Customer: {', '.join(facts['customers'])}",
        others and f"People: {', '.join(others)}",
        remark,
    ]
    return " ".join(f"{it}." for it in sentences if it)[:MAX_EXCERPT_CHARS]
