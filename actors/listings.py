"""The deals, by what a call or a meeting might know of them. Only those that a clue points to are read whole."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any

from actors.stored_deals import deal_lengths, recorded
from ledger import cache
from ledger.events import LEAD_PREFIX
from ledger.record.facts import NOTHING_KNOWN, Facts
from ledger.record.persons import name_words
from ledger.store import Store
from ledger.times import DAY_US, parse_us
from ledger.tombstones import MASK
from predicates.replay import Snapshot
from predicates.rules import Rules
from predicates.standing import facts_of
from skills.files.crm_identity import short_id
from skills.files.sides import company_domain

# A first meeting often comes before anyone enters the deal.
_BEFORE_CREATION_US = 30 * DAY_US
_DELIVERY_GATE = "G3"
# Building the index costs about as much as this many searches without it. A webhook needs a dozen.
_SEARCHES_UNINDEXED = 60
_OWNER = re.compile(r"\nowner (.*)")
_WORD = re.compile(r"[^\W_]+")
_SAYS_LITTLE = frozenset({
    "the", "new", "and", "inc", "llc", "ltd", "limited", "plc", "gmbh", "corp", "corporation", "co", "company", "group",
    "call", "demo", "deal", "meeting", "discovery", "renewal", "transcript",
})  # fmt: skip


@dataclass(frozen=True)
class Listing:
    id: str
    attributes: dict[str, Any]
    from_us: float
    until_us: float  # A won deal stays open here until delivery has it.
    is_lost: bool
    parent: str | None  # The deal whose last gate opened it.
    first_us: int  # The day of its creation or, if the CRM does not say, when it was first heard of.
    is_renewal: bool

    def is_open(self, at_us: int) -> bool:
        return self.from_us <= at_us <= self.until_us

    def may_become(self, other: "Listing") -> bool:
        """A customer's contacts are on their other deals too. Only a new one that is no renewal is the expansion."""
        if not self.parent:
            return True
        return other.id != self.parent and not other.is_renewal and other.first_us >= self.first_us


