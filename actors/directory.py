"""Which deal a call, meeting or contract belongs to. Evidence on the wrong deal is worse than none."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from actors.listings import Listings, telling_words, whole_name
from skills.files.crm_identity import short_id
from skills.files.sides import company_domain

SUGGESTIONS = 3
_TELLS_UP_TO = 200  # A clue that fits more deals than this suggests none.


class Clues(NamedTuple):
    """The addresses and names are the buyers' alone."""

    id: str
    at_us: int
    links: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    title: str = ""


class Directory(Listings):
    def holders(self, item: str) -> set[str]:
        return self.under("item", [item])

    def with_address(self, addresses: Iterable[str]) -> set[str]:
        return self.under("address", (it.casefold() for it in addresses))

    def with_domain(self, addresses: Iterable[str]) -> set[str]:
        return self.under("domain", map(company_domain, addresses))

    def open_at(self, at_us: int, deals: Collection[str]) -> set[str]:
        return {it.id for it in self.of(deals) if it.is_open(at_us)}

    def find(self, clues: Clues) -> str | None:
        """The first kind of clue that points anywhere decides, and only if it points one way."""
        linked = {_only(self.under("id", [short_id(link)])) or "" for link in clues.links}
        held = self.open_at(clues.at_us, self.holders(clues.id))
        if len(linked) == 1:
            return linked.pop() or _only(held)  # One that the CRM has not sent yet is waited for.
        for _, found in self._by_people(clues):
            found = found & linked if linked else found
            if open_then := self.open_at(clues.at_us, found):
                deal = _only(open_then)
                is_clear = deal and (linked or not self._has_another_buyer(clues, deal))
                return (
                    self._for_its_series(deal, clues.id)
                    if deal and is_clear
                    else _only(held if deal else open_then & held)
                )
            if won := {it.id for it in self.of(found) if not it.is_lost and it.until_us < clues.at_us}:
                # A customer's meeting belongs to the deal that they signed, unless another is open at their company.
                others = self.open_at(clues.at_us, self.with_domain(clues.addresses))
                return _only(held if others else won)
        return _only(held)

    def suggest(self, clues: Clues) -> list[dict[str, Any]]:
        stems = (domain.partition(".")[0] for domain in map(company_domain, clues.addresses) if domain)
        names = list(map(whole_name, clues.names))
        reasons = [
            ("linked", self.under("id", map(short_id, clues.links))),
            *self._by_people(clues),
            ("same name", self.under("contact", names) | self.under("heard", names)),
            ("named like their domain", self.under("word", stems)),
            ("named in the title", self.under("word", telling_words(clues.title))),
        ]
        best: dict[str, tuple[int, str]] = {}
        for rank, (why, deals) in enumerate(reasons):
            for deal in deals if len(deals) <= _TELLS_UP_TO else ():
                best.setdefault(deal, (rank, why))
        ranked = sorted(self.of(best), key=lambda it: (not it.is_open(clues.at_us), best[it.id]))
        return [
            {"deal": it.id, "name": it.attributes.get("name"), "why": best[it.id][1]} for it in ranked[:SUGGESTIONS]
        ]

    def _for_its_series(self, deal: str, item: str) -> str:
        """A standing meeting with a customer stays on their deal, and is no sign of life on the lead that it opened."""
        if not (parent := self.of([deal])[0].parent) or deal in (holders := self.holders(item)):
            return deal
        return _only(self.under("id", [short_id(parent)]) & holders) or deal

    def _by_people(self, clues: Clues) -> Iterator[tuple[str, set[str]]]:
        yield "same contact", self.with_address(clues.addresses)
        yield "same domain", self.with_domain(clues.addresses)
        names = list(filter(None, map(whole_name, clues.names)))
        if names and not any(map(company_domain, clues.addresses)):  # A namesake at another company is somebody else.
            # One voice from an earlier call is not enough: it may be a colleague's that nobody named as a seller.
            heard = set.intersection(*(self.under("heard", [name]) for name in names))
            yield "same name", self.under("contact", names) | heard

    def _has_another_buyer(self, clues: Clues, deal: str) -> bool:
        """An adviser whom one deal knows may come to a meeting with another company that has a deal of its own."""
        companies = (self.with_domain([it]) for it in clues.addresses)
        return any(deal not in deals and self.open_at(clues.at_us, deals) for deals in companies)


def _only(deals: set[str]) -> str | None:
    return next(iter(deals)) if len(deals) == 1 else None
