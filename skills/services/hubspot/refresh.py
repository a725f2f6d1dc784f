"""Reads some deals whole, and yields what the ledger lacks of them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ledger.events import Entry
from skills.services.hubspot import activities, attributes, deal_events
from skills.services.hubspot.account import Account
from skills.services.hubspot.api import Api
from skills.services.hubspot.deal_events import Event, is_own
from skills.services.hubspot.values import Record, merged_ids, moment_us
from skills.services.settings import HubSpotSettings
from skills.services.source import Known

Stored = Mapping[str, Sequence[Entry]]
Linked = Mapping[str, list[Record]]


@dataclass(frozen=True)
class Refresher:
    api: Api
    settings: HubSpotSettings
    account: Account
    known: Known
    readable: Collection[str]
    is_first_sync: bool
    now_us: int

    def refresh(self, ids: Collection[str], binned: Mapping[str, int]) -> Iterator[list[Event]]:
        """Each list has to be stored before the next is asked for. `binned` gives when some were deleted."""
        asked = (*attributes.OF_DEALS, *self.settings.properties)
        deals = self.api.read("deals", ids, asked, attributes.WITH_HISTORY)
        # First, so that a survivor has the handoffs of its parts before its own stage can repeat them.
        yield from self._merges(deals)
        stored = self.known.entries({*ids, *deals}, ("deal", "activity", "merge", "merged"))
        absorbed = {it for deal in deals.values() for it in merged_ids(deal)}
        absorbed |= {id for id, its in stored.items() if any(map(is_own, _of("merge", its)))}
        live = {id: deal for id, deal in deals.items() if id not in absorbed}
        contacts = self._linked("deals", "contacts", live, attributes.OF_CONTACTS)
        companies = self._linked("deals", "companies", live, attributes.OF_COMPANIES)
        found = [(id, self._deal(deal, contacts, companies, stored.get(id, ()))) for id, deal in live.items()]
        for id in sorted(set(ids) - deals.keys() - absorbed):
            # That HubSpot does not know an id says nothing of a deal which came from elsewhere.
            if (its := _of("deal", stored.get(id, ()))) and (id in binned or any(map(is_own, its))):
                found.append((id, deal_events.deletion(binned.get(id, self.now_us), its)))
        for kind in activities.ASKED_OF:
            if kind in self.readable:
                found += self._activities(kind, live, contacts, stored)
        yield self._events(found)

    def _merges(self, deals: Mapping[str, Record]) -> Iterator[list[Event]]:
        # Should a survivor linger after a later merge, the later one's list is the longer, and stands.
        by_size = sorted(deals.values(), key=lambda deal: len(merged_ids(deal)))
        if not (into := {old: deal for deal in by_size for old in merged_ids(deal)}):
            return
        stored = self.known.entries({*into, *deals}, ("deal", "merge", "merged"))
        # An id that Pulse never saw is merged too, so that it names the survivor and cannot come back as a deal.
        unseen = [old for old in into if not _of("deal", stored.get(old, ()))]
        yield self._events((old, deal_events.deletion(self._updated_us([into[old]]), ())) for old in unseen)
        yield self._events(
            (old, deal_events.merger(old, deal, self._updated_us([deal]), stored)) for old, deal in into.items()
        )

    def _deal(self, deal: Record, contacts: Linked, companies: Linked, stored: Sequence[Entry]) -> list[Entry]:
        known = _of("deal", stored)
        is_new = not any(map(is_own, known))
        # A merge can give a new id to a deal that Pulse has been following, which is no first sight of it.
        changes = deal_events.changes(deal, self.account, known, self.is_first_sync or not _of("merged", stored))
        now = attributes.attributes(deal["properties"], self.account)
        people, firms = contacts.get(deal["id"], []), companies.get(deal["id"], [])[:1]
        if "contacts" in self.readable:
            now["contacts"] = attributes.contacts(people)
        if "companies" in self.readable:
            now["company"] = attributes.company(firms[0]) if firms else None
        fields = attributes.fields(deal, self.settings.properties, self.account)
        at_us = self._updated_us([deal] if is_new else [deal, *people, *firms])
        return changes + deal_events.correction(now, fields, at_us, [*known, *changes])

    def _activities(
        self, kind: str, deals: Collection[str], contacts: Linked, stored: Stored
    ) -> Iterator[tuple[str, list[Entry]]]:
        links, wanted = self.api.links("deals", kind, deals), {}
        had = {deal: activities.latest(kind, stored.get(deal, ())) for deal in deals}
        for deal in deals:
            standing = {id: it for id, it in had[deal].items() if it.data["kind"] != "cancellation"}
            # What came with a merge made in Pulse is on another deal in HubSpot.
            linked = {*links.get(deal, ()), *(id for id, it in standing.items() if "merged_from" in it.data)}
            for id in sorted(standing.keys() - linked):
                yield deal, activities.revision(activities.document(kind, id), None, standing[id], self.now_us)
            # Emails are many, and do not change once they are sent.
            wanted[deal] = linked - standing.keys() if kind == "emails" else linked
        records = self.api.read(kind, (id for ids in wanted.values() for id in ids), activities.ASKED_OF[kind])
        attendees = {} if kind == "emails" else self._linked(kind, "contacts", records, attributes.OF_CONTACTS)
        sellers = self.known.sellers
        for deal, ids in wanted.items():
            on_deal = attributes.contacts(contacts.get(deal, [])) or []
            for id in sorted(ids):
                people = on_deal if kind == "emails" else attributes.contacts(attendees.get(id, [])) or []
                record = records.get(id)
                now = activities.activity(kind, record, people, self.account, sellers, self.now_us) if record else None
                yield deal, activities.revision(activities.document(kind, id), now, had[deal].get(id), self.now_us)

    def _linked(self, kind: str, other: str, ids: Iterable[str], properties: Sequence[str]) -> Linked:
        if other not in self.readable:
            return {}
        links = self.api.links(kind, other, ids)
        records = self.api.read(other, (it for its in links.values() for it in its), properties)
        return {id: [records[it] for it in its if it in records] for id, its in links.items()}

    def _updated_us(self, records: Iterable[Record]) -> int:
        return max(moment_us(it.get("updatedAt")) or self.now_us for it in records)

    def _events(self, found: Iterable[tuple[str, list[Entry]]]) -> list[Event]:
        return [deal_events.to_event(it, deal, self.settings.name) for deal, entries in found for it in entries]


def _of(kind: str, entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.type == kind]
