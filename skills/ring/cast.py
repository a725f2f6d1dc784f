"""Who and what an item is about, by the names in pulse.yaml."""

import re
from collections.abc import Iterable, Sequence

from ledger.record.persons import name_words
from skills.ring.items import Item, Party
from skills.ring.settings import Member, RingSettings, Stakeholder
from skills.ring.vocabulary import Phrases

_OWNED = re.compile(r"\b(?:owner(?: is|:)|owned by|assigned to)[ \t]*(\S[^\n,.;]{0,80})", re.I)


class Cast:
    def __init__(self, settings: RingSettings) -> None:
        self._settings, everyone = settings, settings.everyone
        self._by_address = {address: it for it in everyone for address in it.addresses}
        self._by_login = {login.casefold(): it for it in everyone for login in it.logins}
        self._by_name = {name_words(it.name): it for it in everyone}
        self._customers = {it.name: Phrases([it.name, *it.aliases]) for it in settings.customers}
        self._pods = {it.name: Phrases([f"{it.name} pod", *it.words]) for it in settings.pods}

    def find(self, party: Party | None) -> Member | None:
        """Anyone can put any name beside an address, so a name counts only where no address says otherwise."""
        if party is None:
            return None
        known = self._by_address.get(party.address.strip().lower()) or self._by_login.get(party.login.casefold())
        named = self._by_name.get(name_words(party.name)) if party.name.strip() else None
        return known or (None if named and named.addresses and party.address else named)

    def owner_in(self, text: str) -> Member | None:
        """A first name will do where only one person has it."""
        for match in _OWNED.finditer(text):
            said = name_words(match[1])
            whole = [it for name, it in self._by_name.items() if said[: len(name)] == name]
            if len(found := whole or [it for name, it in self._by_name.items() if name[:1] == said]) == 1:
                return found[0]
        return None

    def customers_named(self, text: list[str]) -> list[str]:
        return [name for name, phrases in self._customers.items() if phrases.found_in(text)]

    def customers_among(self, parties: Sequence[Party]) -> list[str]:
        hosts = {f".{it.address.rpartition('@')[2].lower()}" for it in parties}
        theirs = {it.customer for it in map(self.find, parties) if isinstance(it, Stakeholder)}
        return [
            it.name
            for it in self._settings.customers
            if it.name in theirs or any(host.endswith(f".{domain.lower()}") for host in hosts for domain in it.domains)
        ]

    def pods(self, item: Item, text: list[str], people: Iterable[Member | None]) -> list[str]:
        theirs = {it.pod for it in people if it}
        return [
            it.name
            for it in self._settings.pods
            if it.name in theirs
            or self._pods[it.name].found_in(text)
            or is_under(item.area, it.areas)
            or item.repository.casefold() in map(str.casefold, it.repositories)
        ]


def is_under(area: str, areas: Iterable[str]) -> bool:
    return any(f"{area}\\".casefold().startswith(it.rstrip("\\").casefold() + "\\") for it in areas)