class Listings:
    """As the ledger stood when this was made."""

    def __init__(self, store: Store, rules: Rules, now_us: int) -> None:
        self._store, self._rules, self._now_us = store, rules, now_us
        self._lengths = deal_lengths(store)
        stored = cache.terms(store, rules.digest)
        self._terms = {deal: terms for deal, length, terms in stored if self._lengths.get(deal) == length}
        behind = {deal: length for deal, length in self._lengths.items() if deal not in self._terms}
        self._terms |= {it.id: terms_of(it.id, rules, it.derived()) for it in recorded(store, rules, lengths=behind)}
        self._listed: dict[str, Listing] = {}
        self._noted: dict[str, set[str]] = defaultdict(set)
        self._searches = 0

    def of(self, deals: Collection[str]) -> list[Listing]:
        """In the order of their ids."""
        unread = {deal: self._lengths[deal] for deal in deals if deal not in self._listed}
        for it in recorded(self._store, self._rules, lengths=unread):
            self._listed[it.id] = _listing(it.id, facts_of(self._rules, it.derived(), self._now_us, NOTHING_KNOWN))
        return [self._listed[deal] for deal in sorted(deals)]

    def under(self, kind: str, values: Iterable[str | None]) -> set[str]:
        found = set[str]()
        for term in {_term(kind, value) for value in values if value}:
            self._searches += 1
            if self._searches > _SEARCHES_UNINDEXED:
                found.update(self._index.get(term, ()))
            else:
                line = f"\n{term}\n"
                found.update([deal for deal, terms in self._terms.items() if line in terms])
            found.update(self._noted.get(term, ()))
        return found

    def note(self, deal: str, item: str, people: Iterable[str]) -> None:
        """What is being placed teaches the rest of the same load."""
        for kind, value in [("item", item), *_known_as(people, "heard")] if self._terms.get(deal) else ():
            if value:
                self._noted[_term(kind, value)].add(deal)

    def has(self, deal: str) -> bool:
        """Even if it has been deleted or merged."""
        return deal in self._lengths

    def leads(self) -> list[Listing]:
        return self.of([deal for deal, terms in self._terms.items() if terms and deal.startswith(LEAD_PREFIX)])

    def owners(self) -> set[str]:
        return {found[1] for terms in self._terms.values() if (found := _OWNER.match(terms))}

    @cached_property
    def _index(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for deal, terms in self._terms.items():
            for term in terms[1:-1].split("\n"):
                index[term].append(deal)
        return index


def terms_of(deal: str, rules: Rules, snapshot: Snapshot) -> str:
    """What finds a deal, one to a line and its owner first. It is kept beside the stored record."""
    facts = facts_of(rules, snapshot, 0, NOTHING_KNOWN)
    if facts.is_gone():
        return ""
    attributes = facts.crm["attributes"]
    company = attributes.get("company", {})
    contacts = (it[part] for it in attributes.get("contacts", ()) for part in ("name", "email") if part in it)
    named = [telling_words(name) for name in (company.get("name", ""), attributes.get("name", ""))]
    found = [
        # Anyone can fill in a form, and a list's "owner" may own the business. Neither makes them a seller.
        ("owner", None if deal.startswith(LEAD_PREFIX) else attributes.get("owner")),
        *(("id", short_id(it)) for it in (deal, *facts.course["aliases"])),
        *_known_as(contacts, "contact"),
        *_known_as(facts.contact["known_as"], "heard"),
        ("domain", company_domain(company.get("domain", ""))),
        *(("word", word) for words in named if words for word in (words[0], "".join(words))),
        *(("item", item) for item in facts.contact["holds"]),
    ]
    return "\n".join(["", *dict.fromkeys(_term(kind, value) for kind, value in found if value), ""])


def whole_name(person: str) -> str | None:
    """Not `Dana`, nor `Speaker 2`."""
    return " ".join(words) if len(words := name_words(person)) > 1 and not words[-1].isdigit() else None


def telling_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.casefold()) if word not in _SAYS_LITTLE and not word.isdigit()]


def _term(kind: str, value: str) -> str:
    return f"{kind} {value}".replace("\n", " ")


def _known_as(people: Iterable[str], kind_of_name: str) -> Iterator[tuple[str, str | None]]:
    for person in people:
        if MASK in person:  # What is left of one forgotten person looks like what is left of another.
            continue
        if "@" in person:
            yield from (("address", person.casefold()), ("domain", company_domain(person)))
        else:
            yield kind_of_name, whole_name(person)


def _listing(deal: str, facts: Facts) -> Listing:
    attributes, outcome = facts.crm["attributes"], facts.outcome()
    handed_over = facts.course["handoffs"].get(_DELIVERY_GATE)
    until_us: float = inf
    if outcome == "lost" or (outcome and handed_over):
        closed_us = _day_us(attributes.get("close_date")) or inf
        delivered_us = parse_us(handed_over["at"]) if handed_over and not handed_over["inherited"] else 0
        until_us = max(delivered_us, min(closed_us + DAY_US, facts.crm["stage_since_us"] or facts.now_us))
    from_us = (_day_us(attributes.get("created")) or -inf) - _BEFORE_CREATION_US
    # From the moment that a deal opens a lead, and no sooner, what is new at the account is the lead's.
    opened, seeded = facts.course["opened"], facts.course["seeded"]
    until_us = min(until_us, parse_us(opened["at"]) - 1) if opened else until_us
    from_us = parse_us(seeded["at"]) if seeded else from_us
    first_us, stages = _day_us(attributes.get("created")) or facts.first_us, facts.basis.stages
    is_renewal = stages.profile(attributes) is stages.profiles.get("renewal")
    parent = seeded["parent"] if seeded else None
    return Listing(deal, attributes, from_us, until_us, outcome == "lost", parent, first_us, is_renewal)


def _day_us(day: str | None) -> int | None:
    return parse_us(f"{day}T00:00:00Z") if day else None
