"""Which deal a call, meeting or contract belongs to. Evidence on the wrong deal is worse than none."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from ledger.record.facts import Facts
from ledger.record.persons import name_words
from ledger.times import DAY_US, parse_us
from skills.files.crm_identity import short_id
from skills.files.sides import company_domain

SUGGESTIONS = 3
# A first meeting often comes before anyone enters the deal.
_BEFORE_CREATION_US = 30 * DAY_US
_DELIVERY_GATE = "G3"
_WORD = re.compile(r"[^\W_]+")
_SAYS_LITTLE = frozenset({
    "the", "new", "and", "inc", "llc", "ltd", "limited", "plc", "gmbh", "corp", "corporation", "co", "company", "group",
    "call", "demo", "deal", "meeting", "discovery", "renewal", "transcript",
})  # fmt: skip


class Clues(NamedTuple):
    """The addresses and names are the buyers' alone."""

    id: str
    at_us: int
    links: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    title: str = ""


@dataclass(frozen=True)
class Listing:
    id: str
    attributes: dict[str, Any]
    from_us: float
    until_us: float  # A won deal stays open here until delivery has it.
    is_lost: bool

    def is_open(self, at_us: int) -> bool:
        return self.from_us <= at_us <= self.until_us


class Directory:
    def __init__(self, deals: Iterable[tuple[str, Facts]]) -> None:
        self.listings: dict[str, Listing] = {}
        self._ids: dict[str, str] = {}
        # The deals under each address, domain, person's name, word of a company's name, and item held.
        self._index: dict[tuple[str, object], set[str]] = defaultdict(set)
        for deal, facts in deals:
            self._list(deal, facts)

    def holders(self, item: str) -> set[str]:
        return self._under("item", [item])

    def with_address(self, addresses: Iterable[str]) -> set[str]:
        return self._under("address", (it.casefold() for it in addresses))

    def with_domain(self, addresses: Iterable[str]) -> set[str]:
        return self._under("domain", map(company_domain, addresses))

    def find(self, clues: Clues) -> str | None:
        """The first kind of clue that points anywhere decides, and only if it points one way."""
        linked = {self._ids.get(short_id(link), "") for link in clues.links}
        if len(linked) == 1:
            return linked.pop() or None  # One that the CRM has not sent yet is waited for.
        held = {it for it in self.holders(clues.id) if self.listings[it].is_open(clues.at_us)}
        for _, found in self._by_people(clues):
            found = found & linked if linked else found
            if open_then := {it for it in found if self.listings[it].is_open(clues.at_us)}:
                return _only(open_then) or _only(open_then & held)
            if won := {
                it for it in found if not self.listings[it].is_lost and self.listings[it].until_us < clues.at_us
            }:
                # A customer's meeting belongs to the deal that they signed, unless another is open at their company.
                others = self.with_domain(clues.addresses) - won
                return None if any(self.listings[it].is_open(clues.at_us) for it in others) else _only(won)
        return _only(held)

    def suggest(self, clues: Clues) -> list[dict[str, Any]]:
        stems = (domain.partition(".")[0] for domain in map(company_domain, clues.addresses) if domain)
        reasons = [
            ("linked", {self._ids[link] for link in map(short_id, clues.links) if link in self._ids}),
            *self._by_people(clues),
            ("named like their domain", self._under("word", stems)),
            ("named in the title", self._under("word", _words(clues.title))),
        ]
        best: dict[str, tuple[int, str]] = {}
        for rank, (why, deals) in enumerate(reasons):
            for deal in deals:
                best.setdefault(deal, (rank, why))
        ranked = sorted(best, key=lambda it: (not self.listings[it].is_open(clues.at_us), best[it], it))
        return [
            {"deal": deal, "name": self.listings[deal].attributes.get("name"), "why": best[deal][1]}
            for deal in ranked[:SUGGESTIONS]
        ]

    def note(self, deal: str, item: str, people: Iterable[str]) -> None:
        """What is being placed teaches the rest of the same load."""
        if deal in self.listings:
            self._file(deal, [("item", item), *_keys_of(people)])

    def _by_people(self, clues: Clues) -> Iterator[tuple[str, set[str]]]:
        yield "same contact", self.with_address(clues.addresses)
        yield "same domain", self.with_domain(clues.addresses)
        if not any(map(company_domain, clues.addresses)):  # A namesake at another company is somebody else.
            yield "same name", self._under("name", map(name_words, clues.names))

    def _list(self, deal: str, facts: Facts) -> None:
        attributes, outcome = facts.crm["attributes"], facts.outcome()
        handed_over = facts.course["handoffs"].get(_DELIVERY_GATE)
        until_us: float = inf
        if outcome == "lost" or (outcome and handed_over):
            closed_us = _day_us(attributes.get("close_date")) or inf
            delivered_us = parse_us(handed_over["at"]) if handed_over and not handed_over["inherited"] else 0
            until_us = max(delivered_us, min(closed_us + DAY_US, facts.crm["stage_since_us"] or facts.now_us))
        from_us = (_day_us(attributes.get("created")) or -inf) - _BEFORE_CREATION_US
        self.listings[deal] = Listing(deal, attributes, from_us, until_us, outcome == "lost")
        self._ids |= {short_id(it): deal for it in (deal, *facts.course["aliases"])}
        company = attributes.get("company", {})
        contacts = (it[part] for it in attributes.get("contacts", ()) for part in ("name", "email") if part in it)
        named = [_words(name) for name in (company.get("name", ""), attributes.get("name", ""))]
        self._file(deal, _keys_of([*contacts, *facts.contact["known_as"]]))
        self._file(deal, [("domain", company_domain(company.get("domain", "")))])
        self._file(deal, (("word", word) for words in named if words for word in (words[0], "".join(words))))
        self._file(deal, (("item", item) for item in facts.contact["holds"]))

    def _file(self, deal: str, keys: Iterable[tuple[str, object]]) -> None:
        for key in keys:
            if key[1]:
                self._index[key].add(deal)

    def _under(self, kind: str, keys: Iterable[object]) -> set[str]:
        return {deal for key in keys for deal in self._index.get((kind, key), ())}


def _keys_of(people: Iterable[str]) -> Iterator[tuple[str, object]]:
    for person in people:
        if "@" in person:
            yield from (("address", person.casefold()), ("domain", company_domain(person)))
        elif len(words := name_words(person)) > 1 and not words[-1].isdigit():  # Not `Dana`, nor `Speaker 2`.
            yield "name", words


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.casefold()) if word not in _SAYS_LITTLE and not word.isdigit()]


def _day_us(day: str | None) -> int | None:
    return parse_us(f"{day}T00:00:00Z") if day else None


def _only(deals: set[str]) -> str | None:
    return next(iter(deals)) if len(deals) == 1 else None
